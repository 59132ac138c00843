"""`fix_file` and `open`. They stand apart so that the other functions need not load every file format."""

import dataclasses
import os
import tempfile
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Literal, TextIO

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
    names_only: bool = False,
    guess: bool = False,
    accept_doubtful: bool = False,
    misread: str | None = None,
    report: str | os.PathLike[str] | None = None,
    replace: bool = False,
    settings: Settings | None = None,
) -> Outcome:
    """Writes a repaired copy as `mojiscope fix` does, or raises and writes nothing."""
    plan = _plan(encoding, format, columns, languages, guess, accept_doubtful, misread, settings)
    options, original = ExportOptions(catalogue.for_writing(to), bom), Path(source)
    job = Job(Entry(original, Path(original.name)), Path(target))
    with ReportFile(Path(report), [original, Path(target)], replace) if report else nullcontext() as changes:
        folder = changes.folder if changes else None
        plan = dataclasses.replace(
            plan, options=options, names_only=names_only, replace=replace, report_folder=folder
        )
        outcome = written_or_raised(treat_file(job, plan))
        if changes:
            changes.add(str(original), outcome)
            changes.save()
    return outcome


def open(
    path: str | os.PathLike[str],
    mode: Literal["r", "rt"] = "r",
    *,
    encoding: str | None = None,
    errors: Literal["strict", "replace"] = "strict",
    newline: str | None = "",
    format: str | None = None,
    columns: Sequence[str] = (),
    languages: Sequence[str] | None = None,
    guess: bool = False,
    accept_doubtful: bool = False,
    misread: str | None = None,
    settings: Settings | None = None,
) -> TextIO:
    """A stream of the text that `fix_file` would write. If that would raise, so does this, at once.

    The text waits in a temporary file, so that no part of it is read before all is known to be good.
    """
    if mode not in ("r", "rt"):
        raise ValueError(f"mojiscope.open only reads text, so it has no mode {mode!r}")
    if errors not in ("strict", "replace"):
        raise ValueError(f"errors is 'strict' or 'replace', not {errors!r}")
    plan = _plan(encoding, format, columns, languages, guess, accept_doubtful, misread, settings)
    options = ExportOptions(bom=False, on_loss="stop" if errors == "strict" else "references")
    plan, original = dataclasses.replace(plan, options=options, wants_text=True), Path(path)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as copy:
        # The target is never made. Its suffix only asks for the text unpacked.
        job = Job(Entry(original, Path(original.name)), Path(folder, "unpacked.mojiscope"))
        written_or_raised(treat_file(job, plan, write=copy.writelines))
        copy.seek(0)
        return os.fdopen(os.dup(copy.fileno()), encoding="utf-8", errors=errors, newline=newline)


def _plan(
    encoding: str | None,
    format: str | None,
    columns: Sequence[str],
    languages: Sequence[str] | None,
    guess: bool,
    accept_doubtful: bool,
    misread: str | None,
    settings: Settings | None,
) -> Plan:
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
    return Plan(hints, encoding, settling=settling)
