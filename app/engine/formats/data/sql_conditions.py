"""Tells whether a table's CHECK would judge a changed value as it judged the old one.

A check is cut at AND and OR. A part that compares one column with constants is worked out for both values.
Of any other part only the server can tell, so the value must stay what it was.
"""

import operator
import re
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from mojiscope.engine.formats.data.sql_schema import WORD, unquoted
from mojiscope.engine.formats.data.sql_tokens import FLAGS

STRING = "\0{}\0".format
"""In an expression, it stands for the string with this number."""
_CAST = re.compile(
    r'::[\w."]++(?: varying| precision)?(?:\(\d+\))?(?:\[\])?|\b_\w+\s*(?=\0)|\bE(?=\0)', FLAGS
)
_TOKEN = re.compile(rf"\0\d+\0|(?:{WORD.pattern})(?:\s*\()?|[<>=!~*]+|[^\s(),\[\]]")
_FUNCTIONS: dict[str, Callable[[str], Any]] = {
    "lower": str.lower, "lcase": str.lower, "upper": str.upper, "ucase": str.upper,
    "trim": lambda text: text.strip(" "), "btrim": lambda text: text.strip(" "),
    "ltrim": lambda text: text.lstrip(" "), "rtrim": lambda text: text.rstrip(" "),
    "length": len, "char_length": len, "character_length": len,
}  # fmt: skip
_COMPARISONS = {
    "=": operator.eq, "==": operator.eq, "<>": operator.eq, "!=": operator.eq, "in": operator.eq,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_LIKE, _REGULAR = ("like", "ilike", "~~", "~~*"), ("regexp", "rlike", "~", "~*")
_COLUMN, _CONSTANT = r"@\d+", r"(?:\0\d+\0|\d+)"
_TERM = rf"(?:(?:{'|'.join(_FUNCTIONS)}|octet_length) )*(?:{_COLUMN}|{_CONSTANT})"
# What these tell is the same of any text, or of any JSON, that is repaired.
_BLIND = re.compile(
    rf"{_TERM} is (?:not )?null|(?:json_valid|jsonb?_type(?:of)?|typeof|cardinality|\w*array_length"
    rf"|num_(?:non)?nulls)(?: {_COLUMN})+"
)
_NOISE = re.compile(r"\b(?:not|any|all|array|both from|both) |!(?=~)")
_RANGE = re.compile(rf"({_TERM}) between (\d+) and (\d+)")
_SEPARATOR = re.compile(r"\b(?:and|or|xor|case|when|then|else|end)\b")
_SIMPLE = re.compile(rf"({_TERM}) (\S+)((?: {_TERM})+)")
_CLASSES = {"alpha": r"\w", "alnum": r"\w", "digit": r"\d", "space": r"\s", "blank": r" \t"}
_MAY_NEVER_END = re.compile(r"[+*}]\)+[+*{]|\[[:=.]|\[\[")


class Stored(NamedTuple):
    """A value as the server has it."""

    text: str
    size: int
    """In bytes."""
    strings: Sequence[str]
    """Those of its table's checks."""


@dataclass(frozen=True)
class Condition:
    """One part of a check, in words with a space between them. `@0` is the table's first column."""

    words: str
    byte_counts: Collection[str]
    """The functions that count bytes."""

    def judges_alike(self, old: Stored, new: Stored) -> bool:
        with suppress(ValueError, TypeError, re.error):
            return self._outcome(old) == self._outcome(new)
        counts_bytes = any(name in self.byte_counts for name in self.words.split())
        return old.text == new.text and not (counts_bytes and old.size != new.size)

    def _outcome(self, value: Stored) -> Hashable:
        """Raises where only the server can tell."""
        if not (parts := _parts(self.words)):
            raise ValueError
        sign, terms = parts
        left, *rights = (self._worked_out(term, value) for term in terms)
        if sign in _COMPARISONS and (_COMPARISONS[sign] is operator.eq or isinstance(left, int)):
            results = [_COMPARISONS[sign](left, right) for right in rights]
            in_any_case = isinstance(left, str) and left.lower() in map(str.lower, rights)
            return any(results), all(results), in_any_case
        if sign in (">", "<=") and rights == [""]:  # no collation sorts anything before it
            return bool(left)
        if sign not in _LIKE + _REGULAR:
            raise ValueError
        (pattern,) = rights
        pattern = _as_regular(pattern) if sign in _LIKE else _with_classes(pattern)
        # Whether letter case counts may depend on the collation.
        return tuple(bool(re.search(pattern, left, re.DOTALL | case)) for case in (0, re.IGNORECASE))

    def _worked_out(self, term: Sequence[str], value: Stored) -> Any:
        *functions, last = term
        found: Any = value.text
        if last[0] == "\0":
            found = value.strings[int(last[1:-1])]
        elif last[0] != "@":
            found = int(last)
        for name in reversed(functions):
            if name not in self.byte_counts:
                found = _FUNCTIONS[name](found)
            else:  # what trimming takes off is a byte each
                found = value.size - len(value.text) + len(found) if last[0] == "@" else len(found.encode())
        return found


def conditions_in(
    expression: str, columns: Sequence[str], formulas: Mapping[str, str], byte_counts: Collection[str]
) -> Iterator[tuple[str, Condition]]:
    """Each after a column that it looks at. A generated column, with its formula, stands for its sources."""
    words = _NOISE.sub("", _BLIND.sub("0", " ".join(_words(expression, columns, formulas))))
    for part in _SEPARATOR.split(_RANGE.sub(r"\1 >= \2 and \1 <= \3", words)):
        for column in dict.fromkeys(re.findall(_COLUMN, part)):
            yield columns[int(column[1:])], Condition(part.strip(), byte_counts)


def _words(expression: str, columns: Sequence[str], formulas: Mapping[str, str]) -> Iterator[str]:
    for token in _TOKEN.findall(_CAST.sub("", expression)):
        name = unquoted(token).lower()
        if name in formulas:  # each only once, so that a circle ends
            others = {key: formula for key, formula in formulas.items() if key != name}
            yield from _words(formulas[name], columns, others)
        else:
            yield f"@{columns.index(name)}" if name in columns else name.rstrip("( \t\r\n").replace("@", "?")


@lru_cache(maxsize=1 << 10)
def _parts(words: str) -> tuple[str, list[list[str]]] | None:
    """The sign and the terms of a comparison that needs only one column."""
    found = _SIMPLE.fullmatch(words)
    if not found or len({*re.findall(_COLUMN, words)}) > 1:
        return None
    return found[2], [term.split(" ") for term in [found[1], *re.findall(_TERM, found[3])]]


def _as_regular(like: str) -> str:
    """Each piece between two % is taken where it is first found, so that the search never goes back."""
    if "\\" in like:
        raise ValueError
    first, *others = (re.escape(piece).replace("_", ".") for piece in like.split("%"))
    middle = "".join(f"(?>.*?{piece})" for piece in others[:-1])
    return rf"\A{first}{middle}{'.*' + others[-1] if others else ''}\Z"


def _with_classes(pattern: str) -> str:
    pattern = re.sub(r"\[:(\w+):\]", lambda found: _CLASSES.get(found[1], found[0]), pattern)
    if _MAY_NEVER_END.search(pattern):
        raise ValueError
    return pattern
