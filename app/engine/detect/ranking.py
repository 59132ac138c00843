"""Ranks the encodings that the detectors propose. A candidate costs its text plus its story."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain, compress
from math import exp, log
from operator import ne

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8, encoding_of_bom
from mojiscope.engine.charsets.cjk import UNDECODABLE
from mojiscope.engine.charsets.encoding import (
    Encoding,
    Kind,
    foreign_count,
    has_undecodable,
    with_replacements,
)
from mojiscope.engine.formats.dumps import binary_values, holds_binary_values
from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.pairs import composed, rough_costs, rough_tolerance
from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import COLUMNS, Costs, language_of
from mojiscope.engine.propose.accidents import wide_accidents
from mojiscope.engine.propose.detectors import ESCAPES, Case, needs_unbroken_evidence, propose
from mojiscope.engine.propose.evidence import Evidence, Sample
from mojiscope.engine.repair.components import Component
from mojiscope.engine.repair.edits import replaced
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.steps import ReadAsUtf16, Step
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.reading import Proposal

_MOST_SCORED, _LONG_EVIDENCE, _MOST_SCORED_IF_LONG, _ALWAYS_LISTED = 14, 200, 6, 6
_UNBROKEN, _MORE = 384, 6000
_A_CHANCE = 0.01
_ONE_WRITER = 16
"""So few bytes have no parts. Only the ranking knows that they may start or end inside a word."""
_PADDING = re.compile("\x00\x00+")
_plain_section = cache(Section)


@dataclass(frozen=True)
class Candidate:
    """One text of the evidence, with every way to read the bytes that gives it."""

    text: str
    ways: dict[Section, Costs]
    """Each with its price in each language. Once scored, the likeliest comes first."""
    cost: float = 0.0
    language: str | None = None
    probability: float = 0.0

    @property
    def section(self) -> Section:
        return next(iter(self.ways))

    @property
    def labels(self) -> tuple[str, ...]:
        alike = (way for way in self.ways if way.repairer == self.section.repairer)
        return tuple(dict.fromkeys(way.encoding.label for way in alike))

    @property
    def is_utf8(self) -> bool:
        return self.has_any({"utf-8"})

    def has_any(self, labels: Collection[str | None]) -> bool:
        return bool(labels) and any(way.encoding.label in labels and not way.repairer for way in self.ways)


@dataclass(frozen=True)
class Ranking:
    case: Case
    sample: Sample
    proposals: list[Proposal]
    candidates: list[Candidate]
    hopeless: list[Candidate] = field(default_factory=list)
    """Ruled out by their pairs of characters, and kept only to be shown beside the others."""
    is_given: bool = False
    forced_base: Encoding | None = None
    """That of a format, whose values are to be judged."""

    @property
    def encoding(self) -> Encoding:
        return self.candidates[0].section.encoding

    @property
    def base(self) -> Encoding:
        """What stories are tried on. UTF-8 keeps every byte, so any part may still be anything."""
        is_open = self.encoding.ascii_compatible and not self.is_given
        return self.forced_base or (UTF_8 if is_open else self.encoding)

    @cached_property
    def first_story(self) -> Story:
        """What leads from `base` to the best candidate."""
        return AS_IS if self.encoding is self.base else Story((Step(self.encoding.label, "utf-8"),))

    @cached_property
    def sample_text(self) -> str:
        """In `base`."""
        if self.base.ascii_compatible:
            text = self.base.decode(self.sample.words)
        else:
            text = "\n".join(self.base.decoder()(block.data, False) for block in self.sample.blocks)
        return replaced(text, ((*span, "") for span in binary_values(text)))

    @cached_property
    def more_bytes(self) -> bytes:
        """More than the evidence, for counting real words."""
        data = self.case.evidence.data
        if self.case.evidence.whole:
            return data if len(data) < _UNBROKEN else self.sample.blocks[0].data[:_MORE]
        distinct = dict.fromkeys(self.sample.words.splitlines())
        lines = [line[: _MORE // 8] for line in distinct if not line.isascii()]
        return data + b"\n".join(lines[:: sum(map(len, lines)) // _MORE + 1])

    @cached_property
    def more_text(self) -> str:
        text, repairer = self.encoding.decoder()(self.more_bytes, False), self.candidates[0].section.repairer
        text = text.replace("\x85", "\n") if self.ends_lines_with_nel else text
        return with_replacements(repairer.repair(text).text if repairer else text)

    @cached_property
    def ends_lines_with_nel(self) -> bool:
        """As EBCDIC does, and what was converted from it. Elsewhere U+0085 is a garbled ellipsis."""
        is_ebcdic = self.encoding.kind is Kind.SINGLE_BYTE and not self.encoding.ascii_compatible
        return is_ebcdic or (b"\n" not in self.sample.words and self.sample.words.count(b"\xc2\x85") > 1)

    @cached_property
    def other_encodings(self) -> list[Encoding]:
        """Those that other parts of the file may be in."""
        settings = self.case.hints.settings
        if self.base is not UTF_8 or self.is_given or settings.strategy != "collect-all":
            return []
        if self.first_story.steps and self.sample.size <= _ONE_WRITER:
            return [self.encoding]
        guessed = {"statistics": Kind.SINGLE_BYTE, "multi-byte": Kind.MULTI_BYTE}
        kinds = [guessed[name] for name in settings.active_detectors if name in guessed]
        others = [encoding for encoding in self.case.hints.encodings if encoding.kind in kinds]
        if self.encoding is UTF_8 or not self.is_declared(self.encoding):
            return others
        return [other for other in others if other is self.encoding or not self._differs_by_taste(other)]

    def _differs_by_taste(self, other: Encoding) -> bool:
        """From the best candidate."""
        decode = other.decode if other.kind is Kind.SINGLE_BYTE else other.decode_strictly
        text = decode(self.case.evidence.data)
        return text is not None and _only_signs_differ(self.candidates[0].text, text)

    @property
    def rival_of_valid_utf8(self) -> Candidate | None:
        """The likeliest legacy encoding, if the bytes are valid UTF-8 and it has a chance all the same."""
        others = [candidate for candidate in self.candidates if not candidate.is_utf8]
        if not self.case.is_utf8 or self.forced_base or not 0 < len(others) < len(self.candidates):
            return None
        is_legacy = others[0].section.encoding.ascii_compatible and not others[0].section.repairer
        return others[0] if is_legacy and others[0].probability > _A_CHANCE else None

    @property
    def has_bom(self) -> bool:
        return encoding_of_bom(self.sample.head) is not None

    def is_declared(self, encoding: Encoding) -> bool:
        return not _declared(self.proposals).isdisjoint((encoding.label, encoding.narrow_of))

    def with_gain_for_utf8(self, gain: float) -> "Ranking":
        cheaper = [replace(one, cost=one.cost - gain) if one.is_utf8 else one for one in self.candidates]
        return replace(self, candidates=_in_order(cheaper))


def rank_encodings(sample: Sample, hints: Hints, given: Encoding | None) -> Ranking:
    words, evidence = sample.words, sample.evidence
    if not given and holds_binary_values(sample.head, words) and UTF_8.decode_strictly(words) is None:
        given = UTF_8
    if not evidence.whole and needs_unbroken_evidence(sample.head, words, given):
        shift = b"\x00" not in sample.head[:512] and ESCAPES.search(words)
        start = words[shift.start() :] if shift else sample.blocks[0].data
        unbroken = Evidence((start[:_UNBROKEN],), whole=True)
        ranking = _rank(Case(sample.head, words, unbroken, hints, in_step=True), sample, given)
        is_utf8 = ranking.encoding.kind is Kind.STATEFUL and ranking.case.is_utf8 and not words.isascii()
        has_words = ranking.encoding.ascii_compatible or (is_utf8 and not given)
        if ranking.candidates[0].section.repairer or not has_words:
            return ranking
    return _rank(Case(sample.head, words, evidence, hints, in_step=evidence.whole), sample, given)


def _rank(case: Case, sample: Sample, given: Encoding | None) -> Ranking:
    proposals = [] if given else propose(case)
    if given:
        text = given.decoder()(case.evidence.data, False)
        kept, hopeless = [Candidate(text, {Section(given): np.zeros(len(COLUMNS))})], list[Candidate]()
    else:
        kept, hopeless = _shortlist(case, _decodings(case, proposals), proposals)
    if b"\0" in case.evidence.data:
        encodings = [candidate.section.encoding for candidate in [*kept, *hopeless]]
        kept = _with_wide_accidents(case, kept, [given] if given else [UTF_8, *encodings])
    needs_a_name = len(kept[0].ways) > 1 and not (case.hints.only_text and case.evidence.whole)
    if len(kept) > 1 or needs_a_name or case.hints.thorough:
        costs = text_costs([_as_scored(candidate) for candidate in kept]) + case.hints.language_prices
        kept = _scored(kept, costs)
    best, *others = _in_order(kept)
    best = _behind_a_wide_bom(best, sample)
    best = best if given else _as_unix_has_it(best, case)
    return Ranking(case, sample, proposals, [best, *others], hopeless, bool(given))


def _declared(proposals: Sequence[Proposal]) -> set[str | None]:
    return {proposal.encoding for proposal in proposals if proposal.kind == "declarative"}


def _decodings(case: Case, proposals: Sequence[Proposal]) -> list[Candidate]:
    """One for each distinct text. Its cost is as yet only the price of its likeliest encoding."""
    data = case.evidence.data
    proposed = list(dict.fromkeys(ENCODINGS[found.encoding] for found in proposals if found.encoding))
    proposed = proposed or [UTF_8 if UTF_8 in case.hints.encodings else case.hints.encodings[0]]
    # The evidence is without the BOM, so any other wide encoding would be out of step with it.
    if bom := encoding_of_bom(case.head):
        proposed = [other for other in proposed if other.unit == 1 or other is bom] or proposed
    knowing, against = _knowing_the_word(case), _prices_of_going_against(case, proposals)
    declared = _declared(proposals)
    ways: dict[str, dict[Section, Costs]] = {}
    least: dict[str, float] = {}
    for encoding in dict.fromkeys([*proposed, *knowing]):
        text, cut = _decode_to_a_cut(encoding, data, case.evidence.whole)
        if encoding.narrow_of and encoding.label not in declared and has_undecodable(text) and ways:
            continue  # its wider relative reads whatever it does
        price = cut + sum([cost for cost, spared in against if encoding.label not in spared])
        if encoding.ascii_compatible and text.isascii() and not cut:
            price += priors.SECOND_ASCII * foreign_count(data)
        price += priors.AGAINST_KNOWN_WORD if knowing and encoding not in knowing else 0
        price += 0 if encoding.label in declared else encoding.rarity
        by_language = priors.mismatch_prices(UTF_8 if encoding.label in declared else encoding) + price
        ways.setdefault(text, {})[_plain_section(encoding)] = by_language
        least[text] = min(price, least.get(text, price))
    return [Candidate(text, ways[text], least[text]) for text in ways]


def _shortlist(
    case: Case, candidates: list[Candidate], proposals: Sequence[Proposal]
) -> tuple[list[Candidate], list[Candidate]]:
    """Those that deserve the scorer, and a few that their pairs of characters rule out."""
    if len(candidates) < 2:
        return candidates, []
    rough = rough_costs([composed(_as_scored(candidate)) for candidate in candidates]).tolist()
    costs = [cost + candidate.cost for cost, candidate in zip(rough, candidates, strict=True)]
    declared = _declared(proposals)
    claimed = next((one for one in candidates if one.has_any(declared)), None) if declared else None
    is_utf8 = (case.is_firmly_utf8 or case.is_mostly_utf8) and any(one.is_utf8 for one in candidates)

    def is_ruled_out(rival: Candidate) -> bool:
        if is_utf8:
            return not rival.is_utf8
        # A taste for one symbol over another is no ground for calling a declaration false.
        return bool(claimed and not rival.has_any(declared) and _only_signs_differ(claimed.text, rival.text))

    # Pairs are no ground for overruling valid UTF-8, nor for ignoring the user's language.
    spared = {"utf-8"} if case.is_utf8 or case.is_mostly_utf8 else set()
    if languages := set(case.hints.languages):
        spared |= {encoding.label for encoding in case.hints.encodings if languages & {*encoding.languages}}
    most = _MOST_SCORED if len(case.evidence.data) < _LONG_EVIDENCE else _MOST_SCORED_IF_LONG
    kept: list[Candidate] = []
    listed, always_listed, least = [], declared | {"utf-8"}, np.inf
    for place, at in enumerate(sorted(range(len(costs)), key=costs.__getitem__)):
        candidate = candidates[at]
        ruled_out = not case.hints.known_word and is_ruled_out(candidate)
        least = least if ruled_out else min(least, costs[at])
        is_close = len(kept) < most and (not kept or _is_close(candidate, kept[0], costs[at] - least, case))
        if not ruled_out and (is_close or candidate.has_any(spared)):
            kept.append(candidate)
        elif place < _ALWAYS_LISTED or candidate.has_any(always_listed):
            listed.append(candidate)
    return kept, listed


def _is_close(candidate: Candidate, best: Candidate, gap: float, case: Case) -> bool:
    """A rough cost errs only where two texts differ."""
    encoding = candidate.section.encoding
    if gap > case.tolerance(encoding) or len(candidate.text) != len(best.text):
        return gap <= case.tolerance(encoding)
    return gap <= rough_tolerance(sum(map(ne, candidate.text, best.text)), encoding.kind is Kind.SINGLE_BYTE)


def _with_wide_accidents(
    case: Case, candidates: list[Candidate], encodings: list[Encoding]
) -> list[Candidate]:
    by_text = {rival.text: rival for rival in candidates}
    for encoding in dict.fromkeys(other for other in encodings if other.kind is Kind.UNICODE):
        plain = encoding.decoder()(case.evidence.data, False)
        for story in wide_accidents(plain):
            text = next(filter(None, (story.undo(plain[: len(plain) - cut]) for cut in range(4))), None)
            if text and "\0" not in text and text not in by_text:
                prices = np.full(len(COLUMNS), story.price + encoding.rarity)
                by_text[text] = Candidate(text, {Section(encoding, Repairer.throughout(story)): prices})
    return list(by_text.values())


def _as_scored(candidate: Candidate) -> str:
    """Padding would count for less in UTF-16, being half as long. EBCDIC ends its lines with U+0085."""
    text = _PADDING.sub("\x00", candidate.text)
    return text if candidate.section.encoding.ascii_compatible else text.replace("\x85", "\n")


def _scored(candidates: Sequence[Candidate], by_language: Costs) -> list[Candidate]:
    """Sums over languages and ways, and puts the likeliest way first."""
    counts = [len(candidate.ways) for candidate in candidates]
    prices = np.array([prices for candidate in candidates for prices in candidate.ways.values()])
    costs = by_language.repeat(counts, axis=0) + prices
    leasts = costs.min(axis=1)
    sums = np.exp(leasts[:, None] - costs).sum(axis=1)
    rows = zip(leasts.tolist(), sums.tolist(), costs.argmin(axis=1).tolist(), strict=True)
    scored = []
    for candidate in candidates:
        ways = sorted(zip(candidate.ways.items(), rows, strict=False), key=lambda way: way[1][0])
        ((section, _), (least, _, column)) = ways[0]
        cost = least - log(sum([weight * exp(least - own) for _, (own, weight, _) in ways]))
        if section.encoding.label == "gbk" and not _fits(section.encoding, candidate.text):
            ways.sort(key=lambda way: way[0][0].encoding.label != "gb18030")
        language = language_of(COLUMNS[column])
        scored.append(Candidate(candidate.text, dict([way for way, _ in ways]), cost, language))
    return scored


def _as_unix_has_it(best: Candidate, case: Case) -> Candidate:
    """Browsers read six Japanese signs as Windows does. A file without Windows' codes is from Unix."""
    encoding = best.section.encoding
    strict = ENCODINGS[f"{encoding.label}-strict"] if encoding.label in ("euc-jp", "iso-2022-jp") else None
    if not strict or strict not in case.hints.encodings:
        return best
    ours, theirs = (variant.decode(case.sample) for variant in (encoding, strict))
    if ours != theirs and ours.count(UNDECODABLE) == theirs.count(UNDECODABLE):
        text = strict.decoder()(case.evidence.data, False)
        return replace(best, text=text, ways={Section(strict): best.ways[best.section], **best.ways})
    return best


