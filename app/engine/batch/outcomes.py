"""What is asked of a batch, and what came of each file."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Literal

from mojiscope.engine.batch.folders import Entry
from mojiscope.engine.batch.undoing import Replaced
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.findings import Finding
from mojiscope.engine.fields.places import Place
from mojiscope.engine.messages import files as say
from mojiscope.engine.messages.locales import spoken
from mojiscope.engine.output.losses import Loss
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.output.read_back import Checked
from mojiscope.engine.review.recipe_file import RecipeFile
from mojiscope.engine.review.settling import Settling
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.reading import Reading


class Status(Enum):
    EXAMINED = say.EXAMINED
    CONVERTED = say.CONVERTED
    UNCHANGED = say.UNCHANGED
    SKIPPED = say.SKIPPED
    HELD = say.HELD
    FAILED = say.FAILED

    def __str__(self) -> str:
        return self.value()


@dataclass(frozen=True)
class Plan:
    hints: Hints = field(default_factory=Hints)
    encoding: str | None = None
    """What the files are in, if the user knows."""
    options: ExportOptions | None = None
    """None only examines."""
    repair: bool = True
    names_only: bool = False
    """Whether all contents stay as they are, and only the names of an archive's members are repaired."""
    wants_text: bool = False
    """Whether a file fails if its copy would be anything but one text."""
    replace: bool = False
    """Copies that exist; or in place, links and files with several names."""
    in_place: bool = False
    backup: bool = True
    can_undo: bool = False
    """Whether the outcomes tell how to put the originals back."""
    dry_run: bool = False
    binary: bool = False
    complete: bool = False
    """Whether a file that is skipped or held is copied as it is."""
    quarantine: Path | None = None
    detail: Literal["places", "findings", "diff"] | None = None
    """What else to put in the outcomes. It takes another pass over each damaged file."""
    recipe: RecipeFile | None = None
    settling: Settling = field(default_factory=Settling)
    report_folder: Path | None = None
    """Where each file's changes are kept for a `ReportFile`."""


@dataclass(frozen=True)
class Job:
    entry: Entry
    target: Path | None = None
    reading: Reading | None = None
    """What the user chose for this file in the inspector."""
    choices: Choices = NO_CHOICES
    recipe: RecipeFile | None = None
    """In place of the plan's."""


@dataclass(frozen=True)
class Outcome:
    job: Job
    status: Status
    diagnosis: Diagnosis | None = None
    """That of a file with many parts sums them up."""
    notes: tuple[str, ...] = ()
    error: Exception | None = None
    losses: tuple[Loss, ...] = ()
    doubtful: tuple[Finding, ...] = ()
    """The first few repairs that were left out."""
    format: str | None = None
    places: tuple[Place, ...] = ()
    findings: tuple[Finding, ...] = ()
    diff: bytes = b""
    has_parts: bool = False
    parts: tuple[tuple[str, "Outcome"], ...] = ()
    """The first of those that are not sound, by name."""
    parts_held: int = 0
    """They are in the copy as they were."""
    reason: str | None = None
    """Why it is held or skipped, where its diagnosis does not tell."""
    checked: Checked | None = None
    """What reading the copy back has shown."""
    changes: Path | None = None
    """A file in the plan's `report_folder`."""
    replaced: Replaced | None = None
    is_linked: bool = False
    """Whether it is held only because it is a link, or has other names."""
    sisters: tuple[tuple[Path, Status], ...] = ()
    """The other files that were saved with it, or would be."""

    @property
    def is_binary(self) -> bool:
        return bool(self.diagnosis and self.diagnosis.verdict is Verdict.NOT_TEXT)

    @property
    def is_changed(self) -> bool:
        return self.status is Status.CONVERTED


def tally(statuses: Counter[Status]) -> str:
    found = [say.SO_MANY(statuses[status], label=status) for status in Status if statuses[status]]
    return spoken().comma.join(found) or say.NOTHING_TO_DO()


class HeldError(ValueError):
    """No copy was written, since it takes a person to say what it should be."""

    def __init__(self, message: str, diagnosis: Diagnosis | None = None) -> None:
        super().__init__(message)
        self.diagnosis = diagnosis


def written_or_raised(outcome: Outcome) -> Outcome:
    if outcome.error:
        for loss in outcome.losses:
            outcome.error.add_note(str(loss))
        raise outcome.error
    if outcome.status in (Status.HELD, Status.SKIPPED):
        diagnosis = outcome.diagnosis
        told = outcome.reason or (" ".join([diagnosis.summary, *diagnosis.remarks]) if diagnosis else "")
        message = say.ABOUT_FILE(path=outcome.job.entry.path, remark=told)
        raise HeldError(message, diagnosis) if outcome.status is Status.HELD else ValueError(message)
    return outcome
