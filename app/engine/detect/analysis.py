"""Proposes, ranks, verifies and decides.

A sample only proposes. The winner then reads the whole file, and whatever reads badly joins the evidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding, Kind, has_undecodable
from mojiscope.engine.detect.at_once import obvious_reading
from mojiscope.engine.detect.decision import Decision, decide
from mojiscope.engine.detect.deliberate import seems_joined
from mojiscope.engine.detect.lost_letters import find_blanks
from mojiscope.engine.detect.ranking import Ranking, rank_encodings
from mojiscope.engine.detect.trust import chance_of_real_text
from mojiscope.engine.detect.writers import Finding, find_writers
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.model.pairs import suspects
from mojiscope.engine.model.scorer import junk_score
from mojiscope.engine.propose.accidents import stories_for
from mojiscope.engine.propose.evidence import WHOLE_FILE, Sample
from mojiscope.engine.propose.excerpts import Excerpt, Screen, in_batches, typical_excerpts
from mojiscope.engine.propose.obvious import SHORT
from mojiscope.engine.propose.promising import promising
from mojiscope.engine.propose.stretches import Joined, wide_and_narrow
from mojiscope.engine.repair.blanks import Blanks
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.reading import Chunk, Reading
from mojiscope.engine.text.source import BytesSource, Progress, Source, no_progress
from mojiscope.engine.text.survey import Survey

_KEPT_FOR_A_WRITER, _MOST_CHANGES_OF_MIND, _PATIENCE = 12, 60, 4
JUNK, _A_SNIPPET = 0.5, 48


def _in_any_language(sections: tuple[Section, ...]) -> list[Section]:
    def plain(repairer: Repairer) -> Repairer:
        return replace(repairer, writers=tuple(replace(each, language=None) for each in repairer.writers))

    return [replace(each, repairer=each.repairer and plain(each.repairer)) for each in sections]


def _is_unicode(chunk: Chunk) -> bool:
    stories = chunk.section.repairer.stories if chunk.section.repairer else ()
    return (
        chunk.section.encoding.kind is Kind.UNICODE
        and all(each.checks_itself for each in stories)
        and not has_undecodable(chunk.text)
    )


@dataclass(frozen=True)
class _Odd:
    """Excerpts that did not read well, as they stand in `base`."""

    base: Encoding = UTF_8
    excerpts: tuple[Excerpt, ...] = ()


class Analysis:
    """What is believed about one file, while the evidence comes in."""

    def __init__(self, source: Source, hints: Hints, encoding: Encoding | None = None) -> None:
        self._source, self._hints, self._encoding = source, hints, encoding
        self._sample = Sample.of(source, hints.settings.html_scan_bytes)
        self._odd, self._has_boms, self._changes_of_mind = _Odd(), False, 0
        self._searches_in_vain, self._unexplained, self._is_joined = 0, 0, False
        self._examined: set[Excerpt] = set()
        self._letters_seen: set[str] = set()
        self._screen = Screen(source.size)
        self._blanks: Blanks | None = None
        is_short = hints.thorough and source.size <= SHORT
        self._obvious = obvious_reading(source.read(0, SHORT), hints, encoding) if is_short else None
        self.findings: list[Finding] = []
        self.typical: list[Excerpt] = []
        self._typical: dict[Encoding, list[Excerpt]] = {}
        self._settling: set[Excerpt] = set()
        self.ranking = self._first = rank_encodings(self._sample, hints, encoding)
        self.decision = decide(self.ranking, (), (), None)
        if self.ranking.overrules_valid_utf8:
            self._rank(())

    @property
    def best(self) -> Reading:
        return self.decision.readings[0]

    @property
    def is_one_sound_line(self) -> bool:
        """In a legacy encoding. The ranking has then seen all that there is to verify."""
        ranking = self.ranking
        if not (ranking.case.evidence.whole and ranking.is_plain_guess) or self._hints.guess:
            return False
        text = ranking.candidates[0].text
        return "\ufeff" not in text and "\0" not in text and not suspects(text)[0].size

    @property
    def has_wide_stretches(self) -> bool:
        return not file_kind(self._sample.head) and bool(
            wide_and_narrow(BytesSource(self._sample.blocks[0].data))
        )

    def verify(self, only_sample: bool = False, progress: Progress = no_progress) -> Survey | None:
        """Reads the file, changing its mind where it must, until one reading has held from end to end."""
        if self._source.size > WHOLE_FILE and self.best.sections[0].encoding.ascii_compatible:
            self._read(
                BytesSource(self._sample.words[: WHOLE_FILE // 16 if only_sample else None]),
                None,
                no_progress,
            )
        elif only_sample:
            self._read(BytesSource(self._source.read(0, WHOLE_FILE // 16)), None, no_progress)
        if only_sample:
            return None
        if self._read_in_stretches(progress):
            return Survey.of(self._source, self.best, progress) if self._hints.thorough else None
        return self.read_through(progress)

    def read_through(self, progress: Progress) -> Survey | None:
        while True:
            survey = Survey(self._source.size) if self._hints.thorough else None
            read = self.best.sections
            if self._read(self._source, survey, progress):
                # A few odd lines of a large file tell its language no better than its sample did.
                if self._source.size > WHOLE_FILE and _in_any_language(read) == _in_any_language(
                    self.best.sections
                ):
                    readings = [replace(self.best, sections=read), *self.decision.readings[1:]]
                    self.decision = replace(self.decision, readings=readings)
                return survey

    def _read(self, source: Source, survey: Survey | None, progress: Progress) -> bool:
        """Whether every chunk was read in the same way."""
        place, held = 0, True
        while True:
            for chunk in self.best.chunks(source, progress=progress, place=place):
                if self._changes_mind(chunk):
                    held, place = held and not place and chunk.start <= 4, chunk.start
                    break
                if survey:
                    survey.add(chunk)
            else:
                return held

    def _changes_mind(self, chunk: Chunk) -> bool:
        if chunk.section.is_garbled_by_pattern or self._changes_of_mind > _MOST_CHANGES_OF_MIND:
            return False
        before, text = (
            self.best.sections[0].method,
            chunk.repaired.at_best if chunk.repaired else chunk.text,
        )
        text = self._with_line_ends(text)
        found = self._screen.odd_excerpts(
            text, partial(self._in_base, chunk), self._new_letters(chunk), _is_unicode(chunk)
        )
        odd = [each for each in found if each not in self._examined]
        if "\ufeff" in text and not self._has_boms:
            self._has_boms, self._is_joined = True, seems_joined(self.ranking.sample_text, text)
            self._decide()
        for batch in in_batches(odd):
            if self.best.sections[0].method != before:
                break
            self._examined.update(batch)
            self._rank(batch)
        wants_blanks = not self._blanks and (self._hints.thorough or self._hints.guess)
        if wants_blanks and self.best.sections[0].method == before:
            own = chunk.repaired.plain if chunk.repaired else text
            if "\ufffd" in text and text != own:
                given = {*own.replace("ï¿½", "\ufffd").split()}
                text = " ".join(
                    word for word in text.split(" ") if "\ufffd" not in word or {*word.split()} & given
                )
            if blanks := find_blanks(text, self._hints):
                self._blanks = blanks
                self._decide()
        if self.best.sections[0].method == before:
            self._screen.clear()
            return False
        self._changes_of_mind += 1
        if self._changes_of_mind > _MOST_CHANGES_OF_MIND:
            self.decision = replace(self.decision, encoding_confidence=0.0)
        return True

    def _in_base(self, chunk: Chunk) -> str:
        if self.ranking.base is not chunk.section.encoding:
            return self._with_line_ends(self.ranking.base.decode(chunk.data))
        return self._with_line_ends(chunk.repaired.plain if chunk.repaired else chunk.text)

    def _with_line_ends(self, text: str) -> str:
        return text.replace("\x85", "\n") if self.ranking.ends_lines_with_nel else text

    def _new_letters(self, chunk: Chunk) -> str:
        """Code pages that agree on the whole sample may differ on a byte that it lacks."""
        if (
            chunk.section.repairer
            or chunk.section.encoding.kind is not Kind.SINGLE_BYTE
            or self._source.size <= WHOLE_FILE
        ):
            return ""
        self._letters_seen = self._letters_seen or set(self.ranking.candidates[0].text)
        known = chunk.section.encoding.encode_what_fits("".join(self._letters_seen))
        new = set(chunk.section.encoding.decode(chunk.data.translate(None, known + bytes(range(0x80)))))
        self._letters_seen |= new
        return "".join(sorted(new))

    def _rank(self, news: Sequence[Excerpt]) -> None:
        """Proposes, ranks and decides again, with more evidence."""
        earlier, method = self.ranking, self.best.sections[0].method
        if earlier.case.evidence.whole and earlier.is_plain_guess and not suspects(earlier.more_text)[0].size:
            return
        if news and not earlier.case.evidence.whole and not (news := self._promising(news)):
            return
        odd = [*(self._odd.excerpts if self._odd.base is earlier.base else ()), *news]
        self.ranking = (
            self._first.with_more([each.text for each in odd]) if earlier.base is UTF_8 else earlier
        )
        hopeful: list[Excerpt] = []
        if self.ranking.overrules_valid_utf8 and not self._has_real_words():
            self.ranking = self.ranking.with_gain_for_utf8(1e3)
            hopeful = self._find_writers(self.ranking, odd)
        elif self.ranking.overrules_valid_utf8:
            # It may be garbled UTF-8 instead, which reads badly only until it is repaired.
            self._find_writers(self.ranking.with_gain_for_utf8(1e3), odd)
            self.ranking = self.ranking.with_gain_for_utf8(
                max([0.0, *(each.margin for each in self.findings if each.story.is_damage)])
            )
            self.findings = [] if self.ranking.overrules_valid_utf8 else self.findings
        elif self.ranking.base is not earlier.base:
            self.findings = []
        else:
            hopeful = self._find_writers(self.ranking, odd)
        before = (self.best.encodings, self.best.stories)
        self._decide()
        self._searches_in_vain += before == (self.best.encodings, self.best.stories)

        # What changed its mind is kept for good, or the next ranking would change it back.
        if (
            self.best.sections[0].method != method
            or self.ranking.candidates[0].labels != earlier.candidates[0].labels
        ):
            self._settling |= {*odd}
        wanted = {*hopeful[:_KEPT_FOR_A_WRITER], *self._settling}
        wanted.update(
            *(
                each.excerpts[:_KEPT_FOR_A_WRITER]
                for each in self.findings
                if each.story != self.ranking.first_story
            )
        )
        self._odd = _Odd(earlier.base, tuple(each for each in odd if each in wanted))

    def _has_real_words(self) -> bool:
        """Without them, a file that is valid UTF-8 is not in another encoding. A snippet may be."""
        ranking = self.ranking
        return (
            self._source.size <= _A_SNIPPET or chance_of_real_text(ranking.more_text, ranking.encoding) > 0.5
        )

    def _promising(self, news: Sequence[Excerpt]) -> Sequence[Excerpt]:
        """A dictionary or a chart is odd on every line. After a few searches in vain, it takes more."""
        ranking, is_tired = self.ranking, self._searches_in_vain >= _PATIENCE
        if ranking.is_open and not is_tired:
            return news
        known = [each.story for each in self.findings if each.story in self.best.stories]
        so_far = self._as_read([each.text for each in news])
        found = promising(so_far, ranking.first_story, ranking.other_encodings, known, is_tired)
        self._unexplained += 0 if known else len(news) - len(found)
        return [each for each in news if each.text in found]

    def _as_read(self, texts: list[str]) -> dict[str, str]:
        """What the best reading makes of each excerpt, with its offers taken."""
        encoding, repairer = self.best.sections[0].encoding, self.best.sections[0].repairer
        is_decoded = encoding is self.ranking.base
        read = [
            each if is_decoded else encoding.decode(each.encode(errors="surrogateescape")) for each in texts
        ]
        repaired = repairer.repair("\n".join(read)).at_best.split("\n") if repairer else read
        return dict(zip(texts, repaired if len(repaired) == len(texts) else read, strict=True))

    def _decide(self) -> None:
        marks = (
            Repairer(blanks=self._blanks, is_joined=self._is_joined)
            if self._has_boms or self._blanks
            else None
        )
        self.decision = decide(self.ranking, self.findings, self.typical, marks, self._unexplained)
        if self._obvious and self._obvious.stories and not marks:
            self.decision = self.decision.led_by(self._obvious)
        if self._hints.guess:
            self.decision = replace(
                self.decision, readings=[each.guessing for each in self.decision.readings]
            )

    def _find_writers(self, ranking: Ranking, odd: list[Excerpt]) -> list[Excerpt]:
        if ranking.base not in self._typical:
            self._typical[ranking.base] = typical_excerpts(ranking.sample_text)
        self.typical = self._typical[ranking.base]
        excerpts = list(dict.fromkeys([*self.typical, *odd, *ranking.excerpts]))
        stories = stories_for([each.text for each in excerpts], ranking.first_story, ranking.other_encodings)
        if not stories or not excerpts:
            self.findings = []
            return []
        fit = find_writers(excerpts, ranking.first_story, stories, self._hints)
        self.findings = fit.findings
        return fit.hopeful

    def _read_in_stretches(self, progress: Progress) -> bool:
        """Whether the file is UTF-16 in some stretches and 8-bit in others. Each is analysed apart."""
        found = None if self._encoding else wide_and_narrow(self._source, progress)
        if not found or found.encoding not in self._hints.encodings:
            return False
        wide = Analysis(Joined(self._source, found.wide), self._hints, found.encoding)
        narrow = Analysis(Joined(self._source, found.narrow), self._hints)
        for part in (wide, narrow):
            part.read_through(progress)
        if junk_score(wide.best.sample) > JUNK:
            return False
        joined = [found.joined(wide.best, each) for each in narrow.decision.readings[:2]]
        others = [replace(each, confidence=0.0) for each in self.decision.readings]
        self.ranking = narrow.ranking
        self.decision = Decision([*joined, *others], narrow.decision.encoding_confidence)
        return True
