"""A chain of accidents that the user puts together, and where it does not fit the file."""

from collections.abc import Sequence
from dataclasses import dataclass

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Encoding, has_undecodable
from mojiscope.engine.messages import review as say
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.steps import Recased, Step
from mojiscope.engine.repair.story import Story
from mojiscope.engine.review.previews import Line, preview
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, no_progress


@dataclass(frozen=True)
class Chain:
    steps: Sequence[tuple[Encoding, Encoding]]
    """What the text was written in and what it was then taken for, in the order in which it happened."""
    saved: Encoding
    case: str | None = None
    """The letter case that it was put in after the first step."""

    @classmethod
    def of(cls, reading: Reading) -> "Chain":
        """Its commonest damage, as far as that is plain misreadings."""
        steps = [
            (step.origin, ENCODINGS[step.misread]) for step in reading.steps if step.misread in ENCODINGS
        ]
        return cls(steps, reading.sections[0].encoding)

    @property
    def story(self) -> Story:
        steps = [Step(written.label, misread.label) for written, misread in self.steps]
        if self.case:
            steps[0] = Recased(steps[0].written, steps[0].misread, self.case)
        return Story(tuple(steps))

    @property
    def reading(self) -> Reading:
        return Reading((Section(self.saved, Repairer.throughout(self.story)),))

    def tried_on(
        self, source: Source, place: int, progress: Progress = no_progress
    ) -> list[tuple[Line, str]]:
        """A few lines from `place` on, each with why the chain leaves it as it is, if it does."""
        lines = preview(source, Reading.plain(self.saved), self.reading, place, progress=progress)
        return [(line, self._misfit(line.before) if line.before == line.after else "") for line in lines]

    def _misfit(self, text: str) -> str:
        if has_undecodable(text):
            return say.NOT_SAVED_SO(encoding=self.saved.short_name)
        for number, step in reversed(list(enumerate(self.story.steps, 1))):
            if lacking := next(
                (character for character in text if step.misread_bytes(character) is None), None
            ):
                misread = ENCODINGS[step.misread].short_name
                return say.STEP_LACKS(step=number, encoding=misread, character=lacking)
            if (undone := step.undo(text)) is None:
                return say.STEP_IS_INVALID(step=number, encoding=step.origin.short_name)
            text, same = undone, undone == text
        return say.CHANGES_NOTHING() if same else say.READS_WORSE(text=text[:40])
