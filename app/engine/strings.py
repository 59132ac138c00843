"""Repairs text that is already a string, such as a cell of a table.

A full inquiry takes milliseconds and a column has millions of cells, so two cases are settled
word by word: text in which nothing looks wrong, and the commonest damage where it is blatant.
"""

import re
from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from typing import TypeVar

from mojiscope.engine.catalogue import UTF_8
from mojiscope.engine.caution import may_quote_damage
from mojiscope.engine.encoding import has_undecodable
from mojiscope.engine.glance import SUSPECT, pair_suspicions
from mojiscope.engine.hints import Hints
from mojiscope.engine.inquiry import inquire
from mojiscope.engine.scorer import junk_levels
from mojiscope.engine.source import BytesSource
from mojiscope.engine.story import LATIN_1, Step

Result = TypeVar("Result")
_HINTS = Hints(rivals=False)
_COMMONEST = (Step("utf-8", "windows-1252"), Step("utf-8", LATIN_1))
_ODD_PAIR, _CERTAIN_PAIR, _SURELY_SOUND, _NATURAL = 9.0, 14.0, 0.98, 0.05
_LONGEST_CELL, _LONGEST_KEPT = 2000, 200
_BETWEEN_SURROGATES = re.compile("[^\ud800-\udfff]+")


class _Look(Enum):
    SOUND, SOUND_BY_ITSELF, UNSURE, GARBLED = range(4)


def repaired(text: str) -> str:
    if len(text) > _LONGEST_CELL:
        return _by_inquiry(text)
    looks = [_look(word) for word in text.split(" ") if not word.isascii()]
    if looks.count(_Look.SOUND) == len(looks):
        return text
    if _Look.GARBLED not in looks and _Look.UNSURE not in looks:
        # Several slightly odd words in one Western sentence may add up to another code page.
        return _by_inquiry(text) if text.count(" ") > 3 and _COMMONEST[0].misread_bytes(text) else text
    if _Look.GARBLED in looks and not may_quote_damage(text):
        for step in _COMMONEST:
            if undone := step.undo(text):
                return repaired(undone)
    return _by_inquiry(text)


def _remembering(function: Callable[[str], Result]) -> Callable[[str], Result]:
    """Words and cells recur, but long ones would fill the memory."""
    remembered = lru_cache(maxsize=1 << 17)(function)
    return lambda text: remembered(text) if len(text) <= _LONGEST_KEPT else function(text)


@_remembering
def _look(word: str) -> _Look:
    pairs = pair_suspicions(word)
    worst = max(pairs)
    if "\ufeff" in word:
        return _Look.UNSURE
    if worst < SUSPECT:
        return _Look.SOUND
    if worst < _ODD_PAIR and sum(pairs) < 0:
        return _Look.SOUND_BY_ITSELF
    if undone := next(filter(None, (step.undo(word) for step in _COMMONEST)), None):
        # The step must also give a likely word, or one that is still garbled in the same way.
        after = max(pair_suspicions(undone), default=0.0)
        likely = after < _ODD_PAIR or (after >= _CERTAIN_PAIR and _look(undone) is _Look.GARBLED)
        return _Look.GARBLED if worst >= _CERTAIN_PAIR and likely else _Look.UNSURE
    if worst >= _CERTAIN_PAIR or has_undecodable(word) or junk_levels([word])[0] > _NATURAL:
        return _Look.UNSURE
    if _COMMONEST[0].misread_bytes(word) is None and worst < _ODD_PAIR:
        return _Look.SOUND
    best = inquire(BytesSource(f" {word} ".encode()), _HINTS, UTF_8).readings[0]
    sound = best is best.as_it_stands and best.confidence > _SURELY_SOUND
    return _Look.SOUND_BY_ITSELF if sound else _Look.UNSURE


@_remembering
def _by_inquiry(text: str) -> str:
    """Lone surrogates and a leading BOM are no business of a repair, and stay where they are."""
    if has_undecodable(text):
        return _BETWEEN_SURROGATES.sub(lambda part: repaired(part[0]), text)
    data = text.encode()
    mended = inquire(BytesSource(data), _HINTS, UTF_8).readings[0].decode(data)
    return "\ufeff" + mended if text.startswith("\ufeff") else mended
