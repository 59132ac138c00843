"""Opens the window, or says in a sentence why it cannot."""

import difflib
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from mojiscope.cli.system import PathType, Program, with_wildcards
from mojiscope.engine.messages import commands as say

OTHER_COMMANDS = ("detect", "check", "convert", "fix", "evaluate", "encodings")
_ERROR_ICON = 0x10
_LIBRARIES = (
    "libegl1 libgl1 libxkbcommon0 libdbus-1-3 libfontconfig1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
)


@click.command(cls=Program)
@click.argument("paths", nargs=-1, type=PathType(path_type=Path, readable=False), callback=with_wildcards)
@click.option("--settings", type=PathType(path_type=Path), help="A TOML file of detection settings.")
@click.pass_context
def window(context: click.Context, paths: list[Path], settings: Path | None) -> None:
    """Open files or folders in the window. This is the default."""
    if paths and not os.path.lexists(given := str(paths[0])):
        for command in difflib.get_close_matches(given.lower(), [*OTHER_COMMANDS, "window"], 1):
            raise click.UsageError(say.MISSPELT_COMMAND(given=given, command=command), context.parent)
        if given.isalpha():
            raise click.UsageError(
                say.UNKNOWN_COMMAND(given=given, commands=", ".join(OTHER_COMMANDS)), context.parent
            )
    if not find_spec("mojiscope.widgets"):
        raise click.ClickException(say.NO_WINDOW())
    if sys.platform == "linux" and not any(
        map(os.environ.get, ["DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"])
    ):
        raise click.ClickException(f"{say.NO_DISPLAY()} {say.WITHOUT_WINDOW()}")
    try:
        from mojiscope.widgets.frame.application import run
    except ImportError as error:
        _tell_without_a_console(problem := _with_advice(say.QT_WILL_NOT_LOAD(cause=error)))
        raise click.ClickException(problem) from error
    loaded = None
    if settings:
        from mojiscope.cli.options import load_settings

        loaded = load_settings(settings)
    context.exit(run(paths, loaded, _with_advice(say.QT_WILL_NOT_START())))


def _with_advice(problem: str) -> str:
    if sys.platform == "linux":
        remedy = say.INSTALL_LIBRARIES(packages=_LIBRARIES)
    else:  # the stand-alone program has no pip
        remedy = say.REINSTALL_PROGRAM() if getattr(sys, "frozen", False) else say.REINSTALL_QT()
    return f"{problem} {remedy} {say.WITHOUT_WINDOW()}"


def _tell_without_a_console(problem: str) -> None:
    """Or a double click on the program would do nothing at all."""
    if sys.platform == "win32" and sys.stderr is None:
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, problem, "mojiscope", _ERROR_ICON)
