"""What goes into the program. PyInstaller alone would take all of Qt, and parts of the system."""

import os
import re
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

from mojiscope.engine.messages.locales import LOCALES

Entry = tuple[str, str, str]
"""As PyInstaller lists a file: its place in the program, its source, and its kind."""

UNUSED_MODULES = [
    # Optional imports of our dependencies, which a developer's environment may satisfy.
    "duckdb", "pandas", "pyarrow", "scipy", "matplotlib", "IPython", "PIL", "rich", "yaml", "setuptools",
    "pytest", "hypothesis", "tkinter", "sitecustomize", "mojiscope.sql", "mojiscope.training", "chardet",
    # Only the database drivers open connections.
    "PySide6.QtNetwork",
]  # fmt: skip
ON_DEMAND = [
    "xlrd", "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
    "pymysql", "psycopg", "psycopg_binary", "cryptography",
]  # fmt: skip
"""They are imported by name, which PyInstaller cannot see."""
_PLUGINS = re.compile(
    r"(platforms/(lib)?q(windows|cocoa|xcb|wayland|offscreen)|iconengines/|imageformats/(lib)?qsvg|styles/"
    r"|platforminputcontexts/lib(compose|ibus)|platformthemes/|wayland-(decoration|shell))"
)
# Every desktop has its own X11, fonts and GTK, which ours would clash with. It may lack these.
_LINUX_LIBRARIES = re.compile(
    r"lib(python|ffi|bz2|lzma|z\.|expat|mpdec|ssl\.|crypto\.|sqlite3"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|shape|util))"
)
# Windows 10 has the C runtime, and the window draws without OpenGL.
_PART_OF_WINDOWS = re.compile(r"api-ms-win-|ucrtbase|opengl32sw", re.IGNORECASE)


def is_run(module: str) -> bool:
    return not module.startswith(("mojiscope.training", "mojiscope.sql", "mojiscope.translating"))


def needed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    wanted = [each for each in binaries if _is_wanted(each)]
    kept = _without_orphans(wanted)
    gone = {Path(place).name for place, _, _ in binaries} - {Path(place).name for place, _, _ in kept}
    return kept, [each for each in datas if _is_wanted(each) and Path(each[0]).name not in gone]


def is_from_linux(source: str) -> bool:
    return sys.platform == "linux" and bool(re.match(r"(/usr)?/lib(64)?/(?!python)", source))


def _is_wanted(entry: Entry) -> bool:
    place, source = Path(entry[0]), entry[1]
    if place.parts[0] == "PySide6" and "plugins" in place.parts:
        return bool(_PLUGINS.match("/".join(place.parts[-2:])))
    if place.suffix == ".qm":
        return place.stem in {f"qtbase_{code}" for code in LOCALES}
    if place.name in ("direct_url.json", "uv_cache.json"):  # they tell of the builder's disk
        return False
    if sys.platform == "win32":
        is_system = Path(source).is_relative_to(os.environ["SYSTEMROOT"])
        is_redistributable = place.name.lower().startswith(("vcruntime", "msvcp"))
        return not _PART_OF_WINDOWS.match(place.name) and (is_redistributable or not is_system)
    return not is_from_linux(source) or bool(_LINUX_LIBRARIES.match(place.name))


def _without_orphans(binaries: list[Entry]) -> list[Entry]:
    """Drops the libraries of Qt that only a dropped plugin needed."""
    optional = {Path(each[0]).name: each for each in binaries if re.match("(lib)?Qt6", Path(each[0]).name)}
    kept = [each for each in binaries if Path(each[0]).name not in optional]
    for place, source, kind in kept:  # it grows
        if place.startswith("PySide6") and kind != "SYMLINK":
            names = {Path(name).name for name, _ in get_imports(source)}
            kept += [optional.pop(name) for name in sorted(names & optional.keys())]
    return kept
