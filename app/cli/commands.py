"""The commands that need no window: their options and their help."""

from pathlib import Path
from typing import Any

import click

from mojiscope.cli import options
from mojiscope.cli.direct import convert_directly
from mojiscope.cli.system import PathType
from mojiscope.engine.charsets.catalogue import ENCODINGS


def _examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  mojiscope {line}" for line in lines)


def _list(context: click.Context, parameter: click.Parameter, is_asked: bool) -> None:
    if is_asked:
        context.invoke(encodings)
        context.exit()


@click.command(epilog=_examples("detect export.csv --explain", "detect subtitles --include '*.srt' --json"))
@options.inputs
@options.columns
@click.option(
    "--explain", is_flag=True, help="Add what each detector proposed, and why the best reading won."
)
@options.as_json
@options.hints
def detect(**arguments: Any) -> None:
    """Rank the readings of files and folders, and say where the damage is."""
    from mojiscope.cli import actions

    actions.detect(**arguments)


@click.command(epilog=_examples("check .", "check docs --exclude '*.po' --strict --json"))
@options.inputs
@options.columns
@click.option("--strict", is_flag=True, help="List and count doubtful findings too.")
@options.as_json
@options.hints
def check(**arguments: Any) -> None:
    """List what is garbled or not UTF-8, and exit with 1 if anything is. Nothing is written."""
    from mojiscope.cli import actions

    actions.check(**arguments)


@click.command(
    epilog=_examples(
        "convert old.txt -o new.txt",
        "convert -f utf-8 -t ascii//TRANSLIT < names.txt",
        "convert --from utf-8 --to shift_jis list.csv -o for-bank.csv",
    )
)
@options.inputs
@options.outputs
@click.option(
    "-l",
    "--list",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list,
    help="List the encodings.",
)
@options.hints
def convert(**arguments: Any) -> None:
    """Decode and encode, with no repair. With no path, or `-`, it reads standard input."""
    export = options.export_options(arguments)
    if not convert_directly(export, arguments):
        from mojiscope.cli import actions

        actions.write(export, repair=False, **arguments)


@click.command(
    epilog=_examples(
        "fix export.csv --bom -o for-excel.csv",
        "fix subtitles --include '*.srt' -o fixed --quarantine unsure",
        "fix - < dump.sql > fixed.sql",
        "fix mysql://user@host/shop -o repair.sql",
    )
)
@options.inputs
@options.outputs
@options.columns
@click.option("--names", is_flag=True, help="Repair the names of files and folders too; try --dry-run first.")
@click.option(
    "--names-only", is_flag=True, help="Repair names, those in archives too, and leave all contents alone."
)
@click.option("--diff", is_flag=True, help="Print a unified diff, and write nothing.")
@click.option("--guess", is_flag=True, help="Put the likeliest letter wherever one was lost, as in M?ller.")
@click.option("--accept-doubtful", is_flag=True, help="Make the repairs that are only offered, too.")
@click.option(
    "--misread",
    multiple=True,
    metavar="WRITTEN:READ",
    help="Undo this misreading, such as cp1251:cp1252, and no other; with --column, only there.",
)
@click.option(
    "--recipe",
    type=PathType(path_type=Path),
    help="Follow a recipe that the window saved.",
)
@options.hints
def fix(**arguments: Any) -> None:
    """Decode, repair what is sure, and encode. With no path, or `-`, it reads standard input."""
    from mojiscope.cli import actions

    actions.write(options.export_options(arguments), repair=True, **arguments)


@click.command(epilog=_examples("evaluate samples    # holds windows-1252/a.csv, shift_jis/b.txt and so on"))
@click.argument("folder", type=PathType(path_type=Path, exists=True, file_okay=False))
@options.hints
def evaluate(**arguments: Any) -> None:
    """Measure detection on your own files, laid out as ENCODING/file."""
    from mojiscope.cli import actions

    actions.evaluate(**arguments)


@click.command()
def encodings() -> None:
    """List the encodings. Other usual spellings of their labels work too."""
    for encoding in ENCODINGS.values():
        click.echo(f"{encoding.label:20} {encoding.name}")
