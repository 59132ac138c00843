"""Finds the encodings of other writers whose bytes stand in one file."""

from collections.abc import Sequence
from dataclasses import replace

from mojiscope.engine.catalogue import UTF_8
from mojiscope.engine.detectors import Case, propose
from mojiscope.engine.encoding import Encoding, has_undecodable
from mojiscope.engine.evidence import Evidence
from mojiscope.engine.glance import SUSPECT, suspects
from mojiscope.engine.mender import apply
from mojiscope.engine.ranking import Candidate, plain_candidates, ranked
from mojiscope.engine.story import Step, Story
from mojiscope.engine.tokens import tokens_of

_RIVALS, _MOST_WRITERS = 4, 3


def stories_of_other_writers(case: Case, text: str, plain: Sequence[Candidate], odd: bool) -> list[Story]:
    """`text` is the evidence read as UTF-8, and `odd` says that the best of `plain` left some of it junk."""
    tokens = tokens_of(text, (), lost_spaces=False)
    spans = zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
    valid = [(start, end, "") for start, end in spans if not has_undecodable(text[start:end])]
    if not valid and not odd:
        return []
    lines = [
        line
        for line in apply(text, valid).encode("utf-8", "surrogateescape").splitlines()
        if not line.isascii()
    ]
    if not lines:
        return []
    found = (_likeliest(case, lines) if valid else _legacy_encodings(plain))[:_RIVALS]
    writers = found[:1]
    for _ in range(_MOST_WRITERS if len(lines) > 1 and writers else 0):
        oddness = {line: min(_oddness(writer.decode(line)) for writer in writers) for line in lines}
        oddest = max(oddness, key=oddness.__getitem__)
        rivals = _likeliest(case, [oddest])[:2] if oddness[oddest] >= SUSPECT else []
        if not rivals or rivals[0] in writers:
            break
        writers.append(rivals[0])
        found += rivals
    return [Story((Step(encoding.label, "utf-8"),)) for encoding in dict.fromkeys(found)]


def _likeliest(case: Case, lines: list[bytes]) -> list[Encoding]:
    evidence = Evidence(tuple(lines), (1.0,) * len(lines))
    part = replace(case, sample=evidence.data, evidence=evidence, in_step=False)
    proposals = [each for each in propose(part) if each.encoding != "utf-8"]
    return _legacy_encodings(ranked(plain_candidates(part, proposals)[0], case.hints))


def _legacy_encodings(candidates: Sequence[Candidate]) -> list[Encoding]:
    return [
        each.encoding for each in candidates if each.encoding.ascii_compatible and each.encoding is not UTF_8
    ]


def _oddness(text: str) -> float:
    return float(suspects(text)[1].sum()) + 10 * has_undecodable(text)
