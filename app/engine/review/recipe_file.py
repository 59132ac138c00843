"""A recipe as users store it: a TOML file. Format 2 adds tables to format 1, and is written only with one."""

from dataclasses import fields
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal, Self

import msgspec

from mojiscope.engine.charsets.catalogue import for_reading
from mojiscope.engine.fonts.known import KNOWN_TABLES
from mojiscope.engine.messages import review as say
from mojiscope.engine.output.options import ExportOptions, LineEnds, OnLoss
from mojiscope.engine.repair import steps
from mojiscope.engine.repair.story import Story
from mojiscope.engine.repair.substituted import InKnownTable, Substituted
from mojiscope.engine.settings.settings import toml_in
from mojiscope.engine.text.reading import Reading

FORMAT = 2
_LARGEST = 16 << 20
KINDS: dict[str, type[steps.Step]] = {
    "misread": steps.Step,
    "recased": steps.Recased,
    "marked-pairs": steps.MarkedPairs,
    "lost-holes": steps.LostHoles,
    "written-back": steps.WrittenBack,
    "split-surrogates": steps.SplitSurrogates,
    "read-as-utf-16": steps.ReadAsUtf16,
    "utf-16-read-as-bytes": steps.Utf16ReadAsBytes,
    "widened-line-ends": steps.WidenedLineEnds,
    "shifted": steps.Shifted,
    "lost-escapes": steps.LostEscapes,
    "known-table": InKnownTable,
    "substituted": Substituted,
}
_DETAILS = ("case", "bytes_in_a_mark", "stand_in", "table")
Text = Annotated[str, msgspec.Meta(min_length=1)]
Hex = Annotated[str, msgspec.Meta(pattern=r"^( ?[0-9A-Fa-f]{2})*$")]


class RecipeError(ValueError):
    """It cannot be read, or does not fit the file."""


def _label(name: str) -> str:
    try:
        return for_reading(name).label
    except LookupError as error:
        raise ValueError(str(error)) from error


