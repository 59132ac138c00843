"""Saves the script that repairs a live database, with the one that undoes it."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from mojiscope.engine.doors.connecting import LiveDatabase, save_scripts, scripts_of, undo_path
from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.writing import ContainerExport
from mojiscope.engine.messages import databases, formats
from mojiscope.engine.messages.window import connecting as say
from mojiscope.engine.messages.window import dialogs, notices
from mojiscope.widgets.common.parts import ask
from mojiscope.widgets.common.work import Work
from mojiscope.widgets.dialogs.targets import tell_failure

_MOST_TOLD = 8


def stem_for(database: LiveDatabase) -> str:
    return re.sub(r"[^\w-]", "_", database.address.database)


def save_for_server(
    parent: QWidget,
    database: LiveDatabase,
    export: ContainerExport,
    work: Work,
    then: Callable[[Path, str], object],
) -> None:
    name, _ = QFileDialog.getSaveFileName(
        parent,
        say.SAVE_SCRIPTS(),
        str(Path.home() / f"{stem_for(database)}.repair.sql"),
        say.SCRIPT_FILES(),
        options=QFileDialog.Option.DontConfirmOverwrite,
    )
    if not name:
        return
    taken = [path for path in (Path(name), undo_path(Path(name))) if os.path.lexists(path)]
    if not all(ask(parent, dialogs.EXISTS(name=path.name), dialogs.REPLACE) for path in taken):
        return

    def task(progress: Progress) -> str | None:
        scripts = scripts_of(export, progress)
        return save_scripts(scripts, Path(name), bool(taken)) if scripts.updates else None

    def done(saved: str | None) -> None:
        work.progressed.emit()  # or its bar would stay behind the message
        if saved:
            then(Path(name), saved)
        notes = formats.first_few([*export.parts_kept, *export.corrections_in_words], _MOST_TOLD)
        if notes or not saved:
            ask(parent, saved or databases.NOTHING_TO_UPDATE(), detail=" ".join(notes))

    work.start("save", task, done, notices.SAVING(), partial(tell_failure, parent))
