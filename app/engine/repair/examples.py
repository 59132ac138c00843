"""Tells garbled text that is there on purpose from damage, by its own line alone."""

import re

from mojiscope.engine.repair.steps import Step

_REACH, _LONGEST_EXAMPLE, _MUCH = 100, 60, 1 << 16
_MANY_WORDS, _WORDS_TRIED = 30, 8
_FOREIGN_WORD = re.compile(r"(?<![^\0-/:->])[0-9?-\x7f]*+[^\0-\x7f][^\0-/:->]*+")
_QUOTES = "\"'`“”„«»‘’「」"
_AROUND_A_WORD = _QUOTES + ".,;:?!()[]"
_ABOUT_DAMAGE = re.compile(
    r"mojibake|garbl|mis-?(?:en|de)cod|double.?encod|ftfy|文字化け|乱码|亂碼|кракозябр|zeichensalat", re.I
)
_ABOUT_ENCODINGS = re.compile(
    r"encod|decod|utf.?8|latin.?1|(?:cp|windows).?125|iso.?8859|charset|unicode|\bbom\b|кодировк|kodierung|codifica",
    re.I,
)
_CHECKS_OR_REPLACES = re.compile(
    r"\b(?:assert|expect|should|test|want|g?sub\b|strtr|repair|fix|is\(|ok\()|replace|\bin\s+\w+\s*:", re.I
)
_MAY_HAVE_AN_EXAMPLE = re.compile(
    rf"""(?<![^\W\dbru])["'`/]|\[|[ (](?:â\S\S|ï»¿)(?!\w)|{_ABOUT_DAMAGE.pattern}""", re.I
)
_DECLARATION = re.compile(r"(?:charset|coding)\s*[=:]\s*[\"']?[\w-]+", re.I)
_OPEN_PATTERN = re.compile(
    r"""(?x)
      (?: \b(?:s|m|qr|tr|y) | [=~(,]\ ? ) / [^/ <]* $   # s/…/ and /…/
    | \[ \^? [^\]\s"']{0,3} - $                          # [a-…]
    | (?i:like) \ '% $
    """
)
_OPEN_RAW_STRING = re.compile(r"""\br["'][^"']*$""")
_OPEN_TEMPLATE = re.compile(r"(?:=>?|\w\(|\breturn) *`?$")
_WORD_IN_PROSE = re.compile(rf"(?<![^ {_QUOTES}(])[^\W\d_]++(?![^\0-@{_QUOTES}])")
_ONE_LETTER = re.compile("[À-ÖØ-öø-ɏ‘’“”]?")
"""Or nothing, which is what a garbled BOM leaves."""
_TOKEN = re.compile(r"Ġ(?<!\wĠ)[^\s\"']+")


def is_example(text: str, start: int, end: int, repaired: str) -> bool:
    """Whether `text[start:end]` is as in a table of replacements, a test, a pattern or an article."""
    span = text[start:end]
    before = re.split("[\r\n]", text[max(0, start - _REACH) : start])[-1]
    after = re.split("[\r\n]", text[end : end + _REACH])[0]
    if _OPEN_PATTERN.search(before) and "://" not in before:
        return True
    if _OPEN_RAW_STRING.search(before) and not re.fullmatch(r"[^\W\d_]{3,}(?: [^\W\d_]+)*", repaired):
        return True
    if span.startswith("[") and after.startswith("-"):
        return True
    if len(span) > _LONGEST_EXAMPLE:
        return False
    around, meant = _DECLARATION.sub("", f"{before} {after}"), repaired.strip(_AROUND_A_WORD)
    if _ABOUT_DAMAGE.search(around) or _has_word(around, meant.partition(" ")[0]):
        return True
    if repaired.strip("(.,)") in ("’", "‘", "") and before.endswith((" ", "(")) and after[:1] in " .,)":
        return True  # no apostrophe stands alone, and no BOM
    if not _is_quoted(before, span, repaired, after):
        return False
    return bool(
        _ONE_LETTER.fullmatch(repaired.strip("`"))
        or (span[0] in "“„«「" and len(repaired) < len(span))  # these were not garbled along with it
        or ((before.endswith("`") or span[0] == span[-1] == "`") and not _OPEN_TEMPLATE.search(before))
        or _ABOUT_ENCODINGS.search(around)
        or _CHECKS_OR_REPLACES.search(before)
    )


def is_a_chart(texts: list[str]) -> bool:
    """Whether these repaired values are each one letter, as in a table of replacements."""
    return len(texts) > 1 and all(_ONE_LETTER.fullmatch(text.strip()) for text in texts)


def has_tokens(text: str) -> bool:
    """A tokenizer writes a space as Ġ, and most other bytes as Latin-1 would. Maltese has Ġ too, and ż."""
    return "Ġ" in text and "ż" not in text and len(_TOKEN.findall(text[text.index("Ġ") :][:_MUCH])) > 1


def has_example(text: str, step: Step) -> bool:
    """Of a text that the step garbled throughout. Among much damage, a few examples are damage too."""
    if not _MAY_HAVE_AN_EXAMPLE.search(text):
        return False
    words = list(_FOREIGN_WORD.finditer(text))
    tried = words[:: len(words) // _WORDS_TRIED] if len({word[0] for word in words}) > _MANY_WORDS else words
    return any(is_example(text, *word.span(), step.undo(word[0]) or "") for word in tried)


def _has_word(text: str, word: str) -> bool:
    """A line that has a word both ways is about the difference. A row of a table is not."""
    return not word.isascii() and word in text and word in _WORD_IN_PROSE.findall(text)


def _is_quoted(before: str, span: str, repaired: str, after: str) -> bool:
    """It is all that stands in its quotes, but for a word or two."""
    if span[0] in _QUOTES and repaired.startswith(span[0]):
        return any(quote in span[1:] + after[:20] for quote in _QUOTES)
    opened = re.search(r"(?<!\w)[bu]?([\"'`])(?:[\w-]+ ){0,2}\Z", before)
    return bool(opened and re.match(rf"(?: [\w-]+){{0,2}}\W?{opened[1]}", after))
