"""What a user can change about detection: one frozen object, checked as it is made."""

import difflib
import os
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, Self, get_args

from mojiscope.engine.charsets.catalogue import for_reading
from mojiscope.engine.charsets.languages import language_code
from mojiscope.engine.messages import settings as say
from mojiscope.engine.messages.message import Message
from mojiscope.engine.settings.patterns import path_matches

Strategy = Literal["collect-all", "first-match-wins"]
HtmlScan = Literal["lenient", "whatwg"]
BUILT_IN_DETECTORS = (
    "bom", "hint", "xml", "html-meta", "css", "coding", "escapes", "utf-16-32", "ascii", "utf-8",
    "multi-byte", "statistics",
)  # fmt: skip
SECOND_OPINIONS = ("chardet", "chardetng", "icu")


class SettingsError(ValueError):
    """A misspelt or contradictory setting. The message names it."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Lists are stored as tuples, encodings as their own labels and languages as their codes."""

    detectors: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    strategy: Strategy = "collect-all"
    override: str | None = None
    languages: Sequence[str] = ()
    encodings: Sequence[str] = ()
    known: Mapping[str, str] = field(default_factory=dict, hash=False)
    html_scan: HtmlScan = "lenient"
    html_scan_bytes: int = 8192
    threshold: float = 0.9

    def __post_init__(self) -> None:
        self._normalise_names()
        self._check_values()
        self._check_agreement()

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a TOML file whose keys are this class's fields."""
        with errors_naming(path):
            table = toml_in(Path(path).read_bytes())
            for key in table:
                one_of(key, [setting.name for setting in fields(cls)], say.UNKNOWN_SETTING)
            return cls(**table)

    @property
    def active_detectors(self) -> tuple[str, ...]:
        """The detectors to run, in order."""
        if self.detectors is not None:
            return tuple(self.detectors)
        return tuple(name for name in BUILT_IN_DETECTORS if name not in self.exclude)

    def known_encoding(self, path: str | os.PathLike[str] | None) -> str | None:
        """The label of the first pattern in `known` that matches `path`."""
        if path is None:
            return None
        return next((label for pattern, label in self.known.items() if path_matches(path, pattern)), None)

    def _normalise_names(self) -> None:
        lists: dict[str, Callable[[str], str]] = {
            "exclude": _detector,
            "languages": language_code,
            "encodings": _label,
        }
        if self.detectors is not None:
            lists["detectors"] = _detector
        for setting, look_up in lists.items():
            names = getattr(self, setting)
            if not isinstance(names, list | tuple):
                raise SettingsError(say.NOT_A_LIST(0, setting=setting, value=names))
            found = dict.fromkeys(_name(setting, name, look_up) for name in names)
            object.__setattr__(self, setting, tuple(found))
        if self.override is not None:
            object.__setattr__(self, "override", _name("override", self.override, _label))
        object.__setattr__(self, "known", _known_table(self.known))

    def _check_values(self) -> None:
        _name("strategy", self.strategy, lambda name: one_of(name, get_args(Strategy), say.UNKNOWN_STRATEGY))
        _name("html_scan", self.html_scan, lambda name: one_of(name, get_args(HtmlScan), say.UNKNOWN_SCAN))
        if type(self.html_scan_bytes) is not int or self.html_scan_bytes < 1:
            raise SettingsError(say.NOT_A_SIZE(value=self.html_scan_bytes))
        number = isinstance(self.threshold, int | float) and not isinstance(self.threshold, bool)
        if not number or not 0 <= self.threshold <= 1:
            raise SettingsError(say.NOT_A_SHARE(value=self.threshold))

    def _check_agreement(self) -> None:
        if self.detectors is not None and self.exclude:
            raise SettingsError(say.RUN_AND_EXCLUDED())
        if self.override is not None:
            for setting in ("detectors", "exclude", "strategy", "encodings", "known"):
                if self._is_set(setting):
                    raise SettingsError(say.AGAINST_OVERRIDE(setting=setting))
        if self._is_set("detectors") or self.exclude:
            if not self.active_detectors:
                raise SettingsError(say.NO_DETECTOR_LEFT(setting="exclude" if self.exclude else "detectors"))
            for setting in ("html_scan", "html_scan_bytes"):
                if self._is_set(setting) and "html-meta" not in self.active_detectors:
                    raise SettingsError(say.SCAN_IS_OFF(setting=setting))
        if self.languages and self.encodings:
            served = [for_reading(label).languages for label in self.encodings]
            if all(codes and set(codes).isdisjoint(self.languages) for codes in served):
                raise SettingsError(say.UNSERVED())

    def _is_set(self, setting: str) -> bool:
        return bool(getattr(self, setting) != getattr(Settings, setting, {}))


@contextmanager
def errors_naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Whatever is wrong with this file of settings becomes a `SettingsError` that starts with its path."""
    try:
        yield
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path}: {say.NOT_UTF_8()}") from error
    except (tomllib.TOMLDecodeError, SettingsError, LookupError) as error:
        raise SettingsError(f"{path}: {error}") from error


def toml_in(data: bytes) -> dict[str, Any]:
    """Notepad and PowerShell put a BOM in front, which TOML itself refuses."""
    return tomllib.loads(data.decode("utf-8-sig"))


def _name(setting: str, value: object, look_up: Callable[[str], str]) -> str:
    if not isinstance(value, str):
        raise SettingsError(say.NOT_A_NAME(setting=setting, value=value))
    try:
        return look_up(value)
    except LookupError as error:
        raise SettingsError(f"{setting}: {error}") from error


def _known_table(table: object) -> dict[str, str]:
    if not isinstance(table, Mapping) or not all(isinstance(pattern, str) and pattern for pattern in table):
        raise SettingsError(say.NOT_A_TABLE())
    for pattern, label in table.items():
        # A setting written below [known] lands inside it, and an unquoted a.csv becomes a nested table.
        if hasattr(Settings, pattern):
            raise SettingsError(say.SETTING_IN_TABLE(setting=pattern))
        if isinstance(label, Mapping):
            raise SettingsError(say.PATTERN_NEEDS_QUOTES(setting="known", pattern=pattern))
    return {pattern: _name(f"known.{pattern!r}", label, _label) for pattern, label in table.items()}


def one_of(name: str, choices: Collection[str], unknown: Message) -> str:
    if name in choices:
        return name
    nearest = difflib.get_close_matches(name.lower(), choices, n=1)
    advice = say.DID_YOU_MEAN(name=nearest[0]) if nearest else say.CHOOSE_FROM(names=", ".join(choices))
    raise LookupError(unknown(name=name, advice=advice))


def encoding_labels(setting: str, names: Sequence[str]) -> tuple[str, ...]:
    return tuple(_name(setting, name, _label) for name in names)


def _label(name: str) -> str:
    return for_reading(name).label


def _detector(name: str) -> str:
    return one_of(name, [*BUILT_IN_DETECTORS, *SECOND_OPINIONS], say.UNKNOWN_DETECTOR)
