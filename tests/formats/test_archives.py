"""gzip and zip: names and members are repaired, and nothing is unpacked onto the disk."""

import gzip
import io
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pytest
from packages import members
from texts import FRENCH, GERMAN, RUSSIAN, misread

from mojiscope.engine.containers import container, zip_layout

PICTURE = b"\x89PNG\r\n\x1a\n" + misread("é").encode()
AMBIGUOUS = "1 я 2".encode("koi8_r")


def zipped(members):
    """A name in bytes is stored as old archivers do it, with no word on its encoding."""
    stand_ins = {
        name: f"{at}".ljust(len(name), "#") for at, name in enumerate(members) if isinstance(name, bytes)
    }
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.comment = b"kept"
        for name, data in members.items():
            archive.writestr(
                zipfile.ZipInfo(stand_ins.get(name, name), (2001, 2, 3, 4, 5, 6)), data, zipfile.ZIP_DEFLATED
            )
    data = out.getvalue()
    for name, stand_in in stand_ins.items():
        data = data.replace(stand_in.encode(), name)
    return data


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert (archive.comment, {member.date_time for member in archive.infolist()}) == (
            b"kept",
            {(2001, 2, 3, 4, 5, 6)},
        )
        return {name: archive.read(name) for name in archive.namelist()}


def test_gzip_is_transparent(fix, run):
    packed = gzip.compress(json.dumps([misread(FRENCH)]).encode(), mtime=5)
    copy = fix("a.json.gz", packed)
    assert (json.loads(gzip.decompress(copy)), copy[4]) == ([FRENCH], 5)
    run("fix", "a.json.gz", "-o", "plain.json")
    assert json.loads(Path("plain.json").read_bytes()) == [FRENCH]
    assert "Format: JSON, in a gzip file" in run("detect", "a.json.gz").stdout
    assert fix("b.gz", sound := gzip.compress(GERMAN.encode(), 1)) == sound
    assert fix("c.gz", gzip.compress(AMBIGUOUS), status=3) is None
    assert gzip.decompress(fix("c.gz", gzip.compress(AMBIGUOUS), "--from", "koi8-r")).decode() == "1 я 2"
    assert fix("d.gz", gzip.compress(PICTURE), status=1) is None


@pytest.mark.parametrize(
    ("names", "codec"),
    [
        (["Отчёты/Годовой отчёт.png", "Отчёты/Список сотрудников.png"], "cp866"),
        (["資料/予定表.png", "資料/新しいソフトの説明.png"], "cp932"),
        (["Überweisung März.png", "Größenübersicht.png"], "cp850"),
        (["Überweisung März.png"], "utf-8"),
    ],
)
def test_names_are_repaired_as_one_group(fix, names, codec):
    others = {"plain.png": PICTURE, "Ελληνικά.png": PICTURE}
    copy = fix("a.zip", zipped({name.encode(codec): PICTURE for name in names} | others))
    assert unzipped(copy) == dict.fromkeys(names, PICTURE) | others


def test_no_two_names_are_merged_and_none_is_unpacked(fix):
    names = ["Café crème.png", misread("Café crème.png"), f"../{misread('Größe über')}.png"]
    assert list(unzipped(fix("a.zip", zipped(dict.fromkeys(names, PICTURE))))) == [
        *names[:2],
        "../Größe über.png",
    ]
    assert "is taken" in fix.said
    assert sorted(path.name for path in Path().iterdir()) == ["a.zip", "copy-a.zip"]


def test_members_are_treated_as_a_folders_files(fix):
    book = openpyxl.Workbook()
    book.active.append([misread(GERMAN)])
    book.save(saved := io.BytesIO())
    left = {
        "a.png": PICTURE,
        "unsure.txt": AMBIGUOUS,
        "inner.gz": gzip.compress(misread(FRENCH).encode()),
        "d/": b"",
    }
    members = {
        "ru.txt": RUSSIAN.encode("cp1251"),
        "d/fr.txt": misread(FRENCH).encode(),
        "b.xlsx": saved.getvalue(),
    }
    found = unzipped(fix("a.zip", zipped(members | left), status=3))
    assert openpyxl.load_workbook(io.BytesIO(found.pop("b.xlsx"))).active["A1"].value == GERMAN
    assert found == {"ru.txt": RUSSIAN.encode(), "d/fr.txt": FRENCH.encode()} | left
    assert "unsure.txt: held for review" in fix.said
    settled = unzipped(fix("a.zip", zipped(members | left), "--from", "koi8-r"))
    assert (settled["unsure.txt"].decode(), settled["ru.txt"].decode()) == ("1 я 2", RUSSIAN)


def test_in_place_and_as_a_diff(run):
    Path("a.zip").write_bytes(data := zipped({"a.txt": misread(FRENCH)}))
    assert f"+{FRENCH}" in run("fix", "a.zip", "--diff").stdout
    run("fix", "a.zip", "--in-place")
    assert (unzipped(Path("a.zip").read_bytes()), Path("a.zip.bak").read_bytes()) == (
        {"a.txt": FRENCH.encode()},
        data,
    )


def test_a_sound_archive_is_copied_byte_for_byte(fix):
    assert fix("a.zip", data := zipped({"Größe.txt": GERMAN})) == data


