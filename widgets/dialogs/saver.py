"""The ways out of a document: a copy on disk, a report, or the clipboard."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from mojiscope.engine.doors.connecting import LiveDatabase
from mojiscope.engine.doors.deciding import Recipe, RecipeFile, decisions_in
from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import UTF_8, Album, DBase, Source, Verdict, with_replacements
from mojiscope.engine.doors.writing import (
    ContainerExport,
    ExportOptions,
    LossError,
    changes_of,
    changes_of_parts,
    compression_named,
    free_name,
    not_text,
    packing_for,
    report_writer,
)
from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.window import dialogs as say
from mojiscope.engine.messages.window import notices, saving
from mojiscope.widgets.common.parts import ask
from mojiscope.widgets.common.work import do_nothing
from mojiscope.widgets.dialogs.copy_writing import CopyWriting
from mojiscope.widgets.dialogs.export_dialog import ExportDialog
from mojiscope.widgets.dialogs.export_form import OptionsDialog
from mojiscope.widgets.dialogs.receipt import Receipt
from mojiscope.widgets.dialogs.recipes import load_recipe, tell_misfit
from mojiscope.widgets.dialogs.scripts import save_for_server
from mojiscope.widgets.dialogs.targets import Target, choose_folder, choose_target, tell_failure
from mojiscope.widgets.panes.sheet import Sheet
from mojiscope.widgets.state.document import Document
from mojiscope.widgets.state.package import Package

LARGEST_COPY = 16 << 20
_MOST_TOLD = 5


class Saver(QObject):
    said = Signal(object)
    """With a remark or a `Receipt`, or with None to take the last of both away."""

    def __init__(self, parent: QWidget, sheet: Sheet, package: Package | None) -> None:
        """With a `package`, the document is one of its parts, and it is the whole that is saved."""
        super().__init__(parent)
        self._window, self._sheet, self._document, self._package = parent, sheet, sheet.document, package
        self._whole = package or self._document

    def save_copy(self) -> None:
        self._prepare(partial(self._save, ExportOptions()))

    def save_as_set(self) -> None:
        self._prepare(partial(self._save, self._whole.recipe_options))

    def save_for_excel(self) -> None:
        self._prepare(partial(self._save, ExportOptions(bom=True), as_workbook=self._can_be_a_workbook))

    def may_stop(self) -> bool:
        is_saving = any(document.work.is_running("save") for document in self._documents)
        return not is_saving or bool(
            ask(self._window, notices.STILL_SAVING(name=self._whole.name), notices.STOP_SAVING)
        )

    def may_close(self, again: Callable[[], object]) -> bool:
        """If the user saves first, the answer is no, and `again` is called once the copy is there."""
        if any(document.work.is_running("save") for document in self._documents):
            return self.may_stop()
        if not self._whole.has_unsaved_choices:
            return True
        question = saving.SAVE_FIRST(name=self._whole.name)
        answer = ask(
            self._window, question, saving.SAVE, notices.DISCARD, detail=saving.OR_LOST(), safe=saving.SAVE
        )
        if answer is saving.SAVE:
            self._prepare(partial(self._save, self._whole.recipe_options, then=again))
        return answer is notices.DISCARD

    def export(self) -> None:
        def open_dialog() -> None:
            options = self._whole.options
            self._open_dialog(
                options if self._package else replace(options, bom=bool(self._document.export(options).bom))
            )

        self._prepare(open_dialog)

    def save_recipe(self) -> None:
        document, package = self._document, self._package

        def save() -> None:
            kept = {opened: opened.recipe for opened in self._documents}
            options, decide = (
                self._whole.options,
                package.decisions
                if package
                else partial(decisions_in, document.recipe, document.source, document.best),
            )
            self._save_beside(
                say.SAVE_RECIPE,
                ".recipe.toml",
                lambda *_: [RecipeFile.of(decide(), options).as_bytes()],
                partial(_mark_kept, kept, None),
            )

        self._whole.when_checked(save)

    def apply_recipe(self, path: Path) -> None:
        if recipe := load_recipe(self._window, path):
            told = say.RECIPE_APPLIED(name=path.name)

            def tell(notes: list[str]) -> None:
                self.said.emit(told)
                if notes:
                    ask(self._window, told, detail=" ".join(notes))

            self._whole.apply(recipe, tell, tell_misfit(self._window))

    def save_report(self) -> None:
        document, package, name = self._document, self._package, self._whole.name

        def save() -> None:
            options = self._whole.options
            changes = (
                partial(changes_of_parts, package.export(options))
                if package
                else partial(changes_of, document.export(options))
            )
            self._save_beside(
                say.SAVE_REPORT,
                ".changes.csv",
                lambda path, progress: report_writer(path)((name, change) for change in changes(progress)),
                filters=say.REPORT_FILES(),
            )

        self._whole.when_checked(save)

    def copy_repaired(self) -> None:
        self._document.when_checked(lambda: self._copy(self._sheet.lead, 0, self._sheet.size))

    def copy_selection(self) -> None:
        self._copy(self._sheet.active_pane, *self._sheet.selection)

    def put_on_clipboard(self, text: str) -> None:
        QApplication.clipboard().setText(with_replacements(text))
        self.said.emit(say.COPIED())

    def _copy(self, pane: int | None, start: int, end: int) -> None:
        if end - start > LARGEST_COPY:
            self.said.emit(say.TOO_MUCH_TO_COPY(mebibytes=LARGEST_COPY >> 20))
        if not start < end <= start + LARGEST_COPY:
            return
        source, view = self._document.source, self._sheet.views[pane or 0]
        first = self._sheet.character_at(pane or 0, start).offsets[0]

        def task(progress: Progress) -> str:
            if pane is None:
                return source.read(start, end).hex(" ").upper()
            if (start, end) == (0, source.size):
                return "".join(chunk.text for chunk in view.reading.chunks(source, view.choices))
            return "".join(
                page.between(first, end).text for page in view.reading.pages(source, first, end, view.choices)
            )

        self._document.work.start("copy", task, self.put_on_clipboard)

    @property
    def _documents(self) -> list[Document]:
        return list(self._package.documents.values()) if self._package else [self._document]

    @property
    def _source(self) -> Source:
        return self._package.container.source if self._package else self._document.source

    @property
    def _gives_text(self) -> bool:
        return bool(self._package and self._package.container.gives_text)

    @property
    def _can_be_a_workbook(self) -> bool:
        return bool(self._document.table_syntax) and (
            not self._package or self._original.suffixes[-2:-1] == [".csv"]
        )

    @property
    def _original(self) -> Path:
        name = Path(self._whole.name)
        return self._whole.path or Path.home() / name.with_suffix(name.suffix or ".txt")

    def _prepare(self, then: Callable[[], object]) -> None:
        whole = self._whole
        self.said.emit(None)  # or an earlier "Saved" would stand beside this one's failure

        def confirm() -> None:
            diagnosis = None if self._package else self._document.diagnosis
            if diagnosis and diagnosis.file_kind:
                ask(self._window, not_text(diagnosis.file_kind), detail=say.NOTHING_SAVED())
                return
            warning = (
                diagnosis.summary
                if diagnosis and (diagnosis.verdict is Verdict.NOT_TEXT or diagnosis.obstacle)
                else ""
            )
            if warning and not ask(self._window, warning, say.CONVERT_ANYWAY, detail=say.PROBABLY_USELESS()):
                return
            then()

        whole.when_checked(confirm)

    def _open_dialog(self, options: ExportOptions) -> None:
        if self._package and not self._package.container.takes_options:
            self._save(options)
            return
        dialog = (
            OptionsDialog(self._window, options)
            if self._package
            else ExportDialog(self._window, self._sheet, options)
        )
        dialog.accepted.connect(lambda: self._save(dialog.options))

    def _save_beside(
        self,
        title: Message,
        suffix: str,
        blocks: Callable[[Path, Progress], Iterable[bytes]],
        then: Callable[[], object] = do_nothing,
        filters: str = "",
    ) -> None:
        suggestion = self._original.with_name(self._original.stem + suffix)
        if not (target := choose_target(self._window, title, self._source, suggestion, False, filters)):
            return

        def done(_: object) -> None:
            then()
            path = target.path
            sentence = saving.SAVED_IN(name=path.name, folder=path.parent)
            self.said.emit(
                Receipt(sentence, folder=path.parent, file=path, is_recipe=title is say.SAVE_RECIPE)
            )

        failed = partial(tell_failure, self._window)
        self._document.work.start(
            "save beside",
            lambda progress: target.write(blocks(target.path, progress)),
            done,
            notices.SAVING(),
            failed,
        )

    def _suggestion(self, options: ExportOptions) -> Path:
        original, form = self._original, options.target.label.removesuffix("-strict")
        form = "repaired" if self._package else "utf8" if options.target is UTF_8 else form
        form = "excel" if options == ExportOptions(bom=True) and self._document.is_for_excel else form
        suffix = "".join(original.suffixes[-2 if compression_named(original) else -1 :])
        new = (
            ".txt" if self._gives_text else (self._package and self._package.container.copy_suffix) or suffix
        )
        return original.with_name(f"{original.name.removesuffix(suffix)}.{form}{new}")

    def _save_scripts(
        self, database: LiveDatabase, export: ContainerExport, then: Callable[[], object]
    ) -> None:
        recipes = {document: document.recipe for document in self._documents}

        def done(path: Path, told: str) -> None:
            _mark_kept(recipes, path)
            self.said.emit(Receipt(told, folder=path.parent))
            then()

        save_for_server(self._window, database, export, self._document.work, done)

    def _choose_target(self, options: ExportOptions, as_workbook: bool) -> Target | None:
        container = self._package.container if self._package else None
        if isinstance(container, Album) and len(container.tracks) > 1:
            return choose_folder(self._window, container, self._original)
        suggestion, filters = self._suggestion(options), ""
        if as_workbook:
            suggestion = free_name(suggestion.parent, self._original.stem.removesuffix(".csv"), ".xlsx")
            filters = f"{saving.WORKBOOK_FILES()};;{saving.MARKED_CSV_FILES()}"
        return choose_target(
            self._window,
            say.SAVE_A_COPY,
            self._source,
            suggestion,
            not self._gives_text,
            filters,
            isinstance(container, DBase),
        )

    def _writing(self, options: ExportOptions, target: Target) -> CopyWriting:
        package, path = self._package, None if target.is_original else target.path
        # A pasted table has no suffix to tell its format.
        packing = packing_for(
            self._source,
            path,
            options.target,
            "csv" if self._can_be_a_workbook else None,
            gives_text=self._gives_text,
        )
        export = (package or self._document).export(options)
        if isinstance(export, ContainerExport):
            export = replace(
                export, container=packing.fitted(export.container, options), unpack=packing.unpack
            )
        return CopyWriting(self._whole.name, export, packing, target)

    def _save(
        self, options: ExportOptions, as_workbook: bool = False, then: Callable[[], object] = do_nothing
    ) -> None:
        document, package = self._document, self._package
        if package and isinstance(package.container, LiveDatabase):
            self._save_scripts(package.container, package.export(ExportOptions()), then)
            return
        if not (target := self._choose_target(options, as_workbook)) or not document.ready:
            return
        try:
            writing = self._writing(options, target)
        except OSError as error:
            tell_failure(self._window, error)
            return
        recipes = {opened: opened.recipe for opened in self._documents}

        def done(receipt: Receipt) -> None:
            self._whole.options = options
            _mark_kept(recipes, target.path)
            self.said.emit(receipt)
            if writing.parts_kept:
                ask(self._window, " ".join(writing.parts_kept[:_MOST_TOLD]), detail=receipt.sentence)
            if target.is_original and package:
                package.overwritten.emit()
            elif target.is_original:
                document.load()
            then()

        def failed(error: Exception) -> None:
            if isinstance(error, LossError) and not package:
                self._open_dialog(options)
            else:
                tell_failure(self._window, error)

        document.work.start("save", writing.write, done, notices.SAVING(), failed)


def _mark_kept(recipes: dict[Document, Recipe], saved_to: Path | None) -> None:
    for document, recipe in recipes.items():
        document.mark_kept(recipe, saved_to)
