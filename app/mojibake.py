"""`fix_mojibake`. It stands apart so that a text that is plain at a glance loads no file format."""

import re
from collections.abc import Iterable, Sequence
from threading import Lock
from typing import TypeVar, cast

from cachetools import LRUCache, cached

from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.detect.shortcuts import at_a_glance

_BETWEEN_SURROGATES = re.compile("[^\ud800-\udfff]+")
_MAY_HIDE_DAMAGE = re.compile(r"[^ -~]|[\\&$%=]")

Value = TypeVar("Value")


def fix_mojibake(text: Value) -> Value:
    """The repaired text, or the same text when no repair is clearly better. None and NaN pass through."""
    if isinstance(text, str):
        return cast(Value, fixed_text(text))
    if isinstance(text, Iterable) or hasattr(text, "as_py"):  # passed through, it would stay garbled
        raise TypeError(
            f"fix_mojibake takes one str, not {type(text).__name__}; "
            "use fix_column for many values, and recover for bytes"
        )
    return text


def fixed_text(text: str) -> str:
    if not _MAY_HIDE_DAMAGE.search(text):
        return text
    if not has_undecodable(text):
        return _repaired(text)
    return _BETWEEN_SURROGATES.sub(lambda part: _repaired(part[0]), text)


def fix_each(values: Sequence[str | None]) -> list[str | None]:
    """`fix_mojibake` of each value by itself, only sooner than in a loop."""
    texts = list({value for value in values if value})
    fixed = {text: answer or fixed_text(text) for text, answer in zip(texts, at_a_glance(texts), strict=True)}
    return [value and fixed[value] for value in values]


@cached(LRUCache(1 << 20, getsizeof=lambda text: len(text) + 50), lock=Lock())
def _repaired(text: str) -> str:
    if answer := at_a_glance([text])[0]:
        return answer
    from mojiscope.functions import repaired_in_full

    return repaired_in_full(text)
