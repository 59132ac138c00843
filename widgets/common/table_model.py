"""A table of any records, with a function for each column."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTableView

from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.visible import with_signs
from mojiscope.widgets.common.parts import tooltip
from mojiscope.widgets.common.theme import TICK_BOX_STYLE

Record = TypeVar("Record")
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()


@dataclass(frozen=True)
class Column(Generic[Record]):
    title: Message
    text: Callable[[Record], str]
    key: Callable[[Record], Any] | None = None
    """What to sort by, if not the text."""
    edit: Callable[[Record, str], object] | None = None


class TableModel(QAbstractTableModel, Generic[Record]):
    def __init__(self, parent: QObject, columns: Sequence[Column[Record]]) -> None:
        super().__init__(parent)
        self._columns = columns
        self._order: tuple[int, Qt.SortOrder] | None = None
        self.records: list[Record] = []

    def show(self, records: Sequence[Record]) -> None:
        self.beginResetModel()
        self.records = list(records)
        if self._order:
            by = self._columns[self._order[0]]
            self.records.sort(key=by.key or by.text, reverse=self._order[1] is Qt.SortOrder.DescendingOrder)
        self.endResetModel()

    def refresh(self) -> None:
        if self.records:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.records) - 1, len(self._columns) - 1))

    @staticmethod
    def take_key(table: QTableView, key: Qt.Key, then: Callable[[], object]) -> None:
        QShortcut(QKeySequence(key), table, context=Qt.ShortcutContext.WidgetShortcut).activated.connect(then)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.records)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if self._columns[index.column()].edit else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole, Role.EditRole):
            return None
        text = self._columns[index.column()].text(self.records[index.row()])
        if role == Role.EditRole:
            return text
        text = with_signs(text[:400])
        return text if role == Role.DisplayRole else tooltip(text) if text else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if edit := self._columns[index.column()].edit:
            edit(self.records[index.row()], value)
        return bool(edit)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        wanted = role == Role.DisplayRole and orientation is Qt.Orientation.Horizontal
        return self._columns[section].title() if wanted else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = (column, order) if column >= 0 else None
        self.show(self.records)


class TickedModel(TableModel[Record]):
    """Each row starts with a tick box. It is half ticked where `ticks` gives both True and False."""

    def __init__(
        self,
        parent: QObject,
        columns: Sequence[Column[Record]],
        ticks: Callable[[Record], Collection[bool]],
        tick: Callable[[Record, bool], object],
    ) -> None:
        super().__init__(parent, columns)
        self._ticks, self._tick = ticks, tick

    def equip(self, table: QTableView) -> None:
        """With boxes that can be seen, and the space key: Qt's own works only in the first column."""
        table.setStyleSheet(TICK_BOX_STYLE)
        self.take_key(table, Qt.Key.Key_Space, lambda: self.setData(table.currentIndex(), None))

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags if index.column() else flags | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role != Role.CheckStateRole or index.column():
            return super().data(index, role)
        ticks = self._ticks(self.records[index.row()])
        if not any(ticks):
            return Qt.CheckState.Unchecked
        return Qt.CheckState.Checked if all(ticks) else Qt.CheckState.PartiallyChecked

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if index.isValid():
            record = self.records[index.row()]
            self._tick(record, not all(self._ticks(record)))
        return True
