"""`detect`, which answers as chardet does: with a name that `bytes.decode` takes.

For bytes that none of Python's codecs reads rightly, the name is that of a codec which is registered here.
"""

import codecs
from typing import TYPE_CHECKING, TypedDict

from mojiscope.engine.charsets.catalogue import UTF_8, bom_length, for_reading
from mojiscope.engine.charsets.encoding import Encoding, has_undecodable, with_replacements
from mojiscope.engine.detect.diagnosis import Verdict
from mojiscope.functions import diagnose, to_utf8

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_PREFIX, _MIXED = "mojiscope.", "mojiscope.mixed"
_LONGEST_BOM = 4
_STAND_INS = {"replace": "\ufffd", "ignore": ""}


class Detected(TypedDict):
    encoding: str | None
    confidence: float
    language: str | None
    mime_type: str


def detect(data: bytes | bytearray | memoryview) -> Detected:
    """`data.decode(detect(data)["encoding"])` is the text, with no BOM. Binary data has no encoding."""
    data = bytes(memoryview(data))
    diagnosis = diagnose(data)
    if diagnosis.verdict is Verdict.NOT_TEXT:
        return Detected(encoding=None, confidence=0.0, language=None, mime_type="application/octet-stream")
    best = diagnosis.best
    return Detected(
        encoding=_MIXED if best.is_mixed else codec_for(data, for_reading(best.encoding)),
        confidence=float(diagnosis.encoding_confidence),
        language=best.language,
        mime_type="text/plain",
    )


def codec_for(data: bytes, encoding: Encoding) -> str:
    """One of Python's own, if it gives the engine's text."""
    bom = bom_length(data[:_LONGEST_BOM], encoding)
    text = with_replacements(encoding.decode(data[bom:]))
    if bom and encoding.label.startswith("utf"):
        candidates = ["utf-8-sig" if encoding is UTF_8 else f"utf-{8 * encoding.unit}"]
    else:
        candidates = [encoding.reading_codec or encoding.codec, encoding.codec]
    for codec in candidates:
        if data.decode(codec, "replace") == text:
            return encoding.label if _is_name_of(encoding.label, codec) else codec
    return _PREFIX + encoding.label


def _is_name_of(label: str, codec: str) -> bool:
    try:
        return codecs.lookup(label).name == codecs.lookup(codec).name
    except LookupError:
        return False


class _Decoder(codecs.IncrementalDecoder):
    """Reads as the engine does. With no encoding, it waits for all the bytes and detects theirs."""

    def __init__(self, encoding: Encoding | None, errors: str) -> None:
        super().__init__(errors)
        self._encoding = encoding
        self.reset()

    def reset(self) -> None:
        self._held, self._is_at_start = bytearray(), True
        self._decode = (self._encoding or UTF_8).decoder()

    def decode(self, input: "ReadableBuffer", final: bool = False) -> str:
        self._held += input
        if not final and (not self._encoding or (self._is_at_start and len(self._held) < _LONGEST_BOM)):
            return ""
        data, self._held = bytes(self._held), bytearray()
        if not self._encoding:
            return to_utf8(data) or ""
        start, self._is_at_start = self._is_at_start * bom_length(data[:_LONGEST_BOM], self._encoding), False
        text = self._decode(data[start:], final)
        if has_undecodable(text) and self.errors not in _STAND_INS:
            raise UnicodeDecodeError(self._encoding.label, data, start, len(data), "some code is not valid")
        return with_replacements(text, _STAND_INS.get(self.errors, ""))


class _NoEncoder(codecs.IncrementalEncoder):
    """A stream that could be written makes an encoder, even if it is only read."""

    def encode(self, input: str, final: bool = False) -> bytes:
        raise UnicodeError("this codec only decodes; write UTF-8, or use mojiscope.transcode")


@codecs.register
def _engine_codec(name: str) -> codecs.CodecInfo | None:
    if not name.startswith(_PREFIX):
        return None
    encoding = None if name == _MIXED else for_reading(name.removeprefix(_PREFIX))

    def decoder(errors: str = "strict") -> _Decoder:
        return _Decoder(encoding, errors)

    def decode(data: "ReadableBuffer", errors: str = "strict") -> tuple[str, int]:
        return decoder(errors).decode(data, True), memoryview(data).nbytes

    def encode(text: str, errors: str = "strict") -> tuple[bytes, int]:
        return _NoEncoder().encode(text), len(text)

    return codecs.CodecInfo(encode, decode, None, None, _NoEncoder, decoder, name)