def test_archives_in_a_folder_wait_to_be_named(run):
    Path("in").mkdir()
    Path("in/a.zip").write_bytes(zipped({"a.txt": misread(FRENCH)}))
    Path("in/a.jar").write_bytes(zipped({"a.txt": misread(FRENCH)}))
    assert "2 skipped" in run("fix", "in", "-o", "out").stderr
    run("fix", "in", "-o", "out", "--include", "*.zip", "--include", "*.jar")
    assert ([path.name for path in Path("out").iterdir()], unzipped(Path("out/a.zip").read_bytes())) == (
        ["a.zip"],
        {"a.txt": FRENCH.encode()},
    )


@pytest.mark.skipif(not (shutil.which("zip") and shutil.which("unzip")), reason="needs Info-ZIP")
def test_an_encrypted_archive_gets_its_names_and_still_opens(fix):
    Path(name := misread("Überweisung März.txt")).write_bytes(b"secret")
    subprocess.run(["zip", "-q", "-P", "word", "made.zip", name], check=True)
    copy = fix("a.zip", Path("made.zip").read_bytes())
    assert zipfile.ZipFile(io.BytesIO(copy)).read("Überweisung März.txt", b"word") == b"secret"
    assert subprocess.run(["unzip", "-tq", "-P", "word", "copy-a.zip"], capture_output=True).returncode == 0


def test_the_records_for_large_archives(fix, monkeypatch):
    monkeypatch.setattr(zip_layout, "_MOST_MEMBERS", 1)
    monkeypatch.setattr(zip_layout, "_LARGEST", 1)
    copy = fix("a.zip", zipped({"a.txt": misread(FRENCH), "b.png": PICTURE}))
    assert (b"PK\x06\x06" in copy, unzipped(copy)) == (True, {"a.txt": FRENCH.encode(), "b.png": PICTURE})


@pytest.mark.parametrize(
    ("name", "pack"), [("a.gz", gzip.compress), ("a.zip", lambda data: zipped({"a.txt": data}))]
)
def test_bombs_and_wrecks_are_refused(fix, monkeypatch, name, pack):
    monkeypatch.setattr(container, "_ALWAYS_ALLOWED", 0)
    monkeypatch.setattr(container, "MOST_EXPANSION", 20)
    assert fix(name, pack(b"a" * (1 << 20)), status=1) is None
    assert "expands past the limit" in fix.said
    whole = pack(misread(FRENCH).encode())
    for wreck in (whole[:-30], whole[:50] + b"\xff\xff" + whole[52:]):
        assert fix(name, wreck, status=1) is None
        assert "damaged or cut short" in fix.said


def test_a_few_letters_are_too_little_to_rename_by(fix):
    archive = zipped({"Οκτ.png".encode("cp737"): PICTURE})
    assert fix("a.zip", archive, status=3) is None
    assert list(unzipped(fix("a.zip", archive, "--from", "cp737"))) == ["Οκτ.png"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_diff_of_parts_does_not_stop_the_others_from_being_applied(run):
    Path("a.zip").write_bytes(zipped({"a.txt": misread(GERMAN)}))
    Path("b.txt").write_bytes(f"{misread(FRENCH)}\n".encode())
    Path("c.txt").write_bytes(misread(GERMAN).encode("utf-16"))
    diff = run("fix", "a.zip", "b.txt", "c.txt", "--diff").stdout_bytes
    assert diff.count(f"# +{GERMAN}".encode()) == 2
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply"], input=diff, check=True)
    assert Path("b.txt").read_bytes() == f"{FRENCH}\n".encode()


def from_dos(flags):
    data = bytearray(zipped({"Годовой отчёт за январь.png".encode("cp866"): PICTURE}))
    directory = data.index(b"PK\x01\x02")
    data[directory + 5] = 0  # the system that made it
    data[7] = data[directory + 9] = flags >> 8
    return bytes(data)


def test_names_that_falsely_claim_to_be_in_utf8(fix):
    assert unzipped(fix("a.zip", from_dos(0x800))) == {"Годовой отчёт за январь.png": PICTURE}


@pytest.mark.skipif(not shutil.which("unzip"), reason="needs Info-ZIP")
def test_info_zip_reads_the_names_from_dos(fix):
    fix("a.zip", from_dos(0))
    subprocess.run(["unzip", "-q", "copy-a.zip"], env=os.environ | {"LC_ALL": "C.UTF-8"}, check=True)
    assert Path("Годовой отчёт за январь.png").read_bytes() == PICTURE


def test_links_follow_their_targets(fix):
    def archive(files, links):
        with zipfile.ZipFile(out := io.BytesIO(), "w") as made:
            for name, content in (dict.fromkeys(files, PICTURE) | links).items():
                member = zipfile.ZipInfo(name)
                member.external_attr = (0o120777 if name in links else 0o100644) << 16
                made.writestr(member, content)
        return out.getvalue()

    def tree(damage):
        folder, taken = damage("Grüße aus Köln"), misread("Café crème.png")
        links = {"to": folder, "d/up": f"../to/{damage('Größe.png')}", "kept": f"{folder}/{taken}"}
        outside = {"out": f"../{misread('Grüße aus Köln')}", "root": f"/{misread('Größe.png')}"}
        files = [f"{folder}/{name}" for name in (damage("Größe.png"), taken, "Café crème.png")]
        return archive(files, links | outside)

    assert members(fix("a.zip", tree(misread))) == members(tree(str))
