"""From bytes to a diagnosis as plain text, or only to the best reading."""

import os

from mojiscope.engine.charsets.catalogue import UTF_8, encoding_of_bom, for_reading
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.detect.analysis import Analysis, analyse, framing_of
from mojiscope.engine.detect.binary import is_binary
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.detect.ranking import rank_encodings
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.messages import verdicts as say
from mojiscope.engine.propose.evidence import WHOLE_FILE, Sample
from mojiscope.engine.propose.stretches import wide_and_narrow
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.navigation import Landmark, next_landmark
from mojiscope.engine.text.source import BytesSource, Progress, Source, no_progress
from mojiscope.engine.text.survey import Survey

HEAD = 4096


class StrictDecodingError(ValueError):
    """The settings name an encoding for these bytes, and they are not valid in it."""


def diagnose_source(
    source: Source,
    hints: Hints,
    encoding: Encoding | None = None,
    path: str | os.PathLike[str] | None = None,
    quick: bool = False,
    progress: Progress = no_progress,
) -> Diagnosis:
    """With an `encoding`, only repairs are in question. `quick` reads only a sample of a large file."""
    found = analyse_source(source, hints, encoding, path, quick, progress)
    if isinstance(found, Diagnosis):
        return found
    is_provisional = not hints.thorough or (quick and source.size > WHOLE_FILE)
    survey = None if is_provisional else Survey.of(source, found.best, progress)
    return Diagnosis.of(source, found, survey)


def analyse_source(
    source: Source,
    hints: Hints,
    encoding: Encoding | None = None,
    path: str | os.PathLike[str] | None = None,
    quick: bool = False,
    progress: Progress = no_progress,
) -> Analysis | Diagnosis:
    """A file that holds no text gets its diagnosis at once."""
    head = source.read(0, HEAD)
    bom = encoding_of_bom(head)
    if source.size == (len(bom.bom) if bom else 0):
        return Diagnosis.of_nothing(bom or UTF_8)
    fixed = None if encoding else hints.settings.override or hints.settings.known_encoding(path)
    found = framing_of(source, hints, for_reading(fixed, head) if fixed else encoding)
    kind = file_kind(head)
    has_stretches = not kind and wide_and_narrow(BytesSource(found.ranking.sample.blocks[0].data))
    # Glyph numbers are often control bytes.
    may_be_glyphs = b"\0" not in head and not kind and found.ranking.case.is_utf8
    if has_stretches or may_be_glyphs or not is_binary(head, found.best):
        only_a_sample = quick and source.size > WHOLE_FILE and not has_stretches
        found = analyse(source, found.ranking, only_a_sample, progress)
    if not found.decision.table and is_binary(head, found.best):
        return Diagnosis.of_binary(found.ranked.readings, kind)
    if fixed and not quick and (place := next_landmark(source, [found.best], Landmark.UNDECODABLE, -1)):
        raise StrictDecodingError(say.NOT_VALID_AS_SET(encoding=fixed, place=place[0]))
    return found


def analyse_as_text(source: Source, hints: Hints, encoding: Encoding | None = None) -> Analysis:
    """Whatever the bytes are, and without what only a report needs."""
    sample = Sample.of(source, hints.settings.html_scan_bytes)
    return analyse(source, rank_encodings(sample, hints.without_report, encoding))
