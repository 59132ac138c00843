"""Every command of the window, with its menu, its shortcut and when it applies."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from mojiscope.engine.messages.locales import LOCALES
from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.window import menus as say
from mojiscope.widgets.common.parts import caption
from mojiscope.widgets.common.theme import APPEARANCES
from mojiscope.widgets.frame.language import SYSTEM
from mojiscope.widgets.frame.workspace import Workspace

if TYPE_CHECKING:
    from mojiscope.widgets.tabs.inspector import Inspector

Key = QKeySequence.StandardKey
Shortcut = str | QKeySequence.StandardKey


class Menus:
    def __init__(self, window: Workspace) -> None:
        self._window = window
        self._conditions: dict[QAction, Callable[[], object]] = {}
        for title, fill in {
            say.FILE: self._file,
            say.EDIT: self._edit,
            say.GO: self._go,
            say.VIEW: self._view,
            say.HELP: self._help,
        }.items():
            self._menu = window.menuBar().addMenu(title())
            fill()

    def refresh(self) -> None:
        for action, applies in self._conditions.items():
            action.setEnabled(bool(applies()))

    def _file(self) -> None:
        window, on_text = self._window, self._on_text
        self._add(say.OPEN, window.choose_files, Key.Open)
        self._add(say.OPEN_FOLDER, window.choose_folder, "Ctrl+Shift+O")
        self._add(say.CONNECT, window.choose_database)
        recent = self._menu.addMenu(say.OPEN_RECENT())
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        self._add(
            say.RELOAD, lambda: window.tab and window.tab.reload(), Key.Refresh, applies=lambda: window.tab
        )
        self._menu.addSeparator()
        self._add(say.SAVE, window.save, Key.Save, applies=lambda: window.can_save)
        on_text(say.SAVE_FOR_EXCEL, lambda tab: tab.saver.save_for_excel())
        on_text(say.EXPORT, lambda tab: tab.saver.export(), "Ctrl+E", Key.SaveAs)
        on_text(say.SAVE_REPORT, lambda tab: tab.saver.save_report())
        self._menu.addSeparator()
        on_text(say.SAVE_RECIPE, lambda tab: tab.saver.save_recipe())
        self._add(say.APPLY_RECIPE, window.apply_recipe, applies=lambda: window.can_save)
        recipes = self._menu.addMenu(say.RECENT_RECIPES())
        recipes.aboutToShow.connect(partial(self._list_recipes, recipes))
        self._conditions[recipes.menuAction()] = lambda: window.can_save and window.preferences.recent_recipes
        self._menu.addSeparator()
        self._add(
            say.CLOSE,
            lambda: window.close_tab(window.tabs.currentIndex()),
            Key.Close,
            applies=lambda: window.tab,
        )
        self._add(say.QUIT, window.close, Key.Quit, "Ctrl+Q")

    def _edit(self) -> None:
        on_text = self._on_text
        on_text(say.REVIEW, lambda tab: tab.review(), "Ctrl+Return")
        on_text(say.STILL_WRONG, lambda tab: tab.doubt())
        on_text(
            say.GUESS,
            lambda tab: tab.document.guess(),
            "Ctrl+Shift+Return",
            applies=lambda tab: tab.document.can_guess,
        )
        self._add(say.UNDO, self._window.undo, Key.Undo, applies=lambda: self._window.can_undo)
        on_text(
            say.REDO, lambda tab: tab.document.redo(), Key.Redo, applies=lambda tab: tab.document.can_redo
        )
        self._menu.addSeparator()
        on_text(say.REPAIR_SELECTION, lambda tab: tab.corrections.open(), "Ctrl+Shift+R")
        on_text(say.TYPE_CORRECTION, lambda tab: tab.corrections.open(typing=True), "F2")
        on_text(say.REPLACE_ALL, lambda tab: tab.corrections.replace_all(), "Ctrl+Shift+H", Key.Replace)
        on_text(say.TOGGLE_CHANGE, lambda tab: tab.corrections.toggle_change(), "Ctrl+T")
        on_text(
            say.ACCEPT_DOUBTFUL,
            lambda tab: tab.document.accept_doubtful(),
            applies=lambda tab: tab.document.has_doubts,
        )
        self._menu.addSeparator()
        on_text(say.COPY, lambda tab: tab.copy(), Key.Copy)
        on_text(say.COPY_REPAIRED, lambda tab: tab.saver.copy_repaired(), "Ctrl+Shift+C")
        self._add(say.PASTE, self._window.paste, Key.Paste)
        on_text(
            say.SELECT_ALL, lambda tab: tab.sheet.select((0, tab.sheet.size), reveal=False), Key.SelectAll
        )
        self._menu.addSeparator()
        on_text(say.PICK_ENCODING, lambda tab: tab.pick_encoding(), "Ctrl+K")
        on_text(say.COMPOSE, lambda tab: tab.compose(tab.document.choose), "Ctrl+Shift+K")

    def _go(self) -> None:
        on_text = self._on_text
        on_text(say.FIND, lambda tab: tab.finder.find_text(), Key.Find)
        on_text(say.FIND_BYTES, lambda tab: tab.finder.find_bytes(), "Ctrl+Shift+F")
        on_text(say.FIND_NEXT, lambda tab: tab.finder.search(), Key.FindNext)
        on_text(say.FIND_PREVIOUS, lambda tab: tab.finder.search(False), Key.FindPrevious)
        on_text(say.GO_TO_LINE, lambda tab: tab.finder.go_to_line(), "Ctrl+L")
        on_text(say.GO_TO_OFFSET, lambda tab: tab.finder.go_to_offset(), "Ctrl+Shift+L")
        self._menu.addSeparator()
        on_text(say.NEXT_DIFFERENCE, lambda tab: tab.jumps.to_difference(True), "F7")
        on_text(say.PREVIOUS_DIFFERENCE, lambda tab: tab.jumps.to_difference(False), "Shift+F7")
        on_text(say.NEXT_DAMAGE, lambda tab: tab.jumps.to_damage(True), "F8")
        on_text(say.PREVIOUS_DAMAGE, lambda tab: tab.jumps.to_damage(False), "Shift+F8")
        on_text(say.NEXT_UNREADABLE, lambda tab: tab.jumps.to_unreadable(True), "F9")
        on_text(say.PREVIOUS_UNREADABLE, lambda tab: tab.jumps.to_unreadable(False), "Shift+F9")
        self._menu.addSeparator()
        self._add(say.NEXT_TAB, partial(self._window.step_tab, 1), Key.NextChild)
        self._add(say.PREVIOUS_TAB, partial(self._window.step_tab, -1), Key.PreviousChild)

    def _view(self) -> None:
        window, on_text = self._window, self._on_text
        on_text(
            say.TABLE_OR_TEXT,
            lambda tab: tab.views.show_table(not tab.views.shows_table),
            "Ctrl+Shift+T",
            applies=lambda tab: tab.document.table_syntax,
        )
        on_text(say.ONLY_DAMAGED, lambda tab: tab.views.only_damaged.click(), "Ctrl+Shift+D")
        on_text(say.WRAP, lambda tab: tab.views.wrap.click(), "Ctrl+Shift+J")
        self._menu.addSeparator()
        on_text(say.READINGS, lambda tab: tab.show_panel(tab.ranking), "Ctrl+1")
        on_text(say.CHANGES, lambda tab: tab.show_panel(tab.changes), "Ctrl+2")
        on_text(say.WHY, lambda tab: tab.show_panel(tab.why), "Ctrl+3")
        self._menu.addSeparator()
        on_text(say.ADD_PANE, lambda tab: tab.comparison.add_pane(), "Ctrl+\\")
        on_text(say.CLOSE_PANE, lambda tab: tab.comparison.close_pane(), "Ctrl+Shift+W")
        hex_view = self._add(say.HEX, window.toggle_hex, "Ctrl+B")
        hex_view.setCheckable(True)
        hex_view.setChecked(window.preferences.show_hex)
        self._menu.addSeparator()
        self._add(say.ZOOM_IN, partial(window.zoom, 1), Key.ZoomIn, "Ctrl+=")
        self._add(say.ZOOM_OUT, partial(window.zoom, -1), Key.ZoomOut)
        self._add(say.ACTUAL_SIZE, partial(window.zoom, 0), "Ctrl+0")
        self._languages(self._menu.addMenu(say.LANGUAGE()))
        self._menu = self._menu.addMenu(say.APPEARANCE())
        group = QActionGroup(self._menu)
        for appearance, title in zip(APPEARANCES, (say.SYSTEM, say.LIGHT, say.DARK), strict=True):
            action = group.addAction(self._add(title, partial(window.set_appearance, appearance)))
            action.setCheckable(True)
            action.setChecked(appearance == window.preferences.appearance)

    def _languages(self, menu: QMenu) -> None:
        """Each is named in its own words, so that its speakers find it from any other."""
        group = QActionGroup(menu)
        names = {SYSTEM: say.SYSTEM_LANGUAGE()} | {code: locale.name for code, locale in LOCALES.items()}
        for choice, name in names.items():
            action = group.addAction(menu.addAction(name, partial(self._window.set_language, choice)))
            action.setCheckable(True)
            action.setChecked(choice == self._window.preferences.language)

    def _help(self) -> None:
        self._add(say.MANUAL, self._window.show_manual, "F1", Key.HelpContents)
        self._add(say.ABOUT, self._window.about)

    def _add(
        self,
        text: Message,
        run: Callable[[], object],
        *keys: Shortcut,
        applies: Callable[[], object] | None = None,
    ) -> QAction:
        action = self._menu.addAction(text())
        sequences = [
            sequence
            for key in keys
            for sequence in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
        ]
        action.setShortcuts(list(dict.fromkeys(sequences)))
        action.triggered.connect(lambda: run())
        if applies:
            self._conditions[action] = applies
        return action

    def _on_text(
        self,
        text: Message,
        run: Callable[["Inspector"], Any],
        *keys: Shortcut,
        applies: Callable[["Inspector"], object] = lambda tab: True,
    ) -> None:
        def if_ready(function: Callable[["Inspector"], object]) -> object:
            tab = self._window.inspector
            return tab and tab.document.ready and function(tab)

        self._add(text, partial(if_ready, run), *keys, applies=partial(if_ready, applies))

    def _list_recent(self, menu: QMenu) -> None:
        window = self._window
        menu.clear()
        for path in window.preferences.recent:
            menu.addAction(caption(path), partial(window.open_path, path))
        menu.addSeparator()
        menu.addAction(say.CLEAR_RECENT(), window.clear_recent).setEnabled(bool(window.preferences.recent))

    def _list_recipes(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.preferences.recent_recipes:
            menu.addAction(
                f"{caption(path.name)}\t{caption(path.parent.name)}", partial(self._window.apply_recipe, path)
            )
