"""A short cut for a few lines that are each sound UTF-8, plainly misread, or in one legacy encoding."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from math import log

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.detect.deliberate import may_be_deliberate
from mojiscope.engine.detect.trust import gains_real_words
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import oddness_of
from mojiscope.engine.propose.accidents import in_utf8
from mojiscope.engine.propose.code_pages import real_letters
from mojiscope.engine.propose.obvious import SHORT, plain_utf8, sorted_out
from mojiscope.engine.propose.promising import promising
from mojiscope.engine.repair.chance import may_be_sound
from mojiscope.engine.repair.outcomes import Writer
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.steps import Step
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.reading import Reading

_A_WRITER = 2
"""So many lines. One alone may be a field that was cut."""


def line_by_line(
    data: bytes, hints: Hints, best_reading: Callable[[bytes, Hints], Reading]
) -> Reading | None:
    """`best_reading` is asked about the lines that are not UTF-8, by themselves."""
    if len(data) > SHORT or not hints.are_none or hints.guess or b"\n" not in data:
        return None
    lines = {line: UTF_8.decode_strictly(line) for line in data.splitlines() if not line.isascii()}
    valid = [text for text in lines.values() if text]
    if min(len(valid), len(lines) - len(valid)) < _A_WRITER or (misread := _misreadings(valid)) is None:
        return None
    others = b"".join([line + b"\n" for line, text in lines.items() if not text])
    legacy = best_reading(others, replace(hints, only_text=False))
    if not (story := _only_decoding(legacy, others)):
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


def _misreadings(lines: list[str]) -> dict[str, Story] | None:
    """Those that are garbled, or None if any line needs a search."""
    if not plain_utf8("\n".join(lines).encode()):
        return None
    misread, doubtful = sorted_out(lines)
    known = [*dict.fromkeys(misread.values())]
    so_far = {text: next(filter(None, (each.undo(text) for each in known)), text) for text in doubtful}
    may_be_meant = any(map(may_be_deliberate, misread)) or any(
        may_be_sound(before, after) for before, after in so_far.items() if before != after
    )
    return None if may_be_meant or promising(so_far, known=known) else misread


def _only_decoding(reading: Reading, data: bytes) -> Story | None:
    """The story of these lines, if one encoding makes real words of them, and leaves none in doubt."""
    section, story = reading.sections[0], Story((Step(reading.encoding, "utf-8"),))
    if section.repairer or not section.encoding.ascii_compatible or section.encoding is UTF_8:
        return None
    as_utf8, decoded = UTF_8.decode(data), section.encoding.decode(data)
    if in_utf8(as_utf8.split("\n"), story) or not gains_real_words(as_utf8, decoded):
        return None
    lines = decoded.split("\n")
    is_odd = any(real < 0 < odd for real, odd in zip(real_letters(lines), oddness_of(lines), strict=True))
    return None if is_odd else story
