"""A pasted text, to be edited. The document follows it as the user types."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from mojiscope.engine.doors.deciding import codes_in, with_codes_decoded
from mojiscope.engine.messages.window import panels as say
from mojiscope.widgets.common.parts import column, label
from mojiscope.widgets.common.theme import fixed_font
from mojiscope.widgets.state.document import Document

LONGEST_EDITED = 30_000
"""Qt's editor lays a longer text out too slowly."""
_LINES, _PAUSE = 5, 150


class PasteEditor(QWidget):
    def __init__(self, document: Document, text: str) -> None:
        super().__init__()
        self._document, self._line_end = document, "\r\n" if "\r\n" in text else "\n"
        self.codes = codes_in(text)
        self.field = QPlainTextEdit(text, tabChangesFocus=True)
        self.field.setAccessibleName(say.PASTED())
        self.field.setFont(fixed_font())
        self.field.setFixedHeight(_LINES * self.field.fontMetrics().height() + 12)
        self.setLayout(column(label(say.EDIT_PASTED(), faint=True), self.field, margin=6, spacing=3))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._read)
        self.field.textChanged.connect(self._pause.start)

    @property
    def text(self) -> str:
        """`toPlainText` would turn a no-break space, which is half of a garbled à, into a space."""
        return self.field.document().toRawText().replace("\u2029", self._line_end)

    def decode_codes(self) -> None:
        """As one edit, which can be undone."""
        cursor, decoded = self.field.textCursor(), with_codes_decoded(self.text)
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(decoded)
        self.field.setFocus()
        self._read()

    def _read(self) -> None:
        self._pause.stop()
        self.codes = codes_in(text := self.text)
        self._document.retype(text)
