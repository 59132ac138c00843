"""Tabs of files and batches, and the ways to open them.

The engine, and the tabs that need it, are imported after the window is up.
"""

import os
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QMoveEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QMessageBox, QStackedWidget, QTabWidget

import mojiscope
from mojiscope.engine.messages.locales import spoken
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window import frame as say
from mojiscope.widgets.common.inputs import bytes_from_hex, paths_in
from mojiscope.widgets.common.parts import ask, caption, column, holding, tooltip
from mojiscope.widgets.common.theme import apply_appearance
from mojiscope.widgets.common.work import Work
from mojiscope.widgets.frame.file_kinds import filters
from mojiscope.widgets.frame.language import apply_language, language_for
from mojiscope.widgets.frame.manual import Manual
from mojiscope.widgets.frame.preferences import ZOOMS, Preferences
from mojiscope.widgets.frame.receipts import Receipts
from mojiscope.widgets.frame.tuning import making_lasting_objects, rehearse_painting, tune_for_threads
from mojiscope.widgets.frame.welcome import Welcome, icon

if TYPE_CHECKING:
    from mojiscope.engine.doors.connecting import Address, LiveDatabase
    from mojiscope.engine.doors.viewing import Container, Hints, Settings
    from mojiscope.widgets.dialogs.receipt import Receipt
    from mojiscope.widgets.state.listing import BatchRow
    from mojiscope.widgets.state.package import Package
    from mojiscope.widgets.tabs.batch_view import BatchView
    from mojiscope.widgets.tabs.inspector import Inspector
    from mojiscope.widgets.tabs.package_view import PackageView

    Tab = Inspector | PackageView | BatchView

_USUAL_SIZE, _TITLE_BAR = QSize(1280, 800), QSize(16, 48)


