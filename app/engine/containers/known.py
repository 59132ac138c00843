"""Tells which container a file is, if any."""

from contextlib import suppress

from mojiscope.engine.containers import gzip_files, zip_layout
from mojiscope.engine.containers.container import Container, ContainerError, Part
from mojiscope.engine.containers.mail.framing import is_mail
from mojiscope.engine.containers.mail.messages import Mail
from mojiscope.engine.containers.nested import Nested
from mojiscope.engine.containers.office.documents import OpenDocument, Presentation, WordDocument
from mojiscope.engine.containers.office.ods import Spreadsheet
from mojiscope.engine.containers.office.package import Package, marks_of
from mojiscope.engine.containers.office.xlsx import Workbook
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.containers.zip_files import ZipArchive
from mojiscope.engine.fields.pipeline import suffix_for
from mojiscope.engine.formats.known import AS_TEXT
from mojiscope.engine.text.source import Progress, Source, blocks_of, no_progress, suffix_of

_PACKAGES: list[type[Package]] = [Workbook, WordDocument, Presentation, Spreadsheet, OpenDocument]
_HEAD = 8192


def container_of(
    source: Source, format_name: str | None = None, progress: Progress = no_progress, archives: bool = True
) -> Container | None:
    """Raises `ContainerError` for one that is damaged or past a limit."""
    head, suffix = source.read(0, _HEAD), suffix_for(source, format_name)
    if suffix == AS_TEXT:
        return None
    if is_mail(head, suffix):
        return Mail(source, progress)
    if head.startswith(zip_layout.SIGNATURE):
        marks = marks_of(source)
        if package := next((each for each in _PACKAGES if each.recognises(*marks)), None):
            return package(source)
    if not archives or not is_archive(head, suffix):
        return None
    if head.startswith(zip_layout.SIGNATURE):
        return _with_inner_parts(ZipArchive(source, progress), progress)
    return _with_inner_parts(gzip_files.Gzip(source, progress, format_name and suffix), progress)


def is_archive(head: bytes, suffix: str) -> bool:
    """A zip with another suffix, such as .jar or .epub, has rules of its own for its names and members."""
    is_zip = head.startswith(zip_layout.SIGNATURE) and suffix in ("", ".zip")
    return is_zip or head.startswith(gzip_files.SIGNATURE)


def _with_inner_parts(archive: Container, progress: Progress) -> Container:
    inners: dict[Part, Container] = {}
    spool, unpacked = Spool(), 0
    for part in archive.parts:
        if isinstance(archive, gzip_files.Gzip):
            content = part.open()
        elif isinstance(archive, ZipArchive) and part in archive.containers:
            content = part.open()
            content = spool.add(blocks_of(content), suffix_of(content))
        else:
            continue
        with suppress(ContainerError):  # then it is passed over as binary
            if inner := container_of(content, None, progress, archives=False):
                inners[part] = inner
                unpacked += inner.unpacked_size if isinstance(inner, Package) else 0
        archive.check_expansion(archive.source.size, unpacked)
    return Nested(archive, inners) if inners else archive
