"""Real UTF-8 files of every kind, from Debian's packages: one half to train on, and one only to measure."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Literal
from zipfile import ZipFile

from tqdm import tqdm

from mojiscope.training import packages

Half = Literal["training", "measuring"]

_MANUALS = "cs da de el es fi fr hu id it ja mk nb nl pl pt-br ro ru sr sv tr uk vi zh"
_FORTUNES = "bg br cs de eo es ga it pl ru zh"
_KINDS = {
    "manual pages": " ".join(f"manpages-{code}" for code in _MANUALS.split())
    + " manpages-dev dpkg-dev perl-doc",
    "HTML manuals": "debian-handbook installation-guide-amd64 python3.11-doc git-doc postgresql-doc-15 "
    "debian-faq-ru maint-guide-ja maint-guide-vi apache2-doc r-doc-html sqlite3-doc",
    "source code": "golang-1.19-src libpython3.11-testsuite libpython3.11-stdlib perl-modules-5.36 "
    "libruby3.1 rust-src emacs-el agda-stdlib libjs-mathjax python3-sympy python3-docutils python3-pygments "
    "php-symfony-string libtcl8.6 zsh-common libboost1.74-dev wordpress python3-rich elpa-org",
    "locale files": "locales mediawiki node-moment libjs-jquery-ui libdatetime-locale-perl roundcube-core "
    "dokuwiki ckeditor3 iso-codes",
    "keymaps": "xkb-data libx11-data m17n-db vim-runtime console-setup-linux libthai-data yudit-common",
    "tables and art": "unicode-data toilet-fonts figlet neofetch cowsay tzdata publicsuffix miscfiles",
    "sayings": " ".join(f"fortunes-{code}" for code in _FORTUNES.split()),
}
_LARGEST, _MOST_IN_A_PACKAGE = 1 << 18, 500
_MOST_IN = {"mediawiki": 2500, "debian-handbook": 1500}


def documents(folder: Path, half: Half) -> Iterator[tuple[str, str]]:
    """Names and texts. Translations of one page have one name, and so fall into the same half."""
    kept = folder / "documents.zip"
    if not kept.exists():
        _gather(folder, kept.with_suffix(".part")).rename(kept)
    with ZipFile(kept) as archive:
        for name in archive.namelist():
            if zlib.crc32(PurePosixPath(name).name.encode()) % 2 == (half == "measuring"):
                yield name, archive.read(name).decode()


def _gather(folder: Path, target: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    with ZipFile(target, "w") as archive:
        for package in tqdm(
            packages.download(folder, " ".join(_KINDS.values()).split()), "Reading documents"
        ):
            owner = package.name.partition("_")[0]
            found = {data: name for name, data in _texts(package)}
            for data in sorted(found, key=zlib.crc32)[: _MOST_IN.get(owner, _MOST_IN_A_PACKAGE)]:
                archive.writestr(f"{owner}/{found[data]}", data)
    return target


def _texts(package: Path) -> Iterator[tuple[str, bytes]]:
    for name, data in packages.files_in(package):
        if name.endswith(".gz") and data.startswith(b"\x1f\x8b"):
            name, data = name.removesuffix(".gz"), gzip.decompress(data)
        is_utf8 = (
            len(data) <= _LARGEST and not data.isascii() and data.decode(errors="ignore").encode() == data
        )
        if is_utf8 and b"\0" not in data:
            yield name, data
