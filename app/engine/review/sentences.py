"""The word and the sentence around a place."""

import re
from typing import NamedTuple

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.text.choices import Choices
from mojiscope.engine.text.passage import Passage
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Source, Span

_LETTERS = re.compile(r"""[^ \t\r\n,;"'<>()|、。，]{0,24}""")
_REACH, _BYTES_AROUND = 80, 320


class Sentence(NamedTuple):
    """What its line has on each side of a place."""

    left: str
    right: str


def sentence_around(source: Source, reading: Reading, choices: Choices, span: Span) -> Sentence:
    start, end = max(0, span[0] - _BYTES_AROUND), span[1] + _BYTES_AROUND
    around = Passage.joined(list(reading.pages(source, start, end, choices)))
    left = re.split("[\r\n]", around.between(start, span[0]).text)[-1]
    right = re.split("[\r\n]", around.between(span[1], end).text)[0]
    return Sentence(with_replacements(left[-_REACH:]), with_replacements(right[:_REACH]))


def widened(page: Passage, first: int, last: int) -> Passage:
    """These characters with the rest of their word, and of any change that it touches."""
    behind, ahead = (
        _LETTERS.match(page.text[max(0, first - 24) : first][::-1]),
        _LETTERS.match(page.text, last),
    )
    assert behind and ahead
    start, end = page.offsets[first - behind.end()], page.offsets[ahead.end()]
    touched = page.between(start, end).changes
    start = min([start, *(change.start for change in touched)])
    return page.between(start, max([end, *(change.end for change in touched)]))
