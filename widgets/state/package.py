"""A file that is made of parts, such as a workbook: what each part is, and those that the user has opened."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal

from mojiscope.engine.doors.deciding import (
    Decisions,
    Recipe,
    RecipeFile,
    check_writable,
    decisions_in,
    replayed_on_parts,
)
from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import Container, Diagnosis, Hints, Part, SourceError, Verdict, is_whole
from mojiscope.engine.doors.writing import ContainerExport, ExportOptions, names_alone, steps_as_read
from mojiscope.engine.messages.message import in_english
from mojiscope.engine.messages.window import notices as say
from mojiscope.widgets.common.work import Work
from mojiscope.widgets.state.document import Document

_CHANGING = (Verdict.DAMAGED, Verdict.MIXED, Verdict.LEGACY)


class Found(NamedTuple):
    verdict: Verdict | None
    """None if it cannot be read."""
    repairs: int = 0
    is_whole: bool = True
    """Once those are made."""

    @classmethod
    def of(cls, diagnosis: Diagnosis | None) -> "Found":
        if not diagnosis or not (survey := diagnosis.survey):
            return cls(diagnosis.verdict if diagnosis else None)
        is_finished = is_whole(survey) and not survey.offers
        return cls(diagnosis.verdict, survey.repairs, is_finished or diagnosis.verdict is Verdict.AMBIGUOUS)

    @property
    def needs_work(self) -> bool:
        return self.verdict not in (Verdict.SOUND, Verdict.EMPTY, Verdict.NOT_TEXT)


class Package(QObject):
    changed = Signal()
    examined = Signal()
    opened = Signal(object)
    """With the part, once it has a document."""
    overwritten = Signal()
    narrowed = Signal()
    """The container has other parts now."""

    def __init__(self, name: str, path: Path | None, container: Container, hints: Hints) -> None:
        super().__init__()
        self.name, self.path, self.container, self.hints = name, path, container, hints
        self.work, self.options = Work(self), ExportOptions()
        self.recipe_options = ExportOptions()
        self.found: dict[Part, Found] = {}
        self.documents: dict[Part, Document] = {}
        self._whole, self._all_found = container, dict[Part, Found]()
        self._steps: dict[str, str] = {}
        self._start_examining()

    @property
    def repairs(self) -> int:
        return sum(map(self.repairs_in, self.found))

    @property
    def unclear(self) -> int:
        """How many parts wait for the user to choose a reading."""
        chosen = {part for part, document in self.documents.items() if document.recipe.reading}
        return sum(
            found.verdict is Verdict.AMBIGUOUS and part not in chosen for part, found in self.found.items()
        )

    @property
    def is_names_only(self) -> bool:
        return self.container is not self._whole

    @property
    def members_to_change(self) -> int:
        """How many of an archive's files would differ in a repaired copy."""
        decided = {part for part, document in self.documents.items() if document.is_decided}
        changing = (
            part for part, found in self.found.items() if found.verdict in _CHANGING or part in decided
        )
        return len({part.member for part in changing if not part.kept} - {None})

    @property
    def has_unsaved_choices(self) -> bool:
        return any(document.has_unsaved_choices for document in self.documents.values())

    def left_damaged(self, besides: Document) -> int:
        """How many of the other parts have damage that no sure repair undoes."""
        left = {
            part: found.needs_work and (bool(part.kept) or not found.is_whole)
            for part, found in self.found.items()
        }
        for part, document in self.documents.items():
            if document is besides or (document.is_decided and document.is_finished and not part.kept):
                left[part] = False
        return sum(left.values())

    def name_of(self, part: Part) -> str:
        """A member is listed under its repaired name, since its own may have no readable letter."""
        member = part.member if part.member and part.name.startswith(part.member) else ""
        return "/".join(self._steps.get(step, step) for step in member.split("/")) + part.name.removeprefix(
            member
        )

    def repairs_in(self, part: Part) -> int:
        if part.kept:
            return 0
        document, found = self.documents.get(part), self.found.get(part, Found(None))
        if document and document.is_decided and document.repairs is not None:
            return document.repairs
        return 0 if found.verdict is Verdict.AMBIGUOUS else found.repairs

    def shut(self) -> None:
        self.work.cancel()
        for document in self.documents.values():
            document.close()

    def document(self, part: Part) -> Document:
        if part not in self.documents:
            made = self.documents[part] = Document(self, part.name, part, self.hints)
            made.check_writable = partial(check_writable, self.container, part)
            made.changed.connect(self.changed)
            self.opened.emit(part)
        return self.documents[part]

    def set_names_only(self, names_only: bool) -> None:
        self.container = names_alone(self._whole, self._whole.source) if names_only else self._whole
        self.found = {part: self._all_found[part] for part in self.container.parts if part in self._all_found}
        self.narrowed.emit()
        if len(self.found) < len(self.container.parts):
            self._start_examining()
        self.changed.emit()

    def take_over(self, old: "Package") -> None:
        """As `Document.take_over`, unless the file has changed in between."""
        self.options, self.recipe_options = old.options, old.recipe_options
        parts = {in_english(part.name): part for part in self.container.parts}
        with suppress(SourceError):
            old.container.source.check_unchanged()
            for part, document in old.documents.items():
                if not document.is_untouched and (same := parts.get(in_english(part.name))):
                    self.document(same).take_over(document)

    def when_checked(self, then: Callable[[], object]) -> None:
        if self.container.parts and not self.found and not self.work.is_running("examine"):
            self._start_examining()
        waiting = [
            document
            for document in self.documents.values()
            if document.is_decided and document.diagnosis and document.diagnosis.provisional
        ]
        if self.work.is_running("examine"):
            self.examined.connect(partial(self.when_checked, then), Qt.ConnectionType.SingleShotConnection)
        elif waiting:
            waiting[0].when_checked(partial(self.when_checked, then))
        else:
            then()

    def export(self, options: ExportOptions) -> ContainerExport:
        decided = {
            part: (document.reading, document.recipe.choices)
            for part, document in self.documents.items()
            if document.ready and document.is_decided
        }
        return ContainerExport(self.container, self.hints, options, decided, True)

    def decisions(self) -> Decisions | dict[str, Decisions]:
        decided = {
            in_english(part.name): decisions_in(document.recipe, document.source, document.best)
            for part, document in self.documents.items()
            if document.ready and document.is_decided
        }
        return next(iter(decided.values()), Decisions()) if self.container.is_transparent else decided

    def apply(
        self, file: RecipeFile, then: Callable[[list[str]], object], otherwise: Callable[[Exception], object]
    ) -> None:
        def done(found: tuple[dict[Part, tuple[Recipe, Diagnosis]], list[str]]) -> None:
            self.options = self.recipe_options = file.export.options()
            for part, (recipe, _) in found[0].items():
                document = self.document(part)
                if document.ready:
                    document.decide(recipe)
                else:
                    document.diagnosed.connect(
                        partial(document.decide, recipe), Qt.ConnectionType.SingleShotConnection
                    )
            self.changed.emit()
            then(found[1])

        self.work.start(
            "recipe",
            partial(replayed_on_parts, file, self.container, self.hints),
            done,
            say.APPLYING(),
            otherwise,
        )

    def _start_examining(self) -> None:
        self.work.start("examine", self._examine, self._keep, say.CHECKING())

    def _examine(self, progress: Progress) -> dict[Part, Found]:
        found = {}
        for part, source, diagnosis, *_ in ContainerExport(self.container, self.hints, None).treated(
            progress
        ):
            found[part] = Found.of(diagnosis)
            if part.is_names and diagnosis and diagnosis.has_text:
                self._steps |= steps_as_read(source, diagnosis.best)
        return found

    def _keep(self, found: dict[Part, Found]) -> None:
        self._all_found |= found
        self.found = {part: found[part] for part in self.container.parts if part in found}
        self.examined.emit()
        self.changed.emit()
