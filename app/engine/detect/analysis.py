"""From a source to its readings: the encoding is ranked, its lines are gathered, and they are decided on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.charsets.separators import LINE_END
from mojiscope.engine.detect.decision import (
    NO_DECISION,
    ColumnDecision,
    Decision,
    chance_of_real_text,
    decide,
)
from mojiscope.engine.detect.lost_letters import find_blanks
from mojiscope.engine.detect.ranking import Candidate, Ranking, rank_encodings
from mojiscope.engine.detect.readings import Readings, readings_of
from mojiscope.engine.detect.substitutions import table_for, with_tables
from mojiscope.engine.detect.vocabulary import Vocabulary
from mojiscope.engine.formats.dumps import binary_values
from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import real_letters
from mojiscope.engine.model.pairs import suspects
from mojiscope.engine.model.scorer import junk_score
from mojiscope.engine.propose.code_pages import is_only_cut_short
from mojiscope.engine.propose.evidence import WHOLE_FILE, Block, Sample
from mojiscope.engine.propose.stretches import Joined, wide_and_narrow
from mojiscope.engine.repair.components import Component, overall
from mojiscope.engine.repair.edits import replaced
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.steps import WINDOWS_1252
from mojiscope.engine.repair.story import AS_IS
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.substitution.noticing import has_unreadable_letters
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, no_progress

_A_SNIPPET, _A_HEADING, _FOR_BLANKS = 48, 8, 1 << 16
_ABOUT_A_BOM = re.compile(r"(?i:\bbom\b|utf.?8|unicode|encod|\bassert|\btest)")


@dataclass(frozen=True)
class Analysis:
    ranking: Ranking
    ranked: Readings
    decision: Decision = NO_DECISION
    has_undecodable: bool = False
    """In the ranking's base, before any story."""

    @property
    def best(self) -> Reading:
        return self.ranked.readings[0]

    def no_surer_than(self, other: "Analysis") -> "Analysis":
        """`other` settled the encoding, so its confidence is the limit."""
        most = other.ranked.encoding_confidence
        readings = [replace(own, confidence=min(own.confidence, most)) for own in self.ranked.readings]
        return replace(self, ranked=Readings(readings, min(self.ranked.encoding_confidence, most)))


def framing_of(source: Source, hints: Hints, encoding: Encoding | None) -> Analysis:
    """By its encoding alone, as a sample shows it."""
    ranking = rank_encodings(Sample.of(source, hints.settings.html_scan_bytes), hints, encoding)
    return Analysis(ranking, readings_of(ranking, NO_DECISION, Repairer((Component(ranking.first_story),))))


def analyse(
    source: Source, ranking: Ranking, quick: bool = False, progress: Progress = no_progress
) -> Analysis:
    """As plain text: one column, whose values are its lines. `quick` reads only the ranking's sample."""
    hints = ranking.case.hints
    if not (quick or ranking.is_given) and (in_stretches := _in_stretches(source, ranking, progress)):
        return in_stretches
    lines = Vocabulary()
    if not ranking.candidates[0].section.repairer and not _is_one_legacy_line(ranking):
        chunks = Reading.plain(ranking.base).chunks(source, progress=progress)
        for text in [ranking.sample_text] if quick else (chunk.text for chunk in chunks):
            lines.add(_lines_of(text, ranking, lines.wants_ascii))
    if source.size > WHOLE_FILE and ranking.base is UTF_8 and not ranking.is_given and lines:
        # The vocabulary has every byte that may tell two code pages apart, wherever it stands.
        data = f"\n{lines.text}\n".encode(errors="surrogateescape")
        again = rank_encodings(replace(ranking.sample, blocks=[Block(0, data)]), hints, None)
        ranking = again if again.base is UTF_8 else ranking
    analysis = analyse_columns([lines], ranking, progress)[0]
    return _in_an_unknown_page(analysis, progress) or analysis


