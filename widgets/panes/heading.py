"""A pane's heading: its role above its reading's title. A click asks for another encoding."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from mojiscope.engine.messages.window import panes as say
from mojiscope.widgets.common.parts import tooltip
from mojiscope.widgets.common.theme import colours, in_bold
from mojiscope.widgets.panes.marks import Role
from mojiscope.widgets.panes.sheet import View


class Heading(QAbstractButton):
    def __init__(self, pane: int) -> None:
        super().__init__()
        self.role, self._lead = "", False
        self.setAccessibleName(say.ENCODING_OF_PANE(number=pane + 1))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(2 * self.fontMetrics().height() + 10)

    def name(self, role: str, view: View) -> None:
        self.role, self._lead = role, view.role is Role.LEAD
        # The title of a repair names the damage, which this pane no longer has.
        title, is_a_repair = view.reading.title, view.reading.stories and not view.reading.is_mixed
        self.setText(say.UNDONE(damage=title) if is_a_repair else title)
        self.setAccessibleDescription(self.text())
        self.setToolTip(tooltip(say.HEADING_TIP(story=view.reading.story)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, area = colours(), self.rect().adjusted(8, 3, -4, -3)
        with QPainter(self) as painter:
            if self._lead or self.hasFocus():
                painter.fillRect(self.rect(), QColor(look.selection if self.hasFocus() else look.accent_wash))
            painter.setPen(QColor(look.accent if self._lead else look.faint))
            painter.drawText(
                area,
                Qt.AlignmentFlag.AlignTop,
                self.fontMetrics().elidedText(self.role, Qt.TextElideMode.ElideRight, area.width()),
            )
            painter.setFont(in_bold(painter.font()))
            painter.setPen(QColor(look.ink))
            title = painter.fontMetrics().elidedText(
                self.text(), Qt.TextElideMode.ElideRight, area.width() - 18
            )
            painter.drawText(area, Qt.AlignmentFlag.AlignBottom, f"{title} ▾")
