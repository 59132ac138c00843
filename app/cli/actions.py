"""What the commands do. This loads the engine, which takes a moment, so it is imported only then."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from mojiscope.cli import options
from mojiscope.cli.progress import progress_bar
from mojiscope.cli.reporters import Check, Conversion, Detection
from mojiscope.cli.runner import Inputs, run
from mojiscope.engine.batch import evaluation
from mojiscope.engine.batch.outcomes import Plan
from mojiscope.engine.charsets.languages import language_code
from mojiscope.engine.formats.names import format_named
from mojiscope.engine.messages import commands as say
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.review.recipe_file import RecipeFile
from mojiscope.engine.review.settling import Settling, misreading_named
from mojiscope.engine.settings.hints import Hints

_FROM_A_RECIPE = ("target", "bom", "line_ends", "nfc", "on_loss")


def detect(explain: bool, as_json: bool, **others: Any) -> None:
    inputs = _inputs(others)
    run(inputs, None, Plan(_hints(others), detail="places"), Detection(as_json, explain))


def check(strict: bool, as_json: bool, **others: Any) -> None:
    inputs = _inputs(others)
    run(inputs, None, Plan(_hints(others), detail="findings"), Check(as_json, strict))


def write(
    export: ExportOptions,
    output: str | None,
    source: str | None,
    force: bool,
    quiet: bool,
    as_json: bool,
    dry_run: bool,
    names: bool = False,
    diff: bool = False,
    recipe: Path | None = None,
    report: Path | None = None,
    **others: Any,
) -> None:
    """`others` are the inputs, the hints, and flags of a `Plan`."""
    consulted = [path for path in (recipe, others["settings"]) if path]
    inputs, hints, settling = _inputs(others), _hints(others), _settling(others, bool(recipe))
    loaded, export = _with_recipe(recipe, export) if recipe else (None, export)
    plan = Plan(
        hints,
        source,
        export,
        replace=force,
        dry_run=dry_run or diff,
        recipe=loaded,
        settling=settling,
        **others,
    )
    takes_stdout = diff or not (dry_run or plan.in_place or output not in (None, "-"))
    plan = replace(plan, detail="diff") if diff else plan
    # A server is only read, so it is spoken of as what would be.
    told = plan if isinstance(inputs.paths[0], Path) else replace(plan, dry_run=True)
    run(inputs, output, plan, Conversion(as_json, told, quiet, takes_stdout), names, report, consulted)


def evaluate(folder: Path, **others: Any) -> None:
    hints = _hints(others)
    with progress_bar("file") as progress:
        scores, left_out = evaluation.evaluate(folder, hints, progress)
    for reason in left_out:
        click.echo(say.LEFT_OUT(reason=escaped(reason)), err=True)
    if not scores["mojiscope"].files:
        raise click.ClickException(say.NOTHING_TO_EVALUATE())
    for name, score in scores.items():
        share, time = score.right / score.files, 1000 * score.seconds / score.files
        click.echo(say.SCORE(score.files, tool=name, right=score.right, share=share, milliseconds=time))
        for (truth, answer), count in score.confusions.most_common(10):
            click.echo(say.CONFUSION(count, truth=truth, answer=answer))


def _inputs(arguments: dict[str, Any]) -> Inputs:
    return Inputs(*map(arguments.pop, Inputs._fields))


def _hints(arguments: dict[str, Any]) -> Hints:
    """Takes its own out of the arguments."""
    format_name = arguments.pop("format_name", None)
    return Hints(
        options.load_settings(arguments.pop("settings"), arguments.pop("threshold")),
        arguments.pop("content_type"),
        tuple(map(language_code, arguments.pop("language"))),
        guess=arguments.pop("guess", False),
        format=format_name and format_named(format_name),
        columns=arguments.pop("columns", ()),
    )


def _settling(arguments: dict[str, Any], has_recipe: bool) -> Settling:
    """Takes its own out of the arguments."""
    named = arguments.pop("misread", ())
    if len(named) + has_recipe > 1:
        raise click.UsageError(say.ONE_MISREADING())
    try:
        return Settling(arguments.pop("accept_doubtful", False), misreading_named(*named) if named else None)
    except LookupError as error:
        raise click.BadParameter(escaped(error), param_hint="--misread") from error


def _with_recipe(path: Path, export: ExportOptions) -> tuple[RecipeFile, ExportOptions]:
    """What the command line says of the copy wins over what the recipe says."""
    given = {name: getattr(export, name) for name in _FROM_A_RECIPE if options.is_given(name)}
    if "target" in given:
        given["bom"] = export.bom
    if export.last_resort is not None or export.on_loss == "omit":
        given |= {"on_loss": export.on_loss, "last_resort": export.last_resort}
    try:
        recipe = RecipeFile.load(path)
        return recipe, replace(recipe.export.options(), **given)
    except ValueError as error:
        raise click.UsageError(escaped(error)) from error
