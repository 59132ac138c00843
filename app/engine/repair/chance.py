"""Tells garbled UTF-8 from sound text that can be undone as if it were, by chance."""

import re

import numpy as np

from mojiscope.engine.model.tables import LAST_CODE, Indices, code_points, where

THE_USUAL_DAMAGE = re.compile(
    "[a-z](?:Ã| Ã\xa0)|(?<![A-Z])Ã.[a-z]|â[€\x80]|(?<![A-ZÀ-Þ])Â[¡-¿]|[a-z0-9.,]Â\xa0|¬†|┬á"
    "|[a-z]{2}[ÄÅ]|[ÃÄÅ](?:[‚ƒ„†‡ˆ‰‹˜\x80-\x9f][A-Za-z]|[•™›¡-¬¯±µ¶¸º¼-¿][a-z])"
)
"""No sound text that is also valid UTF-8 has these."""
LOOK_ALIKE = re.compile(
    "[Â-ß][’‘“”…–—•·®™©»«\xa0°²³½¼¾£](?![^\0-\x7f])(?<![ÃÄÅ][®™©»«½¼¾£](?=[a-z]))"
    "(?:(?<=[A-Z0-9][Â-Þ].)|(?<=[a-z]ß.)|(?<=Å²)|(?<=[ÅØ].)(?<![^ -@]..))"
)
"""Sound text that is valid UTF-8 by chance: a sign after a capital or an ß, as in `CAFÉ®` and `Spaß…`."""
_IN_A_LATIN_WORD = (
    "(?<![Ā-ſƠơƯưȘșȚțƏəʻ،؛؟\u0300-\u0323\u0327\u0328\u4e00-\ud7ff])(?:(?<=[A-Za-z].)|(?=[A-Za-z]))"
)
_ALONE = "(?<=[Ā-Įİ-\u036f\u0460-\u058f])(?<![^\0-@].)(?![^\0-@])"
_RARE = "(?<=[\u0800-\u08ff\u3400-\u4dbf])|(?<=[a-z]{2}[\u4e00-\ud7ff])(?![^\0-\x7f])"
MADE_BY_CHANCE = re.compile(f"[Ā-\u08ff\u3400-\ud7ff](?:{_IN_A_LATIN_WORD}|{_ALONE}|{_RARE})")
"""What undoing other such text makes, as of `POSPÍŠIL` or `Её`: a letter that is out of place, or rare."""
_RARE_OR_ALONE = (
    np.searchsorted(
        [0x100, 0x370, 0x460, 0x590, 0x800, 0x900, 0x3400, 0x4DC0], np.arange(LAST_CODE + 1), "right"
    )
    % 2
    == 1
)
BEYOND_CHANCE = 3
"""So many bytes that continue a character in UTF-8."""
_BYTES_THAT_PROVE, _CHARACTERS_THAT_PROVE = 6, 3


def may_be_sound(before: str, after: str) -> bool:
    """Whether a word of a text that undoes as UTF-8 may do so by chance."""
    return bool(LOOK_ALIKE.search(before) or MADE_BY_CHANCE.search(after))


def made_by_chance(text: str) -> Indices:
    """Where `MADE_BY_CHANCE` matches. A search would stop at every letter of a Russian or Chinese text."""
    codes = code_points(f" {text} ")
    inner, is_latin = codes[1:-1], (codes | 0x20) - ord("a") < 26
    is_rare = _RARE_OR_ALONE.take(inner)
    tried = where(np.where(is_latin[:-2] | is_latin[2:], inner >= 0x180, is_rare))
    return np.array([at for at in tried.tolist() if MADE_BY_CHANCE.match(text, at)], np.intp)


def is_sound_by_its_looks(word: str, after: str) -> bool:
    """Of a word that undoes as UTF-8: it is well formed as it stands, and would not be afterwards."""
    is_well_formed = (word.isalpha() and word.isupper()) or LOOK_ALIKE.search(word)
    return bool(is_well_formed and MADE_BY_CHANCE.search(after))


def is_beyond_chance(before: str, after: str) -> bool:
    """Of undoing UTF-8 in a file that is known to hold such damage."""
    if may_be_sound(before, after):
        return False
    return len(before) - len(after) >= BEYOND_CHANCE or (
        after != before and bool(THE_USUAL_DAMAGE.search(before))
    )


def proves_itself(before: str, after: str) -> bool:
    """Even where nothing else is known to be garbled."""
    return len(before) - len(after) >= _BYTES_THAT_PROVE and (
        len(set(after) - set(before)) >= _CHARACTERS_THAT_PROVE
    )