class _Entry(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class StoredStep(_Entry, frozen=True):
    written: str
    misread: str
    kind: str = "misread"
    case: Literal["lower", "upper", "title"] | None = None
    bytes_in_a_mark: Literal[1, 2] | None = None
    stand_in: Literal["", " "] | None = None
    table: str | None = None
    letters: dict[Annotated[str, msgspec.Meta(min_length=1, max_length=1)], str] = {}

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(say.UNKNOWN_KIND(kind=self.kind, kinds=", ".join(KINDS)))
        if KINDS[self.kind] is InKnownTable and self.table not in (
            names := [known.name for known in KNOWN_TABLES]
        ):
            raise ValueError(say.UNKNOWN_KIND(kind=self.table, kinds=", ".join(names)))
        self.step()

    @classmethod
    def of(cls, step: steps.Step) -> Self:
        kind = next(name for name, step_type in KINDS.items() if type(step) is step_type)
        details = {name: getattr(step, name) for name in _DETAILS if hasattr(step, name)}
        letters = {letter.symbol: letter.text for letter in getattr(step, "letters", ())}
        return cls(step.written, step.misread, kind, **details, letters=letters)

    def step(self) -> steps.Step:
        kind = KINDS[self.kind]
        if kind is Substituted:
            return Substituted.as_read(self.letters)
        more = {name: getattr(self, name) for name in _DETAILS if getattr(self, name) and hasattr(kind, name)}
        written = steps.CESU_8 if kind is steps.SplitSurrogates else _label(self.written)
        return kind(written, _label(self.misread), **more)


def story_of(stored: tuple[StoredStep, ...]) -> Story:
    return Story(tuple(step.step() for step in stored))


class StoredReading(_Entry, frozen=True):
    encoding: str
    steps: tuple[StoredStep, ...] = ()
    """Those of its commonest damage."""

    def __post_init__(self) -> None:
        _label(self.encoding)

    @classmethod
    def of(cls, reading: Reading) -> Self:
        return cls(reading.encoding, tuple(map(StoredStep.of, reading.steps)))

    def describes(self, reading: Reading) -> bool:
        same_encoding = _label(self.encoding) in (reading.encoding, *reading.also)
        return same_encoding and story_of(self.steps).steps == reading.steps


class StoredColumn(_Entry, frozen=True):
    column: Text | Annotated[int, msgspec.Meta(ge=1)]
    """Its heading, or its number."""
    steps: tuple[StoredStep, ...] = ()
    """With none, it is left as it is."""


class StoredGroup(_Entry, frozen=True):
    before: str
    after: str
    make: bool


class StoredReplacement(_Entry, frozen=True):
    old: Text
    new: str


class StoredPlace(_Entry, frozen=True):
    at: Annotated[int, msgspec.Meta(ge=0)]
    bytes: Hex
    lead: Hex = ""
    trail: Hex = ""
    """With `lead`, the rest of the word: one byte alone could match by chance."""
    text: str | None = None
    make: bool | None = None

    def __post_init__(self) -> None:
        if not self.bytes or (self.text is None) == (self.make is None):
            raise ValueError(say.TEXT_OR_MAKE())


class StoredOptions(_Entry, frozen=True):
    encoding: str = "utf-8"
    bom: bool | None = None
    line_ends: LineEnds = "keep"
    nfc: bool = False
    on_loss: OnLoss = "stop"
    substitutes: dict[Annotated[str, msgspec.Meta(min_length=1, max_length=1)], str] = {}
    last_resort: str | None = None

    def __post_init__(self) -> None:
        _label(self.encoding)
        self.options()

    @classmethod
    def of(cls, options: ExportOptions) -> Self:
        values = {option.name: getattr(options, option.name) for option in fields(options)}
        return cls(values.pop("target").label, substitutes=dict(values.pop("substitutes")), **values)

    def options(self) -> ExportOptions:
        substitutes = tuple(self.substitutes.items())
        return ExportOptions(
            for_reading(self.encoding),
            self.bom,
            self.line_ends,
            self.nfc,
            self.on_loss,
            substitutes,
            self.last_resort,
        )


class Decisions(_Entry, frozen=True):
    """About one text."""

    guess: bool = False
    accept_doubtful: bool = False
    reading: StoredReading | None = None
    instead_of: StoredReading | None = None
    """What the ranking led with, if the user chose the reading."""
    columns: tuple[StoredColumn, ...] = ()
    groups: tuple[StoredGroup, ...] = ()
    replacements: tuple[StoredReplacement, ...] = ()
    places: tuple[StoredPlace, ...] = ()


class RecipeFile(Decisions, frozen=True):
    parts: dict[str, Decisions] = {}
    """For a workbook, an archive or a mail, by the parts' names."""
    export: StoredOptions = StoredOptions()

    @classmethod
    def of(cls, decisions: Decisions | dict[str, Decisions], options: ExportOptions) -> Self:
        own = {"parts": decisions} if isinstance(decisions, dict) else msgspec.structs.asdict(decisions)
        return cls(**own, export=StoredOptions.of(options))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                data = file.read(_LARGEST + 1)
            if len(data) > _LARGEST:
                raise ValueError(say.RECIPE_TOO_LARGE())
            table = toml_in(data)
            version = table.pop("recipe_format", None)
            if version not in range(1, FORMAT + 1):
                is_newer = isinstance(version, int) and version > FORMAT
                raise ValueError(say.NEWER_RECIPE(version=version) if is_newer else say.NO_RECIPE_FORMAT())
            return msgspec.convert(table, cls)
        except (OSError, ValueError, msgspec.MsgspecError) as error:
            raise RecipeError(say.BAD_RECIPE(path=path, cause=getattr(error, "strerror", error))) from error

    def as_bytes(self) -> bytes:
        readings = [decisions.reading for decisions in (self, *self.parts.values()) if decisions.reading]
        columns = [column for decisions in (self, *self.parts.values()) for column in decisions.columns]
        stored = chain(*(reading.steps for reading in readings), *(column.steps for column in columns))
        version = FORMAT if any(step.table or step.letters for step in stored) else 1
        return msgspec.toml.encode({"recipe_format": version, **msgspec.to_builtins(self)})
