"""Ways in which garbled text loses bytes."""

import codecs
import re
from collections.abc import Callable
from functools import cache

from mojiscope.engine.repair.steps import CASES

LOSSES: dict[str, Callable[[str], str]] = {
    "marked": lambda text: re.sub("[\x80-\x9f]", "\ufffd", text),
    "question marks": lambda text: re.sub("[\x80-\x9f]", "?", text),
    "dropped": lambda text: re.sub("[\x80-\x9f]", "", text),
    "spaces for holes": lambda text: re.sub("[\x80-\x9f]", " ", text),
    "dropped and lowered": lambda text: re.sub("[\x80-\x9f]", "", text).lower(),
    "punctuation stripped": lambda text: re.sub("â[€\x80][™œ˜“”\x80-\x9f]", "â", text),
    "spaces tidied": lambda text: re.sub("[ \xa0]+", " ", text).strip(),
    "straightened": lambda text: re.sub("[‘’]", "'", re.sub("[“”]", '"', text)),
    "cut": lambda text: re.sub(r"(?<=[^\x00-\x7f])[^\x00-\x7f][\x00-\x7f]*\Z", "", text),
    **CASES,
}
"""What befalls text after it was garbled."""


def read_in_pairs(text: str, codec: str, decoder: str) -> str:
    """UTF-8 through one of the three kinds of double-byte decoder."""
    return text.encode().decode(codec, _handler(decoder, "・" if codec == "cp932" else "?"))


@cache
def _handler(decoder: str, windows_mark: str) -> str:
    def handle(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeDecodeError)
        takes_two = decoder == "as Windows" or (
            decoder == "by pair" and error.object[error.start + 1 :][:1] >= b"\x80"
        )
        mark = windows_mark if decoder == "as Windows" else "\ufffd"
        return mark, min(len(error.object), error.start + (2 if takes_two else 1))

    codecs.register_error(name := f"{decoder} {ord(windows_mark)}", handle)
    return name
