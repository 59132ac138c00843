"""The changes in groups, and the places of the chosen group. A tick accepts, and no tick rejects."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QWidget

from mojiscope.engine.doors.deciding import Group, Grouping, HandEdit, Replacement, own_groups
from mojiscope.engine.doors.viewing import Edit, SourceError
from mojiscope.engine.messages.locales import number
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.window import panels as say
from mojiscope.widgets.common.parts import button, column, field, label, row, table
from mojiscope.widgets.common.table_model import Column, TickedModel
from mojiscope.widgets.panels.places import place_name
from mojiscope.widgets.panes.sheet import Sheet


class ChangesPanel(QWidget):
    report_wanted = Signal()

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet, self._document = sheet, sheet.document
        self._grouping, self._own = Grouping(), dict[Group, HandEdit | Replacement]()
        self._typed: object = None
        self._make_lists()
        self.filter, self.note = field(say.FILTER(), 26), label(faint=True)
        self.filter.textChanged.connect(self._list)
        self.accept_button = button(say.ACCEPT_LISTED(), partial(self._review_listed, True))
        self.reject_button = button(say.REJECT_LISTED(), partial(self._review_listed, False))
        self.doubtful_button = button(say.ACCEPT_DOUBTFUL(), self._document.accept_doubtful)
        self.count_button = button(say.COUNT_ALL(), lambda: self._document.findings.group_all())
        self.report_button = button(say.SAVE_REPORT(), self.report_wanted.emit)
        self.note.setMinimumWidth(1)
        tools = row(
            self.filter, self.accept_button, self.reject_button, self.doubtful_button, self.note,
            self.count_button, self.report_button, grow=self.note,
        )  # fmt: skip
        lists = row(self.table, self.places)
        lists.setStretch(0, 3)
        lists.setStretch(1, 2)
        self.setLayout(column(tools, lists, margin=4, spacing=4, grow=lists))
        self.setFocusProxy(self.table)
        self._document.changed.connect(self._refresh)
        sheet.renumbered.connect(self.place_model.refresh)

    def _make_lists(self) -> None:
        groups: list[Column[Group]] = [
            Column(say.BEFORE, lambda group: group.pair[0]),
            Column(say.AFTER, lambda group: group.pair[1]),
            Column(say.TIMES, self._times),
            Column(say.CONFIDENCE, lambda group: "" if group in self._own else _confidence(group)),
            Column(say.WHAT_HAPPENED, lambda group: group.story.title),
        ]
        places: list[Column[Edit]] = [
            Column(say.WHERE, lambda change: place_name(self._sheet, change.start)),
            Column(say.BEFORE, lambda change: change.before),
            Column(say.AFTER, lambda change: change.after),
        ]
        self.model = TickedModel(
            self, groups, self._ticks, lambda group, wanted: self._review([group], wanted)
        )
        self.place_model = TickedModel(
            self,
            places,
            lambda change: self._document.recipe.choices.wanted_pieces(change),
            lambda change, wanted: self._document.decide(self._document.recipe.reviewed([change], wanted)),
        )
        self.table = table(say.GROUPS(), self.model, (22, 18, 10, 22))
        self.places = table(say.PLACES(), self.place_model, (17, 22))
        self.model.equip(self.table)
        self.place_model.equip(self.places)
        self.table.selectionModel().currentRowChanged.connect(self._show_group)
        self.places.selectionModel().currentRowChanged.connect(lambda index: self._show(index.row()))

    def _refresh(self) -> None:
        document = self._document
        findings, choices = document.findings, document.recipe.choices
        typed = choices.hand_edits, choices.replacements
        if findings.grouping is not self._grouping or typed != self._typed:
            self._grouping, self._typed = findings.grouping, typed
            try:
                self._own = own_groups(document.source, document.reading, choices)
            except SourceError:
                self._own = {}
            self._list()
        self.model.refresh()
        self.place_model.refresh()
        self.count_button.setVisible(self._is_partial)
        self.doubtful_button.setVisible(document.has_doubts)
        if self._is_partial:
            self.note.setText(say.PARTLY_COUNTED(findings.changes, seen=self._grouping.changes))
        elif self._grouping.left_out:
            self.note.setText(say.TOO_VARIED(len(self._grouping.groups)))
        else:
            self.note.setText(
                say.ONLY_TICKED()
                if findings.changes or self._own or not findings.survey
                else say.NO_CHANGES()
            )

    @property
    def _is_partial(self) -> bool:
        return 0 < self._grouping.changes < self._document.findings.changes

    def _list(self) -> None:
        wanted, groups = self.filter.text().casefold(), [*self._own, *self._grouping.groups]
        if wanted:
            stories = {
                story for story in {group.story for group in groups} if wanted in story.title.casefold()
            }
            groups = [
                group
                for group in groups
                if group.story in stories or wanted in "\n".join(group.pair).casefold()
            ]
        self.model.show(groups)
        self.place_model.show(groups[0].places if groups and groups[0] not in self._own else [])
        for control in (self.accept_button, self.reject_button):
            control.setEnabled(bool(groups))

    def _ticks(self, group: Group) -> Collection[bool]:
        return {True} if group in self._own else group.wanted(self._document.recipe.choices)

    def _review_listed(self, wanted: bool) -> None:
        """What the user typed goes only by its own tick."""
        self._review([group for group in self.model.records if group not in self._own], wanted)

    def _review(self, groups: Sequence[Group], wanted: bool) -> None:
        recipe = self._document.recipe
        if own := [self._own[group] for group in groups if group in self._own]:
            self._document.decide(recipe.without(own))
        else:
            places = {change.start for group in groups for change in group.places}
            self._document.decide(recipe.reviewed_groups([group.pair for group in groups], wanted, places))

    def _times(self, group: Group) -> str:
        if group in self._own:
            return "1" if group.places else ""
        return say.AT_LEAST(group.count) if self._is_partial else number(group.count)

    def _show_group(self, index: QModelIndex) -> None:
        if index.isValid():
            group = self.model.records[index.row()]
            self.place_model.show([] if group in self._own else group.places)
            if group.places:
                self._sheet.select((group.places[0].start, group.places[0].end))

    def _show(self, at: int) -> None:
        if at >= 0:
            change = self.place_model.records[at]
            self._sheet.select((change.start, change.end))


def _confidence(group: Group) -> str:
    sure = percent(group.confidence)
    return say.FILLED_IN(sure=sure) if group.restores else say.DOUBTFUL(sure=sure) if group.doubtful else sure
