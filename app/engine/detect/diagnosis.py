"""The result of looking at a file: ranked readings, a verdict, and the words that tell it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding, with_replacements
from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.detect.analysis import Analysis
from mojiscope.engine.detect.trace import Trace, variants_of
from mojiscope.engine.messages import substitutions as tables
from mojiscope.engine.messages import verdicts as say
from mojiscope.engine.messages.message import translated
from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import sure_language
from mojiscope.engine.repair.components import Component
from mojiscope.engine.repair.leftovers import LOSSES
from mojiscope.engine.repair.substituted import ByTable
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Source
from mojiscope.engine.text.survey import Survey

_PREVIEW, _MOST_READINGS, _FAR_FETCHED = 100, 12, 0.002
_JUNK_IN_A_FEW_PLACES = 3


class Verdict(StrEnum):
    SOUND = "sound"
    LEGACY = "not UTF-8"
    DAMAGED = "garbled"
    DOUBTFUL = "maybe garbled"
    MIXED = "mixed"
    AMBIGUOUS = "ambiguous"
    UNRECOVERABLE = "unrecoverable"
    EMPTY = "empty"
    NOT_TEXT = "not text"


@dataclass(frozen=True)
class Diagnosis:
    readings: tuple[Reading, ...]
    """Best first. A doubtful repair is only offered, however likely."""
    verdict: Verdict
    encoding_confidence: float
    """The probability that the bytes are decoded rightly, whatever is true of the repairs."""
    trace: Trace = field(default_factory=Trace)
    survey: Survey | None = None
    """What the best reading finds in the whole file. None while only a sample has been read."""
    variants: tuple[str, ...] = ()
    """Where a close relative of the best encoding reads the bytes differently."""
    file_kind: str | None = None
    """Such as "a zip archive"."""
    headline: str | None = None
    """In place of the usual summary."""
    remarks: tuple[str, ...] = ()
    """What the file's format adds to the notes."""
    obstacle: str | None = None
    """Why no copy is written, though the encoding may be known."""
    table: Component | None = None
    """One by which the characters were probably swapped. Only a guess undoes that."""

    @classmethod
    def of(cls, source: Source, analysis: Analysis, survey: Survey | None) -> "Diagnosis":
        ranking, ranked = analysis.ranking, analysis.ranked
        if not ranking.case.hints.thorough:
            return cls((analysis.best,), Verdict.SOUND, ranked.encoding_confidence, survey=survey)
        shown = [
            reading if reading.sample else replace(reading, sample=reading.decode(ranking.case.evidence.data))
            for at, reading in enumerate(ranked.readings)
            if not at or reading.confidence > _FAR_FETCHED or reading is reading.as_it_stands
        ][:_MOST_READINGS]
        best = shown[0]
        is_repaired = len(best.sections) == 1 and best.sections[0].repairer
        text = best.decode(ranking.more_bytes) if is_repaired else ranking.more_text
        named = [replace(best, language=sure_language(text, best.language))]
        named += [replace(rival, language=sure_language(rival.sample, rival.language)) for rival in shown[1:]]
        doubt = priors.UNEXPLAINED_LINES if survey and _leaves_too_much(analysis, survey) else 1.0
        readings = _with_previews([replace(one, confidence=one.confidence * doubt) for one in named])
        confidence = ranked.encoding_confidence * doubt
        verdict = _verdict(best, survey, confidence >= ranking.case.hints.settings.threshold)
        trace, variants = Trace.of(ranking, readings), variants_of(source, best)
        return cls(readings, verdict, confidence, trace, survey, variants, table=analysis.decision.table)

    @classmethod
    def of_nothing(cls, encoding: Encoding) -> "Diagnosis":
        return cls((replace(Reading.plain(encoding), confidence=1.0),), Verdict.EMPTY, 1.0, survey=Survey())

    @classmethod
    def of_binary(cls, readings: Sequence[Reading], kind: str | None) -> "Diagnosis":
        narrow = [
            replace(reading.as_it_stands, confidence=0.0)
            for reading in readings
            if reading.sections[0].encoding.ascii_compatible
        ]
        shown = _with_previews(narrow or [Reading.plain(UTF_8)])
        return cls(shown, Verdict.NOT_TEXT, 0.0, survey=Survey(), file_kind=kind)

    def with_readings(self, readings: Sequence[Reading], survey: Survey | None, is_sure: bool) -> "Diagnosis":
        verdict = _verdict(readings[0], survey, is_sure)
        return replace(self, readings=tuple(readings), survey=survey, verdict=verdict)

    def held(self, obstacle: str) -> "Diagnosis":
        others = self.readings if self.best.stories else self.readings[1:]
        return replace(
            self,
            readings=(self.best.as_it_stands, *others),
            verdict=Verdict.DOUBTFUL,
            survey=Survey(),
            headline=obstacle,
            obstacle=obstacle,
        )

    @property
    def best(self) -> Reading:
        return self.readings[0]

    @property
    def has_text(self) -> bool:
        return self.verdict not in (Verdict.EMPTY, Verdict.NOT_TEXT)

    @property
    def is_held(self) -> bool:
        """Whether it takes a person to say what its copy should be."""
        return self.verdict is Verdict.AMBIGUOUS or self.obstacle is not None

    @property
    def provisional(self) -> bool:
        return self.survey is None

    @property
    def summary(self) -> str:
        """What the file is, what happened to it, and how sure that is."""
        if self.headline:
            return self.headline
        if self.table and not self.best.stories:
            return tables.OFFERED(sure=say.percent(self.table.probability), story=self.table.story.sentence())
        best, survey = self.best, self.survey or Survey()
        language = translated(LANGUAGES[best.language].name) if best.language else None
        fields = {"encoding": ENCODINGS[best.encoding].short_name, "sure": say.percent(best.confidence)}
        match self.verdict:
            case Verdict.EMPTY:
                return say.EMPTY()
            case Verdict.NOT_TEXT:
                return say.NOT_TEXT(kind=translated(self.file_kind)) if self.file_kind else say.BINARY()
            case Verdict.SOUND if self.survey and survey.first_foreign is None:
                return say.ASCII()
            case Verdict.SOUND:
                message = say.SOUND_IN_LANGUAGE if language else say.SOUND
            case Verdict.LEGACY:
                message = say.LEGACY_IN_LANGUAGE if language else say.LEGACY
            case Verdict.DAMAGED if not best.stories:
                return say.UNRECOVERABLE(0, **fields) if survey.restored else say.JOINED()
            case Verdict.DAMAGED:
                message = say.GARBLED_IN_LANGUAGE if language else say.GARBLED
            case Verdict.MIXED:
                message = say.MIXED
            case Verdict.DOUBTFUL:
                message = say.DOUBTFUL
            case Verdict.AMBIGUOUS:
                return self._ambiguity()
            case Verdict.UNRECOVERABLE:
                return f"{say.UNRECOVERABLE(0, **fields)} {self._damage_left()[0]}"
        places = survey.offers - survey.blanks + survey.junk
        return message(places, language=language, story=best.story, **fields)

    @property
    def notes(self) -> list[str]:
        """What else the user should know, above all how much damage is left."""
        if not self.has_text:
            return list(self.remarks)
        if self.table and isinstance(step := self.table.story.steps[0], ByTable):
            return [*self._notes_on_table(step), *self.remarks]
        survey, left = self.survey or Survey(), self._damage_left()
        if self.verdict is Verdict.UNRECOVERABLE:
            left = left[1:]  # the summary has the first
        notes = [*map(str, self.trace.overruled), *left]
        if survey.lost or survey.guessable:
            notes.append(say.EXPORT_AGAIN())
        if survey.restored:
            notes.append(say.RESTORED(survey.restored))
        if survey.offers > survey.blanks and self.verdict is not Verdict.DOUBTFUL:
            notes.append(say.OFFERS(survey.offers - survey.blanks))
        return [*notes, *self.remarks]

    def _notes_on_table(self, table: ByTable) -> list[str]:
        is_taken = any(isinstance(step, ByTable) for story in self.best.stories for step in story.steps)
        is_offered = not is_taken and (not self.survey or self.survey.offers)
        notes = [tables.HOW_TO_TAKE(preview=table.preview)] if is_offered else []
        return [*notes, tables.UNSURE_LETTERS(len(table.unsure))] if table.unsure else notes

    def _ambiguity(self) -> str:
        first, chances = _as_rival(self.best), [reading.confidence for reading in self.readings]
        second_chance = chances[1] if len(chances) > 1 else 0.0
        if self.best.is_mixed:
            return say.AMBIGUOUS_PARTS(first=first)
        if chances[0] > 0.5 and second_chance < 0.1:
            return say.PROBABLY(first=first)
        if sum(chances) < 0.5 or second_chance < 0.01:
            return say.UNKNOWN(first=first)
        return say.AMBIGUOUS(first=first, second=_as_rival(self.readings[1]))

    def _damage_left(self) -> list[str]:
        survey = self.survey or Survey()
        counts = {
            say.GUESSABLE: survey.guessable,
            say.UNDECODABLE: survey.undecodable,
            say.JUNK_LEFT: survey.junk,
        }
        lost = [say.LOST(count, cause=LOSSES[mark]()) for mark, count in survey.lost.items()]
        return [*lost, *(message(count) for message, count in counts.items() if count)]


