"""What a project's pyproject.toml says that `check` should pass over."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mojiscope.engine.messages import settings as say
from mojiscope.engine.settings.patterns import matches
from mojiscope.engine.settings.settings import SettingsError, encoding_labels, errors_naming, one_of, toml_in

_FILE = "pyproject.toml"
_EXCLUDE, _ALLOWED = "exclude", "allowed-encodings"


@dataclass(frozen=True)
class Project:
    root: Path
    exclude: tuple[str, ...] = ()
    allowed: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The labels of encodings besides UTF-8, by the pattern of the files that may be in them."""

    def excludes(self, path: Path) -> bool:
        return any(self._covers(pattern, path) for pattern in self.exclude)

    def encodings_allowed(self, path: Path) -> set[str]:
        fitting = (labels for pattern, labels in self.allowed.items() if self._covers(pattern, path))
        return set[str]().union(*fitting)

    def _covers(self, pattern: str, path: Path) -> bool:
        """A pattern for a folder covers all that is in it. A leading `/` stands for the root."""
        inside = "/" / _absolute(path).relative_to(self.root)
        pattern = pattern.removeprefix(".") if pattern.startswith("./") else pattern
        return matches(inside, pattern) or matches(inside, f"{pattern}/**")


class Projects:
    """A file's project is the nearest above it that has a table `tool.mojiscope`."""

    def __init__(self) -> None:
        self._by_folder: dict[Path, Project | None] = {}

    def of(self, path: Path) -> Project:
        """Raises `SettingsError`, with the name of the file at fault."""
        path = _absolute(path)
        for folder in path.parents:
            if folder not in self._by_folder:
                self._by_folder[folder] = _load(folder / _FILE)
            if project := self._by_folder[folder]:
                return project
        return Project(path.parent)


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps the name that the user gave


def _load(path: Path) -> Project | None:
    with errors_naming(path):
        # A file that does not name us may be broken, as a test's sample is, and no concern of ours.
        if not os.path.isfile(path) or b"mojiscope" not in (data := path.read_bytes()):
            return None
        tools = _table("tool", toml_in(data).get("tool", {}))
        if "mojiscope" not in tools:
            return None
        return _project(path.parent, _table("tool.mojiscope", tools["mojiscope"]))


def _project(root: Path, table: dict[str, Any]) -> Project:
    for key in table:
        one_of(key, [_EXCLUDE, _ALLOWED], say.UNKNOWN_SETTING)
    allowed = table.get(_ALLOWED, {})
    by_pattern = allowed if isinstance(allowed, dict) else {"*": allowed}
    for pattern, labels in by_pattern.items():
        if isinstance(labels, dict):  # an unquoted a.csv becomes a nested table
            raise SettingsError(say.PATTERN_NEEDS_QUOTES(setting=_ALLOWED, pattern=pattern))
    return Project(
        root,
        _names(_EXCLUDE, table.get(_EXCLUDE, [])),
        {
            pattern: encoding_labels(_ALLOWED, _names(_ALLOWED, labels))
            for pattern, labels in by_pattern.items()
        },
    )


def _table(setting: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise SettingsError(say.EXPECTED_A_TABLE(0, setting=setting, value=value))
    return value


def _names(setting: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(name, str) and name for name in value):
        raise SettingsError(say.NOT_A_LIST(0, setting=setting, value=value))
    return tuple(value)
