"""Diagnoses a table's sheet, in which some values are Unicode and others may be bytes in any encoding."""

from collections.abc import Iterator
from dataclasses import replace

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.label_verdicts import mislabelled, truly_labelled
from mojiscope.engine.containers.mail.labels import encoding_labelled
from mojiscope.engine.containers.tables.choosing import chosen_columns
from mojiscope.engine.containers.tables.sheet import Sheet, shown
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.columns import laid_out
from mojiscope.engine.fields.pipeline import credited, diagnose_text
from mojiscope.engine.messages import tables
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress
from mojiscope.engine.text.survey import Survey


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


def _by_its_label(sheet: Sheet, found: Diagnosis) -> Diagnosis:
    if found.verdict not in (Verdict.SOUND, Verdict.LEGACY, Verdict.AMBIGUOUS) or found.best.stories:
        return found
    label = sheet.table.label
    if not is_false(label, sheet, found.best):
        return truly_labelled(found)
    if found.verdict is Verdict.AMBIGUOUS:
        return found
    return mislabelled(found, label)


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
