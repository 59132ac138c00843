"""The command line. Without a command it opens the window."""

import os
import re
import sys

import click

from mojiscope.cli.system import Program
from mojiscope.cli.window import OTHER_COMMANDS, window
from mojiscope.version import VERSION

_INTERRUPTED = 130
_AS_FOR_ICONV = re.compile("-[ftlc]|--(?:from|to|list)")
_EXAMPLES = """\b
Examples:
  mojiscope                            open the window
  mojiscope export.csv                 ... with a file or a folder in it
  mojiscope detect export.csv          what is this file?
  mojiscope check .                    is anything here garbled?
  mojiscope fix export.csv -o ok.csv   write a repaired UTF-8 copy
  mojiscope fix subtitles -o fixed     ... of every file in a folder

\b
Exit status: 0 done, 1 failed or check found something, 2 wrong usage, 3 held for review."""


class _Commands(Program, click.Group):
    """Loads a command only when it is asked for, so that the window starts at once."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*OTHER_COMMANDS, "window"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "window":
            return window
        from mojiscope.cli import commands

        command: click.Command = getattr(commands, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        """Ctrl-C ends with no message."""
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads would only slow the start
        named = args and args[0] in [*self.list_commands(ctx), *ctx.help_option_names, "--version"]
        implied = "convert" if args and _AS_FOR_ICONV.match(args[0]) else "window"
        return super().parse_args(ctx, args if named else [implied, *args])


@click.group(cls=_Commands, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION)
def main() -> None:
    """See what happened to garbled text, and get it back."""
