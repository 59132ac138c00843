"""A table, and beside it, once asked for, the chosen cell's bytes and what it may have been."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QSplitter

from mojiscope.engine.doors.deciding import AS_IS, Option, Spot, options_for, sample_of, with_value
from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import SourceError, Span
from mojiscope.engine.messages.window import panes as say
from mojiscope.widgets.common.parts import tool
from mojiscope.widgets.panels.corrector import Corrector
from mojiscope.widgets.panes.sheet import Sheet
from mojiscope.widgets.state.tables import Tabled
from mojiscope.widgets.table.grid import Grid
from mojiscope.widgets.table.model import CellModel


class TableView(QSplitter):
    unfiltered = Signal()
    """It has to show all rows, to go to one."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False)
        self._sheet, self._document = sheet, sheet.document
        self.tabled = Tabled(self._document)
        self.model = CellModel(self.tabled)
        self.grid, self.corrector = Grid(self.model), Corrector(self._document, is_narrow=True)
        self.addWidget(self.grid)
        self.addWidget(self.corrector)
        self.setStretchFactor(0, 1)
        self.setSizes([930, 330])
        self.setFocusProxy(self.grid)
        self.close_button = tool("×", say.CLOSE_CORRECTOR(), self._close_corrector)
        self.corrector.heading.addWidget(self.close_button)
        self.corrector.hide()
        escape = QShortcut(Qt.Key.Key_Escape, self, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        escape.activated.connect(self._close_corrector)
        self._followed: Span | None = None
        self._described: object = None
        self._column: int | None = None
        """The one that is chosen as a whole."""
        self._resting = QTimer(self, singleShot=True, interval=0)
        self._resting.timeout.connect(self._describe)
        self.grid.selectionModel().currentChanged.connect(self._moved)
        self.grid.pressed.connect(self._moved)
        self.grid.doubleClicked.connect(lambda: self.start(typing=True))
        self.grid.typed.connect(self._type)
        self.grid.header.switched.connect(self.switch)
        self.grid.header.chosen.connect(self.choose_column)
        self.corrector.done.connect(self.grid.setFocus)
        self.model.modelReset.connect(partial(self.follow, again=True))
        self._document.changed.connect(self._resting.start)
        sheet.selected.connect(self.follow)

    @property
    def column(self) -> int:
        return self.grid.currentIndex().column()

    def selected(self) -> tuple[Spot, Callable[[str], object]] | None:
        """The cell, with what gives it another value."""
        table, index = self.tabled.table, self.grid.currentIndex()
        if not table or not (cell := self.model.cell(index)):
            return None
        row = self.model.cells_beside(index)
        try:
            spot = Spot.of_cell(table, cell)
        except SourceError:
            return None
        return spot, lambda text: self._document.correct(
            spot, with_value(table, row, cell, text), is_escaped=True
        )

    def start(self, typing: bool) -> None:
        self.corrector.show()
        self._describe()
        self.corrector.start(typing)

    def switch(self, column: int) -> None:
        if table := self.tabled.table:
            story = None if self.model.is_left(column) else AS_IS
            self._document.decide(self._document.recipe.with_column(table.syntax, column, story))

    def choose_column(self, column: int) -> None:
        table, document, row = self.tabled.table, self._document, max(0, self.grid.rowAt(0))
        if not table or not self.model.rowCount():
            return
        self.grid.setCurrentIndex(index := self.model.index(row, column))
        first, hints = self.model.row_of(index), document.hints

        def rank(progress: Progress) -> list[Option]:
            sample = ",  ".join(sample_of(table, column, first, progress))
            return options_for(sample, table.encoding, hints, progress=progress)

        def use(option: Option) -> None:
            document.decide(document.recipe.with_column(table.syntax, column, option.story))

        self._column, self._described = column, None
        self.corrector.show()
        self.corrector.show_column(say.WHOLE_COLUMN(column=self.model.names[column]), rank, use)
        self.corrector.start(typing=False)

    def follow(self, again: bool = False) -> None:
        """Goes to the cell that holds the selection."""
        table, selection = self.tabled.table, self._sheet.selection
        if not table or self.isHidden():
            return
        if selection == self._followed and not again:
            self.grid.scrollTo(self.grid.currentIndex())
            return
        self._followed = selection
        try:
            place = table.cell_at(min(selection[0], table.source.size - 1))
        except SourceError:
            return
        if not again and self.model.only_damaged and not self.model.index_of(*place).isValid():
            self.unfiltered.emit()
        index = self.model.index_of(*place)
        index = index if index.isValid() else self.model.index(0, place[1])
        if not self.grid.viewport().rect().contains(self.grid.visualRect(index)):
            self.grid.scrollTo(index, Grid.ScrollHint.PositionAtCenter)
        self.grid.setCurrentIndex(index)

    def _close_corrector(self) -> None:
        self.corrector.hide()
        self._column = self._described = None
        self.grid.setFocus()

    def _moved(self) -> None:
        self._column = None
        self._resting.start()
        cell = self.model.cell(self.grid.currentIndex())
        if cell and not cell.start <= self._sheet.selection[0] < max(cell.end, cell.start + 1):
            self._followed = cell.start, max(cell.end, cell.start + 1)
            self._sheet.active_pane = self._sheet.lead
            self._sheet.select(self._followed, reveal=False)

    def _describe(self) -> None:
        if self.isHidden() or self.corrector.isHidden() or self._column is not None:
            return
        index, found = self.grid.currentIndex(), self.selected()
        if (described := found[0] if found else (index.row(), index.column())) != self._described:
            self._described = described
            title = (
                say.CELL(column=self.model.names[index.column()], row=self.model.row_of(index) + 1)
                if index.isValid()
                else ""
            )
            if found:
                self.corrector.show_spot(title, *found)
            else:
                why = [say.NO_CELL()]
                if not self._document.is_a_sheet:
                    why.append(say.HOW_TO_ADD_A_CELL())
                self.corrector.show_nothing(title, " ".join(why) if index.isValid() else "")

    def _type(self, text: str) -> None:
        self.start(typing=True)
        if text.isprintable() and text and self.corrector.field.hasFocus():
            self.corrector.field.insert(text)
