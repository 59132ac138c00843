"""A tab for many files: a table of verdicts, a preview, and the actions that write them all."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from mojiscope.engine.doors.viewing import ENCODINGS, Hints, Verdict
from mojiscope.engine.doors.writing import ExportOptions, KeptChanges, Status, free_name, tally
from mojiscope.engine.messages.files import SO_MANY
from mojiscope.engine.messages.locales import number, spoken
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window import folders as say
from mojiscope.engine.messages.window import saving
from mojiscope.widgets.common.banner import Banner, Notice
from mojiscope.widgets.common.parts import ask, button, column, failure, field, row, table, tick_box
from mojiscope.widgets.common.table_model import Column, TableModel
from mojiscope.widgets.common.work import do_nothing
from mojiscope.widgets.dialogs.export_form import OptionsDialog
from mojiscope.widgets.dialogs.folder_dialog import choose_folder
from mojiscope.widgets.dialogs.names_dialog import NamesDialog
from mojiscope.widgets.dialogs.receipt import Receipt
from mojiscope.widgets.dialogs.recipes import load_recipe
from mojiscope.widgets.dialogs.report_dialog import Report
from mojiscope.widgets.panels.file_preview import FilePreview
from mojiscope.widgets.state.batch import Batch, Undone, Written
from mojiscope.widgets.state.listing import BatchRow
from mojiscope.widgets.tabs.verdicts import VERDICTS

_UNTROUBLED = (Verdict.SOUND, Verdict.EMPTY, Verdict.NOT_TEXT)


def _verdict(file: BatchRow) -> str:
    return say.YOUR_CHOICE() if file.is_decided else VERDICTS[file.verdict]()


def _encodings(file: BatchRow) -> str:
    return " + ".join(ENCODINGS[label].short_name for label in (file.reading or file).encodings)


_COLUMNS: list[Column[BatchRow]] = [
    Column(say.FILE, lambda file: escaped(file.entry.name)),
    Column(say.VERDICT, _verdict),
    Column(say.ENCODING, _encodings),
    Column(say.LANGUAGE, lambda file: file.language),
    Column(
        say.CONFIDENCE,
        lambda file: percent(file.confidence) if file.confidence >= 0 and not file.is_decided else "",
        lambda file: file.confidence,
    ),
    Column(say.REPAIRS, lambda file: number(file.repairs) if file.repairs else "", lambda file: file.repairs),
    Column(say.RESULT, lambda file: file.result),
]


class BatchView(QWidget):
    changed = Signal()
    said = Signal(object)
    inspected = Signal(object)
    inspector = None

    def __init__(self, paths: Sequence[Path], hints: Hints, batch: Batch | None = None) -> None:
        """With a `batch`, it goes on where another view of that is."""
        super().__init__()
        self.title = f"{paths[0].absolute().name}/" if len(paths) == 1 else say.ITEMS(len(paths))
        self.path = paths[0] if len(paths) == 1 else None
        self.batch = batch or Batch(self, paths, hints)
        self.batch.setParent(self)
        self.work = self.batch.work
        self._folder: Path | None = None
        self.banner, self.preview = Banner(self.work), FilePreview(self.batch)
        self.filter = field(say.FILTER(), 44)
        self.only_troubled = tick_box(say.ONLY_TROUBLED(), lambda _: self._list())
        self.options_button = button("", self._choose_options, say.OPTIONS_NAME())
        self.model = TableModel(self, _COLUMNS)
        self.table = table(say.FILES(), self.model, (44, 25, 28, 22, 14, 11))
        self.table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.table)
        splitter.addWidget(self.preview)
        splitter.setSizes([350, 220])
        bar = row(self.filter, self.only_troubled, None, self.options_button, margin=6, spacing=12)
        self.setLayout(column(self.banner, bar, splitter, spacing=0, grow=splitter))
        self.setFocusProxy(self.table)

        self.filter.textChanged.connect(self._list)
        self.table.activated.connect(lambda index: self.inspected.emit(self.model.records[index.row()]))
        self.table.selectionModel().currentRowChanged.connect(self._preview)
        self.model.modelReset.connect(self._preview)
        self.batch.listed.connect(self._list)
        self.batch.changed.connect(self._refresh)
        self.work.progressed.connect(self._say)
        self.work.failed.connect(self._tell_failure)
        self._use_options(self.batch.options)
        if batch:
            self._list()
        else:
            self.reload()

    @property
    def can_write(self) -> bool:
        return bool(self.model.records) and not self._is_busy

    @property
    def can_undo(self) -> bool:
        return self.batch.can_undo and not self._is_busy

    def may_stop(self) -> bool:
        return not self.work.is_running("write") or bool(ask(self, say.STILL_WRITING(), say.STOP_WRITING))

    def may_close(self, again: Callable[[], object]) -> bool:
        if self.work.is_running("write") or not self.batch.has_unsaved_choices:
            return self.may_stop()
        question = saving.WRITE_FIRST(title=self.title)
        answer = ask(
            self, question, say.WRITE_COPIES, say.DISCARD, detail=saving.OR_LOST(), safe=say.WRITE_COPIES
        )
        if answer is say.WRITE_COPIES:
            self.write_copies(again)
        return answer is say.DISCARD

    def shut(self) -> None:
        if self.batch.parent() is self:
            self.batch.shut()

    def set_look(self, zoom: int, show_hex: bool) -> None:
        """Nothing here has a look of its own."""

    def reload(self) -> None:
        if self.may_close(self.reload):
            self.batch.examine()

    def write_copies(self, then: Callable[[], object] = do_nothing) -> None:
        """`then` is called if all goes well."""
        rows, names = self.model.records, sum(renaming.is_sure for renaming in self.batch.renamings)
        while chosen := choose_folder(self, self._folder or self._new_folder, len(rows), names):
            if not self.batch.holds_originals(chosen.folder):
                self._folder, self.batch.copies_get_new_names = chosen
                return self._write(rows, chosen.folder, then)
            answer = ask(
                self,
                say.IS_THE_SOURCE(),
                say.REPLACE_WITH_BACKUPS,
                say.ANOTHER_FOLDER,
                detail=say.BACKUPS(),
                safe=say.ANOTHER_FOLDER,
            )
            if answer is say.REPLACE_WITH_BACKUPS:
                self._write(rows, None, then)
            if answer is not say.ANOTHER_FOLDER:
                return None

    def apply_recipe(self, path: Path) -> None:
        if recipe := load_recipe(self, path):
            self.batch.recipe_name, self.batch.recipe = path.name, recipe
            self._use_options(recipe.export.options())
            self._say()

    def repair_names(self) -> None:
        def done(count: int, failures: list[str]) -> None:
            renamed = count - len(failures)
            self._report(
                Receipt(say.RENAMED(renamed), failures, not failures, undo=self.undo if renamed else None)
            )

        dialog = NamesDialog(self, self.batch.renamings)
        dialog.accepted.connect(lambda: self.batch.rename(dialog.chosen, partial(done, len(dialog.chosen))))

    def replace_originals(self) -> None:
        if ask(self, say.REPLACE_THEM(), say.REPLACE_WITH_BACKUPS, detail=say.BACKUPS()):
            self._write(self.model.records, None, do_nothing)

    def undo(self) -> None:
        def done(undone: Undone) -> None:
            told = saving.NAMES_PUT_BACK if undone.is_renaming else saving.PUT_BACK
            self._report(Receipt(told(undone.done), undone.failures, not undone.failures))

        if self.can_undo:
            self.batch.undo(done)

    @property
    def _is_busy(self) -> bool:
        return self.work.is_running("write") or self.work.is_running("examine")

    @property
    def _new_folder(self) -> Path:
        first = self.batch.paths[0].absolute()
        return free_name(first.parent, saving.COPIES_OF(name=first.name) if self.path else saving.COPIES())

    def _write(self, rows: Sequence[BatchRow], folder: Path | None, then: Callable[[], object]) -> None:
        changes = KeptChanges()

        def done(written: Written) -> None:
            self._report(receipt := self._receipt(written, folder, changes))
            if (taken := written.in_the_way) and ask(self, say.NAMES_TAKEN(len(taken)), say.REPLACE):
                self.batch.write(taken, folder, True, changes, lambda more: done(written.followed_by(more)))
            elif receipt.is_good:
                then()

        self.said.emit(None)
        self.batch.write(list(rows), folder, False, changes, done)

    def _receipt(self, written: Written, folder: Path | None, changes: KeptChanges) -> Receipt:
        statuses, place = written.statuses, folder or self.batch.paths[0].absolute()
        advice = {Status.FAILED: say.SEE_WHY, Status.HELD: say.SEE_WHY_HELD}
        faults = [see_why() for status, see_why in advice.items() if statuses[status]]
        report = Report(
            lambda _: changes.rows(), place.parent / f"{place.name}.changes.csv", [*changes.quoted], True
        )
        return Receipt(
            say.WRITTEN(folder=folder, tally=tally(statuses))
            if folder
            else say.REPLACED(tally=tally(statuses)),
            [saving.READ_BACK(written.read_back), *faults] if written.read_back else faults,
            not faults,
            folder or self.path,
            report=report,
            undo=self.undo if statuses[Status.CONVERTED] and not folder else None,
        )

    def _tell_failure(self, error: Exception) -> None:
        self._report(Receipt(failure(error), is_good=False))

    def _choose_options(self) -> None:
        dialog = OptionsDialog(self, self.batch.options)
        dialog.accepted.connect(lambda: self._use_options(dialog.options))

    def _use_options(self, options: ExportOptions) -> None:
        self.batch.options = options
        self.options_button.setText(say.OPTIONS(encoding=options.target.short_name))

    def _list(self) -> None:
        words = self.filter.text().casefold().split()
        self.model.show([
            file
            for file in self.batch.rows
            if not (self.only_troubled.isChecked() and file.verdict in _UNTROUBLED)
            if all(word in " ".join(shown.text(file) for shown in _COLUMNS).casefold() for word in words)
        ])  # fmt: skip
        if not self.table.currentIndex().isValid():  # an empty preview says nothing of what will change
            troubled = (at for at, file in enumerate(self.model.records) if file.verdict not in _UNTROUBLED)
            self.table.selectRow(next(troubled, -1))
        self._say()

    def _preview(self) -> None:
        at = self.table.selectionModel().currentIndex().row()
        self.preview.show_row(self.model.records[at] if 0 <= at < len(self.model.records) else None)

    def _report(self, receipt: Receipt) -> None:
        self.said.emit(receipt)
        self._refresh()

    def _refresh(self) -> None:
        self.model.refresh()
        self._preview()
        self._say()

    def _say(self) -> None:
        self.banner.say(self._notice())
        self.changed.emit()

    def _notice(self) -> Notice:
        rows, listed = self.batch.rows, len(self.model.records)
        if self._is_busy:
            return Notice(
                "accent", (say.WRITING if self.work.is_running("write") else say.EXAMINING)(title=self.title)
            )
        if not rows:
            return Notice("accent", say.NONE_LISTED(title=self.title), next_step=(say.RELOAD, self.reload))
        found = spoken().comma.join(
            SO_MANY(count, label=verdict) for verdict, count in Counter(map(_verdict, rows)).most_common()
        )
        names = len(self.batch.renamings)
        undecided = {file.verdict for file in rows if not file.is_decided}
        is_held, is_lost = Verdict.AMBIGUOUS in undecided, Verdict.UNRECOVERABLE in undecided
        notes = {
            say.HELD_BACK(): is_held,
            say.STAYS_LOST(): is_lost,
            say.GARBLED_NAMES(names): names,
            say.WITH_RECIPE(name=self.batch.recipe_name): self.batch.recipe,
            say.ONLY_LISTED(listed): listed < len(rows),
        }
        steps = {
            (say.REPAIR_NAMES, self.repair_names): names,
            (say.REPLACE_ORIGINALS, self.replace_originals): listed,
        }
        return Notice(
            "warning" if is_held or is_lost else "accent",
            say.FOUND(len(rows), tally=found),
            [note for note, applies in notes.items() if applies],
            (say.WRITE_COPIES, self.write_copies) if listed else None,
            [step for step, applies in steps.items() if applies],
        )
