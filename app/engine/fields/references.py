"""Makes a value of a dump that others refer to change everywhere or nowhere."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.fields.partial_keys import values_that_may_clash
from mojiscope.engine.formats.data.sql import Sql
from mojiscope.engine.formats.data.sql_schema import Column, Schema, column_of
from mojiscope.engine.formats.syntax import Group, Label, Page, Role
from mojiscope.engine.text.layout import Layout
from mojiscope.engine.text.lifting import made, with_edits
from mojiscope.engine.text.source import Progress, Source

_Use = tuple[Group, str]
_Uses = dict[str, dict[_Use, None]]
"""In order, by the text that the server takes them for."""


def with_references(source: Source, layout: Layout, groups: Collection[Group], progress: Progress) -> Layout:
    syntax = layout.syntax
    if not isinstance(syntax, Sql) or not (layout.repairers or syntax.declared != "utf-8"):
        return layout
    pages = partial(layout.pages, source, progress)
    schema, quoted = Schema(), _Uses()
    for page, piece in syntax.definitions(pages()):
        statement = Page(page.text[piece.start : piece.end], piece.state)
        syntax.read_into(schema, statement)
        for meaning, use in _uses(layout, syntax, [statement]):
            quoted.setdefault(meaning, {})[use] = None
    layout = _with_foreign_keys(layout, schema.links, groups)
    partly_unique = schema.partly_unique.intersection(map(column_of, groups))
    layout = replace(layout, kept=values_that_may_clash(layout, pages, partly_unique))
    stored: _Uses = defaultdict(dict)
    for meaning, use in _uses(layout, syntax, _rows(syntax, pages()) if quoted else ()):
        if meaning in quoted:
            (quoted if use[0].is_loose else stored)[meaning][use] = None
    for meaning, use in _as_rows(layout, syntax, quoted, groups):
        stored[meaning][use] = None
    return _with_leaders(layout, quoted, stored)


def _as_rows(
    layout: Layout, syntax: Sql, quoted: _Uses, groups: Iterable[Group]
) -> Iterator[tuple[str, _Use]]:
    """What a table's definition quotes, as its rows would spell it if they are in another character set."""
    encoding, own = syntax.encoding_of(syntax.connection), Label(syntax.connection, True)
    if not encoding or encoding is UTF_8 or layout.encoding is not UTF_8:
        return
    of_rows = {column_of(group): group for group in groups if own in group.labels and not group.is_loose}
    for meaning, uses in quoted.items():
        for group, _ in uses:
            if column_of(group) in of_rows and syntax.holds(syntax.connection, meaning):
                use = of_rows[column_of(group)], UTF_8.decode(encoding.encode(meaning))
                if not has_undecodable(layout.repaired(*use)):
                    yield meaning, use


def _with_foreign_keys(
    layout: Layout, links: Iterable[tuple[Column, Column]], groups: Collection[Group]
) -> Layout:
    """Columns that a foreign key joins are chosen together, and are repaired as the largest of them is."""
    families: dict[Column, set[Column]] = {}
    for link in links:
        family = {member for column in link for member in families.get(column, {column})}
        families.update(dict.fromkeys(family, family))
    heads = {column: min(family) for column, family in families.items()}
    head_of = {group: heads[column_of(group)] for group in groups if column_of(group) in heads}
    repairers = {head_of[group]: repairer for group, repairer in reversed(layout.own) if group in head_of}
    own = tuple((group, repairers[head_of[group]] if group in head_of else old) for group, old in layout.own)
    if layout.only is None:
        return replace(layout, own=own)
    chosen = {head_of[group] for group in layout.only if group in head_of}
    linked = {group for group, head in head_of.items() if head in chosen}
    return replace(layout, own=own, only=layout.only | linked)


def _with_leaders(layout: Layout, quoted: _Uses, stored: _Uses) -> Layout:
    """A member, a default or a checked value follows its column. Any other may refer to any column."""
    leaders: dict[_Use, _Use] = {}
    shared: set[str] = set()
    for meaning, uses in quoted.items():
        by_column = {column_of(use[0]): use for use in stored[meaning]}
        for use in uses:
            if not use[0].is_loose:
                leaders[use] = by_column.setdefault(column_of(use[0]), use)
        loose = [use for use in uses if use[0].is_loose]
        sources = [*stored[meaning], *by_column.values()] or loose[:1]
        leaders.update(dict.fromkeys(loose, sources[0]))
        if loose and len(by_column) > 1 and len(_results(layout, sources)) > 1:
            shared.update(text for _, text in sources)
    pairs = frozenset((use, leader) for use, leader in leaders.items() if use != leader)
    return replace(layout, leaders=pairs, shared=frozenset(shared))


def _results(layout: Layout, uses: list[_Use]) -> set[str]:
    found = zip(uses, layout.edits_of(uses), strict=True)
    return {with_edits(text, made(edits)) for (_, text), edits in found}


def _rows(syntax: Sql, pages: Iterable[Page]) -> Iterator[Page]:
    """And any other statement that stands among them."""
    for page in pages:
        if not syntax.may_define(page.text):
            yield page
            continue
        for start, end, state, _ in syntax.pieces(page):
            if state.rows:
                yield Page(page.text[start:end], state)


def _uses(layout: Layout, syntax: Sql, pages: Iterable[Page]) -> Iterator[tuple[str, _Use]]:
    """Comments and white space have no labels."""
    for page in pages:
        for value in layout.values(page):
            group = value.group
            if group.role is Role.TEXT and group.labels and not value.text.isascii():
                yield syntax.as_loaded(value.text, group.labels), (group, value.text)
