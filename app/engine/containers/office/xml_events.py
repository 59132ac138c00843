"""XML as expat reads it, and whether two documents have the same elements."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from xml.parsers import expat

from mojiscope.engine.text.source import BLOCK

Event = tuple[str, dict[str, str] | None, str]
"""A tag's name, its attributes or None for an end tag, and the text before it."""
OnChange = Callable[[str, str, str], None]
"""Gets the name of an element or an attribute, its old value and its new one."""
_REPEATS = ("table:number-rows-repeated", "table:number-columns-repeated")
_MOST_SPACES = 1000
_STEP = 2048
"""So few events are alive at once that the garbage collector has no work."""


class StructureError(ValueError):
    """It holds the name of the element at which two documents part."""


def events(blocks: Iterable[bytes]) -> Iterator[Event]:
    """Raises `ExpatError`. OpenDocument's element for spaces is given as text."""
    return chain.from_iterable(_batches(blocks))


def compared(olds: Iterator[Event], news: Iterator[Event], on_change: OnChange) -> Iterator[Event]:
    """Passes the new events on. Raises `StructureError`."""
    again: deque[Event] = deque()

    def next_old() -> Event:
        return again.popleft() if again else next(olds, ("", None, ""))

    for new in news:
        old = again.popleft() if again else next(olds, ("", None, ""))
        if old != new:
            while old[0].endswith("sst") and new[0].endswith("si"):  # a string that has become two
                yield from _element(new, news.__next__)
                new = next(news)
            if rest := _left_over(old, new):
                whole = _element(old, next_old)
                again.extendleft(reversed([*whole[1:], (old[0], rest, ""), *whole[1:]]))
            _compare(old, new, on_change)
        yield new
    if name := next_old()[0]:
        raise StructureError(name)


def _batches(blocks: Iterable[bytes]) -> Iterator[list[Event]]:
    parser, batch, texts = expat.ParserCreate(), list[Event](), list[str]()

    def tag(name: str, attributes: dict[str, str] | None = None) -> None:
        if name == "text:s":
            count = "0" if attributes is None else attributes.get("text:c", "1")
            texts.append(" " * min(int(count) if count.isdecimal() else 1, _MOST_SPACES))
        elif texts:
            batch.append((name, attributes, "".join(texts)))
            texts.clear()
        else:
            batch.append((name, attributes, ""))

    def refuse_entity(name: str, *_: object) -> None:
        raise expat.ExpatError(name)

    parser.buffer_text = True
    parser.StartElementHandler = parser.EndElementHandler = tag
    parser.CharacterDataHandler, parser.EntityDeclHandler = texts.append, refuse_entity
    step = _STEP
    for block in blocks:
        place = 0
        while place < len(block):
            parser.Parse(block[place : (place := place + step)])
            step = _STEP if batch else min(2 * step, BLOCK)  # expat reads a long tag again at each step
            yield batch
            batch = []
    parser.Parse(b"", True)
    yield batch


def _element(start: Event, following: Callable[[], Event]) -> list[Event]:
    found, depth = [start], 1
    while depth:
        found.append(event := following())
        depth += -1 if event[1] is None else 1
    return found


def _left_over(old: Event, new: Event) -> dict[str, str] | None:
    """The attributes of the rest of a row or cell that repeats, where the copy has only its first few."""
    before, after = old[1] or {}, new[1] or {}
    for key in _REPEATS:
        total, some = before.get(key, ""), after.get(key, "")
        if total != some and total.isdecimal() and some.isdecimal() and 0 < int(some) < int(total):
            rest = before | {key: str(int(total) - int(some))}
            before[key] = some
            return rest
    return None


def _compare(old: Event, new: Event, on_change: OnChange) -> None:
    (name, before, old_text), (new_name, after, new_text) = old, new
    if name == "w:softHyphen" and new_name in ("w:t", "w:delText"):
        return
    if name != new_name or (before is None) != (after is None):
        raise StructureError(name or new_name)
    if old_text != new_text:
        on_change(name, old_text, new_text)
    if before is not None and after is not None and before != after:
        if (before.keys() ^ after.keys()) - {"xml:space"}:
            raise StructureError(name)
        for key in before.keys() - {"xml:space"}:
            if before[key] != after[key]:
                on_change(key, before[key], after[key])
