"""Keeps each tab's latest receipt, and shows that of the tab in front."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from mojiscope.widgets.common.parts import column

if TYPE_CHECKING:
    from mojiscope.widgets.dialogs.receipt import Receipt, ReceiptBar


class Receipts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._bars: dict[QWidget | None, ReceiptBar] = {}
        self._front: QWidget | None = None
        self._column = column()
        self.setLayout(self._column)

    @property
    def bar(self) -> "ReceiptBar | None":
        return self._bars.get(self._front)

    def add(self, tab: QWidget, receipt: "Receipt") -> None:
        from mojiscope.widgets.dialogs.receipt import ReceiptBar

        self.drop(tab)
        bar = self._bars[tab] = ReceiptBar(receipt)
        bar.dismissed.connect(partial(self.drop, tab))
        self._column.addWidget(bar)
        self.show_for(self._front)

    def drop(self, tab: QWidget) -> None:
        if bar := self._bars.pop(tab, None):
            bar.hide()
            bar.deleteLater()

    def pass_on(self, old: QWidget, new: QWidget) -> None:
        if bar := self._bars.get(old):
            self.add(new, bar.receipt)

    def show_for(self, tab: QWidget | None) -> None:
        self._front = tab
        for owner, bar in self._bars.items():
            bar.setVisible(owner is tab)