def analyse_columns(
    columns: Sequence[Vocabulary], ranking: Ranking, progress: Progress = no_progress
) -> tuple[Analysis, list[Repairer]]:
    """The values are as they stand in `ranking.base`. Returns a repairer for each column too."""
    hints = ranking.case.hints
    ranking = _with_utf8_weighed(ranking, columns)
    is_declared = ranking.encoding is not ranking.base and ranking.is_declared(ranking.encoding)
    is_only_cut = ranking.first_story == AS_IS and is_only_cut_short([column.text for column in columns])
    others = () if is_only_cut else ranking.other_encodings
    decision = decide(columns, ranking.first_story, others, hints, is_declared)
    # A table for bytes that are no text yet is sought only once every encoding has failed.
    is_decoded = not ranking.first_story.steps and not any(column.has_undecodable for column in columns)
    if hints.wants_guesses and is_decoded:
        decision = with_tables(decision, columns, hints, progress)
    return _concluded(columns, ranking, decision)


def _concluded(
    columns: Sequence[Vocabulary], ranking: Ranking, decision: Decision
) -> tuple[Analysis, list[Repairer]]:
    hints = ranking.case.hints
    repairers = repairers_for(columns, decision, hints, ranking.sample_text[:_A_HEADING], ranking.has_bom)
    mixture = overall(repairer.mixture for repairer in repairers)
    ranked = readings_of(ranking, decision, replace(repairers[0], mixture=mixture, table=decision.table))
    if hints.guess:
        ranked = replace(ranked, readings=[reading.guessing for reading in ranked.readings])
    return Analysis(ranking, ranked, decision, any(column.has_undecodable for column in columns)), repairers


def repairers_for(
    columns: Sequence[Vocabulary], decision: Decision, hints: Hints, head: str = "", has_bom: bool = False
) -> list[Repairer]:
    """With what needs no story: letters that are gone, and BOMs that are left from joining files."""
    repairers = [
        Repairer(column.mixture, spares_examples=column.spares_examples, table=column.table)
        for column in decision.columns
    ]
    lines = (line for column in columns if "\ufeff" in column.text for line in column.text.split("\n"))
    with_boms = [line for line in lines if "\ufeff" in line]
    is_joined = not with_boms or any(_seems_joined(head, line) for line in with_boms)
    texts = map(_without_made_marks, columns, repairers)
    wants_blanks = hints.wants_guesses and not decision.table and any(map(_has_marks, columns))
    blanks = find_blanks("\n".join(texts), hints) if wants_blanks else None
    bom_trust = 1.0 if has_bom else priors.STRAY_BOM_INSIDE_A_LINE
    return [
        replace(repairer, blanks=blanks, bom_trust=bom_trust, is_joined=is_joined, has_boms=bool(with_boms))
        for repairer in repairers
    ]


