"""The text that the decision would give, where that is plain at a glance.

This only saves time, for callers who want no probability. Each answer depends on its own text alone.
"""

import re
from collections.abc import Sequence

from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import oddness_of
from mojiscope.engine.model.tables import lines_at
from mojiscope.engine.propose.doubts import doubts
from mojiscope.engine.repair.chance import LOOK_ALIKE, MADE_BY_CHANCE, THE_USUAL_DAMAGE
from mojiscope.engine.repair.examples import has_example
from mojiscope.engine.repair.steps import LATIN_1, USUAL_STEP, Step, common_misreadings

LONGEST = 1 << 14
_MAY_HIDE_MORE = re.compile(
    r"""(?x)
      [\0-\x08\x0e-\x1f\ufeff\ufffd\ud800-\udfff]   # another encoding, or marks
    | \$[@B] | ~\{ | \+[A-Za-z0-9+/]{3,}-           # one that shifts
    | \\ | &\#?\w+; | %[cC]3 | :" | =\? | =[C-F][0-9A-F]   # escapes, or lengths
    """
)
_USUAL_STEPS = (USUAL_STEP, Step("utf-8", LATIN_1))
_BYTES_THAT_PROVE = 8


def at_a_glance(texts: Sequence[str]) -> list[str | None]:
    """Each text if it raises no doubt, or what a common misreading plainly made it of; or else None."""
    answers = [None if len(text) > LONGEST or _MAY_HIDE_MORE.search(text) else text for text in texts]
    doubtful = _doubtful({at: text for at, text in enumerate(answers) if text and not text.isascii()})
    undone = {at: after for at in doubtful if (after := _plainly_undone(texts[at]))}
    oddness = oddness_of(list(undone.values()), priors.BLATANT) if undone else []
    for at in _doubtful({at: text for (at, text), odd in zip(undone.items(), oddness, strict=True) if odd}):
        del undone[at]
    for at in doubtful:
        answers[at] = undone.get(at)
    return answers


def _doubtful(texts: dict[int, str]) -> set[int]:
    if not texts:
        return set()
    numbers, lines = list(texts), list(texts.values())
    places = doubts("\n".join(lines))
    return {numbers[at] for at in lines_at(places, lines).tolist()} if len(places) else set()


def _plainly_undone(text: str) -> str | None:
    if "ï¿½" in text or not (found := _only_misreading(text)):
        return None
    step, after = found
    is_usual = step in _USUAL_STEPS and THE_USUAL_DAMAGE.search(text)
    if len(text) - len(after) < _BYTES_THAT_PROVE and not is_usual:
        return None
    if LOOK_ALIKE.search(text) or has_example(text, step):
        return None
    if not after.isascii() and step.undo(after):
        return _plainly_undone(after)
    return None if _is_out_of_place(after) else after


def _only_misreading(text: str) -> tuple[Step, str] | None:
    """The usual one if it fits; or else a common one, if all that fit agree. With the text that it gives."""
    for step in _USUAL_STEPS:
        if after := step.undo(text):
            return step, after
    found = {after: (step, after) for step in common_misreadings() if (after := step.undo(text))}
    return found.popitem()[1] if len(found) == 1 else None


def _is_out_of_place(text: str) -> bool:
    """A small letter among capitals, or the other way round, may show another letter case or code page."""
    return bool(MADE_BY_CHANCE.search(text) or re.search("[A-Z]{2}[à-ÿ]|[A-Z][à-ÿ][A-Z]|[a-z][À-Þ]", text))
