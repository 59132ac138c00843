"""Lets a person finish a table that was worked out from the text.

`tables_in(reading)` gives its worked-out tables. Each is a `Substituted`. Its `letters` are its symbols with
their texts and probabilities, the commonest first, and its `sample` is the text that it was found in.
The person's corrections are pins, from symbol to text: `pins_for_word` gives those of a typed word.
`with_pins` solves the rest again, in well under a second, and gives the reading to put in a `Recipe`:
`recipe.read_as(reading).guessing(True)`. A recipe that guesses stores its table, for the next document.
"""

from collections.abc import Mapping
from dataclasses import replace

from mojiscope.engine.fields.columns import laid_out
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import Story
from mojiscope.engine.repair.substituted import ByTable, Substituted
from mojiscope.engine.substitution.solver import solved
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, no_progress


def tables_in(reading: Reading) -> list[Substituted]:
    return [step for step in steps_by_table(reading) if isinstance(step, Substituted)]


def steps_by_table(reading: Reading) -> list[ByTable]:
    """Known tables too."""
    layout = reading.layout
    repairers = [layout.default, *dict(layout.own).values()] if layout else [reading.sections[0].repairer]
    steps = (repairer.table.story.steps[0] for repairer in repairers if repairer and repairer.table)
    return [step for step in dict.fromkeys(steps) if isinstance(step, ByTable)]


def pins_for_word(table: Substituted, garbled: str, meant: str) -> dict[str, str] | None:
    """None unless each symbol of the word, as the file has it, has one character of what was typed."""
    pairs = list(zip(garbled, meant, strict=False))
    pins, symbols = dict(pairs), {letter.symbol for letter in table.letters}
    if len(garbled) != len(meant) or len(pins) != len(set(pairs)):
        return None
    return {symbol: text for symbol, text in pins.items() if symbol in symbols or symbol != text}


def with_pins(
    reading: Reading, table: Substituted, pins: Mapping[str, str], progress: Progress = no_progress
) -> Reading:
    """`pins` are all that the person has read so far."""
    return with_table(reading, table, solved_again(table, pins, progress))


def solved_again(
    table: Substituted, pins: Mapping[str, str], progress: Progress = no_progress
) -> Substituted:
    if table.is_a_shift:  # its other letters depend on no guess
        kept = {letter.symbol: letter for letter in table.letters}
        pinned = {letter.symbol: letter for letter in Substituted.as_read(pins).letters}
        return replace(table, letters=tuple((kept | pinned).values()))
    return solved(table.sample, table.keeps_ascii, [table.language] if table.language else [], pins, progress)


def with_table(reading: Reading, old: ByTable, new: ByTable) -> Reading:
    def changed(repairer: Repairer | None) -> Repairer | None:
        if not (repairer and repairer.table and repairer.table.story.steps == (old,)):
            return repairer
        return replace(repairer, table=replace(repairer.table, story=Story((new,))))

    if layout := reading.layout:
        own = tuple((group, changed(repairer)) for group, repairer in layout.own)
        return laid_out(reading, replace(layout, default=changed(layout.default), own=own))
    sections = tuple(replace(section, repairer=changed(section.repairer)) for section in reading.sections)
    return replace(reading, sections=sections)
