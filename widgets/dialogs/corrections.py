"""The user's last word on the selection: the right-click menu, and the corrector that drops down under it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QMenu

from mojiscope.engine.doors.deciding import Matches, Replacement, Spot, matches_of
from mojiscope.engine.doors.viewing import SourceError, Span
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.visible import with_signs
from mojiscope.engine.messages.window import dialogs, menus, notices, panes
from mojiscope.widgets.common.parts import caption, column, place_popup
from mojiscope.widgets.common.theme import raised_palette
from mojiscope.widgets.dialogs.replace_dialog import ReplaceDialog
from mojiscope.widgets.panels.corrector import Corrector
from mojiscope.widgets.panels.finder import Finder
from mojiscope.widgets.panels.views import Views

_LARGEST, _MOST_IN_A_MENU = 32 << 10, 6


class Corrections(QObject):
    said = Signal(object)
    copy_wanted = Signal()

    def __init__(self, views: Views, finder: Finder) -> None:
        super().__init__(views)
        self._views, self._finder = views, finder
        self._sheet, self._document = views.sheet, views.sheet.document
        views.menu_wanted.connect(self._show_menu)
        views.table.corrector.replace_wanted.connect(self._preview)
        finder.replace_wanted.connect(self._preview)

    def open(self, typing: bool = False) -> None:
        if self._views.shows_table:
            self._views.table.start(typing)
            return
        if not (found := self._selected()):
            start, end = self._sheet.selection
            too_much = dialogs.TOO_MUCH_SELECTED(kibibytes=_LARGEST >> 10)
            self.said.emit(too_much if end - start > _LARGEST else dialogs.SELECT_FIRST())
            return
        spot, use = found
        self._sheet.select(spot.span)
        popup, corrector = QFrame(self._views, Qt.WindowType.Popup), Corrector(self._document)
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        popup.setFrameShape(QFrame.Shape.StyledPanel)
        popup.setLayout(column(corrector))
        popup.resize(520, 290)
        corrector.done.connect(popup.close)
        corrector.replace_wanted.connect(self._preview)
        corrector.show_spot(with_signs(spot.after[:60]), spot, use)
        place_popup(popup, self._views.comparison.under(spot.span[0]))
        corrector.start(typing)

    def replace_all(self) -> None:
        found = self._selected()
        self._finder.replace(found[0].after if found and len(found[0].after.splitlines()) == 1 else "")

    def toggle_change(self) -> None:
        if change := self._document.change_in(self._sheet.selection):
            self._document.toggle(change)

    def _preview(self, old: str, new: str) -> None:
        document = self._document

        def show(matches: Matches) -> None:
            if matches.count:
                ReplaceDialog(self._views, self._sheet, matches).open()
            else:
                self.said.emit(notices.NO_MATCH(text=old))

        if old and old != new:
            reading, choices = document.reading, document.recipe.choices
            task = partial(matches_of, document.source, reading, choices, Replacement(old, new))
            document.work.start("replace", task, show, notices.SEARCHING())

    def _selected(self) -> tuple[Spot, Callable[[str], object]] | None:
        """With what puts a text in its place. One character stands for its change, or else its word."""
        sheet, document = self._sheet, self._document
        if self._views.shows_table:
            return self._views.table.selected()
        span: Span = sheet.selection
        if not span[0] < span[1] <= min(sheet.size, span[0] + _LARGEST):
            return None
        try:
            character = sheet.character_at(sheet.pane, span[0]).offsets
            if span[1] <= character[-1]:
                changes = sheet.passage(sheet.lead, *span).changes
                span = (changes[0].start, changes[0].end) if changes else sheet.word_at(sheet.lead, span[0])
            else:
                span = character[0], span[1]
            spot = Spot.at(document.source, document.reading, document.recipe.choices, span)
        except SourceError as error:
            document.fail(error)
            return None
        return spot, partial(document.correct, spot)

    def _show_menu(self, point: QPoint) -> None:
        document, menu = self._document, QMenu(self._views)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setPalette(raised_palette())
        if not self._views.shows_table and self._sheet.pane >= self._sheet.first_rival:
            menu.addAction(
                notices.USE_READING(), partial(document.choose, self._sheet.views[self._sheet.pane].reading)
            )
            menu.addSeparator()
        if found := self._selected():
            spot, use = found
            for option in spot.alternatives[:_MOST_IN_A_MENU]:
                title = menus.ALTERNATIVE(text=caption(option.text[:60]), sure=percent(option.confidence))
                action = menu.addAction(title, partial(use, option.text))
                action.setCheckable(option.text == spot.after)
                action.setChecked(True)
            menu.addSeparator()
            if typed := document.recipe.choices.hand_edits_in(spot.span):
                menu.addAction(
                    menus.REMOVE_CORRECTION(), lambda: document.decide(document.recipe.without(typed))
                )
            elif change := document.change_in(self._sheet.selection):
                toggle = menus.REJECT_CHANGE if document.recipe.choices.wants(change) else menus.ACCEPT_CHANGE
                menu.addAction(toggle(), partial(document.toggle, change))
        menu.addAction(menus.REPAIR_SELECTION(), lambda: self.open())
        menu.addAction(menus.TYPE_CORRECTION(), lambda: self.open(typing=True))
        menu.addAction(menus.REPLACE_ALL(), self.replace_all)
        menu.addSeparator()
        if self._views.shows_table and (at := (table := self._views.table).column) >= 0:
            menu.addAction(panes.REPAIR_COLUMN(), partial(table.choose_column, at))
            menu.addAction(
                panes.RESUME_COLUMN() if table.model.is_left(at) else panes.LEAVE_COLUMN(),
                partial(table.switch, at),
            )
            menu.addSeparator()
        menu.addAction(menus.COPY(), self.copy_wanted.emit)
        menu.popup(point)
