"""Formats that name their code page in a line of their own. One row of `LABELLED` adds another."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from mojiscope.engine.charsets.catalogue import UTF_8, for_reading
from mojiscope.engine.charsets.declarations import Declaration
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.data.mysql import MySql
from mojiscope.engine.formats.data.postgresql import PostgreSql
from mojiscope.engine.formats.data.sql import is_sql
from mojiscope.engine.formats.format import Copy, Correction, FalseLabelError, Format
from mojiscope.engine.messages import exports
from mojiscope.engine.messages import formats as say

_FLAGS = re.IGNORECASE | re.MULTILINE | re.ASCII
_ANY = ""
"""In place of an encoding, for a name that says nothing of the bytes."""


@dataclass(frozen=True)
class Labelled(Format):
    """Its label is rewritten if the format has a name for the copy's encoding. Otherwise the file is held."""

    suffixes: str
    """A file with another is in the format if it has the `start`."""
    pattern: str
    """Its group is the label."""
    utf8: str | None = None
    """Its name for UTF-8, where changing this label is all that it takes."""
    names: Mapping[str, str] = field(default_factory=dict)
    """Its own, in lower case."""
    start: str = "(?!)"
    sister: str | None = None
    """The suffix of the file that has the label, if that is not this one."""
    unsaid: str | None = None
    """The label that is taken for granted where there is none."""
    alone: str | None = None
    """The one that is taken for granted where the sister is not at hand."""
    missing: tuple[str, str] | None = None
    """A pattern that ends wherever a label is missing, and the text that says UTF-8 there."""
    byte_escape: str | None = None
    """Its group spells a byte outside ASCII, which would mean something else under another label."""
    repeats: bool = False
    """Whether there may be labels all through it."""
    is_casual: bool = False
    """Whether a label may be about something else, unless it is true of the original."""

    def recognises(self, head: str, suffix: str) -> bool:
        if suffix not in self.suffixes.split() and not re.match(self.start, head):
            return False
        return bool(self.sister or self.unsaid or self.repeats or self._in(head))

    def declared(self, head: str) -> str | None:
        found = None if self.sister or self.is_casual else self._in(head)
        return (self._own_name(found[1]) or None) if found else None

    def declarations(self, copy: Copy) -> Iterator[Declaration]:
        for place, text in copy.pages() if self.repeats else [(0, copy.head)]:
            for found in islice(re.finditer(self.pattern, text, _FLAGS), None if self.repeats else 1):
                if not self.is_casual or copy.was_in(found[1]):
                    yield Declaration(found[1], place + found.start(1), place + found.end(1))

    def encoding_named(self, label: str, copy: Copy) -> Encoding:
        name = self._own_name(label)
        return copy.target if name == _ANY else for_reading(name)

    def label_for(self, copy: Copy) -> str:
        return self.utf8 or ""

    def corrections(self, copy: Copy) -> Iterator[Correction]:
        """A label that was as false of the original is left as it is, unless it can be made true."""
        is_rewritten = bool(self.utf8) and copy.target is UTF_8
        if not (is_rewritten or copy.changes_encoding):
            return
        found = [] if self.sister else list(self.declarations(copy))
        is_one_page = len({self._own_name(label.label) for label in found} - {_ANY}) <= 1
        if is_rewritten and is_one_page:
            yield from super().corrections(copy)
            if copy.changes_encoding and not copy.is_ascii:
                self._refuse_byte_escapes(copy)
                yield from self._additions(copy)
        elif copy.changes_encoding:
            for place, label in self._labels(copy, found):
                if not self.is_true(label, copy) and not copy.is_ascii:
                    raise FalseLabelError(place, say.NAMES_ITS_CODE_PAGE(label=label))

    def _refuse_byte_escapes(self, copy: Copy) -> None:
        for place, text in copy.pages() if self.byte_escape else ():
            if found := re.search(self.byte_escape or "", text, re.MULTILINE):
                raise FalseLabelError(copy.place_of(place + found.start(1)), say.BYTES_AS_ESCAPES())

    def _additions(self, copy: Copy) -> Iterator[Correction]:
        if self.missing:
            pattern, label = self.missing
            told = exports.DECLARATION_ADDED(label=self.utf8)
            for found in re.finditer(pattern, "".join(copy.texts()), re.DOTALL):
                yield Correction(found.end(), found.end(), label.replace("\n", copy.line_end), told)

    def _labels(self, copy: Copy, found: list[Declaration]) -> list[tuple[str, str]]:
        """Pairs of a place, for people, and the label there."""
        if self.sister:
            if (head := copy.sister(self.sister)) is None:
                own = self.alone
            else:
                own = match[1] if (match := self._in(head)) else self.unsaid
            return [(say.IN_SISTER(suffix=self.sister), own)] if own else []
        first = {label.label: label for label in reversed(found)}
        labels = [(copy.place_of(label.start), label.label) for label in first.values()]
        return labels or ([(copy.place_of(0), self.unsaid)] if self.unsaid else [])

    def _in(self, head: str) -> re.Match[str] | None:
        return re.search(self.pattern, head, _FLAGS)

    def _own_name(self, label: str) -> str:
        name = label.lower()
        return self.names.get(name, re.sub("^(?:ansi_|microsoft-)", "", name))


