"""Beside the text: the table that was worked out from it. One correction settles others too."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QInputMethodEvent
from PySide6.QtWidgets import QWidget

from mojiscope.engine.doors.deciding import SURE, Letter, Substituted, examples_of, pins_for_word, word_at
from mojiscope.engine.doors.viewing import SourceError
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.visible import with_signs
from mojiscope.engine.messages.window import letters as say
from mojiscope.widgets.common.parts import column, field, label, row, table, tool, width_of
from mojiscope.widgets.common.table_model import Column, Index, Role, TableModel
from mojiscope.widgets.common.theme import colours, in_bold
from mojiscope.widgets.common.typed_table import TypedTable
from mojiscope.widgets.panes.sheet import Sheet


class LettersPanel(QWidget):
    toggled = Signal()

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet, self._document = sheet, sheet.document
        self._table: Substituted | None = None
        self._examples: dict[str, str] = {}
        self._word = ""
        """The one that the field corrects, as the file has it."""
        columns: list[Column[Letter]] = [
            Column(say.IN_THE_FILE, lambda letter: _named(letter.symbol)),
            Column(say.READS, lambda letter: letter.text.replace(" ", "␣")),
            Column(say.SURE, self._standing),
            Column(say.AS_IN, lambda letter: self._read(self._examples.get(letter.symbol, ""))),
        ]
        self.model, self.table = _LetterModel(self, columns), _LetterList()
        table(say.TITLE(), self.model, (9, 5, 10), self.table)
        self.table.typed.connect(self._pin_letter)
        self.table.selectionModel().currentRowChanged.connect(self._follow_letter)
        title, self.prompt = label(say.TITLE()), label(wrap=True)
        title.setFont(in_bold(self.font()))
        self.field = field(say.WORD())
        self.field.returnPressed.connect(self._pin_word)
        self.close_button = tool("×", say.CLOSE(), self._close)
        how = label(say.HOW(), faint=True, wrap=True)
        heading = row(title, None, self.close_button)
        self.setLayout(
            column(heading, how, self.table, self.prompt, self.field, margin=6, spacing=4, grow=self.table)
        )
        self.setFixedWidth(width_of(54, self))
        self.setFocusProxy(self.table)
        self.hide()
        self._document.changed.connect(self._refresh)
        sheet.selected.connect(self._follow_text)

    def open(self) -> None:
        self.setVisible(self._table is not None)
        self.setFocus()
        self.toggled.emit()

    def _close(self) -> None:
        self.hide()
        self.toggled.emit()

    def _refresh(self) -> None:
        found = self._document.letter_table if self._document.ready else None
        new = found if isinstance(found, Substituted) else None
        if new is self._table:
            self.model.refresh()
            return
        if not (new and self._table):
            self.setVisible(new is not None)
        self._table, self._examples = new, examples_of(new) if new else {}
        word, chosen = self._word, self._current
        # The unsure come first. Rows then keep their places, so that none moves under the pointer.
        places = {letter.symbol: at for at, letter in enumerate(self.model.records)}
        letters = sorted(new.letters if new else (), key=lambda letter: letter.probability >= SURE)
        self.model.show(sorted(letters, key=lambda letter: places.get(letter.symbol, len(places))))
        if chosen:
            self.table.selectRow(places[chosen.symbol])
        self._offer(word)

    @property
    def _current(self) -> Letter | None:
        at = self.table.currentIndex().row()
        return self.model.records[at] if at >= 0 else None

    def _follow_letter(self) -> None:
        if letter := self._current:
            self._offer(self._examples.get(letter.symbol, ""))

    def _follow_text(self) -> None:
        if self._table and self._sheet.size:
            document, place = self._document, self._sheet.selection[0]
            try:
                self._offer(word_at(document.source, document.reading, self._table, place))
            except SourceError:  # the document's watch reports it
                self._offer("")

    def _offer(self, word: str) -> None:
        self._word = word
        self.prompt.setText(
            say.WORD_SHOULD_BE(word=with_signs(self._read(word))) if word else say.CLICK_A_WORD()
        )
        self.field.setText(self._read(word))
        self.field.setEnabled(bool(word))

    def _pin_letter(self, typed: str) -> None:
        if typed.isprintable() and (letter := self._current) and (text := typed or letter.text) != "\ufffd":
            self._document.pin({letter.symbol: text})
            if not typed:
                self.table.selectRow(self.table.currentIndex().row() + 1)

    def _pin_word(self) -> None:
        pins = pins_for_word(self._table, self._word, self.field.text()) if self._table else None
        if pins is None:
            self.prompt.setText(say.WORD_DOES_NOT_FIT(len(self._word)))
        else:
            self._document.pin({symbol: text for symbol, text in pins.items() if text != "\ufffd"})

    def _read(self, word: str) -> str:
        return self._table.undo(word) if self._table else word

    def _standing(self, letter: Letter) -> str:
        if letter.symbol in self._document.recipe.pins:
            return say.PINNED()
        sure = percent(letter.probability)
        return sure if letter.probability >= SURE else say.UNSURE(sure=sure)


class _LetterModel(TableModel[Letter]):
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.BackgroundRole and self.records[index.row()].probability < SURE:
            return QColor(colours().guess_wash)
        return super().data(index, role)


class _LetterList(TypedTable):
    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        """A letter that takes a dead key or an input method."""
        if event.commitString():
            self.typed.emit(event.commitString())

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)  # Qt turns it off where nothing is edited


def _named(symbol: str) -> str:
    """A byte, a control or a font's private character has no look of its own."""
    code = ord(symbol)
    if 0xDC80 <= code <= 0xDCFF:
        return f"‹{code - 0xDC00:02X}›"
    return symbol if symbol.isprintable() and not symbol.isspace() else f"‹{code:02X}›"
