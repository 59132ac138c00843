"""Paints a cell: its value, and under a changed one, what it was."""

from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from mojiscope.engine.doors.viewing import Cell, leftovers, restored_letters
from mojiscope.engine.messages.visible import with_signs
from mojiscope.engine.messages.window import panes as say
from mojiscope.widgets.common.direction import runs_leftward
from mojiscope.widgets.common.table_model import Index
from mojiscope.widgets.common.theme import colours
from mojiscope.widgets.panes.marks import Mark, mark_of
from mojiscope.widgets.panes.one_line import Marks, draw_line
from mojiscope.widgets.table.model import CellModel

PAD, LONGEST = 6, 160


def smaller(font: QFont) -> QFont:
    made = QFont(font)
    made.setPointSizeF(font.pointSizeF() * 0.85)
    return made


def marks_in(cell: Cell, is_damaged: bool) -> Marks:
    text, marks, done = cell.after[:LONGEST], [], 0
    for change in cell.changes:
        piece = change.after if change.applied else change.before
        # Quotes and escapes may be in the change and not in the value.
        at = text.find(piece, done)
        if at < 0:
            marks.append((0, len(text), mark_of(change)))
            continue
        done = at + len(piece)
        marks.append((at, done, mark_of(change)))
        if change.applied:
            marks += [(at + letter, at + letter + 1, Mark.RESTORED) for letter in restored_letters(change)]
    if not marks and _has_leftovers(text, is_damaged):
        marks.append((0, len(text), Mark.JUNK | Mark.LEAD))
    return marks


class CellPainter(QStyledItemDelegate):
    def __init__(self, parent: QWidget, model: CellModel) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look, cell, font = colours(), self._model.cell(index, at_once=False), option.font
        marks = marks_in(cell, bool(self._model.document.reading.stories)) if cell else []
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(look.selection))
        elif not cell and self._model.is_missing(index):
            painter.fillRect(option.rect, QColor(look.window))
        if not cell or not (cell.after or cell.before):
            return
        area, metrics = option.rect.adjusted(PAD, 1, -PAD, -1), QFontMetrics(font)
        under = _second_line(cell)
        painter.setFont(font)
        painter.setPen(QColor(look.ink))
        top = QRect(area.x(), area.y(), area.width(), metrics.height()) if under else area
        text = cell.after[:LONGEST]
        side = Qt.AlignmentFlag.AlignRight if runs_leftward(text) else Qt.AlignmentFlag.AlignLeft
        draw_line(painter, top, text, marks)
        if under:
            faint = smaller(font)
            painter.setFont(faint)
            painter.setPen(QColor(look.faint))
            cut = QFontMetrics(faint).elidedText(under, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, Qt.AlignmentFlag.AlignBottom | side, cut)


def _second_line(cell: Cell) -> str:
    if cell.before != cell.after:
        return with_signs(cell.before[:LONGEST])
    return say.MAY_BE(text=with_signs(cell.changes[0].after[:LONGEST])) if cell.changes else ""


@lru_cache(maxsize=4096)
def _has_leftovers(text: str, is_damaged: bool) -> bool:
    return ("?" in text or not text.isascii()) and bool(leftovers(text, is_damaged))