def _behind_a_wide_bom(best: Candidate, sample: Sample) -> Candidate:
    """8-bit text after UTF-16's BOM was taken for UTF-16 by an editor, and saved so."""
    bom, encoding = encoding_of_bom(sample.head), best.section.encoding
    if not bom or bom.unit != 2 or sample.size % 2 or not encoding.ascii_compatible or best.section.repairer:
        return best
    story = Story((ReadAsUtf16(encoding.label, bom.label),))
    section = Section(bom, Repairer((Component(story),)))
    return replace(best, ways={section: best.ways[best.section]})


def _in_order(candidates: Sequence[Candidate]) -> list[Candidate]:
    ordered = sorted(candidates, key=lambda candidate: candidate.cost)
    weights = [exp((ordered[0].cost - candidate.cost) * priors.OVERCONFIDENCE) for candidate in ordered]
    return [
        Candidate(candidate.text, candidate.ways, candidate.cost, candidate.language, weight / sum(weights))
        for candidate, weight in zip(ordered, weights, strict=True)
    ]


def _only_signs_differ(declared: str, rival: str) -> bool:
    """Where the rival has letters in place of signs or spaces, they must make a real word."""
    if len(declared) != len(rival):
        return False
    differences = compress(zip(declared, rival, strict=True), map(ne, declared, rival))
    gains_letters = False
    for ours, theirs in differences:
        if unicodedata.category(ours)[0] not in "PSZ":
            return False
        gains_letters |= theirs.isalpha()
    if not gains_letters:
        return True
    terms = terms_in(rival)
    return not (terms.listed & (terms.lengths > 1)).any()


