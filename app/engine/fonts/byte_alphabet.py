"""The alphabet in which GPT-2's tokenizer, and many since, show the bytes of UTF-8."""

import re

from mojiscope.engine.fonts.table import KnownTable
from mojiscope.engine.messages import fonts as say

# A byte that Latin-1 prints stands for itself. The others are numbered from U+0100.
_UNPRINTED = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
_BYTES = {0x100 + number: byte for number, byte in enumerate(_UNPRINTED)}
_TAIL = "[¡-¬®-¿Ģ-Ń]"
_CHARACTER = re.compile(f"[Â-ß]{_TAIL}|[à-ï]{_TAIL}{{2}}|[ð-ô]{_TAIL}{{3}}|[ĠĊĉ]")
# Maltese has Ġ too, but only at the start of a word or among capitals.
_SIGNS = re.compile(
    f"[ĠĢ-Ń](?:(?<=[a-z.,¡-¿Ģ-ł]Ġ)|(?<=[ÃÄÅÎÏÐÑ×ØÙ][Ģ-ł])[Â-ÙĠa-z]|(?<=[à-ð][Ģ-Ń]){_TAIL}|(?<=[à-ð][¡-¿][Ģ-Ń]))"
)


def _decoded(character: re.Match[str]) -> str:
    try:
        return character[0].translate(_BYTES).encode("latin-1").decode()
    except UnicodeDecodeError:
        return character[0]


BYTE_ALPHABET = KnownTable(
    "byte-alphabet",
    say.BYTE_ALPHABET,
    lambda line: _CHARACTER.sub(_decoded, line),
    lambda sample: not sample.isascii() and bool(_SIGNS.search(sample)),
)
