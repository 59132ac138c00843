"""Lists the files of a batch, each with the name that its copy will have."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from unicodedata import normalize

from mojiscope.engine.batch.ignored import ignored_in
from mojiscope.engine.messages import files as say
from mojiscope.engine.output.saving import DRAFT_PREFIX, DRAFT_SUFFIX
from mojiscope.engine.settings.patterns import path_matches

_NOT_DATA = {".git", ".hg", ".svn"}
DEEPEST = 400
"""Python walks folders by recursion."""


@dataclass(frozen=True)
class Entry:
    path: Path
    name: Path
    """Its place in the output folder."""
    error: str | None = None
    depth: int = 0
    """How many of the folders above it are being copied."""
    renamed: bool = False
    is_named: bool = True
    """By its path or by a pattern. Otherwise an archive is not opened."""


def list_files(
    paths: Sequence[Path],
    include: Sequence[str] = (),
    outputs: Sequence[Path] = (),
    exclude: Sequence[str] = (),
    obey_git: bool = False,
) -> list[Entry]:
    """Folders are walked, except for `outputs` and links or junctions, which could loop.

    One folder's contents are named from inside it; of several paths, each keeps its own name.
    `exclude` leaves out folders too, and files that are among the `paths`.
    """
    skipped = {os.path.realpath(output) for output in outputs}
    entries: dict[str, Entry] = {}
    for path in paths:
        if not os.path.isdir(path) and _is_excluded(path, exclude):
            continue
        name = Path(Path(os.path.abspath(path)).name)  # noqa: PTH100 - a link keeps the name that the user gave
        found = (
            _walk(path, name if len(paths) > 1 else Path(), include, exclude, skipped, obey_git)
            if os.path.isdir(path)
            else [Entry(path, name)]
        )
        for entry in found:
            entries.setdefault(os.path.normcase(os.path.abspath(entry.path)), entry)  # noqa: PTH100
    named = _without_clashes(list(entries.values()), str)
    if len({loosest(str(entry.name)) for entry in named}) < len(named):
        for output in outputs:
            named = _without_clashes(named, _as_the_disk_compares(output))
    return named


def is_backup(path: Path) -> bool:
    """Of a file that is still there. Writing over a backup would defeat it."""
    found = re.fullmatch(r"(.+?)(\.\d+)?\.bak", path.name)
    return bool(found and any(os.path.lexists(path.with_name(name)) for name in (found[1], path.stem)))


def free_name(folder: Path, stem: str, suffix: str = "") -> Path:
    paths = (folder / (f"{stem} ({number}){suffix}" if number > 1 else stem + suffix) for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _walk(
    root: Path, name: Path, include: Sequence[str], exclude: Sequence[str], skipped: set[str], obey_git: bool
) -> Iterator[Entry]:
    errors: list[OSError] = []
    ignored: set[Path] = set()

    def is_wanted(path: Path) -> bool:
        return path not in ignored and not _is_excluded(path, exclude)

    for folder, folders, files in os.walk(root, onerror=errors.append):
        here = Path(os.path.realpath(folder))
        if len(Path(folder).relative_to(root).parts) > DEEPEST:
            errors.append(OSError(0, say.TOO_MANY_FOLDERS(DEEPEST), folder))
            folders.clear()
            continue
        if obey_git and (Path(folder) == root or ".git" in (*folders, *files)):
            ignored |= ignored_in(Path(folder))
        folders[:] = sorted(
            inner
            for inner in folders
            if inner not in _NOT_DATA
            and not _is_draft(inner)
            and str(here / inner) not in skipped
            and Path(os.path.realpath(here / inner)) == here / inner
            and is_wanted(Path(folder, inner))
        )
        for path in filter(is_wanted, (Path(folder, file) for file in sorted(files) if not _is_draft(file))):
            if not include or any(path_matches(path, pattern) for pattern in include):
                inside = path.relative_to(root)
                yield Entry(path, name / inside, depth=len(inside.parts), is_named=bool(include))
    yield from (
        Entry(Path(error.filename), name / Path(error.filename).relative_to(root), error.strerror)
        for error in errors
    )


def _is_excluded(path: Path, patterns: Sequence[str]) -> bool:
    return any(path_matches(path, pattern) for pattern in patterns)


def _is_draft(name: str) -> bool:
    """Half a copy or an extraction, from a run that was killed or is still going."""
    return name.startswith(DRAFT_PREFIX) and name.endswith(DRAFT_SUFFIX)


def _without_clashes(entries: list[Entry], key: Callable[[str], str]) -> list[Entry]:
    """A second `a.txt` becomes `a (2).txt`."""
    wanted = {key(str(entry.name)) for entry in entries}
    taken: dict[str, int] = {}
    named = []
    for entry in entries:
        name, first = entry.name, key(str(entry.name))
        while first in taken and key(str(name)) in wanted:
            taken[first] += 1
            name = entry.name.with_stem(f"{entry.name.stem} ({taken[first]})")
        taken.setdefault(first, 1)
        wanted.add(key(str(name)))
        named.append(entry if name is entry.name else replace(entry, name=name, renamed=True))
    return named


def _as_the_disk_compares(output: Path) -> Callable[[str], str]:
    """Some disks ignore letter case, and some how accents are composed. Only a trial tells."""
    folder = next(filter(os.path.isdir, (output, *output.absolute().parents)), output)
    try:
        with tempfile.NamedTemporaryFile(dir=folder, prefix=f"{DRAFT_PREFIX}é", suffix=DRAFT_SUFFIX) as trial:
            name = Path(trial.name).name
            if os.path.exists(folder / name.upper()):
                return loosest
            return _decomposed if os.path.exists(folder / _decomposed(name)) else str
    except (OSError, UnicodeError):
        return loosest


def _decomposed(name: str) -> str:
    return normalize("NFD", name)


def loosest(name: str) -> str:
    return _decomposed(name).casefold()
