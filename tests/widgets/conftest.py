from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import QAction, QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QStyle, QStyleOptionViewItem

from mojiscope.engine.doors.viewing import ContainerError
from mojiscope.engine.messages.window import notices
from mojiscope.widgets import MainWindow
from mojiscope.widgets.common.work import Work
from mojiscope.widgets.dialogs.folder_dialog import FolderDialog
from mojiscope.widgets.state.document import Document


class User:
    """Works the window with clicks and keys. Only the system's file dialogs are stood in for.

    `answers` are the buttons to click in the next questions, in order, or "Return" for that key.
    Any other question fails the test.
    """

    def __init__(self, qtbot, folder, monkeypatch):
        self.bot, self.folder, self._patch = qtbot, folder, monkeypatch
        self._picked = None
        self.answers, self.questions, self.surprises = [], [], []
        self._answering = QTimer(interval=5)
        self._answering.timeout.connect(self._answer)
        self._answering.start()
        monkeypatch.setattr(Document, "_job_failed", self._noting(Document._job_failed))
        self.start()

    def start(self):
        """Returns the size that the window chose for itself."""
        self.window = MainWindow()
        size = self.window.size().toTuple()
        self.window.resize(1280, 720)
        self.window.show()
        self.activate()
        return size

    def activate(self):
        self.window.activateWindow()
        self.bot.waitUntil(self.window.isActiveWindow)

    def leave(self):
        """Gives up whatever is unsaved."""
        self.answers = [notices.DISCARD()] * self.window.tabs.count()
        assert self.window.close()
        self.answers = []
        self.window.deleteLater()

    @property
    def tab(self):
        return self.window.inspector or self.window.tab

    @property
    def verdict(self):
        return f"{self.tab.banner.sentence.text()} {self.tab.banner.notes.text()}"

    def text(self, pane=None):
        """With no pane, the text that would be saved."""
        return (self.tab.comparison.lead if pane is None else self.tab.comparison.panes[pane]).text

    @property
    def steps(self):
        return [button.text() for button in self.tab.banner.buttons if button.isVisible()]

    def take(self, step):
        self.click(next(button for button in self.tab.banner.buttons if button.text() == step))

    @property
    def receipt(self):
        bar = self.window.receipts.bar
        return f"{bar.sentence.text()} {bar.notes.text()}" if bar and bar.isVisible() else ""

    def follow_up(self, step):
        self.click(next(button for button in self.window.receipts.bar.buttons if button.text() == step))

    def saved(self, name="copy.csv"):
        copy = self.picks(name)
        self.press("Ctrl+S")
        return copy.read_bytes().decode()

    def right_click(self, widget, point):
        """Returns the texts of the menu's items."""
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
        QApplication.sendEvent(widget, event)
        return list(self._items())

    def pick_item(self, start):
        menu = QApplication.activePopupWidget()
        action = next(action for text, action in self._items().items() if text.startswith(start))
        self.click(menu, menu.actionGeometry(action).center())

    def _items(self):
        actions = QApplication.activePopupWidget().actions()
        return {action.text().replace("&", "").split("\t")[0]: action for action in actions if action.text()}

    def settle(self):
        self.bot.waitUntil(lambda: self.tab is not None, timeout=20_000)
        for _ in range(2):  # a timer may start more
            self.bot.waitUntil(
                lambda: not any(work.busy for work in self.window.findChildren(Work)), timeout=20_000
            )
            self.bot.wait(1)

    def open(self, data, name="a.csv"):
        path = self.folder / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        with self.bot.waitSignal(self.window.diagnosed, timeout=20_000):
            self.window.open_path(path)
        self.settle()
        return path

    def picks(self, name):
        path = self._picked = str(self.folder / name)
        self._patch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (path, ""))
        self._patch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: ([path], ""))
        self._patch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (path, ""))
        self._patch.setattr(QFileDialog, "getExistingDirectory", lambda *_, **__: path)
        return self.folder / name

    def click(self, widget, point=None, modifier=Qt.KeyboardModifier.NoModifier):
        assert widget.isVisible() and widget.isEnabled()
        self.bot.mouseClick(widget, Qt.MouseButton.LeftButton, modifier, point or widget.rect().center())
        self.settle()

    def click_byte(self, view, place, **more):
        self.click(view, view.point_of(place).toPoint(), **more)

    def click_cell(self, row, column):
        grid = self.tab.views.table.grid
        self.click(grid.viewport(), grid.visualRect(grid.model().index(row, column)).center())

    def open_cell(self, row, column):
        self.click_cell(row, column)
        self.press("Return")

    def click_row(self, table, row):
        self.click(table.viewport(), table.visualRect(table.model().index(row, 1)).center())

    def tick(self, table, row):
        option = QStyleOptionViewItem()
        option.rect = table.visualRect(table.model().index(row, 0))
        option.features = QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator
        self.click(
            table.viewport(),
            table.style().subElementRect(QStyle.SubElement.SE_ItemViewItemCheckIndicator, option).center(),
        )

    def press(self, keys):
        if not QApplication.activePopupWidget():
            self.activate()
        key = QKeySequence(keys)[0]
        self.bot.keyClick(QApplication.focusWidget() or self.window, key.key(), key.keyboardModifiers())
        if self.tab:
            self.settle()

    def type(self, text):
        assert QApplication.focusWidget()  # or Qt would abort
        for letter in text:
            if letter.isascii():
                self.bot.keyClicks(QApplication.focusWidget(), letter)
            else:  # Qt's test library aborts on these
                event = QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, letter)
                QApplication.sendEvent(QApplication.focusWidget(), event)

    def pick_encoding(self, button, search):
        self.click(button)
        self.type(search)
        self.press("Return")

    def menu(self, text):
        action = next(
            action for action in self.window.findChildren(QAction) if action.text().replace("&", "") == text
        )
        assert action.isEnabled()
        action.trigger()

    def _noting(self, job_failed):
        """The window only remarks on a job that crashes, but that must fail a test."""

        def note(document, error):
            self.surprises += [] if isinstance(error, OSError | ContainerError) else [repr(error)]
            job_failed(document, error)

        return note

    def _answer(self):
        box = QApplication.activeModalWidget()
        if isinstance(box, FolderDialog):
            if self._picked:
                box.name.clear()
                box.location.setText(str(self.folder))
                self.bot.keyClicks(box.name, Path(self._picked).name)
            self.bot.keyClick(box.name, Qt.Key.Key_Return)
        if isinstance(box, QMessageBox):
            self.questions.append(box.text())
            buttons = {button.text().replace("&", ""): button for button in box.buttons()}
            if self.answers[:1] == ["Return"]:
                self.answers.pop(0)
                self.bot.keyClick(box.focusWidget() or box, Qt.Key.Key_Return)
                return
            if self.answers and self.answers[0] in buttons:
                self.bot.mouseClick(buttons[self.answers.pop(0)], Qt.MouseButton.LeftButton)
                return
        if isinstance(box, QMessageBox | QFileDialog):
            self.surprises.append(box.text() if isinstance(box, QMessageBox) else box.windowTitle())
            box.reject()


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / ".settings"))
    someone = User(qtbot, tmp_path, monkeypatch)
    yield someone
    unasked = someone.answers
    try:
        someone.leave()
    finally:
        someone._answering.stop()
    assert (someone.surprises, unasked) == ([], [])
