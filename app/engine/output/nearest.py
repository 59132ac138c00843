"""The nearest thing that an encoding has to a character that it lacks."""

import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache

from anyascii import anyascii

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.output.losses import holds

# Signs that vendors' tables map differently, and forms of one letter.
_TWINS = (
    "−－ 〜～ ‖∥ —― ¢￠ £￡ ¬￢ ¦￤ ¥￥ ‾￣ ・· μµ șş ȘŞ țţ ȚŢ ĐÐ \u06cc\u064a \u06a9\u0643 "
    "髙高 﨑崎 𠮷吉 德徳 𠮟叱 塡填 剝剥 頰頬"
)
_OTHER = {twins[0]: twins[1] for pair in _TWINS.split() for twins in (pair, pair[::-1])}


def substitute(target: Encoding, character: str, own: Mapping[str, str]) -> str | None:
    """The user's own comes first, if it fits."""
    if character not in own:
        return _nearest(target, character)
    return own[character] if all(holds(target, letter) for letter in own[character]) else None


@lru_cache(maxsize=1 << 12)
def _nearest(target: Encoding, character: str) -> str | None:
    """None where nothing is near: a Cyrillic letter or an emoji is not spelt out."""
    return next(
        (text for text in _candidates(character) if all(holds(target, letter) for letter in text)), None
    )


def _candidates(character: str) -> Iterator[str]:
    kind, name = unicodedata.category(character), unicodedata.name(character, "")
    if character in _OTHER:
        yield _OTHER[character]
    yield unicodedata.normalize("NFC", character)
    if kind[0] == "L":
        parts = unicodedata.normalize("NFD", character)
        # Without its last accent, and so on. A Korean syllable's parts are no accents.
        while unicodedata.combining(parts[-1]) and len(parts) > 1:
            yield unicodedata.normalize("NFC", parts := parts[:-1])
    if kind != "No":  # 10² must not become 102, nor 1½ become 11/2
        yield unicodedata.normalize("NFKC", character)
    if kind == "Cf":
        yield ""
    elif (kind[0] in "PZ" or kind in ("Sc", "Sm", "Sk", "Lm") or name.startswith("LATIN")) and (
        spelt := anyascii(character)
    ):
        yield spelt
