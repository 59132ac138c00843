"""What the window remembers between runs, in an INI file of format 1."""

import json
import os
from collections.abc import Container
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar, cast
from urllib.parse import quote_from_bytes, unquote_to_bytes

from PySide6.QtCore import QByteArray, QSettings

from mojiscope.widgets.common.theme import APPEARANCES
from mojiscope.widgets.common.work import do_nothing
from mojiscope.widgets.frame.language import CHOICES, SYSTEM
from mojiscope.widgets.frame.preferences_file import as_stored, store

Value = TypeVar("Value")
ZOOMS = range(-4, 17)
_MOST_RECENT = 10


class _Key(Generic[Value]):
    """The file can be edited or damaged, so a value of the wrong kind gives the default."""

    def __init__(self, default: Value, allowed: Container[object] | None = None) -> None:
        self._default, self._allowed = default, allowed

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, preferences: "Preferences", owner: type) -> Value:
        value, kind = preferences.values.get(self._name), type(self._default)
        if isinstance(value, str) and issubclass(kind, int):  # an INI file keeps numbers and truths as text
            with suppress(ValueError):
                value = json.loads(value)
        fits = isinstance(value, type(self._default)) and (self._allowed is None or value in self._allowed)
        return cast(Value, value) if fits else self._default

    def __set__(self, preferences: "Preferences", value: Value) -> None:
        preferences.change(self._name, value)


class _Paths:
    """The newest first. Stored percent-encoded, since Qt would mangle a name that is not Unicode."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, preferences: "Preferences", owner: type) -> list[Path]:
        stored = preferences.values.get(self._name)
        names = stored.split() if isinstance(stored, str) else []
        with suppress(UnicodeError):
            return [Path(os.fsdecode(unquote_to_bytes(name))) for name in names]
        return []

    def __set__(self, preferences: "Preferences", paths: list[Path]) -> None:
        kept = list(dict.fromkeys(paths))[:_MOST_RECENT]
        preferences.change(self._name, " ".join(quote_from_bytes(os.fsencode(path)) for path in kept))


class Preferences:
    format = _Key(1, range(1, 1000))
    geometry = _Key(QByteArray())
    splitter = _Key(QByteArray())
    appearance = _Key("System", APPEARANCES)
    language = _Key(SYSTEM, CHOICES)
    zoom = _Key(0, ZOOMS)
    show_hex = _Key(True)
    recent = _Paths()
    recent_recipes = _Paths()

    def __init__(self) -> None:
        stored = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "mojiscope", "mojiscope")
        self.path = Path(stored.fileName())
        self.values = {name: stored.value(name) for name in stored.allKeys()}
        self._disk = ThreadPoolExecutor(1)

    def change(self, name: str, value: object) -> None:
        """It is written at once, so that it outlives a crash, but the window does not wait for the disk."""
        if self.values.get(name) != value:
            self.values[name] = value
            # With the format, so that a later release can tell what it reads.
            self._disk.submit(store, self.path, {"format": as_stored(self.format), name: as_stored(value)})

    def wait_until_written(self) -> None:
        self._disk.submit(do_nothing).result()
