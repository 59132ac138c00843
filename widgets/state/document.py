"""One open file: its diagnosis, and the recipes that the user has gone through."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from mojiscope.engine.doors.deciding import (
    ByTable,
    Match,
    Matches,
    Question,
    Recipe,
    RecipeFile,
    Spot,
    Substituted,
    in_format_of,
    replayed,
    risk_of,
    steps_by_table,
    with_all_accepted,
    with_answer,
    with_pins,
    with_text,
)
from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import (
    UTF_8,
    BytesSource,
    Container,
    ContainerError,
    Delimited,
    Diagnosis,
    Edit,
    FileSource,
    Hints,
    Part,
    Reading,
    Source,
    SourceError,
    Span,
    Syntax,
    Verdict,
    container_of,
    diagnose_opened,
    first_place_of_interest,
    is_a_sheet,
    is_whole,
    prepare_pages,
    prepare_to_show,
    syntax_in,
)
from mojiscope.engine.doors.writing import Export, ExportOptions
from mojiscope.engine.messages.window import notices as say
from mojiscope.widgets.common.work import Work
from mojiscope.widgets.state.findings import Findings

WORTH_A_PANE = 0.01
_AROUND, _LARGE, _FIRST_FRAMES = 1 << 20, 1 << 20, 6


class Document(QObject):
    changed = Signal()
    diagnosed = Signal()
    focused = Signal(object)
    said = Signal(object)
    refused = Signal(object)
    """With why the user's own text cannot be taken."""
    has_parts = Signal(object)
    """With its container. Each part is then a document of its own, and this one goes no further."""

    def __init__(
        self, parent: QObject, name: str, origin: Path | bytes | Part, hints: Hints, is_text: bool = False
    ) -> None:
        super().__init__(parent)
        self.name, self.hints, self._origin, self.is_text = name, hints, origin, is_text
        self.path = origin if isinstance(origin, Path) else None
        self.options = ExportOptions()
        """Those of the last copy, or of a recipe."""
        self.recipe_options = ExportOptions()
        self.confirm: Callable[[str], bool] = lambda risk: False
        """Asks whether to take a risk."""
        self.check_writable: Callable[[Export, str, Progress], object] = lambda *_: None
        """For a part of a file: raises if the whole cannot be saved with that text changed."""
        self.work = Work(self)
        self.work.failed.connect(self._job_failed)
        self.source: Source = BytesSource(b"")
        self._watch = QTimer(self, interval=1000)
        self._watch.timeout.connect(self._check_source)
        self.load()

    def load(self) -> None:
        self.close()
        self.source = BytesSource(b"")
        self.findings = Findings(self.work, self.changed.emit)
        self.diagnosis: Diagnosis | None = None
        self.syntax: Syntax | None = None
        self.first_place: Span | None = None
        """The first that matters."""
        self.reading = Reading.plain(UTF_8)
        """What the recipe comes to."""
        self.error: str | None = None
        self.saved_to: Path | None = None
        self._history, self._now = [Recipe()], 0
        self._pins_in_work: Mapping[str, str] = {}
        self._kept = self.recipe
        self._after_check: Callable[[], object] | None = None
        self.work.start("diagnose", self._open, lambda found: self._opened(*found), say.CHECKING())
        self.changed.emit()

    def take_over(self, old: "Document") -> None:
        """Goes on where `old` is, with its open file. It is diagnosed anew, for words in the new language."""
        self.hints, self.options, self.recipe_options = old.hints, old.options, old.recipe_options
        if not (old.ready and old.diagnosis):
            return
        self.work.cancel()
        self.source, old.source = old.source, BytesSource(b"")
        self._history, self._now, self._kept = old._history, old._now, old._kept
        self.diagnosis, self._has_bom = old.diagnosis, self.source.read(0, 3) == UTF_8.bom
        self._watch.start()
        self._show(old.diagnosis, old.syntax, None, False)
        self._diagnose(quick=False)

    def close(self) -> None:
        self.work.cancel()
        self._watch.stop()
        if isinstance(self.source, FileSource):
            self.source.close()

    @property
    def origin(self) -> Path | bytes | Part:
        """A pasted text's is as it was last edited."""
        return self._origin

    @property
    def ready(self) -> bool:
        return self.diagnosis is not None and self.error is None

    @property
    def recipe(self) -> Recipe:
        return self._history[self._now]

    @property
    def best(self) -> Reading:
        return self.diagnosis.best if self.diagnosis else Reading.plain(UTF_8)

    @property
    def chosen(self) -> Reading:
        """The user's reading or else the best, before any guessing."""
        return self.recipe.reading or self.best

    @property
    def repairs(self) -> int | None:
        """How many places a copy changes. None until they are counted."""
        return self.findings.outcome.repairs if self.findings.outcome else None

    @property
    def has_repairs(self) -> bool:
        return self.reading is not self.reading.as_it_stands if self.repairs is None else self.repairs > 0

    @property
    def can_guess(self) -> bool:
        found = self.findings.outcome
        return self.offers_a_table or bool(not self.recipe.guess and found and found.guessable)

    @property
    def letter_table(self) -> ByTable | None:
        """One by which its characters were probably swapped."""
        return next(iter(steps_by_table(self.chosen)), None)

    @property
    def offers_a_table(self) -> bool:
        is_taken = self.recipe.guess or self.recipe.choices.all_doubtful
        return self.letter_table is not None and not is_taken

    @property
    def has_doubts(self) -> bool:
        """Whether any doubtful repair is still left out. A lost letter's guess is no repair."""
        found = self.findings.survey
        return bool(found and found.offers > found.blanks and not self.recipe.choices.all_doubtful)

    @property
    def is_finished(self) -> bool:
        """Whether no damage is left, and nothing waits for the user."""
        table, outcome = self.letter_table, self.findings.outcome
        is_waiting = self.findings.answers.open or self.offers_a_table or (table and table.unsure)
        return bool(outcome and is_whole(outcome) and not is_waiting)

    @property
    def can_undo(self) -> bool:
        return self._now > 0

    @property
    def can_redo(self) -> bool:
        return self._now + 1 < len(self._history)

    @property
    def is_decided(self) -> bool:
        return self.recipe != Recipe()

    @property
    def is_untouched(self) -> bool:
        return not self.is_decided and not self.can_redo and not self.work.is_running("save")

    @property
    def is_unclear(self) -> bool:
        return bool(
            self.diagnosis and self.diagnosis.verdict is Verdict.AMBIGUOUS and not self.recipe.reading
        )

    @property
    def has_unsaved_choices(self) -> bool:
        return (
            bool(self.recipe.choices or self.recipe.columns or self.recipe.pins) and self.recipe != self._kept
        )

    @property
    def is_pasted(self) -> bool:
        return isinstance(self._origin, bytes) and not Path(self.name).suffix

    @property
    def pasted_text(self) -> str | None:
        return (
            self._origin.decode(errors="replace")
            if self.is_text and isinstance(self._origin, bytes)
            else None
        )

    @property
    def table_syntax(self) -> Delimited | None:
        return self.syntax if isinstance(self.syntax, Delimited) else None

    @property
    def is_a_sheet(self) -> bool:
        return is_a_sheet(self.source)

    @property
    def is_for_excel(self) -> bool:
        return bool(self.table_syntax) and not self.is_pasted and not isinstance(self._origin, Part)

    @property
    def needs_mark_for_excel(self) -> bool:
        found = self.findings.survey
        return self.is_for_excel and bool(found and found.first_foreign is not None) and not self._has_bom

    def change_in(self, span: Span) -> Edit | None:
        """The first, as the reading makes it before any choice."""
        return next(iter(self.reading.page_at(self.source, span[0]).between(*span).changes), None)

    def export(self, options: ExportOptions) -> Export:
        return Export(self.source, self.reading, options, self.recipe.choices, self.hints.format)

    def guess(self) -> None:
        self.decide(self.recipe.guessing(True))

    def accept_doubtful(self) -> None:
        self.decide(self.recipe.choosing(all_doubtful=True))

    def toggle(self, change: Edit) -> None:
        self.decide(self.recipe.reviewed([change], not self.recipe.choices.wants(change)))

    def correct(self, spot: Spot, text: str, is_escaped: bool = False) -> None:
        recipe, source, best, reading = self.recipe, self.source, self.best, self.reading
        syntax = None if is_escaped else self.syntax

        def task(progress: Progress) -> tuple[str | None, Recipe]:
            around = BytesSource(source.read(max(0, spot.span[0] - _AROUND), spot.span[1]))
            corrected = with_text(recipe, source, best, spot.span, text)
            self.check_writable(Export(source, reading, choices=corrected.choices), spot.before, progress)
            return risk_of(around, best, syntax, spot.after, text, progress), corrected

        self.work.start("correct", task, lambda found: self._decide_at_risk(*found), say.CHECKING())

    def answer(self, question: Question, text: str) -> None:
        recipe = with_answer(self.recipe, question, text)
        if text in (question.before, *dict(question.options)):
            self._decide_at_risk(None, recipe)
        else:
            self._check_and_decide(recipe, question.before, text, bool)

    def accept_all(self) -> None:
        self.decide(with_all_accepted(self.recipe, self.findings.answers))

    def replace_matches(self, matches: Matches, words: Sequence[Match]) -> None:
        """All of them make a rule, which a recipe carries to the next file. Some are typed over."""
        if len(words) == len(matches.words):
            recipe, count = self.recipe.replacing(matches.replacement), matches.count
        else:
            recipe = self.recipe.typed_over([edit for word in words for edit in word.edits])
            count = sum(word.count for word in words)
        self._check_and_decide(recipe, *matches.replacement, lambda: self.said.emit(say.REPLACED(count)))

    def pin(self, pins: Mapping[str, str]) -> None:
        """Takes the worked-out table, with these symbols as given and the rest solved again."""
        if not isinstance(table := self.letter_table, Substituted):
            return
        earlier = self._pins_in_work if self.work.is_running("solve") else self.recipe.pins
        self._pins_in_work = pins = {**earlier, **pins}

        def take(reading: Reading) -> None:
            self._decide_at_risk(None, self.recipe.with_letters(reading, pins))

        self.work.start("solve", partial(with_pins, self.chosen, table, pins), take, say.SOLVING())

    def retype(self, text: str) -> None:
        """For a pasted text. What is on screen stays until the new text has been read."""
        data = text.encode(errors="replace")
        self._origin = data
        self._diagnose(quick=False, source=BytesSource(data))

    def apply(
        self, file: RecipeFile, then: Callable[[list[str]], object], otherwise: Callable[[Exception], object]
    ) -> None:
        def done(recipe: Recipe, notes: list[str]) -> None:
            self.options = self.recipe_options = file.export.options()
            self._kept = recipe
            self.when_paged(recipe.reading_or(self.best), partial(self.decide, recipe))
            then(notes)

        def start() -> None:
            if diagnosis := self.diagnosis:
                source, hints = self.source, self.hints
                self.work.start(
                    "recipe",
                    lambda _: replayed(file, source, diagnosis, hints),
                    lambda found: done(*found),
                    otherwise=otherwise,
                )

        self.when_checked(start)

    def choose(self, reading: Reading) -> None:
        def take() -> None:
            same = fitted.sections == self.chosen.sections
            self.decide(replace(self.recipe, reading=fitted) if same else self.recipe.read_as(fitted))

        self.when_paged(fitted := in_format_of(reading, self.best), take)

    def when_paged(self, reading: Reading, then: Callable[[], object]) -> None:
        """A file that is read value by value has to be gone through before any page of it can be shown."""

        def refuse(error: Exception) -> None:
            self.said.emit(say.DOES_NOT_PARSE(cause=error))
            self.changed.emit()

        self.work.cancel("pages")
        if reading.layout:
            self.work.start(
                "pages",
                partial(prepare_pages, self.source, reading),
                lambda _: then(),
                say.COUNTING(),
                refuse,
            )
        else:
            then()

    def decide(self, recipe: Recipe) -> None:
        if recipe != self.recipe:
            self._history[self._now + 1 :] = [recipe]
            self._step(1)

    def undo(self) -> None:
        self._step(-self.can_undo)

    def redo(self) -> None:
        self._step(self.can_redo)

    def mark_kept(self, recipe: Recipe, saved_to: Path | None = None) -> None:
        self._kept = recipe
        if saved_to and recipe == self.recipe:
            self.saved_to = saved_to
            self.changed.emit()

    def rank_with(self, languages: tuple[str, ...], known_word: str) -> None:
        self.hints = replace(self.hints, languages=languages, known_word=known_word)
        self._diagnose(quick=True, follow=True)

    def when_checked(self, then: Callable[[], object]) -> None:
        """Nothing is saved on the word of a sample."""
        if self.diagnosis and not self.diagnosis.provisional:
            then()
        else:
            self._after_check = then
            if not self.work.is_running("diagnose"):
                self._diagnose(quick=False)

    def fail(self, error: Exception) -> None:
        self.close()
        self.error = str(error) or type(error).__name__
        self.changed.emit()

    def _job_failed(self, error: Exception) -> None:
        """The user's work must outlive a search or a ranking that goes wrong."""
        if isinstance(error, SourceError) or not self.diagnosis or self.diagnosis.provisional:
            self.fail(error)
        elif isinstance(error, ContainerError):
            self.refused.emit(say.COULD_NOT(cause=error))
        else:
            self.said.emit(say.COULD_NOT(cause=error))

    def _check_and_decide(self, recipe: Recipe, old: str, new: str, then: Callable[[], object]) -> None:
        source, reading, syntax = self.source, self.reading, self.syntax

        def task(progress: Progress) -> str | None:
            self.check_writable(Export(source, reading, choices=recipe.choices), old, progress)
            return risk_of(source, reading, syntax, old, new, progress)

        self.work.start(
            "correct", task, lambda risk: self._decide_at_risk(risk, recipe) and then(), say.CHECKING()
        )

    def _decide_at_risk(self, risk: str | None, recipe: Recipe) -> bool:
        if risk and not self.confirm(risk):
            return False
        if (reading := recipe.reading_or(self.best)) == self.reading:
            self.decide(recipe)
        else:
            self.when_paged(reading, partial(self.decide, recipe))
        return True

    def _open(self, progress: Progress) -> tuple[Source, Container | None]:
        origin = self._origin
        if isinstance(origin, Part):
            return origin.open(), None
        source = (
            FileSource(origin) if isinstance(origin, Path) else BytesSource(origin, Path(self.name).suffix)
        )
        return source, None if self.is_text else container_of(source, self.hints.format, progress)

    def _opened(self, source: Source, container: Container | None) -> None:
        if container:
            self.has_parts.emit(container)
            return
        self.source, self._has_bom = source, source.read(0, 3) == UTF_8.bom
        self._watch.start()
        self._diagnose(quick=True)

    def _diagnose(self, quick: bool, follow: bool = False, source: Source | None = None) -> None:
        """With a `source`, that takes the place of the present one."""
        source, hints, encoding = source or self.source, self.hints, UTF_8 if self.is_text else None
        origin = None if isinstance(self._origin, bytes) else self._origin

        def task(progress: Progress) -> tuple[Diagnosis, Syntax | None, Span | None]:
            found = diagnose_opened(source, origin, hints, encoding, quick, progress)
            source.check_unchanged()
            syntax = syntax_in(source, found.best, hints.format) if found.has_text else None
            prepare_to_show(source, found, WORTH_A_PANE, progress)
            return found, syntax, first_place_of_interest(source, found.best, found.survey)

        def show(found: tuple[Diagnosis, Syntax | None, Span | None]) -> None:
            if source is not self.source:
                self.work.cancel()
                self.source, self._history, self._now = source, [self.recipe.for_other_text()], 0
            self._show(*found, follow)

        self.work.start("diagnose", task, show, say.CHECKING(), patient=not quick)

    def _show(self, diagnosis: Diagnosis, syntax: Syntax | None, place: Span | None, follow: bool) -> None:
        if diagnosis.best.sections != self.best.sections:  # a change's place belongs to its reading
            self._history = [
                replace(recipe, reading=recipe.reading or self.best) if recipe.choices.places else recipe
                for recipe in self._history
            ]
        self.diagnosis, self.syntax, self.first_place = diagnosis, syntax, place
        self.work.give_way(_FIRST_FRAMES if self.source.size > _LARGE else 1)
        if follow and not self.recipe.choices.places:
            self.decide(replace(self.recipe, reading=None, guess=False, pins={}))
        self._step(0)
        self.diagnosed.emit()  # first, since it settles how the rows are laid out
        self.focused.emit(place)
        if diagnosis.provisional:
            self._diagnose(quick=False)
        elif then := self._after_check:
            self._after_check = None
            then()

    def _step(self, steps: int) -> None:
        self._now += steps
        self.saved_to = None
        if (reading := self.recipe.reading_or(self.best)) != self.reading:
            self.reading = reading
        if self.diagnosis:
            self.findings.follow(self.source, self.diagnosis, self.reading, self.recipe)
        self.changed.emit()

    def _check_source(self) -> None:
        try:
            self.source.check_unchanged()
        except SourceError as error:
            self.fail(error)
