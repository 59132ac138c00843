"""JSON and JSON Lines. Comments and a missing end do no harm."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from mojiscope.engine.formats.escapes import BACKSLASHES
from mojiscope.engine.formats.scopes import Scopes
from mojiscope.engine.formats.syntax import KEYS, LOOSE, Field, Group, Page, ScopedKey, Syntax
from mojiscope.engine.messages import formats as say

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".geojson", ".har", ".ipynb")
_INSIDE = r'(?:[^"\\\n]++|\\.)*+'
STARTS_AS_JSON = re.compile(
    rf'\s*(?:\[\s*)*(?:\{{\s*(?:"{_INSIDE}"\s*:|\}})|(?<=[\[\s])(?:"{_INSIDE}"|-?\d[\d.]*)\s*[,\]])'
)
_ONE_STRING = re.compile(rf'\s*"{_INSIDE}"\s*')
_STRING = re.compile(rf'"({_INSIDE})"?(\s*+:[\s\[]*+)?')
_STRING_OR_BRACE = re.compile(rf"{_STRING.pattern}|[{{}}]")
_GOING_ON = re.compile(_INSIDE)
_LONGEST_WHOLE, _STRETCH = 1 << 20, 1 << 16
_BEFORE_AN_OBJECT = re.compile(r'[ ,](?=\{(?: |\\[nrt])*+\\"[\w-]++\\":)')
"""In JSON inside a string, so that each piece starts as JSON too."""
_BEFORE_A_WORD = re.compile(r"[ ,](?=[A-Za-z]|[^\x00-\x7f]|\\u)")
_IN_BRACKETS = re.compile(r'\s*+[\[{][\s\[{]*+"')
_COUNTED = re.compile(r":\d+:(?:\\|&quot;)")
_FOREIGN_KEY = re.compile(r'(?:[^\x00-\x7f]|\\u)[^"]{0,100}+"\s*:')


@dataclass(frozen=True)
class Json(Syntax):
    """A very long string lies on several pages. The state of one that starts inside it is its group."""

    title = say.JSON
    is_unicode = True
    inner_key = b'\\":'
    # Shift_JIS that was misread after it was written as JSON has backslashes that are halves of characters.
    contradiction = re.compile(r'\\(?<=[^\x00-\x7f]\\)(?:[^\\/bfnrtu"]|"(?: ?[,:] ?"|[\]}]*,?\r?$))', re.M)

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        is_json = (
            suffix in _SUFFIXES
            or STARTS_AS_JSON.match(head)
            or ("\\" in head and _ONE_STRING.fullmatch(head))
        )
        return cls() if is_json else None

    @property
    def structure(self) -> str:
        return '"\\'

    @property
    def unit(self) -> str:
        return rf'(?:[^",\n]++|"{_INSIDE}(?:"|\\?(?=\n)))*+[,\n]'

    def cuts(self, text: str, state: Any) -> Iterator[tuple[int, Any]]:
        done = self.outside(Page(text, state))
        for cut, _ in self.cuts_from(text, done):
            yield from _cuts_in_strings(text, done, cut)
            yield (done := cut), None
        yield from _cuts_in_strings(text, done, len(text))

    def is_in_a_value(self, state: Any) -> bool:
        return state is not None

    def continued(self, page: Page) -> int:
        return found.end() if page.state and (found := _GOING_ON.match(page.text)) else 0

    def outside(self, page: Page) -> int:
        """The first place that is in no string of an earlier page."""
        return self.continued(page) + len('"') if page.state else 0

    def fields(self, page: Page) -> Iterator[Field]:
        if self.skips(page.text):
            return
        key, value_at, skips, start = "", -1, self.skipper(page), self.outside(page)
        if start and not skips(page.text[: start - 1]):
            yield Field(0, start - 1, page.state, (BACKSLASHES,))
        for string in _STRING.finditer(page.text, start):
            raw, colon = string.groups()
            if not skips(raw):
                group = KEYS if colon else (_group(key) if string.start() == value_at else LOOSE)
                yield Field(*string.span(1), group, (BACKSLASHES,))
            if colon:
                key, value_at = raw, string.end()
            elif string.start() == value_at and page.text.startswith(",", string.end()):
                value_at = page.text.find('"', string.end())  # the next item of a list

    def scoped_keys(self, page: Page, scopes: Scopes) -> Iterator[ScopedKey]:
        for token in _STRING_OR_BRACE.finditer(page.text, self.outside(page)):
            if token[0] == "{":
                scopes.open()
            elif token[0] == "}":
                scopes.close()
            elif token[2] and not self.skips(token[1]):
                yield scopes.current, token.start(1), BACKSLASHES.unescape(token[1])

    def may_be_key(self, group: Group) -> bool:
        return group == KEYS

    def name_of(self, group: Group) -> str:
        if group.is_loose:
            return say.IN_KEYS() if group == KEYS else say.ELSEWHERE()
        return say.IN_KEY(name=group.name)


def keys_that_merge(before: str, repaired: Callable[[], str]) -> list[tuple[int, int]]:
    """The spans of those that differ from another of their object, and would no longer."""
    if not _FOREIGN_KEY.search(before):
        return []
    olds, news = (Json(skips_plain=False).scoped_keys(Page(text), Scopes()) for text in (before, repaired()))
    twins = defaultdict[tuple[int, str], dict[str, int]](dict)
    for (scope, start, old), (_, _, new) in zip(olds, news, strict=False):
        twins[scope, new][old] = start
    starts = sorted(start for keys in twins.values() if len(keys) > 1 for start in keys.values())
    return [key.span(1) for start in starts if (key := _STRING.match(before, start - 1))]


def _cuts_in_strings(text: str, start: int, end: int) -> Iterator[tuple[int, Group]]:
    """A string is cut only once it is seen whole, since what it holds tells where it may be."""
    key = None
    for string in _STRING.finditer(text, start, end) if end - start > _LONGEST_WHOLE else ():
        place, last = string.span(1)
        if last - place > _LONGEST_WHOLE and text.startswith('"', last) and not string[2]:
            group = _group(key[1]) if key and key.end() == string.start() else LOOSE
            pattern = _cut_for(text, place, last)
            while pattern and (cut := pattern.search(text, place + _STRETCH, last)):
                yield (place := cut.end()), group
        key = string if string[2] else None


def _cut_for(text: str, start: int, end: int) -> re.Pattern[str] | None:
    """None for a string with PHP's lengths, or with keys that a repair might merge."""
    if _COUNTED.search(text, start, end):
        return None
    head = BACKSLASHES.unescape(text[start : start + _STRETCH])
    if not (STARTS_AS_JSON.match(head) or _IN_BRACKETS.match(head)):
        return _BEFORE_A_WORD
    return None if _FOREIGN_KEY.search(text, start, end) else _BEFORE_AN_OBJECT


@lru_cache(maxsize=1 << 12)
def _group(key: str) -> Group:
    return Group(BACKSLASHES.unescape(key))
