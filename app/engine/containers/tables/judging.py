"""Diagnoses a table's sheet, in which some values are Unicode and others may be bytes in any encoding."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import cast

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding, as_utf8, has_undecodable
from mojiscope.engine.containers.container import as_lines
from mojiscope.engine.containers.csv_rows import csv_rows
from mojiscope.engine.containers.mail.labels import encoding_labelled
from mojiscope.engine.containers.tables.choosing import chosen_columns
from mojiscope.engine.containers.tables.sheet import Sheet, shown
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.by_values import ByValues
from mojiscope.engine.fields.columns import laid_out
from mojiscope.engine.fields.pipeline import credited, diagnose_text
from mojiscope.engine.formats.known import syntax_of
from mojiscope.engine.formats.syntax import Syntax
from mojiscope.engine.messages import containers as say
from mojiscope.engine.messages import tables
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.checkpoints import head_of
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.layout import Layout
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress
from mojiscope.engine.text.survey import Survey

_ENOUGH = 1000
"""Values, and characters of each."""


def diagnose_sheet(sheet: Sheet, hints: Hints, encoding: Encoding | None, progress: Progress) -> Diagnosis:
    """An `encoding` is that of its bytes."""
    table = sheet.table
    if sheet.whole:
        return _as_the_whole(sheet, sheet.whole, hints, encoding, progress)
    if hints.columns:
        hints = replace(hints, columns=chosen_columns(sheet, hints.columns))
    elif table.fixed:
        names = (shown(name) for at, name in enumerate(table.columns) if at not in table.fixed)
        hints = replace(hints, columns=tuple(names))
    if not sheet.has_bytes:
        return diagnose_text(sheet, hints, UTF_8, progress=progress)
    if sheet.has_unicode and table.label is None:
        return _of_both_kinds(sheet, hints, encoding, progress)
    if encoding and sheet.has_unicode:
        settings = replace(hints.settings, encodings=(UTF_8.label, encoding.label))
        hints, encoding = replace(hints, settings=settings), None
    if table.label is None:
        return diagnose_text(sheet, hints, encoding, progress=progress)
    declared = None if hints.content_type else encoding_labelled(table.label)
    found = diagnose_text(
        sheet, replace(hints, content_type=declared.label) if declared else hints, encoding, progress=progress
    )
    return _by_its_label(sheet, credited(found, declared.label) if declared else found)


def is_false(label: str | None, sheet: Sheet, reading: Reading, choices: Choices = NO_CHOICES) -> bool:
    """Whether readers who go by this label see another text than the reading's."""
    declared = encoding_labelled(label)
    if not declared:
        return True
    if not choices and reading.sections == Reading.plain(declared).sections:
        return False
    texts = (chunk.text for chunk in reading.chunks(sheet, choices))
    return not _is_same_text(texts, (chunk.text for chunk in Reading.plain(declared).chunks(sheet)))


def label_to_keep_bytes(sheet: Sheet, reading: Reading, choices: Choices) -> str | None:
    """One that is all the table needs, where that is better than a copy in UTF-8."""
    table = sheet.table
    labels = (None if table.label else table.usual, table.label_instead(ENCODINGS[reading.encoding]))
    return next((label for label in labels if not is_false(label, sheet, reading, choices)), None)


def _of_both_kinds(sheet: Sheet, hints: Hints, encoding: Encoding | None, progress: Progress) -> Diagnosis:
    """No encoding reads a row that has Unicode beside bytes, so the bytes may be judged by themselves."""
    if not encoding:
        found = diagnose_text(sheet, hints, progress=progress)
        cells = (cell for row in csv_rows(sheet, sheet.table.name) for cell in row if has_undecodable(cell))
        if not found.is_held or not (lines := [as_utf8(cell[:_ENOUGH]) for cell in islice(cells, _ENOUGH)]):
            return found
        alone = diagnose_text(as_lines(lines), replace(hints, columns=()))
        if alone.is_held or not alone.has_text:
            return found
        encoding = ENCODINGS[alone.best.encoding]
    layout = Layout(cast("Syntax", syntax_of(head_of(sheet, UTF_8), sheet.suffix)), UTF_8)
    return cast("Diagnosis", ByValues(sheet, layout, hints, encoding, None, progress).diagnosis(True))


def _by_its_label(sheet: Sheet, found: Diagnosis) -> Diagnosis:
    if found.verdict not in (Verdict.SOUND, Verdict.LEGACY, Verdict.AMBIGUOUS) or found.best.stories:
        return found
    name, label = ENCODINGS[found.best.encoding].short_name, sheet.table.label
    if not is_false(label, sheet, found.best):
        return replace(found, verdict=Verdict.SOUND, headline=say.TRUE_LABEL(encoding=name))
    if found.verdict is Verdict.AMBIGUOUS:
        return found
    headline = (say.FALSE_LABEL if label else say.NO_LABEL)(encoding=name, label=label)
    return replace(
        found, verdict=Verdict.DAMAGED, headline=headline, trace=replace(found.trace, overruled=())
    )


def _as_the_whole(
    sheet: Sheet, whole: Sheet, hints: Hints, encoding: Encoding | None, progress: Progress
) -> Diagnosis:
    """With the readings of all the rows, and the counts of its own."""
    if not whole.last_judged or whole.last_judged[0] != (hints, encoding):
        whole.last_judged = (hints, encoding), diagnose_sheet(whole, hints, encoding, progress)
    found = whole.last_judged[1]
    if not found.has_text or (whole.has_bytes and not sheet.has_bytes):
        sheet.whole = None
        return diagnose_sheet(sheet, hints, encoding, progress)
    survey = Survey.of(sheet, found.best)
    is_touched = survey.repairs or survey.offers or sheet.has_bytes
    readings = found.readings if is_touched else [_with_no_story(found.best)]
    own = found.with_readings(readings, survey, found.verdict is not Verdict.AMBIGUOUS)
    return replace(own, headline=tables.SOUND()) if own.verdict is Verdict.SOUND else own


def _with_no_story(reading: Reading) -> Reading:
    """It keeps the choice of columns, for a story that the user may name."""
    plain = replace(Reading.plain(UTF_8), confidence=1.0)
    return laid_out(plain, replace(reading.layout, default=None, own=())) if reading.layout else plain


def _is_same_text(firsts: Iterator[str], seconds: Iterator[str]) -> bool:
    waiting = ""
    for text in firsts:
        while len(waiting) < len(text) and (more := next(seconds, None)) is not None:
            waiting += more
        if not waiting.startswith(text):
            return False
        waiting = waiting[len(text) :]
    return not waiting and not any(seconds)
