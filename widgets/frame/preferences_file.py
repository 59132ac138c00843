"""Writes preferences as QSettings reads them. Its own writing holds the GIL while it waits for the disk."""

import json
import os
import tempfile
from collections.abc import Mapping
from configparser import ConfigParser, Error
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QByteArray

_SECTION = "General"


def as_stored(value: object) -> str:
    """A text must be in ASCII."""
    if isinstance(value, QByteArray):
        return "@ByteArray({})".format("".join(f"\\x{byte:x}" for byte in bytes(value.data())))
    return json.dumps(value)


def store(path: Path, changed: Mapping[str, str]) -> None:
    """All else stays, since another window or a later release may have put it there."""
    path, parser = Path(os.path.realpath(path)), _Parser(interpolation=None, strict=False, delimiters="=")
    with suppress(Error):  # the lines that can be read are kept
        parser.read(path, "latin-1")
    parser.read_dict({_SECTION: changed})
    with suppress(OSError):  # a full or read-only disk must not get in the way of the work
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            with (draft := Path(folder, path.name)).open("w", encoding="latin-1") as file:
                parser.write(file, space_around_delimiters=False)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)


class _Parser(ConfigParser):
    def optionxform(self, optionstr: str) -> str:
        """Qt's keys keep their case."""
        return optionstr
