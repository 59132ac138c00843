"""The text or the table, under the bar that says which is shown and how."""

from bisect import bisect_left
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QWidget

from mojiscope.engine.doors.viewing import Verdict
from mojiscope.engine.messages.window import panes as say
from mojiscope.widgets.common.parts import button, column, label, row, tick_box
from mojiscope.widgets.common.theme import SWITCH_STYLE
from mojiscope.widgets.panels.table_view import TableView
from mojiscope.widgets.panes.comparison import Comparison
from mojiscope.widgets.panes.sheet import Sheet

_TOO_WIDE_FOR_PANES, _COUNTED_AT_ONCE = 5, 4 << 20
_MOST_COLUMNS = 300
"""More are probably one endless line."""


class Views(QWidget):
    menu_wanted = Signal(object)
    said = Signal(object)

    def __init__(self, sheet: Sheet, finder: QWidget, jumps: QWidget) -> None:
        super().__init__()
        self.sheet, self._document = sheet, sheet.document
        self.text_button = button(say.TEXT(), partial(self.show_table, False))
        self.table_button = button(say.TABLE(), partial(self.show_table, True))
        group = QButtonGroup(self)
        for switch in (self.text_button, self.table_button):
            switch.setCheckable(True)
            switch.setStyleSheet(SWITCH_STYLE)
            group.addButton(switch)
        self.only_damaged = tick_box(say.ONLY_DAMAGED_LINES(), self._filter)
        self.wrap, self.count = tick_box(say.WRAP(), sheet.wrap), label(faint=True)
        self.wrap.setChecked(True)
        self.comparison, self.table = Comparison(sheet), TableView(sheet)
        bar = row(
            row(self.text_button, self.table_button, spacing=0),
            self.only_damaged,
            self.wrap,
            self.count,
            None,
            jumps,
            spacing=14,
        )
        bar.setContentsMargins(6, 3, 4, 3)
        both = column(self.comparison, self.table)
        self.setLayout(column(bar, finder, both, spacing=0, grow=both))

        self._is_new = True
        self.comparison.menu_wanted.connect(self.menu_wanted)
        self.table.grid.menu_wanted.connect(self.menu_wanted)
        self.table.unfiltered.connect(self.only_damaged.click)
        self.table.tabled.refused.connect(self._refuse)
        self.table.tabled.reshaped.connect(self._count)
        self.table.tabled.surveyed.connect(self._count)
        sheet.filtered.connect(self._follow_filter)
        self._document.changed.connect(self._refresh)
        self._document.diagnosed.connect(self._choose_first_view)
        self.show_table(False)

    @property
    def shows_table(self) -> bool:
        return not self.table.isHidden()

    def focus(self) -> None:
        (self.table if self.shows_table else self.comparison.lead).setFocus()

    def show_table(self, shown: bool) -> None:
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        (self.table_button if shown else self.text_button).setChecked(True)
        self.sheet.is_hidden = shown
        self.comparison.setVisible(not shown)
        self.table.setVisible(shown)
        self.wrap.setVisible(not shown)
        self.only_damaged.setText(say.ONLY_DAMAGED_ROWS() if shown else say.ONLY_DAMAGED_LINES())
        self.table.tabled.want(shown)
        self._filter(self.only_damaged.isChecked())
        self._count()
        if shown:
            self.table.follow(again=True)
        elif self.sheet.size:
            self.sheet.select(self.sheet.selection)
        if had_focus:
            self.focus()

    def _choose_first_view(self) -> None:
        """Where the bytes leave a doubt, the readings side by side come first."""
        document, diagnosis = self._document, self._document.diagnosis
        if not self._is_new or not diagnosis:
            return
        self._is_new = False
        if (table := document.table_syntax) and len(table.names) <= _MOST_COLUMNS:
            self.wrap.setChecked(False)
            self.sheet.wrap(False)
            is_wide = len(table.names) >= _TOO_WIDE_FOR_PANES or document.is_a_sheet
            if (
                is_wide
                and document.source.size <= _COUNTED_AT_ONCE
                and diagnosis.verdict is not Verdict.AMBIGUOUS
            ):
                self.show_table(True)

    def _refresh(self) -> None:
        for switch in (self.text_button, self.table_button):
            switch.setVisible(self._document.table_syntax is not None or self.shows_table)

    def _refuse(self) -> None:
        self.show_table(False)
        self.said.emit(say.NOT_A_TABLE())

    def _filter(self, only: bool) -> None:
        self.table.model.show_only_damaged(only)
        if self.sheet.only_damaged != (only and not self.shows_table):
            self.sheet.show_only_damaged(only and not self.shows_table)

    def _follow_filter(self) -> None:
        if not self.shows_table:
            self.only_damaged.setChecked(self.sheet.only_damaged)

    def _count(self) -> None:
        table, columns = self.table.tabled.table, self.table.tabled.columns
        self.sheet.number_by(table if self.shows_table else None)
        if not table or not self.shows_table:
            self.count.clear()
            return
        first = 0 if table.heading_row is None else table.heading_row + 1
        damaged = len(columns.damaged_rows) - bisect_left(columns.damaged_rows, first) if columns else 0
        self.count.setText(
            (say.ROWS_WITH_DAMAGE if damaged else say.ROWS)(table.row_count - first, damaged=damaged)
        )
