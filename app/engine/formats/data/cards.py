"""vCard and iCalendar, whose long lines are folded after 75 bytes."""

import binascii
import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from mojiscope.engine.charsets.catalogue import UTF_8, for_reading
from mojiscope.engine.charsets.encoding import as_utf8, has_undecodable
from mojiscope.engine.formats import escapes
from mojiscope.engine.formats.continued import Broken
from mojiscope.engine.formats.format import Copy, Correction, Format
from mojiscope.engine.formats.syntax import LOOSE, Field, Page, Syntax
from mojiscope.engine.messages import exports
from mojiscope.engine.messages import formats as say
from mojiscope.engine.messages.message import Message

_START = re.compile(r"\s*BEGIN:(?:VCARD|VCALENDAR)\b", re.IGNORECASE)
_OLD_VERSION = re.compile(r"^VERSION:(?:2\.1|1\.0)\s", re.MULTILINE)
_QUOTED_LINE = r"(?>[^\n:]*(?i:QUOTED-PRINTABLE))[^\n:]*+:(?:[^\n]*=\r?\n)*+[^\r\n]*+"
_FOLDED_LINE = r"[^\r\n]*+(?:\r?\n[ \t][^\r\n]*+)*+"
_LINE = re.compile(rf"(?P<quoted>{_QUOTED_LINE})|{_FOLDED_LINE}")
_FOLD = re.compile(r"\r?\n[ \t]")
_CHARSET = re.compile(r";CHARSET=([\w-]+)", re.IGNORECASE)
_HIDES_CHARACTERS = re.compile(
    rb"QUOTED-PRINTABLE|quoted-printable|\n(?:(?<=[\x80-\xff]\n)|(?<=[\x80-\xff]\r\n))[ \t]"
)
_COMPONENTS = re.compile(r"(?<!\\);")
_LONGEST = 75


class _Folded(Broken):
    _breaks = _FOLD

    def rewrite(self, raw: str, value: str) -> str | None:
        fold = _FOLD.search(raw)
        if not fold:
            return None
        lines, room = [""], _LONGEST
        for character in value:
            width = len(character.encode(errors="replace"))
            if width > room:
                lines.append("")
                room = _LONGEST - 1
            lines[-1] += character
            room -= width
        return fold[0].join(lines)


class _QuotedPrintable(escapes.Escaping):
    """A whole line of the old versions, with the parameters that name its character set."""

    rewrites = True

    def unescape(self, raw: str) -> str:
        name, _, value = raw.partition(":")
        try:
            encoding = for_reading(found[1]) if (found := _CHARSET.search(name)) else UTF_8
        except LookupError:
            return name
        name = _CHARSET.sub("", name)
        data = [binascii.a2b_qp(as_utf8(part)) for part in _COMPONENTS.split(value)]
        if any(encoding.decode_strictly(part) is None for part in data):
            encoding = UTF_8  # which keeps the bytes
        return f"{name}:" + ";".join(re.sub(r"\\?;", r"\\;", encoding.decode(part)) for part in data)

    def flaw(self, raw: str) -> Message | None:
        return say.RAW_BYTES if has_undecodable(raw) and not has_undecodable(self.unescape(raw)) else None

    def rewrite(self, raw: str, value: str) -> str:
        """Signs and letters of ASCII stand as they are, unless the line had none that did."""
        name, _, value = value.partition(":")
        is_spelt_out = not re.sub(r"=[0-9A-Fa-f]{2}|[=;\r\n]", "", raw.partition(":")[2])
        to_encode = re.compile(rb"." if is_spelt_out else rb"[^ -:<>-~]| \Z", re.DOTALL)
        data = (as_utf8(part.replace("\\;", ";")) for part in _COMPONENTS.split(value))
        encoded = b";".join(
            to_encode.sub(lambda byte: b"=%02X" % ord(byte[0]), part) for part in data
        ).decode()
        soft_break = "=\n" if re.search("(?<!\r)\n", raw) else "=\r\n"
        lines = re.findall("(?:=..|[^=]{1,3}){1,24}", encoded) if "\n" in raw else [encoded]
        # A line that starts with a space would be taken for a fold.
        text = soft_break.join(re.sub(r"\A ", "=20", line) for line in lines)
        return f"{_CHARSET.sub('', name)};CHARSET=UTF-8:{text}"


_BACKSLASHES = escapes.Table({"\\\\": "\\", "\\n": "\n", "\\N": "\n", "\\,": ",", "\\;": ";"})
_OLD = (escapes.Table({"\\;": ";"}, forbidden=re.compile("[\r\n]")),)
_FOLDED, _QUOTED = (_Folded(), _BACKSLASHES), (_QuotedPrintable(),)


@dataclass(frozen=True)
class Cards(Syntax):
    title = say.CARDS
    is_unicode = True
    needs_fields = True

    is_old: bool
    """Then a fold is a space, and parts no word."""

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        return cls(bool(_OLD_VERSION.search(head))) if _START.match(head) else None

    @property
    def unit(self) -> str:
        return rf"(?>{_QUOTED_LINE}|{_FOLDED_LINE})(?:\r?\n|\r(?!\n))(?=[^ \t])"

    def precedes_decoding(self, blocks: Iterable[bytes]) -> bool:
        return any(map(_HIDES_CHARACTERS.search, blocks))

    def fields(self, page: Page) -> Iterator[Field]:
        for line in _LINE.finditer(page.text):
            if line["quoted"]:
                yield Field(*line.span(), LOOSE, _QUOTED)
            elif line[0] and not self.skips(line[0]):
                yield Field(*line.span(), LOOSE, _OLD if self.is_old else _FOLDED)

    def shape_of(self, raw: str) -> Hashable:
        """A property's name, and the signs that part its parameters and its components."""
        head, _, value = _FOLD.sub("", raw).partition(":")
        name = head.partition(";")[0]
        return (
            name if name.isascii() else None,
            *re.findall('[;,"]', _CHARSET.sub("", head)),
            ":",
            *re.findall(";" if self.is_old else "[;,]", re.sub(r"\\.", "", value)),
        )


class CardCharsets(Format):
    """The old versions name the character set on each line. The new ones are always in UTF-8."""

    def recognises(self, head: str, suffix: str) -> bool:
        return bool(_START.match(head))

    def corrections(self, copy: Copy) -> Iterator[Correction]:
        label, is_old = self.label_for(copy).upper(), _OLD_VERSION.search(copy.head)
        is_new_encoding = copy.target.label not in copy.original_encodings
        for place, text in copy.pages(Cards(bool(is_old))):
            for line in _LINE.finditer(text):
                name, colon, _ = line[0].partition(":")
                if line[0].isascii() or not colon:
                    continue
                start, end = place + line.start(), place + line.start() + len(name)
                if (found := _CHARSET.search(name)) and not self.is_named(found[1], copy):
                    told = exports.DECLARATION_CORRECTED(old=found[1], new=label)
                    yield Correction(start + found.start(1), start + found.end(1), label, told)
                elif not found and is_old and is_new_encoding:
                    yield Correction(end, end, f";CHARSET={label}", exports.DECLARATION_ADDED(label=label))

    def is_named(self, label: str, copy: Copy) -> bool:
        try:
            return for_reading(label) is for_reading(copy.target.label)
        except LookupError:
            return False
