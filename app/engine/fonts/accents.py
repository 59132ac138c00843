"""Accents that a PDF drew as glyphs of their own, as TeX's older fonts do."""

import re
import unicodedata
from functools import partial

from mojiscope.engine.fonts.table import KnownTable
from mojiscope.engine.messages import fonts as say

_ABOVE = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c", strict=True)
)
_BELOW = {"¸": "\u0327", "˛": "\u0328"}
ACCENTS = _ABOVE | _BELOW
_LETTER = "[A-Za-zıȷ]"
_ACCENT = f"[{''.join(_ABOVE)}]"
# Backticks that open and close a quotation are matched first, so that they stay.
_QUOTED = r"(?<![\w`])`+[^`]{1,80}`+(?![\w`])|``"
_BEFORE = re.compile(f"{_QUOTED}|(?P<accent>{_ACCENT})(?:(?<!`) )?(?P<letter>{_LETTER})")
_AFTER = re.compile(f"{_QUOTED}|(?P<letter>{_LETTER})(?P<accent>{_ACCENT})")
# One text has these on both sides, by the letter's height or width, so the letters say whose they are.
_EITHER_SIDE = re.compile(
    "[cCsSTGKLN]¸|[aeAEIU]˛|¸ ?[cCsStTgkln]|˛ ?[aeiuAEIU]|[tgkln]¸|[iu]˛"
    "|(?<![aiouyAIOUY])¨[aouAOU]|[aouAOU]¨(?![aeiouyıAEIOUY ])"
)

# An acute before s, t or the like at the end of a word is an apostrophe.
_SIGNS_BEFORE = re.compile(r"[´ˆ˜¯˘˙¨˚˝ˇ¸˛`](?:(?<!`)(?!s\b) ?[aeiouyıcnszrgAEIOUCSZ]|(?<=[a-z]`)[aeiouı])")
_SIGNS_AFTER = re.compile(r"[´ˆ˜¯˘˙¨˚˝ˇ¸˛](?<=[aeiouyıcnszrgAEIOUCSZ].)(?!(?:s|t|ll|re|ve|d|m)\b)")


def _undo(pairs: re.Pattern[str], line: str) -> str:
    return pairs.sub(_with_accent, _EITHER_SIDE.sub(_with_either, line))


def accented(letter: str, accent: str) -> str | None:
    """If Unicode has such a letter."""
    joined = unicodedata.normalize("NFC", {"ı": "i", "ȷ": "j"}.get(letter, letter) + ACCENTS[accent])
    return joined if letter and len(joined) == 1 else None


def _with_accent(pair: re.Match[str]) -> str:
    if not pair["accent"] or (pair["accent"] == "`" and pair["letter"] not in "aeiouıAEIOU"):
        return pair[0]
    return accented(pair["letter"], pair["accent"]) or pair[0]


def _with_either(pair: re.Match[str]) -> str:
    letter, accent = sorted(pair[0].replace(" ", ""))
    return unicodedata.normalize("NFC", letter + ACCENTS[accent])


def _may_fit(signs: re.Pattern[str], sample: str) -> bool:
    return (not sample.isascii() or "`" in sample) and bool(signs.search(sample))


BEFORE = KnownTable(
    "accents-before", say.ACCENTS_BEFORE, partial(_undo, _BEFORE), partial(_may_fit, _SIGNS_BEFORE)
)
AFTER = KnownTable(
    "accents-after", say.ACCENTS_AFTER, partial(_undo, _AFTER), partial(_may_fit, _SIGNS_AFTER)
)
