"""Extracts the repaired copy of an archive into a new folder, whole or not at all.

An archive's paths are not trusted: nothing is written outside the folder, through a link or over a file.
"""

import os
import re
import shutil
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from mojiscope.engine.batch.folders import free_name
from mojiscope.engine.charsets.split_letters import joined
from mojiscope.engine.containers.archive import Member, MemberType
from mojiscope.engine.containers.container import ContainerError, is_utf8
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.known import archive_of
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.messages import archives as say
from mojiscope.engine.messages import files
from mojiscope.engine.output.saving import SaveError, TargetExistsError, draft_beside
from mojiscope.engine.text.source import FileSource, Progress, Source, no_progress

_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]|[ .]\Z|\A(?=(?i:con|prn|aux|nul|com\d|lpt\d) *(?:\.|\Z))')
_DEEPEST = 200
_Segments = tuple[str, ...]


@dataclass
class Extracted:
    files: int = 0
    notes: list[str] = field(default_factory=list)


def extract(export: ContainerExport, folder: Path, progress: Progress = no_progress) -> Extracted:
    """Raises, and leaves nothing, if `folder` exists or a member cannot be extracted."""
    _check_new(folder)
    export = replace(export, unpack=True)
    archive = archive_of(Spool().add(export.blocks(progress)), progress)
    members = list(archive.members())
    for member in members:
        if not is_utf8(member.name):
            raise ContainerError(say.NAME_IN_DOUBT(name=member.name.decode(errors="replace")))
    draft = draft_beside(folder)
    try:
        draft.mkdir(_folder_mode(export.container.source))
        found = _Extraction(draft).of(members, progress)
        _check_new(folder)
        draft.rename(folder)
    except OSError as error:
        if error.strerror:
            raise SaveError(files.CANNOT_WRITE(path=folder, cause=error.strerror)) from error
        raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return Extracted(found.files, [*export.parts_kept, *export.corrections_in_words, *found.notes])


class _Extraction:
    def __init__(self, root: Path) -> None:
        self._root, self._found = root, Extracted()
        self._folders: dict[_Segments, Path] = {(): root}
        self._files: dict[_Segments, Path] = {}

    def of(self, members: list[Member], progress: Progress) -> Extracted:
        """Symbolic links come last, so that no path passes through one."""
        in_order = sorted(members, key=lambda member: member.type is MemberType.SYMBOLIC_LINK)
        for done, member in enumerate(in_order):
            progress(done, len(members))
            name = member.name.decode()
            segments = _segments(name)
            if member.type is MemberType.FOLDER:
                self._folder(segments)
            elif member.type is MemberType.SPECIAL:
                self._found.notes.append(say.SPECIAL_LEFT_OUT(name=name))
            elif member.type is MemberType.FILE:
                self._write(member, self._place(name), progress, (done, len(members)))
            else:
                self._link(member, name)
        for member in members:
            if member.type is MemberType.FOLDER and (segments := _segments(member.name.decode())):
                _set_time(self._folders[segments], member.time)
                self._narrow(self._folders[segments], member.mode)
        return self._found

    def _write(self, member: Member, path: Path, progress: Progress, share: tuple[int, int]) -> None:
        mode = 0o666 if member.mode is None else member.mode & 0o777 | stat.S_IRUSR | stat.S_IWUSR
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            for block in member.content():
                progress(*share)
                file.write(block)
        _set_time(path, member.time)
        self._files[_segments(member.name.decode())] = path
        self._found.files += 1

    def _link(self, member: Member, name: str) -> None:
        """It is made to lead straight to what was extracted, and so cannot lead out."""
        target = b"".join(member.content()).decode(errors="replace")
        is_hard = member.type is MemberType.HARD_LINK
        segments = _segments(target) if is_hard else _resolved(_segments(name)[:-1], target)
        found = (
            None
            if segments is None
            else self._files.get(segments) or (not is_hard and self._folders.get(segments))
        )
        if not found:
            self._found.notes.append(say.LINK_LEFT_OUT(name=name))
            return
        path = self._place(name)
        try:
            if is_hard:
                path.hardlink_to(found)
            else:
                path.symlink_to(os.path.relpath(found, path.parent), found.is_dir())
        except OSError:  # Windows and some disks allow none
            if found.is_dir():
                self._found.notes.append(say.LINK_LEFT_OUT(name=name))
                return
            shutil.copy2(found, path)
        self._files[_segments(name)] = found if not is_hard else path
        self._found.files += 1

    def _place(self, name: str) -> Path:
        """One that is free."""
        segments = _segments(name) or ("_",)
        path = _free(self._folder(segments[:-1]), segments[-1])
        new = path.relative_to(self._root)
        if name.startswith(("/", "\\")) or ".." in re.split(r"[/\\]", name):
            self._found.notes.append(say.LEADS_OUT(name=name, new=new.as_posix()))
        elif new.parts != segments:
            self._found.notes.append(say.NAME_CHANGED(name=name, new=new.as_posix()))
        return path

    def _folder(self, segments: _Segments) -> Path:
        if len(segments) > _DEEPEST:
            raise ContainerError(files.TOO_MANY_FOLDERS(_DEEPEST))
        if segments not in self._folders:
            self._folders[segments] = _free(self._folder(segments[:-1]), segments[-1])
            self._folders[segments].mkdir()
        return self._folders[segments]

    @staticmethod
    def _narrow(folder: Path, mode: int | None) -> None:
        if mode is not None:
            with suppress(PermissionError):  # a disk with no permissions, such as FAT
                folder.chmod(folder.stat().st_mode & (mode | stat.S_IRWXU) & 0o777)


def _segments(name: str) -> _Segments:
    """Old archivers on Windows part them with backslashes."""
    return tuple(segment for segment in re.split(r"[/\\]", joined(name)) if segment not in ("", ".", ".."))


def _resolved(folder: Iterable[str], target: str) -> _Segments | None:
    """None where it leads out."""
    segments = list(folder)
    for segment in joined(target).split("/"):
        if target.startswith("/") or (segment == ".." and not segments):
            return None
        if segment == "..":
            segments.pop()
        elif segment not in ("", "."):
            segments.append(segment)
    return tuple(segments)


def _free(folder: Path, name: str) -> Path:
    own = PurePath(_NOT_ON_WINDOWS.sub("_", name) if sys.platform == "win32" else name.replace("\0", "_"))
    return free_name(folder, own.stem, own.suffix)


def _set_time(path: Path, time: float) -> None:
    with suppress(OSError, OverflowError, ValueError):  # one that the disk cannot hold
        os.utime(path, (time, time))


def _check_new(folder: Path) -> None:
    if os.path.lexists(folder):
        raise TargetExistsError(files.TARGET_EXISTS(path=folder))


def _folder_mode(source: Source) -> int:
    """It is closed to all others unless the archive is open to all."""
    is_private = isinstance(source, FileSource) and not source.status.st_mode & stat.S_IROTH
    return stat.S_IRWXU if is_private else 0o777