class Workspace(QMainWindow):
    diagnosed = Signal()
    """A ranking is on screen."""
    refreshed = Signal()

    def __init__(self, settings: "Settings | None" = None) -> None:
        super().__init__()
        tune_for_threads()
        self._settings, self.preferences = settings, Preferences()
        apply_language(self.preferences.language)
        self._openers: dict[Tab, Callable[..., object]] = {}
        """Each opens its tab anew, given the `old` one to go on from."""
        apply_appearance(self.preferences.appearance)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._settling = QTimer(self, singleShot=True, interval=1000)
        self._settling.timeout.connect(self._remember_layout)
        self.setWindowIcon(icon())
        self.setAcceptDrops(True)
        self.tabs = QTabWidget(documentMode=True, tabsClosable=True, movable=True)
        self.tabs.tabCloseRequested.connect(self.close_tab)
        self.tabs.currentChanged.connect(self._refresh)
        self._given_up: list[Tab] = []
        self._pages = QStackedWidget()
        self._pages.addWidget(self.tabs)
        self.receipts = Receipts()
        self._make_texts()
        self.setCentralWidget(holding(column(self._pages, self.receipts, spacing=0, grow=self._pages)))
        self.statusBar().setSizeGripEnabled(False)
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() - _TITLE_BAR))
        self.restoreGeometry(self.preferences.geometry)
        self._refresh()

        self._waiting: list[Callable[[], object]] | None = []
        self._work = Work(self)
        self._work.failed.connect(lambda error: ask(self, say.BADLY_INSTALLED(cause=error)))
        QTimer.singleShot(50, self, self._load_engine)

    @property
    def tab(self) -> "Tab | None":
        return cast("Tab | None", self.tabs.currentWidget())

    @property
    def inspector(self) -> "Inspector | None":
        return self.tab.inspector if self.tab else None

    @property
    def can_save(self) -> bool:
        if self.inspector:
            return self.inspector.document.ready
        return bool(getattr(self.tab, "can_write", False))

    @property
    def can_undo(self) -> bool:
        if self.inspector:
            return self.inspector.document.ready and self.inspector.document.can_undo
        return bool(getattr(self.tab, "can_undo", False))

    def open_path(self, path: str | os.PathLike[str]) -> None:
        """Returns at once. `diagnosed` follows when a file's ranking is on screen."""
        self._with_engine(partial(self._open, Path(path).absolute()))

    def open_paths(self, paths: Sequence[Path], as_batch: bool = False) -> None:
        if as_batch and len(paths) > 1:
            self._with_engine(partial(self._open_batch, paths))
        else:
            for path in paths:
                self.open_path(path)

    def open_bytes(self, name: str, data: bytes, is_text: bool = False) -> None:
        self._with_engine(partial(self._inspect, name, data, is_text))

    def choose_files(self) -> None:
        folder = str(self.preferences.recent[0].parent) if self.preferences.recent else ""
        self.open_paths(
            [
                Path(name)
                for name in QFileDialog.getOpenFileNames(self, say.CHOOSE_FILES(), folder, filters())[0]
            ]
        )

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, say.CHOOSE_FOLDER()):
            self.open_path(name)

    def clear_recent(self) -> None:
        self.preferences.recent = []
        self._refresh()

    def choose_database(self, last: "Address | None" = None, in_place_of: "Tab | None" = None) -> None:
        def show() -> None:
            from mojiscope.widgets.dialogs.connect_dialog import ConnectDialog

            ConnectDialog(self, partial(self._show_database, in_place_of=in_place_of), last)

        self._with_engine(show)

    def paste(self) -> None:
        self._take(QApplication.clipboard().mimeData() or QMimeData())

    def save(self) -> None:
        if self.inspector:
            self.inspector.saver.save_copy()
        else:
            cast("BatchView", self.tab).write_copies()

    def undo(self) -> None:
        (self.inspector.document if self.inspector else cast("BatchView", self.tab)).undo()

    def apply_recipe(self, path: Path | None = None) -> None:
        from mojiscope.widgets.dialogs.recipes import choose_recipe

        recent = self.preferences.recent_recipes
        if self.tab and (path := path or choose_recipe(self, recent[0] if recent else self.tab.path)):
            self.preferences.recent_recipes = [path, *recent]
            self._refresh()
            (self.inspector.saver if self.inspector else cast("BatchView", self.tab)).apply_recipe(path)

    def close_tab(self, index: int) -> None:
        self._close(self._all_tabs[index])

    def step_tab(self, step: int) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + step) % max(1, self.tabs.count()))

    def zoom(self, step: int) -> None:
        """A step of 0 goes back to the actual size."""
        self.preferences.zoom = min(max(self.preferences.zoom + step, ZOOMS[0]), ZOOMS[-1]) if step else 0
        self._apply_look()

    def toggle_hex(self) -> None:
        self.preferences.show_hex = not self.preferences.show_hex
        self._apply_look()

    def set_appearance(self, appearance: str) -> None:
        self.preferences.appearance = appearance
        apply_appearance(appearance)

    def set_language(self, choice: str) -> None:
        """Texts are made once, so each tab is made anew, and takes over the old one's work."""
        tabs, at, is_new = self._all_tabs, self.tabs.currentIndex(), language_for(choice) != spoken().code
        if is_new and not all(map(_may_stop, tabs)):
            return
        self.preferences.language = choice
        if is_new:
            apply_language(choice)
            self._remember_layout()
            self.statusBar().clearMessage()
            self.welcome.deleteLater()
            self._make_texts()
            for tab in tabs:
                self._openers[tab](old=tab)
                self._remove(tab)
            self.tabs.setCurrentIndex(at)
            self._refresh()

    def show_manual(self) -> None:
        manual = self.findChild(Manual) or Manual(self)
        manual.showNormal()
        manual.raise_()
        manual.activateWindow()

    def about(self) -> None:
        QMessageBox.about(
            self, say.ABOUT_TITLE(), say.ABOUT(version=mojiscope.charset_version(), credit=say.CREDIT())
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the file manager delete the file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self._take(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        given_up, self._given_up = self._given_up, []
        for tab in (tab for tab in self._all_tabs if tab not in given_up):
            if not tab.may_close(partial(self._go_on_closing, given_up)):
                event.ignore()
                return
            given_up.append(tab)
        self._remember_layout()
        self.stop_work()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._settling.start()

    def moveEvent(self, event: QMoveEvent) -> None:
        self._settling.start()

    def stop_work(self) -> None:
        """Each job that is writing clears its unfinished file away."""
        self.preferences.wait_until_written()
        self._settling.stop()
        self._work.cancel()
        for tab in self._all_tabs:
            tab.shut()

    @property
    def _all_tabs(self) -> "list[Tab]":
        return [cast("Tab", self.tabs.widget(index)) for index in range(self.tabs.count())]

    @property
    def _hints(self) -> "Hints":
        from mojiscope.engine.doors.viewing import Hints

        return Hints(self._settings) if self._settings else Hints()

    def _go_on_closing(self, given_up: "list[Tab]") -> None:
        """After a save. The tabs that were asked about before it are not asked about again."""
        self._given_up = given_up
        self.close()

    def _close(self, tab: "Tab") -> None:
        if tab in self._openers and tab.may_close(partial(self._close, tab)):
            self._remember_layout()
            self._remove(tab)

    def _make_texts(self) -> None:
        self.tabs.setAccessibleName(say.OPEN_FILES())
        self.welcome = Welcome(self)
        self._pages.addWidget(self.welcome)

    def _load_engine(self) -> None:
        def loaded(_: object) -> None:
            rehearse_painting()
            waiting, self._waiting = self._waiting or [], None
            for then in waiting:
                then()

        def load(_: object) -> None:
            with making_lasting_objects():
                mojiscope.diagnose("CafÃ©".encode())  # also fills the tables that the first file will need
                import_module("mojiscope.widgets.tabs.package_view")
                import_module("mojiscope.widgets.tabs.batch_view")

        if self._waiting is not None and not self._work.busy:
            self._work.start("load", load, loaded)

    def _with_engine(self, then: Callable[[], object]) -> None:
        if self._waiting is None:
            then()
        else:
            self._waiting.append(then)
            self._load_engine()

    def _take(self, data: QMimeData) -> None:
        text = data.text()
        if paths := paths_in(data):
            self.open_paths(paths, as_batch=True)
        elif not (text.strip().isalpha() or text.strip().isdigit()) and (raw := bytes_from_hex(text)):
            self.open_bytes(say.PASTED_BYTES(), raw)
        elif text:
            self.open_bytes(say.PASTED_TEXT(), text.encode(errors="replace"), is_text=True)
        else:
            self._say(say.NOTHING_TO_PASTE())

    def _open(self, path: Path) -> "Tab":
        from mojiscope.engine.doors.viewing import with_its_text

        path = with_its_text(path)
        self.preferences.recent = [path, *self.preferences.recent]
        if tab := next((tab for tab in self._all_tabs if tab.path == path), None):
            self.tabs.setCurrentWidget(tab)
            if tab is self.inspector and not self.inspector.document.can_undo:
                tab.reload()
            elif self.inspector:
                self.diagnosed.emit()
            return tab
        return self._open_batch([path]) if os.path.isdir(path) else self._inspect(path.name, path)

    def _open_batch(self, paths: Sequence[Path], old: "BatchView | None" = None) -> "BatchView":
        from mojiscope.widgets.tabs.batch_view import BatchView

        if old:
            old.work.cancel("write")
        batch = BatchView(old.batch.paths, self._hints, old.batch) if old else BatchView(paths, self._hints)
        batch.inspected.connect(partial(self._inspect_row, batch))
        self._openers[batch] = partial(self._open_batch, paths)
        self._add(batch)
        return batch

    def _inspect_row(self, batch: "BatchView", row: "BatchRow") -> None:
        cast("Inspector | PackageView", self._open(row.entry.path.absolute())).follow_for(batch.batch, row)

    def _inspect(
        self,
        name: str,
        origin: Path | bytes,
        is_text: bool = False,
        in_place_of: "Tab | None" = None,
        old: "Inspector | PackageView | None" = None,
    ) -> "Inspector":
        from mojiscope.widgets.state.document import Document
        from mojiscope.widgets.tabs.inspector import Inspector

        if isinstance(old, Inspector) and isinstance(old.document.origin, bytes):
            origin = old.document.origin
        inspector = Inspector(Document(self, name, origin, self._hints, is_text))
        inspector.document.diagnosed.connect(self.diagnosed)
        inspector.document.has_parts.connect(
            partial(self._show_parts, inspector, origin, getattr(old, "package", None))
        )
        inspector.splitter.restoreState(self.preferences.splitter)
        inspector.splitter.splitterMoved.connect(lambda: self._settling.start())
        self._openers[inspector] = partial(self._inspect, name, origin, is_text)
        self._add(inspector, in_place_of)
        if isinstance(old, Inspector):
            inspector.document.take_over(old.document)
            if inspector.document.ready and old.document.table_syntax:
                inspector.views.show_table(old.views.shows_table)
        if old and old.followed_for:
            inspector.follow_for(*old.followed_for)
        return inspector

    def _show_parts(
        self, inspector: "Inspector", origin: Path | bytes, old: "Package | None", container: "Container"
    ) -> None:
        from mojiscope.widgets.state.package import Package
        from mojiscope.widgets.tabs.package_view import PackageView

        view = PackageView(Package(inspector.title, inspector.path, container, self._hints))
        view.diagnosed.connect(self.diagnosed)
        view.reload_wanted.connect(lambda: self._inspect(view.title, origin, in_place_of=view))
        if old:
            view.package.take_over(old)
            if view.archive_bar and old.is_names_only:
                view.archive_bar.names_only.click()
        if inspector.followed_for:
            view.follow_for(*inspector.followed_for)
        self._openers[view] = self._openers[inspector]
        self._add(view, inspector)

    def _show_database(
        self, database: "LiveDatabase", in_place_of: "Tab | None" = None, old: "PackageView | None" = None
    ) -> None:
        from mojiscope.widgets.dialogs.scripts import stem_for
        from mojiscope.widgets.state.package import Package
        from mojiscope.widgets.tabs.package_view import PackageView

        view = PackageView(Package(stem_for(database), None, database, self._hints))
        view.diagnosed.connect(self.diagnosed)
        view.reload_wanted.connect(lambda: self.choose_database(database.address, view))
        self._openers[view] = partial(self._show_database, database)
        if old:
            view.package.take_over(old.package)
        self._add(view, in_place_of)

    def _add(self, tab: "Tab", in_place_of: "Tab | None" = None) -> None:
        tab.set_look(self.preferences.zoom, self.preferences.show_hex)
        tab.changed.connect(self._refresh)
        tab.said.connect(partial(self._hear, tab))
        index = self.tabs.insertTab(
            self.tabs.indexOf(in_place_of) if in_place_of else -1, tab, caption(tab.title)
        )
        self.tabs.setTabToolTip(index, tooltip(escaped(tab.path or tab.title)))
        if in_place_of in (None, self.tab):
            self.tabs.setCurrentIndex(index)
            tab.setFocus()
        if in_place_of:
            self.receipts.pass_on(in_place_of, tab)
            self._remove(in_place_of)

    def _remove(self, tab: "Tab") -> None:
        tab.shut()
        del self._openers[tab]
        self.receipts.drop(tab)
        self.tabs.removeTab(self.tabs.indexOf(tab))
        tab.deleteLater()

    def _apply_look(self) -> None:
        for tab in self._all_tabs:
            tab.set_look(self.preferences.zoom, self.preferences.show_hex)

    def _follow_system(self) -> None:
        apply_appearance(self.preferences.appearance)

    def _remember_layout(self) -> None:
        self.preferences.geometry = self.saveGeometry()
        if self.inspector and self.inspector.splitter.isVisible():
            self.preferences.splitter = self.inspector.splitter.saveState()

    def _hear(self, tab: "Tab", told: "str | Receipt | None") -> None:
        self._say(told if isinstance(told, str) else "")
        if told is None:
            self.receipts.drop(tab)
        elif not isinstance(told, str):
            self.receipts.add(tab, told)
            if told.is_recipe and told.file:
                self.preferences.recent_recipes = [told.file, *self.preferences.recent_recipes]
                self._refresh()

    def _say(self, remark: str) -> None:
        self.statusBar().showMessage(escaped(remark), 15_000)

    def _refresh(self) -> None:
        self.receipts.show_for(self.tab)
        if not self.tab:
            self.welcome.show_recent(self.preferences.recent)
        self._pages.setCurrentWidget(self.tabs if self.tab else self.welcome)
        # Qt would take [*] in a name for the place of its "modified" mark.
        self.setWindowTitle(
            say.TITLE(name=escaped(self.tab.title).replace("[*]", "[*][*]")) if self.tab else "mojiscope"
        )
        self.refreshed.emit()


def _may_stop(tab: "Tab") -> bool:
    if tab.inspector:
        return tab.inspector.saver.may_stop()
    return not hasattr(tab, "may_stop") or tab.may_stop()
