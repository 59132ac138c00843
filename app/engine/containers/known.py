"""Tells which container a file is, if any."""

from pathlib import PurePath

from mojiscope.engine.containers import zip_layout
from mojiscope.engine.containers.archive import Archive
from mojiscope.engine.containers.compressed import Compressed
from mojiscope.engine.containers.compression import compression_named, compression_of, is_tar
from mojiscope.engine.containers.container import Container, ContainerError, Part
from mojiscope.engine.containers.mail.framing import is_mail
from mojiscope.engine.containers.mail.messages import Mail
from mojiscope.engine.containers.nested import Nested
from mojiscope.engine.containers.office.package import Package
from mojiscope.engine.containers.pdf.document import Pdf, is_pdf
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.containers.sqlite.container import Sqlite, is_sqlite
from mojiscope.engine.containers.tables.audio.album import album_of, track_in
from mojiscope.engine.containers.tables.dbase.container import DBase
from mojiscope.engine.containers.tables.dbase.sisters import is_dbase
from mojiscope.engine.containers.tables.parquet import Parquet, is_parquet
from mojiscope.engine.containers.tables.xls import xls_in
from mojiscope.engine.containers.tables.xls_cells import may_be_xls
from mojiscope.engine.containers.tar_files import TarArchive
from mojiscope.engine.containers.zip_files import ZipArchive
from mojiscope.engine.fields.pipeline import suffix_for
from mojiscope.engine.formats.known import AS_TEXT
from mojiscope.engine.messages.archives import UNOPENED
from mojiscope.engine.messages.extras import MissingLibraryError
from mojiscope.engine.messages.files import ABOUT_FILE
from mojiscope.engine.text.source import FileSource, Progress, Source, blocks_of, no_progress, suffix_of

_HEAD = 8192


def container_of(
    source: Source, format_name: str | None = None, progress: Progress = no_progress, archives: bool = True
) -> Container | None:
    """Raises `ContainerError` for one that is damaged or past a limit."""
    head, suffix = source.read(0, _HEAD), suffix_for(source, format_name)
    if suffix == AS_TEXT:
        return None
    if is_pdf(head):  # its copy is another kind of file, so it is opened only where an archive would be
        return Pdf(source, progress) if archives else None
    if is_parquet(head, source):
        return Parquet(source, progress)
    # Inside another file, it could not become an xlsx.
    if isinstance(source, FileSource) and may_be_xls(head, suffix):
        return xls_in(source, progress)
    if is_sqlite(source, archives):
        return Sqlite(source, progress)
    if isinstance(source, FileSource) and is_dbase(source):
        return DBase(source, progress)
    if track := track_in(source):
        return album_of(track, progress)
    if is_mail(head, suffix):
        return Mail(source, progress)
    if head.startswith(zip_layout.SIGNATURE):
        from mojiscope.engine.containers.packages import package_in  # they take long to load

        if package := package_in(source, suffix):
            return package
    if not archives or not is_archive(head, suffix):
        return None
    if (compression := compression_of(head)) and not is_tar(head):
        return _seen_through(Compressed(source, compression, progress, format_name and suffix), progress)
    return _with_inner_parts(archive_of(source, progress), progress)


def is_archive(head: bytes, suffix: str) -> bool:
    """A zip or a tar with another suffix, such as .jar or .gem, has rules of its own for its members."""
    is_zip = head.startswith(zip_layout.SIGNATURE) and suffix in ("", ".zip")
    return is_zip or _is_plain_tar(head, suffix) or bool(compression_of(head))


def archive_of(source: Source, progress: Progress) -> Archive:
    """`source` is a zip or a tar."""
    return (TarArchive if is_tar(source.read(0, _HEAD)) else ZipArchive)(source, progress)


def _is_plain_tar(head: bytes, suffix: str) -> bool:
    """A browser may have unpacked a .tar.gz, and kept its name."""
    return (suffix in ("", ".tar") or compression_named(PurePath(f"a{suffix}")) is not None) and is_tar(head)


def _seen_through(compressed: Compressed, progress: Progress) -> Container:
    part = compressed.parts[0]
    content = part.open()
    inner: Container | None
    if _is_plain_tar(content.read(0, _HEAD), suffix_of(content)):
        inner = _with_inner_parts(TarArchive(content, progress), progress, compressed.source)
    elif isinstance(inner := container_of(content, None, progress, archives=False), Package):
        compressed.check_expansion(compressed.source.size, inner.unpacked_size)
    return Nested(compressed, {part: inner}) if inner else compressed


def _with_inner_parts(archive: Archive, progress: Progress, packed: Source | None = None) -> Container:
    """`packed` is the file that the archive was unpacked from."""
    if unopened := archive.unopened:
        archive.remarks.append(UNOPENED(len(unopened), name=unopened[0]))
    inners: dict[Part, Container] = {}
    spool, unpacked = Spool(), 0
    for part in (part for part in archive.parts if part in archive.containers):
        content = part.open()
        content = spool.add(blocks_of(content), suffix_of(content))
        try:
            if inner := container_of(content, None, progress, archives=False):
                inners[part] = inner
                unpacked += inner.unpacked_size if isinstance(inner, Package) else 0
        except ContainerError:
            pass  # it is passed over as binary
        except MissingLibraryError as error:
            archive.remarks.append(ABOUT_FILE(path=part.name, remark=error))
        archive.check_expansion((packed or archive.source).size, unpacked)
    return Nested(archive, inners) if inners else archive
