"""Writes a reading's text in any encoding, and stops rather than lose a character."""

import re
import unicodedata
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import (
    UNDECODABLE_PATTERN,
    Encoding,
    has_undecodable,
)
from mojiscope.engine.charsets.separators import LINE_END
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
from mojiscope.engine.output.losses import (
    Loss,
    LossError,
    count_lost,
    lacking_in,
    roomier_encodings,
    round_trip,
    with_stand_ins,
)
from mojiscope.engine.output.nearest import substitute
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.output.read_back import Checked
from mojiscope.engine.output.rewriting import layout_to_respect, rewritten
from mojiscope.engine.output.stretches import Piece, pieces_of_chunk
from mojiscope.engine.text.checkpoints import pages_of
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.layout import Decided, Layout
from mojiscope.engine.text.lines import Lines
from mojiscope.engine.text.reading import Chunk, Reading
from mojiscope.engine.text.source import Progress, Source, no_progress

_LINE_ENDS = {"lf": "\n", "crlf": "\r\n", "cr": "\r"}
_MARKING = ("references", "question-marks", "omit")
_MOST_LOSSES = 200
_LENGTH = re.compile(r'(?<=:)\d+(?=:\\*["{])')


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
        target, counts = self.target, Counter[str | None]()
        chunks: dict[str | None, tuple[int, int]] = {}
        for chunk in self.reading.chunks(self.source, self.choices, progress):
            found = count_lost(target, self._with_nearest(self._normalised(chunk.without_binary)))
            counts += found
            chunks = dict.fromkeys(found, (chunk.start, chunk.end)) | chunks
        if not counts:
            return []
        commonest: list[tuple[str | None, int]] = [(None, counts.pop(None))] if None in counts else []
        commonest = [*commonest, *counts.most_common(_MOST_LOSSES)]
        places = self._first_places({character: chunks[character] for character, _ in commonest})
        lines = Lines(self.source, self.reading)
        lines.count(progress)
        return [
            Loss(
                each,
                count,
                lines.number_at(places[each]) or 1,
                places[each],
                round_trip(target, each) if each else None,
            )
            for each, count in commonest
        ]

    def encodings_that_fit(self, progress: Progress = no_progress) -> list[Encoding]:
        characters: set[str] = set()
        for text in self._texts(progress):
            characters.update(text)
        return roomier_encodings({each for each in characters if not has_undecodable(each)})

    @property
    def can_keep_bytes(self) -> bool:
        return all(each.encoding is UTF_8 is self.options.target for each in self.reading.sections)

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
        return [self.obstacle] if self.obstacle else [*self._fit.told, *self._substitutions]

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
        was = () if self.reading.encodings[1:] else (self.reading.encoding, *self.reading.also)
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
        own = all(each.encoding is self.target and not each.repairer for each in self.reading.sections)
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
        if not (layout := self._in_pieces):
            texts = corrected(
                (chunk.text for chunk in self._decodable_chunks(progress)), self._fit.corrections
            )
            yield from (self._finished(text, is_final) for text in _cut_between_letters(texts))
            return
        may_merge_keys = self._changes_text or bool(self.choices)
        check = (
            ReadBack(
                layout, self._pages(layout), self.target, self._as_compared, self.checked, may_merge_keys
            )
            if is_final and read_back.IS_ON
            else None
        )
        for piece, text in _with_corrections(self._pieces(layout, progress), self._fit.corrections):
            state = piece.before.state
            written = self._written(Page(text, state), is_final)
            if check:  # a declaration is no value, and is meant to change
                check.compare(
                    piece, written if text == piece.text else self._written(Page(piece.text, state), True)
                )
            yield written

    @cached_property
    def _in_pieces(self) -> Layout | None:
        """That by whose pages the copy is written. None for plain text, or if only the encoding changes."""
        own = self.reading.layout
        return own if own and not isinstance(own.syntax, Plain | Pasted) else self._layout

    def _pages(self, layout: Layout) -> Iterator[Page]:
        for _, page in pages_of(self.source, layout.syntax, self.reading.sections[0].encoding):
            yield page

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
        text = rewritten(page, layout, self._as_near_as_can_be if is_native else self._as_written, line_end)
        return self._finished(text, is_final)

    def _finished(self, text: str, is_final: bool) -> str:
        """With the changes that need no knowledge of its values."""
        if line_end := _LINE_ENDS.get(self.options.line_ends):
            encoding = self.reading.sections[0].encoding
            for other in ["\r\n", "\r", *map(encoding.decode, encoding.newlines[1:])]:
                text = text.replace(other, "\n")
            text = text.replace("\n", line_end)
        text = text if self._layout else self._normalised(text)
        text = self._fit.spelling(text) if self._fit.spelling else text
        if not is_final or self._keeps_bytes:
            return text
        return self._with_stand_ins(text if self._layout else self._with_nearest(text))

    def _as_near_as_can_be(self, text: str) -> str:
        return self._with_nearest(self._normalised(text))

    def _as_written(self, text: str) -> str:
        return self._with_stand_ins(self._as_near_as_can_be(text))

    def _with_stand_ins(self, text: str) -> str:
        on_loss = self.options.on_loss
        return with_stand_ins(text, self.target, on_loss) if on_loss in _MARKING else text

    def _as_compared(self, value: str) -> str:
        """Less what the options change in it, and the padding and lengths that follow from any change."""
        value = self._with_stand_ins(self._with_nearest(self._normalised(value), is_told=False))
        return _LENGTH.sub("", LINE_END.sub("\n", value)).strip(" ")

    @cached_property
    def _substituted(self) -> dict[str, str]:
        return {}

    @property
    def _substitutions(self) -> list[str]:
        """Those made so far."""
        pairs = [f"{old} → {new}" for old, new in sorted(self._substituted.items())]
        return [exports.SUBSTITUTED(len(pairs), pairs=", ".join(pairs[:_MOST_LOSSES]))] * bool(pairs)

    def _with_nearest(self, text: str, is_told: bool = True) -> str:
        last_resort = self.options.last_resort
        if self.options.on_loss != "nearest" and last_resort is None:
            return text
        found = (
            (each, substitute(self.target, each, dict(self.options.substitutes)))
            for each in lacking_in(self.target, text)
        )
        made = {
            old: taken for old, new in found if (taken := last_resort if new is None else new) is not None
        }
        if is_told:
            self._substituted.update(made)
        return text.translate({ord(old): new for old, new in made.items()}) if made else text

    def _normalised(self, text: str) -> str:
        return unicodedata.normalize("NFC", text) if self.options.nfc else text

    @property
    def _keeps_bytes(self) -> bool:
        return self.options.on_loss == "keep-bytes" or self._is_a_dump

    def _encoded(self, texts: Iterable[str]) -> Iterator[bytes]:
        if self._keeps_bytes:
            return (text.encode("utf-8", "surrogateescape") for text in texts)
        return encoded(texts, self.target)

    def _first_places(self, chunks: dict[str | None, tuple[int, int]]) -> dict[str | None, int]:
        places: dict[str | None, int] = {}
        for span in set(chunks.values()):
            wanted = {each for each in chunks if chunks[each] == span}
            for page in self.reading.pages(self.source, *span, self.choices):
                for each in list(wanted):
                    if found := re.search(re.escape(each) if each else UNDECODABLE_PATTERN, page.text):
                        places[each] = page.offsets[found.start()]
                        wanted.remove(each)
                if not wanted:
                    break
            places |= dict.fromkeys(wanted, span[0])  # made by NFC, so not in the text as it is shown
        return places


def _with_corrections(
    pieces: Iterable[Piece], corrections: Iterable[Correction]
) -> Iterator[tuple[Piece, str]]:
    waiting: deque[Piece] = deque()

    def texts() -> Iterator[str]:
        for piece in pieces:
            waiting.append(piece)
            yield piece.text

    return ((waiting.popleft(), text) for text in corrected(texts(), corrections))


def _cut_between_letters(texts: Iterable[str]) -> Iterator[str]:
    """No piece ends between CR and LF, nor between a letter and its accents."""
    held = ""
    for text in texts:
        text = held + text
        cut = len(text)
        if text and not text.endswith("\n"):
            starts = range(len(text) - 1, max(-1, len(text) - 32), -1)
            cut = next((at for at in starts if not _joins_previous(text[at])), cut)
        text, held = text[:cut], text[cut:]
        yield text
    yield held


def _joins_previous(character: str) -> bool:
    return unicodedata.category(character).startswith("M") or "\u1160" <= character <= "\u11ff"
