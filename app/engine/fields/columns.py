"""Limits repair to the columns that the user chooses, and keeps a reading of their own inside its format."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.formats.data.tables import Delimited, column_letters
from mojiscope.engine.formats.syntax import Group, Syntax
from mojiscope.engine.messages import formats as say
from mojiscope.engine.repair.components import SPARE_AS_IS
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.steps import Step
from mojiscope.engine.repair.story import Story
from mojiscope.engine.text.layout import LaidOut, Layout
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.reading import Reading

_MOST_LISTED = 60


class NoSuchColumnError(ValueError):
    name = ""
    known: Sequence[str] = ()
    has_headings = False

    @classmethod
    def of(cls, name: str, known: Iterable[str], has_headings: bool) -> Self:
        known = list(dict.fromkeys(known))
        listed = ", ".join([*known[:_MOST_LISTED], "…"] if len(known) > _MOST_LISTED else known)
        error = cls((say.NO_SUCH_COLUMN if has_headings else say.NO_SUCH_KEY)(0, name=name, names=listed))
        error.name, error.known, error.has_headings = name, known, has_headings
        return error

    @classmethod
    def of_all(cls, errors: Sequence[Self]) -> Self:
        """For a file none of whose parts has the column."""
        first = next((error for error in errors if error.known), errors[0])
        known = [name for error in errors if error.name == first.name for name in error.known]
        return cls.of(first.name, known, first.has_headings) if known else first


def laid_out(reading: Reading, layout: Layout) -> Reading:
    return replace(reading, sections=(Section(layout.encoding, LaidOut.of(layout)),))


def layout_for(reading: Reading, syntax: Syntax) -> Layout:
    """Its own, or one that gives every value to its repairer."""
    return reading.layout or Layout(syntax, reading.sections[0].encoding, reading.sections[0].repairer)


def in_format_of(reading: Reading, model: Reading) -> Reading:
    """`reading`, made to respect the format that `model` has found in the same file."""
    section = reading.sections[0]
    layout = model.layout or (model.syntax and Layout(model.syntax, section.encoding))
    if not layout or reading.layout or not reading.can_be_parsed:
        return reading
    if not (works_by_words(section) or layout.changes_ascii):
        return reading
    layout = replace(layout, own=(), settled=frozenset())
    if layout.keeps_bytes and section.encoding.ascii_compatible:
        return laid_out(reading, replace(layout, default=repairer_in_utf8(section)))
    if section.repairer and (section.encoding is layout.encoding or section.encoding.ascii_compatible):
        return laid_out(reading, replace(layout, encoding=section.encoding, default=section.repairer))
    return reading


def repairer_in_utf8(section: Section) -> Repairer | None:
    """One that gives the section's text from the same bytes, read as UTF-8."""
    if section.encoding is UTF_8 or not section.encoding.ascii_compatible:
        return section.repairer if works_by_words(section) else None
    repairer, decoding = section.repairer or Repairer(), Step(section.encoding.label, "utf-8")
    mixture = [replace(part, story=Story((*part.story.steps, decoding))) for part in repairer.mixture]
    return replace(repairer, mixture=(*mixture, SPARE_AS_IS))


def works_by_words(section: Section) -> bool:
    """Damage that changes ASCII too hides a file's format, or any value's."""
    return not section.repairer or all(story.keeps_ascii for story in section.repairer.stories)


def for_own_text(reading: Reading, model: Reading) -> Reading:
    """One that goes value by value even if it repairs nothing, so that the format writes the user's text."""
    section, syntax = reading.sections[0], model.layout.syntax if model.layout else model.syntax
    if section.repairer or not reading.can_be_parsed or not syntax:
        return in_format_of(reading, model)
    return laid_out(reading, Layout(syntax, section.encoding))


def readable_name(group: Group, layout: Layout) -> str:
    """A heading may be as garbled as its column."""
    if group.name.isascii():
        return group.name
    return with_replacements(replace(layout, only=None).repaired(group, group.name))


def is_named(group: Group, names: Iterable[str], layout: Layout) -> bool:
    """By its heading or key, as it is or repaired; by `table.column`; or else by its number or letter."""
    own = {group.name, readable_name(group, layout)} - {""}
    tables = {group.table, group.table.rpartition(".")[2]} - {""}
    own |= {f"{table}.{name}" for name in own for table in tables}
    if group.column >= 0:
        headings = {*map(_folded, layout.syntax.names)} if isinstance(layout.syntax, Delimited) else set()
        numbers = str(group.column + 1), column_letters(group.column)
        own |= {number for number in numbers if _folded(number) not in headings}
    return not {*map(_folded, own)}.isdisjoint(map(_folded, names))


def named_groups(names: Sequence[str], groups: Iterable[Group], layout: Layout) -> frozenset[Group]:
    syntax = layout.syntax
    own = [*map(syntax.group, range(len(syntax.names)))] if isinstance(syntax, Delimited) else []
    known = [group for group in dict.fromkeys([*own, *groups]) if not group.is_loose]
    if not known:
        raise NoSuchColumnError(say.NO_COLUMNS())
    for name in names:
        if not any(is_named(group, [name], layout) for group in known):
            listed = (readable_name(group, layout) or str(group.column + 1) for group in known)
            raise NoSuchColumnError.of(name, listed, bool(own))
    return frozenset(group for group in known if is_named(group, names, layout))


def _folded(name: str) -> str:
    return UTF_8.decode(name.encode(errors="replace")).strip().casefold()
