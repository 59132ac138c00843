"""The window: the tabs, and the menus that work them."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QMenuBar

from mojiscope.widgets.frame.file_dialogs import show_arrows
from mojiscope.widgets.frame.menus import Menus
from mojiscope.widgets.frame.workspace import Workspace

if TYPE_CHECKING:
    from mojiscope.engine.doors.viewing import Settings


class MainWindow(Workspace):
    def __init__(self, settings: "Settings | None" = None) -> None:
        super().__init__(settings)
        self._make_menus()
        self.refreshed.connect(self._refresh_menus)

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.WindowBlocked:
            show_arrows()
        return super().event(event)

    def set_language(self, choice: str) -> None:
        super().set_language(choice)
        self._make_menus()

    def _make_menus(self) -> None:
        self.setMenuBar(QMenuBar())
        self._menus = Menus(self)
        self._refresh_menus()

    def _refresh_menus(self) -> None:
        self._menus.refresh()
