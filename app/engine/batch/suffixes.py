"""A copy is what its suffix says: it is packed, unpacked or made a workbook to fit, or else refused."""

import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import PurePath

from mojiscope.engine.batch.as_workbook import AsWorkbook
from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.compression import (
    COMPRESSIONS,
    Compression,
    compression_named,
    compression_of,
    is_tar,
    suffix_inside,
)
from mojiscope.engine.containers.container import Container
from mojiscope.engine.containers.spool import as_file
from mojiscope.engine.containers.tables.xls_cells import may_be_xls
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.messages import containers
from mojiscope.engine.messages import files as say
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.output.saving import SaveError
from mojiscope.engine.output.side_files import SQLITE
from mojiscope.engine.text.source import BLOCK, FileSource, Progress, Source, no_progress

# Each kind of zip, by the folder or the media type that marks it.
_PACKAGES = {
    "xl/": (".xlsx", ".xlsm"),
    "word/": (".docx", ".docm"),
    "ppt/": (".pptx", ".pptm"),
    "application/vnd.oasis.opendocument.spreadsheet": (".ods",),
    "application/vnd.oasis.opendocument.text": (".odt",),
    "application/vnd.oasis.opendocument.presentation": (".odp",),
    "application/epub+zip": (".epub",),
}
# Other files that get a copy, by their first bytes.
_SIGNED = {
    b"PAR1\x15": (".parquet",),
    SQLITE: (".sqlite", ".sqlite3", ".db"),
    **dict.fromkeys((b"ID3\2", b"ID3\3", b"ID3\4"), (".mp3",)),
}
_NOT_TEXT = {
    *(suffix for compression in COMPRESSIONS for suffix in compression.suffixes),
    *(suffix for suffixes in _PACKAGES.values() for suffix in suffixes),
    ".zip", ".jar", ".7z", ".rar", ".tar", ".lz4", ".lzma", ".br", ".z",
    ".xls", ".xlsb", ".doc", ".ppt", ".numbers", ".pages", ".pdf", ".msg", ".pst", ".mo",
    ".dbf", ".db", ".sqlite", ".sqlite3", ".mdb", ".accdb", ".duckdb", ".parquet", ".feather", ".sav", ".dta",
    ".png", ".jpg", ".jpeg", ".gif", ".mp3", ".mp4",
}  # fmt: skip
# A text keeps its format, so it cannot pass from one of these groups to another. With how each may start.
_TEXT_FORMATS: dict[tuple[str, ...], tuple[bytes, ...]] = {
    (".csv", ".tsv", ".psv"): (),
    (".json", ".jsonl", ".ndjson"): (b"{", b"["),
    (".xml", ".html", ".htm", ".xhtml", ".svg"): (b"<",),
    (".sql",): (b"--", b"/*", b"INSERT ", b"CREATE "),
    (".eml", ".mbox"): (b"From",),
    (".rtf",): (b"{\\rtf",),
}
_TEXT = {".txt", *(suffix for suffixes in _TEXT_FORMATS for suffix in suffixes)}
_Errors = tuple[type[Exception], ...]
_UNREADABLE: _Errors = (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)


class SuffixError(SaveError):
    pass


@dataclass(frozen=True)
class Packing:
    unpack: bool = False
    """Whether the original's own compression is taken off."""
    compression: Compression | None = None
    workbook: AsWorkbook | None = None
    converts_to: PurePath | None = None
    """The name that tells the copy's format, where the original's cannot be written."""

    def fitted(self, container: Container, options: ExportOptions | None) -> Container:
        return container.saved_as(self.converts_to, options) if self.converts_to and options else container

    def packed(self, blocks: Iterable[bytes], progress: Progress = no_progress) -> Iterator[bytes]:
        if self.workbook:
            blocks = self.workbook.blocks(blocks, progress)
        yield from _packed(blocks, self.compression) if self.compression else blocks


def _packed(blocks: Iterable[bytes], compression: Compression) -> Iterator[bytes]:
    """What it gives is unpacked again on the way, and must have the checksum of what it got."""
    packer, unpacker = compression.packer(b""), compression.unpacker()
    given = read = 0

    def checked(packed: bytes) -> bytes:
        nonlocal read
        read = zlib.crc32(unpacker.decompress(packed, BLOCK), read)
        while not unpacker.needs_input and not unpacker.eof:
            read = zlib.crc32(unpacker.decompress(b"", BLOCK), read)
        return packed

    for block in blocks:
        given = zlib.crc32(block, given)
        yield checked(packer.compress(block))
    yield checked(packer.flush())
    if given != read or not unpacker.eof:
        raise ReadBackError(containers.CONTENT(), containers.NOT_AS_DECIDED())