class _UnparsedDump(Labelled):
    """One that is parsed has its labels made true value by value."""

    def recognises(self, head: str, suffix: str) -> bool:
        dump = PostgreSql.recognised(head, suffix) or MySql.recognised(head, suffix)
        return not dump.precedes_decoding(()) if dump else is_sql(head, suffix)

    def declared(self, head: str) -> None:
        return None


class Unlisted(Format):
    """A file in no known format, with a line near its top such as `Encoding=ISO-8859-2`.

    A setting such as `db.encoding`, or `encoding` in a section `[export]`, is about some other text.
    """

    _LINE = re.compile(
        r"""^[^\w\r\n"']{0,6}(?:(?P<owner>[\w.:-]*?)(?:charset|character_?set|encoding|code[ _-]?page)"""
        r"""[ \t]*[:=( \t]|Content-Type:[^\r\n]*charset=)"""
        r"""[ \t]*["']?(?P<label>[\w.:-]+)["')\];]*[ \t]*\r?$""",
        _FLAGS,
    )
    _TOP = re.compile(r"(?:[^\n]{0,500}+\n){0,30}")
    _SECTION = re.compile(r"^[ \t]*\[([^\]\r\n]+)\][ \t]*\r?$", _FLAGS)
    _THE_FILE = re.compile(
        r"lang\w*|locale|translation|desktop entry|(?:file|document|script)?[ _-]?(?:info\w*|header|meta\w*)"
        r"|file|document|script|source|text|content|ansi|x",
        _FLAGS,
    )
    """What a section, or the start of a key, calls the file that it is in."""

    def recognises(self, head: str, suffix: str) -> bool:
        is_unicode = suffix in (".toml", ".yaml", ".yml")  # by their standards, whatever a key says
        return not is_unicode and bool(self._labels(head)) and not is_sql(head, suffix)

    def corrections(self, copy: Copy) -> Iterator[Correction]:
        """Only a label that is true of the original can be taken to be about this file."""
        for found in self._labels(copy.head) if copy.changes_encoding else ():
            label = found["label"]
            if copy.was_in(label) and not self.is_true(label, copy):
                raise FalseLabelError(copy.place_of(found.start()), say.NAMES_ITS_CODE_PAGE(label=label))
        return iter(())

    def _labels(self, head: str) -> list[re.Match[str]]:
        top = self._TOP.match(head)
        return list(filter(self._is_own, self._LINE.finditer(head, 0, top.end() if top else 0)))

    def _is_own(self, line: re.Match[str]) -> bool:
        section = self._SECTION.findall(line.string, 0, line.start())[-1:]
        owners = [*section, (line["owner"] or "").strip("._:-")]
        return all(self._THE_FILE.fullmatch(owner) for owner in owners if owner)


