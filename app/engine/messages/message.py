"""A whole sentence with named blanks. It is translated when it is filled in, not when it is defined."""

from dataclasses import dataclass

from mojiscope.engine.messages.locales import ENGLISH, spoken


@dataclass(frozen=True)
class Message:
    """With a `plural`, the blank named `count` chooses between the two."""

    text: str
    plural: str | None = None

    def __call__(self, count: int = 0, **blanks: object) -> str:
        locale = spoken()
        found = locale.catalogue
        text = found.ngettext(self.text, self.plural, count) if self.plural else found.gettext(self.text)
        if locale is ENGLISH:  # several times faster
            return text.format(count=count, **blanks)
        return locale.format(text, count=count, **blanks)


class PartName(Message):
    """A recipe names parts, and must hold in every language: `in_english` gives the name to store."""

    def __call__(self, count: int = 0, **blanks: object) -> str:
        told = super().__call__(count, **blanks)
        if spoken() is ENGLISH:
            return told
        name = _Translated(told)
        name.english = self.text.format(
            **{key: getattr(value, "english", value) for key, value in blanks.items()}
        )
        return name


class _Translated(str):
    english: str


def in_english(name: str) -> str:
    return name.english if isinstance(name, _Translated) else name


def translated(name: str) -> str:
    """For a name from one of the engine's tables, as it is written inside a sentence."""
    return spoken().catalogue.gettext(name)


def as_heading(name: str) -> str:
    """The same, standing alone. Many languages write `français` inside a sentence."""
    text = translated(name)
    return text[:1].upper() + text[1:]