def _fits(encoding: Encoding, text: str) -> bool:
    return encoding.encode_what_fits(text).count(b"?") == text.count("?")


def _decode_to_a_cut(encoding: Encoding, data: bytes, whole: bool) -> tuple[str, float]:
    """Input may start or end inside a character. That has a price, but it is no error."""
    if encoding.kind is Kind.SINGLE_BYTE:
        return encoding.decode(data), 0.0
    if (text := encoding.decode_strictly(data)) is not None and encoding.kind is not Kind.STATEFUL:
        return text, 0.0
    price = 0.0
    if whole and encoding is UTF_8 and data and 0x80 <= data[0] < 0xC0:
        rest = data[:3].lstrip(bytes(range(0x80, 0xC0))) + data[3:]
        data, price = rest, priors.CUT_CHARACTER + 2 * (len(data) - len(rest))
    decode = encoding.decoder()
    text, tail = decode(data, False), decode(b"", True)
    if not has_undecodable(tail):  # such as GBK's one-byte euro, which the decoder took for half a pair
        return text + tail, price
    return text, price + priors.CUT_CHARACTER + 2 * len(tail)


def _prices_of_going_against(case: Case, proposals: Sequence[Proposal]) -> list[tuple[float, set[str]]]:
    """For each piece of evidence, the price of going against it, and the encodings that it speaks for."""
    groups: dict[float, set[str]] = {}
    for proposal in proposals:
        if proposal.encoding and proposal.kind == "declarative":
            price = priors.AGAINST_BOM if proposal.detector == "bom" else priors.AGAINST_DECLARATION
            groups.setdefault(price, set()).add(proposal.encoding)
        elif proposal.encoding and proposal.detector.startswith("chardet"):
            groups.setdefault(priors.AGAINST_SECOND_OPINION, set()).add(proposal.encoding)
    if case.is_utf8 and case.sample.isascii():
        # ASCII is the same text whatever is declared, and UTF-16 or a shifting encoding must earn its place.
        shifting = {found.encoding for found in proposals if found.encoding and found.detector == "escapes"}
        groups[priors.AGAINST_ASCII] = {"utf-8"} | (shifting - {"utf-7", "hz-gb-2312"})
    elif case.is_utf8:
        price = priors.AGAINST_VALID_UTF8 + (0 if case.evidence.whole else priors.AGAINST_A_VALID_FILE)
        groups[price] = {"utf-8"}
    return list(groups.items())


def _knowing_the_word(case: Case) -> list[Encoding]:
    if not case.hints.known_word:
        return []
    sample = case.sample[: 1 << 16] + case.evidence.data
    encodings = chain.from_iterable(case.encodings.values())
    return [encoding for encoding in encodings if case.hints.is_known_in([encoding.decode(sample)])]
