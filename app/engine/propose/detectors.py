"""Detectors propose encodings. A new one is a function here, and a name in `settings.py`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from math import inf
from operator import itemgetter
from random import Random

from mojiscope.engine.charsets import declarations
from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8, encoding_of_bom, for_reading
from mojiscope.engine.charsets.cjk import UNDECODABLE
from mojiscope.engine.charsets.encoding import Encoding, Kind, foreign_count
from mojiscope.engine.messages import reasons as say
from mojiscope.engine.model.lexicon import real_letters
from mojiscope.engine.model.pairs import rough_byte_costs, rough_costs, rough_tolerance
from mojiscope.engine.model.priors import AGAINST_VALID_UTF8, CUT_CHARACTER
from mojiscope.engine.propose import second_opinions
from mojiscope.engine.propose.doubts import doubts
from mojiscope.engine.propose.evidence import Evidence
from mojiscope.engine.repair.chance import THE_USUAL_DAMAGE
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.settings.settings import SECOND_OPINIONS
from mojiscope.engine.text.reading import Proposal, ProposalKind

ESCAPES = re.compile(rb"\x1b(?:\$[@AB]|\$\([CDOPQ]|\([IJ]|\$\)C|\.[AF])|~\{[!-~]{2,}?~\}")
_UTF7_RUN = re.compile(rb"\+[A-Za-z0-9+/]{3,}-")
_UNUSUAL = re.compile(r"[^\0-\xff–—‘’“”…€]")
_UTF8_CHARACTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}")
_CUT_UTF8 = re.compile(rb"[\xc2-\xf4][\x80-\xbf]*$")
_SOME, _SOME_LINES, _PAGES_LISTED = 1 << 16, 1000, 6
_BY_CHANCE, _A_SNIPPET = 6, 10
"""So many distinct characters of legacy text may be valid UTF-8, and so many bytes may read well as that."""
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")


@dataclass(frozen=True)
class Case:
    """What the detectors look at."""

    head: bytes
    """The file's first bytes, with any BOM."""
    sample: bytes
    evidence: Evidence
    hints: Hints
    in_step: bool
    """Whether the evidence is one unbroken stretch, as UTF-16 and the shifting encodings need."""

    @cached_property
    def head_text(self) -> str:
        return self.head.removeprefix(UTF_8.bom).decode("latin-1")

    @cached_property
    def is_utf8(self) -> bool:
        return UTF_8.decode_strictly(self.sample) is not None

    @cached_property
    def is_firmly_utf8(self) -> bool:
        """So many valid sequences do not come by chance, nor does text that raises no doubt."""
        if not self.is_utf8 or self.sample.isascii():
            return False
        if _is_utf8_beyond_chance(self.evidence.data):
            return True
        if _CONTROLS.search(self.evidence.data):
            return False
        text, is_long = UTF_8.decode(self.evidence.data), len(self.sample) > _A_SNIPPET
        return bool(THE_USUAL_DAMAGE.search(text)) or (is_long and not len(doubts(text)))

    @cached_property
    def is_mostly_utf8(self) -> bool:
        """Whether most lines are valid UTF-8, beyond chance. The others are then another writer's."""
        if self.is_utf8 or self.in_step:
            return False
        lines = [line for line in self.sample.splitlines() if not line.isascii()]
        lines = Random(0).sample(lines, min(len(lines), _SOME_LINES))  # writers may take turns
        valid = [line for line in lines if UTF_8.decode_strictly(line)]
        return 2 * len(valid) > len(lines) and _is_utf8_beyond_chance(b"".join(valid[:200]))

    @property
    def needs_no_rivals(self) -> bool:
        return not self.hints.thorough and self.is_firmly_utf8

    @cached_property
    def encodings(self) -> dict[Kind, tuple[Encoding, ...]]:
        return _by_kind(self.hints.encodings, self.in_step)

    def tolerance(self, encoding: Encoding) -> float:
        in_a_code_page, otherwise = self._tolerances
        return in_a_code_page if encoding.kind is Kind.SINGLE_BYTE else otherwise

    def is_in_reach(self, encoding: Encoding, slack: float = 0.0) -> bool:
        """Whether its rough cost is near enough to the least for the scorer to be asked."""
        return self.rough_costs[encoding] < self._least_rough_cost + self.tolerance(encoding) + slack

    @cached_property
    def nearly_valid(self) -> dict[Encoding, str]:
        """The multi-byte encodings in which the evidence is, each with its rough text."""
        data, found = self.evidence.data, dict[Encoding, str]()
        for encoding in () if data.isascii() else self.encodings[Kind.MULTI_BYTE]:
            # Its wider relative reads whatever it does, so only a report would miss it.
            if not encoding.narrow_of or not self._wants_only_the_best:
                text = encoding.decode_roughly(data)
                found |= {encoding: text} if text.count("\ufffd") <= 2 + len(data) // 16 else {}
        return found

    @cached_property
    def rough_costs(self) -> dict[Encoding, float]:
        """In each code page and each nearly valid encoding, with its rarity; the cheapest first."""
        pages, wide = self.encodings[Kind.SINGLE_BYTE], self.nearly_valid
        costs = rough_byte_costs(self.evidence.data, pages).tolist() if pages else []
        costs += rough_costs([*wide.values()]).tolist() if wide else []
        priced = {page: cost + page.rarity for page, cost in zip([*pages, *wide], costs, strict=True)}
        return dict(sorted(priced.items(), key=itemgetter(1)))

    @cached_property
    def _tolerances(self) -> tuple[float, float]:
        letters = foreign_count(self.evidence.data)
        return rough_tolerance(letters, in_a_code_page=True), rough_tolerance(letters)

    @cached_property
    def _least_rough_cost(self) -> float:
        rivals = (page for page in self.rough_costs if self.hints.are_none or page.kind is Kind.SINGLE_BYTE)
        best = next(rivals, None)
        least = self.rough_costs[best] if best else inf
        if self.is_utf8 and self._wants_only_the_best:
            least = min(least, rough_costs([UTF_8.decode(self.evidence.data)])[0] - AGAINST_VALID_UTF8)
        return least

    @property
    def _wants_only_the_best(self) -> bool:
        return self.hints.are_none and not self.hints.thorough


