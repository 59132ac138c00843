"""Finds the files and folders that symbolic links lead to by name."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from mojiscope.engine.batch.folders import Entry


def linked_to(entries: Iterable[Entry]) -> dict[Path, Path]:
    """Each `place_of` that a link passes through, with that link.

    Links are looked for all through the folders that were walked, and beside the files that were named.
    """
    folders = {(entry.path.absolute().parents[max(0, entry.depth - 1)], entry.depth > 0) for entry in entries}
    found: dict[Path, Path] = {}
    for folder, is_walked in sorted(folders):
        for link in _links_in(folder, is_walked):
            for place in _passed_by(link):
                found.setdefault(place, link)
    return found


def place_of(path: Path) -> Path:
    """The one spelling of a name in a folder. If it is a link, that is not followed."""
    return Path(os.path.normcase(Path(os.path.realpath(path.parent), path.name)))


def _links_in(root: Path, is_walked: bool) -> Iterator[Path]:
    waiting = [root]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as listing:
            for item in listing:
                if item.is_symlink():
                    yield Path(item.path)
                elif is_walked and item.is_dir():
                    waiting.append(Path(item.path))


def _passed_by(link: Path) -> set[Path]:
    """Every step of its way, and of the ways of any links that it meets."""
    passed, waiting = set[Path](), [place_of(link)]
    while waiting:
        link = waiting.pop()
        with suppress(OSError):  # it is no link
            way = link.readlink()
            steps = {
                place_of(link.parent / step) for step in (way, *way.parents) if step.name not in ("", "..")
            }
            waiting += steps - passed
            passed |= steps
    return passed
