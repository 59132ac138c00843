"""Opens a file in the background, diagnoses it, and watches it for changes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import (
    UTF_8,
    BytesSource,
    Container,
    ContainerError,
    Delimited,
    Diagnosis,
    FileSource,
    Hints,
    Part,
    Reading,
    Source,
    SourceError,
    Span,
    Syntax,
    container_of,
    diagnose_opened,
    first_place_of_interest,
    is_a_sheet,
    prepare_pages,
    prepare_to_show,
    syntax_in,
)
from mojiscope.engine.messages.window import notices as say
from mojiscope.widgets.common.work import Work

WORTH_A_PANE = 0.01
"""The least confidence of a reading that is shown unasked."""
_LARGE, _FIRST_FRAMES = 1 << 20, 6


class _Diagnosed(NamedTuple):
    diagnosis: Diagnosis
    syntax: Syntax | None
    first_place: Span | None


class OpenFile(QObject):
    changed = Signal()
    diagnosed = Signal()
    focused = Signal(object)
    said = Signal(object)
    refused = Signal(object)
    """With why the user's own text cannot be taken."""
    has_parts = Signal(object)
    """With its container. Each part is then a document of its own, and this one goes no further."""

    def __init__(
        self, parent: QObject, name: str, origin: Path | bytes | Part, hints: Hints, is_text: bool = False
    ) -> None:
        super().__init__(parent)
        self.name, self.hints, self._origin, self.is_text = name, hints, origin, is_text
        self.path = origin if isinstance(origin, Path) else None
        self.work = Work(self)
        self.work.failed.connect(self._job_failed)
        self.source: Source = BytesSource(b"")
        self._watch = QTimer(self, interval=1000)
        self._watch.timeout.connect(self._check_source)
        self.load()

    def load(self) -> None:
        self.close()
        self.source, self._has_bom = BytesSource(b""), False
        self.diagnosis: Diagnosis | None = None
        self.syntax: Syntax | None = None
        self.first_place: Span | None = None
        """The first that matters."""
        self.error: str | None = None
        self._after_check: Callable[[], object] | None = None
        self._forget_decisions()
        self.work.start("diagnose", self._open, lambda found: self._opened(*found), say.CHECKING())
        self.changed.emit()

    def close(self) -> None:
        self.work.cancel()
        self._watch.stop()
        if isinstance(self.source, FileSource):
            self.source.close()

    @property
    def origin(self) -> Path | bytes | Part:
        """A pasted text's is as it was last edited."""
        return self._origin

    @property
    def ready(self) -> bool:
        return self.diagnosis is not None and self.error is None

    @property
    def best(self) -> Reading:
        return self.diagnosis.best if self.diagnosis else Reading.plain(UTF_8)

    @property
    def is_pasted(self) -> bool:
        return isinstance(self._origin, bytes) and not Path(self.name).suffix

    @property
    def pasted_text(self) -> str | None:
        return (
            self._origin.decode(errors="replace")
            if self.is_text and isinstance(self._origin, bytes)
            else None
        )

    @property
    def table_syntax(self) -> Delimited | None:
        return self.syntax if isinstance(self.syntax, Delimited) else None

    @property
    def is_a_sheet(self) -> bool:
        return is_a_sheet(self.source)

    @property
    def is_for_excel(self) -> bool:
        return bool(self.table_syntax) and not self.is_pasted and not isinstance(self._origin, Part)

    def retype(self, text: str) -> None:
        """For a pasted text. What is on screen stays until the new text has been read."""
        data = text.encode(errors="replace")
        self._origin = data
        self._diagnose(quick=False, source=BytesSource(data))

    def rank_with(self, languages: tuple[str, ...], known_word: str) -> None:
        self.hints = replace(self.hints, languages=languages, known_word=known_word)
        self._diagnose(quick=True, drop_choice=True)

    def when_checked(self, then: Callable[[], object]) -> None:
        """Nothing is saved on the word of a sample."""
        if self.diagnosis and not self.diagnosis.provisional:
            then()
        else:
            self._after_check = then
            if not self.work.is_running("diagnose"):
                self._diagnose(quick=False)

    def when_paged(self, reading: Reading, then: Callable[[], object]) -> None:
        """A file that is read value by value has to be gone through before any page of it can be shown."""

        def refuse(error: Exception) -> None:
            self.said.emit(say.DOES_NOT_PARSE(cause=error))
            self.changed.emit()

        self.work.cancel("pages")
        if reading.layout:
            self.work.start(
                "pages",
                partial(prepare_pages, self.source, reading),
                lambda _: then(),
                say.COUNTING(),
                refuse,
            )
        else:
            then()

    def fail(self, error: Exception) -> None:
        self.close()
        self.error = str(error) or type(error).__name__
        self.changed.emit()

    def _job_failed(self, error: Exception) -> None:
        """The user's work must outlive a search or a ranking that goes wrong."""
        if isinstance(error, SourceError) or not self.diagnosis or self.diagnosis.provisional:
            self.fail(error)
        elif isinstance(error, ContainerError):
            self.refused.emit(say.COULD_NOT(cause=error))
        else:
            self.said.emit(say.COULD_NOT(cause=error))

    def _open(self, progress: Progress) -> tuple[Source, Container | None]:
        origin = self._origin
        if isinstance(origin, Part):
            return origin.open(), None
        source = (
            FileSource(origin) if isinstance(origin, Path) else BytesSource(origin, Path(self.name).suffix)
        )
        return source, None if self.is_text else container_of(source, self.hints.format, progress)

    def _opened(self, source: Source, container: Container | None) -> None:
        if container:
            self.has_parts.emit(container)
        else:
            self._take_source(source)
            self._diagnose(quick=True)

    def _take_source(self, source: Source) -> None:
        self.source, self._has_bom = source, source.read(0, 3) == UTF_8.bom
        self._watch.start()

    def _take_file_of(self, old: "OpenFile", diagnosis: Diagnosis) -> None:
        """It is diagnosed anew, for words in the new language."""
        self.work.cancel()
        self._take_source(old.source)
        old.source, self.diagnosis = BytesSource(b""), diagnosis
        self._show(_Diagnosed(diagnosis, old.syntax, None), drop_choice=False)
        self._diagnose(quick=False)

    def _diagnose(self, quick: bool, drop_choice: bool = False, source: Source | None = None) -> None:
        """With a `source`, that takes the place of the present one."""
        source, hints, encoding = source or self.source, self.hints, UTF_8 if self.is_text else None
        origin = None if isinstance(self._origin, bytes) else self._origin

        def task(progress: Progress) -> _Diagnosed:
            found = diagnose_opened(source, origin, hints, encoding, quick, progress)
            source.check_unchanged()
            syntax = syntax_in(source, found.best, hints.format) if found.has_text else None
            prepare_to_show(source, found, WORTH_A_PANE, progress)
            return _Diagnosed(found, syntax, first_place_of_interest(source, found.best, found.survey))

        def show(found: _Diagnosed) -> None:
            if source is not self.source:
                self.work.cancel()
                self.source = source
                self._follow_new_text()
            self._show(found, drop_choice)

        self.work.start("diagnose", task, show, say.CHECKING(), patient=not quick)

    def _show(self, found: _Diagnosed, drop_choice: bool) -> None:
        old_best = self.best
        self.diagnosis, self.syntax, self.first_place = found
        self.work.give_way(_FIRST_FRAMES if self.source.size > _LARGE else 1)
        self._follow_ranking(old_best, drop_choice)
        self.diagnosed.emit()  # first, since it settles how the rows are laid out
        self.focused.emit(found.first_place)
        if found.diagnosis.provisional:
            self._diagnose(quick=False)
        elif then := self._after_check:
            self._after_check = None
            then()

    def _check_source(self) -> None:
        try:
            self.source.check_unchanged()
        except SourceError as error:
            self.fail(error)

    def _forget_decisions(self) -> None:
        raise NotImplementedError

    def _follow_new_text(self) -> None:
        raise NotImplementedError

    def _follow_ranking(self, old_best: Reading, drop_choice: bool) -> None:
        """With `drop_choice`, the new ranking takes the place of a reading that the user chose."""
        raise NotImplementedError
