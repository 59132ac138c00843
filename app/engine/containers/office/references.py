"""Keeps formulas working when a name, or a text that they quote, is repaired.

A name changes everywhere or nowhere. Where a formula may take one from a cell, that holds for the cell too.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mojiscope.engine.containers.office.quoted import CellTexts, folded
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError

_NAME = r"""[^\x00-\x20"#$%&'()*+,\-/:;<=>@\[\]^{}!]++"""
_STRING, _QUOTED = r'"(?P<string>(?:[^"]|"")*+)"', r"'(?P<quoted>(?:[^']|'')++)'"
_COLUMN = r"\[((?:'.|[^\[\]'])*+)\]"
_COLUMNS = rf"\[(?:{_COLUMN}|'.|[^\[\]'])*+\]"
# Beside a keyword or another column, a simple name needs no brackets of its own: [[#This Row],Price].
_COLUMN_OR_BARE = re.compile(rf"{_COLUMN}|(?![ @])((?:'.|[^\[\]',:])+)(?<! )")
_IN_ANOTHER_BOOK = rf"(?:\[[1-9]\d*\](?:{_NAME})?|'\[[1-9](?:[^']|'')++')!(?:{_NAME}(?:{_COLUMNS})?)?"
_EXCEL = re.compile(
    rf"{_STRING}|{_IN_ANOTHER_BOOK}|{_QUOTED}!|(?P<table>{_NAME})?(?P<columns>{_COLUMNS})"
    rf"|(?P<bare>{_NAME}(?::{_NAME})?)!|(?P<name>{_NAME})"
)
_OPEN = re.compile(
    rf"""{_STRING}|'(?:[^']|'')++'#[^\]]*+|(?:{_QUOTED}|(?P<bare>[^\s.\[\]$:'#(;"]++))(?=\.[$\w])"""
)
_OPEN_NAME = re.compile(rf"{_STRING}|{_QUOTED}(?:#\$*+(?:'[^']*+')?(?:{_NAME})?)?|(?P<name>{_NAME})")
_NAME_AS_TEXT = re.compile(r"(#|[^#]*\.)([^#.]+)")
_PIVOT = re.compile(rf"{_QUOTED}|{_NAME}")
_NOT_IN_A_SHEETS_NAME = re.compile(r"[\[\]:*?/\\\x00-\x1f]|^'|'$")
_DEFINED_NAME = re.compile(r"(?![\d.?])(?:[\w.\\?]|[\u0300-\u1fff])+")
_AFTER_A_NAME = re.compile(r"'?(?:[!\[\]]|\.\$?[a-z]+\$?\d)")
_LONGEST_NAME = 31
BY_TEXT = re.compile("INDIRECT|HYPERLINK")
"""The functions that take a reference as text."""


class Names:
    """Old and new names of one kind, whose letter case does not count."""

    def __init__(self, pairs: Mapping[str, str]) -> None:
        self.pairs = pairs
        self.changed = {folded(old): new for old, new in pairs.items() if old != new}

    def __call__(self, old: str) -> str:
        return self.pairs.get(old) or self.changed.get(folded(old), old)


@dataclass
class Kept:
    """What one look at the workbook has shown, for the next."""

    names: set[str] = field(default_factory=set)
    """Folded."""
    texts: set[str] = field(default_factory=set)
    watched: set[str] = field(default_factory=set)
    """The texts in ASCII that change in some cell. No others of those are worth noting."""

    def __len__(self) -> int:
        return len(self.names) + len(self.texts) + len(self.watched)


@dataclass
class Renames:
    kept: Kept = field(default_factory=Kept)
    sheets: Names = field(default_factory=lambda: Names({}))
    defined: Names = field(default_factory=lambda: Names({}))
    """Tables are among them."""
    columns: dict[str, Names] = field(default_factory=dict)
    """By the folded name of the table."""
    texts: CellTexts = field(default_factory=CellTexts)
    told: list[str] = field(default_factory=list)
    is_by_text: bool = False
    is_used: bool = False

    def name_sheets(self, olds: Sequence[str], news: Sequence[str]) -> None:
        def is_allowed(old: str, new: str) -> bool:
            return len(new) <= max(_LONGEST_NAME, len(old)) and not _NOT_IN_A_SHEETS_NAME.search(new)

        self.sheets = self._named(olds, news, is_allowed)

    def define_names(self, olds: Sequence[str], news: Sequence[str]) -> None:
        """One in ASCII might be taken for a cell or a function."""
        self.defined = self._named(
            olds, news, lambda _, new: bool(_DEFINED_NAME.fullmatch(new)) and not new.isascii()
        )

    def name_columns(self, table: str, olds: Sequence[str], news: Sequence[str]) -> Names:
        return self.columns.setdefault(folded(table), self._named(olds, news, lambda _, new: True))

    def cell_text(self, old: str, new: str) -> str:
        """What a cell gets, of which `new` was decided."""
        return old if old in self.kept.texts else new

    def note_cell(self, old: str, new: str) -> str:
        """The same, for the first look at each cell."""
        if old != new and old in self.kept.texts:
            self._tell(say.TEXT_KEPT(old=old, new=new))
            new = old
        elif old != new and old.isascii():
            self.kept.watched.add(old)
        if not old.isascii() or old in self.kept.watched:
            self.texts.note(old, new)
        return new

    def settle(self) -> None:
        """Once all cells are noted: keeps each name and each cell that holds it, where they would differ."""
        kinds = (self.sheets, self.defined, *self.columns.values()) if self.is_by_text else ()
        names = [(old, new) for kind in kinds for old, new in kind.pairs.items() if not old.isascii()]
        for name, text in _disagreements(names, self.texts) if names else ():
            self.kept.names.add(folded(name))
            self.kept.texts.add(text)
        for old, new in names:
            self.texts.outcomes.setdefault(old, new)

    def name_strings(
        self, repairs: Mapping[str, str], fixed: Collection[str], followed: Callable[[str], str]
    ) -> None:
        """Once settled: for what formulas quote, and no cell may hold. Each that stays garbled is told."""
        self.texts.adopt(repairs, fixed)
        for old, new in repairs.items():
            if old != new and followed(old) == old:
                self._tell(say.TEXT_KEPT(old=old, new=new))

    def in_excel(self, formula: str) -> str:
        may_refer = "!" in formula or '"' in formula or "[" in formula or self.defined.changed
        return self._noted(formula, _EXCEL.sub(self._excel_token, formula)) if may_refer else formula

    def in_open(self, formula: str) -> str:
        return self._noted(formula, _OPEN.sub(self._open_token, formula))

    def in_open_formula(self, formula: str) -> str:
        """Unlike a string, it may hold defined names."""
        named = _OPEN_NAME.sub(self._open_name, formula) if self.defined.changed else formula
        return self._noted(formula, self.in_open(named))

    def excel_string(self, old: str) -> str:
        """INDIRECT and HYPERLINK take references as text."""
        text = self.texts.quoted(old)
        return self.in_excel(text) if "!" in text or "[" in text else text

    def open_string(self, old: str) -> str:
        """There they take both styles."""
        text = self.in_open(self.texts.quoted(old))
        if self.is_by_text and (found := _NAME_AS_TEXT.fullmatch(text)):
            text = found[1] + self.defined(found[2])
        return self.in_excel(text) if "!" in text else text

    def _named(
        self, olds: Sequence[str], news: Sequence[str], is_allowed: Callable[[str, str], bool]
    ) -> Names:
        """A name stays as it was where its repair would be another's, in any letter case."""
        wanted = dict(zip(olds, news, strict=True))
        names = {
            old: new if new and is_allowed(old, new) and folded(old) not in self.kept.names else old
            for old, new in wanted.items()
        }
        while True:
            taken = Counter(new.casefold() for new in names.values())
            twins = [old for old, new in names.items() if old != new and taken[new.casefold()] > 1]
            if not twins:
                break
            names |= {old: old for old in twins}
        for old, new in wanted.items():
            if names[old] != new:
                self._tell(
                    (say.TEXT_KEPT if folded(old) in self.kept.names else say.NAME_KEPT)(old=old, new=new)
                )
        return Names(names)

    def _tell(self, sentence: str) -> None:
        if sentence not in self.told[-1:]:
            self.told.append(sentence)

    def _noted(self, old: str, new: str) -> str:
        self.is_used = self.is_used or old != new
        return new

    def _excel_token(self, token: re.Match[str]) -> str:
        if token["string"] is not None:
            return _in_quotes(self.excel_string(token["string"].replace('""', '"')), '"')
        if token["name"]:
            return self.defined(token["name"])
        if token["columns"]:
            table = token["table"] or ""
            columns = _COLUMN_OR_BARE.sub(lambda found: self._column(table, found), token["columns"])
            return self.defined(table) + columns
        olds = (token["bare"] or token["quoted"] or "").replace("''", "'").split(":")
        is_range = token["bare"] and len(olds) > 1 and folded(olds[0]) not in map(folded, self.sheets.pairs)
        cell = f"{self.defined(olds.pop(0))}:" if is_range else ""
        news = [self.sheets(old) for old in olds]
        if news == olds:
            return token[0]
        is_bare = token["bare"] and all(new.isidentifier() and not new.isascii() for new in news)
        return cell + (":".join(news) if is_bare else _in_quotes(":".join(news), "'")) + "!"

    def _column(self, table: str, found: re.Match[str]) -> str:
        """Inside a table, a formula need not name it."""
        written = found[1] or found[2] or ""
        this_row = "@" if written.startswith("@") else ""
        old = re.sub("'(.)", r"\1", written.removeprefix(this_row))
        tables = [self.columns.get(folded(table), Names({}))] if table else self.columns.values()
        news = {names(old) for names in tables if old in names.pairs or names(old) != old} or {old}
        if len(news) > 1:
            raise ReadBackError(found[0], say.LEADS_ELSEWHERE())
        (new,) = news
        if new == old:
            return found[0]
        if found[2] and new.isalnum():
            return new
        return "[" + this_row + re.sub(r"['#@\[\]]", r"'\g<0>", new) + "]"

    def _open_name(self, token: re.Match[str]) -> str:
        """A dot may be a part of it, or end the name of the sheet that it belongs to."""
        old = token["name"]
        if not old or folded(old) in self.defined.changed:
            return self.defined(token[0])
        sheet, dot, name = old.partition(".")
        return sheet + dot + self.defined(name)

    def _open_token(self, token: re.Match[str]) -> str:
        if token["string"] is not None:
            return _in_quotes(self.open_string(token["string"].replace('""', '"')), '"')
        old = (token["bare"] or token["quoted"] or "").replace("''", "'")
        new = self.sheets(old)
        if new == old:
            return token[0]
        return new if token["bare"] and new.isidentifier() else _in_quotes(new, "'")


def strings_in_excel(formula: str) -> list[str]:
    return [token["string"].replace('""', '"') for token in _EXCEL.finditer(formula) if token["string"]]


def strings_in_open(formula: str) -> list[str]:
    return [token["string"].replace('""', '"') for token in _OPEN.finditer(formula) if token["string"]]


def in_pivot_formula(formula: str, texts: CellTexts) -> str:
    """Its names are those of fields and items."""

    def rename(token: re.Match[str]) -> str:
        old = token["quoted"].replace("''", "'") if token["quoted"] else token[0]
        return token[0] if texts.whole(old) == old else _in_quotes(texts.whole(old), "'")

    return _PIVOT.sub(rename, formula)


def _disagreements(names: Sequence[tuple[str, str]], texts: CellTexts) -> Iterator[tuple[str, str]]:
    """Each name, with a text that is it, a part of it or a reference to it, and would no longer be."""
    pairs = [(old, folded(old), folded(new)) for old, new in names]
    everything = "\0".join(old for _, old, _ in pairs)
    for text, outcome in texts.outcomes.items():
        before, may_refer = folded(text), any(sign in text for sign in "![.")
        if text.isascii() or not (may_refer or before in everything):
            continue
        after, is_split = folded(outcome), text in texts.split
        for name, old, new in pairs:
            if before in old and (before == old or sum(not sign.isascii() for sign in text) > 1):
                agrees = after == new if before == old else after in new
            elif old in before and _AFTER_A_NAME.match(before, before.index(old) + len(old)):
                agrees = new in after
            else:
                continue
            if is_split or not agrees:
                yield name, text


def _in_quotes(text: str, quote: str) -> str:
    return quote + text.replace(quote, quote * 2) + quote
