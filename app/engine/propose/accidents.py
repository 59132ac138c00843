"""Proposes the stories that may explain some phrases. Pairs of characters filter them; the scorer decides."""

import re
import string
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import compress

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Encoding, Kind, foreign_count, has_undecodable
from mojiscope.engine.charsets.separators import foreign_words
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import rough_costs, suspects
from mojiscope.engine.model.tables import Costs
from mojiscope.engine.propose.code_pages import decodings_of, legacy_misreadings, reads_better
from mojiscope.engine.propose.misread_utf8 import PAIRED_PAGES, lost_holes, recasings, utf8_misreadings
from mojiscope.engine.repair.misfits import are_real_words
from mojiscope.engine.repair.steps import (
    CESU_8,
    LATIN_1,
    USUAL_STEP,
    WINDOWS_1252,
    ReadAsUtf16,
    Recased,
    SplitSurrogates,
    Step,
    Utf16ReadAsBytes,
    WidenedLineEnds,
    WrittenBack,
)
from mojiscope.engine.repair.story import AS_IS, SAVED_ON_A_MAC, Story

_DEEPEST = 8
_ESCAPED_CESU_PAIR = re.compile("\udced[\udca0-\udcaf].\udced[\udcb0-\udcbf]")
_TWICE_WITH_A_LOSS = re.compile("Ã[?\ufffd]?Â[^\0-\x7f]|Ã¢â")
_ALMOST_UTF8 = re.compile("[\udc80-\udcff][?E]|\\?[\udc80-\udcbf]|[^\x00-\u2fff]E(?![A-Za-z])")
_LOWERED_LEAD = re.compile("[\udce2-\udcf1](?=[\udc80-\udcbf])")
_C1_CONTROL = re.compile("[\x80-\x9f]")
_WIDE_RUN = re.compile("[^\x00-\u07ff\ud800-\udfff]{3,}")
_LOWER_CASE = b" " + string.ascii_lowercase.encode()


def stories_for(texts: Sequence[str], first: Story, encodings: Sequence[Encoding]) -> list[Story]:
    """`first` is how the texts are read so far. Parts of the file may be in any of `encodings`."""
    joined = "\n".join(texts)
    valid = _in_utf8(texts, first)
    stories = [AS_IS, *_damage_to(valid)] if valid else []
    if _ESCAPED_CESU_PAIR.search(joined):
        stories.append(Story((SplitSurrogates(CESU_8, "utf-8"),)))
    if any(map(_ALMOST_UTF8.search, valid)):
        stories += [Story((WrittenBack("utf-8", page),)) for page in PAIRED_PAGES]
    if encodings:
        if has_undecodable(joined):
            decodings = decodings_of([text for text in texts if has_undecodable(text)], encodings)
            rivals = [story for story in decodings if story != first]
            if rivals and (valid or reads_better(rivals, [*map(first.undo_roughly, texts)], texts)):
                stories += rivals
        stories += _in_mac_or_lower_case(joined, first)
        if first.steps and (legacy := [text for text in texts if text not in valid]):
            stories += _garbled_before_saving("\n".join(legacy), first)
    return [story for story in dict.fromkeys(stories) if story != first]


def _in_utf8(texts: Sequence[str], first: Story) -> list[str]:
    """Those that may be, at least in part. Chance makes valid UTF-8, but seldom much of it, or real words."""
    valid = [
        text for text in texts if 3 * _real_characters(text) > foreign_count(text) - text.count("\ufffd")
    ]
    if not first.steps:
        return valid
    if valid:
        valid = [*compress(valid, _gains(valid, map(first.undo_roughly, valid)) > -priors.CLEAR_GAIN)]
    others = [text for text in texts if text not in valid and _real_characters(text)]
    return [*valid, *(text for text in dict.fromkeys(others) if _has_a_word_in_utf8(text, first))]


def _has_a_word_in_utf8(text: str, first: Story) -> bool:
    """A real one, or a sign that was pasted in, such as a dash."""
    words = [word for word in foreign_words(text) if not has_undecodable(word)]
    if not words:
        return False
    return (
        any(are_real_words(words)) or _gains(words, map(first.undo_roughly, words)).max() > priors.CLEAR_GAIN
    )


def _real_characters(text: str) -> int:
    """Those outside ASCII that are neither undecodable nor lost."""
    return foreign_count(text.encode("utf-8", "ignore").decode()) - text.count("\ufffd")


def wide_accidents(text: str) -> Iterator[Story]:
    """What may have happened to UTF-16 that a program took for 8-bit text."""
    for written in ("utf-16le", "utf-16be") if "\0" in text else ():
        if "\r\n" in text:
            yield Story((WidenedLineEnds(written, "utf-8"),))
        for misread in (WINDOWS_1252, LATIN_1, "cp850", "cp437", "windows-1251", "windows-1250", "ibm866"):
            yield Story((Utf16ReadAsBytes(written, misread),))


