"""Saves the files that go with a copy, such as a shapefile's, so that all are saved or none."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mojiscope.engine.containers.container import NoRightCopyError, Sister
from mojiscope.engine.containers.spool import is_same
from mojiscope.engine.messages import files, tables
from mojiscope.engine.messages.locales import spoken
from mojiscope.engine.output.saving import (
    check_target,
    draft_beside,
    link_warning,
    raw_blocks,
    save_copy,
    save_file,
    save_over_original,
)
from mojiscope.engine.text.source import FileSource, Source

_MOST_NAMED = 6


def is_changed(sister: Sister) -> bool:
    return bool(sister.copy and not (sister.original and is_same(sister.original, sister.copy)))


@contextmanager
def saved_beside(
    sisters: Sequence[Sister], model: Source, replace: bool, limit: int = 0o777
) -> Iterator[list[str]]:
    """Around the saving of the copy itself. A new file is no more open than the `model`. Gives notes."""
    for sister in sisters:
        check_target(sister.original, sister.target, replace)
    set_aside = []
    with ExitStack() as undo:
        for original, target, copy in sisters:
            source, real = original or model, Path(os.path.realpath(target))
            models = [source.path] if isinstance(source, FileSource) else []
            if real.exists():  # it comes back if any of the others cannot be saved
                set_aside.append(old := real.replace(draft_beside(real)))
                undo.callback(old.replace, real)
                models.append(old)
            save_file(raw_blocks(copy or source), target, models, replace, limit)
            undo.callback(real.unlink)
        yield _saved(sisters)
        undo.pop_all()
    for old in set_aside:
        old.unlink()


@contextmanager
def saved_in_place(
    sisters: Sequence[Sister], model: Source, keep_backups: bool, replace_links: bool
) -> Iterator[tuple[list[str], dict[Path, Path | None]]]:
    """The same, over the originals. It also gives each one's backup, or None for a new file."""
    changed, backups = list(filter(is_changed, sisters)), dict[Path, Path | None]()
    for original, target, _ in changed:
        if original and not replace_links and (warning := link_warning(original)):
            raise NoRightCopyError(files.ABOUT_FILE(path=target.name, remark=warning))
    with ExitStack() as undo:
        for original, target, copy in changed:
            assert copy
            if not isinstance(original, FileSource):
                save_copy(model, raw_blocks(copy), target)
                backups[target] = None
                undo.callback(target.unlink)
            elif backup := save_over_original(original, raw_blocks(copy)):
                backups[target] = backup
                undo.callback(backup.replace, os.path.realpath(target))
        yield _saved(changed), backups
        undo.pop_all()
    for backup in () if keep_backups else filter(None, backups.values()):
        backup.unlink()


def _saved(sisters: Sequence[Sister]) -> list[str]:
    names = [sister.target.name for sister in sisters[:_MOST_NAMED]]
    if len(sisters) > _MOST_NAMED:
        names.append("…")
    return [tables.SISTERS_SAVED(len(sisters), names=spoken().comma.join(names))] if sisters else []
