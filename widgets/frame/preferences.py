"""What the window remembers between runs, in an INI file of format 1."""

import json
import os
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar, cast
from urllib.parse import quote_from_bytes, unquote_to_bytes

from PySide6.QtCore import QByteArray, QEvent, QSettings

from mojiscope.widgets.common.theme import APPEARANCES
from mojiscope.widgets.frame.language import CHOICES, SYSTEM

Value = TypeVar("Value")
ZOOMS = range(-4, 17)
_MOST_RECENT = 10


class _Key(Generic[Value]):
    """The file can be edited or damaged, so a value of the wrong kind gives the default."""

    def __init__(self, default: Value, allowed: Container[object] | None = None) -> None:
        self._default, self._allowed = default, allowed

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name.lstrip("_")

    def __get__(self, preferences: "Preferences", owner: type) -> Value:
        value, kind = preferences.store.value(self._name), type(self._default)
        if isinstance(value, str) and issubclass(kind, int):  # an INI file keeps numbers and truths as text
            with suppress(ValueError):
                value = json.loads(value)
        fits = isinstance(value, type(self._default)) and (self._allowed is None or value in self._allowed)
        return cast(Value, value) if fits else self._default

    def __set__(self, preferences: "Preferences", value: Value) -> None:
        preferences.store.setValue(self._name, value)


class _Store(QSettings):
    def event(self, event: QEvent) -> bool:
        """Qt would write after each change, and the window would wait for a busy disk to confirm it."""
        return event.type() is QEvent.Type.UpdateRequest or super().event(event)


class Preferences:
    format = _Key(1, range(1, 1000))
    geometry = _Key(QByteArray())
    splitter = _Key(QByteArray())
    appearance = _Key("System", APPEARANCES)
    language = _Key(SYSTEM, CHOICES)
    zoom = _Key(0, ZOOMS)
    show_hex = _Key(True)
    _recent = _Key("")

    def __init__(self) -> None:
        self.store = _Store(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "mojiscope", "mojiscope")
        self.format = self.format  # written out, so that a later release can tell what it reads

    def write(self) -> None:
        self.store.sync()

    @property
    def recent(self) -> list[Path]:
        """Stored percent-encoded, since Qt would mangle a name that is not Unicode."""
        with suppress(UnicodeError):
            return [Path(os.fsdecode(unquote_to_bytes(each))) for each in self._recent.split()]
        return []

    @recent.setter
    def recent(self, paths: list[Path]) -> None:
        self._recent = " ".join(
            quote_from_bytes(os.fsencode(each)) for each in list(dict.fromkeys(paths))[:_MOST_RECENT]
        )
