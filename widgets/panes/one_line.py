"""One line of marked text, in its own direction."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter, QTextLayout, QTextOption

from mojiscope.engine.messages.visible import with_signs
from mojiscope.widgets.common.direction import runs_leftward
from mojiscope.widgets.common.theme import colours
from mojiscope.widgets.panes.marks import Mark, format_of
from mojiscope.widgets.panes.underlines import draw_low_lines, set_marks

Marks = list[tuple[int, int, Mark]]
"""Spans of a text. A later one goes over an earlier."""


def draw_line(painter: QPainter, area: QRect, text: str, marks: Marks) -> None:
    metrics, is_leftward = painter.fontMetrics(), runs_leftward(text)
    cut = metrics.elidedText(with_signs(text), Qt.TextElideMode.ElideRight, area.width())
    if not marks and not is_leftward:
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, cut)
        return
    side = Qt.AlignmentFlag.AlignRight if is_leftward else Qt.AlignmentFlag.AlignLeft
    layout, option = QTextLayout(cut, painter.font()), QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    option.setTextDirection(Qt.LayoutDirection.RightToLeft if is_leftward else Qt.LayoutDirection.LeftToRight)
    layout.setTextOption(option)

    def units(place: int) -> int:
        return len(with_signs(text[:place]).encode("utf-16-le")) // 2

    looks = [(units(start), units(end), format_of(mark, colours())) for start, end, mark in marks]
    low_lines = set_marks(layout, looks)
    layout.beginLayout()
    (line := layout.createLine()).setLineWidth(area.width())
    layout.endLayout()
    baseline = area.y() + (area.height() - metrics.height()) / 2 + metrics.ascent()
    layout.draw(painter, corner := QPointF(area.x(), baseline - line.ascent()))
    draw_low_lines(painter, layout, corner, low_lines)