_MAPINFO = {
    "neutral": _ANY, "windowslatin1": "1252", "windowslatin2": "1250", "windowscyrillic": "1251",
    "windowsgreek": "1253", "windowsturkish": "1254", "windowshebrew": "1255", "windowsarabic": "1256",
    "windowsbalticrim": "1257", "windowsvietnamese": "1258", "windowsthai": "874", "windowsjapanese": "932",
    "windowssimpchinese": "936", "windowskorean": "949", "windowstradchinese": "950",
}  # fmt: skip
_EDIFACT = {
    "unoa": "us-ascii-strict", "unob": "us-ascii-strict", "unow": "utf-8", "unoy": "utf-8",
    **{f"uno{level}": f"iso-8859-{part}" for level, part in zip("cdefghijk", "125734689", strict=True)},
}  # fmt: skip
_DXF_IN_UTF8 = dict.fromkeys(("ac1021", "ac1024", "ac1027", "ac1032"), "utf-8")
_MAPINFO_LABEL, _HUNSPELL_LABEL = r'^[ \t]*!?Charset[ \t]+"?([\w-]+)', r"^SET[ \t]+(\S+)"
_IN_FIRST_TAG = r"""\A\s*<(?!\?xml|\?php|%|jsp:|meta|script)[^<>\n]{0,200}[eE]ncoding *= *["']([\w.:-]+)"""
# Other programs have .rc files too. A comment may stand before the label in any encoding.
_RC_WITHOUT_LABEL = (
    r"\A(?=.*\b(?:STRINGTABLE|VERSIONINFO|DIALOG(?:EX)?|MENU(?:EX)?)\b)"
    r"(?=(?://[^\n]*+|/\*.*?\*/|(?!code_page)[\0-\x7f])*+[^\0-\x7f])"
)
_RC_BYTE = r'^(?:[^"\n/]|"[^"\n]*+")*?(?<!L)"(?:[^"\\\n]|\\.)*?(\\[23][0-7]{2}|\\[xX][89a-fA-F][0-9a-fA-F])'
_SGF_PROPERTIES = r"(?:\s*+[A-Z]*+\s*+\[(?:[^\\\]]++|\\.)*+\])*?\s*+"
_SGF_WITHOUT_LABEL = rf"\(\s*+;(?={_SGF_PROPERTIES}(?:GM|FF|SZ)\s*+\[)(?!{_SGF_PROPERTIES}CA\s*+\[)"
_PERL = ".pl .pm .pod .cgi .t"

