"""All that is known about a file apart from its bytes."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.model.priors import language_prices
from mojiscope.engine.model.tables import Costs
from mojiscope.engine.settings.settings import Settings


@dataclass(frozen=True)
class Hints:
    settings: Settings = field(default_factory=Settings)
    content_type: str | None = None
    languages: tuple[str, ...] = ()
    known_word: str = ""
    """A word that the user knows to be in the text."""
    font: str = ""
    """The name of the font that the text is set in."""
    guess: bool = False
    """Whether to take the likeliest letter wherever one was lost."""
    format: str | None = None
    """The usual suffix of the file's format, such as "csv", or "text" for none."""
    columns: tuple[str, ...] = ()
    """The names of the only columns or keys to repair."""
    thorough: bool = True
    """Whether to find what is only told or offered: the chance of an unknown encoding, hopeless readings,
    counts, lost letters and tables. Without it, a file that would be held still gets its likeliest text."""
    only_text: bool = False
    """Whether it is all the same which is named, of the encodings that give one text."""

    @cached_property
    def are_none(self) -> bool:
        """Whether nothing is known that bears on the text."""
        return self.settings == Settings() and not (self.content_type or self.languages or self.known_word)

    @property
    def wants_guesses(self) -> bool:
        """Whether they would be shown, or taken."""
        return self.thorough or self.guess

    @cached_property
    def without_report(self) -> "Hints":
        return replace(self, thorough=False) if self.thorough else self

    @cached_property
    def language_prices(self) -> Costs:
        return language_prices(self.languages or tuple(self.settings.languages))

    @cached_property
    def encodings(self) -> tuple[Encoding, ...]:
        """The candidates that the settings allow."""
        return _allowed(tuple(self.settings.encodings), tuple(self.settings.languages))

    def is_known_in(self, texts: Iterable[str]) -> bool:
        """Whether any of them has the known word."""
        return bool(self.known_word) and any(_folded(self.known_word) in _folded(text) for text in texts)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


@lru_cache(maxsize=16)
def _allowed(labels: tuple[str, ...], languages: tuple[str, ...]) -> tuple[Encoding, ...]:
    return tuple(
        encoding
        for encoding in ENCODINGS.values()
        if not labels or encoding.label in labels
        if not languages or not encoding.languages or set(languages) & set(encoding.languages)
    )
