"""One encoding: how it turns bytes into text and back.

Inside the engine an undecodable byte is a lone surrogate, so that it can be told from a U+FFFD that
the file really holds. `with_replacements` turns these into U+FFFD on the way out.
"""

import codecs
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any

from mojiscope.engine.charsets.cjk import UNDECODABLE, Decoder, Encoder, MultiByte
from mojiscope.engine.charsets.shifts import Shifting
from mojiscope.engine.messages.message import as_heading

UNDECODABLE_PATTERN = re.compile("[\ud800-\udfff]")
# UTF-8 keeps each bad byte, but a character that was cut short counts as one.
_BAD_SEQUENCE = re.compile(
    "[\udce0-\udcef][\udc80-\udcbf]|[\udcf0-\udcf4][\udc80-\udcbf]{1,2}|[\ud800-\udfff]"
)
_TONE_MARKS = "\u0300\u0301\u0303\u0309\u0323"
_UTF_7_RUN = re.compile(rb"\+[A-Za-z0-9+/]*-?")
_UNICODE_ERRORS = "mojiscope-read-unicode"


class Kind(Enum):
    SINGLE_BYTE = "single-byte"
    MULTI_BYTE = "multi-byte"
    UNICODE = "Unicode"
    STATEFUL = "stateful"


def has_undecodable(text: str) -> bool:
    if text.isascii():
        return False
    try:
        text.encode("utf-32-le")  # many times faster than a search
    except UnicodeEncodeError:
        return True
    return False


def foreign_count(text: str | bytes) -> int:
    """How many characters, or bytes, are outside ASCII."""
    return len(text) - len(
        text.encode("ascii", "ignore") if isinstance(text, str) else text.decode("ascii", "ignore")
    )


def as_utf8(text: str) -> bytes:
    """Whatever could not be decoded, in any encoding, is one byte again."""
    return text.replace(UNDECODABLE, "\udcff").encode(errors="surrogateescape")


def with_replacements(text: str, replacement: str = "\ufffd") -> str:
    return _BAD_SEQUENCE.sub(replacement, text) if has_undecodable(text) else text


