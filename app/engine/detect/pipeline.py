"""From bytes to a diagnosis, or only to the best reading."""

import os

from mojiscope.engine.charsets.catalogue import UTF_8, encoding_of_bom, for_reading
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.detect.analysis import Analysis
from mojiscope.engine.detect.at_once import obvious_reading
from mojiscope.engine.detect.binary import is_binary
from mojiscope.engine.detect.by_lines import line_by_line
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.messages import verdicts as say
from mojiscope.engine.propose.evidence import WHOLE_FILE
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.navigation import Landmark, next_landmark
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import BytesSource, Progress, Source, no_progress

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
    head = source.read(0, HEAD)
    bom = encoding_of_bom(head)
    if source.size == (len(bom.bom) if bom else 0):
        return Diagnosis.of_nothing(bom or UTF_8)
    fixed = None if encoding else hints.settings.override or hints.settings.known_encoding(path)
    analysis = Analysis(source, hints, for_reading(fixed, head) if fixed else encoding)
    survey = None
    if not is_binary(head, analysis.best) or analysis.has_wide_stretches:
        survey = analysis.verify(
            quick and source.size > WHOLE_FILE and not analysis.has_wide_stretches, progress
        )
    if is_binary(head, analysis.best):
        return Diagnosis.of_binary(analysis.decision.readings, file_kind(head))
    if fixed and survey and survey.undecodable:
        place = next_landmark(source, [analysis.best], Landmark.UNDECODABLE, -1) or (0, 0)
        raise StrictDecodingError(say.NOT_VALID_AS_SET(encoding=fixed, place=place[0]))
    return Diagnosis.of(source, analysis.ranking, analysis.decision, survey)


def best_reading(data: bytes, hints: Hints, encoding: Encoding | None = None) -> Reading:
    """The reading that `diagnose_source` would lead with, without the report."""
    hints = hints.without_report
    if reading := obvious_reading(data, hints, encoding) or (
        None if encoding else line_by_line(data, hints, best_reading)
    ):
        return reading
    analysis = Analysis(BytesSource(data), hints, encoding)
    if not analysis.is_one_sound_line:
        analysis.verify()
    return analysis.best
