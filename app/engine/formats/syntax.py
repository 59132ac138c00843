"""What a file format must tell the engine, so that text is repaired inside it: where its values are."""

import re
from collections.abc import Callable, Collection, Generator, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self

from mojiscope.engine.formats.escapes import Escaping
from mojiscope.engine.formats.scopes import Scopes
from mojiscope.engine.formats.serialized import has_counted_strings
from mojiscope.engine.messages import formats as say
from mojiscope.engine.messages.message import Message

PAGE = 4096
LONGEST_PAGE = 32 << 20
_MAY_HIDE_TEXT = re.compile(r"\\[ux]|&(?!amp;(?![#\w])|[lg]t;)[#\w]|%[cC]3|\?")


class NotParsedError(ValueError):
    """The message is the cause, as the end of a sentence."""

    def __init__(self, cause: str, is_text: bool = False) -> None:
        """`is_text` if the format was broken by the very damage that a repair as plain text undoes."""
        super().__init__(cause)
        self.is_text = is_text


class Role(IntEnum):
    TEXT = 0
    BINARY = 1
    LABEL = 2
    """The name of a character set."""


class Label(NamedTuple):
    charset: str
    is_connection: bool
    """Whether it tells how the file is read. Otherwise it tells how the values are stored."""


class Group(NamedTuple):
    """Values that probably share their history: a column, or those of one JSON key."""

    name: str = ""
    table: str = ""
    column: int = -1
    role: Role = Role.TEXT
    labels: tuple[Label, ...] = ()
    """The declarations that must be true of its values."""

    @property
    def is_loose(self) -> bool:
        return not self.name and self.column < 0


LOOSE = Group()
KEYS = Group(table="keys")
"""The keys of a format that has keys and values."""
SHOWN = Group(table="shown")
"""The text between a web page's tags, which is all that a font draws."""


class Field(NamedTuple):
    start: int
    end: int
    group: Group
    escapings: tuple[Escaping, ...]
    """The outermost first."""


class Page(NamedTuple):
    """Text that starts and ends outside any value, but for a very long string of JSON."""

    text: str
    state: Any = None
    """What its syntax must know of all that came before."""


Key = tuple[Hashable, tuple[tuple[Group, str], ...]]
"""A scope, and values that no other key in that scope may have."""
ScopedKey = tuple[int, int, str]
"""The number of its scope, its place in the page, and its text."""


class Relabelling(NamedTuple):
    charsets: Collection[str]
    """Those in which values are no longer stored."""
    repaired: Callable[[Group, str], str]
    scopes_with_twins: Callable[[], Collection[Any]]
    """Those in which two keys are the same, as compared."""


