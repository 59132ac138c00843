"""Readies whatever a viewer has opened: a file, pasted bytes, or a part of a file."""

from contextlib import suppress
from pathlib import Path

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.container import Kind, Part
from mojiscope.engine.containers.diagnosing import diagnose_part
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.fields.pipeline import diagnose_text
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.checkpoints import checkpoints_of
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source


def diagnose_opened(
    source: Source,
    origin: Path | Part | None,
    hints: Hints,
    encoding: Encoding | None,
    quick: bool,
    progress: Progress,
) -> Diagnosis:
    """`quick` reads only a sample of a large file."""
    if not isinstance(origin, Part):
        return diagnose_text(source, hints, encoding, origin, quick, progress)
    if quick and origin.kind is Kind.FILE:
        return diagnose_text(source, hints, encoding, origin.name, quick, progress)
    return diagnose_part(origin, source, hints, encoding, progress)


def prepare_to_show(
    source: Source, diagnosis: Diagnosis, least_confidence: float, progress: Progress
) -> None:
    """Works out what is otherwise left until it is asked for, which would hold up a viewer's painting."""
    _ = diagnosis.trace.disliked
    for reading in diagnosis.readings:
        _ = reading.junk
        if reading.confidence >= least_confidence:
            with suppress(ValueError):
                prepare_pages(source, reading, progress)


def prepare_pages(source: Source, reading: Reading, progress: Progress) -> None:
    """Raises `ValueError` if the file does not parse in this reading's encoding."""
    if reading.layout:
        checkpoints_of(source, reading.layout.syntax, reading.sections[0].encoding, progress)
