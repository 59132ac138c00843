"""The text that the decision would give, where that is plain at a glance.

This only saves time, for callers who want no probability. Each answer depends on its own text alone.
"""

import re
from collections.abc import Sequence

from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import real_letters
from mojiscope.engine.model.pairs import oddness_of, suspects
from mojiscope.engine.model.tables import lines_at
from mojiscope.engine.propose.doubts import doubts
from mojiscope.engine.repair.chance import LOOK_ALIKE, MADE_BY_CHANCE, THE_USUAL_DAMAGE
from mojiscope.engine.repair.examples import has_example
from mojiscope.engine.repair.steps import LATIN_1, USUAL_STEP, Step, misreadings_that_may_give

LONGEST = 1 << 14
_MAY_HIDE_MORE = re.compile(
    r"""(?x)
      [\0-\x08\x0e-\x1f\ufeff\ufffd\ud800-\udfff]   # another encoding, or marks
    | \$[@B] | ~\{ | \+[A-Za-z0-9+/]{3,}-           # one that shifts
    | &(?:amp;)?(?!amp;|[lg]t;|quot;)\#?\w+;        # an entity
    | \\ | %[cC]3 | :" | =\? | =[C-F][0-9A-F]       # other escapes, or lengths
    """
)
_SMALL = "".join(filter(str.islower, map(chr, range(ord("à"), ord("ž") + 1))))
_ODD_CASE = re.compile(f"[À-ž](?:(?<=[a-z][À-Þ])|(?<=[A-Z]{{2}}[{_SMALL}])|(?<=[A-Z][{_SMALL}])[A-Z])")
"""A small letter among capitals, or the other way round, may show another letter case or code page."""
_TWO_FOREIGN = re.compile(r"[^\0-\x7f]{2}")
_GARBLED_SPACE = re.compile("[ÂВΒ]\xa0")
_USUAL_STEPS = (USUAL_STEP, Step("utf-8", LATIN_1))
_QUOTE_BY_A_WORD = re.compile("[’“”](?:(?<=[a-z.,]{3}.)|[A-Za-z]{2})")
_BYTES_THAT_PROVE, _A_REAL_WORD, _A_LETTER_OR_TWO = 8, 4, 2


def at_a_glance(texts: Sequence[str]) -> list[str | None]:
    """What a common misreading plainly made each text of, or the text if it raises no doubt; or else None."""
    answers = [None if len(text) > LONGEST or _MAY_HIDE_MORE.search(text) else text for text in texts]
    foreign = {at: text for at, text in enumerate(answers) if text and not text.isascii()}
    undone = {at: after for at, text in foreign.items() if (after := _plainly_undone(text))}
    oddness = oddness_of(list(undone.values()), priors.BLATANT) if undone else []
    odd = {at: text for (at, text), is_odd in zip(undone.items(), oddness, strict=True) if is_odd}
    for at, text in undone.items():
        answers[at] = text
        del foreign[at]
    for at in _doubtful(foreign | odd):
        answers[at] = None
    return answers


def _doubtful(texts: dict[int, str]) -> set[int]:
    if not texts:
        return set()
    numbers, lines = list(texts), list(texts.values())
    places = doubts("\n".join(lines))
    return {numbers[at] for at in lines_at(places, lines).tolist()} if len(places) else set()


def _plainly_undone(text: str) -> str | None:
    if not (found := _only_misreading(text)) or "ï¿½" in text:
        return None
    step, after = found
    if not _is_proven(text, step, after) or has_example(text, step):
        return None
    if _only_misreading(after):
        return _plainly_undone(after)
    return None if MADE_BY_CHANCE.search(after) or _ODD_CASE.search(after) else after


def _only_misreading(text: str) -> tuple[Step, str] | None:
    """The usual one if it fits; or else a common one, if all that fit agree. With the text that it gives."""
    if not _TWO_FOREIGN.search(text):
        return None
    for step in _USUAL_STEPS:
        if after := step.undo(text):
            return step, after
    found = {after: step for step in misreadings_that_may_give(text) if (after := step.undo(text))}
    return next((step, after) for after, step in found.items()) if len(found) == 1 else None


def _is_proven(text: str, step: Step, after: str) -> bool:
    """Sound text may be valid UTF-8 by chance, but only in a few bytes, and then its pairs do not glare."""
    others = _GARBLED_SPACE.sub(" ", text)
    if LOOK_ALIKE.search(others):
        return False
    if step in _USUAL_STEPS and THE_USUAL_DAMAGE.search(others):
        return len(after) > _A_LETTER_OR_TWO
    if not len(suspects(others, priors.GLARING)[0]):
        return False
    if len(others) - len(after) >= _BYTES_THAT_PROVE or _QUOTE_BY_A_WORD.search(after):
        return True
    return bool(real_letters([after])[0] >= _A_REAL_WORD)
