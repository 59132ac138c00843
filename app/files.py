"""`fix_file`. It stands apart so that the other functions need not load every file format."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from mojiscope.engine.batch.folders import Entry
from mojiscope.engine.batch.one_file import treat_file
from mojiscope.engine.batch.outcomes import Job, Outcome, Plan, written_or_raised
from mojiscope.engine.batch.report_file import ReportFile
from mojiscope.engine.charsets import catalogue
from mojiscope.engine.charsets.languages import language_code
from mojiscope.engine.formats.names import format_named
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.review.settling import Settling, misreading_named
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.settings.settings import Settings
from mojiscope.functions import as_tuple


def fix_file(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    to: str = "utf-8",
    bom: bool | None = None,
    format: str | None = None,
    columns: Sequence[str] = (),
    languages: Sequence[str] | None = None,
    guess: bool = False,
    accept_doubtful: bool = False,
    misread: str | None = None,
    report: str | os.PathLike[str] | None = None,
    replace: bool = False,
    settings: Settings | None = None,
) -> Outcome:
    """Writes a repaired copy as `mojiscope fix` does, or raises and writes nothing."""
    if encoding:
        catalogue.for_reading(encoding)
    hints = Hints(
        settings or Settings(),
        languages=tuple(map(language_code, as_tuple(languages))),
        guess=guess,
        format=format and format_named(format),
        columns=as_tuple(columns),
    )
    settling = Settling(accept_doubtful, None if misread is None else misreading_named(misread))
    options, original = ExportOptions(catalogue.for_writing(to), bom), Path(source)
    job = Job(Entry(original, Path(original.name)), Path(target))
    with ReportFile(Path(report), [original, Path(target)], replace) if report else nullcontext() as changes:
        folder = changes.folder if changes else None
        plan = Plan(hints, encoding, options, replace=replace, settling=settling, report_folder=folder)
        outcome = written_or_raised(treat_file(job, plan))
        if changes:
            changes.add(str(original), outcome)
            changes.save()
    return outcome
