"""Shows the new names of files and folders before any is given."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from mojiscope.engine.doors.writing import Renaming
from mojiscope.engine.messages.window import dialogs, panels
from mojiscope.engine.messages.window import folders as say
from mojiscope.widgets.common.parts import button, column, label, row, table
from mojiscope.widgets.common.table_model import Column, TickedModel


class NamesDialog(QDialog):
    def __init__(self, parent: QWidget, renamings: Sequence[Renaming]) -> None:
        super().__init__(parent)
        self.setWindowTitle(say.NAMES_TITLE())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.chosen = {renaming for renaming in renamings if renaming.is_sure}
        columns: list[Column[Renaming]] = [
            Column(say.OLD_NAME, lambda renaming: renaming.path.name),
            Column(say.NEW_NAME, lambda renaming: renaming.new_name),
            Column(
                panels.WHAT_HAPPENED,
                lambda renaming: renaming.story if renaming.is_sure else say.NOT_SURE(story=renaming.story),
            ),
        ]
        self.model = TickedModel(self, columns, lambda renaming: {renaming in self.chosen}, self._tick)
        self.model.show(renamings)
        self.table = table(say.NAMES(), self.model, (38, 34))
        self.model.equip(self.table)
        self.rename_button = button(say.RENAME(), self.accept)
        self.rename_button.setDefault(True)
        self.rename_button.setEnabled(bool(self.chosen))
        buttons = row(None, button(dialogs.CANCEL(), self.reject), self.rename_button)
        self.setLayout(
            column(
                label(say.NAMES_ADVICE(), wrap=True),
                self.table,
                buttons,
                margin=14,
                spacing=10,
                grow=self.table,
            )
        )
        self.resize(900, 420)
        self.open()

    def _tick(self, renaming: Renaming, wanted: bool) -> None:
        (self.chosen.add if wanted else self.chosen.discard)(renaming)
        self.model.refresh()
        self.rename_button.setEnabled(bool(self.chosen))
