"""Asks where a file goes, and whether it may replace what is there."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from mojiscope.engine.doors.viewing import Album, BytesSource, FileSource, Source
from mojiscope.engine.doors.writing import (
    ReadBackError,
    TargetExistsError,
    TargetIsOriginalError,
    check_target,
    link_warning,
    save_copy,
    save_over_original,
)
from mojiscope.engine.messages import tables
from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.window import dialogs as say
from mojiscope.widgets.common.parts import ask, failure


@dataclass(frozen=True)
class Target:
    source: Source | None
    path: Path
    replaces: bool = False
    is_original: bool = False

    def write(self, blocks: Iterable[bytes]) -> Path | None:
        """Returns the backup's path, if one was made."""
        if self.is_original and isinstance(self.source, FileSource):
            return save_over_original(self.source, blocks)
        save_copy(self.source or BytesSource(b""), blocks, self.path, self.replaces)
        return None


def choose_target(
    parent: QWidget,
    title: Message,
    source: Source | None,
    suggestion: Path,
    may_be_original: bool,
    filters: str = "",
    has_sisters: bool = False,
) -> Target | None:
    name, chosen = QFileDialog.getSaveFileName(
        parent, title(), str(suggestion), filters, options=QFileDialog.Option.DontConfirmOverwrite
    )
    if not name:
        return None
    path = Path(name)
    if not path.suffix and (suffix := re.search(r"\*(\.\w+)", chosen)):  # not every system's dialog adds it
        path = Path(name + suffix[1])
    return _agreed(parent, source, path, may_be_original, tables.SISTERS_TOO() if has_sisters else "")


def choose_folder(parent: QWidget, album: Album, original: Path) -> Target | None:
    """For tracks, which keep their names."""
    name = QFileDialog.getExistingDirectory(
        parent, tables.FOLDER_FOR_TRACKS(len(album.tracks)), str(original.parent)
    )
    if not name:
        return None
    path, others = Path(name, original.name), tables.OTHER_TRACKS_TOO()
    taken = next((track.name for track in album.tracks if os.path.lexists(Path(name, track.name))), None)
    if taken and not os.path.lexists(path):
        return _replacing(parent, album.source, path, taken, others)
    return _agreed(parent, album.source, path, True, others)


def _agreed(
    parent: QWidget, source: Source | None, path: Path, may_be_original: bool, others: str
) -> Target | None:
    """`others` tells what else is replaced with it."""
    try:
        check_target(source, path, replace=False)
    except TargetExistsError:
        return _replacing(parent, source, path, path.name, others)
    except OSError as error:
        if may_be_original and isinstance(error, TargetIsOriginalError):
            warning = link_warning(source) if isinstance(source, FileSource) else None
            agreed = ask(
                parent,
                say.IS_ORIGINAL(name=path.name),
                say.REPLACE_WITH_BACKUP,
                detail=f"{warning or ''} {others}".strip(),
            )
            return Target(source, path, is_original=True) if agreed else None
        tell_failure(parent, error)
        return None
    return Target(source, path)


def _replacing(parent: QWidget, source: Source | None, path: Path, taken: str, others: str) -> Target | None:
    agreed = ask(parent, say.EXISTS(name=taken), say.REPLACE, detail=others)
    return Target(source, path, replaces=True) if agreed else None


def tell_failure(parent: QWidget, error: Exception) -> None:
    detail = say.ORIGINAL_UNCHANGED if isinstance(error, ReadBackError) else say.NOTHING_SAVED
    ask(parent, failure(error), detail=detail())
