"""Which encodings some words of UTF-8 may have been misread as."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Encoding, Kind, foreign_count
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import oddness_of, rough_costs
from mojiscope.engine.repair.steps import (
    CASES,
    CESU_8,
    LATIN_1,
    WINDOWS_1252,
    LostHoles,
    MarkedPairs,
    Recased,
    SplitSurrogates,
    Step,
    misreading_prices,
    recomposed,
)
from mojiscope.engine.repair.story import Story

PAIRED_PAGES = ("shift_jis", "gbk", "euc-kr", "big5")
_REAL_CHARACTER = re.compile("[^\x00-\x7f\ud800-\udfff\ufffd]")
_MOST_UTF8, _MOST_LOSSY, _LONG_WORD, _FAR_RARER = 5, 3, 40, 4.5
_CESU_PAIR = re.compile(rb"\xed[\xa0-\xaf][\x80-\xbf]\xed[\xb0-\xbf]")
_SIGN_OF_LOSS = re.compile(
    rb"""[\xc2-\xc5\xce-\xd1\xd7-\xd9](?:[-; ?"'\n]|\Z)|[\xc3-\xc5][A-Za-z]"""
    rb"|[\xe2-\xed][?]?[\x80-\xbf]|\xe2[?]{2}"
)
_SIGN_OF_RECASING = re.compile(
    "[ãâäåðñîïøùÄÅÆÇÈÉÂ][\x80-\xbf\u0152-\u2122]|[A-Z]Ã[\xa0-\xbf]|[À-Þ][ΜƑ]|×[ŒŠŽ]"
)
STRIPPED_APOSTROPHE = r"â(?<=[a-zI]â)(?:s|ll|re|ve|(?<=nâ)t)\b"
_SIGNS_OF_LOST_HOLES = {
    "[ÃÄÅÐÑØÙ×] \\w|[ãäåæçèéì] [\xa0-\xbf\u0152-\u2122]": (LostHoles("utf-8", WINDOWS_1252, " "),),
    "(?:[‚ƒ].{1,3}){3}": (LostHoles("shift_jis", WINDOWS_1252),),
    STRIPPED_APOSTROPHE: (LostHoles("utf-8", LATIN_1),),
    "ãâ[\xa1-\xbf]": (Step("utf-8", LATIN_1), Recased("utf-8", LATIN_1)),
}


def utf8_misreadings(words: list[str]) -> tuple[dict[Step, list[str]], set[str]]:
    """Each step that turns some words into likelier ones, with the results; and the words beyond doubt."""
    joined = recomposed("\n".join(words))
    fitting, lossy = _fitting_steps(words, joined)
    gains = _gains(words, fitting)

    def worth(step: Step) -> float:
        # A word that is still garbled a level down gains little, but it does get shorter.
        return sum(max(gains[repair] + 3, 0) for repair in fitting[step].items()) - step.price

    chosen: dict[Step, list[str]] = {}
    explained: set[tuple[int, str]] = set()
    for step in sorted(fitting, key=worth, reverse=True):
        fresh = {repair for repair in fitting[step].items() if repair not in explained and gains[repair] > -3}
        if fresh and worth(step) > -6 and len(chosen) < _MOST_UTF8:
            chosen[step] = list(fitting[step].values())
            explained |= fresh
    settled = {words[at] for at, result in explained if gains[at, result] > priors.CLEAR_GAIN}
    if len(settled) < len(words):
        for step in sorted(lossy, key=lossy.__getitem__, reverse=True)[:_MOST_LOSSY]:
            is_marked = step.misread in PAIRED_PAGES and "\ufffd" in joined
            variants = [MarkedPairs("utf-8", step.misread, size) for size in (1, 2)] if is_marked else [step]
            chosen |= dict.fromkeys(variants, chosen.pop(step, []))
    return chosen, settled


def _fitting_steps(words: list[str], joined: str) -> tuple[dict[Step, dict[int, str]], dict[Step, float]]:
    """Those that undo some words, with the results; and those that may have lost bytes, with a score."""
    blatant = "\n".join(compress(words, oddness_of(words, priors.BLATANT)))
    fitting: dict[Step, dict[int, str]] = {}
    lossy: dict[Step, float] = {}
    seen: set[bytes] = set()
    dearest = np.inf if blatant else priors.LIKELY_MISREADING
    for label, price in misreading_prices().items():
        if price > dearest:
            break
        step, page = _misread_as(label), ENCODINGS[label]
        data = (label == "gbk" and step.misread_bytes(joined)) or page.encode_what_fits(joined)
        if data in seen and label != LATIN_1:  # it loses other bytes than its relatives do
            continue
        seen.add(data)
        if _CESU_PAIR.search(data):
            lossy[SplitSurrogates(CESU_8, label)] = np.inf
        if blatant and price < priors.USUAL_MISREADING and (signs := _signs_of_loss(blatant, page)):
            lossy[step] = signs - step.price / 4
        if _REAL_CHARACTER.search(decoded := data.decode("utf-8", "replace")):
            fitting[step] = _whole_results(words, decoded.split("\n"))
            if "\ufffd" not in decoded and decoded.count("?") == joined.count("?"):
                dearest = min(dearest, price + _FAR_RARER)  # it fits all, so far rarer ones cannot win
    return fitting, lossy


def _whole_results(words: list[str], results: list[str]) -> dict[int, str]:
    whole = {}
    for at, (word, result) in enumerate(zip(words, results, strict=True)):
        if len(word) > _LONG_WORD:  # an excerpt of it may end inside a character
            result = result.rstrip("\ufffd")
        if not result.isascii() and "\ufffd" not in result and result.count("?") == word.count("?"):
            whole[at] = result
    return whole


def _gains(words: list[str], fitting: dict[Step, dict[int, str]]) -> dict[tuple[int, str], float]:
    """Of each result over its word, by pairs of characters."""
    repairs = list({repair for results in fitting.values() for repair in results.items()})
    if not repairs:
        return {}
    costs = rough_costs([f" {word} " for word in [*words, *(result for _, result in repairs)]]).tolist()
    after = zip(repairs, costs[len(words) :], strict=True)
    return {(at, result): costs[at] - cost for (at, result), cost in after}


@cache
def _misread_as(label: str) -> Step:
    return Step("utf-8", label)


def _signs_of_loss(text: str, misread: Encoding) -> float:
    """How much of it looks like UTF-8 with bytes missing; 0 if too little does."""
    data = misread.encode_what_fits(text)
    unfit = data.count(b"?") - text.count("?") - text.count("\ufffd")
    whole = foreign_count(data.decode("utf-8", "ignore").encode())
    signs = whole / 2 + len(_SIGN_OF_LOSS.findall(data)) - 2 * unfit
    return signs if signs > 0.2 * foreign_count(data) else 0


def recasings(texts: Sequence[str]) -> Iterator[Step]:
    signs = [text for text in texts if _SIGN_OF_RECASING.search(text)]
    for step in (Recased("utf-8", WINDOWS_1252, case) for case in CASES):
        if signs and 10 * sum(not _is_in_case(text, step) for text in signs) <= len(signs):
            yield step


def _is_in_case(text: str, step: Recased) -> bool:
    """Garbled Russian lacks small ASCII letters too, so only capitals tell of ASCII-only upper case."""
    return CASES[step.case](text) == text or (step.may_have_given(text) and bool(re.search("[A-Z]{2}", text)))


def lost_holes(text: str, legacy: Sequence[Story]) -> list[Story]:
    """Stories in which the holes of a Western page were lost; among them, twins of the `legacy` ones."""
    if re.search("[\x80-\x9f]", text):
        return []
    steps = [story.steps[0] for story in legacy if None in story.undo_each(text.split())]
    twins = [LostHoles(step.written, step.misread) for step in steps if step.origin.kind is Kind.MULTI_BYTE]
    stories = [Story((step,)) for step in twins if step.misread == WINDOWS_1252]
    return stories + [Story(steps) for sign, steps in _SIGNS_OF_LOST_HOLES.items() if re.search(sign, text)]
