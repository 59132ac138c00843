"""Makes the Windows installer from a built folder. It runs on any system that has NSIS."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import Distribution
from pathlib import Path

import icons

_SUFFIXES = (
    "txt csv tsv log srt sub ass vtt sql json jsonl xml html htm po properties ini vcf ics rtf tex ged ofx "
    "eml mbox xlsx xlsm ods docx pptx odt odp xls epub dbf sqlite"
)


def compiler() -> str | None:
    """NSIS does not put itself on Windows' path."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    return shutil.which("makensis") or shutil.which("makensis", path=usual)


def build(folder: Path) -> Path:
    folder = folder.resolve()
    version = Distribution.at(next(folder.glob("_internal/mojiscope-*.dist-info"))).version
    target = folder.with_name(f"mojiscope-{version}-setup.exe")
    with tempfile.TemporaryDirectory() as work:
        lists = Path(work, "lists.nsh")
        lists.write_text("\n".join(_lists(folder)), "utf-8")
        icon = icons.write(Path(work))
        values = {"FOLDER": folder, "VERSION": version, "TARGET": target, "LISTS": lists, "ICON": icon}
        defines = [f"-D{name}={value}" for name, value in values.items()]
        script = Path(__file__).with_name("installer.nsi")
        command = compiler() or sys.exit("NSIS is not installed.")
        subprocess.run([command, "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, script], check=True)
    return target


def _lists(folder: Path) -> Iterator[str]:
    """The uninstaller deletes each file by name, so a user's own in the same folder are safe."""
    yield "!macro DeleteFiles"
    for path in sorted(folder.rglob("*"), reverse=True):
        inside = "\\".join(path.relative_to(folder).parts).replace("$", "$$")
        yield f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{inside}"'
    yield "!macroend\n!macro ForEachSuffix ACTION"
    yield from (f"!insertmacro ${{ACTION}} .{suffix}" for suffix in _SUFFIXES.split())
    yield "!macroend\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    print(build(parser.parse_args().folder))