def _as_rival(reading: Reading) -> str:
    title = reading.title if reading.stories or reading.is_mixed else ENCODINGS[reading.encoding].short_name
    return say.RIVAL(title=title, sure=say.percent(reading.confidence))


def _leaves_too_much(analysis: Analysis, survey: Survey) -> bool:
    """Bytes that are being decoded must all be accounted for; text that is copied as it is need not be."""
    ranking, best = analysis.ranking, analysis.best
    if ranking.is_given or analysis.decision.table or best.encodings == ("utf-8",):
        return False
    is_declared = ranking.is_declared(ENCODINGS[best.encoding]) and not best.is_mixed
    return bool(survey.unsure) or (survey.junk >= _JUNK_IN_A_FEW_PLACES and not is_declared)


def _verdict(best: Reading, survey: Survey | None, sure_of_encoding: bool) -> Verdict:
    if not sure_of_encoding:
        return Verdict.AMBIGUOUS
    if best.is_mixed:
        return Verdict.MIXED
    if survey.repairs if survey else best.stories:
        return Verdict.DAMAGED
    if survey and survey.offers > survey.blanks:
        return Verdict.DOUBTFUL
    if survey and (survey.lost or survey.undecodable or survey.blanks):
        return Verdict.UNRECOVERABLE
    is_ascii = survey and survey.first_foreign is None and best.sections[0].encoding.ascii_compatible
    if best.encoding != "utf-8" and not is_ascii:
        return Verdict.LEGACY
    return Verdict.DOUBTFUL if survey and survey.junk else Verdict.SOUND


def _with_previews(readings: Sequence[Reading]) -> tuple[Reading, ...]:
    """Each preview starts just before the first place where the two best readings differ."""
    first, second = readings[0].sample, readings[min(1, len(readings) - 1)].sample
    differs = next((at for at, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]), 0)
    start = re.search(r"[^\r\n ]*(?: [^\r\n ]*)?\Z", first[max(0, differs - 24) : differs])
    line = first.count("\n", 0, differs)
    column = differs - first.rfind("\n", 0, differs) - 1 - len(start[0] if start else "")

    def preview(text: str) -> str:
        rest = "\n".join(text.split("\n")[line:]) or text
        rest = rest[column:] if rest[:column] == first.split("\n")[line][:column] else rest
        return re.sub("[\r\n]+", " … ", with_replacements(rest).strip("\r\n "))[:_PREVIEW]

    return tuple(replace(reading, preview=preview(reading.sample)) for reading in readings)
