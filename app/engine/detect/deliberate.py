"""Tells garbled text that is there on purpose from garbled text that is damage."""

import re

from mojiscope.engine.detect.writers import Finding
from mojiscope.engine.propose.excerpts import Excerpt

_SHORT_EXAMPLE, _A_HEADING = 60, 8
_ABOUT_DAMAGE = re.compile(
    r"mojibake|garbl|mis-?(?:en|de)cod|double.?encod|ftfy|文字化け|乱码|亂碼|кракозябр|zeichensalat", re.I
)
_ABOUT_ENCODINGS = re.compile(
    r"encod|decod|utf.?8|latin.?1|1252|8859|charset|unicode|\bbom\b|for example|e\.g\."
    r"|кодировк|kodierung|codifica",
    re.I,
)
_DECLARATION = re.compile(r"(?:charset|coding)\s*[=:]\s*[\"']?[\w-]+|\\(?:ansicpg|fcharset)\d+", re.I)
_CHECKS_OR_REPLACES = re.compile(
    r"assert|expect|should|\btest|want|replace|\bg?sub\b|strtr|repair|\bfix|\bis\(|\bok\(", re.I
)
_IN_A_TEST = re.compile(r"\bassert|\b(?:def|fn|func|function|void) test", re.I)
_CODE = re.compile(
    r"^\s*[$@\w.\[\]]+(?: \w+)? *(?:[-+:|]?=|=~|=>|<-) |\w\([^()]*[\"']|=>"
    r"|[\"']\s*(?:==|!=|in )|^\s*(?:assert|return|if|case)\b"
)
_RECORD = re.compile(r"\s*(?:insert |\(?\d|[\w\"]+[,;\t|]\S)", re.I)
_IN_A_PATTERN = re.compile(
    r"(?:\b(?:s|m|qr|tr|y)|[=~(,] ?)/[^/ ]*$|\[\^?[^\]\s\"']*-$|\br[\"'][^\"']*$|(?i:like) '%$"
)
_SIGN_OF_CODE = re.compile(
    r"""[`\[=]|\([^()]*["']|["'](?: in |%|(?<=\br.))|<-|/(?:(?<![^~(, ]/)|(?<=\b[smy]/)|(?<=\b[qt]r/))"""
    r"""|^\s*(?:assert|return|if|case)\b.*["']| â€[™˜] """,
    re.M,
)
_TOPIC = re.compile(f"{_ABOUT_DAMAGE.pattern}|{_ABOUT_ENCODINGS.pattern}")
"""For text in lower case: ignoring case would take twice as long."""
_ONE_QUOTED_CHARACTER = re.compile(r"\A\W?'[^\0-\x7f]'\W?\Z")
_QUOTES = "\"'`“„«‘「"


def may_be_deliberate(text: str) -> bool:
    """A quick look at text that is garbled throughout. If not, it cannot seem deliberate."""
    lower = text.lower()
    return bool(_SIGN_OF_CODE.search(lower) or _TOPIC.search(lower))


def seems_deliberate(finding: Finding) -> bool:
    """As in a table of replacements, a test's input, a regular expression or an article's example."""
    pairs = zip(finding.excerpts, finding.texts, strict=True)
    return 2 * sum(_is_an_example(excerpt, after, finding) for excerpt, after in pairs) >= len(finding.texts)


def seems_joined(head: str, text: str) -> bool:
    """Whether a BOM in `text` starts another file like the one that starts with `head`, and is no test."""
    start = text.index("\ufeff")
    first, other = (re.sub(r"\d", "0", each[:_A_HEADING]) for each in (head, text[start:].lstrip("\ufeff")))
    around = text[max(0, start - 400) : start + 400]
    return first == other or not (_ABOUT_ENCODINGS.search(around) or _IN_A_TEST.search(around))


def _has_word(text: str, word: str) -> bool:
    return not word.isascii() and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def _is_an_example(excerpt: Excerpt, repaired: str, finding: Finding) -> bool:
    words = [word for word in finding.words if word in excerpt.text]
    if not words:
        return False
    start = min(map(excerpt.text.index, words))
    end = max(excerpt.text.rindex(word) + len(word) for word in words)
    before = re.split("[\r\n]", excerpt.before + excerpt.text[:start])[-1]
    after = re.split("[\r\n]", excerpt.text[end:] + excerpt.after)[0]
    piece = repaired[start : len(repaired) - len(excerpt.text) + end].strip("`")
    nearby = _DECLARATION.sub("", excerpt.before + excerpt.text + excerpt.after)
    is_code = bool(_CODE.search(before[-200:] + "x" + after[:200])) and not _RECORD.match(before)

    first = finding.words[words[0]].text.strip("`")
    if (
        len(first) == 1
        and finding.story.checks_itself
        and first != "\ufffd"
        and re.search(
            rf"(?<!\w){re.escape(first)}(?!\w)", before[-12:] + " " + excerpt.text[start:][:16] + after[:12]
        )
    ):
        return True  # beside its own repair
    if _ONE_QUOTED_CHARACTER.search(before[-1:] + excerpt.text[start:end] + after[:1]):
        return True
    if _IN_A_PATTERN.search(before[-80:]) and "://" not in before[-80:] and "<" not in before[-80:]:
        return True
    if end - start > _SHORT_EXAMPLE:
        return False
    if (
        (before + excerpt.text[start : start + 1]).count("`") % 2
        and "`" in excerpt.text[start + 1 :] + after
        and not _RECORD.match(before)
    ):
        return True
    is_quoted = any(quote in before + excerpt.text[start : start + 1] for quote in _QUOTES)
    if is_code and is_quoted:
        return (
            len(piece) <= 1
            or piece in before + after
            or bool(
                _CHECKS_OR_REPLACES.search(before)
                or _IN_A_TEST.search(nearby)
                or _ABOUT_ENCODINGS.search(nearby)
                or _ABOUT_DAMAGE.search(nearby)
            )
        )
    if piece in ("’", "‘") and before[-1:] == after[:1] == " ":
        return True  # no apostrophe stands alone
    is_prose = len((before + " " + after).split()) >= 4 and not _RECORD.match(before)
    made = piece.strip(_QUOTES + "»”.,;:?!")
    if is_prose and made[:1].isalpha() and _has_word(before + after + excerpt.text, made.split(" ")[0]):
        return True  # the sentence has it both ways
    among_sound = (
        is_quoted and before[-1:] + excerpt.text[start] != "" and finding.words_left > 0 and len(nearby) > 600
    )
    return bool(
        _ABOUT_DAMAGE.search(nearby) or (is_prose and (among_sound or _ABOUT_ENCODINGS.search(nearby)))
    )
