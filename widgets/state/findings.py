"""What is counted in the background about a reading and the choices in it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from mojiscope.engine.doors.deciding import (
    AS_IS,
    NO_CHOICES,
    Answers,
    Grouping,
    Queue,
    Recipe,
    grouped,
    queue_of,
    raises_questions,
    steps_by_table,
)
from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import UTF_8, BytesSource, Diagnosis, Edit, Lines, Reading, Source, Survey
from mojiscope.engine.doors.writing import Export
from mojiscope.engine.messages.window import notices as say
from mojiscope.widgets.common.work import Work

GROUPED_UNASKED = 10_000
"""Changes of each kind, sure and doubtful. Going through millions takes minutes."""


class Findings:
    def __init__(self, work: Work, changed: Callable[[], object]) -> None:
        self._work, self._changed = work, changed
        self._source: Source = BytesSource(b"")
        self._reading, self._choices = Reading.plain(UTF_8), NO_CHOICES
        self._diagnosis: Diagnosis | None = None
        self.lines = Lines(self._source, self._reading)
        self.survey: Survey | None = None
        """What the reading does by itself."""
        self._chosen: Survey | None = None
        self.grouping = Grouping()
        self._recipe, self._asked_about = Recipe(), self._reading
        self.last_outcome: Survey | None = None
        """Stands while the choices are counted again."""
        self.queue: Queue | None = None
        """None until it is gathered."""
        self.answers = Answers()
        self.corrections: list[str] = []
        """What a UTF-8 copy's declarations will say instead."""

    @property
    def outcome(self) -> Survey | None:
        """What it does with the choices."""
        return self._chosen if self._choices else self.survey

    @property
    def changes(self) -> int:
        return self.survey.repairs + self.survey.offers if self.survey else 0

    def follow(self, source: Source, diagnosis: Diagnosis, reading: Reading, recipe: Recipe) -> None:
        choices, asked_about = recipe.choices, recipe.before_choices(diagnosis.best)
        is_new = diagnosis is not self._diagnosis or reading.sections != self._reading.sections
        if diagnosis is not self._diagnosis or asked_about.sections != self._asked_about.sections:
            self._work.cancel("queue")
            self._asked_about, self.queue, self.last_outcome = asked_about, None, None
        self._recipe = recipe
        self.answers = Answers.of(self.queue or Queue(), recipe)
        if is_new:
            self._source, self._diagnosis, self._reading = source, diagnosis, reading
            self._survey(diagnosis)
        if is_new or choices != self._choices:
            self._choices, self._chosen = choices, None
            self._work.cancel("outcome")
            if choices:
                task = partial(Survey.of, source, reading, choices=choices)
                self._work.start("outcome", task, partial(self._keep, "_chosen"))
        self.last_outcome = self.outcome or self.last_outcome

    def group_all(self) -> None:
        self._group(self.changes)

    def _survey(self, diagnosis: Diagnosis) -> None:
        source, reading = self._source, self._reading
        if not self.lines.holds_for(source, reading):
            self.lines = Lines(source, reading)
        lines, leads = self.lines, reading.sections == diagnosis.best.sections
        self.survey, self.grouping, self.corrections = diagnosis.survey if leads else None, Grouping(), []

        def task(progress: Progress) -> Survey | None:
            lines.count(progress)
            return diagnosis.survey if leads else Survey.of(source, reading, progress)

        def surveyed(survey: Survey | None) -> None:
            if survey and not self.queue:
                self._ask(survey)
            self._keep("survey", survey)
            if self.changes:
                self._group(GROUPED_UNASKED)

        self._work.cancel("group")
        self._work.start("survey", task, surveyed, "" if leads else say.COUNTING(), patient=True)
        if not diagnosis.provisional:
            told = partial(self._keep, "corrections")
            self._work.start(
                "declarations", lambda _: Export(source, reading).corrections_in_words, told, patient=True
            )

    def _ask(self, survey: Survey) -> None:
        def keep(queue: Queue) -> None:
            self.answers = Answers.of(queue, self._recipe)
            self._keep("queue", queue)

        if raises_questions(survey):
            # A column that is left, or text that waits for its table, is full of them.
            with_leftovers = AS_IS not in self._recipe.columns.values() and not steps_by_table(
                self._asked_about
            )
            task = partial(queue_of, self._source, self._asked_about, with_leftovers)
            self._work.start("queue", task, keep, say.FINDING_DOUBTS(), patient=True)
        else:
            self.queue = Queue()

    def _group(self, most: int) -> None:
        source, reading, survey = self._source, self._reading, self.survey or Survey()

        def changes(progress: Progress) -> Iterator[Edit]:
            last, offers = 0, survey.offers
            for change in islice(
                reading.changes_in(source, False, progress), min(most, survey.repairs + offers)
            ):
                last = change.start
                if not change.applied:
                    offers -= 1
                yield change
            later = (offer for offer in reading.changes_in(source, True, progress) if offer.start > last)
            yield from islice(later, max(0, min(most, offers)))

        title = say.COUNTING() if most > GROUPED_UNASKED else ""
        self._work.start(
            "group",
            lambda progress: grouped(changes(progress)),
            partial(self._keep, "grouping"),
            title,
            patient=True,
        )

    def _keep(self, name: str, found: object) -> None:
        setattr(self, name, found)
        self.last_outcome = self.outcome or self.last_outcome
        self._changed()
