"""Puts an original back from its backup, unless that would lose anything."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mojiscope.engine.messages import files as say


@dataclass(frozen=True)
class Replaced:
    """A file, with any that were written along with it. All are put back, or none."""

    path: Path
    backups: Mapping[Path, Path | None]
    """None for a file that is new."""
    digests: Mapping[Path, bytes]
    """Of the files and the backups, as they were left. Sizes and times can stay the same through a change."""

    @classmethod
    def of(cls, path: Path, backups: Mapping[Path, Path | None]) -> "Replaced":
        return cls(
            path, backups, {file: _digest(file) for file in filter(None, [*backups.values(), *backups])}
        )

    def undo(self) -> str | None:
        """Returns why not, if it cannot be done."""
        try:
            for file, digest in self.digests.items():
                if file.is_symlink() or not digest or _digest(file) != digest:
                    return say.CHANGED_SINCE(name=self.path.name, changed=file.name)
            for file, backup in self.backups.items():
                if backup:
                    backup.replace(file)
                else:
                    file.unlink()
        except OSError as error:
            return say.CANNOT_PUT_BACK(name=self.path.name, cause=error.strerror)
        return None


def _digest(path: Path) -> bytes:
    """Empty if it is written to meanwhile."""
    before = path.stat().st_mtime_ns
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "blake2b").digest()
    return digest if path.stat().st_mtime_ns == before else b""
