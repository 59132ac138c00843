"""The files that go with a table: they have its name, and suffixes of their own."""

import os
from pathlib import Path

from mojiscope.engine.formats.signatures import DBASE, file_kind
from mojiscope.engine.text.source import FileSource, SourceError

MEMOS = (".fpt", ".dbt")
INDEXES = (".cdx", ".mdx", ".ndx", ".ntx", ".idx", ".ind", ".idm")
"""They sort the table by its bytes."""
_OF_A_MAP = (".shp", ".shx", ".prj", ".qpj", ".sbn", ".sbx", ".qix", ".fbn", ".fbx", ".shp.xml")
_ALL = (".cpg", *MEMOS, *INDEXES, *_OF_A_MAP)


def is_dbase(source: FileSource) -> bool:
    """FoxPro's forms and reports are tables too, under other suffixes."""
    return source.suffix.lower() in (".dbf", "") and file_kind(source.read(0, 4096)) == DBASE


def sisters_of(table: Path) -> dict[str, Path]:
    """By their suffixes in lower case."""
    return {suffix: path for suffix in _ALL if (path := _beside(table, table.stem, suffix))}


def table_of(path: Path) -> Path | None:
    """The one that this file is a sister of."""
    suffix = next((suffix for suffix in _ALL if path.name.lower().endswith(suffix)), None)
    table = _beside(path, path.name[: -len(suffix)], ".dbf") if suffix else None
    try:
        return table if table and is_dbase(FileSource(table)) else None
    except SourceError:
        return None


def with_its_text(path: Path) -> Path:
    """A shapefile is known by its .shp, whose text is in its table."""
    return (table_of(path) if path.suffix.lower() == ".shp" else None) or path


def in_case_of(model: Path, suffix: str) -> str:
    return suffix.upper() if model.suffix.isupper() else suffix


def _beside(model: Path, stem: str, suffix: str) -> Path | None:
    paths = (model.parent / (stem + spelt) for spelt in (in_case_of(model, suffix), suffix, suffix.upper()))
    return next(filter(os.path.isfile, paths), None)
