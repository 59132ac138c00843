"""The view of a table's cells."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QContextMenuEvent, QFontMetrics, QPaintEvent
from PySide6.QtWidgets import QApplication, QTableView

from mojiscope.engine.messages.visible import with_signs
from mojiscope.engine.messages.window import panes as say
from mojiscope.widgets.common.parts import width_of
from mojiscope.widgets.common.typed_table import TypedTable
from mojiscope.widgets.table.cells import LONGEST, PAD, CellPainter, smaller
from mojiscope.widgets.table.header import Header, RowNumbers
from mojiscope.widgets.table.model import CellModel

_ROWS_MEASURED, _COLUMNS_MEASURED, _WIDEST = 16, 40, 34


class Grid(TypedTable):
    menu_wanted = Signal(object)

    def __init__(self, model: CellModel) -> None:
        super().__init__()
        self.cells, self.header = model, Header(self, model)
        self.setHorizontalHeader(self.header)
        self.setVerticalHeader(RowNumbers(self, model))
        self.setModel(model)
        self.setItemDelegate(CellPainter(self, model))
        self.setAccessibleName(say.TABLE())
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setFrameShape(QTableView.Shape.NoFrame)
        model.tabled.reshaped.connect(lambda: self._fit(only_wider=False))
        model.tabled.surveyed.connect(lambda: self._fit(only_wider=True))

    def set_zoom(self, zoom: int) -> None:
        font = QApplication.font()
        font.setPointSizeF(max(5.0, font.pointSizeF() + 0.5 + zoom))
        for widget in (self, self.header):
            widget.setFont(font)
        self._fit(only_wider=False)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() is not QContextMenuEvent.Reason.Mouse:
            self.menu_wanted.emit(
                self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft())
            )
        elif (index := self.indexAt(event.pos())).isValid():
            self.setCurrentIndex(index)
            self.menu_wanted.emit(event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        self.cells.start_frame()
        super().paintEvent(event)

    def sizeHintForColumn(self, column: int) -> int:
        model, metrics = self.cells, self.fontMetrics()
        rows = [*range(_ROWS_MEASURED), model.rowCount() - 1]  # a running number is longest in the last
        cells = [model.cell(model.index(row, column)) for row in rows]
        widths = [metrics.horizontalAdvance(with_signs(cell.after[:LONGEST])) for cell in cells if cell]
        return min(max([self.header.width_for(column), *widths]), width_of(_WIDEST, self)) + 2 * PAD + 6

    def _fit(self, only_wider: bool) -> None:
        document = self.cells.document
        lines = self.fontMetrics().height() + QFontMetrics(smaller(self.font())).height()
        has_changes = document.reading is not document.reading.as_it_stands or bool(document.recipe.choices)
        self.verticalHeader().setDefaultSectionSize(
            lines + 6 if has_changes else self.fontMetrics().height() + 8
        )
        for column in range(min(self.cells.columnCount(), _COLUMNS_MEASURED)):
            if not only_wider:
                self.setColumnWidth(column, self.sizeHintForColumn(column))
            elif self.cells.told_of(column)[0]:
                self.setColumnWidth(column, max(self.columnWidth(column), self.sizeHintForColumn(column)))
        self.updateGeometries()
