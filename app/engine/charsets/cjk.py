"""Python's multi-byte codecs, brought in line with the WHATWG Encoding standard.

The C codecs do the work. Here are only the codes on which the two differ, and the stepping over a bad
code, which keeps the text after it in step.
"""

import codecs
import re
from collections.abc import Callable
from functools import cached_property

from mojiscope.engine.charsets.cut_fields import swallowed_separators
from mojiscope.engine.charsets.tables import whatwg_differences

UNDECODABLE = "\udb80"
Decoder = Callable[[bytes, bool], str]
Encoder = Callable[[str, bool], bytes]

# What counts as one code when it is bad, by the start of a codec's name. It never takes in ASCII.
_BAD_CODES = {
    "cp932|shift_jis": rb"[\x81-\x9f\xe0-\xfc][\x80-\xff]|[\x00-\xff]",
    "euc_j": rb"\x8f[\xa1-\xfe][\x80-\xff]|[\x8e\x8f\xa1-\xfe][\x80-\xff]|[\x00-\xff]",
    "": rb"[\x81-\xfe][\x80-\xff]|[\x00-\xff]",
}
# Windows-932 turns four unassigned bytes into private-use characters instead of failing.
_CP932_UNASSIGNED = "\uf8f0\uf8f1\uf8f2\uf8f3"


class MultiByte:
    def __init__(self, label: str, reading_codec: str, writing_codec: str) -> None:
        self._reading_codec, self._writing_codec = reading_codec, writing_codec
        self._characters = whatwg_differences(label, "read")
        self._codes = {character: code for code, character in whatwg_differences(label, "write").items()}
        self._misread = {code: wrong for code in self._characters if (wrong := self._by_python(code))}
        self._bad_code = re.compile(
            next(bad for of, bad in _BAD_CODES.items() if re.match(of, reading_codec))
        )
        self._lenient, self._strict = f"mojiscope-read-{label}", f"mojiscope-check-{label}"
        codecs.register_error(self._lenient, self._step_over)
        codecs.register_error(self._strict, self._missing_code)

    def decode(self, data: bytes) -> str:
        return self._corrected(data, self._uncorrected(data))

    def decode_strictly(self, data: bytes) -> str | None:
        try:
            text = self._corrected(data, data.decode(self._reading_codec, self._strict))
        except UnicodeError:
            return None
        return None if UNDECODABLE in text else text

    def decoder(self) -> Decoder:
        decoder = codecs.getincrementaldecoder(self._reading_codec)(self._lenient)

        def decode(data: bytes, final: bool) -> str:
            whole = decoder.getstate()[0] + data
            if final:  # Python's incremental decoders drop what follows a bad code at the very end
                decoder.reset()
                return self.decode(whole)
            text = decoder.decode(data)
            # A lead byte that starts no code at all is refused at once, but the next byte may belong to it.
            is_refused = text.endswith(UNDECODABLE) and not decoder.getstate()[0]
            if is_refused and self._uncorrected(whole + b"\xff") == text:
                decoder.setstate((whole[-1:], 0))
                text = text[:-1]
            return self._corrected(whole[: len(whole) - len(decoder.getstate()[0])], text)

        return decode

    def encoder(self, errors: str = "strict") -> Encoder:
        encode = codecs.getincrementalencoder(self._writing_codec)(errors).encode
        if not self._codes:
            return encode

        def encode_with_differences(text: str, final: bool) -> bytes:
            *pieces, last = self._written_otherwise.split(text)
            written = [self._codes.get(piece) or encode(piece, True) for piece in pieces]
            return b"".join([*written, encode(last, final)])

        return encode_with_differences

    def _uncorrected(self, data: bytes) -> str:
        return data.decode(self._reading_codec, self._lenient)

    def _corrected(self, data: bytes, text: str) -> str:
        """`text` is what Python's codec made of `data`."""
        if cuts := swallowed_separators(data, text, self._uncorrected):
            pieces = (data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))
            return "".join(map(self.decode, pieces))
        if any(wrong in text and code in data for code, wrong in self._misread.items()):
            text = "".join(
                self._uncorrected(before) + self._characters.get(code, "")
                for before, code in self._up_to_misread_code.findall(data)
            )
        for filler in _CP932_UNASSIGNED if self._reading_codec == "cp932" else ():
            text = text.replace(filler, UNDECODABLE)
        return text

    def _by_python(self, code: bytes) -> str | None:
        try:
            return code.decode(self._reading_codec)
        except UnicodeError:
            return None

    def _missing_code(self, error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeDecodeError)
        for end in (error.start + 1, error.start + 2):
            if character := self._characters.get(error.object[error.start : end]):
                return character, end
        raise UnicodeError  # `error` itself would make a cycle, and keep every caller's texts in memory

    def _step_over(self, error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeDecodeError)
        data, start = error.object, error.start
        if data[start : start + 1] in self._characters or data[start : start + 2] in self._characters:
            return self._missing_code(error)
        code = self._bad_code.match(data, start)
        assert code
        return UNDECODABLE, code.end()

    @cached_property
    def _up_to_misread_code(self) -> re.Pattern[bytes]:
        """It goes code by code, as the same bytes may also be the halves of two other characters."""
        misread = b"|".join(map(re.escape, self._misread))
        return re.compile(rb"((?:%b)*?)(%b|\Z)" % (self._bad_code.pattern, misread))

    @cached_property
    def _written_otherwise(self) -> re.Pattern[str]:
        """All that is beyond U+FFFF goes in as one range, since `re` would try each in turn."""
        basic = "".join(each for each in self._codes if each <= "\uffff")
        return re.compile(f"([{basic}\U00010000-\U0010ffff])")
