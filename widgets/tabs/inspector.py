"""One file's tab: the verdict, the text, and the panels under them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QPlainTextEdit, QSplitter, QTabBar, QTabWidget, QWidget

from mojiscope.engine.doors.viewing import Diagnosis, Landmark, Reading, Span, explanation_of
from mojiscope.engine.messages.visible import with_signs
from mojiscope.engine.messages.window import notices as say
from mojiscope.engine.messages.window import panels
from mojiscope.widgets.common.banner import Banner
from mojiscope.widgets.common.parts import ask, column, holding, show_folder
from mojiscope.widgets.dialogs.compose_dialog import ComposeDialog
from mojiscope.widgets.dialogs.corrections import Corrections
from mojiscope.widgets.dialogs.saver import Saver
from mojiscope.widgets.panels.changes_panel import ChangesPanel
from mojiscope.widgets.panels.details import Details
from mojiscope.widgets.panels.finder import Finder
from mojiscope.widgets.panels.jumps import Jumps
from mojiscope.widgets.panels.ranking_panel import RankingPanel
from mojiscope.widgets.panels.views import Views
from mojiscope.widgets.panes.sheet import Sheet
from mojiscope.widgets.state.batch import Batch, BatchRow
from mojiscope.widgets.state.document import Document
from mojiscope.widgets.state.package import Package
from mojiscope.widgets.tabs.advice import Advice

_HEIGHTS, _FIRST_ROWS = [400, 175], 4


class _RoomyTabs(QTabBar):
    """Qt's own cut the dots off an Ä. A style sheet would stop them following the appearance."""

    def tabSizeHint(self, index: int) -> QSize:
        return super().tabSizeHint(index) + QSize(0, 4)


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
        self.ranking, self.changes = RankingPanel(document), ChangesPanel(self.sheet)
        self.why = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.why.setAccessibleName(panels.WHY())
        self.panels = QTabWidget()
        self.panels.setTabBar(_RoomyTabs())
        self.panels.setDocumentMode(True)
        self.panels.setAccessibleName(panels.PANELS())
        for panel, title in (
            (self.ranking, panels.READINGS),
            (self.changes, panels.CHANGES),
            (self.why, panels.WHY),
        ):
            self.panels.addTab(panel, title())

        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.splitter.addWidget(holding(column(self.views, self.details, spacing=0, grow=self.views)))
        self.splitter.addWidget(self.panels)
        self.splitter.setStretchFactor(0, 1)
        self.splitter.setCollapsible(1, True)
        self.splitter.setSizes(_HEIGHTS)
        body = holding(column(self.splitter))
        self.setLayout(column(self.banner, body, spacing=0, grow=body))

        self._advice = Advice(
            document,
            package,
            {
                say.GUESS: document.guess,
                say.UNDO: document.undo,
                say.WHY: partial(self.show_panel, self.why),
                say.REVIEW: partial(self.show_panel, self.changes),
                say.SHOW_WHERE: partial(self.jumps.to_damage, True),
                say.USE_READING: lambda: document.choose(document.chosen),
                say.SAVE_COPY: self.saver.save_copy,
                say.SAVE_AS_SET: self.saver.save_as_set,
                say.SAVE_PACKAGE: self.saver.save_as_set,
                say.SAVE_FOR_EXCEL: self.saver.save_for_excel,
                say.COPY_TEXT: self.saver.copy_repaired,
                say.OPEN_FOLDER: self._open_folder,
                say.CHECK_WHOLE_FILE: partial(document.when_checked, bool),
                say.RELOAD: self.reload,
            },
        )
        self._explained: Diagnosis | None = None
        self._placed: Span = (0, 0)
        self.followed_for: tuple[Batch, BatchRow] | None = None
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
        self._refresh()

    @property
    def inspector(self) -> "Inspector":
        return self

    def follow_for(self, batch: Batch, row: BatchRow) -> None:
        self.followed_for = batch, row
        batch.follow(row, self.document)

    def may_close(self) -> bool:
        if self.document.work.is_running("save"):
            return bool(ask(self, say.STILL_SAVING(name=self.title), say.STOP_SAVING))
        return not self.document.has_unsaved_choices or bool(
            ask(self, say.CHOICES_UNSAVED(name=self.title), say.DISCARD)
        )

    def shut(self) -> None:
        self.document.close()

    def reload(self) -> None:
        if self.may_close():
            self.document.load()

    def set_look(self, zoom: int, show_hex: bool) -> None:
        self.comparison.set_look(zoom, show_hex)
        self.views.table.grid.set_zoom(zoom)

    def focus_text(self) -> None:
        self.views.focus()

    def show_panel(self, panel: QWidget) -> None:
        self.panels.setCurrentWidget(panel)
        if not self.splitter.sizes()[1]:
            self.splitter.setSizes(_HEIGHTS)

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

    def _open_folder(self) -> None:
        if saved := self.document.saved_to:
            show_folder(saved.parent)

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
            self.sheet.select(self._placed)
        if (survey := self.document.findings.survey) and survey.damaged_cells:
            self.jumps.aim_at(Landmark.DAMAGE)

    def _refresh(self) -> None:
        document = self.document
        self.splitter.setVisible(document.ready and document.source.size > 0)
        count = document.findings.changes
        self.panels.setTabText(
            self.panels.indexOf(self.changes), panels.SO_MANY_CHANGES(count) if count else panels.CHANGES()
        )
        if (diagnosis := document.diagnosis) and diagnosis is not self._explained:
            self._explained = diagnosis
            self.why.setPlainText("\n".join(map(with_signs, explanation_of(diagnosis))))
        self._say()
        self.changed.emit()

    def _say(self) -> None:
        notice = self._advice.notice()
        if scripts := sorted(self.sheet.scripts_without_a_font):
            notice = replace(notice, notes=[*notice.notes, say.NO_FONT(scripts=", ".join(scripts))])
        self.banner.say(notice)
