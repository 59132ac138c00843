"""Reads a copy back as it is written: it must have the original's structure, and the decided values."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from itertools import compress, count, zip_longest
from operator import ne
from typing import Literal

from mojiscope.engine.charsets.encoding import Encoding, with_replacements
from mojiscope.engine.fields.columns import readable_name
from mojiscope.engine.formats.data.sql import Sql
from mojiscope.engine.formats.syntax import KEYS, Group, Page, signs_of
from mojiscope.engine.messages import exports, formats
from mojiscope.engine.output.dump_checks import DumpCheck
from mojiscope.engine.output.key_check import KeyCheck
from mojiscope.engine.output.libraries import READERS
from mojiscope.engine.output.read_back import Checked, ReadBackError
from mojiscope.engine.output.readers import Contents, MalformedError, PastLimitError, Reader, line_at
from mojiscope.engine.output.stretches import Piece
from mojiscope.engine.text.layout import Decided, Layout
from mojiscope.engine.text.pieces import shared_start

_LONGEST_FOR_A_LIBRARY, _READ_IN_FULL = 4 << 20, 1 << 18
_MOST_COLUMNS, _LONGEST_SHOWN = 1000, 60


class ReadBack:
    """Compares a copy with its original, piece by piece."""

    def __init__(
        self,
        layout: Layout,
        pages: Iterable[Page],
        target: Encoding,
        as_compared: Callable[[str], str],
        checked: Checked,
        may_merge_keys: bool,
    ) -> None:
        """`pages` are the original's. `as_compared` takes out of a value whatever the options may change.

        Repairs that would merge keys are never made, but the user's text or a stand-in may.
        """
        self._keys = KeyCheck(layout.syntax) if may_merge_keys else None
        self._layout, self._as_compared, self._checked = layout, as_compared, checked
        syntax, self._lines_above, self._groups = layout.syntax, 0, set[Group]()
        library = next((READERS[kind] for kind in type(syntax).__mro__ if kind in READERS), None)
        self._own, self._size_read = Reader(syntax), 0
        self._is_last_counted = False
        """Of the values so far. It may go on in the next piece."""
        self._libraries = (library(syntax), library(syntax)) if library else None
        self._dump = DumpCheck(syntax, layout, target, pages) if isinstance(syntax, Sql) else None

    def compare(self, piece: Piece, copy: str) -> None:
        """Raises `ReadBackError`."""
        before, after = piece.before, piece.before._replace(text=copy)
        continued = self._layout.syntax.continued(before)
        was_counted = self._is_last_counted and bool(continued)
        self._is_last_counted = was_counted and continued == len(before.text)
        if self._dump:
            self._dump.note_definitions(before, after)
        if before.text == copy:
            if self._dump and self._dump.minds(before):
                self._check_dump(self._own, same := self._own.read(before), same, [])
            self._by_library("pass_over", before, after)
        elif pair := self._skimmed_dump(before, copy):
            changed = self._changed(self._own, *pair)
            self._check_dump(self._own, *pair, changed)
            self._count(self._own, pair[1], changed)
        elif self._may_skim(piece, copy) and (found := self._by_library("skim", before, after)):
            reader, old, new = found
            self._count(reader, new, self._changed(reader, old, new))
        else:
            self._size_read += len(copy)
            has_same_signs = signs_of(before.text) == signs_of(copy)
            found = self._by_library(
                "read", *self._narrowed(before, after) if has_same_signs else (before, after)
            )
            reader, old, new = found or (self._own, self._own.read(before), self._own.read(after))
            changed = self._changed(reader, old, new)
            if decided := self._decided(piece, copy, has_same_signs):
                self._check_values(reader, old, new, changed, decided, (before, after))
            if not self._keys and any(new.columns[index] == KEYS for index in changed):
                self._check_keys(KeyCheck(self._layout.syntax), before, after)
            self._check_dump(reader, old, new, changed)
            self._count(reader, new, changed[1:] if was_counted and changed[:1] == [0] else changed)
            self._is_last_counted |= changed[-1:] == [len(new.values) - 1]
        if self._keys:
            self._check_keys(self._keys, before, after)
        self._lines_above += line_at(before.text, len(before.text)) - 1

    def _narrowed(self, before: Page, after: Page) -> tuple[Page, Page]:
        if not self._libraries or self._size_read <= _READ_IN_FULL:
            return before, after
        old, new = self._libraries[0].without_same_rows(before.text, after.text)
        return before._replace(text=old), after._replace(text=new)

    def _skimmed_dump(self, before: Page, copy: str) -> tuple[Contents, Contents] | None:
        if not self._dump or self._size_read <= _READ_IN_FULL or signs_of(before.text) != signs_of(copy):
            return None
        return self._dump.skim(before, copy)

    def _may_skim(self, piece: Piece, copy: str) -> bool:
        """With the same ASCII, it has the same tags and escapes. Otherwise its texts must be as decided."""
        if not (self._libraries and self._libraries[0].can_skim and self._size_read > _READ_IN_FULL):
            return False
        if signs_of(piece.before.text) == signs_of(copy):
            return True
        texts = self._libraries[0].changed_texts(piece.before.text, copy)
        return bool(texts and piece.decided and piece.decided.changes.issuperset(texts))

    def _by_library(
        self, way: Literal["read", "skim", "pass_over"], before: Page, after: Page
    ) -> tuple[Reader, Contents, Contents] | None:
        """None where there is none that can read the original."""
        if not self._libraries:
            return None
        first, second = self._libraries
        with suppress(MalformedError, PastLimitError):
            if len(before.text) <= _LONGEST_FOR_A_LIBRARY:
                old = getattr(first, way)(before)
                try:
                    return second, old, getattr(second, way)(after)
                except MalformedError as error:
                    reason = exports.MALFORMED(reader=second.name, cause=error)
                    raise ReadBackError(self._line(error.line), reason) from error
        if first.is_stateful:
            self._libraries = None
        return None

    def _check_values(
        self,
        reader: Reader,
        old: Contents,
        new: Contents,
        changed: list[int],
        decided: Decided,
        pages: tuple[Page, Page],
    ) -> None:
        index = self._unexplained(reader, old, new, changed, decided)
        if index is None:
            return
        # A library may part or join values otherwise than the syntax by which they were decided.
        own_old, own_new = map(self._own.read, pages)
        own_changed = self._changed(self._own, own_old, own_new)
        if self._unexplained(self._own, own_old, own_new, own_changed, decided) is not None:
            raise ReadBackError(
                self._place(reader, old, index), _other_value(old.values[index], new.values[index])
            )

    def _changed(self, reader: Reader, old: Contents, new: Contents) -> list[int]:
        if old.shapes != new.shapes:
            pairs = zip_longest(old.shapes, new.shapes, fillvalue=self)
            index = next(at for at, (ours, theirs) in enumerate(pairs) if ours != theirs)
            if reader is not self._own or len(old.shapes) != len(new.shapes):
                index = max(0, index - 1)  # the value that broke it is the one before
            place = self._place(reader, old, index) if old.values else self._line(1)
            raise ReadBackError(place, exports.OTHER_STRUCTURE(format=self._layout.syntax.title()))
        return list(compress(count(), map(ne, old.values, new.values)))

    def _decided(self, piece: Piece, copy: str, has_same_signs: bool) -> Decided | None:
        """None where there is nothing to compare: the text that was decided is the values themselves."""
        decided, before = piece.decided, piece.before
        if decided and (decided.is_whole or copy == piece.text):
            is_literal = not (decided.is_whole or decided.changes) and has_same_signs
            return None if is_literal else decided
        old, new = self._own.read(before).values, self._own.read(before._replace(text=piece.text)).values
        return Decided(set(zip(old, new, strict=True)), True) if len(old) == len(new) else None

    def _unexplained(
        self, reader: Reader, old: Contents, new: Contents, changed: list[int], decided: Decided
    ) -> int | None:
        """The first value that changes with no decision. Raises for one that is not as it was decided."""

        @cache
        def by_old() -> dict[str, list[str]]:
            found = defaultdict(list)
            for before, after in decided.changes:
                found[before].append(after)
            return found

        unexplained = None
        for index in changed:
            before, after = old.values[index], new.values[index]
            if (before, after) in decided.changes or (
                not decided.is_whole and signs_of(before) == signs_of(after)
            ):
                continue
            wanted = by_old().get(before, [])
            if self._as_compared(after) not in map(self._as_compared, [*wanted, before]):
                if wanted:
                    reason = _other_value(wanted[0], after)
                    raise ReadBackError(self._place(reader, old, index), reason)
                unexplained = index if unexplained is None else unexplained
        return unexplained

    def _check_keys(self, keys: KeyCheck, before: Page, after: Page) -> None:
        if merged := keys.merged(before, after):
            place, key = merged
            reason = exports.KEYS_MERGED(key=with_replacements(key[:_LONGEST_SHOWN]))
            raise ReadBackError(self._line(line_at(after.text, place)), reason)

    def _check_dump(self, reader: Reader, old: Contents, new: Contents, changed: list[int]) -> None:
        if self._dump and (fault := next(self._dump.faults(old, new, changed), None)):
            raise ReadBackError(self._place(reader, old, fault[0]), fault[1])

    def _count(self, reader: Reader, new: Contents, changed: list[int]) -> None:
        checked = self._checked
        checked.values += len(changed)
        if checked.reader in (None, Reader.name):
            checked.reader = reader.name
        for group in map(reader.group, dict.fromkeys(map(new.columns.__getitem__, changed))):
            if not group.is_loose and group not in self._groups and len(self._groups) < _MOST_COLUMNS:
                self._groups.add(group)
                name = readable_name(group, self._layout) or str(group.column + 1)
                if (name := ".".join(filter(None, [group.table, name]))) not in checked.columns:
                    checked.columns.append(name)

    def _place(self, reader: Reader, old: Contents, index: int) -> str:
        line, group = self._line(old.line_of(index)), reader.group(old.columns[index])
        if group.is_loose:
            return line
        return (
            f"{line}, {self._layout.syntax.name_of(group._replace(name=readable_name(group, self._layout)))}"
        )

    def _line(self, in_piece: int) -> str:
        return formats.AT_LINE(line=self._lines_above + in_piece)


def _other_value(wanted: str, found: str) -> str:
    """Both are shown from just before they differ."""
    start = max(0, shared_start(wanted, found) - _LONGEST_SHOWN // 3)
    wanted, found = (with_replacements(text[start : start + _LONGEST_SHOWN]) for text in (wanted, found))
    return exports.OTHER_VALUE(wanted=wanted, found=found)
