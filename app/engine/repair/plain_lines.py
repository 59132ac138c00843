"""Finds, among sound lines, those that a misreading of UTF-8 plainly garbled. They need no weighing."""

from itertools import compress

import numpy as np

from mojiscope.engine.charsets.separators import LINE_ENDS
from mojiscope.engine.formats.dumps import binary_values
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import suspects
from mojiscope.engine.model.tables import Flags, Indices, distinct, lines_at, places_of, where
from mojiscope.engine.repair.chance import BEYOND_CHANCE, LOOK_ALIKE, THE_USUAL_DAMAGE, made_by_chance
from mojiscope.engine.repair.misfits import are_real_words
from mojiscope.engine.repair.story import Story

Line = tuple[int, int, str]
"""Its start, its end, and what becomes of it."""


def sorted_lines(text: str, story: Story, edited: list[int]) -> tuple[list[Line], Indices]:
    """The lines that the story fits whole, beyond chance, and leaves reading well; and the start and end of
    each other line that has a suspect pair. A line with an `edited` place is never among the first."""
    bounds = np.concatenate(([0], places_of(LINE_ENDS, text) + 1, [len(text) + 1]))
    places, strengths = suspects(text)
    odd = bounds.searchsorted(np.maximum(places - 1, 0), "right") - 1
    is_tried = np.zeros(len(bounds), np.bool_)
    is_tried[odd[strengths >= priors.BLATANT]] = True
    busy = [*edited, *(start for start, _ in binary_values(text))]
    is_tried[bounds.searchsorted(busy, "right") - 1] = False
    tried = where(is_tried)
    befores = [
        text[start : end - 1]
        for start, end in zip(bounds[tried].tolist(), bounds[tried + 1].tolist(), strict=True)
    ]
    afters = [after or before for before, after in zip(befores, story.undo_each(befores), strict=True)]
    is_plain = _are_plain(befores, afters)
    plain = tried[is_plain]
    lines = zip(
        bounds[plain].tolist(),
        (bounds[plain + 1] - 1).tolist(),
        compress(afters, is_plain.tolist()),
        strict=True,
    )
    others = distinct(np.concatenate((odd, bounds.searchsorted(places, "right") - 1)))
    others = others[~np.isin(others, plain)]
    return list(lines), np.minimum(np.stack((bounds[others], bounds[others + 1]), axis=1), len(text))


def _are_plain(befores: list[str], afters: list[str]) -> Flags:
    """Many bytes do not fit UTF-8 by chance, nor do the usual few, nor a few that make real words."""
    saved = np.array([*map(len, befores)], np.intp) - [*map(len, afters)]
    is_plain: Flags = saved >= BEYOND_CHANCE
    few = where((saved > 0) & ~is_plain)
    is_plain[few] = [bool(THE_USUAL_DAMAGE.search(befores[at])) for at in few.tolist()]
    look_alikes = [each.start() for each in LOOK_ALIKE.finditer("\n".join(befores))]
    is_plain[lines_at(np.array(look_alikes, np.intp), befores)] = False
    if len(unsure := where((saved > 0) & ~is_plain)):
        is_plain[unsure] = are_real_words([afters[at] for at in unsure.tolist()])
    joined = "\n".join(afters)
    for places in (made_by_chance(joined), suspects(joined, priors.GLARING)[0]):
        is_plain[lines_at(places, afters)] = False
    return is_plain
