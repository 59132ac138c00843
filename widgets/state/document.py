"""What the user has decided about an open file, as recipes that can be undone and redone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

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
    Edit,
    Hints,
    Part,
    Reading,
    Span,
    Verdict,
    is_whole,
)
from mojiscope.engine.doors.writing import Export, ExportOptions
from mojiscope.engine.messages.window import notices as say
from mojiscope.widgets.common.work import do_nothing
from mojiscope.widgets.state.findings import Findings
from mojiscope.widgets.state.open_file import OpenFile

_AROUND = 1 << 20


class Document(OpenFile):
    def __init__(
        self, parent: QObject, name: str, origin: Path | bytes | Part, hints: Hints, is_text: bool = False
    ) -> None:
        super().__init__(parent, name, origin, hints, is_text)
        self.options = ExportOptions()
        """Those of the last copy, or of a recipe."""
        self.recipe_options = ExportOptions()
        self.confirm: Callable[[str], bool] = lambda risk: False
        """Asks whether to take a risk."""
        self.check_writable: Callable[[Export, str, Progress], object] = lambda *_: None
        """For a part of a file: raises if the whole cannot be saved with that text changed."""

    def _forget_decisions(self) -> None:
        self.findings = Findings(self.work, self.changed.emit)
        self.reading = Reading.plain(UTF_8)
        """What the recipe comes to."""
        self.saved_to: Path | None = None
        self._history, self._now = [Recipe()], 0
        self._pins_in_work: Mapping[str, str] = {}
        self._kept = self.recipe

    def take_over(self, old: "Document") -> None:
        """Goes on where `old` is, with its open file."""
        self.hints, self.options, self.recipe_options = old.hints, old.options, old.recipe_options
        if old.ready and old.diagnosis:
            self._history, self._now, self._kept = old._history, old._now, old._kept
            self._take_file_of(old, old.diagnosis)

    @property
    def recipe(self) -> Recipe:
        return self._history[self._now]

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
            self._check_and_decide(recipe, question.before, text, do_nothing)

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

    def decide(self, recipe: Recipe) -> None:
        if recipe != self.recipe:
            self._history[self._now + 1 :] = [recipe]
            self._step(1)

    def undo(self) -> None:
        if self.can_undo:
            self._step(-1)

    def redo(self) -> None:
        if self.can_redo:
            self._step(1)

    def mark_kept(self, recipe: Recipe, saved_to: Path | None = None) -> None:
        self._kept = recipe
        if saved_to and recipe == self.recipe:
            self.saved_to = saved_to
            self.changed.emit()

    def _follow_new_text(self) -> None:
        self._history, self._now = [self.recipe.for_other_text()], 0

    def _follow_ranking(self, old_best: Reading, drop_choice: bool) -> None:
        if self.best.sections != old_best.sections:  # a change's place belongs to its reading
            self._history = [
                replace(recipe, reading=recipe.reading or old_best) if recipe.choices.places else recipe
                for recipe in self._history
            ]
        if drop_choice and not self.recipe.choices.places:
            self.decide(replace(self.recipe, reading=None, guess=False, pins={}))
        self._step(0)

    def _check_and_decide(self, recipe: Recipe, old: str, new: str, then: Callable[[], object]) -> None:
        source, reading, syntax = self.source, self.reading, self.syntax

        def task(progress: Progress) -> str | None:
            self.check_writable(Export(source, reading, choices=recipe.choices), old, progress)
            return risk_of(source, reading, syntax, old, new, progress)

        def checked(risk: str | None) -> None:
            if self._decide_at_risk(risk, recipe):
                then()

        self.work.start("correct", task, checked, say.CHECKING())

    def _decide_at_risk(self, risk: str | None, recipe: Recipe) -> bool:
        if risk and not self.confirm(risk):
            return False
        if (reading := recipe.reading_or(self.best)) == self.reading:
            self.decide(recipe)
        else:
            self.when_paged(reading, partial(self.decide, recipe))
        return True

    def _step(self, steps: int) -> None:
        self._now += steps
        self.saved_to = None
        if (reading := self.recipe.reading_or(self.best)) != self.reading:
            self.reading = reading
        if self.diagnosis:
            self.findings.follow(self.source, self.diagnosis, self.reading, self.recipe)
        self.changed.emit()
