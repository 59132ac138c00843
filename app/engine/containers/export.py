"""Treats a container's parts in turn, and writes it with their copies in their places."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.container import Container, ContainerError, Copies, Kind, Part, Sister
from mojiscope.engine.containers.diagnosing import diagnose_part, is_sound_utf8
from mojiscope.engine.containers.mail.labels import as_labelled
from mojiscope.engine.containers.office.agreement import Sheet, in_agreement
from mojiscope.engine.containers.spool import Spool, is_same
from mojiscope.engine.containers.tables import sheet as tables
from mojiscope.engine.containers.tables.judging import is_false, label_to_keep_bytes
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.columns import NoSuchColumnError
from mojiscope.engine.formats.data.tables import SHEET
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output import read_back
from mojiscope.engine.output.export import Export
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.output.read_back import Checked
from mojiscope.engine.output.saving import raw_blocks
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.kept_texts import keeping_texts
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, blocks_of, no_progress
from mojiscope.engine.text.survey import Survey


class Treated(NamedTuple):
    part: Part
    source: Source
    diagnosis: Diagnosis | None = None
    """None where the user has decided, or there is an `error`."""
    copy: Source | None = None
    """None where it stays as it is."""
    notes: tuple[str, ...] = ()
    error: ValueError | None = None


@dataclass
class ContainerExport:
    container: Container
    hints: Hints
    options: ExportOptions | None = field(default_factory=ExportOptions)
    """None only examines."""
    decided: Mapping[Part, tuple[Reading, Choices]] = field(default_factory=dict)
    """The other parts get their sure repairs, unless they are held."""
    repair: bool = True
    encoding: Encoding | None = None
    """That of an only part or of a zip's names. Among others, it settles only those that would be held."""
    unpack: bool = False
    """Whether a compressed file's copy is plain."""
    corrections_in_words: list[str] = field(default_factory=list, init=False)
    checked: Checked = field(default_factory=Checked, init=False)
    """What reading the copy back has shown, once `blocks` has given it."""
    parts_kept: list[str] = field(default_factory=list, init=False)
    """Why some did not pass, unless `treated` has told that already."""
    _in_parts: Checked = field(default_factory=Checked, init=False)
    _copy: Source | None = field(default=None, init=False)
    _copies: dict[Part, Source] | None = field(default=None, init=False)
    _model: tuple[Part, Diagnosis] | None = field(default=None, init=False)
    """The last part that another is `like`."""
    _lacking: dict[tuple[Part, str], NoSuchColumnError] = field(default_factory=dict, init=False)
    """The columns that were asked for, and that a part lacks."""

    def treated(self, progress: Progress = no_progress) -> Iterator[Treated]:
        """Each part in turn. Their copies are kept for `blocks`."""
        parts, spool = self.container.parts, Spool()
        self._in_parts, self._copy = Checked(), None
        copies: dict[Part, Source] = {}
        models = {part.like for part in parts}
        book, sheets = None, dict[Part, Sheet]()
        for at, part in enumerate(parts):
            progress(at, len(parts))
            share = _as_share(progress, at, len(parts))
            if part.book and part.book is not book:
                book, sheets = part.book, self._sheets_of(part.book, share)
            source, diagnosis = sheets.pop(part, None) or (part.open(), None)
            try:
                with keeping_texts(source):
                    found = self._treated(part, source, diagnosis, spool, share)
            except NoSuchColumnError as error:
                self._lacking = {(part, name): error for name in self.hints.columns} | self._lacking
                continue
            except ValueError as error:
                if part in self.decided or self.container.is_transparent:
                    raise
                found = Treated(part, source, error=error)
            if found.diagnosis and part in models:
                self._model = part, found.diagnosis
            if found.copy:
                copies[part] = found.copy
            yield found
        for name in self.hints.columns if parts else ():
            if all((part, name) in self._lacking for part in parts):
                raise NoSuchColumnError.of_all([self._lacking[part, name] for part in parts])
        self._copies = copies

    def blocks(self, progress: Progress = no_progress) -> Iterator[bytes]:
        """Raises `ReadBackError` before the first, if the copy does not read back rightly."""
        self._copy = self._copy or self._written(progress)
        yield from raw_blocks(self._copy)
        self.container.source.check_unchanged()

    def sisters(self, target: Path, progress: Progress = no_progress) -> list[Sister]:
        """The files that must be saved with the copy. Raises as `blocks` does."""
        self._copy = self._copy or self._written(progress)
        return self.container.sisters(target, bool(self._copies))

    def _written(self, progress: Progress) -> Source:
        container, told = self.container, list[str]()
        if self._copies is None:
            for treated in self.treated(progress):
                told += treated.notes
                if isinstance(treated.error, read_back.ReadBackError):
                    self.parts_kept.append(
                        say.PART_KEPT(
                            name=treated.part.name, cause=treated.error.reason, place=treated.error.place
                        )
                    )
        copies: Copies = self._copies or {}
        if copies and container.obstacle:
            raise ContainerError(container.obstacle)
        keeps_its_encoding = not (container.takes_options or container.gives_text)
        if self.options and keeps_its_encoding and self.options != _in_utf8(self.options):
            told.append(say.KEEPS_ITS_ENCODING(format=container.title()))
        if self.unpack:
            copy = container.unpacked(copies, told, progress)
        else:
            is_new = copies or container.gives_text
            copy = container.written(copies, told, progress) if is_new else container.source
        if read_back.IS_ON and copies and not container.gives_text:
            reader = self._in_parts.reader if container.is_transparent else container.reader
            self.checked = replace(self._in_parts, reader=reader)
        self.corrections_in_words = list(dict.fromkeys(told))
        return copy

    def _sheets_of(self, book: Container, progress: Progress) -> dict[Part, Sheet]:
        """Those that are left to the diagnosis. One that fails does so again in its turn."""
        sheets, spool = dict[Part, Sheet](), Spool()
        for part in self.container.parts:
            if part.book is book and part not in self.decided:
                source = spool.add(blocks_of(part.open()), SHEET)  # so that only one file is open
                with suppress(ValueError):
                    sheets[part] = source, self._diagnosis(part, source, progress)
        agreed = in_agreement(list(sheets.values()), progress)
        return {part: (sheets[part][0], found) for part, found in zip(sheets, agreed, strict=True)}

    def _treated(
        self, part: Part, source: Source, diagnosis: Diagnosis | None, spool: Spool, progress: Progress
    ) -> Treated:
        choices = NO_CHOICES
        if part in self.decided:
            reading, choices = self.decided[part]
        else:
            diagnosis = diagnosis or self._diagnosis(part, source, progress)
            reading = diagnosis.best if self.repair else diagnosis.best.unrepaired
            if diagnosis.is_held or not diagnosis.has_text:
                return Treated(part, source, diagnosis)
        if not self.options or (
            part.kind is Kind.LABELLED and _reads_rightly(part, source, reading, choices)
        ):
            return Treated(part, source, diagnosis)
        if part.kept:
            return Treated(part, source, diagnosis, None, (part.kept,))
        is_relabelled = False
        if isinstance(source, tables.Sheet) and source.has_bytes and source.table.label is not None:
            is_relabelled = is_false(source.table.label, source, reading, choices)
            # `convert` is asked for UTF-8, and `fix` only for the right text.
            if self.repair and not is_relabelled:
                return Treated(part, source, diagnosis)
            if self.repair and (label := label_to_keep_bytes(source, reading, choices)):
                source.kept_as = label
                return Treated(part, source, diagnosis, source)
        export = _export_of(part, source, reading, self.options, choices)
        copy = spool.add(export.blocks(progress))
        if part.kind in (Kind.FILE, Kind.UNICODE, Kind.TABLE) and not is_relabelled and is_same(source, copy):
            return Treated(part, source, diagnosis, None, tuple(export.corrections_in_words))
        self._count(part, export.checked)
        return Treated(part, source, diagnosis, copy, tuple(export.corrections_in_words))

    def _count(self, part: Part, checked: Checked) -> None:
        self._in_parts.values += checked.values
        if not checked.values:
            self._in_parts.texts += 1
        if self.container.is_transparent:
            self._in_parts.reader, self._in_parts.columns = checked.reader, checked.columns
        elif part.kind is not Kind.LABELLED:
            self._in_parts.columns += [say.INSIDE(outer=part.name, inner=name) for name in checked.columns]

    def _diagnosis(self, part: Part, source: Source, progress: Progress) -> Diagnosis:
        """A part that has only some of the chosen columns is repaired in those."""
        hints = self.hints
        while True:
            try:
                return self._diagnosis_by(hints, part, source, progress)
            except NoSuchColumnError as error:
                others = tuple(name for name in hints.columns if name != error.name)
                if others in ((), hints.columns):
                    raise
                self._lacking[part, error.name], hints = error, replace(hints, columns=others)

    def _diagnosis_by(self, hints: Hints, part: Part, source: Source, progress: Progress) -> Diagnosis:
        if part.kind is Kind.LABELLED and not hints.columns and is_sound_utf8(part, source):
            return Diagnosis((Reading.plain(UTF_8),), Verdict.SOUND, 1.0, survey=Survey())
        is_given = part.kind is Kind.NAMES or len(self.container.parts) == 1
        like = self._model[1] if self._model and self._model[0] is part.like else None
        found = diagnose_part(part, source, hints, self.encoding if is_given else None, progress, like)
        if self.encoding and found.verdict is Verdict.AMBIGUOUS:
            return diagnose_part(part, source, hints, self.encoding, progress)
        return found


def _export_of(
    part: Part, source: Source, reading: Reading, options: ExportOptions, choices: Choices
) -> Export:
    options = options if part.kind is Kind.FILE else _in_utf8(options)
    export = Export(source, reading, options, choices)
    may_keep_bytes = isinstance(source, tables.Sheet) and source.table.takes_any_bytes
    if may_keep_bytes and options.on_loss == "stop" and export.can_keep_bytes:
        return Export(source, reading, replace(options, on_loss="keep-bytes"), choices)
    return export


def _in_utf8(options: ExportOptions) -> ExportOptions:
    on_loss = "stop" if options.on_loss == "keep-bytes" else options.on_loss
    return replace(options, target=UTF_8, bom=None, line_ends="keep", on_loss=on_loss)


def _reads_rightly(part: Part, source: Source, reading: Reading, choices: Choices) -> bool:
    text = "".join(chunk.text for chunk in reading.chunks(source, choices))
    return text == as_labelled(source.read(0, source.size), part.label)


def _as_share(progress: Progress, at: int, count: int) -> Progress:
    return lambda done, total: progress(at * total + done, count * total)