LABELLED = [
    # These are held: the label is about other files too, or not all readers have a name for UTF-8.
    Labelled(
        ".mif .tab",
        _MAPINFO_LABEL,
        names=_MAPINFO,
        start=r"(?i)(?:Version \d+|!table)\s+!?(?:Charset|version)\s",
    ),
    Labelled(".mid", _MAPINFO_LABEL, names=_MAPINFO, sister=".mif", alone="Charset"),
    Labelled(".aff", _HUNSPELL_LABEL, unsaid="ISO8859-1"),
    Labelled(".dic", _HUNSPELL_LABEL, sister=".aff", unsaid="ISO8859-1"),
    Labelled(".dic .dat", r"\A(ISO8859-\d+|KOI8-[RU]|microsoft-cp\d+)\r?$"),
    Labelled(
        ".dxf",
        r"\$(?:ACADVER\s+1\s+(?=AC10(?:2[147]|32))|DWGCODEPAGE\s+3\s+)(\S+)",
        names=_DXF_IN_UTF8,
        start=r"\s*(?:999\r?\n.*\n\s*)*0\r?\nSECTION\r?\n\s*2\r?\n",
        unsaid="ANSI_1252",
    ),
    Labelled(".se .si .sie", r'^#FORMAT[ \t]+"?(\w+)', names={"pc8": "cp437"}, start=r"\s*#FLAGGA\s"),
    Labelled("", r"UNB\W(UNO[A-Z])\W", names=_EDIFACT, start=r"UNA.{6}\s*UNB|UNB\+"),
    Labelled(
        "",
        r"^[^=\r\n]+=(Windows|DOS)\r?$",
        names={"windows": "1251", "dos": "866"},
        start="1CClientBankExchange",
    ),
    Labelled(".ppd", r"^\*LanguageEncoding:[ \t]*(\S+)", names={"isolatin1": "latin1", "none": _ANY}),
    Labelled(".bat .cmd", r"^[ \t@]*chcp(?:\.com)?[ \t]+(\d+)"),
    Labelled(".tex .ltx", r"\A%&.*-translate-file=([\w-]+)"),
    Labelled(
        ".tex .ltx",
        r"^[^%\r\n]*\\begin\{CJK\*?\}(?:\[[^\]]*\])?\{(\w+)\}",
        names={"bg5": "big5", "gb": "gbk"},
    ),
    Labelled(
        ".tex .ltx .sty .cls",
        r"^[^%\r\n]*\\(?:usepackage|RequirePackage)\{(?:[^}]*, *)?(isolatin1|latin1|umlaut) *[,}]",
        names={"isolatin1": "latin1", "umlaut": "latin1"},
    ),
    Labelled("", _IN_FIRST_TAG, start=_IN_FIRST_TAG, is_casual=True),
    _UnparsedDump(
        ".sql",
        r"^[ \t]*(?:/\*!\d+ +)?(?:SET +(?:NAMES|CHARACTER SET|CHARSET|client_encoding *(?:=|TO)"
        r"""|character_set_client *=(?= *(?:sjis|cp932|gb|big5)))|\\encoding) *["']?(\w+)""",
        names={"binary": _ANY, "default": _ANY, "sql_ascii": _ANY},
        repeats=True,
    ),
    # These are rewritten.
    Labelled(
        ".rc .rc2 .dlg",
        r"^[ \t]*#[ \t]*pragma[ \t]+code_page[ \t]*\([ \t]*(\d+)",
        "65001",
        repeats=True,
        missing=(_RC_WITHOUT_LABEL, "#pragma code_page(65001)\n"),
        byte_escape=_RC_BYTE,
    ),
    Labelled(".asp .aspx .asa", r"""<%@[^%]*\bCodePage\s*=\s*["']?(\d+)""", "65001"),
    Labelled(".asp .aspx .asa", r"""^[^'\r\n]*\bResponse\.Charset\s*=\s*"([\w-]+)""", "utf-8"),
    Labelled(".php", r"""\bdeclare\s*\(\s*encoding\s*=\s*["']([\w-]+)""", "UTF-8"),
    Labelled(
        f".php .phtml .inc {_PERL}",
        r"Content-Type: *text/html; *charset=([\w-]+)",
        "utf-8",
        repeats=True,
        is_casual=True,
    ),
    Labelled(_PERL, r"^=encoding[ \t]+([\w-]+)", "utf8", repeats=True),
    Labelled(_PERL, r"""^[ \t]*use[ \t]+encoding[ \t]+(?:qw)?["'(]([\w-]+)""", "utf8"),
    Labelled(
        ".vim",
        r"""^(?:[^"'\r\n]*\||[ \t]*if .*\|)?[ \t:]*scripte[a-z]*[ \t]+([\w-]+)""",
        "utf-8",
        repeats=True,
    ),
    Labelled(
        ".tex .ltx .sty .cls .bib", r"^%[ \t]*!TeX[ \t]+encoding[ \t]*=[ \t]*([\w-]+)(?=[ \t]*\r?$)", "UTF-8"
    ),
    Labelled(".tex .mkii .mkiv", r"^[^%\r\n]*\\enableregime[ \t]*\[([\w-]+)\]", "utf", {"utf": "utf-8"}),
    Labelled(".rd", r"^\\encoding\{([\w-]+)\}", "UTF-8"),
    Labelled(".texi .texinfo .txi", r"^@documentencoding[ \t]+([\w-]+)", "UTF-8"),
    Labelled(
        ".sgf",
        r"(?<=[;\]\s])CA\s*\[([\w-]+)\]",
        "UTF-8",
        repeats=True,
        missing=(_SGF_WITHOUT_LABEL, "CA[UTF-8]"),
    ),
    Labelled(
        ".abc",
        r"^(?:%%|I:)(?:abc-charset|encoding)[ \t]+([\w-]+)",
        "utf-8",
        {str(number): f"latin{number}" for number in range(1, 7)},
    ),
    Labelled(
        ".hl7",
        r"(?<![^\r\n\v])MSH(?:\|[^|\r\n]*){16}\|([^|~\r\n]+)",
        "UNICODE UTF-8",
        {"unicode utf-8": "utf-8", **{f"8859/{part}": f"iso-8859-{part}" for part in range(1, 16)}},
        start=r"\v?MSH\|",
        byte_escape=r"(\\X(?:[0-7][0-9A-Fa-f])*+[89A-Fa-f][0-9A-Fa-f]+\\)",
        repeats=True,
    ),
]
