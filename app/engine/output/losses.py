"""What an export would lose: characters that the target lacks, and bytes that cannot be decoded."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import (
    UNDECODABLE_PATTERN,
    Encoding,
    Kind,
    has_undecodable,
    with_replacements,
)
from mojiscope.engine.messages import exports
from mojiscope.engine.output.options import OnLoss


@dataclass(frozen=True)
class Loss:
    character: str | None
    """None stands for all undecodable bytes."""
    count: int
    line: int
    """Where it first occurs."""
    place: int
    swapped_for: str | None = None
    """What the target would silently put in its place."""

    def __str__(self) -> str:
        if self.character is None:
            return exports.UNDECODABLE_BYTES(self.count, line=self.line)
        message = exports.SWAPPED_CHARACTER if self.swapped_for else exports.LACKING_CHARACTER
        name = character_name(self.character)
        return message(self.count, character=self.character, name=name, swap=self.swapped_for, line=self.line)


class LossError(ValueError):
    def __init__(self, target: Encoding, losses: list[Loss]) -> None:
        lacking = sum(loss.character is not None for loss in losses)
        message = exports.TARGET_LACKS if lacking == len(losses) else exports.TARGET_LACKS_AND_CANNOT_DECODE
        super().__init__(message(lacking, encoding=target.short_name) if lacking else exports.CANNOT_DECODE())
        self.losses = losses


def character_name(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()


def lacking_in(target: Encoding, text: str) -> list[str]:
    if target.kind is Kind.UNICODE:
        return []
    return [
        character
        for character in set(text)
        if not holds(target, character) and not has_undecodable(character)
    ]


def count_lost(target: Encoding, text: str) -> Counter[str | None]:
    lacking = lacking_in(target, text)
    counts: Counter[str | None] = Counter(
        re.findall(f"[{re.escape(''.join(lacking))}]", text) if lacking else ()
    )
    if has_undecodable(text):
        counts[None] = len(UNDECODABLE_PATTERN.findall(text))
    return counts


def round_trip(target: Encoding, character: str) -> str | None:
    try:
        return target.decode(target.encode(character))
    except UnicodeError:
        return None


@lru_cache(maxsize=1 << 16)
def holds(target: Encoding, character: str) -> bool:
    back = round_trip(target, character)
    return back is not None and same_text(target, back, character)


def same_text(target: Encoding, first: str, second: str) -> bool:
    """Windows-1258 has to split a Vietnamese letter from its tone mark, which loses nothing."""
    if target.has_tone_marks:
        return unicodedata.normalize("NFC", first) == unicodedata.normalize("NFC", second)
    return first == second


def roomier_encodings(characters: set[str]) -> list[Encoding]:
    """UTF-8, and then the commonest older encodings that hold all these characters."""
    usual = sorted(
        (
            encoding
            for encoding in ENCODINGS.values()
            if encoding.kind is not Kind.UNICODE and encoding.rarity <= 5
        ),
        key=lambda encoding: encoding.rarity,
    )
    return [
        UTF_8,
        *[encoding for encoding in usual if all(holds(encoding, character) for character in characters)][:3],
    ]


def with_stand_ins(text: str, target: Encoding, on_loss: OnLoss) -> str:
    references, mark = on_loss == "references", "" if on_loss == "omit" else "?"
    text = with_replacements(text, "\ufffd" if references else mark)
    stand_ins = {
        ord(character): f"&#{ord(character)};" if references else mark
        for character in lacking_in(target, text)
    }
    return text.translate(stand_ins) if stand_ins else text
