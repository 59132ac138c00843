"""Marks on shaped text. Arabic has dots where a font puts its underline, so there the line is drawn lower."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QTextCharFormat, QTextLayout

_MARKS_BELOW = re.compile("[\u05b0-\u05c7\u0600-\u08ff\ufb50-\ufdff\ufe70-\ufefc]")
_Line = QTextCharFormat.UnderlineStyle

Marked = tuple[int, int, QTextCharFormat]
"""A span in UTF-16 units, and its look."""


def format_range(start: int, end: int, look: QTextCharFormat) -> QTextLayout.FormatRange:
    made = QTextLayout.FormatRange()
    made.start, made.length, made.format = start, end - start, look
    return made


def set_marks(layout: QTextLayout, marks: Iterable[Marked]) -> list[Marked]:
    """Returns those whose lines are left to `draw_low_lines`."""
    ranges, low, has_marks_below = [], [], _MARKS_BELOW.search(layout.text())
    for start, end, look in marks:
        if has_marks_below and look.underlineStyle() is not _Line.NoUnderline:
            low.append((start, end, look))
            look = QTextCharFormat(look)
            look.setUnderlineStyle(_Line.NoUnderline)
        ranges.append(format_range(start, end, look))
    layout.setFormats(ranges)
    return low


def draw_low_lines(painter: QPainter, layout: QTextLayout, corner: QPointF, marks: list[Marked]) -> None:
    if not marks:
        return
    drop, usual = 0.42 * QFontMetricsF(layout.font()).height(), painter.pen()
    for start, end, look in marks:
        is_wavy = look.underlineStyle() is _Line.WaveUnderline
        style = Qt.PenStyle.DotLine if is_wavy else Qt.PenStyle(look.underlineStyle().value)
        painter.setPen(QPen(look.underlineColor(), 2 if is_wavy else 1, style))
        for line in map(layout.lineAt, range(layout.lineCount())):
            first, last = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
            y = round(line.y() + line.ascent() + drop)
            for run in line.glyphRuns(first, last - first) if first < last else ():
                box = run.boundingRect()
                painter.drawLine(corner + QPointF(box.left(), y), corner + QPointF(box.right(), y))
    painter.setPen(usual)