Found = Iterator[tuple[str, str]]
"""Labels, each with the reason for it."""


def _bom(case: Case) -> Found:
    if encoding := encoding_of_bom(case.head):
        yield encoding.label, say.BOM(code=encoding.bom.hex(" ").upper())


def _hint(case: Case) -> Found:
    if label := declarations.charset_of(case.hints.content_type or ""):
        yield label, say.CALLER(label=label)


def _xml(case: Case) -> Found:
    if found := declarations.find_xml(case.head_text):
        yield found.label, say.XML(label=found.label)


def _html_meta(case: Case) -> Found:
    settings = case.hints.settings
    head = case.head_text[: settings.html_scan_bytes]
    lenient = settings.html_scan == "lenient"
    found = (declarations.find_html_leniently if lenient else declarations.find_html_as_browsers_do)(head)
    for label in dict.fromkeys(meta.label for meta in found[: None if lenient else 1]):
        yield label, say.META(label=label)


def _css(case: Case) -> Found:
    if found := declarations.find_css(case.head_text):
        yield found.label, say.CSS(label=found.label)


def _coding(case: Case) -> Found:
    if found := declarations.find_coding(case.head_text[:1024]):
        yield found.label, say.CODING(label=found.label)


def _escapes(case: Case) -> Found:
    data = case.evidence.data
    shifts = case.in_step and ESCAPES.search(data)
    for encoding in case.encodings[Kind.STATEFUL] if shifts or data.isascii() else ():
        if encoding.label == "utf-7":
            text = data.isascii() and _UTF7_RUN.search(data) and encoding.decode_strictly(case.sample)
            if text and _is_no_accident(text[:_SOME]):
                yield encoding.label, say.UTF_7()
        elif shifts:
            if encoding.label == "hz-gb-2312":  # its ~{ and ~} are common in code
                text = encoding.decode(case.sample[:_SOME])
                if not (_is_nearly_valid(text, 200) and _is_no_accident(text)):
                    continue
            if _is_nearly_valid(text := encoding.decoder()(data, False)) and not text.isascii():
                yield encoding.label, say.SHIFTS()


def _is_no_accident(text: str) -> bool:
    """Of what plain ASCII decodes to. `CD27+IgM-` is valid UTF-7, but gives no word and no everyday sign."""
    return not _UNUSUAL.search(text) or bool(real_letters([text])[0] >= 1)


def _utf_16_32(case: Case) -> Found:
    data = case.evidence.data
    # Without a control byte it could only be East Asian text, which is seldom spaced or valid UTF-8.
    eight_bit = data.isascii() or data.count(b" ") > 2 + len(data) // 20 or (case.is_utf8 and len(data) > 16)
    if eight_bit and not _CONTROLS.search(data):
        return
    for encoding in case.encodings[Kind.UNICODE]:
        if encoding.unit > 1 and len(data) >= encoding.unit:
            ends_in_step = len(data) % encoding.unit == 0 or len(data) > 16
            if ends_in_step and _is_nearly_valid(encoding.decoder()(data[:128], False)):
                yield encoding.label, say.UNITS(encoding.unit)


def _ascii(case: Case) -> Found:
    if case.sample.isascii():
        yield "utf-8", say.ASCII()


