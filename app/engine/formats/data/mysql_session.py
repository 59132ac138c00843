"""The settings with which a MySQL dump changes how its later statements are read."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.data.sql_statements import State, reread
from mojiscope.engine.formats.data.sql_tokens import FLAGS, NAMES, STRING, Lexer, Quote
from mojiscope.engine.formats.escapes import Escaping, Table
from mojiscope.engine.formats.syntax import Label
from mojiscope.engine.messages import formats as say
from mojiscope.engine.messages.message import Message

DELIMITER = re.compile(r"DELIMITER[ \t]+\S", FLAGS)
BE_STRICT = "/*!40101 SET SQL_MODE=CONCAT(@@SQL_MODE,',STRICT_ALL_TABLES') */;"
# In place of the character set of a table that the dump does not define. Each is a way in which a server
# would store `?` for a letter that the table lacks, or nothing for a member that its enum lacks, and go on.
LENIENT, MAYBE_LENIENT, IGNORING = (Label(f"({way})", False) for way in ("lenient", "unsaid", "ignoring"))
LENIENCIES = frozenset({LENIENT, MAYBE_LENIENT, IGNORING})

_SET = re.compile(r"\s*(?:/\*M?!\d*\s*)?SET\s", FLAGS)
_VARIABLE = r"(?:(?<![@\w.])|(?<=@@)|(?<=@@session\.))"
_CLIENT = re.compile(
    rf"\bSET\s+(?:NAMES|CHARACTER\s+SET|CHARSET)\s|{_VARIABLE}character_set_client\s*=\s*'?(\w*)", FLAGS
)
_MODE = re.compile(rf"""{_VARIABLE}sql_mode\s*=\s*(?:(@\w)|(CONCAT\([^'"]*)?['"]?([\w,]*))""", FLAGS)
_BACKSLASHED = {
    "\\'": "'", '\\"': '"', "\\\\": "\\", "\\n": "\n", "\\r": "\r", "\\t": "\t", "\\0": "\0", "\\Z": "\x1a",
    "\\b": "\b",
}  # fmt: skip
_WITH_BACKSLASHES = [Quote(sign, Table(_BACKSLASHED | {2 * sign: sign}), True) for sign in "'\""]


class Session(NamedTuple):
    client: str = ""
    """The character set of the statements, while it is set apart from that of the connection."""
    mode: str | None = None
    """None for the server's own."""
    earlier_mode: str | None = None
    delimiter: str = ";"
    leniencies: frozenset[Label] = frozenset()
    """Those that rows have met since the mode was set."""

    @property
    def has_backslashes(self) -> bool:
        return "NO_BACKSLASH_ESCAPES" not in (self.mode or "")

    def after(self, statement: str) -> "Session":
        """A setting that is taken from a variable is taken to go back to what it was."""
        if not _SET.match(statement):
            return self
        client, mode = _CLIENT.search(statement), _MODE.search(statement)
        session = self._replace(client=client[1] or "") if client else self
        if not mode:
            return session
        if mode[1]:
            return session._replace(mode=self.earlier_mode, leniencies=frozenset())
        kept = (self.mode or "") if mode[2] else ""  # CONCAT adds to the mode
        new = kept + mode[3].upper()
        return session._replace(mode=new, earlier_mode=self.mode, leniencies=frozenset())

    def leniency(self, insert: str) -> Label | None:
        if re.match(r"\w+\s+(?:\w+\s+)?IGNORE\s", insert, FLAGS):
            return IGNORING
        if self.delimiter != ";" or re.search("STRICT_ALL_TABLES|TRADITIONAL", self.mode or ""):
            return None
        return MAYBE_LENIENT if self.mode is None else LENIENT


class InCharset(Escaping):
    """Text that the server reads in another character set than the rest of the dump."""

    rewrites = True

    def __init__(self, encoding: Encoding) -> None:
        super().__init__()
        self._encoding = encoding

    @staticmethod
    @cache
    def of(encoding: Encoding) -> "InCharset":
        return InCharset(encoding)

    def unescape(self, raw: str) -> str:
        return reread(raw, self._encoding)

    def flaw(self, raw: str) -> Message | None:
        return None if raw.isascii() else say.IN_ANOTHER_CHARSET

    def rewrite(self, raw: str, value: str) -> str:
        return value


def of(state: State) -> Session:
    return state.settings or _AT_FIRST


def sets_mode(statement: str) -> bool:
    return bool(_SET.match(statement) and _MODE.search(statement) and not _CLIENT.search(statement))


@lru_cache(maxsize=32)
def lexer(has_backslashes: bool, delimiter: str, has_pairs: bool) -> Lexer:
    quotes = (*_WITH_BACKSLASHES, NAMES[1]) if has_backslashes else (STRING, *NAMES)
    return Lexer(quotes, r"--(?=\s)|#", r"/\*(?!M?!)", delimiter, has_pairs=has_pairs)


_AT_FIRST = Session()
