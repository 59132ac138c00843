"""Repairs a file value by value, each as its group was judged. The result is edits like any others."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding, has_undecodable
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.formats.escapes import Bare, Escaping
from mojiscope.engine.formats.syntax import LOOSE, Field, Group, Label, Page, Role, Syntax, signs_of
from mojiscope.engine.messages import formats as say
from mojiscope.engine.repair.components import overall
from mojiscope.engine.repair.edits import Edit, replaced
from mojiscope.engine.repair.repaired import Repaired
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import Story
from mojiscope.engine.text.by_columns import columns_in, may_nest, repaired_by_columns
from mojiscope.engine.text.checkpoints import pages_of
from mojiscope.engine.text.counted import Counting
from mojiscope.engine.text.lifting import as_one, made, with_edits
from mojiscope.engine.text.source import Progress, Source
from mojiscope.engine.text.values import Change, Depth, Value
from mojiscope.engine.text.views import edits_of_values

RELABELLED = Story(told_as=say.RELABELLED)
_LONGEST_UNPARSED = 1 << 18
_LONE_MARK = re.compile(r"\ufffd(?<![\w\ufffd].)(?![\w\ufffd])")


@dataclass(frozen=True)
class Layout:
    syntax: Syntax
    encoding: Encoding
    default: Repairer | None = None
    own: tuple[tuple[Group, Repairer | None], ...] = ()
    """The groups that were judged apart."""
    only: frozenset[Group] | None = None
    """The groups to repair. The others are only decoded."""
    kept: frozenset[str] = frozenset()
    """Keys whose repair would make them the same as others."""
    settled: frozenset[Edit] = frozenset()
    """Repairs of whole values, which hold wherever those values stand."""
    leaders: frozenset[tuple[tuple[Group, str], tuple[Group, str]]] = frozenset()
    """Values that refer to others, each with the one whose fate it shares."""
    shared: frozenset[str] = frozenset()
    """Values that something refers to, and that would be repaired in only some of their columns."""
    false_labels: frozenset[Label] = frozenset()
    target: Encoding = UTF_8
    guess: bool = False
    keeps_bytes: bool = False
    """Whether it stays in UTF-8, which keeps every byte, and only its values are decoded as anything else."""
    is_in_plain_sight: bool = False
    """Whether no value has a length or a label to keep true."""
    has_escapes: bool = False
    """Whether any may hide damage."""
    offers_decoding: bool = False
    """Whether entities and escapes that stand for letters are out of place in it."""

    def repairer_of(self, group: Group, text: str = "") -> Repairer | None:
        is_kept = (text in self.kept or text in self.shared) and self.syntax.may_be_key(group)
        is_left = is_kept or not self._is_chosen(group)
        return self._repairers.get(group, self._repairers[None])[is_left]

    @cached_property
    def repairers(self) -> list[Repairer]:
        """Those that are at work, the busiest first."""
        groups = [group for group, _ in self.own] or [*(self.only or [LOOSE])]
        return [repairer for repairer in dict.fromkeys(map(self.repairer_of, groups)) if repairer]

    @property
    def changes_ascii(self) -> bool:
        """Whether it undoes damage that may leave nothing but ASCII, or make some."""
        repairers = filter(None, [self.default, *(repairer for _, repairer in self.own)])
        return any(one.table or not all(story.keeps_ascii for story in one.stories) for one in repairers)

    def pages(self, source: Source, progress: Progress) -> Iterator[Page]:
        return (page for _, page in pages_of(source, self.syntax, self.encoding, progress))

    def values(self, page: Page, offset: int = 0, depth: Depth = Depth.ANY) -> Iterator[Value]:
        """Those of the fields, and any text between them that may hold damage."""
        text, counting = page.text, self._counting
        for start, end, group, escapings in self.fields(page):
            if group.role is Role.TEXT:
                yield Value(offset + start, text[start:end], group, escapings, counting, depth)
            else:
                yield Value(offset + start, text[start:end], group, (), counting, Depth.FORMAT)

    def fields(self, page: Page) -> Iterator[Field]:
        """The syntax's, and the text between them as fields of its own."""
        syntax = self.syntax.with_all_fields if self.changes_ascii else self.syntax
        text, done, bare, skips = page.text, 0, self._bare, syntax.skipper(page)
        for found in syntax.fields(page):
            if done < found.start and not skips(text[done : found.start]):
                yield Field(done, found.start, LOOSE, bare)
            yield found
            done = found.end
        if done < len(text) and not skips(text[done:]):
            yield Field(done, len(text), LOOSE, bare)

    def repair(self, pages: Sequence[Page]) -> Repaired:
        """An edit that changes no ASCII needs no escape, so a page that has no other need not be parsed."""
        plain = "".join(page.text for page in pages)
        nested = [self.has_escapes and may_nest(page.text) for page in pages]
        repaired = None if all(nested) else self._unparsed(plain, pages)
        keeps_signs = repaired and _keep_signs(repaired.edits)
        if repaired and keeps_signs and not any(nested):
            return repaired
        offsets = [0, *accumulate(len(page.text) for page in pages)]
        if not repaired:
            return self._by_values(plain, list(zip(pages, offsets, strict=False)), [], "")
        by_page = [list[Edit]() for _ in pages]
        for edit in repaired.edits:
            by_page[bisect_right(offsets, edit.start) - 1].append(edit)
        parsed, edits, texts = [], [], []
        for page, offset, own, is_nested in zip(pages, offsets, by_page, nested, strict=False):
            spans = [(edit.start - offset, edit.end - offset, edit.at_best) for edit in own]
            if not is_nested and (keeps_signs or _keep_signs(own)):
                edits += own
                texts.append(replaced(page.text, spans))
            else:
                parsed.append((page, offset))
        return self._by_values(plain, parsed, edits, "".join(texts))

    def edits_of(self, values: Sequence[tuple[Group, str]]) -> list[list[Edit]]:
        if not self.leaders:
            return self._own_edits_of(values)
        leaders = [self._leaders.get(value, value) for value in values]
        return [
            edits if text == leader else _following(text, leader, edits)
            for (_, text), (_, leader), edits in zip(
                values, leaders, self._own_edits_of(leaders), strict=True
            )
        ]

    def repaired(self, group: Group, text: str) -> str:
        """One value, with the edits that are applied."""
        return with_edits(text, made(self.edits_of([(group, text)])[0]))

    def _own_edits_of(self, values: Sequence[tuple[Group, str]]) -> list[list[Edit]]:
        """All the values of one repairer go to it at once, one to a line."""
        batches: dict[int, tuple[Repairer | None, dict[str, list[Edit]]]] = {}
        found = []
        for group, text in values:
            if text in self._settled and self._is_chosen(group):
                found.append([self._settled[text]])
                continue
            repairer = self.repairer_of(group, text)
            found.append(batches.setdefault(id(repairer), (repairer, {}))[1].setdefault(text, []))
        for repairer, batch in batches.values():
            starts, lists = [0, *accumulate(len(text) + 1 for text in batch)], list(batch.values())
            for edit in repairer.repair("\n".join(batch)).edits if repairer else ():
                start = starts[at := bisect_right(starts, edit.start) - 1]
                lists[at].append(Edit(edit.start - start, edit.end - start, *edit[2:]))
        return found

    def without_binary(self, page: Page) -> str:
        binary = (found for found in self.syntax.fields(page) if found.group.role is Role.BINARY)
        return replaced(page.text, [(start, end, " " * (end - start)) for start, end, *_ in binary])

    def _is_chosen(self, group: Group) -> bool:
        return self.only is None or group in self.only

    def _unparsed(self, plain: str, pages: Sequence[Page]) -> Repaired | None:
        """Where the values can be repaired as they stand, without being taken out one by one."""
        has_exceptions = self.kept or self.settled or self.leaders or self.only or self.changes_ascii
        if has_exceptions or not self.is_in_plain_sight or len(plain) > _LONGEST_UNPARSED:
            return None
        if isinstance(self.syntax, Delimited) and (columns := columns_in(plain, self.syntax)) is not None:
            repairers = {group.column: self.repairer_of(group) for group, _ in self.own if group.column >= 0}
            return repaired_by_columns(plain, columns, repairers, self.repairer_of(LOOSE))
        if self.has_escapes or any(repairer is not self.default for _, repairer in self.own):
            return None
        repairer = self.repairer_of(LOOSE)
        return repairer.repair_apart([page.text for page in pages]) if repairer else Repaired(plain, [])

    def _by_values(
        self, plain: str, pages: list[tuple[Page, int]], others: list[Edit], unparsed: str
    ) -> Repaired:
        values = [value for page, offset in pages for value in self.values(page, offset)]
        texts = [value for value in values if value.group.role is Role.TEXT]
        inner = list(zip(texts, edits_of_values(texts, self.edits_of), strict=True))
        edits, changes = [*others, *(self._relabellings(values) if self.false_labels else ())], set()
        for value, own in inner:
            lifted, change = value.written(own, self.offers_decoding and self._is_chosen(value.group))
            edits += lifted
            if change:
                changes.add(change)
        if others or self.false_labels:
            edits.sort(key=lambda edit: edit.start)
        return RepairedValues(plain, edits, values=inner, changes=changes, unparsed=unparsed)

    def _relabellings(self, values: Iterable[Value]) -> Iterator[Edit]:
        for value in values:
            if value.group.role is Role.LABEL and value.group.labels[0] in self.false_labels:
                after = self.syntax.relabelled(value.text)
                yield Edit(value.start, value.end, value.text, after, RELABELLED, 1.0, True)

    @cached_property
    def _repairers(self) -> dict[Group | None, tuple[Repairer | None, Repairer | None]]:
        """For each group, one that repairs and one that only decodes."""
        by_group: dict[Group | None, Repairer | None] = {None: self.default} | dict(self.own)
        pairs = {
            id(repairer): (repairer.guessing() if self.guess else repairer, repairer.decoding_only())
            for repairer in by_group.values()
            if repairer
        }
        return {group: pairs.get(id(repairer), (None, None)) for group, repairer in by_group.items()}

    @cached_property
    def _leaders(self) -> dict[tuple[Group, str], tuple[Group, str]]:
        return dict(self.leaders)

    @cached_property
    def _settled(self) -> dict[str, Edit]:
        return {edit.before: edit for edit in self.settled}

    @property
    def recounting(self) -> Counting:
        """For pages that it has repaired."""
        return Counting(self._counting.new, self._counting.new)

    @cached_property
    def _counting(self) -> Counting:
        old, new = (
            UTF_8 if self.syntax.is_unicode or encoding.unit > 1 else encoding
            for encoding in (self.encoding, self.target)
        )
        return Counting(old, new)

    @cached_property
    def _bare(self) -> tuple[Escaping, ...]:
        """For the text between fields."""
        return (Bare(self.syntax.structure),) if self.syntax.structure else ()

    def __getstate__(self) -> dict[str, Any]:
        """What is cached need not go to another process, and some of it cannot."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}


@dataclass(frozen=True)
class RepairedValues(Repaired):
    values: list[tuple[Value, list[Edit]]] = field(default_factory=list)
    """Each with the edits of its own text."""
    changes: set[Change] = field(default_factory=set)
    """What was decided for the values that have edits."""
    unparsed: str = ""
    """The other pages, at their best."""

    @cached_property
    def at_best(self) -> str:
        """Only the values, so that damage inside escapes counts, and binary data does not."""
        is_as_made = all(edit.applied and not edit.lost for _, edits in self.values for edit in edits)
        texts = self._texts if is_as_made else [_at_best(value.text, edits) for value, edits in self.values]
        texts = [*texts, self.unparsed]
        # A mark that is spelt out and stands alone is meant, as in a table of characters.
        is_escaped = "\ufffd" not in self.plain and not any(edit.lost for edit in self.edits)
        return _LONE_MARK.sub(" ", "\n".join(texts)) if is_escaped else "\n".join(texts)

    @property
    def is_all_decoded(self) -> bool:
        return not has_undecodable("".join([*self._texts, self.unparsed]))

    @cached_property
    def _texts(self) -> list[str]:
        return [with_edits(value.text, made(edits)) if edits else value.text for value, edits in self.values]

    def by_labels(self) -> dict[tuple[Label, ...], tuple[str, ...]]:
        """The text that each set of declarations must be true of, before and after its repair."""
        texts = defaultdict(list)
        for (value, edits), text in zip(self.values, self._texts, strict=True):
            if value.group.labels:
                pair = (value.as_read([]), value.as_read(edits)) if value.is_nested else (value.text, text)
                texts[value.group.labels].append(pair)
        return {labels: (*map("\n".join, zip(*pairs, strict=True)),) for labels, pairs in texts.items()}


class Decided(NamedTuple):
    """What a copy's values must be, in some pages."""

    changes: set[Change]
    is_whole: bool
    """Otherwise some pages were not parsed, and their values may change outside ASCII."""

    @classmethod
    def of(cls, repaired: Repaired | None) -> "Decided":
        if isinstance(repaired, RepairedValues):
            return cls(repaired.changes, not repaired.unparsed)
        return cls(set(), not repaired)


