"""Under an archive's parts: what saving does to the files inside, names alone, and extraction."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from mojiscope.engine.doors.writing import ExportOptions, Extracted, extract, free_name
from mojiscope.engine.messages.window import archives as say
from mojiscope.widgets.common.parts import button, label, row, tick_box
from mojiscope.widgets.dialogs.receipt import Receipt
from mojiscope.widgets.dialogs.targets import tell_failure
from mojiscope.widgets.state.package import Package


class ArchiveBar(QWidget):
    said = Signal(object)

    def __init__(self, package: Package) -> None:
        super().__init__()
        self._package = package
        self.sentence = label(wrap=True)
        self.names_only = tick_box(say.NAMES_ONLY(), package.set_names_only)
        self.extract_button = button(say.EXTRACT(), lambda: package.when_checked(self._extract))
        controls = self.names_only, self.extract_button
        layout = row(self.sentence, *controls, spacing=12, grow=self.sentence)
        layout.setContentsMargins(10, 2, 10, 4)
        self.setLayout(layout)
        parts = package.container.parts
        self.names_only.setVisible({part.is_names for part in parts} == {True, False})
        package.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        package = self._package
        changing = package.members_to_change
        is_known = package.found or not package.container.parts
        if changing:
            self.sentence.setText(say.MEMBERS_CHANGE(changing))
        else:
            self.sentence.setText(say.MEMBERS_STAY() if is_known else "")

    def _extract(self) -> None:
        package = self._package
        original = package.path or Path.home() / package.name
        suggestion = free_name(original.parent, original.stem.removesuffix(".tar"))
        name, _ = QFileDialog.getSaveFileName(
            self, say.EXTRACT_INTO(), str(suggestion), options=QFileDialog.Option.DontConfirmOverwrite
        )
        if not name:
            return
        package.work.start(
            "extract",
            partial(extract, package.export(ExportOptions()), Path(name)),
            partial(self._tell, Path(name)),
            say.EXTRACTING(),
            partial(tell_failure, self),
        )

    def _tell(self, folder: Path, found: Extracted) -> None:
        self.said.emit(Receipt(say.EXTRACTED(found.files, path=folder), found.notes, not found.notes, folder))
