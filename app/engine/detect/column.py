"""Repairs many values as one column: what is doubtful in one name is plain in a hundred."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from mojiscope.engine.detect.analysis import repairers_for
from mojiscope.engine.detect.decision import decide
from mojiscope.engine.detect.vocabulary import Vocabulary
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import AS_IS
from mojiscope.engine.settings.hints import Hints

_BATCH = 4096


def repaired_together(values: Sequence[str], hints: Hints) -> list[str]:
    """None of the values holds a lone surrogate."""
    batches = [values[start : start + _BATCH] for start in range(0, len(values), _BATCH)]
    column = Vocabulary()
    for batch in batches:
        column.add(batch)
    (repairer,) = repairers_for([column], decide([column], AS_IS, (), hints), hints)
    if not repairer.has_stories:
        return list(values)
    return [value for batch in batches for value in _as_lines(batch, repairer)]


def _as_lines(values: Sequence[str], repairer: Repairer) -> list[str]:
    lines = repairer.repair("\n".join(values)).text.split("\n")
    edges = [0, *accumulate(value.count("\n") + 1 for value in values)]
    if len(lines) != edges[-1]:  # a repair gave back a line end that had been swallowed
        return [repairer.repair(value).text for value in values]
    return ["\n".join(lines[start:end]) for start, end in pairwise(edges)]
