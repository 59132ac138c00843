"""Gathers the licence of everything that is in the program. A part with none stops the build."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path

from contents import Entry, is_from_linux

_OURS = Path(__file__).with_name("licences")
_IS_LICENCE = re.compile(r"(?i)\.dist-info/(?:licenses/(.+)|((?:licen[cs]e|copying|notice).*))")
# Their wheels hold no licence, so `licences` has it.
_QT = ("pyside6", "shiboken6")
_WITH_PSYCOPG = re.compile(
    r"lib(pq|ssl|crypto|krb5|krb5support|k5crypto|gssapi_krb5|com_err|ldap|lber|sasl2|keyutils|crypt)[-.]"
)
"""The libraries in psycopg's wheel whose licences `licences` has, since the wheel has none of them."""


def write(folder: Path, modules: list[Entry], binaries: list[Entry]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_OURS, folder)
    owners = packages_distributions()
    tops = {re.split(r"[./\\]", place)[0] for place, _, _ in (*modules, *binaries)}
    names = {"mojiscope", "pyinstaller", *(name for top in tops for name in owners.get(top, ()))}
    packages = {each.name.lower(): each for each in map(distribution, names)}
    found = {name: _of_package(each) for name, each in packages.items() if not name.startswith(_QT)}
    found["python"] = _of_python()
    found |= {Path(place).name: _of_library(source) for place, source, _ in binaries if is_from_linux(source)}
    found |= {name: {} for name in _libraries_of_psycopg(binaries) if not _WITH_PSYCOPG.match(name)}
    for name, texts in found.items():
        if not texts:
            sys.exit(f"No licence was found for {name}.")
        for place, source in texts.items():
            (folder / name / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name / place)
    with (folder / "README.txt").open("a", encoding="utf-8") as readme:
        print("  python", platform.python_version(), file=readme)
        readme.writelines(f"  {name} {packages[name].version}\n" for name in sorted(packages))


def _of_package(package: Distribution) -> dict[str, Path]:
    matches = ((_IS_LICENCE.search(each.as_posix()), each) for each in package.files or ())
    return {found[1] or found[2]: Path(each.locate()) for found, each in matches if found}


def _libraries_of_psycopg(binaries: list[Entry]) -> list[str]:
    sources = (Path(source) for _, source, _ in binaries)
    folders = ("psycopg_binary.libs", "psycopg_binary/.dylibs")
    return [source.name for source in sources if source.parent.as_posix().endswith(folders)]


def _of_python() -> dict[str, Path]:
    folders = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    return {each.name: each for folder in folders for each in folder.glob("LICENSE*.txt")}


def _of_library(path: str) -> dict[str, Path]:
    """From the package of Debian or Ubuntu that it came in."""
    asked = subprocess.run(["dpkg", "--search", f"*/{Path(path).name}"], capture_output=True, text=True)
    text = Path("/usr/share/doc", asked.stdout.partition(":")[0], "copyright")
    return {"copyright.txt": text} if text.exists() else {}
