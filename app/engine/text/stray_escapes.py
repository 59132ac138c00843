"""Entities and escapes that stand for letters where nothing will decode them, as in `Cr&egrave;me`.

Whoever reads the file may yet want them as they are, so their decoding is only offered.
"""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.charsets.separators import LINE
from mojiscope.engine.formats.data.tables import SHEET, Delimited
from mojiscope.engine.formats.escapes import BACKSLASHES, UNICODE_ESCAPE
from mojiscope.engine.formats.syntax import Syntax
from mojiscope.engine.messages import formats as say
from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.story import Story

STRAY_ESCAPES = Story(told_as=say.STRAY_ESCAPES)
_SUFFIXES = ("", ".txt", ".log", ".csv", ".tsv", ".tab", ".psv", ".srt", SHEET)
_ENTITY = r"&(?:amp;)*(?!(?:amp|[lg]t|quot|nbsp|shy);)(?:#[0-9]{2,7}|#[xX][0-9a-fA-F]{2,6}|[A-Za-z]{2,8});"
_BYTES = r"(?:\\x[89a-fA-F][0-9a-fA-F])+"
_ESCAPE = re.compile(rf"{_ENTITY}|(?!\\u00[0-7]){UNICODE_ESCAPE}|{_BYTES}")
_WORD = re.compile(rf"(?<![\w\\])(?:[^\W\d_]*+(?:{_ESCAPE.pattern}))++[^\W\d_]*+")
_SIGNS = [
    re.compile(rb"&(?!(?:amp|[lg]t|quot|nbsp);(?!#?\w+;))#?\w{2,8};"),
    re.compile(rb"\\(?:u(?!00[0-7])|x[89a-fA-F])"),
]
"""Apart, each is sought by its first byte, which is many times quicker."""
_CODE_OR_MARKUP = re.compile(
    r"""</\w|<\w[^<>]*=|<(?:br|p)\b"""  # a tag
    r"""|["']\s*:\s*["'\[{]|[\[({]\s*[bu]?["']|\bb["']|\s=\s+["']"""  # JSON, or a program's string
    r"|\\x[01]|\\[ux]\w+-\\[ux]|`"  # binary data, a range in a pattern, or quoted code
)
_NOT_PROSE = re.compile(r"\A#!|```|<\?php|<!--|^\s*(?:#include|import \w|def \w+\()", re.MULTILINE)
_IN_A_WORD = re.compile(r"[^\W\d_]['’]?[^\W\d_]")
# Rarity is tested first, since the other test loads a codec.
_PAGES = [
    page for page in ENCODINGS.values() if page.rarity <= 1 and page.languages and page.ascii_compatible
]
_COMMON_PAGES = sorted([UTF_8, *_PAGES], key=lambda page: page.rarity)
_LINES_TRIED, _LONGEST_LINE, _TELLING_LETTERS = 2000, 4096, 3


def has_stray_escapes(blocks: Iterable[bytes], head: str, suffix: str, syntax: Syntax | None) -> bool:
    """Only plain text and tables have any. In other formats they are the right spelling."""
    if suffix not in _SUFFIXES or not isinstance(syntax, Delimited | None) or _NOT_PROSE.search(head):
        return False
    lines = (line for block in blocks if _may_have_any(block) for line in block.splitlines())
    tried = islice(filter(_may_have_any, lines), _LINES_TRIED)
    return any(_decoded_words(line.decode(errors="replace")) for line in tried)


def offers(text: str) -> Iterator[Edit]:
    """Each line is judged by itself."""
    for line in LINE.finditer(text) if "&" in text or "\\" in text else ():
        for start, before, after in _decoded_words(line[0]) if _ESCAPE.search(line[0]) else ():
            at = line.start() + start
            yield Edit(at, at + len(before), before, after, STRAY_ESCAPES, priors.LIKELIER_THAN_NOT, False)


def _may_have_any(block: bytes) -> bool:
    return any(sign.search(block) for sign in _SIGNS)


@lru_cache(maxsize=1 << 14)
def _decoded_words(line: str) -> list[tuple[int, str, str]]:
    """Each with its start. An escape that stands alone may be talked about, so one must be inside a word."""
    if len(line) > _LONGEST_LINE or _CODE_OR_MARKUP.search(line):
        return []
    words = list(_WORD.finditer(line))
    page = _page_of([word[0] for word in words if "\\x" in word[0]])
    found = [(word.start(), word[0], after) for word in words if (after := _decoded(word[0], page))]
    return found if any(_is_spelt_out(before, after) for _, before, after in found) else []


def _is_spelt_out(before: str, after: str) -> bool:
    """Whether an escape gave a letter or an apostrophe of a word, and not a sign beside one."""
    return any({*pair[0]} - {*before} for pair in _IN_A_WORD.finditer(after + " " + after[1:]))


def _page_of(words: list[str]) -> Encoding | None:
    """The one in which their bytes make the most of real words."""

    def real_letters(page: Encoding) -> float:
        terms = terms_in(" ".join(_decoded(word, page) or "" for word in words))
        return float(terms.weights[terms.listed].sum() - terms.weights[~terms.listed].sum() / 2)

    best = max(_COMMON_PAGES, key=real_letters) if words else None
    return best if best and real_letters(best) >= _TELLING_LETTERS else None


def _decoded(word: str, page: Encoding | None) -> str | None:
    """None unless all its escapes give text."""
    if "\\x" in word:  # the second byte of a pair may stand as a letter
        data = re.sub(
            rb"\\x(..)", lambda byte: bytes.fromhex(byte[1].decode()), word.encode(errors="replace")
        )
        word = (page and word.isascii() and page.decode_strictly(data)) or "\0"
    after = html.unescape(BACKSLASHES.unescape(re.sub("&(?:amp;)+", "&", word)))
    return after if after.isprintable() and not re.search('[&<>"\\\\\ufffd]|;', after) else None
