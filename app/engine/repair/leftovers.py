"""Damage that no story undoes: marks that stand where text is gone for good, and junk."""

import re
from functools import lru_cache

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Kind, foreign_count
from mojiscope.engine.messages import verdicts as say
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import suspects
from mojiscope.engine.model.scorer import junk_levels
from mojiscope.engine.repair.misfits import share_in_order
from mojiscope.engine.repair.steps import misreading_prices
from mojiscope.engine.repair.tokens import tokens_of

LOSSES = {
    "锟斤拷": say.LOST_THEN_GBK,
    **dict.fromkeys(["嚙踝蕭", "占쏙옙", "鐃緒申"], say.LOST_THEN_EAST_ASIAN),
    "ï¿½": say.LOST_THEN_WESTERN,
    "пїЅ": say.LOST_THEN_CYRILLIC,
    "\ufffd": say.LOST_TO_REPLACEMENTS,
    "???": say.LOST_TO_QUESTION_MARKS,
}
# A mark in quotes is only named. Question marks count as a word of their own, not at the end of a question.
_MARKS = {
    **{mark: re.compile(f"(?:{mark})+") for mark in LOSSES if mark != "???"},
    "\ufffd": re.compile("\ufffd+(?:(?<![\"'`]\ufffd)|(?![\"'`]))"),
    "???": re.compile(r"\?(?<![\w?!)-]\?)(?:\?{3,}|\?{2}(?= \?\?))[? ]*"),
}
_COUNTED_ELSEWHERE = re.compile(
    "|".join([*(mark for mark in LOSSES if mark != "???"), "[\ud800-\udfff\x85\ufeff\U000e0020-\U000e007f]"])
)
_UTF_16 = re.compile("(?:[ -~]\0){4}[ -~\0]*")
_SCRAP_OF_UTF8 = re.compile("[ÃÂÐÑ][\x80-\xbf\u0152-\u2122]|â€")
_LOOK_ALIKES = re.compile(r"\W*(?:[а-яёА-ЯЁaceopxyABCEHKMOPTX]+|[a-zA-ZасеорхуАВСЕНКМОРТХ]+)[ -@]*")
"""Cyrillic typed with Latin letters of the same shape, or the other way round."""
_EAST_ASIAN = re.compile("[\0-\x7f\u3000-\u30ff\u4e00-\ud7a3]+")
_JUNK, _PLAIN_JUNK, _LONGEST_WORD, _MANY_SCRAPS = 0.2, 0.9, 40, 8


def lost_places(text: str) -> dict[str, list[int]]:
    """For each kind of mark in the text, where its runs start."""
    found = {
        mark: [run.start() for run in pattern.finditer(text)]
        for mark, pattern in _MARKS.items()
        if mark[-1] in text and mark in text  # one character is found many times faster
    }
    return {mark: places for mark, places in found.items() if places}


def junk_left(text: str, is_damaged: bool) -> list[int]:
    """Where each word starts that is surely garbled. Beside known damage, less is enough."""
    found = [run.start() for run in _UTF_16.finditer(text)] if "\0" in text else []
    places, strengths = suspects("" if text.isascii() else text, priors.BLATANT)
    if not len(places):
        return found
    pairs = (text[max(0, at - 1) : at + 1] for at in places.tolist())
    has_scraps = not is_damaged and _SCRAP_OF_UTF8.search(" ".join(pairs))
    # A word's other pairs are fainter, so most words cannot be junk, and need no second look.
    least = priors.JUNK_BESIDE_DAMAGE if is_damaged or has_scraps else priors.JUNK_ANYWHERE
    if (strengths - priors.BLATANT).sum() + 3 * priors.BLATANT <= least:
        return found
    tokens = tokens_of(text, (), tidied=False)
    owners = np.maximum(tokens.starts.searchsorted(places, "right") - 1, 0)
    excess = np.bincount(owners, strengths - priors.BLATANT + 1e-3, len(tokens.starts))
    tokens = tokens.only(excess[: len(tokens.starts)] > max(0, least - 3 * priors.BLATANT))
    words = zip(tokens.starts.tolist(), tokens.words(text), strict=True)
    return found + [start for start, word in words if _is_junk(word[:_LONGEST_WORD], is_damaged)]


def junk_places(text: str) -> list[int]:
    """The suspect pairs of a short text. Where they are few and faint, the scorer must dislike their word."""
    if text.isascii():
        return []
    places, strengths = suspects(text)
    if not len(places) or len(places) > 3 or strengths.max() >= 2 * priors.BLATANT:
        return list(places.tolist())
    starts = (text.rfind(" ", 0, place) + 1 for place in places.tolist())
    words = [text[start:].split(" ")[0].strip("\r\n") or "." for start in starts]
    return list(places[junk_levels(words) > _JUNK].tolist())


@lru_cache(maxsize=1 << 15)
def _is_junk(word: str, is_damaged: bool) -> bool:
    """By its three worst pairs. Sound files have lists of letters, formulas and rare Chinese characters."""
    word = _COUNTED_ELSEWHERE.sub(" ", word)
    is_evidence = is_damaged and not _EAST_ASIAN.fullmatch(word)  # names there are full of rare characters
    if (
        (share_in_order(word) > 0.5 and len(_SCRAP_OF_UTF8.findall(word)) < _MANY_SCRAPS)
        or _LOOK_ALIKES.fullmatch(word)
        or not (is_evidence or _may_be_misread(word))
    ):
        return False
    places, strengths = suspects(word, 0)
    pairs = {word[max(0, at - 1) : at + 1]: power for at, power in zip(places, strengths, strict=True)}
    least = priors.JUNK_BESIDE_DAMAGE if is_damaged or _SCRAP_OF_UTF8.search(word) else priors.JUNK_ANYWHERE
    return sum(sorted(pairs.values())[-3:]) > least and junk_levels([word])[0] > _PLAIN_JUNK


def _may_be_misread(word: str) -> bool:
    """Whether one common page has all its characters. An East Asian one has many, so they must be UTF-8."""
    for label, price in misreading_prices().items():
        page = ENCODINGS[label]
        data = page.encode_what_fits(word) if price < priors.COMMON_MISREADING else None
        if data and data.count(b"?") == word.count("?"):
            whole = foreign_count(data.decode(errors="ignore").encode())
            if page.kind is Kind.SINGLE_BYTE or 2 * whole > foreign_count(data):
                return True
    return False
