"""A tab for a workbook, an archive or a mail: its parts in a list, and the chosen one beside it."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QSplitter, QStackedWidget, QWidget

from mojiscope.engine.doors.viewing import Part
from mojiscope.engine.messages.window import folders
from mojiscope.engine.messages.window import notices as say
from mojiscope.widgets.common.banner import Banner, Notice
from mojiscope.widgets.common.parts import ask, column, failure, holding, label, table, width_of
from mojiscope.widgets.common.table_model import Column, TableModel
from mojiscope.widgets.state.listing import BatchRow, Listing
from mojiscope.widgets.state.package import Package
from mojiscope.widgets.tabs.archive_bar import ArchiveBar
from mojiscope.widgets.tabs.inspector import Inspector
from mojiscope.widgets.tabs.verdicts import VERDICTS

_KEPT_OPEN = 6


class PackageView(QWidget):
    changed = Signal()
    said = Signal(object)
    diagnosed = Signal()
    reload_wanted = Signal()

    def __init__(self, package: Package) -> None:
        super().__init__()
        package.setParent(self)
        self.package, self.title, self.path, self.work = package, package.name, package.path, package.work
        self._inspectors: dict[Part, Inspector] = {}
        self.followed_for: tuple[Listing, BatchRow] | None = None
        self._look, self._is_first_choice = (0, True), True
        self._make_list()
        self.banner, self._pages = Banner(package.work), QStackedWidget()
        self._pages.addWidget(holding(column(self.banner, None)))
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.table)
        splitter.addWidget(self._pages)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([260, 1000])
        self.archive_bar = ArchiveBar(package) if package.container.holds_files else None
        strip: QWidget | None = self.archive_bar
        if package.container.copy_suffix:  # the banner may cut off its note on what the copy lacks
            strip = holding(column(label(" ".join(package.container.remarks), wrap=True), margin=8))
        self.setLayout(column(splitter, *filter(None, [strip]), spacing=0, grow=splitter))
        if self.archive_bar:
            self.archive_bar.said.connect(self.said)
            package.narrowed.connect(self._list_again)
        self.table.setVisible(len(package.container.parts) > 1)

        remarks = package.container.remarks
        self.banner.say(
            Notice(
                "warning" if remarks else "accent", say.NO_PARTS(format=package.container.title()), remarks
            )
        )
        self.model.show(package.container.parts)
        self.table.selectionModel().currentRowChanged.connect(self._show)
        package.opened.connect(self._add)
        package.changed.connect(self.model.refresh)
        package.examined.connect(self._go_to_damage)
        package.overwritten.connect(self.reload_wanted)
        package.work.failed.connect(lambda error: ask(self, failure(error)))
        self.table.selectRow(0)
        self._is_first_choice = True

    def _make_list(self) -> None:
        self.model = TableModel[Part](
            self, [Column(say.PART, self.package.name_of), Column(folders.VERDICT, self._verdict)]
        )
        self.table = table(say.PARTS(), self.model)
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        verdicts = (title() for title in (*VERDICTS.values(), folders.YOUR_CHOICE))
        widest = max(map(self.fontMetrics().horizontalAdvance, verdicts)) + 10
        self.table.setColumnWidth(1, min(widest, width_of(19, self)))
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    @property
    def inspector(self) -> Inspector | None:
        return page if isinstance(page := self._pages.currentWidget(), Inspector) else None

    def follow_for(self, batch: Listing, row: BatchRow) -> None:
        self.followed_for = batch, row
        batch.follow_parts(row, self.package)

    def may_close(self, again: Callable[[], object]) -> bool:
        return not self.inspector or self.inspector.may_close(again)

    def shut(self) -> None:
        self.package.shut()

    def reload(self) -> None:
        if self.may_close(self.reload):
            self.said.emit(None)
            self.reload_wanted.emit()

    def set_look(self, zoom: int, show_hex: bool) -> None:
        self._look = zoom, show_hex
        for inspector in self._inspectors.values():
            inspector.set_look(zoom, show_hex)

    def _list_again(self) -> None:
        self.model.show(self.package.container.parts)
        self.table.selectRow(0)

    def _add(self, part: Part) -> None:
        made = self._inspectors[part] = Inspector(self.package.documents[part], self.package)
        made.set_look(*self._look)
        made.changed.connect(self.changed)
        made.said.connect(self.said)
        made.document.diagnosed.connect(self.diagnosed)
        self._pages.addWidget(made)

    def _show(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        self._is_first_choice, part = False, self.model.records[index.row()]
        documents = self.package.documents
        self.package.document(part)
        self._pages.setCurrentWidget(self._inspectors[part])
        # Stepping through a large archive must not fill the memory.
        untouched = [other for other, found in documents.items() if found.is_untouched and other is not part]
        for other in untouched[:-_KEPT_OPEN]:
            documents.pop(other).close()
            self._inspectors.pop(other).deleteLater()
        self.changed.emit()

    def _go_to_damage(self) -> None:
        found = [self.package.found.get(part) for part in self.model.records]
        first = next((at for at, examined in enumerate(found) if examined and examined.needs_work), None)
        if self._is_first_choice and first and self.inspector and self.inspector.document.is_untouched:
            self.table.selectRow(first)
        if not found:
            self.diagnosed.emit()

    def _verdict(self, part: Part) -> str:
        document, found = self.package.documents.get(part), self.package.found.get(part)
        if document and document.is_decided:
            return folders.YOUR_CHOICE()
        return VERDICTS[found.verdict]() if found else ""
