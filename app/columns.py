"""`fix_column`, for Python's sequences and for the columns of pandas, polars and Arrow."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar, overload

from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.detect.column import repaired_together
from mojiscope.engine.settings.hints import Hints
from mojiscope.mojibake import fixed_text

_NO_HINTS = Hints(thorough=False)
_NOT_PLAIN = re.compile(r"""[\ud800-\udfff\ufeff\0]|\\[ux"]|&#?\w+;|s:\d+:"|\$[@B]""")
"""Such a value may have a syntax of its own, such as JSON, and is repaired by itself."""
_STARTS_OF_SYNTAX = ("\ufeff", "\0", "\\", "&", ':"', "$")

Value = TypeVar("Value")
Repairs = Mapping[str, str]


@overload
def fix_column(values: Sequence[Value] | Iterator[Value]) -> list[Value]: ...
@overload
def fix_column(values: Iterable[Any]) -> Any: ...
def fix_column(values: Iterable[Any]) -> Any:
    """`fix_mojibake` for values that are judged as one group. What is not text is passed through.

    A column of pandas, polars or Arrow gives a column of the same kind, and anything else a list.
    """
    if isinstance(values, str | bytes):
        raise TypeError("fix_column takes many values; for one, use fix_mojibake")
    if len(getattr(values, "shape", ())) > 1:
        raise TypeError("fix_column takes one column of a table at a time")
    # Whoever has such a column has imported its library.
    if (pandas := sys.modules.get("pandas")) and isinstance(values, pandas.Series):
        return _of_pandas(pandas, values)
    if (polars := sys.modules.get("polars")) and isinstance(values, polars.Series):
        return _of_polars(polars, values)
    if (arrow := sys.modules.get("pyarrow")) and isinstance(values, arrow.Array | arrow.ChunkedArray):
        return _of_arrow(arrow, values, _repairs_of(values.to_pylist()))
    cells = list(values)
    return _replaced(cells, _repairs_of(cells))


def _repairs_of(cells: Iterable[object]) -> Repairs:
    """The texts that change, each with what it becomes."""
    texts = dict.fromkeys([cell for cell in cells if isinstance(cell, str)])
    joined = "\n".join(texts)
    has_syntax = has_undecodable(joined) or any(map(joined.__contains__, _STARTS_OF_SYNTAX))
    fixed = {text: fixed_text(text) for text in filter(_NOT_PLAIN.search, texts if has_syntax else ())}
    plain = [text for text in texts if not text.isascii() and text not in fixed]
    fixed.update(zip(plain, repaired_together(plain, _NO_HINTS), strict=True))
    return {before: after for before, after in fixed.items() if before != after}


def _replaced(cells: Iterable[Any], repairs: Repairs) -> list[Any]:
    return [repairs.get(cell, cell) if isinstance(cell, str) else cell for cell in cells]


def _categories(old: Iterable[Any], repairs: Repairs) -> list[Any]:
    """In their order. A garbled one merges with its sound twin."""
    return list(dict.fromkeys(_replaced(old, repairs)))


def _of_pandas(pandas: Any, column: Any) -> Any:
    cells, dtype = column.tolist(), column.dtype
    if not (repairs := _repairs_of(cells)):
        return column.copy()
    if isinstance(dtype, pandas.CategoricalDtype):
        dtype = pandas.CategoricalDtype(_categories(dtype.categories, repairs), dtype.ordered)
    return pandas.Series(_replaced(cells, repairs), column.index, dtype, column.name)


def _of_polars(polars: Any, column: Any) -> Any:
    cells, dtype = column.to_list(), column.dtype
    if not (repairs := _repairs_of(cells)):
        return column.clone()
    if isinstance(dtype, polars.Enum):
        dtype = polars.Enum(_categories(dtype.categories, repairs))
    return polars.Series(column.name, _replaced(cells, repairs), dtype)


def _of_arrow(arrow: Any, column: Any, repairs: Repairs) -> Any:
    if not repairs:
        return column
    if isinstance(column, arrow.ChunkedArray):
        return arrow.chunked_array([_of_arrow(arrow, chunk, repairs) for chunk in column.chunks], column.type)
    if isinstance(column, arrow.DictionaryArray):
        merged = _of_arrow(arrow, column.dictionary, repairs).dictionary_encode()
        indices = merged.indices.take(column.indices).cast(column.type.index_type)
        return arrow.DictionaryArray.from_arrays(indices, merged.dictionary, ordered=column.type.ordered)
    return arrow.array(_replaced(column.to_pylist(), repairs), column.type)