def _in_mac_or_lower_case(text: str, first: Story) -> Iterator[Story]:
    """Garbled UTF-8 that was then saved on a Mac, or put in lower case byte by byte."""
    on_a_mac = _saved_on_a_mac("utf-8")
    if _mends_a_word(on_a_mac, first, foreign_words(text)):
        yield on_a_mac
    # Lower-casing bytes as Latin-1 moves the first byte of each character up by 32.
    if not re.search("[A-Z]", text) and (restored := _LOWERED_LEAD.sub(_raised, text)) != text:
        valid = foreign_count(restored.encode("utf-8", "surrogateescape").decode("utf-8", "ignore"))
        if 5 * valid > 2 * foreign_count(text) and valid > 2 * _real_characters(text):
            yield Story((Recased("utf-8", LATIN_1), Step(LATIN_1, "utf-8")))


def _garbled_before_saving(text: str, first: Story) -> Iterator[Story]:
    """The bytes are rightly decoded in some legacy encoding, but the text was garbled by then."""
    decoded = first.undo_roughly(text)
    is_blatant = len(suspects(decoded, priors.BLATANT)[0]) > foreign_count(decoded) / 5
    is_western = first.origin.label == WINDOWS_1252
    depth, words = 1 if is_western else _DEEPEST, [word for word in text.split() if not word.isascii()]
    for story in _damage_to(decoded.split("\n"), depth) if is_blatant or is_western else ():
        whole, misread = Story((*story.steps, *first.steps)), ENCODINGS[story.steps[-1].misread]
        if misread.kind is Kind.MULTI_BYTE and not {*misread.languages} & {*first.origin.languages}:
            continue  # the file's encoding could not hold what that one makes
        # Saved in the page that it was misread as, or in one much like it, the text is UTF-8 again.
        is_undone = {after == word for word in words if (after := whole.undo(word))} == {True}
        if misread is not first.origin and not is_undone:
            yield whole


def _raised(lead: re.Match[str]) -> str:
    return chr(ord(lead[0]) - 32)


@cache
def _saved_on_a_mac(then_read_as: str) -> Story:
    garbling, saved_as = SAVED_ON_A_MAC
    return Story((garbling, Step(saved_as, then_read_as)))


def _mends_a_word(story: Story, first: Story, words: list[str]) -> bool:
    undone = {word: after for word, after in zip(words, story.undo_each(words), strict=True) if after}
    return bool(undone) and bool((_gains(undone.values(), map(first.undo_roughly, undone)) > 0).any())


def _gains(texts: Iterable[str], rivals: Iterable[str]) -> Costs:
    """Of each text over its rival, by pairs of characters."""
    ours, theirs = rough_costs([f" {text} " for text in [*texts, *rivals]]).reshape(2, -1)
    gains: Costs = theirs - ours
    return gains


def _damage_to(texts: Sequence[str], depth: int = 1) -> list[Story]:
    """Stories of damage to text that decodes."""
    text = "\n".join(texts)
    words = [word for word in foreign_words(text) if not has_undecodable(word)]
    if not words:
        return []
    stories = []
    misreadings, explained = utf8_misreadings(words)
    for step, results in misreadings.items():
        stories.append(Story((step,)))
        if depth > 1 and not results and step.misread not in PAIRED_PAGES:
            stories.append(Story((step, step)))
        if depth == 1 and step.misread in (WINDOWS_1252, LATIN_1) and _TWICE_WITH_A_LOSS.search(text):
            stories.append(Story((USUAL_STEP, step)))
        # In pairs, a few of any words are UTF-8 by chance, and then they are junk.
        is_chance = ENCODINGS[step.misread].kind is Kind.MULTI_BYTE and 4 * len(results) < len(words)
        if depth < _DEEPEST and not is_chance and len(suspects("\n".join(results))[0]):
            stories += [Story((*deeper.steps, step)) for deeper in _damage_to(results, depth + 1)]
    stories += [Story((step,)) for step in recasings(texts)] if depth == 1 else []
    if _C1_CONTROL.search(text):
        stories.append(Story((Step(WINDOWS_1252, LATIN_1),)))
    for misread in (WINDOWS_1252, LATIN_1):
        if _mends_a_word(on_a_mac := _saved_on_a_mac(misread), AS_IS, words):
            stories.append(on_a_mac)
            break
    unexplained = set(words) - explained
    lines = [
        line for line in texts if not has_undecodable(line) and any(word in line for word in unexplained)
    ]
    legacy = [Story((step,)) for step in legacy_misreadings(lines, depth)] if lines else []
    apart_and_together = [*lines, " ".join(lines)]
    stories += legacy if legacy and reads_better(legacy, apart_and_together, apart_and_together) else []
    stories += lost_holes(text, legacy) if depth == 1 else []
    return [*stories, *(Story((step,)) for step in _read_as_utf16(text))]


def _read_as_utf16(text: str) -> Iterator[Step]:
    wide = "".join(_WIDE_RUN.findall(text))
    for misread in ("utf-16le", "utf-16be"):
        data = ENCODINGS[misread].encode(wide)
        if 2 * len(data.translate(None, _LOWER_CASE)) < len(data):
            yield from (ReadAsUtf16(written, misread) for written in ("utf-8", WINDOWS_1252))