def _in_an_unknown_page(analysis: Analysis, progress: Progress) -> Analysis | None:
    """Where no encoding makes real words, the bytes are kept as they are, and a table is sought for them."""
    ranking, hints = analysis.ranking, analysis.ranking.case.hints
    is_settled = ranking.is_given or ranking.has_bom or analysis.best.encodings == (UTF_8.label,)
    if is_settled or not hints.wants_guesses:
        return None
    real = chance_of_real_text(analysis.best.decode(ranking.more_bytes), ranking.encoding)
    if real > 0.99:
        return None
    lossless = UTF_8 if ranking.case.is_utf8 else ENCODINGS[WINDOWS_1252]
    lines = Vocabulary(LINE_END.split(lossless.decode(ranking.sample.words[:_FOR_BLANKS])))

    def read(text: str) -> str:
        return analysis.best.decode(lossless.encode(text))

    is_unread = has_unreadable_letters(lines.text[: _FOR_BLANKS // 16], read, real < priors.LIKELIER_THAN_NOT)
    table = table_for(lines.sample, read, hints, progress, is_unread)
    if not table:
        return None
    decision = Decision([ColumnDecision((Component(),), table=table)])
    found = _concluded([lines], rank_encodings(ranking.sample, hints, lossless), decision)[0]
    sure = table.probability if hints.guess or lossless is UTF_8 else priors.LIKELIER_THAN_NOT
    return replace(found, ranked=Readings([found.best, *analysis.ranked.readings], sure))


def _is_one_legacy_line(ranking: Ranking) -> bool:
    """One that reads well. The ranking has then weighed all that the decision could."""
    evidence, text = ranking.case.evidence, ranking.candidates[0].text
    is_one_line = evidence.whole and len(evidence.data.splitlines()) == 1 and not ranking.case.is_utf8
    return is_one_line and bool(ranking.first_story.steps) and "?" not in text and not len(suspects(text)[0])


def _lines_of(text: str, ranking: Ranking, with_ascii: bool) -> list[str]:
    text = replaced(text, [(*span, "") for span in binary_values(text)])
    text = text.replace("\x85", "\n") if ranking.ends_lines_with_nel else text
    is_wanted = with_ascii or not text.isascii() or "?" in text or "$" in text
    return text.replace("\r", "\n").split("\n") if is_wanted else []


def _with_utf8_weighed(ranking: Ranking, columns: Sequence[Vocabulary]) -> Ranking:
    """Valid UTF-8 is in another encoding only if that makes real words, and beats every repair."""
    if not (rival := ranking.rival_of_valid_utf8):
        return ranking
    if ranking.sample.size > _A_SNIPPET and not _makes_real_words(rival, ranking.case.evidence.data):
        return ranking.with_gain_for_utf8(1e3)
    stories = decide(columns, AS_IS, (), ranking.case.hints).stories
    return ranking.with_gain_for_utf8(max([0.0, *(judged.margin for judged in stories)]))


def _makes_real_words(rival: Candidate, data: bytes) -> bool:
    as_rival, as_utf8 = real_letters([rival.text, UTF_8.decode(data)]).tolist()
    if as_rival <= max(as_utf8, 0):
        return False
    return chance_of_real_text(rival.text, rival.section.encoding) >= priors.SURE


def _has_marks(column: Vocabulary) -> bool:
    return bool(column.marked_text) or _has_a_mark(column.text)


def _has_a_mark(text: str) -> bool:
    return "?" in text or "\ufffd" in text or "ï¿½" in text


def _without_made_marks(column: Vocabulary, repairer: Repairer) -> str:
    """Its text as repaired, but for the words in which a repair leaves a mark of its own."""
    text = column.text
    if repairer.has_stories:
        with_marks = "\n".join(filter(_has_a_mark, text.split("\n")))
        text = f"{with_marks[:_FOR_BLANKS].rpartition(chr(10))[0]}\n{text[:_FOR_BLANKS]}"
        edits = repairer.repair(text).edits
        text = replaced(text, [(e.start, e.end, "" if e.lost else e.after) for e in edits if e.applied])
    return f"{text}\n{column.marked_text}"


def _seems_joined(head: str, line: str) -> bool:
    """Whether a BOM in the line starts another file like the one that starts with `head`, and is no test."""
    first, other = (re.sub(r"\d", "0", text[:_A_HEADING]) for text in (head, line.rpartition("\ufeff")[2]))
    return first == other or not _ABOUT_A_BOM.search(line)


def _in_stretches(source: Source, ranking: Ranking, progress: Progress) -> Analysis | None:
    """If the file is UTF-16 in some stretches and 8-bit in others. Each kind is analysed apart."""
    hints, found = ranking.case.hints, wide_and_narrow(source, progress)
    if not found or found.encoding not in hints.encodings:
        return None

    def of_part(part: Source, encoding: Encoding | None) -> Analysis:
        return analyse(part, framing_of(part, hints, encoding).ranking, progress=progress)

    wide = of_part(Joined(source, found.wide), found.encoding)
    if junk_score(wide.best.sample) > priors.JUNK_SCORE:
        return None
    narrow = of_part(Joined(source, found.narrow), None)
    joined = [found.joined(wide.best, reading) for reading in narrow.ranked.readings[:2]]
    others = [Reading((candidate.section,), sample=candidate.text) for candidate in ranking.candidates]
    return Analysis(narrow.ranking, Readings([*joined, *others], narrow.ranked.encoding_confidence))
