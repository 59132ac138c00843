"""Gathers the main source, without the window, its languages and the tools that build resources."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_PLACES_IN_WHEEL = {"app": "mojiscope", "resources": "mojiscope/resources", "LICENSE": "mojiscope/LICENSE"}
_LEFT_OUT = {"training", "translating.py", "translations", "__pycache__"}


class SharedSource(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        here = Path(self.root)
        # A source archive holds its own copy, beside this file.
        root = here if (here / "app").is_dir() else here.parents[1]
        for name, in_wheel in _PLACES_IN_WHEEL.items():
            place = Path(in_wheel if self.target_name == "wheel" else name)
            for file in _files(root / name):
                build_data["force_include"][str(file)] = (place / file.relative_to(root / name)).as_posix()


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for inner in sorted(path.iterdir()):
        if inner.name not in _LEFT_OUT:
            yield from _files(inner)