@dataclass(frozen=True)
class Syntax:
    """A new one overrides `recognised` and `fields`, and joins `known.SYNTAXES`."""

    title: ClassVar[Message] = say.TEXT
    is_unicode: ClassVar[bool] = False
    """Whether its reader hands the values on as Unicode, whatever the file is in."""
    has_context: ClassVar[bool] = True
    """Whether the text between values helps to judge them."""
    needs_fields: ClassVar[bool] = False
    """Whether it may need edits though all its values read well."""
    inner_key: ClassVar[bytes] = b'":'
    """How a key of JSON inside a value ends."""
    contradiction: ClassVar[re.Pattern[str] | None] = None
    """Shows that the file breaks the format's rules for escapes, so that it is better taken as text."""

    skips_plain: bool = field(default=True, kw_only=True)
    """Whether `fields` leaves out the values that can hold no damage."""

    @classmethod
    def recognised(cls, head: str, suffix: str) -> "Syntax | None":
        """`suffix` is the file name's, in lower case, and is empty for a pipe."""
        raise NotImplementedError

    @property
    def structure(self) -> str:
        """The signs that give it its shape."""
        return ""

    @property
    def unit(self) -> str:
        """Matches the least text after which a page may end, which it does with a separator."""
        return r"[^\r\n]{0,4096}+(?:\r\n|\n|\r(?=[^\n]))|[^\r\n]{2048}[^\r\n ]*+[ \n]"

    @property
    def declared(self) -> str | None:
        """The label of the encoding that it says it is in."""
        return None

    def precedes_decoding(self, blocks: Iterable[bytes]) -> bool:
        """Whether these bytes are no text in any one encoding until the values are taken out of them."""
        return False

    def hides_text(self, blocks: Iterable[bytes]) -> bool:
        """Whether they hold escapes that only this syntax knows, or JSON's keys inside a value."""
        inner_key = re.compile(rb'[\x80-\xff][^"\x80-\xff]{0,100}?"?' + re.escape(self.inner_key))
        return any(self.inner_key in block and inner_key.search(block) for block in blocks)

    @property
    def with_all_fields(self) -> Self:
        return replace(self, skips_plain=False)

    def shape_of(self, raw: str) -> Hashable:
        """Any structure inside a field, which no copy may change."""
        return None

    def ragged_rows(self, text: str) -> int:
        """How many of these have too many values or too few."""
        return 0

    def skips(self, raw: str) -> bool:
        """Whether `fields` may leave out any value in this text."""
        return self.skips_plain and is_plain(raw)

    def skipper(self, page: Page) -> Callable[[str], bool]:
        """`skips` for the parts of this page. Most pages allow a much quicker test."""
        return str.isascii if self.skips_plain and not _may_hide_text(page.text) else self.skips

    def fields(self, page: Page) -> Iterable[Field]:
        """In order, less those that it `skips`. Text between them is repaired as it is."""
        return ()

    def cuts(self, text: str, state: Any) -> Iterator[tuple[int, Any]]:
        """Where pages end, each with the state there. More text may follow this."""
        return self.cuts_from(text, 0)

    def cuts_from(self, text: str, place: int) -> Iterator[tuple[int, Any]]:
        """Those after a `unit`."""
        one, many = _unit_patterns(self.unit)
        while found := many.match(text, place, place + PAGE) or one.match(text, place):
            place = found.end()
            yield place, None

    def is_in_a_value(self, state: Any) -> bool:
        """Whether a page with this state starts inside one, which is too long for a page."""
        return False

    def continued(self, page: Page) -> int:
        """How much of it goes on with a value of the page before."""
        return 0

    def keys(self, pages: Callable[[], Iterable[Page]], groups: Collection[Group]) -> Iterable[Key]:
        """Those that have a value in one of `groups`."""
        scopes = Scopes()
        for page in pages() if KEYS in groups else ():
            yield from ((scope, ((KEYS, key),)) for scope, _, key in self.scoped_keys(page, scopes))

    def scoped_keys(self, page: Page, scopes: Scopes) -> Iterable[ScopedKey]:
        """Its `KEYS`, less those that it `skips`. It takes `scopes` on to the end of the page."""
        return ()

    def as_compared(self, scope: Any, key: Sequence[str]) -> Hashable:
        return tuple(key)

    def may_be_key(self, group: Group) -> bool:
        """Or refer to one."""
        return False

    def has_labels(self, page: Page) -> bool:
        return False

    def false_labels(self, labels: tuple[Label, ...], text: str, before: str) -> Iterable[Label]:
        """Those that would garble `text`, if it were written in UTF-8 in place of `before`."""
        return ()

    def relabelled(self, name: str) -> str:
        return name

    def remarks(self, declared: Collection[Label], false: Collection[Label]) -> list[str]:
        """What people are told of its labels."""
        return []

    def obstacles(self, pages: Iterable[Page], relabelling: Relabelling) -> Iterable[str]:
        """Why the copy would not load whole, once relabelled."""
        return ()

    def name_of(self, group: Group) -> str:
        """For people."""
        return say.ELSEWHERE() if group.is_loose else say.IN_COLUMN(name=group.name or group.column + 1)


def is_plain(raw: str) -> bool:
    """Whether it can hold no damage, and no length that other line ends would make false."""
    return raw.isascii() and not _may_hide_text(raw)


def signs_of(text: str) -> tuple[bytes, int]:
    """All of it that can matter to a format: its ASCII, and the two characters that XML cannot hold."""
    return text.encode("ascii", "ignore"), sum(text.count(sign) for sign in "\ufffe\uffff" if sign in text)


def _may_hide_text(raw: str) -> bool:
    if _MAY_HIDE_TEXT.search(raw):
        return True
    return ':"' in raw and ("\n" in raw or "\r" in raw) and has_counted_strings(raw)


def cut_into_pages(texts: Iterable[str], syntax: Syntax) -> Iterator[Page]:
    waiting, state, size, enough = list[str](), None, 0, 0
    for text in texts:
        waiting.append(text)
        if (size := size + len(text)) >= enough:  # or a very long value would be scanned again and again
            rest, state = yield from _whole_pages(waiting, state, syntax)
            waiting, size, enough = [rest], len(rest), min(2 * len(rest), LONGEST_PAGE)
            if size >= LONGEST_PAGE:
                raise NotParsedError(say.VALUE_TOO_LONG(mebibytes=LONGEST_PAGE >> 20))
    last = yield from _whole_pages(waiting, state, syntax)
    if last.text:
        yield last


def _whole_pages(waiting: list[str], state: Any, syntax: Syntax) -> Generator[Page, None, Page]:
    """Returns what remains. It empties `waiting`, which would be a second copy of a very long value."""
    text, done = "".join(waiting), 0
    waiting.clear()
    for cut, following in syntax.cuts(text, state):
        yield Page(text[done:cut], state)
        done, state = cut, following
    return Page(text[done:], state)


@lru_cache(maxsize=32)
def _unit_patterns(unit: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(unit, re.DOTALL), re.compile(f"(?:{unit})++", re.DOTALL)
