"""Reads a Parquet file in batches, and writes another that is laid out like it."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import IO, Any

from mojiscope.engine.containers.spool import as_file
from mojiscope.engine.containers.tables.arrow_columns import Leaf, all_but_text, arrow, leaf_in, leaves_of
from mojiscope.engine.messages import containers
from mojiscope.engine.messages import data_files as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import BLOCK, Source

_MOST_ROWS, _BATCH_BYTES = 8192, 4 << 20
_LARGEST_GROUP = 32 << 20
"""A row group is written whole, so one that takes more memory than this becomes several."""
_CODECS = {"UNCOMPRESSED": "NONE", "UNKNOWN": "LZ4"}
"""pyarrow reads Hadoop's old LZ4, but has no name for it."""
_HOW_WRITTEN = ("is_from_converted_type", "force_set_converted_type")


def opened(source: Source, int96_unit: str = "ns") -> Any:
    return arrow("parquet").ParquetFile(
        as_file(source),
        buffer_size=BLOCK,
        pre_buffer=False,
        coerce_int96_timestamp_unit=int96_unit,
        page_checksum_verification=True,
        arrow_extensions_enabled=True,
    )


def groups_of(file: Any) -> list[Any]:
    return [file.metadata.row_group(number) for number in range(file.num_row_groups)]


def batch_size(file: Any) -> int:
    widest = max((group.total_byte_size // max(1, group.num_rows) for group in groups_of(file)), default=0)
    return int(max(1, min(_MOST_ROWS, _BATCH_BYTES // max(1, widest))))


def batches(file: Any, size: int, columns: list[str] | None = None) -> Iterator[tuple[int, Any]]:
    """Each with the number of its row group."""
    for group in range(file.num_row_groups):
        for batch in file.iter_batches(size, [group], columns, use_threads=False):
            yield group, batch


def int96_unit(source: Source, size: int) -> str:
    """Spark's old timestamps have both nanoseconds and the year 9999. Arrow's have one or the other."""
    fine, coarse = opened(source), opened(source, "us")
    leaves = [
        leaf
        for field, other in zip(fine.schema_arrow, coarse.schema_arrow, strict=True)
        if field.type != other.type
        for leaf in leaves_of(Leaf(field.name, (), field.name, field.type))
        if arrow().types.is_timestamp(leaf.type)
    ]
    is_far = is_fine = False
    for leaf in leaves:
        pairs = zip(batches(fine, size, [leaf.column]), batches(coarse, size, [leaf.column]), strict=True)
        for pair in pairs:
            arrays = (leaf_in(batch.column(leaf.column), leaf.steps)[0] for _, batch in pair)
            nanos, micros = (array.view(arrow().int64()).fill_null(0).to_numpy() for array in arrays)
            is_far |= bool((nanos // 1000 != micros).any())
            is_fine |= bool((nanos != micros * 1000).any())  # both wrap around alike
        if is_far and is_fine:
            raise ReadBackError(say.COLUMN(name=leaf.name), say.OTHER_TYPE())
    return "us" if is_far else "ns"


def write_like(file: Any, new: Iterable[tuple[int, Any]], sink: IO[bytes]) -> None:
    with arrow("parquet").ParquetWriter(sink, file.schema_arrow, **_options(file)) as writer:
        held, size, current = list[Any](), 0, 0

        def flush() -> None:
            if held:
                table = arrow().Table.from_batches(held)
                writer.write_table(table, max(1, len(table)))
                held.clear()

        for group, batch in new:
            if group != current or size > _LARGEST_GROUP:
                flush()
                size, current = 0, group
            held.append(batch)
            size += batch.nbytes
        flush()
        if file.metadata.metadata:
            writer.add_key_value_metadata(file.metadata.metadata)


def check_like(file: Any, copy: Any, size: int) -> None:
    """Raises `ReadBackError` unless the two differ in nothing but text."""
    for old, new in zip_longest(_columns(file), _columns(copy)):
        if not old or not new or _declared(old) != _declared(new):
            raise ReadBackError(say.COLUMN(name=(old or new).path), say.OTHER_TYPE())
    if _outline(file) != _outline(copy):
        raise ReadBackError(say.SCHEMA(), say.OTHER_TYPE())
    for (_, old), (_, new) in zip_longest(batches(file, size), batches(copy, size), fillvalue=(0, None)):
        if old is None or new is None:
            raise ReadBackError(say.ROWS(), containers.CHANGED_UNASKED())
        for name, before, after in zip(old.schema.names, old.columns, new.columns, strict=True):
            if not all(a.equals(b) for a, b in zip(all_but_text(before), all_but_text(after), strict=True)):
                raise ReadBackError(say.COLUMN(name=name), containers.CHANGED_UNASKED())


def _options(file: Any) -> dict[str, object]:
    columns, first = _columns(file), next(iter(groups_of(file)), None)
    chunks = [first.column(at) for at in range(first.num_columns)] if first else []
    codecs = {chunk.path_in_schema: _CODECS.get(chunk.compression, chunk.compression) for chunk in chunks}
    order = first.sorting_columns if first else ()
    is_in_order = order and all(columns[key.column_index].physical_type != "BYTE_ARRAY" for key in order)
    times = (_declared(column) for column in columns if column.logical_type.type == "TIME")
    return {
        "compression": codecs if len(set(codecs.values())) != 1 else next(iter(codecs.values())),
        "store_schema": False,  # the original's own is copied, if it has one
        "use_compliant_nested_type": False,  # so that the elements of lists keep their names
        "use_deprecated_int96_timestamps": any(column.physical_type == "INT96" for column in columns),
        "store_decimal_as_integer": any(
            column.logical_type.type == "DECIMAL" and column.physical_type.startswith("INT")
            for column in columns
        ),
        "write_page_index": any(chunk.has_offset_index for chunk in chunks),
        "write_time_adjusted_to_utc": any(time.get("isAdjustedToUTC") for time in times),
        "sorting_columns": order if is_in_order else None,
    }


def _columns(file: Any) -> list[Any]:
    return [file.schema.column(at) for at in range(len(file.schema))]


def _declared(column: Any) -> dict[str, object]:
    """Its type, less what writers may spell in several ways. Arrow's schema has the width of a number."""
    logical = json.loads(column.logical_type.to_json())
    own = {} if logical["Type"] in ("Int", "None") else logical
    stored = None if logical["Type"] == "Decimal" else column.physical_type
    return {key: value for key, value in own.items() if key not in _HOW_WRITTEN} | {"stored": stored}


def _outline(file: Any) -> object:
    schema = file.schema_arrow
    variants = len(re.findall(r"\(Variant\b", str(file.schema)))  # a group's type shows nowhere else
    return schema, [field.metadata or None for field in schema], file.metadata.metadata or None, variants
