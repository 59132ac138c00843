"""From bytes to a diagnosis, or only to the best reading."""

import os
from collections import Counter
from dataclasses import replace
from math import log

from mojiscope.engine.charsets.catalogue import UTF_8, encoding_of_bom, for_reading
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.detect.analysis import JUNK, Analysis
from mojiscope.engine.detect.at_once import obvious_reading
from mojiscope.engine.detect.deliberate import may_be_deliberate
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.detect.trust import gains_real_words
from mojiscope.engine.formats.signatures import file_kind, has_binary_structure, looks_binary
from mojiscope.engine.messages import verdicts as say
from mojiscope.engine.model import priors
from mojiscope.engine.model.scorer import junk_score
from mojiscope.engine.propose.accidents import in_utf8
from mojiscope.engine.propose.evidence import WHOLE_FILE
from mojiscope.engine.propose.obvious import SHORT, plain_utf8, sorted_out
from mojiscope.engine.propose.promising import promising
from mojiscope.engine.repair.outcomes import Writer
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.steps import Step
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.navigation import Landmark, next_landmark
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import BytesSource, Progress, Source, no_progress

HEAD = 4096
_A_WRITER = 2
"""So many lines. One alone may be a field that was cut."""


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
        None if encoding else _line_by_line(data, hints)
    ):
        return reading
    analysis = Analysis(BytesSource(data), hints, encoding)
    if not analysis.is_one_sound_line:
        analysis.verify()
    return analysis.best


def _line_by_line(data: bytes, hints: Hints) -> Reading | None:
    """Of a short file whose every line is sound UTF-8, plainly misread, or in one legacy encoding."""
    if len(data) > SHORT or not hints.are_none or hints.guess or b"\n" not in data:
        return None
    lines = {line: UTF_8.decode_strictly(line) for line in data.splitlines() if not line.isascii()}
    valid = [text for text in lines.values() if text]
    others = b"".join([line + b"\n" for line, text in lines.items() if not text])
    if min(len(valid), len(lines) - len(valid)) < _A_WRITER or not plain_utf8("\n".join(valid).encode()):
        return None
    misread, doubtful = sorted_out(valid)
    known = [*dict.fromkeys(misread.values())]
    so_far = {text: next(filter(None, (each.undo(text) for each in known)), text) for text in doubtful}
    if any(map(may_be_deliberate, misread)) or promising(so_far, known=known):
        return None
    legacy = best_reading(others, replace(hints, only_text=False))
    section, story = legacy.sections[0], Story((Step(legacy.encoding, "utf-8"),))
    if section.repairer or not section.encoding.ascii_compatible or section.encoding is UTF_8:
        return None
    as_utf8 = UTF_8.decode(others)
    if in_utf8(as_utf8.splitlines(), story) or not gains_real_words(as_utf8, section.encoding.decode(others)):
        return None
    counts = Counter([misread.get(text, AS_IS) if text else story for text in lines.values()])
    writers = [
        Writer(
            each, -log(count / len(lines)), priors.BEYOND_DOUBT, legacy.language if each == story else None
        )
        for each, count in counts.most_common()
    ]
    writers += [Writer(price=priors.RAREST_WRITER)] * (AS_IS not in counts)
    return Reading((Section(UTF_8, Repairer(tuple(writers))),), legacy.confidence * priors.BEYOND_DOUBT)


def is_binary(head: bytes, reading: Reading) -> bool:
    if file_kind(head):
        return True
    section, raw = reading.sections[0], head.decode("latin-1")
    encoding, text = (
        section.encoding,
        (reading if section.is_garbled_by_pattern else reading.unrepaired).decode(head),
    )
    if reading.sections[1:] or section.is_garbled_by_pattern:
        return has_binary_structure(text)
    # Any bytes are UTF-16 without controls, but then they are junk. TCVN3 has letters in place of controls.
    is_guess = (encoding.unit > 1 or encoding.decode(b"\x02").isalpha()) and junk_score(text) > JUNK
    return looks_binary(raw if is_guess else text) or (
        encoding.ascii_compatible and has_binary_structure(raw)
    )
