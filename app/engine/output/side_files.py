"""SQLite's logs, which lie beside a database. Beside any other version of it, they would wreck that."""

import os
import re
from pathlib import Path

SQLITE = b"SQLite format 3\0"
_SIDE_FILE = re.compile("(.+)-(?:wal|shm|journal)")


def database_of(path: Path) -> Path | None:
    """If this is one of its side files."""
    found = _SIDE_FILE.fullmatch(path.name)
    return database if found and _head(database := path.with_name(found[1])) == SQLITE else None


def open_log_of(path: Path) -> Path | None:
    """A journal that has been played is only emptied, by some programs."""
    log, journal = Path(f"{path}-wal"), Path(f"{path}-journal")
    if os.path.isfile(log):
        return log
    return journal if _head(journal).startswith(b"\xd9\xd5\x05\xf9") else None


def _head(path: Path) -> bytes:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return b""
    with path.open("rb") as file:
        return file.read(len(SQLITE))
