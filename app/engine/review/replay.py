"""Turns what the user decided about one file into decisions that hold for the next, and back."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mojiscope.engine.charsets.catalogue import for_reading
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.charsets.separators import WORD_ENDS
from mojiscope.engine.containers.container import Container, Part
from mojiscope.engine.containers.diagnosing import diagnose_part
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.columns import in_format_of, layout_for, readable_name
from mojiscope.engine.fields.places import syntax_in
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.messages import review as say
from mojiscope.engine.messages.message import in_english
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import Story
from mojiscope.engine.repair.substituted import ByTable, Substituted
from mojiscope.engine.review.recipe import Recipe
from mojiscope.engine.review.recipe_file import (
    Decisions,
    RecipeError,
    RecipeFile,
    StoredColumn,
    StoredGroup,
    StoredPlace,
    StoredReading,
    StoredReplacement,
    StoredStep,
    story_of,
)
from mojiscope.engine.review.solving import solved_again, steps_by_table, with_table
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.choices import Choices, HandEdit, Replacement
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, no_progress
from mojiscope.engine.text.survey import Survey

_AROUND, _AROUND_A_GAP, _COMPARED = 16, 256, 1 << 20
_WORD_END = re.compile(f"[{re.escape(WORD_ENDS)}]".encode())
_LINE_END = re.compile(b"[\r\n]")


class Replayed(NamedTuple):
    recipe: Recipe
    notes: list[str]


def decisions_in(recipe: Recipe, source: Source, best: Reading) -> Decisions:
    choices, chosen = recipe.choices, recipe.reading or best
    chosen = chosen.guessing if recipe.guess and steps_by_table(chosen) else chosen
    names = _names(chosen, recipe.table) if recipe.table else []
    return Decisions(
        recipe.guess,
        choices.all_doubtful,
        StoredReading.of(chosen),
        StoredReading.of(best) if recipe.reading else None,
        tuple(
            StoredColumn(
                names[at] if at < len(names) and names[at] and names.count(names[at]) == 1 else at + 1,
                tuple(map(StoredStep.of, story.steps)),
            )
            for at, story in sorted(recipe.columns.items())
        ),
        tuple(StoredGroup(*pair, make) for pair, make in choices.groups.items()),
        tuple(StoredReplacement(*replacement) for replacement in choices.replacements),
        tuple(_stored_places(source, recipe.reading_or(best), choices)),
    )


def replayed(decisions: Decisions, source: Source, diagnosis: Diagnosis, hints: Hints) -> Replayed:
    """Raises `RecipeError` where following it would be a guess."""
    if isinstance(decisions, RecipeFile) and decisions.parts:
        raise RecipeError(say.MADE_FOR_PARTS())
    reading, notes = _reading(decisions, source, diagnosis)
    table, columns = _columns(decisions, source, reading or diagnosis.best, hints)
    places = [place for place in decisions.places if _still_matches(place, source)]
    typed: list[HandEdit] = []
    for place in sorted(places, key=lambda place: place.at):
        if place.text is not None and (not typed or typed[-1].end <= place.at):
            typed.append(HandEdit(place.at, place.at + len(bytes.fromhex(place.bytes)), place.text))
    choices = Choices(
        {place.at: place.make for place in places if place.make is not None},
        {(group.before, group.after): group.make for group in decisions.groups},
        decisions.accept_doubtful,
        tuple(typed),
        tuple(Replacement(stored.old, stored.new) for stored in decisions.replacements),
    )
    if unmatched := len(decisions.places) - len(typed) - len(choices.places):
        notes.append(say.PLACES_LEFT_OUT(unmatched))
    letters = (step.letters for step in (decisions.reading.steps if decisions.reading else ()))
    pins = {symbol: text for symbol, text in next(letters, {}).items() if text != "\ufffd"}
    return Replayed(Recipe(reading, decisions.guess, choices, table, columns, pins=pins), notes)


def replayed_on_parts(
    file: RecipeFile, container: Container, hints: Hints, progress: Progress = no_progress
) -> tuple[dict[Part, tuple[Recipe, Diagnosis]], list[str]]:
    """A part that it does not name is repaired as usual."""
    wanted: dict[Part, Decisions] = {
        part: file.parts[name] for part in container.parts if (name := in_english(part.name)) in file.parts
    }
    if missing := file.parts.keys() - {in_english(part.name) for part in wanted}:
        raise RecipeError(say.NO_SUCH_PART(name=min(missing)))
    if not file.parts and file != RecipeFile(export=file.export):
        if len(container.parts) != 1:
            raise RecipeError(say.MADE_FOR_ONE_TEXT())
        wanted = {container.parts[0]: file}
    recipes, notes = {}, []
    for part, decisions in wanted.items():
        diagnosis = diagnose_part(part, source := part.open(), hints, progress=progress)
        recipe, told = replayed(decisions, source, diagnosis, hints)
        recipes[part] = recipe, diagnosis
        notes += told
    return recipes, notes


def as_decided(
    diagnosis: Diagnosis, recipe: Recipe, source: Source, progress: Progress = no_progress
) -> Diagnosis:
    """With the counts that the recipe gives, for a report."""
    if (
        not diagnosis.has_text
        or (diagnosis.verdict is Verdict.AMBIGUOUS and not recipe.reading)
        or diagnosis.obstacle
    ):
        return diagnosis
    reading = recipe.reading_or(diagnosis.best)
    is_same = reading is diagnosis.best and not recipe.choices
    survey = diagnosis.survey if is_same else Survey.of(source, reading, progress, recipe.choices)
    return replace(
        diagnosis.with_readings([reading], survey, True), headline=say.BY_RECIPE(story=reading.story)
    )


def _reading(decisions: Decisions, source: Source, diagnosis: Diagnosis) -> tuple[Reading | None, list[str]]:
    """None follows the ranking."""
    stored, instead_of, best = decisions.reading, decisions.instead_of, diagnosis.best
    if not stored or not diagnosis.has_text:
        return None, []
    if isinstance(table := next(iter(story_of(stored.steps).steps), None), ByTable):
        return _by_table(table, for_reading(stored.encoding), diagnosis), []
    is_sure = diagnosis.verdict is not Verdict.AMBIGUOUS
    ranked = next((candidate for candidate in diagnosis.readings if stored.describes(candidate)), None)
    if ranked is best or (ranked and not is_sure):
        return ranked if instead_of or not is_sure else None, []
    if not instead_of:
        is_same = not is_sure or for_reading(stored.encoding).label in best.encodings or _is_ascii(diagnosis)
        return None, [] if is_same else [say.READ_OTHERWISE()]
    story = story_of(stored.steps)
    composed = Reading(
        (Section(for_reading(stored.encoding), Repairer.throughout(story) if story.steps else None),)
    )
    wanted, head = ranked or in_format_of(composed, best), source.read(0, _COMPARED)
    if not is_sure or instead_of.describes(best):
        return wanted, []
    if _is_ascii(diagnosis) or (not head.isascii() and wanted.decode(head) == best.decode(head)):
        return None, []
    raise RecipeError(say.RECIPE_DOES_NOT_FIT(wanted=wanted.title, found=best.title))


def _by_table(table: ByTable, encoding: Encoding, diagnosis: Diagnosis) -> Reading:
    """Symbols that the last document did not have are worked out from this one."""
    best = diagnosis.best
    if not (found := steps_by_table(best)):
        is_decoded = best.encodings == (encoding.label,) or diagnosis.verdict is Verdict.AMBIGUOUS
        if not is_decoded or best.stories:
            raise RecipeError(say.RECIPE_DOES_NOT_FIT(wanted=Story((table,)).title, found=best.title))
        return in_format_of(Reading((Section(encoding, Repairer.throughout(Story((table,)))),)), best)
    if isinstance(table, Substituted) and isinstance(own := found[0], Substituted):
        table = solved_again(own, {letter.symbol: letter.text for letter in table.letters})
    return with_table(best, found[0], table)


def _is_ascii(diagnosis: Diagnosis) -> bool:
    survey = diagnosis.survey
    return bool(
        survey and survey.first_foreign is None and diagnosis.best.sections[0].encoding.ascii_compatible
    )


def _columns(
    decisions: Decisions, source: Source, reading: Reading, hints: Hints
) -> tuple[Delimited | None, dict[int, Story]]:
    if not decisions.columns:
        return None, {}
    table = syntax_in(source, reading, hints.format)
    if not isinstance(table, Delimited):
        raise RecipeError(say.MADE_FOR_A_TABLE())
    names, columns = _names(reading, table), {}
    for stored in decisions.columns:
        if isinstance(stored.column, str) and stored.column not in names:
            raise RecipeError(say.NO_SUCH_COLUMN(name=stored.column))
        columns[stored.column - 1 if isinstance(stored.column, int) else names.index(stored.column)] = (
            story_of(stored.steps)
        )
    return table, columns


def _names(reading: Reading, table: Delimited) -> list[str]:
    layout = layout_for(reading, table)
    return [readable_name(table.group(at), layout) for at in range(len(table.names))]


def _stored_places(source: Source, reading: Reading, choices: Choices) -> Iterator[StoredPlace]:
    def stored(start: int, end: int, text: str | None, make: bool | None) -> StoredPlace:
        # One separator is like any other, so what was typed in an empty cell is tied to its whole row.
        is_gap = not _WORD_END.sub(b"", source.read(start, end)).strip(b"|")
        edge, reach = (_LINE_END, _AROUND_A_GAP) if is_gap else (_WORD_END, _AROUND)
        lead = edge.split(source.read(max(0, start - reach), start))[-1]
        trail = edge.split(source.read(end, end + reach))[0]
        own, before, after = (data.hex(" ").upper() for data in (source.read(start, end), lead, trail))
        return StoredPlace(start, own, before, after, text, make)

    for place, make in sorted(choices.places.items()):
        changes = reading.page_at(source, place).changes
        yield from (
            stored(change.start, change.end, None, make) for change in changes if change.start == place
        )
    yield from (stored(*typed, None) for typed in choices.hand_edits)


def _still_matches(place: StoredPlace, source: Source) -> bool:
    old = bytes.fromhex(place.lead + place.bytes + place.trail)
    start = place.at - len(bytes.fromhex(place.lead))
    return 0 <= start <= source.size and source.read(start, start + len(old)) == old
