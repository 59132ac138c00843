"""What the user decided about a file, as plain data. Each decision gives a new recipe."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from mojiscope.engine.fields.columns import for_own_text
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.review.tables import with_columns
from mojiscope.engine.text.choices import NO_CHOICES, Choices, HandEdit, Replacement
from mojiscope.engine.text.passage import Passage
from mojiscope.engine.text.pieces import Pair
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Source, Span


@dataclass(frozen=True)
class Recipe:
    reading: Reading | None = None
    """None follows the ranking."""
    guess: bool = False
    """Whether to take the likeliest letter wherever one was lost."""
    choices: Choices = NO_CHOICES
    table: Delimited | None = None
    columns: Mapping[int, Story] = field(default_factory=dict)
    """Those of `table` that have a story of their own. `AS_IS` leaves one as it is."""
    confirmed: frozenset[Pair] = frozenset()
    """Guesses and odd words that the user has looked at and let stand. This changes no text."""
    pins: Mapping[str, str] = field(default_factory=dict)
    """The symbols of a worked-out table that a person has read. `reading` follows them already."""

    def reading_or(self, best: Reading) -> Reading:
        reading = self.reading or best
        if self.table and self.columns:
            reading = with_columns(reading, self.table, self.columns)
        if self.choices.has_own_text:
            reading = for_own_text(reading, best)
        return reading.guessing if self.guess else reading

    def before_choices(self, best: Reading) -> Reading:
        """The reading that guesses and choices depart from."""
        return replace(self, guess=False, choices=NO_CHOICES).reading_or(best)

    def for_other_text(self) -> "Recipe":
        """Only what is tied to no place and to no reading."""
        return Recipe(guess=self.guess, choices=replace(self.choices, places={}, hand_edits=()))

    def read_as(self, reading: Reading | None) -> "Recipe":
        """Reviews belong to the reading that they were made in. What was typed holds in any."""
        kept = Choices(hand_edits=self.choices.hand_edits, replacements=self.choices.replacements)
        left = {column: story for column, story in self.columns.items() if story == AS_IS}
        return Recipe(reading, False, kept, self.table if left else None, left)

    def with_letters(self, reading: Reading, pins: Mapping[str, str]) -> "Recipe":
        return replace(self.read_as(reading), guess=True, pins=pins)

    def with_column(self, table: Delimited, column: int, story: Story | None) -> "Recipe":
        """None repairs it as the reading does."""
        columns = {at: own for at, own in {**self.columns, column: story}.items() if own}
        return replace(self, table=table if columns else None, columns=columns)

    def guessing(self, guess: bool) -> "Recipe":
        return replace(self, guess=guess)

    def reviewed(self, changes: Iterable[Edit], wanted: bool) -> "Recipe":
        """`changes` are as the reading makes them, before any choice. Only departures are kept."""
        places, rules = dict(self.choices.places), replace(self.choices, places={})
        for change in changes:
            places[change.start] = wanted
            if not rules.groups and wanted == rules.wants(change):
                del places[change.start]
        return self.choosing(places=places)

    def reviewed_groups(self, pairs: Iterable[Pair], wanted: bool, places: Collection[int] = ()) -> "Recipe":
        """Choices for the single `places` in these groups give way."""
        return self.choosing(
            groups={**self.choices.groups, **dict.fromkeys(pairs, wanted)},
            places={place: is_made for place, is_made in self.choices.places.items() if place not in places},
        )

    def corrected(self, source: Source, best: Reading, span: Span, text: str) -> "Recipe":
        """With `text` in place of what this recipe makes of the bytes in `span`."""
        reading, (start, end) = self.reading_or(best), span
        # A change is made whole or not at all, so the hand edit takes in those that it touches.
        while True:
            around = Passage.joined(list(reading.pages(source, start, end, self.choices))).between(start, end)
            touched = [(change.start, change.end) for change in around.changes if change.applied]
            touched += [(typed.start, typed.end) for typed in self.choices.hand_edits_in((start, end))]
            edges = [start, end, *chain.from_iterable(touched)]
            wider = min(edges), max(edges)
            if wider == (start, end):
                break
            start, end = wider
        text = around.between(start, span[0]).text + text + around.between(span[1], end).text
        others = {*self.choices.hand_edits} - {*self.choices.hand_edits_in((start, end))}
        return self.choosing(hand_edits=tuple(sorted([*others, HandEdit(start, end, text)])))

    def replacing(self, replacement: Replacement) -> "Recipe":
        """What was typed before is text like any other."""
        typed = (
            edit._replace(text=replacement.pattern.sub(lambda _: replacement.new, edit.text))
            for edit in self.choices.hand_edits
        )
        return self.choosing(hand_edits=tuple(typed), replacements=(*self.choices.replacements, replacement))

    def typed_over(self, edits: Sequence[HandEdit]) -> "Recipe":
        """`edits` are apart, and each takes in whatever it touches."""
        covered = {old for edit in edits for old in self.choices.hand_edits_in((edit.start, edit.end))}
        return self.choosing(hand_edits=tuple(sorted({*self.choices.hand_edits} - covered | {*edits})))

    def without(self, unwanted: Collection[HandEdit | Replacement]) -> "Recipe":
        return self.choosing(
            hand_edits=tuple(edit for edit in self.choices.hand_edits if edit not in unwanted),
            replacements=tuple(rule for rule in self.choices.replacements if rule not in unwanted),
        )

    def choosing(self, **choices: Any) -> "Recipe":
        return replace(self, choices=replace(self.choices, **choices))
