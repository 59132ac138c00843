"""Repairs a file value by value, each as its group was judged. The result is edits like any others."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding, has_undecodable
from mojiscope.engine.formats.escapes import Bare
from mojiscope.engine.formats.syntax import LOOSE, Group, Label, Page, Role, Syntax, is_plain
from mojiscope.engine.messages import formats as say
from mojiscope.engine.repair.edits import Edit, replaced
from mojiscope.engine.repair.outcomes import Writer
from mojiscope.engine.repair.repaired import Repaired
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import Story
from mojiscope.engine.text.counted import Counting
from mojiscope.engine.text.lifting import as_one, made, with_edits
from mojiscope.engine.text.values import Value

RELABELLED = Story(told_as=say.RELABELLED)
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

    def repairer_of(self, group: Group, text: str = "") -> Repairer | None:
        is_kept = (text in self.kept or text in self.shared) and self.syntax.may_be_key(group)
        is_left = is_kept or (self.only is not None and group not in self.only)
        return self._repairers.get(group, self._repairers[None])[is_left]

    @cached_property
    def repairers(self) -> list[Repairer]:
        """Those that are at work, the busiest first."""
        groups = [group for group, _ in self.own] or [*(self.only or [LOOSE])]
        return [each for each in dict.fromkeys(map(self.repairer_of, groups)) if each]

    def values(self, page: Page, offset: int = 0, nest: bool = True) -> Iterator[Value]:
        """Those of the fields, and any text between them that may hold damage."""
        text, done, counting, bare = page.text, 0, self._counting, self._bare
        for start, end, group, escapings in self.syntax.fields(page):
            if not is_plain(text[done:start]):
                yield Value(offset + done, text[done:start], LOOSE, bare, counting, nest)
            is_text = group.role is Role.TEXT
            yield Value(
                offset + start, text[start:end], group, escapings * is_text, counting, nest and is_text
            )
            done = end
        if not is_plain(text[done:]):
            yield Value(offset + done, text[done:], LOOSE, bare, counting, nest)

    def repair(self, pages: Sequence[Page]) -> "RepairedValues":
        offsets = accumulate((len(page.text) for page in pages), initial=0)
        values = [
            value for page, offset in zip(pages, offsets, strict=False) for value in self.values(page, offset)
        ]
        texts = [each for each in values if each.group.role is Role.TEXT]
        inner = list(zip(texts, self.edits_of([(each.group, each.text) for each in texts]), strict=True))
        edits = [edit for value, edits in inner for edit in value.lifted(edits)]
        if self.false_labels:
            edits = sorted([*edits, *self._relabellings(values)], key=lambda each: each.start)
        return RepairedValues(Writer(), "".join(page.text for page in pages), edits, [], values=inner)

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

    def _own_edits_of(self, values: Sequence[tuple[Group, str]]) -> list[list[Edit]]:
        """All the values of one repairer go to it at once, one to a line."""
        batches: dict[int, tuple[Repairer | None, dict[str, list[Edit]]]] = {}
        found = []
        for group, text in values:
            if text in self._settled and (self.only is None or group in self.only):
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
        binary = (each for each in self.syntax.fields(page) if each.group.role is Role.BINARY)
        return replaced(page.text, [(start, end, " " * (end - start)) for start, end, *_ in binary])

    def _relabellings(self, values: Iterable[Value]) -> Iterator[Edit]:
        for value in values:
            if value.group.role is Role.LABEL and value.group.labels[0] in self.false_labels:
                yield Edit(
                    value.start,
                    value.end,
                    value.text,
                    self.syntax.relabelled(value.text),
                    RELABELLED,
                    1.0,
                    True,
                )

    @cached_property
    def _repairers(self) -> dict[Group | None, tuple[Repairer | None, Repairer | None]]:
        """For each group, one that repairs and one that only decodes."""
        by_group: dict[Group | None, Repairer | None] = {None: self.default} | dict(self.own)
        pairs = {
            id(each): (each.guessing() if self.guess else each, each.decoding_only())
            for each in by_group.values()
            if each
        }
        return {group: pairs.get(id(each), (None, None)) for group, each in by_group.items()}

    @cached_property
    def _leaders(self) -> dict[tuple[Group, str], tuple[Group, str]]:
        return dict(self.leaders)

    @cached_property
    def _settled(self) -> dict[str, Edit]:
        return {each.before: each for each in self.settled}

    @cached_property
    def _counting(self) -> Counting:
        old, new = (
            UTF_8 if self.syntax.is_unicode or each.unit > 1 else each
            for each in (self.encoding, self.target)
        )
        return Counting(old, new)

    @cached_property
    def _bare(self) -> tuple[Bare, ...]:
        return (Bare(self.syntax.structure),) if self.syntax.structure else ()

    def __getstate__(self) -> dict[str, Any]:
        """What is cached need not go to another process, and some of it cannot."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}


