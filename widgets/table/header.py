"""The rows' numbers, and the columns' headings: each with its switch and its count."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QWidget

from mojiscope.engine.messages.visible import with_signs
from mojiscope.widgets.common.theme import colours, in_bold
from mojiscope.widgets.table.cells import PAD, smaller
from mojiscope.widgets.table.model import CellModel


class RowNumbers(QHeaderView):
    def __init__(self, parent: QWidget, model: CellModel) -> None:
        super().__init__(Qt.Orientation.Vertical, parent)
        self._model = model
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)

    def sizeHint(self) -> QSize:
        """Qt's own would ask for hundreds of rows. The last has the longest number."""
        last = self._model.headerData(max(0, self.count() - 1), Qt.Orientation.Vertical) or ""
        return QSize(self.fontMetrics().horizontalAdvance(last) + 2 * PAD, 0)


class Header(QHeaderView):
    switched = Signal(int)
    chosen = Signal(int)

    def __init__(self, parent: QWidget, model: CellModel) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._model = model

    def switch_of(self, column: int) -> QRect:
        side = self.fontMetrics().height() - 2
        return QRect(self.sectionViewportPosition(column) + PAD, 5, side, side)

    def width_for(self, column: int) -> int:
        name = QFontMetrics(in_bold(self.font())).horizontalAdvance(with_signs(self._model.names[column]))
        told = QFontMetrics(smaller(self.font())).horizontalAdvance(self._model.told_of(column)[0])
        switch = self.fontMetrics().height() + 4 if self._model.has_switch(column) else 0
        return max(switch + name, told)

    def sizeHint(self) -> QSize:
        document = self._model.document  # room is kept before the counts are in, or the rows would jump
        height = self.fontMetrics().height() + 9
        if document.findings.changes or document.has_repairs or document.is_decided:
            height += QFontMetrics(smaller(self.font())).height()
        return QSize(0, height)

    def sectionSizeFromContents(self, column: int) -> QSize:
        return QSize(self.width_for(column) + 2 * PAD + 2, self.sizeHint().height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        column = self.logicalIndexAt(point)
        if (
            event.button() is not Qt.MouseButton.LeftButton
            or column < 0
            or self.cursor().shape() is Qt.CursorShape.SplitHCursor
        ):
            super().mousePressEvent(event)
        elif self._model.has_switch(column) and self.switch_of(column).adjusted(-3, -4, 4, 4).contains(point):
            self.switched.emit(column)
        else:
            self.chosen.emit(column)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.cursor().shape() is Qt.CursorShape.SplitHCursor:
            super().mouseDoubleClickEvent(event)
        else:
            self.mousePressEvent(event)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        look, model = colours(), self._model
        is_on = model.has_switch(column) and not model.is_left(column)
        painter.save()
        painter.fillRect(rect, QColor(look.rule))
        painter.fillRect(rect.adjusted(0, 0, -1, -1), QColor(look.accent_wash if is_on else look.window))
        area, indent = rect.adjusted(PAD, 4, -PAD, 0), 0
        if model.has_switch(column):
            box = self.switch_of(column)
            painter.setPen(QColor(look.faint))
            painter.setBrush(QColor(look.paper))
            painter.drawRect(box)
            painter.setPen(QColor(look.ink))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "✓" if is_on else "")
            indent = box.width() + 6
        changes, _ = model.told_of(column)
        lines = (
            (with_signs(model.names[column]), in_bold(self.font()), look.ink, indent),
            (changes, smaller(self.font()), look.accent if is_on else look.faint, 0),
        )
        for text, font, ink, left in lines:
            metrics = QFontMetrics(font)
            painter.setFont(font)
            painter.setPen(QColor(ink))
            cut = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width() - left)
            painter.drawText(area.topLeft() + QPoint(left, metrics.ascent()), cut)
            area.translate(0, metrics.height())
        painter.restore()
