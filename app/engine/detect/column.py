"""Repairs many values as one group: what is doubtful in one name is plain in a hundred."""

from collections.abc import Sequence
from itertools import accumulate, compress, islice, pairwise

import numpy as np

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.separators import LINE_END
from mojiscope.engine.detect.deliberate import may_be_deliberate
from mojiscope.engine.detect.pipeline import best_reading
from mojiscope.engine.model import priors
from mojiscope.engine.model.tables import lines_at
from mojiscope.engine.propose.obvious import sorted_out
from mojiscope.engine.propose.promising import promising
from mojiscope.engine.repair.leftovers import junk_left
from mojiscope.engine.repair.outcomes import Writer
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import AS_IS
from mojiscope.engine.settings.hints import Hints

_BATCH, _CONTEXT = 4096, 8


def repaired_together(values: Sequence[str], hints: Hints) -> list[str]:
    """None of the values holds a lone surrogate."""
    # Most values are plainly sound or plainly misread, and the rest mostly follow the same stories.
    obvious, doubtful = sorted_out(values)
    examples = [*filter(may_be_deliberate, obvious)]
    doubtful += examples
    fixed = {value: story.undo(value) or value for value, story in obvious.items()}
    context = [*islice(obvious, _CONTEXT), *values[:_CONTEXT]]
    needs_a_search = bool(examples) or len(obvious) < _CONTEXT
    if doubtful and not needs_a_search:
        known = dict.fromkeys(obvious.values())
        writers = [Writer(story, priors.RAREST_WRITER / 2, priors.BEYOND_DOUBT) for story in known]
        fixed |= _repaired(doubtful, Repairer((Writer(), *writers)))
        suspects = [*compress(doubtful, _are_still_damaged([fixed[each] for each in doubtful]))]
        found = _repairer_of([*suspects, *context], hints) if suspects else None
        needs_a_search = bool(found and {*found.stories} - {*known, AS_IS})
    if doubtful and needs_a_search:
        repairer = _repairer_of([*dict.fromkeys([*doubtful, *context])], hints)
        if repairer and not all(each.checks_itself for each in repairer.stories):
            doubtful, repairer = list(values), _repairer_of(values, hints)  # any value may be in another page
        fixed |= _repaired(doubtful, repairer)
    return [fixed.get(value, value) for value in values]


def _are_still_damaged(values: list[str]) -> list[bool]:
    values = [LINE_END.sub(" ", value) for value in values]
    junk = set(lines_at(np.array(junk_left("\n".join(values), False), np.intp), values).tolist())
    hopeful = promising({value: value for value in values}, strictly=True)
    return [at in junk or value in hopeful or "\ufffd" in value for at, value in enumerate(values)]


def _repairer_of(values: Sequence[str], hints: Hints) -> Repairer | None:
    data = "".join([f"{value}\n" for value in values]).encode()
    return best_reading(data, hints, UTF_8).sections[0].repairer


def _repaired(values: Sequence[str], repairer: Repairer | None) -> dict[str, str]:
    if not repairer or not repairer.has_stories:
        return dict(zip(values, values, strict=True))
    batches = (values[start : start + _BATCH] for start in range(0, len(values), _BATCH))
    return dict(zip(values, (each for batch in batches for each in _as_lines(batch, repairer)), strict=True))


def _as_lines(values: Sequence[str], repairer: Repairer) -> list[str]:
    lines = repairer.repair("\n".join(values)).text.split("\n")
    edges = [0, *accumulate(value.count("\n") + 1 for value in values)]
    if len(lines) != edges[-1]:  # a repair gave back a line end that had been swallowed
        return [repairer.repair(value).text for value in values]
    return ["\n".join(lines[start:end]) for start, end in pairwise(edges)]
