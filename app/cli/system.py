"""Where the command line meets the system: arguments as they were typed, and the standard streams."""

import errno
import gc
import glob
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from mojiscope.engine.containers.servers.address import is_url
from mojiscope.engine.messages import databases
from mojiscope.engine.messages.visible import escaped

FAILED, HELD = 1, 3
_WINDOWS = os.name == "nt"
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""With the default, a tenth of a run goes to finding no garbage."""


class Program(click.Command):
    """What both entry points do around a command."""

    def main(self, *args: Any, **more: Any) -> Any:
        # Windows gives a pipe the ANSI code page, which lacks most of what a report quotes.
        encoding = "utf-8" if _WINDOWS and not os.environ.get("PYTHONIOENCODING") else None
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=encoding, errors="backslashreplace")
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        more["windows_expand_args"] = False  # click would expand the values of options too
        try:
            return super().main(*args, **more)
        except OSError as error:
            if not is_closed_pipe(error):
                click.ClickException(escaped(error)).show()
            abandon(sys.stdout, sys.stderr)
            sys.exit(FAILED)


class PathType(click.Path):
    """The shells of Windows leave `~` to the program."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(value, str) and is_url(value):  # as a path it would be quoted, with its password
            raise click.UsageError(databases.ONLY_SOME_COMMANDS(), ctx)
        if _WINDOWS and Path(value).parts[:1] == ("~",):
            value = os.path.expanduser(value)  # noqa: PTH111 - a last slash means a folder
        return super().convert(value, param, ctx)


def with_wildcards(context: click.Context, parameter: click.Parameter, paths: Sequence[Path]) -> list[Path]:
    """They leave `*` and `?` too. No name there can hold those, but any can hold `[`."""
    if not _WINDOWS:
        return list(paths)
    return [
        Path(match)
        for path in paths
        for match in sorted(glob.glob(str(path).replace("[", "[[]"), recursive=True)) or [str(path)]  # noqa: PTH207
    ]


def is_closed_pipe(error: OSError) -> bool:
    return error.errno == errno.EPIPE or (_WINDOWS and error.errno == errno.EINVAL and not error.filename)


def abandon(*streams: Any) -> None:
    """Or the last flush of a stream that cannot be written would complain."""
    for stream in streams:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