def _utf_8(case: Case) -> Found:
    if case.is_utf8:
        yield "utf-8", say.UTF_8()
    elif _UTF8_CHARACTER.search(case.evidence.data) or _CUT_UTF8.search(case.sample[-3:]):
        yield "utf-8", say.SOME_UTF_8()


def _multi_byte(case: Case) -> Found:
    for encoding, text in () if case.needs_no_rivals else case.nearly_valid.items():
        is_valid = "\ufffd" not in text
        is_listed = (is_valid and case.hints.thorough) or not case.hints.are_none
        if is_listed or case.is_in_reach(encoding, 0 if is_valid else CUT_CHARACTER):
            yield encoding.label, say.VALID() if is_valid else say.NEARLY_VALID()


def _statistics(case: Case) -> Found:
    if not (case.sample.isascii() or case.needs_no_rivals) or UTF_8 not in case.hints.encodings:
        pages = (page for page in case.rough_costs if page.kind is Kind.SINGLE_BYTE)
        reason, least = say.PAIRS(), _PAGES_LISTED if case.hints.thorough else 1
        for count, page in enumerate(pages):
            if count >= least and not case.is_in_reach(page):
                break
            yield page.label, reason


def _second_opinion(name: str, case: Case) -> Found:
    if label := second_opinions.opinion_of(name, case.sample):
        yield label, say.OPINION(name=name, label=label)


Detector = tuple[ProposalKind, Callable[[Case], Found]]

DETECTORS: dict[str, Detector] = {
    "bom": ("declarative", _bom),
    "hint": ("declarative", _hint),
    "xml": ("declarative", _xml),
    "html-meta": ("declarative", _html_meta),
    "css": ("declarative", _css),
    "coding": ("declarative", _coding),
    "escapes": ("structural", _escapes),
    "utf-16-32": ("structural", _utf_16_32),
    "ascii": ("structural", _ascii),
    "utf-8": ("structural", _utf_8),
    "multi-byte": ("structural", _multi_byte),
    "statistics": ("statistical", _statistics),
    **{name: ("statistical", partial(_second_opinion, name)) for name in SECOND_OPINIONS},
}


def propose(case: Case) -> list[Proposal]:
    proposals: list[Proposal] = []
    settings = case.hints.settings
    for name in settings.active_detectors:
        kind, detect = DETECTORS[name]
        for label, reason in detect(case):
            try:
                encoding = for_reading(label, case.head)
            except LookupError:
                proposals.append(Proposal(name, kind, None, say.UNKNOWN_LABEL(reason=reason)))
                continue
            is_allowed = kind == "declarative" and not settings.encodings
            if is_allowed or encoding in case.encodings[encoding.kind]:
                proposals.append(Proposal(name, kind, encoding.label, reason))
        if settings.strategy == "first-match-wins" and _has_match(proposals, case):
            break
    return proposals


def needs_unbroken_evidence(head: bytes, sample: bytes, given: Encoding | None) -> bool:
    """Whether this may be UTF-16, UTF-32, EBCDIC or a shifting encoding, where words cannot be picked out."""
    if given:
        return not given.ascii_compatible
    start = head[:512]
    if _CONTROLS.search(start) or ((b"\x1b" in sample or b"~{" in sample) and ESCAPES.search(sample)):
        return True
    if sample.isascii():
        return bool(_UTF7_RUN.search(start))
    bom = encoding_of_bom(head)
    return bom.unit > 1 if bom else b" " not in start or not re.search(rb"[a-z]{4}|[\x80-\xff]{8}", start)


def _has_match(proposals: list[Proposal], case: Case) -> bool:
    """A guess from structure alone is a match only when it is firm."""
    firm = {"utf-8": case.is_utf8, "utf-16-32": b"\x00" in case.evidence.data}
    return any(
        "\ufffd" not in ENCODINGS[proposal.encoding].decode_roughly(case.evidence.data)
        if proposal.detector == "multi-byte"
        else firm.get(proposal.detector, True)
        for proposal in proposals
        if proposal.encoding
    )


def _is_utf8_beyond_chance(data: bytes) -> bool:
    return len(set(_UTF8_CHARACTER.findall(data))) > _BY_CHANCE


def _is_nearly_valid(text: str, one_in: int = 20) -> bool:
    return text.count(UNDECODABLE) <= len(text) // one_in


@lru_cache(maxsize=32)
def _by_kind(encodings: tuple[Encoding, ...], in_step: bool) -> dict[Kind, tuple[Encoding, ...]]:
    usable = [encoding for encoding in encodings if in_step or encoding.ascii_compatible]
    return {kind: tuple(encoding for encoding in usable if encoding.kind is kind) for kind in Kind}
