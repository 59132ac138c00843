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
_HINTS = Hints(thorough=False)
_COMMONEST = (Step("utf-8", "windows-1252"), Step("utf-8", LATIN_1))
_ODD_PAIR, _CERTAIN_PAIR, _BEYOND_DOUBT, _NATURAL = 9.0, 14.0, 0.98, 0.05
_SENTENCE, _LONGEST_CELL, _LONGEST_KEPT = 7, 2000, 200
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
        # Slightly odd words may add up to another code page, and a sentence can tell against one.
        odd = looks.count(_Look.SOUND_BY_ITSELF)
        adds_up = (
            odd > 1 or text.count(" ") >= _SENTENCE if _is_western(text) else odd > max(1, len(looks) / 2)
        )
        return _by_inquiry(text) if adds_up else text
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
    if "\ufeff" in word or has_undecodable(word):
        return _Look.UNSURE
    if worst < SUSPECT:
        return _Look.SOUND
    if worst < _ODD_PAIR and sum(pairs) < 0:
        return _Look.SOUND_BY_ITSELF
    undone = next(filter(None, (step.undo(word) for step in _COMMONEST)), None)
    if undone and worst >= _CERTAIN_PAIR:
        # The step must also give a likely word, or one that is still garbled in the same way.
        after = max(pair_suspicions(undone), default=0.0)
        if after < _ODD_PAIR or (after >= _CERTAIN_PAIR and _look(undone) is _Look.GARBLED):
            return _Look.GARBLED
    if worst < _ODD_PAIR and not _is_western(word) and junk_levels([word])[0] < _NATURAL:
        return _Look.SOUND
    data = f" {word} ".encode()
    best = inquire(BytesSource(data), _HINTS, UTF_8).readings[0]
    if best.confidence < _BEYOND_DOUBT:
        return _Look.UNSURE
    if best.decode(data) == f" {undone} ":
        return _Look.GARBLED
    return _Look.UNSURE if undone or best.stories else _Look.SOUND_BY_ITSELF


def _is_western(text: str) -> bool:
    return _COMMONEST[0].misread_bytes(text) is not None


@_remembering
def _by_inquiry(text: str) -> str:
    """Lone surrogates and a leading BOM are no business of a repair, and stay where they are."""
    if has_undecodable(text):
        return _BETWEEN_SURROGATES.sub(lambda part: repaired(part[0]), text)
    data = text.encode()
    mended = inquire(BytesSource(data), _HINTS, UTF_8).readings[0].decode(data)
    return "\ufeff" + mended if text.startswith("\ufeff") else mended
