"""A copy is what its suffix says: it is packed, unpacked or made a workbook to fit, or else refused."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BufferedIOBase
from pathlib import PurePath
from typing import Protocol

from mojiscope.engine.batch.as_workbook import AsWorkbook
from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.gzip_files import SIGNATURE as GZIP_SIGNATURE
from mojiscope.engine.containers.spool import as_file
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.messages import files as say
from mojiscope.engine.output.saving import SaveError
from mojiscope.engine.text.source import FileSource, Progress, Source, no_progress


class _Packer(Protocol):
    def compress(self, data: bytes, /) -> bytes: ...

    def flush(self) -> bytes: ...


_GZIP = (".gz", ".gzip", ".tgz", ".svgz")
_PACKERS: dict[str, Callable[[], _Packer]] = {
    **dict.fromkeys(_GZIP, partial(zlib.compressobj, wbits=16 + zlib.MAX_WBITS)),
    ".bz2": bz2.BZ2Compressor,
    ".xz": lzma.LZMACompressor,
}
_PACKED_AS_ONE = {".tgz": ".tar", ".svgz": ".svg"}
# Each kind of zip, by the folder or the media type that marks it.
_PACKAGES = {
    "xl/": (".xlsx", ".xlsm"),
    "word/": (".docx", ".docm"),
    "ppt/": (".pptx", ".pptm"),
    "application/vnd.oasis.opendocument.spreadsheet": (".ods",),
    "application/vnd.oasis.opendocument.text": (".odt",),
    "application/vnd.oasis.opendocument.presentation": (".odp",),
}
_NOT_TEXT = {
    *_PACKERS, *(suffix for suffixes in _PACKAGES.values() for suffix in suffixes),
    ".zip", ".jar", ".epub", ".7z", ".rar", ".tar", ".txz", ".tbz2", ".zst", ".lz4", ".lzma", ".br", ".z",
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
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)


class SuffixError(SaveError):
    pass


@dataclass(frozen=True)
class Packing:
    unpack: bool = False
    """Whether the original's own gzip layer is taken off."""
    packer: Callable[[], _Packer] | None = None
    workbook: AsWorkbook | None = None

    def packed(self, blocks: Iterable[bytes], progress: Progress = no_progress) -> Iterator[bytes]:
        if self.workbook:
            blocks = self.workbook.blocks(blocks, progress)
        if not self.packer:
            yield from blocks
            return
        packer = self.packer()
        yield from map(packer.compress, blocks)
        yield packer.flush()


def packing_for(
    source: Source, target: PurePath | None, encoding: Encoding = UTF_8, format_name: str | None = None
) -> Packing:
    """Raises `SuffixError` where the target's name promises another kind of file than the copy is.

    `encoding` is the copy's, and `format_name` is as in `Hints`.
    """
    original = source.path if isinstance(source, FileSource) else PurePath()
    if not target or not target.suffix or target.name == original.name:
        return Packing()
    is_gzip, outer = source.read(0, 3) == GZIP_SIGNATURE, target.suffix.lower()
    own, wanted = _inner_suffix(original), _inner_suffix(target)
    if wanted != own:
        with gzip.GzipFile(fileobj=as_file(source)) if is_gzip else as_file(source) as content:
            fitting = _instead_of(wanted, own, content)
        if fitting:
            refusal = SuffixError(say.WRONG_SUFFIX(path=target, suffix=wanted, fitting=fitting))
            if outer != ".xlsx" or (not is_gzip and file_kind(source.read(0, 4096))):
                raise refusal
            suffix = f".{format_name}" if format_name else own
            return Packing(is_gzip, workbook=AsWorkbook(target, encoding, suffix, refusal))
    if is_gzip and (outer in _GZIP or outer == original.suffix.lower()):
        return Packing()
    return Packing(is_gzip, _PACKERS.get(outer))


def _inner_suffix(path: PurePath) -> str:
    """That of what it holds, if it is packed."""
    suffix = path.suffix.lower()
    return _PACKED_AS_ONE.get(suffix) or (
        PurePath(path.stem).suffix.lower() if suffix in _PACKERS else suffix
    )


def _instead_of(wanted: str, own: str, content: BufferedIOBase) -> str | None:
    """A suffix that is true of the copy, if `wanted` is false of it. One that is unknown promises nothing."""
    head = b""
    with suppress(*_UNREADABLE):  # opening it for its text tells what is wrong
        head = content.read(256)
    if head.startswith(b"PK\x03\x04"):
        kinds = _package_suffixes(content)
        # Office refuses a workbook whose suffix is wrong about its macros.
        fitting = (own, ".zip") if own in kinds else (*kinds, ".zip")
        return fitting[0] if wanted not in fitting and wanted in _NOT_TEXT | _TEXT else None
    if wanted in _NOT_TEXT:
        return own if own and own not in _NOT_TEXT else ".txt"
    for suffixes, starts in _TEXT_FORMATS.items():
        if wanted in suffixes and own in _TEXT - {".txt", *suffixes}:
            # It may be the original's suffix that is false.
            return None if head.removeprefix(BOM_UTF8).lstrip().startswith(starts) else own
    return None


def _package_suffixes(content: BufferedIOBase) -> tuple[str, ...]:
    marks = []
    with suppress(*_UNREADABLE), zipfile.ZipFile(content) as archive:
        names = [name.lower() for name in archive.namelist()]
        if "[content_types].xml" in names:
            marks = names
        elif "mimetype" in names:
            marks = [archive.open("mimetype").read(100).decode()]
    return next(
        (_PACKAGES[start] for start in _PACKAGES if any(mark.startswith(start) for mark in marks)), ()
    )
