"""What a person means by a name that is typed into a list of encodings."""

from collections.abc import Callable
from contextlib import suppress

from mojiscope.engine.charsets.catalogue import for_writing
from mojiscope.engine.charsets.encoding import Encoding

_ANSI_PAGES = (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 1258, 874, 932, 949, 950, 936)


def meant_by(typed: str, look_up: Callable[[str], Encoding], language: str) -> list[Encoding]:
    """The likeliest first. ANSI is any Windows code page, and most often that of the system's `language`."""
    if typed.strip().lower() == "ansi":
        pages = [for_writing(f"cp{number}") for number in _ANSI_PAGES]
        return sorted(pages, key=lambda page: language not in page.languages)
    for label in (typed, f"iso-{typed}"):
        with suppress(LookupError):
            return [look_up(label)]
    return []
