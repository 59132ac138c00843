"""Keeps the text that a diagnosis has repaired, so that the copy which follows need not repair it again."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from mojiscope.engine.text.layout import Decided
from mojiscope.engine.text.source import Source

_MOST_BYTES, _LONGEST_PACKED = 64 << 20, 1 << 20
Span = tuple[int, int]


@dataclass
class KeptTexts:
    """Those of the last way in which a file was read. Past the limit, the rest is not kept."""

    _way: object = None
    _texts: dict[Span, bytes | tuple[str, Decided]] = field(default_factory=dict)
    _size: int = 0

    def add(self, way: object, span: Span, text: str, decided: Decided) -> None:
        if way != self._way:
            self._way, self._texts, self._size = way, {}, 0
        if self._size + len(text) < _MOST_BYTES and span not in self._texts:
            # A pickle is compact, and can be measured; but a very long value is not worth a second copy.
            packed = pickle.dumps((text, decided)) if len(text) < _LONGEST_PACKED else None
            self._texts[span] = packed or (text, decided)
            self._size += len(packed) if packed else 4 * len(text)

    def text_of(self, way: object, span: Span) -> tuple[str, Decided] | None:
        kept = self._texts.get(span) if way == self._way else None
        return pickle.loads(kept) if isinstance(kept, bytes) else kept


_kept: ContextVar[tuple[Source, KeptTexts] | None] = ContextVar("kept", default=None)


@contextmanager
def keeping_texts(source: Source) -> Iterator[None]:
    before = _kept.set((source, KeptTexts()))
    try:
        yield
    finally:
        _kept.reset(before)


def texts_kept_of(source: Source) -> KeptTexts | None:
    kept = _kept.get()
    return kept[1] if kept and kept[0] is source else None
