"""The public functions. Each is a few lines over the engine."""

from collections.abc import Sequence
from typing import TypeGuard, TypeVar

from mojiscope.engine.charsets import catalogue
from mojiscope.engine.charsets.languages import language_code
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.detect.shortcuts import LONGEST, at_a_glance
from mojiscope.engine.fields.pipeline import diagnose_text, reading_of
from mojiscope.engine.output.losses import with_stand_ins
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.settings.settings import Settings
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import BytesSource
from mojiscope.version import VERSION

_NO_HINTS = Hints(thorough=False)
_FOR_TEXT = {guess: Hints(thorough=False, only_text=True, guess=guess) for guess in (False, True)}
_A_SNIPPET = 10
"""So few bytes may be valid UTF-8 by chance."""

Value = TypeVar("Value")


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
    return _best_reading(data).encoding if _is_there(data) and data else None


def detect_confidence(data: bytes | None) -> float | None:
    """The probability that `to_utf8` gives the right text."""
    return diagnose(data).encoding_confidence if _is_there(data) and data else None


def to_utf8(data: bytes | None) -> str | None:
    """The text in its detected encoding, or encodings, with no repair."""
    return _best_reading(data).unrepaired.decode(data) if _is_there(data) and data else None


def to_utf8_from(data: bytes | None, encoding: str | None) -> str | None:
    """Undecodable bytes become U+FFFD. An unknown label raises `LookupError`."""
    if not _is_there(data) or not _is_there(encoding):
        return None
    return Reading.plain(catalogue.for_reading(encoding, bytes(data[:4]))).decode(data)


def transcode(text: str | None, encoding: str | None) -> bytes | None:
    """What the target lacks becomes `&#1234;`. An unknown label raises `LookupError`."""
    if not _is_there(text) or not _is_there(encoding):
        return None
    target = catalogue.for_writing(encoding)
    return target.encoder()(with_stand_ins(text, target, "references"), True)


def is_valid_utf8(data: bytes | None) -> bool | None:
    return catalogue.UTF_8.decode_strictly(bytes(data)) is not None if _is_there(data) else None


def supported_encodings() -> list[str]:
    """Every accepted label. Case, hyphens and underscores in a label do not matter."""
    return catalogue.labels()


def charset_version() -> str:
    return VERSION


def repaired_in_full(text: str) -> str:
    """What `fix_mojibake` does with a text that is not plain at a glance."""
    data = text.encode()
    return "\ufeff" * text.startswith("\ufeff") + reading_of(data, _NO_HINTS, catalogue.UTF_8).decode(data)


def as_tuple(names: Sequence[str] | None) -> tuple[str, ...]:
    """One name may be given alone."""
    return (names,) if isinstance(names, str) else tuple(names or ())


def _is_there(value: Value | None) -> TypeGuard[Value]:
    """pandas marks a missing value with NaN or `pd.NA`."""
    is_nan = isinstance(value, float) and value != value
    return not (value is None or is_nan or type(value).__name__ == "NAType")


def _best_reading(data: bytes) -> Reading:
    return reading_of(data, _NO_HINTS)
