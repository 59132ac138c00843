"""Gathers, in one pass and in bounded memory, the values that a file and its groups are judged by."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.formats.syntax import Group, Label, NotParsedError, Page, Role
from mojiscope.engine.messages import formats as say
from mojiscope.engine.propose.doubts import doubts
from mojiscope.engine.propose.excerpts import Screen
from mojiscope.engine.repair.leftovers import lost_places
from mojiscope.engine.repair.tokens import foreign_words
from mojiscope.engine.text.checkpoints import pages_of
from mojiscope.engine.text.layout import Layout
from mojiscope.engine.text.source import BLOCK, Progress, Source
from mojiscope.engine.text.values import Value

# In characters.
_TAKEN_WHOLE, _MOST_POOLED, _FOR_A_GROUP, _LONGEST_VALUE, _CONTEXT = 1 << 18, 1 << 21, 1 << 14, 1000, 400
_MOST_GROUPS = 5000
_SOUND_ESCAPE = re.compile(r"[^\x00-\x7f]\\\\[^\x00-\x7f]")


@dataclass
class Samples:
    groups: dict[Group, dict[str, None]] = field(default_factory=dict)
    """The first distinct values outside ASCII of each."""
    sizes: Counter[Group] = field(default_factory=Counter)
    labels: Counter[Label] = field(default_factory=Counter)
    """How often each is declared."""
    has_binary: bool = False
    """Outside ASCII."""
    has_serialized: bool = False
    _pooled: list[str] = field(default_factory=list)
    _pooled_size: int = 0
    _hidden: list[str] = field(default_factory=list)
    """Of each value, the words that its escapes hid."""
    _hidden_size: int = 0
    _waiting: list[str] = field(default_factory=list)
    _waiting_size: int = 0
    _screen: Screen | None = None

    @classmethod
    def of(
        cls, source: Source, layout: Layout, is_wanted: Callable[[Group], bool], most: int, progress: Progress
    ) -> "Samples":
        """Reads `most` bytes. A group that `is_wanted` is taken however many there are."""
        samples, contradiction = cls(), layout.syntax.contradiction
        for place, page in pages_of(source, layout.syntax, layout.encoding, progress):
            if place > most:
                break
            if contradiction and "\\" in page.text and contradiction.search(page.text):
                raise NotParsedError(say.BAD_ESCAPES(), is_text=not _SOUND_ESCAPE.search(page.text))
            texts = [each for each in layout.values(page) if samples._add(each, is_wanted)]
            samples._note_escaped(page, texts)
            if texts:
                samples._pool(_in_context(page, texts) if layout.syntax.has_context else _as_lines(texts))
        samples._screen_waiting()
        return samples

    @property
    def pooled(self) -> str:
        """The first values, unescaped, and any later phrase that reads badly in a new way."""
        return "".join(self._pooled)

    @property
    def read_well(self) -> bool:
        """By a quick test of what escapes hid, which saves a second diagnosis of a file that seemed sound."""
        text = self.pooled
        hidden = text if self._hidden_size > _TAKEN_WHOLE else "\n".join(self._hidden)
        return not (self.has_binary or has_undecodable(text) or lost_places(text) or len(doubts(hidden)))

    @classmethod
    def of_groups(
        cls, source: Source, layout: Layout, is_wanted: Callable[[Group], bool], most: int, progress: Progress
    ) -> "Samples":
        """With nothing pooled, so pages that could add to no group are passed over."""
        samples, full = cls(), frozenset[Group]()
        for place, page in pages_of(source, layout.syntax, layout.encoding, progress):
            if place > most:
                break
            if not layout.syntax.is_ascii_outside(page, full):
                for value in layout.values(page):
                    samples._add(value, is_wanted)
                full = frozenset(group for group, size in samples.sizes.items() if size >= _FOR_A_GROUP)
        return samples

    def _add(self, value: Value, is_wanted: Callable[[Group], bool]) -> bool:
        """Whether it is text."""
        group, text = value.group, value.text
        if group.role is Role.LABEL:
            self.labels.update(group.labels)
        elif group.role is Role.BINARY:
            self.has_binary = self.has_binary or not text.isascii()
        elif not text.isascii():
            self.has_serialized = self.has_serialized or value.is_serialized
            if self.sizes[group] < _FOR_A_GROUP and (
                group in self.groups or len(self.groups) < _MOST_GROUPS or is_wanted(group)
            ):
                known, text = self.groups.setdefault(group, {}), _telling_part(text)
                self.sizes[group] += len(text) * (text not in known)
                known[text] = None
        return group.role is Role.TEXT

    def _note_escaped(self, page: Page, values: list[Value]) -> None:
        for value in values if self._hidden_size <= _TAKEN_WHOLE else ():
            raw = page.text[value.start : value.end]
            if value.text != raw and not value.text.isascii():
                seen = set(foreign_words(raw))
                self._hidden.append(
                    " ".join([each for each in foreign_words(value.text) if each not in seen])
                )
                self._hidden_size += len(self._hidden[-1]) + 1

    def _pool(self, text: str) -> None:
        if self._pooled_size < _TAKEN_WHOLE:
            self._pooled.append(text[:_TAKEN_WHOLE])
            self._pooled_size += len(self._pooled[-1]) * (
                not text.isascii() or self._pooled_size < BLOCK // 4
            )
            if text.isascii() and self._pooled_size >= BLOCK // 4:
                self._pooled.pop()
            text = text[_TAKEN_WHOLE:]
        if self._pooled_size < _MOST_POOLED and not text.isascii():
            self._waiting.append(text)
            self._waiting_size += len(text)
            if self._waiting_size > BLOCK:
                self._screen_waiting()

    def _screen_waiting(self) -> None:
        waiting, self._waiting, self._waiting_size = "".join(self._waiting), [], 0
        for start in range(0, len(waiting), 2 * BLOCK):
            self._screen, text = self._screen or Screen(), waiting[start : start + 2 * BLOCK]
            self._pooled += (odd := [f"\n{each.text}\n" for each in self._screen.odd_excerpts(text)])
            self._pooled_size += sum(map(len, odd))
            self._screen.clear()


def _as_lines(values: list[Value]) -> str:
    return "".join([f"{value.text}\n" for value in values])


def _in_context(page: Page, values: list[Value]) -> str:
    """What stands around a value may show that its damage is an example."""
    parts, done = [], 0
    for value in values:
        parts += [_shortened(page.text[done : value.start]), value.text]
        done = value.end
    return "".join([*parts, _shortened(page.text[done:])])


def _shortened(text: str) -> str:
    return text if len(text) <= 2 * _CONTEXT else f"{text[:_CONTEXT]}\n{text[-_CONTEXT:]}"


def _telling_part(text: str) -> str:
    """Of a long value, whole words from its first letter outside ASCII on."""
    if len(text) <= _LONGEST_VALUE:
        return text
    first = next(at for at, each in enumerate(text) if not each.isascii())
    start, end = text.rfind(" ", 0, first) + 1, text.find(" ", first + _LONGEST_VALUE)
    return text[start : min(end if end > 0 else len(text), start + 8 * _LONGEST_VALUE)]
