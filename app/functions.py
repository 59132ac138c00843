"""The public functions. Each is a few lines over the engine."""

import re
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from threading import Lock
from typing import TypeVar

from cachetools import LRUCache, cached

from mojiscope.engine.charsets import catalogue
from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.charsets.languages import language_code
from mojiscope.engine.detect.column import repaired_together
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.detect.shortcuts import LONGEST, at_a_glance
from mojiscope.engine.fields.pipeline import diagnose_text, reading_of
from mojiscope.engine.output.export import with_stand_ins
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.settings.settings import Settings
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import BytesSource

_NO_HINTS = Hints(thorough=False)
_FOR_TEXT = {guess: Hints(thorough=False, only_text=True, guess=guess) for guess in (False, True)}
_A_SNIPPET = 10
"""So few bytes may be valid UTF-8 by chance."""
_BETWEEN_SURROGATES = re.compile("[^\ud800-\udfff]+")
_NOT_PLAIN = re.compile(r"""[\ud800-\udfff\ufeff\0]|\\[ux"]|&#?\w+;|s:\d+:"|\$[@B]""")
"""Such a value may have a syntax of its own, such as JSON, and is repaired by itself."""
_STARTS_OF_SYNTAX = ("\ufeff", "\0", "\\", "&", ':"', "$")
_MAY_HIDE_DAMAGE = re.compile(r"[^ -~]|[\\&$%=]")

Missing = TypeVar("Missing")


def diagnose(
    data: bytes,
    *,
    content_type: str | None = None,
    languages: Sequence[str] | None = None,
    settings: Settings | None = None,
) -> Diagnosis:
    """Ranked readings of the bytes, with a verdict and the reasons for it."""
    codes = tuple(map(language_code, as_tuple(languages)))
    return diagnose_text(BytesSource(data), Hints(settings or _NO_HINTS.settings, content_type, codes))


def recover(data: bytes, *, guess: bool = False) -> str:
    """The best reading's text: decoded, and repaired where that is sure. `guess` fills in lost letters."""
    text = catalogue.UTF_8.decode_strictly(data) if _A_SNIPPET < len(data) <= LONGEST and not guess else None
    answer = at_a_glance([text])[0] if text else None
    return answer or reading_of(data, _FOR_TEXT[bool(guess)]).decode(data)


def detect_encoding(data: bytes | None) -> str | None:
    """A lower-case label such as `windows-1252`."""
    return _best_reading(data).encoding if data else None


def detect_confidence(data: bytes | None) -> float | None:
    """The probability that `to_utf8` gives the right text."""
    return diagnose(data).encoding_confidence if data else None


def to_utf8(data: bytes | None) -> str | None:
    """The text in its detected encoding, or encodings, with no repair."""
    return _best_reading(data).unrepaired.decode(data) if data else None


def to_utf8_from(data: bytes | None, encoding: str | None) -> str | None:
    """Undecodable bytes become U+FFFD. An unknown label raises `LookupError`."""
    if data is None or encoding is None:
        return None
    return Reading.plain(catalogue.for_reading(encoding, bytes(data[:4]))).decode(data)


def transcode(text: str | None, encoding: str | None) -> bytes | None:
    """What the target lacks becomes `&#1234;`. An unknown label raises `LookupError`."""
    if text is None or encoding is None:
        return None
    target = catalogue.for_writing(encoding)
    return target.encoder()(with_stand_ins(text, target, "references"), True)


def fix_mojibake(text: str | None) -> str | None:
    """The repaired text, or the same text when no repair is clearly better."""
    if not text or not _MAY_HIDE_DAMAGE.search(text):
        return text
    return _BETWEEN_SURROGATES.sub(lambda part: _repaired(part[0]), text)


def fix_each(values: Sequence[str | None]) -> list[str | None]:
    """`fix_mojibake` of each value by itself, only sooner than in a loop."""
    texts = list({value for value in values if value})
    fixed = {
        text: answer or fix_mojibake(text) for text, answer in zip(texts, at_a_glance(texts), strict=True)
    }
    return [value and fixed[value] for value in values]


def fix_column(values: Iterable[str | Missing]) -> list[str | Missing]:
    """`fix_mojibake` for values that are judged as one group. What is not text is passed through."""
    if isinstance(values, str | bytes):
        raise TypeError("fix_column takes many values; for one, use fix_mojibake")
    cells = list(values)
    texts = dict.fromkeys([each for each in cells if isinstance(each, str)])
    joined = "\n".join(texts)
    has_syntax = has_undecodable(joined) or any(map(joined.__contains__, _STARTS_OF_SYNTAX))
    fixed = {
        each: fix_mojibake(each) or "" for each in filter(_NOT_PLAIN.search, texts if has_syntax else ())
    }
    plain = [each for each in texts if not each.isascii() and each not in fixed]
    fixed.update(zip(plain, repaired_together(plain, _NO_HINTS), strict=True))
    return [fixed.get(each, each) if isinstance(each, str) else each for each in cells]


def is_valid_utf8(data: bytes | None) -> bool | None:
    return None if data is None else catalogue.UTF_8.decode_strictly(bytes(data)) is not None


def supported_encodings() -> list[str]:
    """Every accepted label. Case, hyphens and underscores in a label do not matter."""
    return catalogue.labels()


def charset_version() -> str:
    return version("mojiscope")


@cached(LRUCache(1 << 20, getsizeof=lambda text: len(text) + 50), lock=Lock())
def _repaired(text: str) -> str:
    if answer := at_a_glance([text])[0]:
        return answer
    data = text.encode()
    return "\ufeff" * text.startswith("\ufeff") + reading_of(data, _NO_HINTS, catalogue.UTF_8).decode(data)


def as_tuple(names: Sequence[str] | None) -> tuple[str, ...]:
    """One name may be given alone."""
    return (names,) if isinstance(names, str) else tuple(names or ())


def _best_reading(data: bytes) -> Reading:
    return reading_of(data, _NO_HINTS)
