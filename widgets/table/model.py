"""A table's cells for Qt. Only the rows in view are read."""

import time
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from cachetools import LRUCache
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, QTimer

from mojiscope.engine.doors.deciding import AS_IS
from mojiscope.engine.doors.viewing import Cell, SourceError
from mojiscope.engine.messages.locales import number
from mojiscope.engine.messages.visible import with_signs
from mojiscope.engine.messages.window import panes as say
from mojiscope.widgets.common.parts import tooltip
from mojiscope.widgets.common.table_model import ROOT, Index, Role
from mojiscope.widgets.state.tables import Tabled

_BLOCK, _KEPT_BLOCKS, _PATIENCE, _LONGEST = 16, 96, 0.01, 400


class CellModel(QAbstractTableModel):
    def __init__(self, tabled: Tabled) -> None:
        super().__init__(tabled)
        self.tabled, self.document = tabled, tabled.document
        self.names: list[str] = []
        self.only_damaged = False
        self._rows: Sequence[int] = ()
        self._blocks: LRUCache[int, list[list[Cell]]] = LRUCache(_KEPT_BLOCKS)
        self._shown: object = None
        # Rows that would hold up one frame are left blank, and read for the next.
        self._spent, self._next_frame = 0.0, QTimer(self, singleShot=True, interval=0)
        self._next_frame.timeout.connect(self._repaint)
        tabled.reshaped.connect(self._list)
        tabled.surveyed.connect(self._list)
        self.document.changed.connect(self._follow)

    def show_only_damaged(self, only: bool) -> None:
        self.only_damaged = only
        self._list()

    def start_frame(self) -> None:
        self._spent = 0.0
        self.document.work.give_way()

    def row_of(self, index: Index) -> int:
        """In the file."""
        return self._rows[index.row()]

    def index_of(self, row: int, column: int) -> QModelIndex:
        at = bisect_left(self._rows, row)
        return self.index(at, column) if at < len(self._rows) and self._rows[at] == row else QModelIndex()

    def cell(self, index: Index, at_once: bool = True) -> Cell | None:
        row = self.cells_beside(index, at_once)
        return row[index.column()] if 0 <= index.column() < len(row) else None

    def is_missing(self, index: Index) -> bool:
        """Whether its row ends before it."""
        return 0 < len(self.cells_beside(index, at_once=False)) <= index.column()

    def cells_beside(self, index: Index, at_once: bool = True) -> list[Cell]:
        """Its whole row."""
        if not index.isValid() or not (table := self.tabled.table):
            return []
        block, at = divmod(self.row_of(index), _BLOCK)
        if block not in self._blocks:
            if self._spent > _PATIENCE and not at_once:
                self._next_frame.start()
                return []
            started, document = time.monotonic(), self.document
            document.work.give_way()
            try:
                self._blocks[block] = table.rows(
                    block * _BLOCK, _BLOCK, document.reading, document.recipe.choices
                )
            except SourceError:  # the document's watch reports it
                self._blocks[block] = []
            self._spent += time.monotonic() - started
        rows = self._blocks[block]
        return rows[at] if at < len(rows) else []

    def is_left(self, column: int) -> bool:
        return self.document.recipe.columns.get(column) == AS_IS

    def has_switch(self, column: int) -> bool:
        """What the user typed is not for the switch to take back."""
        columns = self.tabled.columns
        return self.is_left(column) or bool(columns and columns.columns[column].is_damaged)

    def told_of(self, column: int) -> tuple[str, str]:
        """How much changes in it, and what happened to it."""
        if self.is_left(column):
            return say.COLUMN_LEFT(), ""
        found = self.tabled.columns.columns[column] if self.tabled.columns else None
        if not found or not found.repairs + found.offers:
            return "", ""
        if found.repairs and found.offers:
            return say.COLUMN_BOTH(found.repairs, doubtful=found.offers), found.title
        if found.repairs:
            return say.COLUMN_CHANGES(found.repairs), found.title
        return say.COLUMN_DOUBTS(found.offers), found.title

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole, Role.AccessibleTextRole) or not (
            cell := self.cell(index)
        ):
            return None
        after, before = with_signs(cell.after[:_LONGEST]), with_signs(cell.before[:_LONGEST])
        told = (
            after
            if before == after or role == Role.DisplayRole
            else say.CELL_CHANGED(after=after, before=before)
        )
        return tooltip(told) if role == Role.ToolTipRole and told else told

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return (
                number(self._rows[section] + 1)
                if role == Role.DisplayRole and section < len(self._rows)
                else None
            )
        if role not in (Role.DisplayRole, Role.ToolTipRole, Role.AccessibleTextRole) or section >= len(
            self.names
        ):
            return None
        name, (changes, story) = with_signs(self.names[section]), self.told_of(section)
        told = (
            say.COLUMN_TIP(name=name, changes=changes, story=story)
            if story and self.has_switch(section) and role != Role.DisplayRole
            else name
        )
        return tooltip(told) if role == Role.ToolTipRole else told

    def _list(self) -> None:
        table, columns = self.tabled.table, self.tabled.columns
        names = table.names(self.document.reading) if table else []
        rows: Sequence[int] = ()
        if table and columns and self.only_damaged:
            rows = columns.damaged_rows
        elif table:  # the headings say what a plain first row would
            has_plain_heading = table.heading_row == 0 and all(map(str.isascii, table.syntax.names))
            rows = range(1 if has_plain_heading else 0, table.row_count)
        if rows != self._rows or len(names) != len(self.names):
            self.beginResetModel()
            self.names, self._rows = names, rows
            self._blocks.clear()
            self.endResetModel()
        self.names = names
        self._repaint()

    def _follow(self) -> None:
        shown = self.document.reading, self.document.recipe.choices
        if shown != self._shown:
            self._shown = shown
            self._blocks.clear()
            self._repaint()

    def _repaint(self) -> None:
        if self._rows:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self._rows) - 1, len(self.names) - 1))
        if self.names:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.names) - 1)
