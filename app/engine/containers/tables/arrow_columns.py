"""Finds the text in Arrow's arrays, at any depth, and puts new text in its place."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from mojiscope.engine.containers.tables.table import text_or_bytes
from mojiscope.engine.messages.extras import library

Steps = tuple[int, ...]
"""From a column down to one of its leaves: the number of a child at each level."""


def arrow(module: str = "") -> Any:
    return library(f"pyarrow.{module}" if module else "pyarrow", "pyarrow")


class Leaf(NamedTuple):
    column: str
    steps: Steps
    name: str
    """Such as `address.city`."""
    type: Any
    in_list: bool = False
    """Then a row may have any number of them."""
    is_key: bool = False
    """Of a map."""

    @property
    def is_text(self) -> bool:
        return _is_text(self.type)


class Shown(NamedTuple):
    """A value that is no text, as Arrow spells it."""

    text: str

    def __str__(self) -> str:
        return self.text


def leaves_of(leaf: Leaf) -> Iterator[Leaf]:
    types, kind = arrow().types, getattr(leaf.type, "storage_type", leaf.type)
    if types.is_struct(kind):
        for at, field in enumerate(kind):
            name = f"{leaf.name}.{field.name}"
            yield from leaves_of(leaf._replace(steps=(*leaf.steps, at), name=name, type=field.type))
    elif types.is_map(kind):
        for at, (name, own) in enumerate({"key": kind.key_type, "value": kind.item_type}.items()):
            yield from leaves_of(
                Leaf(leaf.column, (*leaf.steps, 0, at), f"{leaf.name}.{name}", own, True, not at)
            )
    elif _is_list(kind):
        yield from leaves_of(leaf._replace(steps=(*leaf.steps, 0), type=kind.value_type, in_list=True))
    else:
        yield leaf._replace(type=kind)


def leaf_in(column: Any, steps: Steps) -> tuple[Any, Any]:
    """Its array, and the row that each of its values is in."""
    array, rows = _plain(column), np.arange(len(column))
    for step in steps:
        if _is_list(array.type):
            rows = np.repeat(rows, _lengths(array))
        array = _plain(_children(array)[step])
    return array, rows


def with_leaf(column: Any, steps: Steps, change: Callable[[Any], Any]) -> Any:
    pa, array = arrow(), _plain(column)
    if steps:
        children = (
            [array.values] if _is_list(array.type) else [*map(array.field, range(array.type.num_fields))]
        )
        children[steps[0]] = with_leaf(children[steps[0]], steps[1:], change)
        buffers = array.buffers()[: array.type.num_buffers]
        array = pa.Array.from_buffers(array.type, len(array), buffers, children=children)
    else:
        array = change(array)
    return array if array.type == column.type else pa.ExtensionArray.from_storage(column.type, array)


def can_show(kind: Any) -> bool:
    return bool(_is_number(kind) or arrow().types.is_timestamp(kind) or arrow().types.is_date(kind))


def values_of(array: Any) -> list[Any]:
    """As a `Row` has them."""
    pa = arrow()
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if _is_number(array.type):
        return list(array.to_pylist())
    if not _is_text(array.type):  # Python's own dates end at the year 9999, and have no nanoseconds
        plain = array.view(pa.timestamp(array.type.unit)) if pa.types.is_timestamp(array.type) else array
        return [text and Shown(text) for text in plain.cast(pa.string()).to_pylist()]
    try:
        return list(array.to_pylist())
    except UnicodeDecodeError:
        return [data and text_or_bytes(data) for data in array.view(_binary_like(array.type)).to_pylist()]


def with_texts(array: Any, news: Mapping[int, str], categories: Callable[[Any], list[Any]]) -> Any:
    """`categories` gives a dictionary's new values. Their order is kept, since it may mean something."""
    pa, kind, values = arrow(), array.type, values_of(array)
    for at, text in news.items():
        values[at] = text
    if not pa.types.is_dictionary(kind):
        return _text_array(values, kind)
    places = {value: at for at, value in enumerate(dict.fromkeys(categories(array.dictionary)))}
    indices = [None if value is None else places.setdefault(value, len(places)) for value in values]
    dictionary = _text_array(list(places), kind.value_type)
    return pa.DictionaryArray.from_arrays(
        pa.array(indices, kind.index_type), dictionary, ordered=kind.ordered
    )


def all_but_text(column: Any) -> Iterator[Any]:
    """Arrays that are equal for two columns, if those differ in nothing but their text."""
    pa, array = arrow(), _plain(column)
    yield array.is_null()
    if _is_list(array.type):
        yield pa.array(_lengths(array))
    if _is_list(array.type) or pa.types.is_struct(array.type):
        for child in _children(array):
            yield from all_but_text(child)
    elif pa.types.is_floating(array.type):  # NaN is not equal to itself
        yield array.view(pa.binary(array.type.byte_width))
    elif not _is_text(array.type):
        yield array.dictionary_decode() if pa.types.is_dictionary(array.type) else array


def _plain(array: Any) -> Any:
    """With no extension around it, and no values but its own."""
    array = getattr(array, "storage", array)
    return arrow().concat_arrays([array]) if array.type.num_fields else array


def _children(array: Any) -> list[Any]:
    return [array.values] if _is_list(array.type) else list(array.flatten())


def _lengths(array: Any) -> Any:
    size = getattr(array.type, "list_size", None)
    return np.diff(array.offsets.to_numpy()) if size is None else np.full(len(array), size)


def _is_list(kind: Any) -> bool:
    types = arrow().types
    return any(
        test(kind) for test in (types.is_list, types.is_large_list, types.is_fixed_size_list, types.is_map)
    )


def _is_number(kind: Any) -> bool:
    types = arrow().types
    return any(
        test(kind) for test in (types.is_integer, types.is_floating, types.is_boolean, types.is_decimal)
    )


def _is_text(kind: Any) -> bool:
    return _binary_like(kind.value_type if arrow().types.is_dictionary(kind) else kind) is not None


def _binary_like(kind: Any) -> Any:
    pa = arrow()
    pairs = ((pa.string, pa.binary), (pa.large_string, pa.large_binary), (pa.string_view, pa.binary_view))
    return next((binary() for text, binary in pairs if kind == text()), None)


def _text_array(values: list[Any], kind: Any) -> Any:
    """Bytes that are not UTF-8, and were not repaired, stay as they were."""
    data = [value.encode(errors="surrogateescape") if isinstance(value, str) else value for value in values]
    return arrow().array(data, _binary_like(kind)).view(kind)
