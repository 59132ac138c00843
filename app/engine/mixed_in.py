"""Finds the encodings of other writers whose bytes stand in one file."""

from collections.abc import Sequence
from dataclasses import replace

from mojiscope.engine.catalogue import UTF_8
from mojiscope.engine.detectors import Case, propose
from mojiscope.engine.encoding import Encoding, Kind, has_undecodable, with_replacements
from mojiscope.engine.evidence import Evidence
from mojiscope.engine.glance import BLATANT, suspects
from mojiscope.engine.mender import apply
from mojiscope.engine.ranking import Candidate, plain_candidates, ranked
from mojiscope.engine.scorer import junk_score
from mojiscope.engine.story import Step, Story
from mojiscope.engine.tokens import tokens_of

_RIVALS, _MOST_WRITERS = 4, 3
# Real files hold odd things, and some other encoding will make a word of any few bytes.
_DISTINCT_BYTES, _JUNK, _NATURAL = 7, 0.4, 0.1


def other_writers(case: Case, text: str, plain: Sequence[Candidate]) -> list[list[Story]]:
    """For each writer that did not use UTF-8, the encodings that it may have used.

    `text` is the evidence read as UTF-8, and `plain` ranks its decodings. Nothing is returned if
    one writer explains it all.
    """
    tokens = tokens_of(text, (), lost_spaces=False)
    spans = zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
    valid = [(start, end, "") for start, end in spans if not has_undecodable(text[start:end])]
    rest = apply(text, valid).encode("utf-8", "surrogateescape")
    lines = [line for line in rest.splitlines() if not line.isascii()]
    best = plain[0]
    if valid and best.encoding is not UTF_8 and not _oddness(best.text):
        # East Asian words are often valid UTF-8 by chance, but then they read well as they are.
        valid = [] if best.encoding.kind is Kind.MULTI_BYTE and not _has_long_word(valid) else valid
    if not lines:
        return []
    first = (_likeliest(case, lines) if valid else _legacy_encodings(plain))[:_RIVALS]
    writers = [first] if first else []
    long_lines = [line for line in lines if len({byte for byte in line if byte > 0x7F}) >= _DISTINCT_BYTES]
    while writers and len(lines) > 1 and len(writers) <= _MOST_WRITERS:
        if not (another := _another_writer(case, long_lines, [rivals[0] for rivals in writers])):
            break
        writers.append(another)
    if len(writers) + bool(valid) < 2:
        return []
    return [[Story((Step(encoding.label, "utf-8"),)) for encoding in rivals] for rivals in writers]


def _another_writer(case: Case, lines: list[bytes], known: list[Encoding]) -> list[Encoding]:
    """One that makes natural text of a line that is junk in all the known encodings."""
    if not all(_oddness(encoding.decode(b"\n".join(lines))) for encoding in known):
        return []
    oddness = {line: min(_oddness(encoding.decode(line)) for encoding in known) for line in lines}
    for line in sorted(oddness, key=oddness.__getitem__, reverse=True)[:2]:
        if oddness[line] >= BLATANT and all(_junk(encoding, line) > _JUNK for encoding in known):
            rivals = _likeliest(case, [line])[:2]
            if rivals and _junk(rivals[0], line) < _NATURAL:
                return rivals
    return []


def _has_long_word(spans: list[tuple[int, int, str]]) -> bool:
    return any(end - start > 2 for start, end, _ in spans)


def _likeliest(case: Case, lines: list[bytes]) -> list[Encoding]:
    evidence = Evidence(tuple(lines), (1.0,) * len(lines))
    part = replace(case, sample=evidence.data, evidence=evidence, in_step=False)
    proposals = [each for each in propose(part) if each.encoding != "utf-8"]
    return _legacy_encodings(ranked(plain_candidates(part, proposals)[0], case.hints))


def _legacy_encodings(candidates: Sequence[Candidate]) -> list[Encoding]:
    encodings = (candidate.encoding for candidate in candidates)
    return [encoding for encoding in encodings if encoding.ascii_compatible and encoding is not UTF_8]


def _junk(encoding: Encoding, line: bytes) -> float:
    return junk_score(with_replacements(encoding.decode(line)))


def _oddness(text: str) -> float:
    return float(suspects(text)[1].sum()) + 10 * has_undecodable(text)
