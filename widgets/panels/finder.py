"""The bar that finds or replaces text, finds bytes, and goes to a line or an offset."""

from collections.abc import Callable
from enum import IntEnum
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import Span, count_bytes, count_matches, find_bytes, find_text
from mojiscope.engine.messages.locales import spoken
from mojiscope.engine.messages.window import notices
from mojiscope.engine.messages.window import panels as say
from mojiscope.widgets.common.inputs import bytes_from_hex
from mojiscope.widgets.common.parts import button, choice, field, label, row
from mojiscope.widgets.panes.sheet import Sheet


class Mode(IntEnum):
    TEXT, REPLACE, BYTES, LINE, OFFSET = range(5)


_TITLES = (say.FIND_TEXT, say.REPLACE_TEXT, say.FIND_BYTES, say.GO_TO_LINE, say.GO_TO_OFFSET)
_EXAMPLES = (say.TEXT_EXAMPLE, say.REPLACE_EXAMPLE, say.BYTES_EXAMPLE, say.LINE_EXAMPLE, say.OFFSET_EXAMPLE)


class Finder(QWidget):
    said = Signal(object)
    closed = Signal()
    replace_wanted = Signal(object, object)

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet, self._document = sheet, sheet.document
        self.mode = choice(say.WHAT_TO_FIND(), dict(enumerate(_TITLES)))
        self.query, self.substitute = field(say.FIND()), field(say.REPLACE_WITH())
        self.matches = label(name=say.MATCH_COUNT(), faint=True)
        self.replace_button = button(say.REPLACE_ALL(), self._replace_all)
        buttons = [
            button(say.PREVIOUS(), partial(self.search, False), say.FIND_PREVIOUS()),
            button(say.NEXT(), self.search, say.FIND_NEXT()),
            button(say.CLOSE(), self._close, say.CLOSE_FINDER()),
        ]
        fields = self.mode, self.query, self.substitute, self.replace_button, self.matches
        self.setLayout(layout := row(*fields, *buttons, margin=4, grow=self.query))
        layout.setStretchFactor(self.substitute, 1)

        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._count)
        self.query.textChanged.connect(self._forget_count)
        self.query.returnPressed.connect(self.search)
        self.substitute.returnPressed.connect(self._replace_all)
        self.mode.currentIndexChanged.connect(self._show_mode)
        self._counted: object = None
        for signal in (sheet.selected, sheet.moved):
            signal.connect(self._follow_pane)
        sheet.renumbered.connect(
            lambda: self.mode.setItemText(Mode.LINE, say.GO_TO_ROW() if sheet.table else say.GO_TO_LINE())
        )
        self._show_mode()
        self.hide()

    def find_text(self) -> None:
        self._open(Mode.TEXT)

    def find_bytes(self) -> None:
        self._open(Mode.BYTES)

    def go_to_line(self) -> None:
        self._open(Mode.LINE)

    def go_to_offset(self) -> None:
        self._open(Mode.OFFSET)

    def replace(self, text: str) -> None:
        self._open(Mode.REPLACE)
        if text:
            self.query.setText(text)
            self.substitute.setText(text)
            self.substitute.setFocus()
            self.substitute.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        else:
            event.ignore()

    def search(self, forward: bool = True) -> None:
        mode, text, source = self._mode, self.query.text(), self._document.source
        if not text or not self._sheet.size:
            self._open(mode)
        elif mode in (Mode.TEXT, Mode.REPLACE):
            view = self._sheet.views[self._pane]
            self.seek(
                notices.NO_MATCH(text=text),
                forward,
                lambda place, progress: find_text(
                    source, view.reading, text, place, forward, view.choices, progress
                ),
            )
        elif mode is not Mode.BYTES:
            self._go_to(mode, text)
        elif wanted := bytes_from_hex(text):
            self.seek(
                notices.NO_MATCH(text=text),
                forward,
                lambda place, progress: find_bytes(source, wanted, place, forward, progress),
            )
        else:
            self.said.emit(say.NOT_HEX())

    def seek(self, if_none: str, forward: bool, search: Callable[[int, Progress], Span | None]) -> None:
        """From the selection, and then from the other end of the file."""
        start, end = self._sheet.selection
        place, around = start if end else self._sheet.top - 1, -1 if forward else self._sheet.size

        def task(progress: Progress) -> tuple[Span | None, str]:
            if found := search(place, progress):
                return found, ""
            found = search(around, progress)
            return found, (say.FROM_THE_START() if forward else say.FROM_THE_END()) if found else if_none

        self._document.work.start("find", task, lambda found: self._show(*found), notices.SEARCHING())

    @property
    def _mode(self) -> Mode:
        return Mode(self.mode.currentIndex())

    @property
    def _pane(self) -> int:
        return self._sheet.lead if self._mode is Mode.REPLACE else self._sheet.pane

    def _open(self, mode: Mode) -> None:
        self.mode.setCurrentIndex(mode)
        self.show()
        self.query.setFocus()
        self.query.selectAll()
        self._forget_count()

    def _show_mode(self) -> None:
        self.query.setPlaceholderText(_EXAMPLES[self._mode]())
        self.substitute.setVisible(self._mode is Mode.REPLACE)
        self.replace_button.setVisible(self._mode is Mode.REPLACE)
        self._forget_count()

    def _follow_pane(self) -> None:
        if self.isVisible() and self._sheet.size and self._sheet.views[self._pane] != self._counted:
            self._forget_count()

    def _forget_count(self) -> None:
        self.matches.clear()
        self._document.work.cancel("matches")
        self._pause.start()

    def _counter(self) -> Callable[[Progress], int] | None:
        mode, text, source = self._mode, self.query.text(), self._document.source
        if not text or not self._sheet.size or mode in (Mode.LINE, Mode.OFFSET):
            return None
        view = self._counted = self._sheet.views[self._pane]
        if mode is Mode.BYTES:
            return partial(count_bytes, source, wanted) if (wanted := bytes_from_hex(text)) else None
        return partial(count_matches, source, view.reading, view.choices, text, mode is Mode.TEXT)

    def _count(self) -> None:
        if self.isVisible() and (counter := self._counter()):
            self._document.work.start(
                "matches", counter, lambda count: self.matches.setText(say.MATCHES(count))
            )

    def _replace_all(self) -> None:
        self.replace_wanted.emit(self.query.text(), self.substitute.text())

    def _go_to(self, mode: Mode, text: str) -> None:
        lines, size, table = self._document.findings.lines, self._sheet.size, self._sheet.table
        reading = self._document.reading
        try:
            number = int(
                text.replace(spoken().thousands, "").replace(" ", ""), 16 if "x" in text.lower() else 10
            )
        except ValueError:
            self.said.emit(say.NOT_A_NUMBER(example=_EXAMPLES[mode]()))
            return

        def task(progress: Progress) -> tuple[Span | None, str]:
            place: int | None = number
            if mode is Mode.LINE and table:
                place = (
                    table.rows(number - 1, 1, reading)[0][0].start if 0 < number <= table.row_count else None
                )
            elif mode is Mode.LINE:
                lines.count(progress)
                place = lines.start_of(number)
            if place is None or not 0 <= place < size:
                return None, say.BEYOND_THE_END()
            return (place, place + 1), ""

        self._document.work.start("find", task, lambda found: self._show(*found), notices.COUNTING())

    def _show(self, span: Span | None, remark: str) -> None:
        if span:
            self._sheet.select(span)
        self.said.emit(remark)

    def _close(self) -> None:
        self._document.work.cancel("matches")
        self.hide()
        self.closed.emit()
