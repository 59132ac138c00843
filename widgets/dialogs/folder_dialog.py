"""Proposes a new folder for many copies, so that they do not land loose among other files."""

import os
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QWidget

from mojiscope.engine.messages.window import dialogs, folders
from mojiscope.engine.messages.window import saving as say
from mojiscope.widgets.common.parts import button, column, field, label, row, tick_box
from mojiscope.widgets.common.work import do_nothing


class Destination(NamedTuple):
    folder: Path
    repairs_names: bool


def choose_folder(parent: QWidget, suggestion: Path, files: int, garbled_names: int) -> Destination | None:
    dialog = FolderDialog(parent, suggestion, files, garbled_names)
    chosen = Destination(dialog.folder, dialog.names.isChecked()) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


class FolderDialog(QDialog):
    def __init__(self, parent: QWidget, suggestion: Path, files: int, garbled_names: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(folders.CHOOSE_FOLDER())
        self._suggestion = suggestion
        self.name, self.location = field(say.FOLDER_NAME()), field(say.LOCATION())
        self.remark, self.write_button = label(faint=True), button(say.WRITE(), self.accept)
        self.write_button.setDefault(True)
        form = QFormLayout()
        form.addRow(say.FOLDER_NAME(), self.name)
        form.addRow(say.LOCATION(), row(self.location, button(say.BROWSE(), self._browse)))
        form.addRow("", self.remark)
        self.names = tick_box(say.WITH_NEW_NAMES(garbled_names), do_nothing)
        self.names.setChecked(True)
        buttons = row(self.names, None, button(dialogs.CANCEL(), self.reject), self.write_button)
        self.setLayout(column(label(say.COPIES_GO_TO(files)), form, buttons, margin=16, spacing=14))
        self.names.setVisible(garbled_names > 0)
        self.setMinimumWidth(600)
        self.name.setText(suggestion.name)
        self.location.setText(str(suggestion.parent))
        self._shown = self.location.text(), self.name.text()
        for part in (self.name, self.location):
            part.setPlaceholderText("")
            part.textChanged.connect(self._check)
        self.name.selectAll()
        self._check()

    @property
    def folder(self) -> Path:
        """What is left as it was is not taken from Qt, which mangles a name that is not Unicode."""
        location, name = self.location.text(), self.name.text()
        parent = self._suggestion.parent if location == self._shown[0] else os.path.expanduser(location)  # noqa: PTH111 - Path's raises
        return Path(parent, self._suggestion.name if name == self._shown[1] else name.strip())

    def _browse(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, folders.CHOOSE_FOLDER(), self.location.text()):
            self.location.setText(str(Path(chosen)))

    def _check(self) -> None:
        folder = self.folder
        if folder.is_absolute() and os.path.isdir(folder):
            remark = say.IS_THERE
        elif os.path.lexists(folder):
            remark = say.IS_A_FILE
        elif folder.is_absolute() and os.path.isdir(folder.parent) and os.access(folder.parent, os.W_OK):
            remark = say.IS_NEW
        else:
            remark = say.NO_SUCH_LOCATION
        self.remark.setText(remark())
        self.write_button.setEnabled(remark in (say.IS_THERE, say.IS_NEW))
