"""The options that several commands share."""

import re
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click

from mojiscope.cli.system import PathType, with_wildcards
from mojiscope.engine.charsets.catalogue import for_reading, for_writing
from mojiscope.engine.charsets.languages import language_code
from mojiscope.engine.containers.servers.address import Address, ServerError, is_url
from mojiscope.engine.formats.names import format_named
from mojiscope.engine.messages import commands as say
from mojiscope.engine.messages import databases
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.output.options import ExportOptions, LineEnds, OnLoss
from mojiscope.engine.settings.settings import Settings, SettingsError

Command = Callable[..., None]
_PATH = PathType(path_type=Path, readable=False, allow_dash=True)


class _Name(click.ParamType[str]):
    def __init__(self, name: str, look_up: Callable[[str], object]) -> None:
        self.name, self._look_up = name, look_up

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            self._look_up(value)
        except LookupError as error:
            self.fail(str(error), param, ctx)
        return value


class _Input(PathType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not (isinstance(value, str) and is_url(value)):
            return super().convert(value, param, ctx)
        try:
            return Address.parse(value)
        except ServerError as error:
            raise click.UsageError(str(error), ctx) from None


def load_settings(path: Path | None, threshold: float | None = None) -> Settings:
    try:
        loaded = Settings.load(path) if path else Settings()
        return loaded if threshold is None else replace(loaded, threshold=threshold)
    except SettingsError as error:
        raise click.UsageError(escaped(error)) from error


def export_options(arguments: dict[str, Any]) -> ExportOptions:
    """Takes its own out of the arguments. As in iconv, the target may end in //TRANSLIT or //IGNORE."""
    label, endings = _label_and_endings(arguments.pop("target"))
    bom, on_loss = arguments.pop("bom"), arguments.pop("on_loss")
    omits = arguments.pop("omit") or "IGNORE" in endings
    if (omits or endings) and is_given("on_loss"):
        raise click.UsageError(say.TWO_WAYS_WITH_LOSSES())
    try:
        return ExportOptions(
            for_writing(label),
            True if label.lower().endswith(("sig", "bom")) and bom is None else bom,
            arguments.pop("line_ends"),
            arguments.pop("nfc"),
            "omit" if omits else "nearest" if endings else on_loss,
            last_resort=("" if omits else "?") if "TRANSLIT" in endings else None,
        )
    except ValueError as error:
        raise click.UsageError(str(error)) from error


def _label_and_endings(target: str) -> tuple[str, set[str]]:
    label, _, rest = target.partition("//")
    endings = set(re.findall("[^/,]+", rest.upper()))
    if not endings <= {"TRANSLIT", "IGNORE"}:
        raise LookupError(say.UNKNOWN_ENDING(ending=rest))
    return label, endings


def is_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is not click.core.ParameterSource.DEFAULT


def _or_standard_input(context: click.Context, parameter: click.Parameter, paths: list[Any]) -> list[Any]:
    if any(isinstance(path, Address) for path in paths):
        if len(paths) > 1:
            raise click.UsageError(databases.ONE_ADDRESS(), context)
        return paths
    if not paths and (not sys.stdin or sys.stdin.isatty()):
        raise click.MissingParameter(ctx=context, param=parameter)
    return with_wildcards(context, parameter, paths) or [Path("-")]


def _all_of(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


hints = _all_of(
    click.option(
        "--language",
        multiple=True,
        type=_Name("language", language_code),
        help="A language that the text is in, by name or code.",
    ),
    click.option(
        "--content-type", metavar="HEADER", help="The Content-Type that came with the text, or a bare label."
    ),
    click.option(
        "--threshold",
        type=click.FloatRange(0, 1),
        help="Below this confidence a file is held. [default: 0.9]",
    ),
    click.option("--settings", type=_PATH, help="A TOML file of detection settings."),
)

inputs = _all_of(
    click.argument(
        "paths",
        nargs=-1,
        type=_Input(path_type=Path, readable=False, allow_dash=True),
        callback=_or_standard_input,
    ),
    click.option(
        "--include", multiple=True, metavar="PATTERN", help="In folders, take only files such as '*.srt'."
    ),
    click.option(
        "--exclude", multiple=True, metavar="PATTERN", help="Leave out files and folders such as 'vendor'."
    ),
    click.option(
        "--format",
        "format_name",
        type=_Name("format", format_named),
        help="Such as csv or json, where no suffix tells; `text` takes every file for plain text.",
    ),
)

columns = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME",
    help="Only this column or key: by its heading, its letter or number, or TABLE.COLUMN.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")

outputs = _all_of(
    click.option(
        "-f",
        "--from",
        "--from-code",
        "source",
        type=_Name("encoding", lambda label: for_reading(_label_and_endings(label)[0])),
        callback=lambda context, parameter, label: label and _label_and_endings(label)[0],
        help="The files' encoding. [default: detect it]",
    ),
    click.option(
        "-t",
        "--to",
        "--to-code",
        "target",
        type=_Name("encoding", lambda label: for_writing(_label_and_endings(label)[0])),
        default="utf-8",
        show_default=True,
        help="The copies' encoding. It may end in //TRANSLIT or //IGNORE.",
    ),
    click.option(
        "-o",
        "--output",
        type=PathType(readable=False, allow_dash=True),
        help="A file, or a folder for many. [default: standard output]",
    ),
    click.option("--in-place", is_flag=True, help="Write over the originals, and keep each as NAME.bak."),
    click.option("--backup/--no-backup", default=True, help="Whether --in-place keeps NAME.bak."),
    click.option("--complete", is_flag=True, help="Copy binary and held files too, as they are."),
    click.option("--force", is_flag=True, help="Replace copies that exist; with --in-place, links too."),
    click.option("--dry-run", is_flag=True, help="Say what would happen, and write nothing."),
    click.option(
        "--quarantine",
        type=PathType(path_type=Path, file_okay=False),
        help="Copy held files into this folder.",
    ),
    click.option(
        "--report",
        type=PathType(path_type=Path, dir_okay=False, readable=False),
        help="List every change in this .csv or .json file.",
    ),
    click.option(
        "--bom/--no-bom", default=None, help="Start with a byte order mark; Excel needs one in UTF-8."
    ),
    click.option("--line-ends", type=click.Choice(get_args(LineEnds)), default="keep", show_default=True),
    click.option("--nfc", is_flag=True, help="Compose accents. This also rewrites some kanji in names."),
    click.option(
        "--on-loss",
        type=click.Choice(get_args(OnLoss)),
        default="stop",
        show_default=True,
        help="For characters that the target lacks, and undecodable bytes.",
    ),
    click.option("-c", "omit", is_flag=True, help="The same as --on-loss omit."),
    click.option("--binary", is_flag=True, help="Convert files that only look binary; never a known kind."),
    click.option("-q", "-s", "--quiet", is_flag=True, help="Tell only of files that fail or are held."),
    as_json,
)
