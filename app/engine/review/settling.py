"""Lets the user settle, with no window, what the engine will not: doubtful repairs, or the misreading."""

from dataclasses import dataclass, replace

from mojiscope.engine.charsets.catalogue import UTF_8, for_reading
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.columns import in_format_of, laid_out
from mojiscope.engine.messages import review as say
from mojiscope.engine.repair.story import Story
from mojiscope.engine.review.refitting import Refitter
from mojiscope.engine.text.choices import Choices
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source
from mojiscope.engine.text.survey import Survey


@dataclass(frozen=True)
class Settling:
    accept_doubtful: bool = False
    misreading: tuple[str, str] | None = None
    """What the text was written in, and what it was taken for."""

    def __bool__(self) -> bool:
        return self.accept_doubtful or self.misreading is not None

    def applied(
        self, source: Source, diagnosis: Diagnosis, choices: Choices, progress: Progress
    ) -> tuple[Diagnosis, Choices]:
        """The diagnosis then leads with the reading to follow. A held file may stay so."""
        if not self or not diagnosis.has_text or diagnosis.obstacle or not self._can_decode(diagnosis):
            return diagnosis, choices
        reading, found = diagnosis.best, diagnosis.survey or Survey()
        if self.misreading:
            if reading.is_mixed:
                return _held(diagnosis, say.NAMED_NEEDS_ONE_ENCODING()), choices
            reading = in_format_of(Reading.composed(*self.misreading, reading.encoding), reading)
        elif found.offers == found.blanks:
            return diagnosis, choices
        remarks = diagnosis.remarks
        if reading.layout:
            layout, told, obstacle = Refitter(source, self.accept_doubtful, progress).refitted(reading.layout)
            if obstacle:
                return _held(diagnosis, obstacle), choices
            reading = laid_out(reading, layout)
            remarks = tuple(dict.fromkeys(told if self.misreading else [*told, *remarks]))
        choices = replace(choices, all_doubtful=True) if self.accept_doubtful else choices
        survey = Survey.of(source, reading, progress, choices)
        if not self.misreading:
            headline = " ".join([diagnosis.summary, say.DOUBTFUL_ACCEPTED()])
        elif survey.repairs:
            headline = say.AS_NAMED(story=Story.misreading(*self.misreading).sentence(reading.encoding))
        else:
            headline, remarks = say.NAMED_FITS_NOWHERE(), (say.NAMED_READS_WORSE(),)
        settled = diagnosis.with_readings([reading], survey, True)
        return replace(settled, headline=headline, remarks=remarks), choices

    def _can_decode(self, diagnosis: Diagnosis) -> bool:
        """Neither option says what the bytes are in now, but a misreading explains why UTF-8 reads badly."""
        is_utf8 = (
            diagnosis.best.encodings == (UTF_8.label,) and not (diagnosis.survey or Survey()).undecodable
        )
        return diagnosis.verdict is not Verdict.AMBIGUOUS or bool(is_utf8 and self.misreading)


def misreading_named(text: str) -> tuple[str, str]:
    """From `WRITTEN:READ`. Raises `LookupError`."""
    written, _, misread = text.partition(":")
    if not written or not misread or for_reading(written) is for_reading(misread):
        raise LookupError(say.BAD_MISREADING())
    return for_reading(written).label, for_reading(misread).label


def _held(diagnosis: Diagnosis, obstacle: str) -> Diagnosis:
    return replace(diagnosis, headline=obstacle, obstacle=obstacle)
