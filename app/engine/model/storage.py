"""Tables in an .npz file that is mapped into memory: a short text reads little of it, and processes share it.

For that, each table is stored unpacked and starts at a round address. `numpy.load` reads the file too.
"""

import mmap
import struct
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.format import read_array_header_1_0, read_magic
from numpy.typing import NDArray

_ALIGNMENT = 64
_MEMBER_HEADER = struct.Struct("<26xHH")
"""It ends with the lengths of the name and the extra field that follow it."""
_EXTRA_HEADER, _PADDING_ID = struct.Struct("<HH"), 0xD935


def save(tables: Mapping[str, NDArray[Any]], path: Path) -> None:
    path.unlink(missing_ok=True)  # writing over it would crash a process that has it mapped
    with path.open("wb") as file, zipfile.ZipFile(file, "w") as archive:
        for name, table in tables.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            start = file.tell() + _MEMBER_HEADER.size + len(member.filename) + _EXTRA_HEADER.size
            padding = -start % _ALIGNMENT
            member.extra = _EXTRA_HEADER.pack(_PADDING_ID, padding) + bytes(padding)
            with archive.open(member, "w") as stored:
                np.save(stored, table)


def mapped(path: Path) -> dict[str, NDArray[Any]]:
    """The tables cannot be written to."""
    tables: dict[str, NDArray[Any]] = {}
    with path.open("rb") as file, zipfile.ZipFile(file) as archive:
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        for member in archive.infolist():
            lengths = _MEMBER_HEADER.unpack_from(memory, member.header_offset)
            file.seek(member.header_offset + _MEMBER_HEADER.size + sum(lengths))
            read_magic(file)
            shape, is_fortran, kind = read_array_header_1_0(file)
            table = np.ndarray(shape, kind, memory, file.tell(), order="F" if is_fortran else "C")
            tables[member.filename.removesuffix(".npy")] = table
    return tables
