"""Quick looks at a file's bytes, which tell whether its format can matter at all."""

import html
import re
from bisect import bisect_right
from codecs import getincrementaldecoder
from collections.abc import Iterator
from itertools import islice, zip_longest

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding, Kind
from mojiscope.engine.fonts.known import table_of_font
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.formats.escapes import has_escaped_halves
from mojiscope.engine.formats.serialized import may_have_lengths
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.formats.syntax import Page, Syntax
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.story import Story
from mojiscope.engine.substitution.noticing import unreadable_lines
from mojiscope.engine.text.checkpoints import decoded
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, blocks_of
from mojiscope.engine.text.values import GARBLED_ADDRESS

_OVERLAP, _CHUNKS_TRIED, _ROWS_TRIED = 64, 16, 20
_CONTROLS = bytes([*range(9), *range(0x0E, 0x1C)])
_UNICODE_ESCAPE = re.compile(rb"\\u(?!00[0-7])[0-9a-fA-F]{4}")
_ENTITY = re.compile(rb"&(?:amp;)?(#\w{2,8};?|\w{2,8};)")
_ENTITY_IN_A_WORD = re.compile(rb"&(?<=[\x80-\xff]&)(?:amp;)?(?!amp|[lg]t|quot|apos|#0*3\d;)#?\w{2,8}\b(?!=)")
_FIGURE = re.compile(r"[\d.,:/ +-]*\d")
_FONT = re.compile(r"""(?:font-family *:|face *=) *(?:["']|&quot;)*([^"'&,;<>}]+)""")
_ADDRESS = re.compile(GARBLED_ADDRESS.pattern.encode())


def blocks_with_ascii(source: Source, encoding: Encoding, progress: Progress) -> Iterator[bytes]:
    if encoding.ascii_compatible:
        return blocks_of(source, _OVERLAP, progress)
    return (text.encode(errors="replace") for text in decoded(source, encoding, progress))


def is_utf8_text(source: Source, progress: Progress) -> bool:
    """Whether all of it is valid and free of controls, and some of it is outside ASCII."""
    decode, is_ascii = getincrementaldecoder("utf-8")().decode, True
    try:
        for block in blocks_of(source, 0, progress):
            is_ascii &= decode(block).isascii()
            if len(block.translate(None, _CONTROLS)) < len(block):
                return False
        decode(b"", True)
    except UnicodeDecodeError:
        return False
    return not is_ascii and not file_kind(source.read(0, 4096))


def has_escapes(source: Source, encoding: Encoding, syntax: Syntax | None, progress: Progress) -> bool:
    """Whether damage may hide from a reading of the file as plain text."""
    return _has_escaped_letters(source, encoding, progress) or bool(
        syntax and syntax.hides_text(blocks_with_ascii(source, encoding, progress))
    )


def _has_escaped_letters(source: Source, encoding: Encoding, progress: Progress) -> bool:
    """`&nbsp;` and `&copy;` among ASCII are no reason for a second look."""
    return any(
        (b"\\" in block and (_UNICODE_ESCAPE.search(block) or has_escaped_halves(block)))
        or (b"%" in block and _ADDRESS.search(block))
        or (
            b"&" in block
            and (_ENTITY_IN_A_WORD.search(block) or any(map(_is_a_letter, {*_ENTITY.findall(block)})))
        )
        for block in blocks_with_ascii(source, encoding, progress)
    )


def has_escapes_among_bytes(source: Source, progress: Progress) -> bool:
    """A program that writes references for what its code page lacks leaves garbled letters half in each."""
    return any(map(_ENTITY_IN_A_WORD.search, blocks_of(source, _OVERLAP, progress)))


def has_unreadable_column(head: str, table: Delimited) -> bool:
    """As one that was typed in a font with its own table has, beside columns that read well."""
    rows = ([value for *_, value in row] for row in islice(table.rows(head), _ROWS_TRIED))
    return any(map(unreadable_lines, zip_longest(*rows, fillvalue="")))


def may_be_prose(head: str, table: Delimited) -> bool:
    """A font may draw a letter or a full stop with the separator's key. Such rows are ragged, or one cell."""
    rows = [[value for *_, value in row] for row in islice(table.rows(head), _ROWS_TRIED)]
    rows = [row for row in rows[table.heading or 0 :] if any(row)]
    columns = [cells for cells in zip_longest(*rows, fillvalue="") if any(cells)]
    has_figures = any(all(map(_FIGURE.fullmatch, cells[1:])) for cells in columns)
    return table.separator != "\t" and not has_figures and (len({*map(len, rows)}) > 1 or len(columns) == 1)


def legacy_font_in(page: str) -> str:
    """Among its tags, such text is too little to be noticed, but a web page must name the font to show it."""
    names = _FONT.findall(page.replace("FACE=", "face=").replace("FONT-FAMILY", "font-family"))
    return next(filter(table_of_font, names), "")


def has_lengths(source: Source, encoding: Encoding, progress: Progress) -> bool:
    """Whether it may hold PHP's serialized strings."""
    return any(map(may_have_lengths, blocks_with_ascii(source, encoding, progress)))


def hides_format(source: Source, reading: Reading, syntax: Syntax | None) -> bool:
    """Whether the damage befell the whole file, signs and all, so that only a repair restores its format."""
    keeps_ascii = all(story.keeps_ascii for story in _stories_of(reading))
    if not syntax or not may_reach_signs(reading):
        return not keeps_ascii
    for chunk in islice(reading.chunks(source), _CHUNKS_TRIED):
        if not (repaired := chunk.repaired):
            continue
        if syntax.ragged_rows(chunk.text) < syntax.ragged_rows(repaired.plain):
            return True
        # Only the first chunk is sure to start outside any value.
        if not keeps_ascii:
            edits = [edit for edit in repaired.edits if not edit.story.keeps_ascii]
            return not _are_in_values(edits, repaired.plain, syntax)
    return False


def may_reach_signs(reading: Reading) -> bool:
    """Whether the damage that it undoes may have changed or swallowed the signs of a format."""
    return any(not story.keeps_ascii or _has_ascii_in_pairs(story) for story in _stories_of(reading))


def _stories_of(reading: Reading) -> list[Story]:
    repairer = reading.sections[0].repairer
    return repairer.stories if repairer else []


def _has_ascii_in_pairs(story: Story) -> bool:
    """Then a sign of the format may be half of a character."""
    labels = (label for step in story.steps for label in (step.written, step.misread))
    return any(ENCODINGS.get(label, UTF_8).kind is Kind.MULTI_BYTE for label in labels)


def _are_in_values(edits: list[Edit], text: str, syntax: Syntax) -> bool:
    """A text with no structure left is all one value, which does not count."""
    fields = list(syntax.with_all_fields.fields(Page(text)))
    starts = [field.start for field in fields]
    if not fields or (fields[0].start == 0 and len(fields) == 1):
        return False
    places = (bisect_right(starts, edit.start) - 1 for edit in edits)
    return all(at >= 0 and edit.end <= fields[at].end for edit, at in zip(edits, places, strict=True))


def _is_a_letter(entity: bytes) -> bool:
    meaning = html.unescape(f"&{entity.decode()}")
    return not meaning.isascii() and meaning.isalnum()
