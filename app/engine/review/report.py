"""The list of changes as a file: CSV that a spreadsheet opens safely, or JSON."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import PurePath

from mojiscope.engine.messages import review as say
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.output.saving import SaveError
from mojiscope.engine.review.changes import Change

Row = tuple[str, Change]
"""With its file's name."""
# A spreadsheet that expects semicolons starts a new cell at each, whatever the quotes say.
_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[-=+@＝＋－＠])""")
_UNDECODABLE = re.compile("[\ud800-\udfff]")
_BATCH = 1000


def report_writer(path: PurePath) -> Callable[[Iterable[Row]], Iterator[bytes]]:
    """For the format that this name asks for."""
    if writer := {".csv": _as_csv, ".json": _as_json}.get(path.suffix.lower()):
        return writer
    raise SaveError(say.REPORT_SUFFIX(path=path))


def _as_csv(rows: Iterable[Row]) -> Iterator[bytes]:
    yield "\ufeff".encode() + _csv_lines([[heading() for heading in say.REPORT_HEADINGS]])
    rows = iter(rows)
    while batch := list(islice(rows, _BATCH)):
        yield _csv_lines(_cells(*row) for row in batch)


def _cells(name: str, change: Change) -> list[object]:
    at = change.location
    made = {True: say.MADE(), False: say.NOT_MADE(), None: None}[change.is_made]
    confidence = None if change.confidence is None else percent(change.confidence)
    return [
        name, change.part, at.table, at.column, at.row, at.key, at.cell, at.line,
        change.before, change.after, made, confidence, change.restored or None, change.story,
    ]  # fmt: skip


def _csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode()


@lru_cache(maxsize=64)  # most of a row is as in the one before
def _as_text(cell: str) -> str:
    return _FORMULA.sub("'", escaped(cell))


def _as_json(rows: Iterable[Row]) -> Iterator[bytes]:
    """An array with one object on each line."""
    yield b"["
    for number, (name, change) in enumerate(rows):
        record = {
            "path": name,
            "part": change.part or None,
            **{key: value or None for key, value in change.location._asdict().items()},
            "before": change.before,
            "after": change.after,
            "made": change.is_made,
            "confidence": None if change.confidence is None else round(change.confidence, 4),
            "restored": change.restored,
            "story": change.story,
        }
        # Many readers refuse a lone surrogate, so an undecodable byte is spelt out.
        line = _UNDECODABLE.sub(lambda byte: "\\" + escaped(byte[0]), json.dumps(record, ensure_ascii=False))
        yield (",\n" if number else "\n").encode() + line.encode()
    yield b"\n]\n"
