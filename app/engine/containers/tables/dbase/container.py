"""A dBase table. Its copy is in UTF-8, and has a .cpg file that says so."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.container import ContainerError, Copies, NoRightCopyError, Sister
from mojiscope.engine.containers.spool import span_blocks
from mojiscope.engine.containers.tables.changes import Changes
from mojiscope.engine.containers.tables.container import Tables
from mojiscope.engine.containers.tables.dbase.header import (
    DRIVER_AT,
    LONGEST_NAME,
    LONGEST_RECORD,
    Field,
    Header,
)
from mojiscope.engine.containers.tables.dbase.labels import driver_of, label_of, number_of
from mojiscope.engine.containers.tables.dbase.memos import Memos, as_field, block_in
from mojiscope.engine.containers.tables.dbase.records import Records
from mojiscope.engine.containers.tables.dbase.sisters import INDEXES, MEMOS, in_case_of, sisters_of
from mojiscope.engine.containers.tables.sheet import cell_at
from mojiscope.engine.containers.tables.table import Row, Table
from mojiscope.engine.messages import containers, files
from mojiscope.engine.messages import tables as say
from mojiscope.engine.output.saving import SaveError
from mojiscope.engine.text.source import BLOCK, BytesSource, FileSource, Progress, Source

_DELETED_COLUMN, _LONGEST_LABEL, _WESTERN = "(deleted)", 64, "1252"


class DBase(Tables):
    title, reader, is_transparent = say.DBASE, "mojiscope", True

    def __init__(self, source: FileSource, progress: Progress) -> None:
        super().__init__(source)
        self._path, self._beside = source.path, sisters_of(source.path)
        self._files = {suffix: FileSource(path) for suffix, path in self._beside.items()}
        self._memo_suffix = next((suffix for suffix in MEMOS if suffix in self._files), "")
        self._memo_copy: Source | None = None
        self._kept_as = ""
        self._records = self._records_in(source, self._files.get(self._memo_suffix))
        if self._records.header.is_encrypted:
            raise ContainerError(say.ENCRYPTED(format=self.title()))
        cpg = self._files[".cpg"].read(0, _LONGEST_LABEL) if ".cpg" in self._files else b""
        self._label = label_of(cpg, self._records.header)
        self._table = self._table_of(self._records)
        self.add(self._table, progress)

    def tables_in(self, source: Source) -> list[Table]:
        memos = self._memo_copy or self._files.get(self._memo_suffix)
        return [self._table_of(self._records_in(source, memos))]

    def written(self, copies: Copies, told: list[str], progress: Progress) -> Source:
        """Older programs read a Western table rightly as it is, and the others need only a .cpg."""
        sheet = self._sheets[self._table]
        self._kept_as = sheet.kept_as if copies.get(self.parts[0]) is sheet else ""
        if not self._kept_as:
            return super().written(copies, told, progress)
        if self._kept_as == _WESTERN and not self._label:
            told.append(say.ONLY_LABELLED())
            return self.source
        told.append(say.NAMES_WOULD_NOT_FIT(number=self._kept_as, most=LONGEST_NAME))
        head = self.source.read(0, DRIVER_AT) + bytes([driver_of(self._kept_as)])
        return self._spool.add(chain([head], span_blocks(self.source, len(head), self.source.size)), ".dbf")

    def write(self, changes: Changes, told: list[str], progress: Progress) -> Iterator[bytes]:
        header, memo_file = self._records.header, self._files.get(self._memo_suffix)
        self._check_can_be_written()
        names = self._names(changes)
        widths = self._widths(changes, names)
        size = header.record_size + sum(widths) - sum(field.width for field in header.fields)
        if size > LONGEST_RECORD:
            raise NoRightCopyError(say.RECORD_TOO_LONG(most=LONGEST_RECORD))
        memos = Memos(memo_file, header.version) if memo_file else None
        block = bytearray(header.in_utf8(names, widths, size))
        for _, old, new in changes.all_rows(self._table):
            block += self._record(old, new, widths, memos)
            if len(block) > BLOCK:
                yield bytes(block)
                block.clear()
        yield bytes(block) + self.source.read(self._records.end, self.source.size)
        self._memo_copy = memos.copy() if memos else None
        for field, name, width in zip(header.fields, names, widths, strict=True):
            if width != field.width:
                told.append(say.WIDENED(name=name.decode(), old=field.width, new=width))
        told += [say.INDEX_LEFT(name=path.name) for suffix, path in self._beside.items() if suffix in INDEXES]

    def sisters(self, target: Path, is_changed: bool) -> list[Sister]:
        if target.suffix and target.suffix.lower() != ".dbf":
            raise SaveError(files.WRONG_SUFFIX(path=target, suffix=target.suffix, fitting=".dbf"))
        is_in_utf8 = is_changed and not self._kept_as
        indexes = [suffix for suffix in self._files if suffix in INDEXES and is_in_utf8]
        if indexes and target == self._path:
            raise NoRightCopyError(say.INDEX_IN_PLACE(name=self._beside[indexes[0]].name))
        copies: dict[str, Source] = {}
        if is_changed:
            copies[".cpg"] = BytesSource((self._kept_as or "UTF-8").encode())
        elif self._label and ".cpg" not in self._files and os.path.isfile(self._place_of(".cpg", target)):
            # That of an earlier copy would overrule this one's header.
            copies[".cpg"] = BytesSource(self._label.removeprefix("cp").encode())
        if is_in_utf8 and self._memo_copy:
            copies[self._memo_suffix] = self._memo_copy
        return [
            Sister(self._files.get(suffix), self._place_of(suffix, target), copies.get(suffix))
            for suffix in {**self._files, **copies}
            if suffix not in indexes
        ]

    def _place_of(self, suffix: str, target: Path) -> Path:
        is_as_it_was = suffix in self._beside and target.suffix == self._path.suffix
        spelt = self._beside[suffix].name[-len(suffix) :] if is_as_it_was else in_case_of(target, suffix)
        return target.with_name(target.stem + spelt)

    def _records_in(self, source: Source, memo_file: Source | None) -> Records:
        with self._reading():
            header = Header.of(source)
            return Records(source, header, Memos(memo_file, header.version) if memo_file else None)

    def _table_of(self, records: Records) -> Table:
        def rows() -> Iterator[Row]:
            with self._reading():
                yield from records.rows()

        columns: list[str | bytes] = [field.name for field in records.header.fields]
        if records.has_deleted:
            columns.append(_DELETED_COLUMN)
        return Table(
            self._path.stem,
            columns,
            rows,
            records.header.count,
            label=self._label,
            usual=_WESTERN,
            label_instead=self._label_instead,
            can_rename=True,
        )

    def _label_instead(self, encoding: Encoding) -> str | None:
        """Six Russian letters in a field's name are already too many for UTF-8."""
        header = self._records.header
        sizes = (len(encoding.decode_roughly(field.name).encode()) for field in header.fields)
        return number_of(encoding) if not header.is_level_7 and max(sizes, default=0) > LONGEST_NAME else None

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise self.damaged(error) from error

    def _check_can_be_written(self) -> None:
        header = self._records.header
        if header.is_level_7:
            raise NoRightCopyError(say.LEVEL_7())
        if not self._memo_suffix and any(field.type == "M" for field in header.fields):
            raise NoRightCopyError(say.MEMOS_MISSING(name=self._path.stem))

    def _names(self, changes: Changes) -> list[bytes]:
        new, fields = changes.names(self._table), self._records.header.fields
        names = [new[at].encode() if at in new else field.name for at, field in enumerate(fields)]
        for field, name in zip(fields, names, strict=True):
            if name != field.name and not 0 < len(name) <= LONGEST_NAME:
                raise NoRightCopyError(say.NAME_TOO_LONG(name=name.decode(), most=LONGEST_NAME))
        return names

    def _widths(self, changes: Changes, names: list[bytes]) -> list[int]:
        fields = self._records.header.fields
        widths = [field.width for field in fields]
        for number, _, new in changes.rows(self._table):
            for at, text in new.items():
                if at >= len(fields) or fields[at].type not in "CMV":
                    cell = cell_at(number, at)
                    raise ContainerError(containers.NOT_A_TEXT_CELL(cell=cell, name=self._table.name))
                if fields[at].type == "V":
                    raise NoRightCopyError(say.VARCHAR(name=names[at].decode()))
                if fields[at].type == "C" and (width := len(_stored(text))) > widths[at]:
                    widths[at] = width
                    _check_width(fields[at], names[at], width, cell_at(number, at))
        return widths

    def _record(self, old: Row, new: dict[int, str], widths: list[int], memos: Memos | None) -> bytes:
        record, fields = old[-1], self._records.header.fields
        assert isinstance(record, bytes)
        pieces = [record[:1]]
        for at, field in enumerate(fields):
            data = record[field.start : field.start + field.width]
            if at in new and memos and field.type == "M":
                data = as_field(memos.add(new[at].encode(), block_in(data)), field.width)
            elif at in new:
                data = _stored(new[at])
            pieces.append(data.ljust(widths[at], b"\0" if data.endswith(b"\0") else b" "))
        return b"".join(pieces) + record[fields[-1].start + fields[-1].width :]


def _stored(text: str) -> bytes:
    return text.encode().rstrip(b" ")


def _check_width(field: Field, name: bytes, width: int, cell: str) -> None:
    if width > field.widest:
        raise NoRightCopyError(
            say.VALUE_TOO_LONG(cell=cell, name=name.decode(), width=width, most=field.widest)
        )