def packing_for(
    source: Source,
    target: PurePath | None,
    encoding: Encoding = UTF_8,
    format_name: str | None = None,
    gives_text: bool = False,
) -> Packing:
    """Raises `SuffixError` where the target's name promises another kind of file than the copy is.

    `encoding` is the copy's, and `format_name` is as in `Hints`. `gives_text` is as in `Container`.
    """
    original = source.path if isinstance(source, FileSource) else PurePath()
    original = PurePath(f"{original.name}.txt") if gives_text else original
    if not target or not target.suffix or target.name == original.name:
        return Packing()
    old, new = compression_of(source.read(0, 16)), compression_named(target)
    own, wanted = _inner_suffix(original), _inner_suffix(target)
    if may_be_xls(source.read(0, 8), original.suffix.lower()):
        if wanted in (".xlsx", ".csv"):
            return Packing(True, new, converts_to=PurePath(target.stem if new else target.name))
        if wanted != own and wanted in (_NOT_TEXT | _TEXT) - {".xls"}:
            raise SuffixError(say.WRONG_SUFFIX(path=target, suffix=wanted, fitting=".xlsx"))
    elif wanted != own:
        with old.open(as_file(source)) if old else as_file(source) as content:
            fitting = _instead_of(wanted, own, content, _UNREADABLE + (old.errors() if old else ()))
        if fitting:
            refusal = SuffixError(say.WRONG_SUFFIX(path=target, suffix=wanted, fitting=fitting))
            if target.suffix.lower() != ".xlsx" or (not old and file_kind(source.read(0, 4096))):
                raise refusal
            suffix = f".{format_name}" if format_name else own
            return Packing(bool(old), workbook=AsWorkbook(target, encoding, suffix, refusal))
    if old and (new is old or target.suffix.lower() == original.suffix.lower()):
        return Packing()
    return Packing(bool(old), new)


def _inner_suffix(path: PurePath) -> str:
    """That of what it holds, if it is packed."""
    return suffix_inside(path) if compression_named(path) else path.suffix.lower()


def _instead_of(wanted: str, own: str, content: BufferedIOBase, errors: _Errors) -> str | None:
    """A suffix that is true of the copy, if `wanted` is false of it. One that is unknown promises nothing."""
    head = b""
    with suppress(*errors):  # opening it for its text tells what is wrong
        head = content.read(512)
    if head.startswith(b"PK\x03\x04"):
        kinds = _package_suffixes(content, errors)
        # Office refuses a workbook whose suffix is wrong about its macros.
        fitting = (own, ".zip") if own in kinds else (*kinds, ".zip")
        return fitting[0] if wanted not in fitting and wanted in _NOT_TEXT | _TEXT else None
    signed = next((suffixes for start, suffixes in _SIGNED.items() if head.startswith(start)), ())
    if true := (".tar",) if is_tar(head) else signed:
        fitting = (own, *true) if own and own not in _NOT_TEXT | _TEXT else true
        return fitting[0] if wanted not in true and wanted in _NOT_TEXT | _TEXT else None
    if wanted in _NOT_TEXT:
        return own if own and own not in _NOT_TEXT else ".txt"
    for suffixes, starts in _TEXT_FORMATS.items():
        if wanted in suffixes and own in _TEXT - {".txt", *suffixes}:
            # It may be the original's suffix that is false.
            return None if head.removeprefix(BOM_UTF8).lstrip().startswith(starts) else own
    return None


def _package_suffixes(content: BufferedIOBase, errors: _Errors) -> tuple[str, ...]:
    marks = []
    with suppress(*errors), zipfile.ZipFile(content) as archive:
        names = [name.lower() for name in archive.namelist()]
        if "[content_types].xml" in names:
            marks = names
        elif "mimetype" in names:
            marks = [archive.open("mimetype").read(100).decode()]
    return next(
        (_PACKAGES[start] for start in _PACKAGES if any(mark.startswith(start) for mark in marks)), ()
    )
