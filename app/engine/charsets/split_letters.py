"""Joins the Korean syllables and Japanese kana that a Mac splits in names."""

import re
from unicodedata import normalize

_SPLIT = re.compile("[\uac00-\ud7a3]?[\u1100-\u11ff]+|[\u3041-\u30ff][\u3099\u309a]")


def joined(name: str) -> str:
    """NFC of the whole would also rewrite some kanji."""
    return _SPLIT.sub(lambda letters: normalize("NFC", letters[0]), name)
