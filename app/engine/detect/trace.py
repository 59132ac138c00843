"""Why the best reading won: what each detector proposed, and what spoke against the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from mojiscope.engine.charsets.catalogue import ENCODINGS, bom_length, for_reading
from mojiscope.engine.charsets.encoding import Encoding, has_undecodable, with_replacements
from mojiscope.engine.detect.ranking import Ranking
from mojiscope.engine.messages import reasons as say
from mojiscope.engine.messages import verdicts
from mojiscope.engine.model.scorer import junk_levels
from mojiscope.engine.propose.evidence import WHOLE_FILE
from mojiscope.engine.text.navigation import Landmark, next_landmark
from mojiscope.engine.text.reading import Proposal, Reading
from mojiscope.engine.text.source import BytesSource, Source

_DISLIKED, _MOST_DISLIKED, _MOST_RIVALS, _MOST_NAMES = 0.25, 4, 5, 8


@dataclass(frozen=True)
class Overruled:
    proposal: Proposal
    why: str

    def __str__(self) -> str:
        return say.FALSE_DECLARATION(reason=self.proposal.reason, why=self.why)


@dataclass(frozen=True)
class Trace:
    proposals: tuple[Proposal, ...] = ()
    winner: str = "utf-8"
    first_proposer: str | None = None
    """The first detector that proposed the winner."""
    overruled: tuple[Overruled, ...] = ()
    """Declarations that proved false."""
    samples: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The titles of the first readings, each with the text that was scored."""

    @cached_property
    def disliked(self) -> dict[str, tuple[str, ...]]:
        """For each of those readings, the words that the scorer took for junk."""
        return {title: _disliked_words(text) for title, text in self.samples}

    @classmethod
    def of(cls, ranking: Ranking, readings: Sequence[Reading]) -> "Trace":
        best, data = readings[0], ranking.case.evidence.data
        first = next((claim.detector for claim in ranking.proposals if claim.encoding == best.encoding), None)
        claims = (claim for claim in ranking.proposals if claim.kind == "declarative")
        overruled = tuple(Overruled(claim, why) for claim in claims if (why := _why_false(claim, best, data)))
        samples = tuple((reading.title, reading.sample) for reading in readings[:_MOST_RIVALS])
        return cls(tuple(ranking.proposals), best.encoding, first, overruled, samples)

    def lines(self) -> list[str]:
        """The trace in plain words. A line that starts with spaces belongs to the one above."""
        read_as = say.READ_AS_PROPOSED if self.first_proposer else say.READ_AS
        lines = [read_as(encoding=ENCODINGS[self.winner].short_name, detector=self.first_proposer)]
        lines += map(str, self.overruled)
        groups: dict[tuple[str, str, str], list[str]] = {}
        for proposal in self.proposals:
            name = ENCODINGS[proposal.encoding].short_name if proposal.encoding else say.NOTHING()
            groups.setdefault((proposal.detector, proposal.kind, proposal.reason), []).append(name)
        if groups:
            lines.append(say.PROPOSED())
        for (detector, kind, reason), names in groups.items():
            encodings = some_of(names, _MOST_NAMES)
            told = say.PROPOSAL(detector=detector, kind=say.KINDS[kind](), reason=reason, encodings=encodings)
            lines.append(f"  {told}")
        if self.disliked:
            lines.append(say.DISLIKED())
        for title, words in self.disliked.items():
            lines.append(f"  {title}: {'  '.join(words) or say.NOTHING_DISLIKED()}")
        return lines


def some_of(names: list[str], most: int) -> str:
    first = ", ".join(names[:most])
    return say.AND_MORE(len(names) - most, names=first) if len(names) > most else first


def _why_false(declaration: Proposal, best: Reading, data: bytes) -> str | None:
    if declaration.encoding is None:
        return say.NO_SUCH_ENCODING()
    if declaration.encoding in (*best.encodings, ENCODINGS[best.encoding].narrow_of):
        return None
    text = for_reading(declaration.encoding).decode(data)
    if text == ENCODINGS[best.encoding].decode(data):
        return None
    if has_undecodable(text):
        return say.NOT_VALID()
    if words := _disliked_words(text):
        return say.HAS_JUNK(word=words[0])
    return say.FAR_LIKELIER(encoding=ENCODINGS[best.encoding].short_name)


def _disliked_words(text: str) -> tuple[str, ...]:
    pieces = with_replacements(text).replace("\r", " ").replace("\n", " ").split(" ")
    words = list(dict.fromkeys(word[:24] for word in pieces if not word.isascii()))[:40]
    levels = junk_levels(words).tolist() if words else []
    worst = sorted(zip(levels, words, strict=True), key=lambda pair: -pair[0])
    return tuple(word for level, word in worst[:_MOST_DISLIKED] if level > _DISLIKED)


def variants_of(source: Source, best: Reading) -> tuple[str, ...]:
    """Where a close relative of the reading's encoding gives another character."""
    encoding, notes = ENCODINGS[best.encoding], []
    family = encoding.narrow_of or encoding.label
    members = (other for other in ENCODINGS.values() if family in (other.narrow_of, other.label))
    relatives = [other for other in members if other is not encoding]
    head = source.read(0, WHOLE_FILE) if relatives and not best.is_mixed else b""
    part, data = BytesSource(head), head[bom_length(head, encoding) :]
    text = encoding.decode(data)
    for relative in relatives:
        pair = [Reading.plain(encoding), Reading.plain(relative)]
        differs = relative.codec != "ascii" and relative.decode(data) != text
        if differs and (place := next_landmark(part, pair, Landmark.DISAGREEMENT, -1)):
            ours = pair[0].page_at(part, place[0]).between(place[0], place[0] + 1)
            raw = part.read(ours.offsets[0], ours.offsets[-1])
            theirs = relative.decode_strictly(raw)
            message = verdicts.VARIANT if theirs and theirs.isprintable() else verdicts.INVISIBLE_VARIANT
            names = {"encoding": _windows_name(encoding), "relative": _windows_name(relative)}
            code, shown = raw.hex(" ").upper(), with_replacements(ours.text)
            notes.append(message(0, place=place[0], code=code, ours=shown, theirs=theirs, **names))
    return tuple(notes)


def _windows_name(encoding: Encoding) -> str:
    windows = next((alias.title() for alias in encoding.aliases if alias.startswith("windows-")), None)
    return windows or encoding.short_name
