"""What can be said of Unicode text at once. Most of it is sound, or has the one common kind of damage."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from operator import eq

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.pairs import oddness_of, rough_costs, suspects
from mojiscope.engine.propose.doubts import A_WORD, OUT_OF_PLACE, are_beyond_code_pages, doubtful, doubts
from mojiscope.engine.repair.chance import THE_USUAL_DAMAGE, may_be_sound, proves_itself
from mojiscope.engine.repair.steps import Step, common_misreadings
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.repair.tokens import foreign_words

SHORT, _A_SNIPPET = 1 << 14, 10
BY_CHANCE = 6
"""So many distinct characters of legacy text may be valid UTF-8."""
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x20)])
_SHIFTS = {
    b"$": re.compile(rb"\$[@B]"),
    b"~": re.compile(rb"~\{"),
    b"+": re.compile(rb"\+[A-Za-z0-9+/]{3,}-"),
}
_PUNCTUATION = re.compile("[\u2010-\u2026]")
"""Two of the three bytes of each are fixed."""
_SMALL_AMONG_CAPITALS = re.compile("[à-ÿ](?:(?<=[A-Z]{2}.)|(?<=[A-Z].)[A-Z])")
"""The garbled text may have been put in capitals."""
_COMMONEST, _A_CLEAR_LEAD = 4, 3.0


def plain_utf8(data: bytes, is_given: bool = False) -> str | None:
    """The text, if it is short, hides no other encoding, and is not UTF-8 by chance."""
    if len(data) > SHORT or (text := UTF_8.decode_strictly(data)) is None:
        return None
    if len(data.translate(None, _CONTROLS)) < len(data) or "\ufeff" in text or "\ufffd" in text:
        return None
    if any(start in data and shift.search(data) for start, shift in _SHIFTS.items()):
        return None
    is_certain = is_given or text.isascii() or len(data) > _A_SNIPPET or "Ã" in text or "Â" in text
    return text if is_certain else None


@lru_cache(maxsize=1)  # the short cut asks, and then the detectors do
def obvious_story(text: str) -> Story | None:
    """`AS_IS` where nothing would be repaired, or a misreading that is beyond doubt."""
    if text.isascii():
        return AS_IS
    places, strengths = faint = suspects(text, priors.FAINT)
    if np.count_nonzero(strengths >= priors.BLATANT) and (story := obvious_misreading(text)):
        after = story.undo(text) or ""
        if _needs_no_lexicon(text, after) or (strengths.max() >= priors.GLARING and _has_a_real_word(after)):
            return None if _may_have_a_sound_word(text, after, story) else story
    if not len(places := doubts(text, faint, only_sure=True)):
        return AS_IS
    is_firm = sum(each > "\x7f" for each in set(text)) > BY_CHANCE
    return AS_IS if is_firm and are_beyond_code_pages(text, places) else None


def obvious_misreading(text: str) -> Story | None:
    """The commonest misreading of UTF-8 that fits the whole text, if it leaves it reading well."""
    for step in common_misreadings():
        undone, steps = step.undo(text), [step]
        while undone and not undone.isascii() and (deeper := step.undo(undone)) and len(doubts(undone)):
            undone, steps = deeper, [*steps, step]
        if undone and not undone.isascii():
            is_clear = _reads_well(text, undone) and not _is_contested(step, [text], [step.undo(text) or ""])
            return Story(tuple(steps)) if is_clear else None
    return None


def sorted_out(lines: Sequence[str]) -> tuple[dict[str, Story], list[str]]:
    """The lines that a common misreading explains beyond doubt, and those that still raise doubt."""
    left, explained = doubtful(lines), dict[str, Story]()
    for step in common_misreadings()[:_COMMONEST]:
        if not left:
            break
        undone = {
            line: after
            for line, after in zip(left, step.undo_each(left), strict=True)
            if after and _needs_no_lexicon(line, after) and not may_be_sound(line, after)
        }
        oddness = oddness_of([*undone.values()], priors.GLARING)
        calm = [
            line
            for line, odd in zip(undone, oddness, strict=True)
            if not (odd or OUT_OF_PLACE.search(undone[line]))
        ]
        if calm and _is_contested(step, calm, [undone[line] for line in calm]):
            break
        explained |= dict.fromkeys(calm, Story((step,)))
        left = [line for line in left if line not in explained]
    return explained, left


def _needs_no_lexicon(before: str, after: str) -> bool:
    """Of undoing UTF-8. Many bytes do not fit it by chance, nor do a few that are the usual ones."""
    return bool(proves_itself(before, after) or THE_USUAL_DAMAGE.search(before) or _PUNCTUATION.search(after))


def _has_a_real_word(text: str) -> bool:
    terms = terms_in(text)
    return bool(np.count_nonzero(terms.listed & (terms.lengths >= A_WORD)))


def _may_have_a_sound_word(text: str, after: str, story: Story) -> bool:
    """Beside the garbled ones. Hardly a word ends in Â, and hardly a look-alike undoes into a real word."""
    if not may_be_sound(text.replace("Â", ""), after) or not text.split()[1:]:
        return False
    undone = ((word, story.undo(word) or "") for word in foreign_words(text))
    return not all(
        _has_a_real_word(each) for word, each in undone if may_be_sound(word.replace("Â", ""), each)
    )


def _is_contested(step: Step, texts: list[str], undone: list[str]) -> bool:
    """Whether a relative of its page makes likelier letters of them: `mĂĄs` is `mås` or `más`."""
    characters = set("".join(texts))
    for rival in (rival for rival, moved in _relatives(step) if not characters.isdisjoint(moved)):
        pairs = zip(undone, rival.undo_each(texts), strict=True)
        if differing := [f" {each} " for pair in pairs if pair[1] not in (None, pair[0]) for each in pair]:
            ours, theirs = rough_costs(differing).reshape(-1, 2).sum(axis=0)
            if theirs < ours + _A_CLEAR_LEAD + step.price - rival.price:
                return True
    return False


@cache
def _relatives(step: Step) -> list[tuple[Step, frozenset[str]]]:
    """Misreadings that garble some first byte alike, each with the characters that it has at other bytes."""
    ours, found = ENCODINGS[step.misread].table, []
    for rival in common_misreadings():
        theirs = ENCODINGS[rival.misread].table
        if any(map(eq, ours[0xC2:0xF5], theirs[0xC2:0xF5])):
            moved = (each for at, each in enumerate(ours) if theirs.find(each) not in (-1, at))
            found.append((rival, frozenset(moved)))
    return found


def _reads_well(before: str, after: str) -> bool:
    if OUT_OF_PLACE.search(after) or _SMALL_AMONG_CAPITALS.search(after):
        return False
    _, strengths = faint = suspects(after, priors.FAINT)
    worst = strengths.max(initial=0)
    if proves_itself(before, after):
        return bool(worst < priors.BLATANT) or not len(doubts(after, faint))
    is_telling = len(before) - len(after) > A_WORD or _needs_no_lexicon(before, after)
    if is_telling and worst < priors.SUSPECT:
        return True
    return not len(doubts(after, faint)) and bool(is_telling or terms_in(after).listed.all())
