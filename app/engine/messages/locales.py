"""The languages that mojiscope speaks, and which of them it is speaking. Only the window changes that."""

from dataclasses import dataclass
from functools import cached_property
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from string import Formatter

# The window draws the usual no-break spaces as ␣, since in a user's text they are often damage.
_THIN_SPACE = "\u2009"


@dataclass(frozen=True)
class Locale(Formatter):
    code: str
    """Names its catalogue, and Qt's."""
    name: str
    thousands: str = ","
    point: str = "."
    comma: str = ", "
    """Between the items of a list."""

    @cached_property
    def catalogue(self) -> NullTranslations:
        """Compiled in memory, so that there is no .mo file to keep in step."""
        if self is ENGLISH:
            return NullTranslations()
        from importlib.resources import files

        import polib

        text = (files("mojiscope.resources") / "translations" / f"{self.code}.po").read_text("utf-8")
        text = text.replace("\xa0", _THIN_SPACE).replace("\u202f", _THIN_SPACE)
        return GNUTranslations(BytesIO(polib.pofile(text, encoding="utf-8").to_binary()))

    def format_field(self, value: object, format_spec: str) -> str:
        text = format(value, format_spec)
        is_number = isinstance(value, int | float)
        return text.translate({ord(","): self.thousands, ord("."): self.point}) if is_number else text


ENGLISH = Locale("en", "English")
LOCALES = {
    locale.code: locale
    for locale in (
        Locale("de", "Deutsch", ".", ","),
        ENGLISH,
        Locale("es", "Español", ".", ","),
        Locale("fr", "Français", _THIN_SPACE, ","),
        Locale("pt_BR", "Português (Brasil)", ".", ","),
        Locale("ru", "Русский", _THIN_SPACE, ","),
        Locale("ja", "日本語", comma="、"),
        Locale("ko", "한국어"),
        Locale("zh_CN", "简体中文", comma="，"),
    )
}
_spoken = ENGLISH


def speak(code: str) -> None:
    """For the whole process."""
    global _spoken
    _spoken = LOCALES[code]


def spoken() -> Locale:
    return _spoken


def number(value: float, format_spec: str = ",") -> str:
    return _spoken.format_field(value, format_spec)
