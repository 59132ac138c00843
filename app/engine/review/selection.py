"""Ranks what a few texts may have been, when the user has pointed at them as damaged."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mojiscope.engine.charsets.catalogue import UTF_8, usual_encodings
from mojiscope.engine.charsets.encoding import Encoding, has_undecodable, with_replacements
from mojiscope.engine.charsets.separators import FIELD_ENDS, LINE, LINE_ENDS
from mojiscope.engine.fields.table import Cell, Table
from mojiscope.engine.model import priors
from mojiscope.engine.model.scorer import text_costs, total
from mojiscope.engine.propose.accidents import stories_for
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.noise import outcomes_of
from mojiscope.engine.repair.steps import Step, misreading_prices
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.review.recipe import Recipe
from mojiscope.engine.review.tables import value_of
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.choices import Choices
from mojiscope.engine.text.passage import Passage
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, Span, no_progress

_FIELDS = re.compile(f"([{LINE_ENDS}{FIELD_ENDS}]+)")
_MISREADINGS, _MOST_FIELDS, _LONGEST_FIELD, _MOST_OPTIONS = 16, 12, 160, 8


@dataclass(frozen=True)
class Option:
    story: Story
    confidence: float
    """Among the ways to read these texts, given that something happened to them."""
    text: str


class Spot(NamedTuple):
    """A piece of a file that the user points at."""

    span: Span
    before: str
    """Undecodable bytes are lone surrogates here."""
    after: str
    changes: Sequence[Edit]
    encoding: Encoding
    data: bytes = b""
    """Its bytes, where they are nothing but its text."""

    @classmethod
    def at(cls, source: Source, reading: Reading, choices: Choices, span: Span) -> "Spot":
        new, old = (
            Passage.joined(list(pages)).between(*span)
            for pages in (reading.pages(source, *span, choices), reading.as_it_stands.pages(source, *span))
        )
        return cls(
            span,
            old.text,
            with_replacements(new.text),
            new.changes,
            reading.section_at(span[0]).encoding,
            source.read(*span),
        )

    @classmethod
    def of_cell(cls, table: Table, cell: Cell) -> "Spot":
        data, value = table.source.read(cell.start, cell.end), value_of(table, cell)
        is_bare = table.encoding.decode(data) == value
        return cls(
            table.span_to_edit(cell.start, cell.end),
            value,
            cell.after,
            cell.changes,
            table.encoding,
            data if is_bare else b"",
        )

    @property
    def alternatives(self) -> list[Option]:
        """What it would be with each of its changes made in another way."""
        return [
            Option(change.story, chance, self.after.replace(now, text, 1))
            for change in self.changes
            if change.alternatives
            and (now := change.after if change.applied else change.before) in self.after
            for text, chance in sorted(_ways(change).items(), key=lambda way: -way[1])
        ]

    def options(self, hints: Hints, progress: Progress = no_progress) -> list[Option]:
        options: dict[str, Option] = {}
        for option in self.alternatives or self._readings(hints, progress):
            options.setdefault(option.text, option)
        as_it_stands = with_replacements(self.before)
        options.setdefault(as_it_stands, Option(AS_IS, 0.0 if options else 1.0, as_it_stands))
        return list(options.values())

    def _readings(self, hints: Hints, progress: Progress) -> list[Option]:
        if self.encoding is UTF_8 or not self.encoding.ascii_compatible or not has_undecodable(self.before):
            known = [change.story for change in self.changes if change.applied and change.story.steps]
            return options_for(self.before, self.encoding, hints, known, progress)
        # An older encoding's text does not tell which bytes it could not decode.
        options = options_for(UTF_8.decode(self.data), UTF_8, hints, progress=progress)
        return [option for option in options if option.story != AS_IS]


def _ways(change: Edit) -> dict[str, float]:
    return (
        dict(change.alternatives)
        if change.lost
        else {change.after: change.confidence, **dict(change.alternatives)}
    )


def options_for(
    text: str, encoding: Encoding, hints: Hints, known: Sequence[Story] = (), progress: Progress = no_progress
) -> list[Option]:
    """`text` is as it stands in `encoding`. The likeliest first, with the text as it stands among them.

    The `known` stories were found in the rest of the file, so here they are not rare.
    """
    parts = _FIELDS.split(text if encoding is UTF_8 else with_replacements(text))
    damaged = [
        part for part in dict.fromkeys(parts[::2]) if not part.isascii() or "\x1b" in part or "$B" in part
    ]
    options: dict[str, Option] = {}
    heads = [_head(part) for part in damaged[:_MOST_FIELDS]]
    for story, confidence in _ranked(heads, encoding, hints, known, progress):
        outcomes = zip(damaged, outcomes_of(story, damaged, hints.language_prices), strict=True)
        undone = {before: outcome.text for before, outcome in outcomes if outcome}
        after = with_replacements("".join(undone.get(part, part) for part in parts))
        options.setdefault(after, Option(story, confidence, after))
    return list(options.values())


def with_text(recipe: Recipe, source: Source, best: Reading, span: Span, text: str) -> Recipe:
    """Corrects a span line by line where it can, so that the lines stay level with their bytes."""
    pages = recipe.reading_or(best).pages(source, *span, recipe.choices)
    shown = Passage.joined(list(pages)).between(*span)
    lines = [
        (line[0], (shown.offsets[line.start()], shown.offsets[line.end()]))
        for line in LINE.finditer(shown.text)
    ]
    is_level = LINE.sub("x", shown.text) == LINE.sub("x", text) and all(
        start < end for _, (start, end) in lines
    )
    if not re.search(f"[{LINE_ENDS}]", text) or not is_level:
        return recipe if text == shown.text else recipe.corrected(source, best, span, text)
    for (old, place), new in zip(lines, LINE.findall(text), strict=True):
        if old != new:
            recipe = recipe.corrected(source, best, place, new)
    return recipe


def _ranked(
    texts: Sequence[str], encoding: Encoding, hints: Hints, known: Sequence[Story], progress: Progress
) -> list[tuple[Story, float]]:
    if not texts:
        return []
    found: dict[Story, tuple[tuple[str, ...], float]] = {}
    stories = dict.fromkeys([*known, *_stories(texts, encoding, hints)])
    for at, story in enumerate(stories):
        progress(at, len(stories))
        outcomes = outcomes_of(story, texts, None)
        after = tuple(
            outcome.guess if outcome else text for text, outcome in zip(texts, outcomes, strict=True)
        )
        if after != tuple(texts):
            losses = sum(outcome.price if outcome else priors.SPLIT_LINE for outcome in outcomes)
            price = min(story.price, priors.UTF8_MISREAD) if story in known else story.price
            found[story] = after, price + losses
    # The user doubts the text as it stands, so it gets no head start on the commonest accident.
    found[AS_IS] = tuple(texts), priors.UTF8_MISREAD + priors.LEGACY_MISREAD

    distinct = list(dict.fromkeys(after for after, _ in found.values()))
    rows = (
        text_costs([with_replacements(f" {' '.join(candidate)} ") for candidate in distinct])
        + hints.language_prices
    )
    costs = dict(zip(distinct, rows, strict=True))
    prices = {
        story: price + float(total(costs[after] + priors.mismatch_prices(story.origin)))
        for story, (after, price) in found.items()
    }
    best: dict[tuple[str, ...], Story] = {}
    for story in sorted(prices, key=prices.__getitem__):
        best.setdefault(found[story][0], story)
    scaled = np.array([prices[story] for story in best.values()], np.float32) * priors.OVERCONFIDENCE
    return list(zip(best.values(), np.exp(total(scaled) - scaled).tolist(), strict=True))[:_MOST_OPTIONS]


def _stories(texts: Sequence[str], encoding: Encoding, hints: Hints) -> list[Story]:
    """Whatever a file would be searched for, and every single misreading, however it reads."""
    single, multi = usual_encodings()
    written = [UTF_8, *(usual for usual in (*single, *multi) if usual in hints.encodings)]
    misread = list(misreading_prices())[:_MISREADINGS]
    if encoding is not UTF_8 or has_undecodable("".join(texts)):
        misread.insert(0, encoding.label)
    steps = (Step(first.label, second) for second in misread for first in written if first.label != second)
    return list(
        dict.fromkeys([*stories_for(texts, AS_IS, hints.encodings), *(Story((step,)) for step in steps)])
    )


def _head(text: str) -> str:
    """Cut only at a space, which is never part of a garbled character."""
    cut = text.find(" ", _LONGEST_FIELD)
    return text[:cut] if cut > 0 and not text[:cut].isascii() else text
