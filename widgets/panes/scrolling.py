"""The scroll bar for a file of any size, and the map of damage beside it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from mojiscope.engine.doors.viewing import MAP_CELLS
from mojiscope.engine.messages.window import panes as say
from mojiscope.widgets.common.theme import colours
from mojiscope.widgets.panes.sheet import Sheet


class ScrollBar(QScrollBar):
    """Counts in bytes, scaled down where they would overflow Qt's 32 bits."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._sheet, self._scale = sheet, 1
        self.setAccessibleName(say.POSITION())
        self.actionTriggered.connect(self._act)

    def follow(self) -> None:
        sheet = self._sheet
        if not self.isSliderDown():
            self._scale, in_view = 1 + (sheet.size >> 30), sheet.bottom - sheet.top
            self.setRange(0, (sheet.size - in_view) // self._scale)
            self.setPageStep(max(1, in_view // self._scale))
            self.setValue(sheet.top // self._scale)

    def _act(self, action: int) -> None:
        kind, page = QScrollBar.SliderAction, max(1, len(self._sheet.rows) - 1)
        rows = {
            kind.SliderSingleStepAdd: 1,
            kind.SliderSingleStepSub: -1,
            kind.SliderPageStepAdd: page,
            kind.SliderPageStepSub: -page,
        }
        if kind(action) in rows:
            self._sheet.scroll_by(rows[kind(action)])
        else:
            position = self.sliderPosition()
            self._sheet.scroll_to(self._sheet.size if position == self.maximum() else position * self._scale)


class SideScrollBar(QScrollBar):
    """Moves all the panes along lines that are not wrapped."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._sheet = sheet
        self.setAccessibleName(say.POSITION_IN_LINES())
        self.setSingleStep(40)
        self.actionTriggered.connect(lambda: sheet.shift_to(self.sliderPosition()))
        self.hide()

    def follow(self) -> None:
        sheet = self._sheet
        self.setVisible(not sheet.wrapped)
        self.setRange(0, max(sheet.shift, sheet.overhang))
        self.setPageStep(sheet.width)
        self.setValue(sheet.shift)


class DamageMap(QWidget):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet = sheet
        self.setFixedWidth(12)
        self.setAccessibleName(say.MAP())
        self.setToolTip(say.MAP_TIP())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        sheet.document.changed.connect(self.update)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found, cell = self._sheet.document.findings.survey, event.position().y() / self.height() * MAP_CELLS
        near = [
            damaged
            for damaged in (found.damaged_cells if found else ())
            if abs(damaged - cell) < 8 * MAP_CELLS / self.height()
        ]
        self._sheet.scroll_to(
            int(
                min(near, key=lambda damaged: abs(damaged - cell), default=cell)
                * self._sheet.size
                / MAP_CELLS
            )
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        document, look = self._sheet.document, colours()
        cells = document.findings.survey.damaged_cells if document.findings.survey and document.ready else ()
        ink = QColor(look.good if document.has_repairs else look.bad)
        if document.findings.answers.open:
            ink = QColor(look.warning)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(look.stripe))
            for y in {cell * (self.height() - 3) // MAP_CELLS for cell in cells}:
                painter.fillRect(QRectF(2, y, 8, 3), ink)