@dataclass(frozen=True, eq=False)
class Encoding:
    label: str
    short_name: str
    region: str
    kind: Kind
    codec: str
    rarity: float
    """Minus the log of its share among files in the languages that it served, in nats."""
    languages: tuple[str, ...] = ()
    """Empty when it serves them all."""
    aliases: tuple[str, ...] = ()
    reading_codec: str | None = None
    """A wider Python codec to read with."""
    patches: Mapping[int, str] = field(default_factory=dict)
    """Where browsers' single-byte tables differ from Python's."""
    narrow_of: str | None = None
    """The encoding that browsers read this one's usual label as."""

    @property
    def name(self) -> str:
        return f"{self.region} ({self.short_name})"

    @property
    def title(self) -> str:
        """Its name in the window's language."""
        return f"{as_heading(self.region)} ({self.short_name})"

    @cached_property
    def unit(self) -> int:
        """The bytes in one code unit."""
        return {"utf-16": 2, "utf-32": 4}.get(self.label[:6], 1)

    @cached_property
    def bom(self) -> bytes:
        return self.encode("\ufeff") if self.kind is Kind.UNICODE or self.label == "gb18030" else b""

    @cached_property
    def newline(self) -> bytes:
        return self.encode("\n") if self.kind in (Kind.SINGLE_BYTE, Kind.UNICODE) else b"\n"

    @cached_property
    def newlines(self) -> tuple[bytes, ...]:
        """`newline`, and in EBCDIC also U+0085, which ends the lines of a mainframe's files."""
        is_ebcdic = self.kind is Kind.SINGLE_BYTE and not self.ascii_compatible
        return (self.newline, self.encode("\x85")) if is_ebcdic else (self.newline,)

    @cached_property
    def has_tone_marks(self) -> bool:
        """Whether it writes some Vietnamese letters as a letter and a mark."""
        return self.kind is Kind.SINGLE_BYTE and all(mark in self.table for mark in _TONE_MARKS)

    @cached_property
    def ascii_compatible(self) -> bool:
        return self.kind is not Kind.STATEFUL and self.newline == b"\n"

    @cached_property
    def table(self) -> str:
        """What each byte of a single-byte encoding stands for."""
        letters = [each.strip("\ufffd") for each in bytes(range(256)).decode(self.codec, "replace")]
        if self.label.startswith("windows-"):
            letters[0x80:0xA0] = [letters[byte] or chr(byte) for byte in range(0x80, 0xA0)]
        return "".join(self.patches.get(byte) or letters[byte] or UNDECODABLE for byte in range(256))

    def decode(self, data: bytes) -> str:
        """Never fails: see the module's note on undecodable bytes."""
        if self.kind is Kind.SINGLE_BYTE:
            return codecs.charmap_decode(data, "strict", self.table)[0]
        return self._coder.decode(data) if self._coder else data.decode(self.codec, self._errors)

    def decode_strictly(self, data: bytes) -> str | None:
        """The text, or None at the first undecodable byte."""
        if self.kind is Kind.SINGLE_BYTE:
            text = self.decode(data)
            return None if UNDECODABLE in text else text
        try:
            return self._coder.decode_strictly(data) if self._coder else data.decode(self.codec)
        except UnicodeError:
            return None

    def decode_roughly(self, data: bytes) -> str:
        """Python's own handler for bad bytes is many times faster than ours, and will do for a first look."""
        return data.decode(self.reading_codec or self.codec, "replace")

    def decoder(self) -> Decoder:
        """A function of (bytes, final) that carries a split character or a shift from call to call."""
        if self.kind is Kind.SINGLE_BYTE:
            return lambda data, final: self.decode(data)
        if self._coder:
            return self._coder.decoder()
        return codecs.getincrementaldecoder(self.codec)(self._errors).decode

    def encode(self, text: str) -> bytes:
        """Raises UnicodeEncodeError for a character that this encoding lacks.

        Windows-932 has two codes for some kanji. This gives the one that misread UTF-8 can have been;
        a file is written with `encoder`, which gives the standard one.
        """
        return self._encode(text.translate(self._split_letters) if self.has_tone_marks else text, "strict")

    def encode_what_fits(self, text: str) -> bytes:
        """Characters that this encoding lacks become `?`."""
        return self._encode(text, "replace")

    def encoder(self) -> Encoder:
        """A function of (text, final); the final call closes a shift or lets go of a held letter."""
        if self.kind is Kind.SINGLE_BYTE:
            return lambda text, final: self.encode(text)
        return self._coder.encoder() if self._coder else codecs.getincrementalencoder(self.codec)().encode

    def _encode(self, text: str, errors: str) -> bytes:
        if self.kind is Kind.SINGLE_BYTE:
            return codecs.charmap_encode(text, errors, self._encoding_map)[0]
        if self._coder and self.codec != "cp932":
            return self._coder.encoder(errors)(text, True)
        return text.encode(self.codec, errors)

    @cached_property
    def _coder(self) -> MultiByte | Shifting | None:
        """For the East Asian encodings, where Python's codecs need help."""
        if self.codec.startswith("utf"):
            return None
        coder = Shifting if self.kind is Kind.STATEFUL else MultiByte
        return coder(self.label, self.reading_codec or self.codec, self.codec)

    @cached_property
    def _errors(self) -> str:
        return "surrogateescape" if self.label == "utf-8" else _UNICODE_ERRORS

    @cached_property
    def _encoding_map(self) -> Any:
        return codecs.charmap_build(self.table.replace(UNDECODABLE, "\ufffe"))

    @cached_property
    def _split_letters(self) -> dict[int, str]:
        """Windows-1258 has ê but not ệ: it writes the tone as a mark of its own."""
        split = {}
        for letter in map(chr, [*range(0xC0, 0x200), *range(0x1E00, 0x1EFA)]):
            parts = unicodedata.normalize("NFD", letter)
            tones = "".join(part for part in parts if part in _TONE_MARKS)
            base = unicodedata.normalize("NFC", "".join(part for part in parts if part not in _TONE_MARKS))
            is_same = unicodedata.normalize("NFC", base + tones) == letter
            if letter not in self.table and len(base) == 1 and base in self.table and is_same:
                split[ord(letter)] = base + tones
        return split


def _step_over_unicode(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    # Python counts the character that ends a bad UTF-7 run as part of it.
    run = _UTF_7_RUN.match(error.object, error.start) if error.encoding == "utf7" else None
    return UNDECODABLE, run.end() if run else error.end


codecs.register_error(_UNICODE_ERRORS, _step_over_unicode)