def _following(text: str, leader: str, edits: list[Edit]) -> list[Edit]:
    """For a value that is spelt in another character set than its leader."""
    after = with_edits(leader, made(edits))
    return [as_one(made(edits), 0, text, after, say.SPELT_ALIKE)] if after != text else []


def _at_best(text: str, edits: list[Edit]) -> str:
    return replaced(text, [(edit.start, edit.end, edit.at_best) for edit in edits]) if edits else text


def _keep_signs(edits: list[Edit]) -> bool:
    forms = [edit.before for edit in edits], [edit.after for edit in edits], [edit.at_best for edit in edits]
    return len({*map(signs_of, {*map("\n".join, forms)})}) == 1


@dataclass(frozen=True, kw_only=True)
class LaidOut(Repairer):
    """A layout, in the place of a section's repairer."""

    layout: Layout
    states: tuple[Any, ...] = field(default=(None,), compare=False, repr=False)
    """Those of the pages that it is about to be given."""

    @classmethod
    def of(cls, layout: Layout) -> "LaidOut":
        decoders = [own or Repairer() for _, own in layout.own] or [layout.default or Repairer()]
        return cls(overall(repairer.mixture for repairer in decoders), layout=layout)

    @property
    def applied_stories(self) -> list[Story]:
        own = (story for repairer in self.layout.repairers for story in repairer.applied_stories)
        settled = {edit.story for edit in self.layout.settled if edit.story.steps}
        return list(dict.fromkeys([*own, *sorted(settled, key=lambda story: story.price)]))

    def decoding_only(self) -> "LaidOut":
        return replace(self, layout=replace(self.layout, only=frozenset(), settled=frozenset()))

    def guessing(self) -> "LaidOut":
        return replace(self, layout=replace(self.layout, guess=True))

    def repair(self, text: str) -> Repaired:
        return self.repair_apart([text])

    def repair_apart(self, parts: list[str]) -> Repaired:
        return self.layout.repair([Page(*page) for page in zip(parts, self.states, strict=True)])
