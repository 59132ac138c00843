"""Converts plain text from a known encoding, as iconv does. It loads no model, and so no numpy."""

from collections.abc import Iterator

from mojiscope.engine.charsets.catalogue import bom_length
from mojiscope.engine.charsets.encoding import Encoding, Kind
from mojiscope.engine.containers.mail.framing import is_mail
from mojiscope.engine.formats.known import EVEN_WHEN_SOUND, formats_of, syntax_of
from mojiscope.engine.formats.serialized import may_have_lengths
from mojiscope.engine.formats.signatures import file_kind, has_binary_structure, looks_binary
from mojiscope.engine.output.encoded import encoded
from mojiscope.engine.text.checkpoints import head_of
from mojiscope.engine.text.source import Progress, Source, suffix_of

_HEAD, _OVERLAP = 4096, 32
_BLOCK = 1 << 16
"""Larger texts would each take fresh memory from the system, which costs a quarter more time."""


class NotPlainError(ValueError):
    """The file has a format, or may be binary."""


def direct_blocks(
    source: Source, encoding: Encoding, target: Encoding, has_bom: bool, progress: Progress
) -> Iterator[bytes]:
    """What an `Export` would give. Raises `ValueError`, maybe late, where that would do or tell more."""
    if encoding is target or target.has_tone_marks or not _is_plain(source, encoding):
        raise NotPlainError
    if has_bom:
        yield target.bom
    yield from encoded(_texts(source, encoding, progress), target)
    source.check_unchanged()


def _is_plain(source: Source, encoding: Encoding) -> bool:
    data, suffix = source.read(0, 2 * _HEAD), suffix_of(source)
    if encoding.kind is Kind.STATEFUL or (encoding.unit > 1 and not bom_length(data, encoding)):
        return False
    head, data = head_of(source, encoding), data[:_HEAD]
    has_numbers = encoding.ascii_compatible and has_binary_structure(data.decode("latin-1"))
    if file_kind(data) or has_numbers or looks_binary(encoding.decode(data[bom_length(data, encoding) :])):
        return False
    has_format = formats_of(head, suffix) or syntax_of(head, suffix, EVEN_WHEN_SOUND)
    return not has_format and not is_mail(source.read(0, 2 * _HEAD), suffix)


def _texts(source: Source, encoding: Encoding, progress: Progress) -> Iterator[str]:
    """Cut at line ends, as pages are, since a decoder may look at whole rows."""
    decode, start, seam = encoding.decoder(), bom_length(source.read(0, 4), encoding), b""
    while start < source.size:
        progress(start, source.size)
        data = source.read(start, start + _BLOCK)
        if encoding.kind is Kind.MULTI_BYTE and start + _BLOCK < source.size:
            data = data[: data.rfind(b"\n") + 1] or data
        start += len(data)
        text = decode(data, start == source.size)
        plain = data if encoding.ascii_compatible else text.encode(errors="replace")
        if may_have_lengths(plain) or may_have_lengths(seam + plain[:_OVERLAP]):
            raise NotPlainError
        seam = plain[-_OVERLAP:]
        yield text
