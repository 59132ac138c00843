"""Puts a reading together step by step, and shows what it gives."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QHeaderView, QWidget

from mojiscope.engine.doors.deciding import Chain
from mojiscope.engine.doors.viewing import ENCODINGS, UTF_8, Line, Reading
from mojiscope.engine.messages.window import dialogs as say
from mojiscope.widgets.common.parts import button, choice, column, label, row, table, tool
from mojiscope.widgets.common.pickers import EncodingButton
from mojiscope.widgets.common.table_model import Column, TableModel
from mojiscope.widgets.panes.sheet import Sheet

_MOST_STEPS = 6
_CASES = {None: say.CASE_KEPT, "upper": say.CASE_UPPER, "lower": say.CASE_LOWER, "title": say.CASE_TITLE}
Tried = tuple[Line, str]


_COLUMNS: list[Column[Tried]] = [
    Column(say.BEFORE, lambda tried: tried[0].before),
    Column(say.AFTER, lambda tried: say.MISFIT(why=tried[1]) if tried[1] else tried[0].after),
]


class ComposeDialog(QDialog):
    def __init__(self, parent: QWidget, sheet: Sheet, use: Callable[[Reading], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(say.COMPOSE_TITLE())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self._place, self._count = sheet.document, sheet.top, 1
        self.written = [
            EncodingButton(say.WRITTEN_IN_STEP(number=at + 1), UTF_8) for at in range(_MOST_STEPS)
        ]
        self.misread = [
            EncodingButton(say.MISREAD_IN_STEP(number=at + 1), ENCODINGS["windows-1252"])
            for at in range(_MOST_STEPS)
        ]
        self.remove_buttons = [
            tool("×", say.REMOVE_STEP(number=at + 1), partial(self._remove, at)) for at in range(_MOST_STEPS)
        ]
        self.saved = EncodingButton(say.SAVED_AS(), self._document.reading.sections[0].encoding)
        self.case = choice(say.CASE(), _CASES)
        self.add_button = button(say.ADD_STEP(), lambda: self._show_steps(self._count + 1))
        self.model = TableModel(self, _COLUMNS)
        self.status, self.use_button = label(name=say.CHECK_RESULT()), button(say.USE_READING(), self.accept)
        self.use_button.setDefault(True)

        grid = self._grid_of_steps()
        preview = self.preview = table(say.PREVIEW(), self.model)
        preview.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        buttons = row(self.status, None, button(say.CANCEL(), self.reject), self.use_button)
        advice = label(say.COMPOSE_ADVICE(), faint=True, wrap=True)
        self.setLayout(column(advice, grid, preview, buttons, margin=14, spacing=10, grow=preview))
        self.resize(980, 480)

        steps = Chain.of(self._document.chosen).steps[:_MOST_STEPS]
        for at, (written, misread) in enumerate(steps):
            self.written[at].pick(written)
            self.misread[at].pick(misread)
        for picker in (*self.written, *self.misread, self.saved):
            picker.picked.connect(self._try)
        self.case.currentIndexChanged.connect(self._try)
        self.accepted.connect(lambda: use(self.chain.reading))
        self.finished.connect(lambda: self._document.work.cancel("compose"))
        self._show_steps(max(1, len(steps)))
        self.open()

    def _grid_of_steps(self) -> QGridLayout:
        self._rows: list[list[QWidget]] = []
        for at, remove in enumerate(self.remove_buttons):
            title = label((say.THEN_STEP if at else say.STEP)(number=at + 1))
            self._rows.append([title, self.written[at], label(say.MISREAD()), self.misread[at], remove])
        last = [label(say.SAVED_AS()), self.saved, self.add_button, self.case]
        grid = QGridLayout()
        for at, widgets in enumerate([*self._rows, last]):
            for across, widget in enumerate(widgets):
                grid.addWidget(widget, at, across)
        grid.setColumnStretch(1, 1)
        grid.setColumnStretch(3, 1)
        return grid

    @property
    def chain(self) -> Chain:
        steps = [(self.written[at].encoding, self.misread[at].encoding) for at in range(self._count)]
        return Chain(steps, self.saved.encoding, self.case.currentData())

    def _remove(self, at: int) -> None:
        for later in range(at + 1, self._count):
            self.written[later - 1].pick(self.written[later].encoding)
            self.misread[later - 1].pick(self.misread[later].encoding)
        self._show_steps(self._count - 1)

    def _show_steps(self, count: int) -> None:
        self._count = count
        for at, widgets in enumerate(self._rows):
            for widget in widgets:
                widget.setVisible(at < count)
        self.remove_buttons[0].setEnabled(count > 1)
        self.add_button.setEnabled(count < _MOST_STEPS)
        self._try()

    def _try(self) -> None:
        self._document.work.start(
            "compose", partial(self.chain.tried_on, self._document.source, self._place), self._show
        )

    def _show(self, lines: list[Tried]) -> None:
        self.model.show(lines)
        fitting = sum(not misfit for _, misfit in lines)
        self.status.setText(
            say.ALL_LINES_FIT() if fitting == len(lines) else say.LINES_FIT(len(lines), fitting=fitting)
        )
