"""Repairs the names of files and folders. Those of one batch are judged together."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from mojiscope.engine.batch.folders import Entry, loosest
from mojiscope.engine.batch.links import linked_to, place_of
from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.charsets.split_letters import joined
from mojiscope.engine.detect.diagnosis import Verdict
from mojiscope.engine.detect.pipeline import diagnose_source
from mojiscope.engine.fields.short_names import doubted_if_short
from mojiscope.engine.messages import files as say_of_files
from mojiscope.engine.messages import findings as say
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.settings.settings import Settings
from mojiscope.engine.text.choices import Choices
from mojiscope.engine.text.source import BytesSource

_NEVER_ADDED = '/\\:*?"<>|\ufffd' + "".join(map(chr, range(0x20)))


class Renaming(NamedTuple):
    path: Path
    new_name: str
    is_sure: bool
    story: str

    def __str__(self) -> str:
        return (say.NAME_SHOULD_BE if self.is_sure else say.NAME_MAY_BE)(name=self.new_name, story=self.story)


def propose_names(entries: Iterable[Entry], hints: Hints, join: bool = True) -> list[Renaming]:
    """For the files, and the folders that they were found in. Nothing is renamed.

    With `join`, also for those that a Mac split, which are not garbled.
    """
    paths = dict.fromkeys(path for entry in entries for path in _own_paths(entry) if not path.name.isascii())
    repairs = {renaming.path: renaming for renaming in _repairs_of(paths, hints)}
    return list(filter(None, (repairs.get(path) or (_joining(path) if join else None) for path in paths)))


def _joining(path: Path) -> Renaming | None:
    """A Mac shows both forms alike, and takes them for the same name."""
    name = joined(path.name)
    return (
        Renaming(path, name, True, say.SPLIT_BY_A_MAC())
        if name != path.name and sys.platform != "darwin"
        else None
    )


def _repairs_of(paths: Iterable[Path], hints: Hints) -> list[Renaming]:
    # A Mac splits accents from their letters, in garbled names too.
    olds = {path: normalize("NFC", _in_utf8(path.name)) for path in paths if "\n" not in path.name}
    names = list(dict.fromkeys(olds.values()))
    if not names:
        return []
    source = BytesSource("".join(f"\n{name}" for name in names).encode(errors="surrogateescape"))
    settings = Settings(languages=hints.settings.languages, threshold=hints.settings.threshold)
    hints = Hints(settings, languages=hints.languages)
    diagnosis = doubted_if_short(diagnose_source(source, hints), source.read(0, source.size), hints)
    sure, offered = (
        "".join(chunk.text for chunk in diagnosis.best.chunks(source, choices)).split("\n")[1:]
        for choices in (Choices(), Choices(all_doubtful=True))
    )
    if not diagnosis.has_text or not len(sure) == len(offered) == len(names):
        return []
    news = {
        old: (best if new == old else new, new != old and diagnosis.verdict is not Verdict.AMBIGUOUS)
        for old, new, best in zip(names, sure, offered, strict=True)
    }
    return [
        Renaming(path, os.fsdecode(news[old][0].encode()), news[old][1], diagnosis.best.story)
        for path, old in olds.items()
        if _is_a_repair(old, news[old][0])
    ]


def with_names(entries: Sequence[Entry], renamings: Iterable[Renaming]) -> tuple[list[Entry], list[str]]:
    """Their copies get the new names. Also says which keep the old, because the new is another's."""
    wanted = {renaming.path: renaming.new_name for renaming in renamings}
    places = {
        path: name
        for entry in entries
        for path, name in zip(_own_paths(entry), _lineage(entry.name), strict=False)
    }
    taken, kept = {loosest(str(name)) for name in places.values()}, []
    for path in [old for old in wanted if old in places]:
        if (new := loosest(str(places[path].with_name(wanted[path])))) in taken:
            kept.append(say.NAME_TAKEN(path=path, name=wanted.pop(path)))
        taken.add(new)
    return [replace(entry, name=_renamed(entry, entry.name, wanted)) for entry in entries], kept


def sparing_links(
    entries: Sequence[Entry], renamings: Iterable[Renaming]
) -> tuple[list[Renaming], list[str]]:
    """Those that would leave no link dangling, and why the others are left out."""
    links, allowed, kept = linked_to(entries), [], []
    for renaming in renamings:
        if link := links.get(place_of(renaming.path)):
            kept.append(say_of_files.NAME_HAS_A_LINK(path=renaming.path, link=link))
        else:
            allowed.append(renaming)
    return allowed, kept


def rename_all(entries: Sequence[Entry], renamings: Iterable[Renaming]) -> tuple[list[Entry], list[str]]:
    """Renames the originals, and gives their entries as they are now, and what went wrong."""
    done, (allowed, failures) = {}, sparing_links(entries, renamings)
    for renaming in sorted(allowed, key=lambda renaming: -len(renaming.path.absolute().parts)):
        try:
            _rename(renaming.path, renaming.path.with_name(renaming.new_name))
            done[renaming.path] = renaming.new_name
        except FileExistsError:
            failures.append(say.NAME_TAKEN(path=renaming.path, name=renaming.new_name))
        except OSError as error:
            failures.append(say.CANNOT_RENAME(path=renaming.path, cause=error.strerror))
    return [
        replace(entry, path=new_path(entry.path, done), name=_renamed(entry, entry.name, done))
        for entry in entries
    ], failures


def undoing(olds: Sequence[Entry], news: Sequence[Entry]) -> list[Renaming]:
    """Those that lead back from the entries that `rename_all` gave."""
    names = {
        now: before.name
        for old, new in zip(olds, news, strict=True)
        for before, now in zip(_lineage(old.path), _lineage(new.path), strict=True)
        if before.name != now.name
    }
    return [Renaming(path, name, True, "") for path, name in names.items()]


def new_path(path: Path, names: dict[Path, str]) -> Path:
    return Path(path.anchor, *[names.get(step, step.name) for step in _lineage(path)][::-1])


def _rename(old: Path, new: Path) -> None:
    """A rename would replace a file that appears meanwhile, and a link cannot."""
    if os.path.lexists(new):
        raise FileExistsError
    try:
        os.link(old, new, follow_symlinks=False)
    except FileExistsError:
        raise
    except (OSError, NotImplementedError):  # a folder, or a disk with no links
        old.rename(new)
    else:
        old.unlink()


def _lineage(path: Path) -> Iterator[Path]:
    """Itself, and then the folders above it that have names."""
    return (step for step in (path, *path.parents) if step.name)


def _own_paths(entry: Entry) -> list[Path]:
    return list(_lineage(entry.path))[: max(1, entry.depth)]


def _renamed(entry: Entry, name: Path, names: dict[Path, str]) -> Path:
    parts = list(name.parts)
    for at, path in enumerate(_own_paths(entry), 1):
        if path in names and parts[-at] == path.name:
            parts[-at] = names[path]
    return Path(*parts)


def _in_utf8(name: str) -> str:
    return os.fsencode(name).decode(errors="surrogateescape" if os.name != "nt" else "replace")


def _is_a_repair(old: str, new: str) -> bool:
    adds_signs = any(new.count(sign) > old.count(sign) for sign in _NEVER_ADDED)
    return new not in (old, "", ".", "..") and not adds_signs and not has_undecodable(new)
