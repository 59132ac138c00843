"""Fits a copy to its file's formats, so that it opens in their own readers."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.format import Copy, Correction, FalseLabelError, UnreadableError
from mojiscope.engine.formats.known import HEAD, formats_of
from mojiscope.engine.messages import exports
from mojiscope.engine.messages import formats as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import FileSource, Source


@dataclass(frozen=True)
class Fit:
    target: Encoding
    has_bom: bool
    corrections: tuple[Correction, ...] = ()
    """In the order of the text."""
    told: tuple[str, ...] = ()
    obstacle: ValueError | None = None
    """Why there can be no such copy."""
    spelling: Callable[[str], str] | None = None
    """Turns the text into ASCII with escapes."""


def fit_to_formats(copy: Copy, suffix: str, may_choose: bool) -> Fit:
    """With `may_choose`, a format may have a BOM, or another encoding, in place of plain UTF-8."""
    formats, told = formats_of(copy.head, suffix), []
    becomes_utf8 = copy.target is UTF_8 and not copy.has_bom and UTF_8.label not in copy.original_encodings
    try:
        if may_choose and becomes_utf8 and formats and not all(text.isascii() for text in copy.texts()):
            for target, program in filter(None, [known.instead_of_utf8(copy) for known in formats]):
                copy = replace(copy, target=target, has_bom=True)
                told.append(exports.WRITTEN_FOR_ITS_READER(encoding=target.short_name, program=program))
        by_start = {found.start: found for known in reversed(formats) for found in known.corrections(copy)}
    except UnreadableError as error:
        return Fit(copy.target, copy.has_bom, obstacle=error)
    except FalseLabelError as error:
        return Fit(copy.target, copy.has_bom, obstacle=ReadBackError(*error.args))
    corrections = tuple(sorted(by_start.values()))
    told += dict.fromkeys(correction.told for correction in corrections)
    spelling = next(filter(None, (known.spelling(copy) for known in formats)), None) if may_choose else None
    if spelling and not all(text.isascii() for text in copy.texts()):
        return Fit(
            copy.target, copy.has_bom, corrections, (*told, say.WRITTEN_AS_ESCAPES()), spelling=spelling
        )
    return Fit(copy.target, copy.has_bom, corrections, tuple(told))


def sister_of(source: Source, suffix: str) -> str | None:
    """Only what is ASCII in it matters."""
    if not isinstance(source, FileSource):
        return None
    for spelling in (suffix, suffix.upper()):
        with suppress(OSError), FileSource(source.path.with_suffix(spelling)) as sister:
            return sister.read(0, HEAD).decode("latin-1")
    return None


def first_text(texts: Iterable[str]) -> str:
    head = ""
    for text in texts:
        if len(head := head + text) >= HEAD:
            break
    return head[:HEAD]


def corrected(texts: Iterable[str], corrections: Iterable[Correction]) -> Iterator[str]:
    waiting, place, done = deque(corrections), 0, 0
    for text in texts:
        pieces = []
        while waiting and waiting[0].start <= place + len(text):
            correction = waiting.popleft()
            pieces += [text[done - place : correction.start - place], correction.text]
            done = correction.end
        yield "".join([*pieces, text[done - place :]])
        place += len(text)
        done = max(done, place)
