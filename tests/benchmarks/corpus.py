"""Text that the model was not trained on: Django's translations, Faker's names, and Debian packages."""

import gettext
import gzip
import re
import subprocess
import unicodedata
from functools import cache
from importlib.resources import files
from pathlib import Path

from faker import Faker
from faker.config import AVAILABLE_LOCALES

DOWNLOADS = Path("build/held-out")
MANUALS = "cs da de el es fi fr hu it ja mk nb nl pl pt-br ro ru sr sv tr uk vi zh"
FORTUNES = "bg br cs de eo es ga it pl ru zh"


@cache
def translations():
    """For each of about a hundred languages, its distinct strings with something outside ASCII."""
    found = {}
    for path in sorted(Path(str(files("django"))).rglob("*.mo")):
        with path.open("rb") as file:
            strings = [text for key, text in gettext.GNUTranslations(file)._catalog.items() if key]
        plain = (re.sub(r"%\(\w+\)\w|%\w|\{\w*\}|<.*?>", "", text).strip() for text in strings)
        found.setdefault(path.parts[-3], set()).update(
            unicodedata.normalize("NFC", text) for text in plain if not text.isascii()
        )
    return {language: sorted(strings) for language, strings in found.items() if strings}


@cache
def people(locale, count=200):
    fake = Faker(locale)
    fake.seed_instance(1)
    return [(fake.name(), fake.street_address().replace("\n", " "), fake.city()) for _ in range(count)]


def everyones_names(count):
    return [
        name
        for locale in AVAILABLE_LOCALES
        if locale != "fr_QC"
        for name, _, _ in people(locale, count)
        if not name.isascii()
    ]


@cache
def documents():
    """Whole UTF-8 files by name: manual pages, fortune files, and Unicode's lists of symbols and emoji."""
    if not DOWNLOADS.exists():
        DOWNLOADS.mkdir(parents=True)
        packages = [
            *(f"manpages-{each}" for each in MANUALS.split()),
            *(f"fortunes-{each}" for each in FORTUNES.split()),
        ]
        subprocess.run(["apt-get", "download", "-qq", "unicode-data", *packages], cwd=DOWNLOADS, check=True)
        for package in DOWNLOADS.glob("*.deb"):
            subprocess.run(["dpkg-deb", "-x", package, DOWNLOADS], check=True)
    found = {}
    for path in sorted(DOWNLOADS.glob("usr/share/**/*")):
        if (
            path.is_file()
            and not path.is_symlink()
            and path.suffix not in (".dat", ".bz2")
            and "doc" not in path.parts
        ):
            data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            if not data.isascii() and data.decode(errors="ignore").encode() == data:
                found[str(path.relative_to(DOWNLOADS / "usr/share"))] = data.decode().removeprefix("\ufeff")
    return found
