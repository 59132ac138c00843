"""What every way of escaping does, and the two simplest: no escapes, and a few fixed ones."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import ClassVar, Generic, TypeVar

from mojiscope.engine.messages.message import Message

OPAQUE = "\t"
"""In a value's text, it stands for an escape that no repair may look into. No repair reaches across it."""
_MOST_REMEMBERED, _LONGEST_SPLIT, _ESCAPES_AT_ONCE = 1 << 16, 1 << 16, 1 << 13
_FOREIGN = re.compile(r"[^\x00-\x7f]")
_ESCAPED_BY_HAND = frozenset("\"'\\&<>,;")
_Key = TypeVar("_Key")


class _Memo(dict[_Key, str], Generic[_Key]):
    """Faster than `lru_cache`, which counts where a file has millions of escapes."""

    def __init__(self, work_out: Callable[[_Key], str]) -> None:
        self._work_out = work_out

    def __missing__(self, key: _Key) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        found = self[key] = self._work_out(key)
        return found


class Escaping:
    pattern = re.compile("(?!)()")
    """One escape, as its only group."""
    required: Mapping[str, str] = {}
    """The characters that may not stand as they are, each with its escape."""
    structure = ""
    """Characters that stand as they are and mean something, so that no repair may add or remove one."""
    forbidden: re.Pattern[str] | None = None
    """Characters that it cannot hold in any spelling."""
    is_sure = True
    """Otherwise a repair that touches an escape is only offered."""
    may_hide_bytes = False
    """Whether bytes that seem lost may stand beyond some markup. Then their repair is only offered."""
    rewrites: ClassVar[bool] = False
    """Whether it has a `rewrite`."""

    def __init__(self) -> None:
        self.meanings = _Memo[str](self.read)
        self._masks = _Memo[str](self._mask)
        self._spellings = _Memo[tuple[str, str]](lambda key: self.spell(*key))

    def read(self, escape: str) -> str:
        raise NotImplementedError

    def style_of(self, escapes: list[str]) -> str:
        """A name for the way in which these escapes of characters outside ASCII are written."""
        return ""

    def spell(self, character: str, style: str) -> str:
        return character

    def rewrite(self, raw: str, value: str) -> str | None:
        """All that takes the place of `raw`, where changing it in place will not do."""
        return None

    def flaw(self, raw: str) -> Message | None:
        """Why it needs rewriting, though its value may be sound."""
        return None

    def is_reusable(self, escape: str) -> bool:
        """Whether it means the same wherever it stands."""
        return escape.isascii()

    def admits(self, before: str, after: str) -> bool:
        """Whether this change can be written."""
        if self.forbidden and self.forbidden.search(after):
            return len(self.forbidden.findall(after)) <= len(self.forbidden.findall(before))
        return all(before.count(sign) == after.count(sign) for sign in self.structure)

    def stretches(self, raw: str) -> Iterator[list[str]]:
        """Literal text and escapes in turn. A long value comes in several lists, which bounds the memory."""
        done = 0
        if len(raw) > _LONGEST_SPLIT:
            for escape in islice(self.pattern.finditer(raw), _ESCAPES_AT_ONCE, None, _ESCAPES_AT_ONCE):
                yield self.pattern.split(raw[done : escape.end()])
                done = escape.end()
        yield self.pattern.split(raw[done:])

    def unescape(self, raw: str) -> str:
        return self._with(self.meanings, raw) if self.pattern.search(raw) else raw

    def masked(self, raw: str) -> str:
        """As `unescape`, but with `OPAQUE` for each character outside ASCII that was escaped."""
        return self._with(self._masks, raw) if self.pattern.search(raw) else self.unescape(raw)

    def escape(self, text: str, old: str = "", around: str = "") -> str:
        """`text` in the style of `old`, whose place it takes. Signs may follow what is `around` it."""
        return text.translate(self._spellings_of(text, old, around))

    def respelt(self, before: str, after: str, old: str) -> str | None:
        """A quick way to write `after` in place of `old`, where that spells each character in one way."""
        spellings = self._spellings_of(before + after, old, "") if old.isascii() else None
        return after.translate(spellings) if spellings and before.translate(spellings) == old else None

    def as_typed(self, typed: str, old: str, raw: str) -> str:
        """What is meant by text that was typed over `old`, a part of `raw`. The user saw the escapes."""
        parts = self.pattern.split(typed)
        escapes = set(parts[1::2])
        meant = {escape for escape in escapes if escape in old or not self.meanings[escape].isascii()}
        signs = {escape for escape in escapes if self.meanings[escape] in _ESCAPED_BY_HAND}
        if escapes <= meant | signs and self.required.keys().isdisjoint("".join(parts[::2])):
            meant = escapes
        parts[1::2] = [self.meanings[escape] if escape in meant else escape for escape in parts[1::2]]
        return "".join(parts)

    def _spellings_of(self, text: str, old: str, around: str) -> dict[int, str]:
        escapes = dict.fromkeys(self.pattern.findall(old))
        usable = filter(self.is_reusable, [*self.pattern.findall(around), *escapes])
        known = {self.meanings[escape]: escape for escape in usable}
        foreign = [escape for escape in escapes if not self.meanings[escape].isascii()]
        is_spelt_out = bool(foreign) and old.isascii()
        style, spellings = self.style_of(foreign) if is_spelt_out else "", {}
        for character in set(text):
            if character.isascii():
                spellings[ord(character)] = known.get(character) or self.required.get(character, character)
            elif is_spelt_out:
                spellings[ord(character)] = known.get(character) or self._spellings[character, style]
        return spellings

    def _with(self, meanings: _Memo[str], raw: str) -> str:
        texts = []
        for parts in self.stretches(raw):
            parts[1::2] = map(meanings.__getitem__, parts[1::2])
            texts.append("".join(parts))
        return "".join(texts)

    def _mask(self, escape: str) -> str:
        meaning = self.meanings[escape]
        return _FOREIGN.sub(OPAQUE, meaning) if escape.isascii() else meaning


class Bare(Escaping):
    """Text with no escapes, among the signs that give a format its shape."""

    def __init__(self, structure: str, forbidden: re.Pattern[str] | None = None) -> None:
        super().__init__()
        self.structure, self.forbidden = structure, forbidden


class Table(Escaping):
    """A few fixed escapes. Where a character has two, the first is the usual one."""

    def __init__(self, meanings: Mapping[str, str], forbidden: re.Pattern[str] | None = None) -> None:
        self._table, self.forbidden = meanings, forbidden
        self.pattern = re.compile(f"({'|'.join(map(re.escape, meanings))})")
        self.required = {meaning: escape for escape, meaning in reversed(list(meanings.items()))}
        super().__init__()

    def read(self, escape: str) -> str:
        return self._table[escape]
