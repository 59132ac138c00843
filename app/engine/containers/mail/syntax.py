"""Finds a header, and the parameters of one such as Content-Type."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

Splice = tuple[int, int, bytes]
"""Where some bytes start and end, and what takes their place."""
_PARAMETER = re.compile(
    rb";\s*+(?P<name>[\w.-]++)(?:\*(?P<section>\d{1,4}))?(?P<star>\*?)\s*+=\s*+"
    rb'(?:"(?P<quoted>(?:[^"\\]|\\.)*+)"|(?P<bare>(?:\s*+[^\s;])*+))',
    re.DOTALL,
)


class Parameter(NamedTuple):
    """It may come in several sections, or simply twice."""

    sections: Sequence[re.Match[bytes]]

    def replaced_by(self, text: bytes) -> Iterator[Splice]:
        """`text` is a name and a value."""
        first, *others = self.sections
        yield first.start("name"), first.end(), text
        yield from ((*section.span(), b"") for section in others)


def headers_named(name: bytes, head: bytes) -> Iterator[re.Match[bytes]]:
    """The group of each is its value, with any folds."""
    return re.finditer(rb"(?im)^%s[ \t]*:[ \t]*((?:[^\r\n]|\r?\n[ \t])*+)" % name, head)


def header_named(name: bytes, head: bytes) -> re.Match[bytes] | None:
    return next(headers_named(name, head), None)


def parameter_named(name: bytes, header: re.Match[bytes]) -> Parameter | None:
    found = _PARAMETER.finditer(header.string, *header.span(1))
    sections = [section for section in found if section["name"].lower() == name]
    return Parameter(sections) if sections else None
