"""The hex view and the panes side by side: before, after, and any rivals."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from mojiscope.engine.doors.viewing import UTF_8, Reading, Verdict, as_garbled
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.window import panes as say
from mojiscope.widgets.common.parts import label, row, tool
from mojiscope.widgets.common.pickers import EncodingPicker
from mojiscope.widgets.common.theme import fixed_font
from mojiscope.widgets.panes.cell import line_height
from mojiscope.widgets.panes.heading import Heading
from mojiscope.widgets.panes.hex_view import HexView
from mojiscope.widgets.panes.marks import Role
from mojiscope.widgets.panes.scrolling import DamageMap, ScrollBar, SideScrollBar
from mojiscope.widgets.panes.sheet import Sheet, View
from mojiscope.widgets.panes.text_pane import Gutter, TextPane
from mojiscope.widgets.state.open_file import WORTH_A_PANE

MOST_PANES = 6
_FIRST_PANE_COLUMN, _WIDE = 2, 1700
_USUAL_PANES, _FEW_OFFERS = 3, 0.1

Titled = tuple[str, View]


class Comparison(QWidget):
    settled = Signal()
    """The rows in view are known."""
    menu_wanted = Signal(object)
    compose_wanted = Signal(object)
    """With the function that takes the composed reading."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self.sheet, self._document = sheet, sheet.document
        self._rivals: list[Reading] | None = None
        """Those that the user has set. None follows the ranking."""
        self._closed: set[Role] = set()
        self.hex, self._gutter = HexView(sheet), Gutter(sheet)
        self.scroll_bar, self.side_bar, self.map = ScrollBar(sheet), SideScrollBar(sheet), DamageMap(sheet)
        self.panes = [TextPane(sheet, pane) for pane in range(MOST_PANES)]
        self.headings = [Heading(pane) for pane in range(MOST_PANES)]
        self._hex_heading = label(say.BYTES(), faint=True)
        self._hex_heading.setIndent(8)
        self.add_button = tool("+", say.ADD_PANE(), self.add_pane)
        self.close_buttons = [
            tool("×", say.CLOSE_PANE(number=pane + 1), partial(self.close_pane, pane))
            for pane in range(MOST_PANES)
        ]

        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.addWidget(self._hex_heading, 0, 0)
        self._grid.addWidget(self.hex, 1, 0, 2, 1)
        self._grid.addWidget(self._gutter, 1, 1)
        for pane, (heading, close) in enumerate(zip(self.headings, self.close_buttons, strict=True)):
            heading.clicked.connect(partial(self.pick_encoding, pane))
            self._grid.addLayout(row(heading, close, spacing=0, grow=heading), 0, _FIRST_PANE_COLUMN + pane)
            self._grid.addWidget(self.panes[pane], 1, _FIRST_PANE_COLUMN + pane)
        self._grid.addWidget(self.side_bar, 2, _FIRST_PANE_COLUMN, 1, MOST_PANES)
        self._grid.addWidget(self.add_button, 0, _FIRST_PANE_COLUMN + MOST_PANES)
        self._grid.addLayout(row(self.map, self.scroll_bar, spacing=0), 1, _FIRST_PANE_COLUMN + MOST_PANES)
        for view in (self.hex, *self.panes):
            view.menu_wanted.connect(self.menu_wanted)

        # Several moves in one turn of the event loop are laid out once.
        self._settling = QTimer(self, singleShot=True, interval=0)
        self._settling.timeout.connect(self._settle)
        sheet.moved.connect(self._settling.start)
        self._document.changed.connect(self._refresh)
        self._refresh()

    @property
    def lead(self) -> TextPane:
        return self.panes[self.sheet.lead]

    def under(self, place: int) -> QPoint:
        """Just below that byte's character, on the screen."""
        point = self.lead.point_of(place).toPoint() + QPoint(-12, line_height(self.sheet.font) // 2)
        return self.lead.mapToGlobal(point)

    def set_look(self, zoom: int, show_hex: bool) -> None:
        self.sheet.font = fixed_font(zoom)
        self.hex.setVisible(show_hex)
        self._hex_heading.setVisible(show_hex)
        self._refresh()
        self.sheet.lay_out_again()

    def add_pane(self) -> None:
        shown = self._shown_rivals
        if len(self.sheet.views) == MOST_PANES:
            return
        if self._closed:
            self._closed.pop()
            self._refresh()
        elif more := [rival for rival in self._ranked_rivals() if rival not in shown]:
            self._document.when_paged(more[0], lambda: self._set_rivals([*shown, more[0]]))
        else:
            EncodingPicker(
                self.add_button, lambda encoding: self._set_rivals([*shown, Reading.plain(encoding)])
            )

    def close_pane(self, pane: int | None = None) -> None:
        """With none named, the one that the user is in, or else the last."""
        others = [at for at in range(len(self.sheet.views)) if at != self.sheet.lead]
        pane = self.sheet.pane if pane is None else pane
        if others:
            pane = pane if pane in others else others[-1]
            self._closed |= {self.sheet.views[pane].role} - {Role.RIVAL}
            self._set_rivals(
                [rival for at, rival in enumerate(self._shown_rivals, self.sheet.first_rival) if at != pane]
            )

    def pick_encoding(self, pane: int | None = None) -> None:
        use = partial(self._set, pane := self.sheet.lead if pane is None else pane)
        EncodingPicker(
            self.headings[pane],
            lambda encoding: use(Reading.plain(encoding)),
            lambda: self.compose_wanted.emit(use),
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.hex.columns = 16 if self.width() >= _WIDE else 8
        self.hex.updateGeometry()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.PaletteChange:
            self.sheet.lay_out_again()

    @property
    def _shown_rivals(self) -> list[Reading]:
        return [view.reading for view in self.sheet.views if view.role is Role.RIVAL]

    def _set(self, pane: int, reading: Reading) -> None:
        if pane >= self.sheet.first_rival:
            rivals = enumerate(self._shown_rivals, self.sheet.first_rival)
            self._set_rivals([reading if at == pane else rival for at, rival in rivals])
        else:
            self._document.choose(reading)

    def _set_rivals(self, rivals: list[Reading]) -> None:
        self._rivals = rivals
        self._refresh()

    def _settle(self) -> None:
        if self.isVisible():
            self.scroll_bar.follow()
            self.side_bar.follow()
            for pane in self.panes[: len(self.sheet.views)]:
                pane.setAccessibleDescription(pane.text)
            self.settled.emit()

    def _refresh(self) -> None:
        chosen = self._views()[:MOST_PANES] if self._document.ready else []
        self.sheet.show_views([view for _, view in chosen])
        for pane, heading in enumerate(self.headings):
            shown = pane < max(1, len(chosen))
            self._grid.setColumnStretch(_FIRST_PANE_COLUMN + pane, shown)
            heading.setVisible(shown)
            self.panes[pane].setVisible(shown)
            self.close_buttons[pane].setVisible(shown and pane != self.sheet.lead)
        for heading, pane_view, (role, view) in zip(self.headings, self.panes, chosen, strict=False):
            heading.name(role, view)
            pane_view.setAccessibleName(role)
        self.add_button.setEnabled(len(chosen) < MOST_PANES)
        self.hex.updateGeometry()
        self._gutter.updateGeometry()

    def _views(self) -> list[Titled]:
        own, ranked = self._own_views(), self._ranked_rivals()
        likely = [rival for rival in ranked if rival.confidence >= WORTH_A_PANE][: _USUAL_PANES - len(own)]
        return own + [
            (
                say.RIVAL(sure=percent(rival.confidence)) if rival in ranked else say.FOR_COMPARISON(),
                View(Role.RIVAL, rival),
            )
            for rival in (likely if self._rivals is None else self._rivals)
        ]

    def _own_views(self) -> list[Titled]:
        document = self._document
        reading, recipe, findings = document.reading, document.recipe, document.findings
        verdict = document.diagnosis.verdict if document.diagnosis else None
        encoding, lead = reading.sections[0].encoding, View(Role.LEAD, reading, recipe.choices)
        before = say.BEFORE(), View(Role.BEFORE, reading.as_it_stands)
        if document.offers_a_table or (
            self._has_many_offers and (findings.answers.open or not findings.queue)
        ):
            bold = View(Role.SUGGESTED, reading.guessing, replace(recipe.choices, all_doubtful=True))
            views = [(say.SO_FAR(), lead), (say.WITH_SUGGESTIONS(), bold)]
            if findings.survey and findings.survey.repairs:
                views.insert(0, before)
        elif (
            recipe.choices
            or recipe.columns
            or (findings.changes if findings.survey else reading is not reading.as_it_stands)
        ):
            views = [before, (say.AFTER(), lead)]
        elif verdict is Verdict.NOT_TEXT:
            views = [(say.NOT_TEXT(), lead)]
        else:
            views = [
                (say.YOUR_CHOICE() if recipe.reading else say.BEST(sure=percent(reading.confidence)), lead)
            ]
            if verdict in (Verdict.LEGACY, Verdict.DAMAGED) and encoding is not UTF_8 and encoding.unit == 1:
                views.insert(0, (say.AS_OTHERS_SHOW_IT(), View(Role.BEFORE, as_garbled(reading))))
        return [(title, view) for title, view in views if view.role not in self._closed]

    @property
    def _has_many_offers(self) -> bool:
        """A few among many sure repairs are better seen in the queue than in a pane."""
        survey = self._document.findings.survey
        return bool(survey and survey.offers > _FEW_OFFERS * survey.repairs)

    def _ranked_rivals(self) -> list[Reading]:
        diagnosis, chosen = self._document.diagnosis, self._document.chosen
        taken = chosen.sections, chosen.as_it_stands.sections
        return [
            reading for reading in (diagnosis.readings if diagnosis else ()) if reading.sections not in taken
        ]
