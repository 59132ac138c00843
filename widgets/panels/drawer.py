"""The text, and under it a strip of tabs. A click on one opens its panel, and a second click closes it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QSplitter, QStackedWidget, QWidget

from mojiscope.engine.messages.window import panels as say
from mojiscope.widgets.common.parts import button, column, holding, row, tool
from mojiscope.widgets.common.theme import TAB_STYLE

_LINES = 13


class Drawer(QSplitter):
    toggled = Signal()

    def __init__(self, text: QWidget, panels: dict[QWidget, str], beside_tabs: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._stack, self.tabs = QStackedWidget(), dict[QWidget, QPushButton]()
        for panel, title in panels.items():
            self._stack.addWidget(panel)
            tab = self.tabs[panel] = button(title, partial(self._toggle, panel))
            tab.setCheckable(True)
            tab.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            tab.setStyleSheet(TAB_STYLE)
        self.close_button = tool("×", say.CLOSE_PANEL(), partial(self.open, None))
        strip = row(*self.tabs.values(), beside_tabs, self.close_button, spacing=0, grow=beside_tabs)
        self.addWidget(holding(column(text, strip, spacing=0, grow=text)))
        self.addWidget(self._stack)
        self.setStretchFactor(0, 1)
        self.open(None)

    @property
    def opened(self) -> QWidget | None:
        return None if self._stack.isHidden() else self._stack.currentWidget()

    def open(self, panel: QWidget | None) -> None:
        was_closed = self._stack.isHidden()
        for other, tab in self.tabs.items():
            tab.setChecked(other is panel)
        self.close_button.setVisible(panel is not None)
        if panel:
            self._stack.setCurrentWidget(panel)
        self._stack.setVisible(panel is not None)
        if panel and was_closed:
            height = max(self.sizes()[1], _LINES * self.fontMetrics().height())
            self.setSizes([max(height, self.height() - height), height])
        self.toggled.emit()

    def _toggle(self, panel: QWidget) -> None:
        self.open(None if panel is self.opened else panel)
        if self.opened:
            panel.setFocus()
