"""The bytes in hex."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy

from mojiscope.engine.doors.viewing import SourceError, Span
from mojiscope.engine.messages.window import panes as say
from mojiscope.widgets.common.theme import colours
from mojiscope.widgets.panes.cell import line_height
from mojiscope.widgets.panes.selectable import PAD, Selectable
from mojiscope.widgets.panes.sheet import Sheet


class HexView(Selectable):
    """Starts where the text does, and runs ahead to keep the cursor in view."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet, None, say.HEX_VIEW())
        self.columns = 8
        self._first, self._followed = 0, (0, (0, 0))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)

    @property
    def first(self) -> int:
        sheet, columns = self.sheet, self.columns
        end = sheet.rows[-1].end if sheet.rows else 0  # laying the rows out may move the top
        if self._followed != (sheet.top, sheet.cursor):
            if self._followed[0] != sheet.top:
                self._first = sheet.top
            self._followed = sheet.top, sheet.cursor
            cursor, start = sheet.cursor[0], self._first - self._first % columns
            in_view = max(1, self.height() // line_height(sheet.font)) * columns
            if sheet.top - columns < cursor < end and not start <= cursor < start + in_view:
                self._first = max(sheet.top, cursor - in_view // 2)
        return self._first - self._first % columns

    def sizeHint(self) -> QSize:
        return QSize(round(self._x(self.columns) - self._advance) + PAD, 0)

    def point_of(self, place: int) -> QPointF:
        row, column = divmod(place - self.first, self.columns)
        return QPointF(self._x(column) + self._advance, (row + 0.5) * line_height(self.sheet.font))

    def bytes_at(self, point: QPointF) -> Span:
        column = max(
            0, min(self.columns - 1, int((point.x() - self._x(0) + self._advance / 2) / (3 * self._advance)))
        )
        row = int(max(0, min(point.y(), self.height() - 1)) // line_height(self.sheet.font))
        return self.unit_at(min(self.first + row * self.columns + column, self.sheet.size - 1))

    def unit_at(self, place: int) -> Span:
        return place, place + 1

    def below(self, place: int, rows: int) -> int:
        return place + rows * self.columns

    @property
    def spoken(self) -> str:
        start = self.sheet.selection[0]
        return self.sheet.document.source.read(start, min(self.sheet.size, start + 16)).hex(" ").upper()

    def wheelEvent(self, event: QWheelEvent) -> None:
        top = self.sheet.top
        super().wheelEvent(event)
        if self.sheet.rows and self.sheet.top == top:  # the text is at its end, but the bytes take more room
            step = -3 * self.columns * round(event.angleDelta().y() / 120)
            self._first = max(top, min(self.first + step, self.sheet.size - 1))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        first, step, look = self.first, line_height(self.sheet.font), colours()
        try:
            data = self.sheet.document.source.read(
                first, min(self.sheet.size, first + (self.height() // step + 1) * self.columns)
            )
        except SourceError:
            data = b""
        start, end = self.sheet.selection
        baseline = QFontMetricsF(self.sheet.font).ascent() + step * 0.1
        advance, first_x, digits = self._advance, self._x(0), self._digits
        ink, accent = QColor(look.ink), QColor(look.accent)
        with self._painter() as painter:
            for index in range(0, len(data), self.columns):
                row, place, y = (
                    data[index : index + self.columns],
                    first + index,
                    index // self.columns * step,
                )
                left, right = max(0, start - place), min(len(row), end - place)
                if left < right:
                    box = QRectF(self._x(left) - advance / 2, y, 3 * advance * (right - left), step)
                    painter.fillRect(box, QColor(look.selection))
                painter.setPen(QColor(look.faint))
                painter.drawText(QPointF(PAD, y + baseline), f"{place:0{digits}X}")
                for column, byte in enumerate(row):  # one by one, since the font may not be fixed-pitch
                    painter.setPen(accent if byte >= 0x80 else ink)
                    painter.drawText(QPointF(first_x + 3 * advance * column, y + baseline), f"{byte:02X}")

    @property
    def _advance(self) -> float:
        return _widest_digit(QFont(self.sheet.font))

    @property
    def _digits(self) -> int:
        return max(4, len(f"{self.sheet.size:X}"))

    def _x(self, column: int) -> float:
        return PAD + self._advance * (self._digits + 2 + 3 * column)


@cache
def _widest_digit(font: QFont) -> float:
    return max(map(QFontMetricsF(font).horizontalAdvance, "0123456789ABCDEF"))
