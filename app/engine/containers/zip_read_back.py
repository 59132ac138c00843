"""Reads a copy of a zip back with `zipfile`, and compares its members with the original's."""

import zipfile
from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from zipfile import ZipInfo

from mojiscope.engine.containers.spool import as_file, is_same
from mojiscope.engine.containers.zip_layout import ERRORS, Zip, packed_span, unpacked
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import BLOCK, Progress, Source

_properties = attrgetter("date_time", "compress_type", "create_system", "internal_attr", "external_attr")
_contents = attrgetter("CRC", "file_size")


class ZipCopy:
    def __init__(self, original: Zip, copy: Source) -> None:
        self._original, self._source = original, copy
        try:
            self._file = zipfile.ZipFile(as_file(copy))
        except ERRORS as error:
            raise _unreadable(say.LIST_OF_MEMBERS(), error) from error
        if len(self._file.infolist()) != len(original.members) or self._file.comment != original.comment:
            raise ReadBackError(say.LIST_OF_MEMBERS(), say.OTHER_PARTS())

    def pairs(self, progress: Progress) -> Iterator[tuple[ZipInfo, ZipInfo, bool]]:
        """Each member, its copy, and whether that is packed in the very same bytes."""
        source = self._original.source
        for old, new in zip(self._original.members, self._file.infolist(), strict=True):
            progress(old.header_offset, source.size)
            span = packed_span(self._source, new)
            if not span or _properties(old) != _properties(new):
                raise ReadBackError(new.filename, say.CHANGED_UNASKED())
            is_untouched = is_same(source, self._source, packed_span(source, old), span)
            yield old, new, is_untouched and _contents(old) == _contents(new)

    def content(self, member: ZipInfo, size: int = BLOCK) -> Iterator[bytes]:
        return unpacked(self._file, member, size, partial(_unreadable, member.filename))


def _unreadable(place: str, error: Exception) -> ReadBackError:
    return ReadBackError(place, say.NOT_READABLE(cause=error))
