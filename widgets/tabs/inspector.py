"""One file's tab: the verdict, the text, and the panels under them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mojiscope.engine.doors.deciding import Substituted
from mojiscope.engine.doors.viewing import Landmark, Reading, Span
from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.window import notices as say
from mojiscope.engine.messages.window import panels, queue
from mojiscope.widgets.common.banner import Banner
from mojiscope.widgets.common.parts import ask, column, holding, row
from mojiscope.widgets.common.work import do_nothing
from mojiscope.widgets.dialogs.compose_dialog import ComposeDialog
from mojiscope.widgets.dialogs.corrections import Corrections
from mojiscope.widgets.dialogs.saver import Saver
from mojiscope.widgets.panels.changes_panel import ChangesPanel
from mojiscope.widgets.panels.details import Details
from mojiscope.widgets.panels.drawer import Drawer
from mojiscope.widgets.panels.finder import Finder
from mojiscope.widgets.panels.jumps import Jumps
from mojiscope.widgets.panels.letters_panel import LettersPanel
from mojiscope.widgets.panels.paste_editor import LONGEST_EDITED, PasteEditor
from mojiscope.widgets.panels.queue_panel import QueuePanel
from mojiscope.widgets.panels.ranking_panel import RankingPanel
from mojiscope.widgets.panels.views import Views
from mojiscope.widgets.panels.why_panel import WhyPanel
from mojiscope.widgets.panes.sheet import Sheet
from mojiscope.widgets.state.document import Document
from mojiscope.widgets.state.listing import BatchRow, Listing
from mojiscope.widgets.state.package import Package
from mojiscope.widgets.tabs.advice import Advice, Scene

_FIRST_ROWS = 4


class Inspector(QWidget):
    changed = Signal()
    said = Signal(object)

    def __init__(self, document: Document, package: Package | None = None) -> None:
        """With a `package`, the document is one of its parts."""
        super().__init__()
        document.setParent(self)
        document.confirm = lambda risk: bool(ask(self, risk, say.CHANGE_ANYWAY, detail=say.MAY_BREAK()))
        self._package, self.work = package, document.work
        self.document, self.sheet = document, Sheet(document)
        self.title, self.path = document.name, document.path
        self.banner, self.finder = (
            Banner(document.work, *[package.work] if package else []),
            Finder(self.sheet),
        )
        self.jumps = Jumps(self.sheet, self.finder)
        self.views = Views(self.sheet, self.finder, self.jumps)
        self.comparison, self.details = self.views.comparison, Details(self.sheet)
        self.saver, self.corrections = Saver(self, self.sheet, package), Corrections(self.views, self.finder)
        self.ranking, self.changes = RankingPanel(self.sheet), ChangesPanel(self.sheet)
        self.queue, self.why = QueuePanel(self.sheet), WhyPanel(document)
        titles = {
            self.queue: queue.TITLE(),
            self.changes: panels.CHANGES(),
            self.ranking: panels.READINGS(),
            self.why: panels.WHY(),
        }
        self.letters = LettersPanel(self.sheet)
        self.splitter = Drawer(
            holding(row(self.views, self.letters, spacing=0, grow=self.views)), titles, self.details
        )
        text = document.pasted_text
        self.editor = PasteEditor(document, text) if text and len(text) <= LONGEST_EDITED else None
        body = holding(column(*filter(None, [self.editor]), self.splitter, spacing=0, grow=self.splitter))
        self.setLayout(column(self.banner, body, spacing=0, grow=body))

        self._advice = Advice(document, package, self._steps())
        self._placed: Span = (0, 0)
        self.followed_for: tuple[Listing, BatchRow] | None = None
        self._connect()
        self._refresh()

    def _steps(self) -> dict[Message, Callable[[], object]]:
        document = self.document
        return {
            say.WHY: partial(self.show_panel, self.why),
            say.STILL_WRONG: self.doubt,
            say.REVIEW: self.review,
            say.TAKE_TABLE: document.guess,
            say.REVIEW_LETTERS: self.letters.open,
            say.ACCEPT_ALL: document.accept_all,
            say.DECODE: self.editor.decode_codes if self.editor else do_nothing,
            say.SHOW_WHERE: partial(self.jumps.to_damage, True),
            say.USE_READING: lambda: document.choose(document.chosen),
            say.SAVE_COPY: self.saver.save_copy,
            say.SAVE_AS_SET: self.saver.save_as_set,
            say.SAVE_REPAIRED: self.saver.save_as_set,
            say.SAVE_SCRIPT: self.saver.save_as_set,
            say.SAVE_FOR_EXCEL: self.saver.save_for_excel,
            say.COPY_TEXT: self.saver.copy_repaired,
            say.CHECK_WHOLE_FILE: partial(document.when_checked, do_nothing),
            say.RELOAD: self.reload,
        }

    def _connect(self) -> None:
        document, package = self.document, self._package
        document.diagnosed.connect(self._offer_readings)
        self.splitter.toggled.connect(self._say)
        self.letters.toggled.connect(self._say)
        self.views.table.tabled.surveyed.connect(self._say)
        self.queue.finished.connect(self.focus_text)  # or one key too many would change the last answer
        document.changed.connect(self._refresh)
        document.refused.connect(partial(ask, self))
        document.focused.connect(self._focus)
        document.work.progressed.connect(self._say)
        self.comparison.settled.connect(self._say)
        self.comparison.compose_wanted.connect(self.compose)
        self.changes.report_wanted.connect(self.saver.save_report)
        self.corrections.copy_wanted.connect(self.copy)
        self.finder.closed.connect(self.focus_text)
        for part in (document, self.views, self.finder, self.saver, self.corrections):
            part.said.connect(self.said)
        if package:
            package.changed.connect(self._say)

    @property
    def inspector(self) -> "Inspector":
        return self

    def follow_for(self, batch: Listing, listed: BatchRow) -> None:
        self.followed_for = batch, listed
        batch.follow(listed, self.document)

    def may_close(self, again: Callable[[], object]) -> bool:
        return self.saver.may_close(again)

    def shut(self) -> None:
        self.document.close()

    def reload(self) -> None:
        if self.may_close(self.reload):
            self.said.emit(None)
            self.document.load()

    def set_look(self, zoom: int, show_hex: bool) -> None:
        self.comparison.set_look(zoom, show_hex)
        self.views.table.grid.set_zoom(zoom)

    def focus_text(self) -> None:
        self.views.focus()

    def show_panel(self, panel: QWidget) -> None:
        self.splitter.open(panel)

    def review(self) -> None:
        if isinstance(self.document.letter_table, Substituted) and not self.document.findings.answers.open:
            self.letters.open()
            return
        self.show_panel(self.queue)
        self.queue.setFocus()

    def doubt(self) -> None:
        self.show_panel(self.ranking)
        self.ranking.doubt()

    def copy(self) -> None:
        if self.views.shows_table and (found := self.views.table.selected()):
            self.saver.put_on_clipboard(found[0].after)
        else:
            self.saver.copy_selection()

    def pick_encoding(self) -> None:
        self.views.show_table(False)
        self.comparison.pick_encoding()

    def compose(self, use: Callable[[Reading], object]) -> None:
        ComposeDialog(self, self.sheet, use)

    def _offer_readings(self) -> None:
        if self.document.is_unclear and not (self.splitter.opened or self.document.letter_table):
            self.show_panel(self.ranking)

    def _focus(self, place: Span | None) -> None:
        """Goes to the first place that matters, unless the user has already gone somewhere."""
        if self.isVisible() and self.window().focusWidget() in (None, self, *self.comparison.panes):
            self.focus_text()
        if not place or self.sheet.selection != self._placed:
            return
        if not self._placed[0] == place[0] < self._placed[1]:
            first = self.sheet.character_at(self.sheet.lead, place[0]).offsets
            self._placed = (place[0], max(first[-1], place[0] + 1))
            is_near_the_top = self.sheet.row_from(place[0], -_FIRST_ROWS) == 0
            self.sheet.scroll_to(0 if is_near_the_top else self.sheet.row_from(place[0], -1))
            self.details.unasked = self._placed
            self.sheet.select(self._placed)
        if (survey := self.document.findings.survey) and survey.damaged_cells:
            self.jumps.aim_at(Landmark.DAMAGE)

    def _refresh(self) -> None:
        document = self.document
        self.splitter.setVisible(document.ready and document.source.size > 0)
        tabs, changes, waiting = (
            self.splitter.tabs,
            document.findings.changes,
            document.findings.answers.open_places,
        )
        tabs[self.changes].setText(panels.SO_MANY_CHANGES(changes) if changes else panels.CHANGES())
        tabs[self.queue].setText(queue.SO_MANY(waiting) if waiting else queue.TITLE())
        self._say()
        self.changed.emit()

    def _say(self) -> None:
        columns = self.views.table.tabled.columns
        garbled = sum(found.is_damaged for found in columns.columns) if columns else 0
        codes = self.editor.codes if self.editor else []
        scene = Scene(garbled, self.splitter.opened is self.queue, not self.letters.isHidden(), codes)
        notice = self._advice.notice(scene)
        if scripts := sorted(self.sheet.scripts_without_a_font):
            notice = replace(notice, notes=[*notice.notes, say.NO_FONT(scripts=", ".join(scripts))])
        self.banner.say(notice)
