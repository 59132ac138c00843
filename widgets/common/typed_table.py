"""A table that passes on what is typed at it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTableView


class TypedTable(QTableView):
    typed = Signal(object)
    """With the text, or with "" for Return."""

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every row."""
        self.typed.emit(search)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.typed.emit("")
        else:
            super().keyPressEvent(event)
