"""Writes one copy, and makes its receipt."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import FileSource
from mojiscope.engine.doors.writing import (
    ContainerExport,
    Export,
    KeptChanges,
    Packing,
    Row,
    changes_of,
    changes_of_parts,
    checked_in_words,
    saved_beside,
    saved_in_place,
)
from mojiscope.engine.messages.window import dialogs
from mojiscope.engine.messages.window import saving as say
from mojiscope.engine.messages.workbooks import EVERY_CELL_READ_BACK
from mojiscope.widgets.dialogs.receipt import Receipt
from mojiscope.widgets.dialogs.report_dialog import Report
from mojiscope.widgets.dialogs.targets import Target


@dataclass(frozen=True)
class CopyWriting:
    name: str
    export: Export | ContainerExport
    packing: Packing
    target: Target

    @property
    def parts_kept(self) -> list[str]:
        return self.export.parts_kept if isinstance(self.export, ContainerExport) else []

    def write(self, progress: Progress) -> Receipt:
        path, source = self.target.path, self.target.source
        # The changes of a file that is written over cannot be listed afterwards.
        kept = KeptChanges() if self.target.is_original else None
        if kept:
            kept.add_changes(self.name, (change for _, change in self._changes(progress)))
        backup, told = self._with_sisters(progress)
        report = Report(
            (lambda _: kept.rows()) if kept else self._changes,
            path.with_name(f"{path.stem}.changes.csv"),
            [path, source.path] if isinstance(source, FileSource) else [path],
        )
        sentence = say.SAVED_IN(name=path.name, folder=path.parent)
        return Receipt(
            sentence, [*self._notes(backup), *told], not self.parts_kept, path.parent, path, report
        )

    def _with_sisters(self, progress: Progress) -> tuple[Path | None, list[str]]:
        """Gives the backup, and notes on the files that go with the copy, such as a shapefile's."""
        export, target = self.export, self.target
        blocks = self.packing.packed(export.blocks(progress), progress)
        if isinstance(export, Export):
            return target.write(blocks), []
        sisters, source = export.sisters(target.path, progress), export.container.source
        if target.is_original:
            with saved_in_place(sisters, source, keep_backups=True, replace_links=False) as (told, _):
                return target.write(blocks), told
        with saved_beside(sisters, source, target.replaces) as told:
            return target.write(blocks), told

    def _changes(self, progress: Progress) -> Iterator[Row]:
        export = self.export
        found = (
            changes_of(export, progress) if isinstance(export, Export) else changes_of_parts(export, progress)
        )
        return ((self.name, change) for change in found)

    def _notes(self, backup: Path | None) -> list[str]:
        export, repaired = self.export, self.export.checked.values
        notes = checked_in_words(export.checked)
        if self.packing.workbook:
            notes = [EVERY_CELL_READ_BACK()]
            if repaired:
                notes.append(say.CELLS_DIFFER(repaired))
        elif not notes and isinstance(export, Export) and _loses_nothing(export):
            notes = [say.TEXT_CHECKED()]
        if backup:
            notes.append(dialogs.BACKUP_KEPT(name=backup.name))
        elif isinstance(self.target.source, FileSource):
            notes.append(say.ORIGINAL_UNTOUCHED())
        return [*notes, *export.corrections_in_words]


def _loses_nothing(export: Export) -> bool:
    return export.options.on_loss == "stop" and export.options.last_resort is None