@dataclass(frozen=True)
class RepairedValues(Repaired):
    values: list[tuple[Value, list[Edit]]] = field(default_factory=list)
    """Each with the edits of its own text."""

    @cached_property
    def at_best(self) -> str:
        """Only the values, so that damage inside escapes counts, and binary data does not."""
        texts = [_at_best(value.text, edits) if edits else value.text for value, edits in self.values]
        # A mark that is spelt out and stands alone is meant, as in a table of characters.
        is_escaped = "\ufffd" not in self.plain and not any(each.lost for each in self.weighed)
        return _LONE_MARK.sub(" ", "\n".join(texts)) if is_escaped else "\n".join(texts)

    @property
    def is_all_decoded(self) -> bool:
        return not has_undecodable("".join(self._texts))

    @cached_property
    def _texts(self) -> list[str]:
        return [with_edits(value.text, made(edits)) if edits else value.text for value, edits in self.values]

    def by_labels(self) -> dict[tuple[Label, ...], tuple[str, ...]]:
        """The text that each set of declarations must be true of, before and after its repair."""
        texts = defaultdict(list)
        for (value, _), text in zip(self.values, self._texts, strict=True):
            if value.group.labels:
                texts[value.group.labels].append((value.text, text))
        return {labels: (*map("\n".join, zip(*pairs, strict=True)),) for labels, pairs in texts.items()}


def _following(text: str, leader: str, edits: list[Edit]) -> list[Edit]:
    """For a value that is spelt in another character set than its leader."""
    after = with_edits(leader, made(edits))
    return [as_one(made(edits), 0, text, after, say.SPELT_ALIKE)] if after != text else []


def _at_best(text: str, edits: list[Edit]) -> str:
    return replaced(
        text,
        [(e.start, e.end, e.alternatives[0][0] if e.lost and e.alternatives else e.after) for e in edits],
    )


@dataclass(frozen=True, kw_only=True)
class LaidOut(Repairer):
    """A layout, in the place of a section's repairer."""

    layout: Layout
    states: tuple[Any, ...] = field(default=(None,), compare=False, repr=False)
    """Those of the pages that it is about to be given."""

    @classmethod
    def of(cls, layout: Layout) -> "LaidOut":
        decoders = [each for _, each in layout.own if each] or [layout.default or Repairer()]
        writers = {writer.story: writer for each in reversed(decoders) for writer in each.writers}
        order = dict.fromkeys(writer.story for each in decoders for writer in each.writers)
        return cls(tuple(writers[story] for story in order), layout=layout)

    @property
    def applied_stories(self) -> list[Story]:
        own = (story for each in self.layout.repairers for story in each.applied_stories)
        settled = {each.story for each in self.layout.settled if each.story.steps}
        return list(dict.fromkeys([*own, *sorted(settled, key=lambda each: each.price)]))

    def decoding_only(self) -> "LaidOut":
        return replace(self, layout=replace(self.layout, only=frozenset(), settled=frozenset()))

    def guessing(self) -> "LaidOut":
        return replace(self, layout=replace(self.layout, guess=True))

    def repair(self, text: str) -> Repaired:
        return self.repair_apart([text])

    def repair_apart(self, parts: list[str]) -> Repaired:
        return self.layout.repair([Page(*page) for page in zip(parts, self.states, strict=True)])
