"""A button that looks like a link."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

_GAP = 10


class Link(QAbstractButton):
    def __init__(self, text: str, on_click: Callable[[], object], remark: str = "") -> None:
        """The `remark` follows it, faintly, where there is room."""
        super().__init__()
        self._text, self._remark = text, remark
        self.setAccessibleName(text)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: on_click())

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self._text + self._remark) + 2 * _GAP, metrics.height() + 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, font, middle = self.fontMetrics(), self.font(), Qt.AlignmentFlag.AlignVCenter
        text = metrics.elidedText(self._text, Qt.TextElideMode.ElideMiddle, self.width())
        rest = self.rect().adjusted(metrics.horizontalAdvance(text) + _GAP, 0, 0, 0)
        with QPainter(self) as painter:
            painter.setPen(self.palette().placeholderText().color())
            painter.drawText(
                rest, middle, metrics.elidedText(self._remark, Qt.TextElideMode.ElideRight, rest.width())
            )
            font.setUnderline(self.underMouse() or self.hasFocus())
            painter.setFont(font)
            painter.setPen(self.palette().link().color())
            painter.drawText(self.rect(), middle, text)
