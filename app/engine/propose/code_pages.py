"""Which legacy encodings some phrases may be in, or may have been in before they were misread."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, compress

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS, usual_encodings
from mojiscope.engine.charsets.encoding import Encoding, Kind, foreign_count, has_undecodable
from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import real_letters
from mojiscope.engine.model.pairs import oddness_of, rough_costs, rough_line_costs
from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import COLUMN_PRICES, Costs
from mojiscope.engine.repair.steps import Step, misreading_prices
from mojiscope.engine.repair.story import Story

_MOST_LEGACY, _MOST_DECODINGS = 8, 14
_FAINTEST_VOTE, _A_REAL_WORD = 0.03, 4
_CUT_UTF8 = re.compile(
    r"""(?x) (?: [\udcc2-\udcdf] | (?<=[^\0-\x7f]) [\udce0-\udcf4][\udc80-\udcbf]{0,2} )
    (?= [\r\n\t,;"|] | \Z )"""
)


def is_only_cut_short(texts: Sequence[str]) -> bool:
    """Whether every undecodable byte ends a field, and starts a character like the texts' other UTF-8."""
    text = "\n".join(texts)
    if not has_undecodable(text) or has_undecodable(_CUT_UTF8.sub("", text)):
        return False
    whole = text.encode(errors="ignore")
    return all(ord(cut[0]) & 0xFF in whole for cut in set(_CUT_UTF8.findall(text)))


def decodings_of(texts: list[str], encodings: Sequence[Encoding]) -> list[Story]:
    """Each text votes for the encodings that read it best."""
    lines = [text.encode("utf-8", "surrogateescape") for text in texts]
    is_allowed = [*map(set(encodings).__contains__, everyday_encodings())]
    if not (usable := [*compress(everyday_encodings(), is_allowed)]):
        return []
    costs = rough_costs_by_encoding(lines, everyday_encodings())[:, is_allowed]
    costs += [encoding.rarity for encoding in usable]
    doubt = 2 + np.array([[foreign_count(line)] for line in lines]) ** 0.5 / priors.OVERCONFIDENCE
    votes = np.exp((costs.min(axis=1, keepdims=True) - costs) / doubt)
    most = votes.max(axis=0)
    favourites = np.argsort(-most - votes.mean(axis=0))[:_MOST_DECODINGS]
    best = {*costs.argmin(axis=1).tolist(), *favourites[most[favourites] > _FAINTEST_VOTE].tolist()}
    return [_saved_in(usable[at]) for at in sorted(best)]


def legacy_misreadings(lines: list[str], depth: int) -> list[Step]:
    """One legacy encoding misread as another fits nearly any text, so only its looks can tell."""
    if any(oddness_of(lines, priors.FAINT if depth == 1 else priors.BLATANT)):
        dearest = priors.LIKELY_MISREADING if depth == 1 else priors.USUAL_MISREADING
    else:
        dearest = priors.USUAL_MISREADING if depth == 1 else 0
    ways = _ways_to_bytes(lines, dearest, depth == 1)
    if not ways:
        return []
    rows = [(at, data) for fitting in ways.values() for at, data in fitting.items()]
    before = rough_costs([f" {line} " for line in lines])[[at for at, _ in rows], None]
    gains = before - rough_costs_by_encoding([data for _, data in rows], everyday_encodings())
    slack = np.array([[4 + 1.5 * min(foreign_count(data), 12)] for _, data in rows])
    firsts = [0, *accumulate(map(len, ways.values()))][:-1]
    worths = np.add.reduceat(np.maximum(gains, gains / 8), firsts) - [_steps_to(label)[1] for label in ways]
    worths[~np.logical_or.reduceat(gains > -slack, firsts)] = -np.inf
    labels, order = list(ways), np.argsort(-worths, axis=None, kind="stable")
    by_text: dict[str, Step] = {}
    for row, column in (divmod(at, worths.shape[1]) for at in order[: 4 * _MOST_LEGACY].tolist()):
        if len(by_text) == _MOST_LEGACY or worths[row, column] == -np.inf:
            break
        step, data = _steps_to(labels[row])[0][column], b"\n".join(ways[labels[row]].values())
        if (text := step.origin.decode(data)) != ENCODINGS[step.misread].decode(data):
            by_text.setdefault(text, step)
    return list(by_text.values())


def reads_better(stories: Sequence[Story], so_far: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether some story gives some text more real words, far likelier pairs, or a likelier name."""
    if has_undecodable("".join(so_far)):
        return True
    undone = ((at, after) for story in stories for at, after in enumerate(_undone_or_cut(story, texts)))
    changes = dict.fromkeys((at, after) for at, after in undone if after and after != so_far[at])
    if not changes:
        return False
    owners, afters = zip(*changes, strict=True)
    costs, real = rough_costs([f" {text} " for text in [*so_far, *afters]]), real_letters([*so_far, *afters])
    by_pairs, by_words = costs.take(owners) - costs[len(so_far) :], real[len(so_far) :] - real.take(owners)
    has_words = (by_words >= _A_REAL_WORD) & (by_pairs > -priors.CLEAR_GAIN)
    if (has_words | ((by_pairs > priors.CLEAR_GAIN) & (by_words >= 0))).any():
        return True
    close = compress(changes, (by_pairs > -priors.DECISIVE).tolist())
    return _mends_a_name([(so_far[at], after) for at, after in close])


def _mends_a_name(changes: list[tuple[str, str]]) -> bool:
    """The lexicon lacks `Szumiło`, and pairs cannot tell `Nêdzi` from `Nędzi`. The scorer can."""
    latin = [change for change in changes if all(2 * foreign_count(text) < len(text) for text in change)]
    if not latin:
        return False
    costs = text_costs([f" {text} " for change in latin for text in change]) + COLUMN_PRICES
    before, after = costs.min(axis=1).reshape(-1, 2).T
    return bool((before - after > priors.CLEAR_GAIN).any())


def _undone_or_cut(story: Story, texts: Sequence[str]) -> list[str | None]:
    """A field that was cut to length may end in half a character."""
    undone = story.undo_each(texts)
    if not (story.is_damage and story.may_lose_bytes):
        return undone
    return [after or story.undo(text[:-1]) for text, after in zip(texts, undone, strict=True)]


def _ways_to_bytes(lines: list[str], dearest: float, in_pairs_too: bool) -> dict[str, dict[int, bytes]]:
    """For each misreading that gives other bytes than the cheaper ones do, the lines that fit it."""
    joined, ways = "\n".join(lines), dict[str, dict[int, bytes]]()
    marks, seen = [line.count("?") for line in lines], set[bytes]()
    for label, price in misreading_prices().items():
        page = ENCODINGS[label]
        if price > dearest:
            break
        if page.kind is Kind.MULTI_BYTE and not in_pairs_too:
            continue
        if label == "gbk":
            step = Step("utf-8", label)
            fitting = {at: raw for at, line in enumerate(lines) if (raw := step.misread_bytes(line))}
        else:
            encoded = page.encode_what_fits(joined).split(b"\n")
            fitting = {at: data for at, data in enumerate(encoded) if data.count(b"?") == marks[at]}
        if fitting and (data := b"\n".join(fitting.values())) not in seen:
            seen.add(data)
            ways[label] = fitting
    return ways


def rough_costs_by_encoding(lines: list[bytes], encodings: tuple[Encoding, ...]) -> Costs:
    """A row for each line, and a column for each encoding. The single-byte ones must come first."""
    pages = tuple(encoding for encoding in encodings if encoding.kind is Kind.SINGLE_BYTE)
    texts = [f" {wide.decode_roughly(line)} " for line in lines for wide in encodings[len(pages) :]]
    return np.hstack((rough_line_costs(lines, pages), rough_costs(texts).reshape(len(lines), -1)))


@cache
def _saved_in(encoding: Encoding) -> Story:
    return Story((Step(encoding.label, "utf-8"),))


@cache
def everyday_encodings() -> tuple[Encoding, ...]:
    return tuple(encoding for group in usual_encodings() for encoding in group)


@cache
def _steps_to(misread: str) -> tuple[list[Step], Costs]:
    steps = [Step(encoding.label, misread) for encoding in everyday_encodings()]
    return steps, np.array([step.price for step in steps])
