"""Writes a reading's text in any encoding, and stops rather than lose a character."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding, has_undecodable
from mojiscope.engine.fields.columns import for_own_text
from mojiscope.engine.fields.pipeline import suffix_for
from mojiscope.engine.formats.data.sql import Sql
from mojiscope.engine.formats.documents.markup import Markup
from mojiscope.engine.formats.documents.plain import Pasted, Plain
from mojiscope.engine.formats.format import Copy, Correction, UnreadableError
from mojiscope.engine.formats.syntax import Page, cut_into_pages
from mojiscope.engine.messages import exports, formats
from mojiscope.engine.output import read_back
from mojiscope.engine.output.comparison import ReadBack
from mojiscope.engine.output.encoded import encoded
from mojiscope.engine.output.fitting import Fit, corrected, first_text, fit_to_formats, sister_of
from mojiscope.engine.output.loss_report import losses_in
from mojiscope.engine.output.losses import Loss, LossError, roomier_encodings
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.output.read_back import Checked
from mojiscope.engine.output.respelling import Respelling, cut_between_letters
from mojiscope.engine.output.rewriting import layout_to_respect, rewritten
from mojiscope.engine.output.stretches import Piece, pieces_of_chunk
from mojiscope.engine.text.checkpoints import pages_of
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.layout import Decided, Layout
from mojiscope.engine.text.reading import Chunk, Reading
from mojiscope.engine.text.source import Progress, Source, no_progress

_LINE_ENDS = {"lf": "\n", "crlf": "\r\n", "cr": "\r"}


@dataclass(frozen=True)
class Export:
    source: Source
    reading: Reading
    options: ExportOptions = field(default_factory=ExportOptions)
    choices: Choices = NO_CHOICES
    format_name: str | None = None
    """As in `Hints`."""
    checked: Checked = field(default_factory=Checked, init=False, compare=False)
    """Filled in by `blocks`, and whole once it has given the last."""

    def __post_init__(self) -> None:
        if self.choices.has_own_text:
            object.__setattr__(self, "reading", for_own_text(self.reading, self.reading))

    def blocks(self, progress: Progress = no_progress) -> Iterator[bytes]:
        """The copy's bytes. Raises `LossError` or `ReadBackError` midway, so write them somewhere safe."""
        if self.options.on_loss == "keep-bytes" and not self.can_keep_bytes:
            raise ValueError(exports.KEEP_BYTES_NEEDS_UTF8_FILE())
        if self._fit.obstacle:
            raise self._fit.obstacle
        self.source.check_unchanged()
        self.checked.reader, self.checked.values, self.checked.columns = None, 0, []
        yield self.bom
        try:
            yield from (
                self._own_bytes(progress)
                if self._is_plain_copy
                else self._encoded(self._texts(progress, is_final=True))
            )
        except UnicodeError as error:
            losses = self.losses(progress)
            if not losses:
                raise ValueError(exports.DOES_NOT_SURVIVE(encoding=self.target.short_name)) from error
            raise LossError(self.target, losses) from error
        self.source.check_unchanged()

    def losses(self, progress: Progress = no_progress) -> list[Loss]:
        """The commonest first."""
        return losses_in(self.source, self.reading, self.choices, self._respelling, progress)

    def encodings_that_fit(self, progress: Progress = no_progress) -> list[Encoding]:
        characters: set[str] = set()
        for text in self._texts(progress):
            characters.update(text)
        return roomier_encodings({character for character in characters if not has_undecodable(character)})

    @property
    def can_keep_bytes(self) -> bool:
        return all(section.encoding is UTF_8 is self.options.target for section in self.reading.sections)

    @property
    def target(self) -> Encoding:
        """That of the options, unless the file's format needs another."""
        return self._fit.target

    @property
    def bom(self) -> bytes:
        return self.target.bom if self._fit.has_bom else b""

    @property
    def corrections_in_words(self) -> list[str]:
        """What is done so that the copy opens in its format's own reader, or why it cannot be."""
        return [self.obstacle] if self.obstacle else [*self._fit.told, *self._respelling.told]

    @cached_property
    def _respelling(self) -> Respelling:
        return Respelling(self.options, self.target)

    @cached_property
    def _fit(self) -> Fit:
        target, has_bom = self.options.target, self.options.bom
        if has_bom is None:
            is_own = self.reading.sections[0].encoding is target
            has_bom = self.source.read(0, 4).startswith(target.bom) if is_own else target.unit > 1
        has_bom = has_bom and bool(target.bom)
        if self._is_a_dump and target is not UTF_8:
            return Fit(target, has_bom, obstacle=UnreadableError(formats.DUMP_ONLY_IN_UTF8()))
        texts = partial(self._plain_texts, no_progress)
        was = () if self.reading.is_mixed else (self.reading.encoding, *self.reading.also)
        written = tuple(step.written for story in self.reading.stories for step in story.steps)
        fit = fit_to_formats(
            Copy(first_text(texts()), texts, target, has_bom, was, partial(sister_of, self.source), written),
            suffix_for(self.source, self.format_name),
            may_choose=self.options.bom is None and self.options.on_loss != "keep-bytes",
        )
        as_asked = Fit(target, has_bom)
        return as_asked if fit == as_asked or self._needs_nothing else fit

    @property
    def obstacle(self) -> str | None:
        """Why there can be no such copy."""
        return str(self._fit.obstacle) if self._fit.obstacle else None

    @property
    def _is_a_dump(self) -> bool:
        """Its character sets are made true of UTF-8, and its binary values pass through as they are."""
        layout = self.reading.layout
        return bool(
            layout and isinstance(layout.syntax, Sql) and (layout.keeps_bytes or layout.syntax.connection)
        )

    @cached_property
    def _layout(self) -> Layout | None:
        """Of the text, where the options may change what its format has to escape or count."""
        changes_text = self._changes_text or bool(self._fit.spelling)
        suffix = suffix_for(self.source, self.format_name)
        return layout_to_respect(
            self.source, self.reading, suffix, self.target, changes_text, self.options.line_ends != "keep"
        )

    @property
    def _changes_text(self) -> bool:
        options = self.options
        return options.nfc or options.on_loss not in ("stop", "keep-bytes") or options.last_resort is not None

    @property
    def _needs_nothing(self) -> bool:
        """A sound file is copied byte for byte, false declarations too, unless an option asks for more."""
        return replace(self.options, on_loss="stop", substitutes=()) == ExportOptions() and all(
            chunk.text == UTF_8.decode(chunk.data) for chunk in self._chunks(no_progress)
        )

    @property
    def _is_plain_copy(self) -> bool:
        """Some encodings have two codes for one character, so only a copy gives the same bytes."""
        own = all(
            section.encoding is self.target and not section.repairer for section in self.reading.sections
        )
        as_it_is = replace(self.options, bom=None) == ExportOptions(self.options.target)
        return own and as_it_is and not (self.choices or self._fit.corrections or self._fit.spelling)

    def _own_bytes(self, progress: Progress) -> Iterator[bytes]:
        for chunk in self.reading.chunks(self.source, progress=progress):
            if has_undecodable(chunk.text):
                raise UnicodeError
            yield chunk.data

    def _chunks(self, progress: Progress) -> Iterator[Chunk]:
        return self.reading.chunks(self.source, self.choices, progress, only_text=True)

    def _plain_texts(self, progress: Progress) -> Iterator[str]:
        return (chunk.text for chunk in self._chunks(progress))

    def _decodable_chunks(self, progress: Progress) -> Iterator[Chunk]:
        must_check = self._is_a_dump and self.options.on_loss in ("stop", "nearest")
        for chunk in self._chunks(progress):
            if must_check and has_undecodable(chunk.without_binary):
                raise UnicodeError
            yield chunk

    def _texts(self, progress: Progress, is_final: bool = False) -> Iterator[str]:
        """With `is_final`, they have their stand-ins, and each is read back before it is given."""
        if not (layout := self._paged_layout):
            texts = corrected(
                (chunk.text for chunk in self._decodable_chunks(progress)), self._fit.corrections
            )
            yield from (self._finished(text, is_final) for text in cut_between_letters(texts))
            return
        check = self._read_back(layout) if is_final and read_back.IS_ON else None
        for piece, text in _with_corrections(self._pieces(layout, progress), self._fit.corrections):
            state = piece.before.state
            written = self._written(Page(text, state), is_final)
            if check:  # a declaration is no value, and is meant to change
                check.compare(
                    piece, written if text == piece.text else self._written(Page(piece.text, state), True)
                )
            yield written

    @cached_property
    def _paged_layout(self) -> Layout | None:
        """The copy is written by its pages. None for plain text, or if only the encoding changes."""
        own = self.reading.layout
        return own if own and not isinstance(own.syntax, Plain | Pasted) else self._layout

    def _read_back(self, layout: Layout) -> ReadBack:
        def pages() -> Iterator[Page]:
            for _, page in pages_of(self.source, layout.syntax, self.reading.sections[0].encoding):
                yield page

        may_merge_keys = self._changes_text or bool(self.choices)
        return ReadBack(
            layout, pages(), self.target, self._respelling.as_compared, self.checked, may_merge_keys
        )

    def _pieces(self, layout: Layout, progress: Progress) -> Iterator[Piece]:
        chunks = self._decodable_chunks(progress)
        if layout is not self.reading.layout:
            pages = cut_into_pages((chunk.text for chunk in chunks), layout.syntax)
            yield from (Piece(page, page.text, Decided(set(), True)) for page in pages)
            return
        for chunk in chunks:
            yield from pieces_of_chunk(self.source, chunk)

    def _written(self, page: Page, is_final: bool) -> str:
        layout, line_end = self._layout, _LINE_ENDS.get(self.options.line_ends)
        if not layout:
            return self._finished(page.text, is_final)
        # In markup a reference is the character itself, and must not be escaped.
        is_native = self.options.on_loss == "references" and isinstance(layout.syntax, Markup)
        respelt = self._respelling.as_near_as_can_be if is_native else self._respelling.as_written
        text = rewritten(page, layout, respelt, line_end)
        return self._finished(text, is_final)

    def _finished(self, text: str, is_final: bool) -> str:
        """With the changes that need no knowledge of its values."""
        if line_end := _LINE_ENDS.get(self.options.line_ends):
            encoding = self.reading.sections[0].encoding
            for other in ["\r\n", "\r", *map(encoding.decode, encoding.newlines[1:])]:
                text = text.replace(other, "\n")
            text = text.replace("\n", line_end)
        text = text if self._layout else self._respelling.normalised(text)
        text = self._fit.spelling(text) if self._fit.spelling else text
        if not is_final or self._keeps_bytes:
            return text
        return self._respelling.with_stand_ins(text if self._layout else self._respelling.with_nearest(text))

    @property
    def _keeps_bytes(self) -> bool:
        return self.options.on_loss == "keep-bytes" or self._is_a_dump

    def _encoded(self, texts: Iterable[str]) -> Iterator[bytes]:
        if self._keeps_bytes:
            return (text.encode("utf-8", "surrogateescape") for text in texts)
        return encoded(texts, self.target)


def _with_corrections(
    pieces: Iterable[Piece], corrections: Iterable[Correction]
) -> Iterator[tuple[Piece, str]]:
    waiting: deque[Piece] = deque()

    def texts() -> Iterator[str]:
        for piece in pieces:
            waiting.append(piece)
            yield piece.text

    return ((waiting.popleft(), text) for text in corrected(texts(), corrections))
