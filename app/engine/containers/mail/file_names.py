"""The names of attachments: raw, as encoded words, or in the numbered sections of RFC 2231."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from mojiscope.engine.containers.mail.headers import encoded_words, unquoted
from mojiscope.engine.containers.mail.labels import encoding_labelled
from mojiscope.engine.containers.mail.syntax import Parameter, Splice, header_named, parameter_named
from mojiscope.engine.formats.encoded_words import RUN, bytes_of_run

_PLACES = ((b"Content-Type", b"name"), (b"Content-Disposition", b"filename"))
_LETTERS_IN_A_SECTION = 60


class FileName(NamedTuple):
    parameter: Parameter
    label: str | None
    data: bytes
    is_in_words: bool = False
    """Against the standard, but some readers know no other way."""

    def allows(self, text: str) -> bool:
        """It must not become a path."""
        return all(text.count(sign) <= self.data.count(sign.encode()) for sign in "/\\\0")

    def splices(self, text: str, line_end: str) -> Iterator[Splice]:
        name = self.parameter.sections[0]["name"].decode()
        if self.is_in_words:
            return self.parameter.replaced_by(f'{name}="{encoded_words(text, None, line_end)}"'.encode())
        starts = range(0, len(text) or 1, _LETTERS_IN_A_SECTION)
        sections = [quote(text[start : start + _LETTERS_IN_A_SECTION], safe="") for start in starts]
        sections[0] = f"utf-8''{sections[0]}"
        keys = [f"{name}*{number}" for number in range(len(sections))] if len(sections) > 1 else [name]
        written = (f"{key}*={section}" for key, section in zip(keys, sections, strict=True))
        return self.parameter.replaced_by(f";{line_end} ".join(written).encode())


def file_names(head: bytes) -> Iterator[FileName]:
    for header_name, name in _PLACES if b"name" in head.lower() else ():
        header = header_named(header_name, head)
        parameter = parameter_named(name, header) if header else None
        for found in map(_file_name, _spellings(parameter) if parameter else ()):
            encoding = encoding_labelled(found.label)
            if (found.label or not found.data.isascii()) and (not encoding or encoding.unit == 1):
                yield found


def _spellings(parameter: Parameter) -> Iterator[Parameter]:
    """A plain one may stand beside the standard one, for old readers. Rewritten, they would be twins."""
    standard = [section for section in parameter.sections if section["star"] or section["section"]]
    plain = [section for section in parameter.sections if not (section["star"] or section["section"])]
    if standard:
        yield Parameter(standard)
    if plain and (not standard or b"=?" in plain[0][0]):
        yield Parameter(plain)


def _file_name(parameter: Parameter) -> FileName:
    label, data = None, b""
    numbered = {int(section["section"] or 0): section for section in reversed(parameter.sections)}
    for number, section in sorted(numbered.items()):
        value = section["bare"]
        if value is None:
            value = unquoted(f'"{section["quoted"].decode("latin-1")}"').encode("latin-1")
        value = re.sub(rb"\r?\n", b"", value)
        if section["star"] and not number and value.count(b"'") >= 2:
            charset, _language, value = value.split(b"'", 2)
            label = charset.decode("latin-1").lower() or None
        data += unquote_to_bytes(value) if section["star"] else value
    text = data.decode("latin-1")
    runs = [] if label else list(RUN.finditer(text))
    if len({run["label"].lower() for run in runs}) != 1 or not text.isascii():
        return FileName(parameter, label, data)
    text = RUN.sub(lambda run: (bytes_of_run(run[0]) or run[0].encode()).decode("latin-1"), text)
    return FileName(parameter, runs[0]["label"].lower(), text.encode("latin-1"), is_in_words=True)
