"""Reads a copy of a document or a workbook back with `zipfile` and expat."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from xml.parsers.expat import ExpatError
from zipfile import ZipInfo

from mojiscope.engine.containers.office.xml_events import Event, StructureError, compared, events
from mojiscope.engine.containers.spool import has_content, in_blocks
from mojiscope.engine.containers.zip_layout import Zip
from mojiscope.engine.containers.zip_read_back import ZipCopy
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import Progress, Source

_EXCEL_ESCAPE = re.compile("_x((?![dD][89a-fA-F])[0-9a-fA-F]{4})_")
# A run may hold the ASCII half of a garbled letter. Counts, places and fonts follow the texts.
_MAY_CHANGE = re.compile(
    r"text:.*|(?:\w+:)?(?:t|delText|instrText|v)|sb|eb|uniqueCount|w:(?:ascii|hAnsi|cs|eastAsia)"
)


class PackageCopy:
    """Only text may differ from the original's, and ASCII text only if some was decided to."""

    def __init__(
        self, original: Zip, members: Mapping[str, ZipInfo], copy: Source, told: list[str], progress: Progress
    ) -> None:
        self._original, self._members, self._copy = original, members, ZipCopy(original, copy)
        self._said, self._progress = set(told), progress
        self._news: dict[ZipInfo, ZipInfo] = {}
        self._changed: set[ZipInfo] = set()
        for old, new, is_untouched in self._copy.pairs(progress):
            if old.filename != new.filename:
                raise ReadBackError(old.filename, say.OTHER_PARTS())
            self._news[old] = new
            if not is_untouched:
                self._changed.add(old)
        self._unread = set(self._changed)
        self._ascii_may_change, self._ascii_change = False, ""

    def has_changed(self, name: str) -> bool:
        return self._members[name] in self._changed

    def note_decision(self, old: str, new: str) -> None:
        self._ascii_may_change |= old != new and old.isascii()

    def was_kept(self, old: str, new: str) -> bool:
        return any(message(old=old, new=new) in self._said for message in (say.NAME_KEPT, say.TEXT_KEPT))

    def events(self, name: str) -> Iterator[Event]:
        """Of the copy. The first reading of a changed member compares it with the original."""
        return self._events(self._members[name])

    def check_texts(self, name: str, body: Source | None, singles: Iterable[str]) -> None:
        """`body` is all that its paragraphs should say. `singles` should stand beside them, in order."""
        wanted, is_open = deque(singles), "content.xml" in self._members
        is_excel = name.startswith("xl/") and not re.match("xl/(?:charts|drawings|diagrams)/", name)
        read = _ticking_off(self.events(name), wanted, is_excel) if wanted else self.events(name)
        texts = _open_body(read) if is_open else _office_body(read, is_excel)
        is_right = has_content(body, in_blocks(map(str.encode, texts))) if body else True
        deque(read, 0)
        if wanted or not is_right:
            raise ReadBackError(self._members[name].filename, say.NOT_AS_DECIDED())

    def check_the_rest(self, cells_change_ascii: Callable[[], bool] = lambda: False) -> None:
        for member in sorted(self._unread, key=lambda member: member.header_offset):
            deque(self._events(member), 0)
        if self._ascii_change and not self._ascii_may_change and not cells_change_ascii():
            raise ReadBackError(self._ascii_change, say.CHANGED_UNASKED())

    def _events(self, member: ZipInfo) -> Iterator[Event]:
        news = events(self._blocks(member))
        if member in self._unread:
            self._unread.remove(member)
            olds = events(self._original.content(member))
            news = compared(olds, news, partial(self._note_change, member.filename))
        try:
            yield from news
        except (ExpatError, LookupError) as error:
            raise ReadBackError(member.filename, say.NOT_READABLE(cause=error)) from error
        except StructureError as error:
            place = say.INSIDE(outer=member.filename, inner=f"<{error}>")
            raise ReadBackError(place, say.OTHER_ELEMENTS()) from error

    def _blocks(self, member: ZipInfo) -> Iterator[bytes]:
        for block in self._copy.content(self._news[member]):
            self._progress(member.header_offset, self._original.source.size)
            yield block

    def _note_change(self, member: str, name: str, old: str, new: str) -> None:
        if old.isascii() and "_x" not in old and not self._ascii_change and not _MAY_CHANGE.fullmatch(name):
            self._ascii_change = say.INSIDE(outer=member, inner=name)


def excel_text(text: str) -> str:
    return _EXCEL_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _office_body(read: Iterator[Event], is_excel: bool) -> Iterator[str]:
    is_leaf = is_deleted = False
    for name, attributes, text in read:
        if attributes is None:
            if text and is_leaf and name.rpartition(":")[2] in ("t", "text", "author"):
                yield excel_text(text) if is_excel else text
            elif name == "w:del":
                is_deleted = False
            elif name == "w:softHyphen" and not is_deleted:
                yield "\xad"
        elif name == "w:del":
            is_deleted = True
        elif name == "rPh":
            next((event for event in read if event[0] == "rPh"), None)
        is_leaf = attributes is not None


def _open_body(read: Iterator[Event]) -> Iterator[str]:
    depth = 0
    for name, attributes, text in read:
        if text and depth:
            yield text
        if name in ("text:p", "text:h"):
            depth += -1 if attributes is None else 1


def _ticking_off(read: Iterator[Event], wanted: deque[str], is_excel: bool) -> Iterator[Event]:
    for event in read:
        for value in (event[2], *(event[1] or {}).values()) if wanted else ():
            value, place = excel_text(value) if is_excel else value, 0
            while wanted and (place := value.find(wanted[0], place)) >= 0:
                place += len(wanted.popleft())
        yield event
