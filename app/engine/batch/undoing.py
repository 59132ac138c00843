"""Puts an original back from its backup, unless that would lose anything."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from mojiscope.engine.messages import files as say


@dataclass(frozen=True)
class Replaced:
    path: Path
    backup: Path
    digests: tuple[bytes, bytes]
    """Of both, as they were left. Sizes and times can stay the same through a change."""

    @classmethod
    def of(cls, path: Path, backup: Path) -> "Replaced":
        return cls(path, backup, (_digest(path), _digest(backup)))

    def undo(self) -> str | None:
        """Returns why not, if it cannot be done."""
        try:
            stamp = _stamp(self.path)
            if self.backup.is_symlink() or _digest(self.backup) != self.digests[1]:
                return say.BACKUP_CHANGED(name=self.path.name, backup=self.backup.name)
            is_as_left = not self.path.is_symlink() and _digest(self.path) == self.digests[0]
            if not is_as_left or _stamp(self.path) != stamp:
                return say.CHANGED_SINCE(name=self.path.name, backup=self.backup.name)
            self.backup.replace(self.path)
        except OSError as error:
            return say.CANNOT_PUT_BACK(name=self.path.name, cause=error.strerror)
        return None


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "blake2b").digest()


def _stamp(path: Path) -> tuple[int, int, int]:
    status = os.lstat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns
