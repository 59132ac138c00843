"""Diagnoses a table's sheet, in which some values are Unicode and others may be bytes in any encoding."""

from dataclasses import replace

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.tables.sheet import Sheet
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.fields.pipeline import diagnose_text
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.source import Progress


def diagnose_sheet(sheet: Sheet, hints: Hints, encoding: Encoding | None, progress: Progress) -> Diagnosis:
    """An `encoding` is that of its bytes."""
    if not sheet.has_bytes:
        return diagnose_text(sheet, hints, UTF_8, progress=progress)
    if encoding and sheet.has_unicode:
        settings = replace(hints.settings, encodings=(UTF_8.label, encoding.label))
        hints, encoding = replace(hints, settings=settings), None
    return diagnose_text(sheet, hints, encoding, progress=progress)
