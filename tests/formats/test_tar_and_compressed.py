"""bzip2, xz, Zstandard and tar; names alone; and extraction."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import openpyxl
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import FRENCH, GERMAN, RUSSIAN, misread

from mojiscope import fix_file
from mojiscope.engine.batch.extraction import extract
from mojiscope.engine.containers import container
from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.known import container_of
from mojiscope.engine.containers.tar_files import TarArchive
from mojiscope.engine.output import read_back
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.source import BytesSource

PACKERS = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstandard}
PICTURE = b"\x89PNG\r\n\x1a\n" + misread("é").encode()
FOLDER, REPORT, LIST = "Отчёты", "Годовой отчёт.txt", "Список сотрудников.png"
FORMATS = [tarfile.GNU_FORMAT, tarfile.USTAR_FORMAT, tarfile.PAX_FORMAT]


def unpacked(suffix, data):
    with PACKERS[suffix].open(io.BytesIO(data), "rb") as file:
        return file.read()


def tarred(members, encoding="utf-8", format=tarfile.GNU_FORMAT):
    """A member is its bytes, or its type and its target."""
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w", format=format, encoding="utf-8") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name.encode(encoding).decode(errors="surrogateescape"))
            member.mode, member.mtime, member.uid, member.uname = 0o750, 981173106, 1234, "anna"
            member.pax_headers = {"SCHILY.xattr.user.note": "kept"}
            if isinstance(data, bytes):
                member.size = len(data)
            else:
                member.type, member.linkname = (
                    data[0],
                    data[1].encode(encoding).decode(errors="surrogateescape"),
                )
            archive.addfile(member, io.BytesIO(data) if member.size else None)
    return out.getvalue()


def untarred(data):
    with tarfile.open(fileobj=io.BytesIO(data), encoding="utf-8") as archive:
        assert {(m.mode, m.mtime, m.uid, m.uname) for m in archive} == {(0o750, 981173106, 1234, "anna")}
        return {m.name: archive.extractfile(m).read() if m.isreg() else (m.type, m.linkname) for m in archive}


def tree(text):
    return {
        FOLDER: (tarfile.DIRTYPE, ""),
        f"{FOLDER}/{REPORT}": text,
        f"{FOLDER}/{LIST}": PICTURE,
        "latest": (tarfile.SYMTYPE, f"{FOLDER}/{REPORT}"),
        "same.png": (tarfile.LNKTYPE, f"{FOLDER}/{LIST}"),
        "pipe": (tarfile.FIFOTYPE, ""),
    }


def extracted(data, folder):
    return extract(ContainerExport(container_of(BytesSource(data)), Hints()), folder)


@pytest.mark.parametrize("suffix", ["bz2", "xz", "zst"])
def test_a_compressed_file_is_seen_through(fix, run, suffix):
    pack = PACKERS[suffix].compress
    streams = pack(RUSSIAN.encode("cp1251")) + bytes(4) + pack(b"\n" + b"end " * 400_000)
    assert unpacked(suffix, fix(f"a.txt.{suffix}", streams)).decode() == RUSSIAN + "\n" + "end " * 400_000
    assert fix(f"b.{suffix}", sound := pack(GERMAN.encode())) == sound
    Path(f"c.txt.{suffix}").write_bytes(pack(misread(FRENCH).encode()))
    for other in PACKERS:
        run("fix", f"c.txt.{suffix}", "-o", f"d.txt.{other}")
        assert unpacked(other, Path(f"d.txt.{other}").read_bytes()).decode() == FRENCH
    run("fix", f"c.txt.{suffix}", "-o", "d.txt")
    assert Path("d.txt").read_text("utf-8") == FRENCH


@pytest.mark.parametrize("suffix", ["bz2", "xz", "zst"])
def test_a_damaged_or_endless_one_is_refused(fix, monkeypatch, suffix):
    whole = PACKERS[suffix].compress(misread(FRENCH).encode())
    assert (fix(f"a.{suffix}", whole[:-9], status=1), "damaged or cut short" in fix.said) == (None, True)
    monkeypatch.setattr(container, "_ALWAYS_ALLOWED", 0)
    assert fix(f"a.{suffix}", PACKERS[suffix].compress(b"a" * (1 << 20)), status=1) is None
    assert "expands past the limit" in fix.said


@pytest.mark.parametrize("format", FORMATS)
def test_a_tar_gets_its_names_and_texts_and_keeps_all_else(fix, format):
    copy = fix("a.tar", tarred(tree(RUSSIAN.encode("cp1251")), "koi8_r", format))
    assert untarred(copy) == tree(RUSSIAN.encode())
    assert copy.count(b"user.note=kept") == 6 * (format == tarfile.PAX_FORMAT)
    assert fix("b.tar", sound := tarred(tree(RUSSIAN.encode()), format=format)) == sound


@pytest.mark.parametrize("name", ["a-1.0.tgz", "a.tar.bz2", "a.txz", "a.tar.zst"])
def test_a_compressed_tar_with_a_workbook_in_it(fix, run, name):
    book, suffix = openpyxl.Workbook(), next(suffix for suffix in PACKERS if name.endswith(suffix))
    book.active.append([misread(GERMAN)])
    book.save(saved := io.BytesIO())
    fix(name, PACKERS[suffix].compress(tarred({misread("Größe über.xlsx"): saved.getvalue()})))
    run("fix", name, "-o", "plain.tar")
    assert unpacked(suffix, Path(f"copy-{name}").read_bytes()) == Path("plain.tar").read_bytes()
    found = untarred(Path("plain.tar").read_bytes())["Größe über.xlsx"]
    assert openpyxl.load_workbook(io.BytesIO(found)).active["A1"].value == GERMAN
    assert "end its name in .tar" in run("fix", name, "-o", "b.zip").stderr


def test_names_in_utf8_stay_beside_old_ones_unless_they_are_so_by_chance(fix):
    old = dict.fromkeys(["目录/年度工作报告.png", "目录/员工名单和联系方式.png"], PICTURE)
    data = tarred({"Café crème.png": PICTURE})[:1024] + tarred(old, "gbk")
    assert list(untarred(fix("a.tar", data))) == ["Café crème.png", *old]


def test_a_damaged_tar_is_refused(fix):
    whole = tarred({"a.txt": misread(FRENCH).encode(), "b.txt": b"b" * 2000})
    for wreck in (whole[:2500], whole[:1100], whole[:1030] + b"?" + whole[1031:]):
        for name, data in (("a.tar", wreck), ("a.tar.gz", gzip.compress(wreck))):
            assert (fix(name, data, status=1), "damaged or cut short" in fix.said) == (None, True)


def test_a_wrong_tar_is_held(fix, monkeypatch):
    blocks = TarArchive.blocks
    monkeypatch.setattr(
        TarArchive, "blocks", lambda *given: [b"".join(blocks(*given)).replace(b"PNG", b"png")]
    )
    assert fix("a.tar", tarred(tree(b"a"), "koi8_r"), status=3) is None


@pytest.mark.skipif(not shutil.which("tar") or os.name != "posix", reason="needs tar")
def test_tar_itself_reads_the_copy(fix):
    name = "/".join([FOLDER] * 20 + [REPORT, LIST])
    fix("a.tar", tarred({name: PICTURE, "link": (tarfile.SYMTYPE, name)}, "koi8_r"))
    subprocess.run(["tar", "xf", "copy-a.tar"], check=True)
    assert Path("link").read_bytes() == Path(name).read_bytes() == PICTURE


@settings(max_examples=12, derandomize=True, deadline=None)
@given(
    st.dictionaries(st.text("ab /.", min_size=1, max_size=300), st.integers(0, 1025), max_size=3),
    st.booleans(),
)
def test_a_tars_other_members_are_unchanged(sizes, is_gnu):
    others = {name: b"x" * size for name, size in sizes.items()}
    format = tarfile.GNU_FORMAT if is_gnu else tarfile.PAX_FORMAT
    data = tarred({misread("Größe über.txt"): misread(FRENCH).encode()} | others, format=format)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(read_back, "IS_ON", False)
        copy = b"".join(ContainerExport(container_of(BytesSource(data)), Hints()).blocks())
    assert untarred(copy) == {"Größe über.txt": FRENCH.encode()} | others


def test_names_alone(fix, run):
    old = RUSSIAN.encode("cp1251")
    assert untarred(fix("a.tgz", gzip.compress(tarred(tree(old), "koi8_r")), "--names-only")) == tree(old)
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr(misread("Größe über.txt"), old)
    fix_file("a.zip", "b.zip", names_only=True)
    assert zipfile.ZipFile("b.zip").read("Größe über.txt") == old
    assert fix("a.txt", old, "--names-only") == old
    assert fix("a.txt.gz", packed := gzip.compress(old), "--names-only") == packed
    Path("in").mkdir()
    Path("in", misread("Größe über.txt")).write_bytes(old)
    run("fix", "in", "--names-only", "--in-place")
    assert {path.name: path.read_bytes() for path in Path("in").iterdir()} == {"Größe über.txt": old}


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_extraction_gives_repaired_names_with_modes_times_and_links(tmp_path):
    found = extracted(lzma.compress(tarred(tree(b"text"), "koi8_r")), out := tmp_path / "out")
    status = (out / FOLDER / LIST).stat()
    assert (status.st_mode & 0o707, status.st_mtime, status.st_nlink) == (0o700, 981173106, 2)
    assert ((out / "latest").readlink(), (out / "latest").read_bytes()) == (Path(FOLDER, REPORT), b"text")
    assert (found.files, found.notes) == (4, ["pipe is left out, because it is a device or a pipe."])
    with pytest.raises(OSError, match="already exists"):
        extracted(tarred(tree(b"other")), out)


def test_extraction_stays_in_its_folder_and_loses_no_file(tmp_path):
    members = {
        "up": (tarfile.SYMTYPE, ".."),
        "up/a": b"1",
        "../a": b"2",
        f"{tmp_path}/b": b"3",
        "a": b"4",
        "a/c": b"5",
        "hard": (tarfile.LNKTYPE, "../outside"),
    }
    (tmp_path / "outside").write_bytes(b"6")
    found = extracted(tarred(members), out := tmp_path / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "outside"]
    assert sorted(path.read_text() for path in out.rglob("*") if path.is_file()) == list("12345")
    assert not any(path.is_symlink() for path in out.rglob("*"))
    assert len(found.notes) == 6


def test_an_extraction_that_fails_leaves_nothing(tmp_path):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("a.png", PICTURE)
        archive.writestr("b.png", PICTURE + bytes(20_000) + b"end")
    with pytest.raises(ContainerError, match="damaged"):
        extracted(out.getvalue().replace(b"end", b"END"), tmp_path / "out")
    with pytest.raises(ContainerError, match="still in doubt"):
        extracted(tarred({"я.png": PICTURE}, "koi8_r"), tmp_path / "out")
    assert not list(tmp_path.iterdir())
