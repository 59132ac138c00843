"""Puts bytes in a file so that no failure leaves a part of them, and no original is lost."""

import os
import secrets
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import BinaryIO

from mojiscope.engine.messages import databases
from mojiscope.engine.messages import files as say
from mojiscope.engine.output.permissions import create_copy, take_permissions
from mojiscope.engine.output.side_files import open_log_of
from mojiscope.engine.text.source import FileSource, Source, blocks_of

DRAFT_PREFIX, DRAFT_SUFFIX = ".mojiscope-", ".part"
_BATCH, _SYNCED, _BEHIND = 1 << 20, 16, 3


class SaveError(OSError):
    """The message names the file and the cause. Nothing was changed."""


class TargetExistsError(SaveError):
    pass


class TargetIsOriginalError(SaveError):
    pass


def check_target(source: Source | None, target: Path, replace: bool) -> None:
    if not os.path.exists(target):
        if os.path.lexists(target) and not replace:  # a link that leads nowhere yet
            raise TargetExistsError(say.TARGET_EXISTS(path=target))
        return
    if isinstance(source, FileSource) and os.path.samestat(source.status, target.stat()):
        raise TargetIsOriginalError(say.TARGET_IS_ORIGINAL(path=target))
    if not target.is_file():
        raise SaveError(say.TARGET_IS_NO_FILE(path=target))
    if not replace:
        raise TargetExistsError(say.TARGET_EXISTS(path=target))


def save_copy(
    source: Source, blocks: Iterable[bytes], target: Path, replace: bool = False, limit: int = 0o777
) -> None:
    """The copy is no more open than the original, the file that it replaces, or the mode `limit`."""
    check_target(source, target, replace)
    models = [source.path] if isinstance(source, FileSource) else []
    _save(source, blocks, target, models, replace, limit)


def save_file(
    blocks: Iterable[bytes], target: Path, models: list[Path], replace: bool, limit: int = 0o666
) -> None:
    """One that is made from several files, and is no more open than any of those `models`."""
    _save(None, blocks, target, models, replace, limit)


def _save(
    source: Source | None,
    blocks: Iterable[bytes],
    target: Path,
    models: list[Path],
    replace: bool,
    limit: int,
) -> None:
    with _Draft(target) as draft:
        with draft.create([*models, target] if target.exists() else models, limit) as file:
            _write(file, blocks)
        check_target(source, target, replace)  # it may have appeared meanwhile
        draft.publish()


def link_warning(source: FileSource) -> str | None:
    """What writing over it would do, or fail to do, to the file's other names."""
    if source.path.is_symlink():
        return say.IS_A_LINK(path=os.path.realpath(source.path))
    return say.HAS_OTHER_NAMES(source.status.st_nlink - 1) if source.status.st_nlink > 1 else None


def draft_beside(target: Path) -> Path:
    return target.with_name(f"{DRAFT_PREFIX}{os.getpid()}-{secrets.token_hex(6)}{DRAFT_SUFFIX}")


def remove_drafts(target: Path, process: int) -> None:
    """Those that a killed process left beside this target."""
    for draft in Path(os.path.realpath(target)).parent.glob(f"{DRAFT_PREFIX}{process}-*{DRAFT_SUFFIX}"):
        draft.unlink()


def save_over_original(source: FileSource, blocks: Iterable[bytes], keep_backup: bool = True) -> Path | None:
    """Returns the backup's path. Both files have the original's owner and permissions."""
    names = (f"{source.path.name}{f'.{number}' if number else ''}.bak" for number in count())
    backup = next(path for path in map(source.path.with_name, names) if not os.path.lexists(path))
    with _Draft(source.path) as new, _Draft(backup, source.path) as old:
        contents = {new: blocks, old: raw_blocks(source)} if keep_backup else {new: blocks}
        for draft, content in contents.items():
            with draft.create([], 0o600) as file:
                if not take_permissions(file.fileno(), draft.path, source.path):
                    raise SaveError(say.OWNER_WOULD_CHANGE(path=source.path))
                _write(file, content)
        source.close()  # Windows cannot replace an open file
        if not keep_backup:
            new.publish()
            return None
        check_target(source, backup, replace=False)
        try:
            old.publish()
            new.publish()
        finally:
            if new.path.exists() and not old.path.exists():  # the original is still in its place
                backup.unlink()
    return backup


def raw_blocks(source: Source) -> Iterator[bytes]:
    yield from blocks_of(source)
    source.check_unchanged()


def _write(file: BinaryIO, blocks: Iterable[bytes]) -> None:
    """Another thread writes and syncs each megabyte or so while the next is made."""

    def write(batch: list[bytes], sync: bool) -> None:
        file.writelines(batch)
        if sync:
            os.fsync(file.fileno())

    with ThreadPoolExecutor(1) as disk:
        writing: deque[Future[None]] = deque()
        batch: list[bytes] = []
        size, numbers = 0, count(1)
        for block in blocks:
            batch.append(block)
            if (size := size + len(block)) >= _BATCH:
                writing.append(disk.submit(write, batch, next(numbers) % _SYNCED == 0))
                batch, size = [], 0
            if len(writing) > _BEHIND:
                writing.popleft().result()
        for pending in writing:
            pending.result()
    file.writelines(batch)
    file.flush()
    os.fsync(file.fileno())


class _Draft:
    """A hidden file beside the target, which takes the target's name only when it is whole."""

    def __init__(self, target: Path, named_in_errors: Path | None = None) -> None:
        self._named = named_in_errors or target
        self._target = Path(os.path.realpath(target))
        if log := open_log_of(self._target):
            raise SaveError(databases.IN_USE(path=self._named, journal=log.name))
        self.path = draft_beside(self._target)

    def __enter__(self) -> "_Draft":
        return self

    def create(self, models: list[Path], limit: int) -> BinaryIO:
        return os.fdopen(create_copy(self.path, models, limit), "wb")

    def publish(self) -> None:
        self.path.replace(self._target)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error and os.path.lexists(self.path):
            self.path.unlink()
        if isinstance(error, OSError) and error.strerror:
            raise SaveError(say.CANNOT_WRITE(path=self._named, cause=error.strerror)) from error
