"""What the commands do, with no option given, where a careless default would lose data or mislead."""

import bz2
import gzip
import lzma
import os
import random
import struct
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
from texts import FRENCH, misread

import mojiscope
from mojiscope import Verdict, diagnose, fix_file
from mojiscope.engine.batch import one_file, treatment
from mojiscope.engine.batch.folders import DEEPEST
from mojiscope.engine.containers.compressed import Compressed

GARBLED = misread(FRENCH).encode()


@pytest.mark.parametrize("padding", [b"\n", b"\r\n", b"\0" * 500])
def test_padding_after_a_gzip_file_is_passed_over(command, padding):
    Path("a.txt.gz").write_bytes(gzip.compress(GARBLED) + gzip.compress(b"\nend" * 200_000) + padding)
    assert command("fix a.txt.gz -o b.txt.gz").exit_code == 0
    assert gzip.decompress(Path("b.txt.gz").read_bytes()).decode() == FRENCH + "\nend" * 200_000


def test_other_bytes_after_a_gzip_file_are_kept_and_told_of(command):
    Path("a.txt.gz").write_bytes(gzip.compress(GARBLED) + b"signature")
    assert "9 bytes after the packed data" in command("fix a.txt.gz -o b.txt.gz").stderr
    assert gzip.decompress(Path("b.txt.gz").read_bytes()[:-9]).decode() == FRENCH
    assert Path("b.txt.gz").read_bytes().endswith(b"signature")


@pytest.mark.parametrize("harm", [lambda data: data[:-3], lambda data: data[:-8] + bytes(8)])
def test_a_damaged_gzip_file_is_refused(command, harm):
    Path("a.txt.gz").write_bytes(harm(gzip.compress(GARBLED)))
    assert "damaged or cut short" in command("fix a.txt.gz -o b.txt.gz").stderr
    assert not Path("b.txt.gz").exists()


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("a─b", "a─b"),
        ("┌──┐\n│ab│\n└──┘\n", "┌──┐\n│ab│\n└──┘\n"),
        ("id\tt\r\n" + "1\tæ\x9d±äº¬éƒ½ã\x81®å¤©æ°—\r\n" * 3, "id\tt\r\n" + "1\t東京都の天気\r\n" * 3),
    ],
    ids=["sign", "box", "garbled"],
)
def test_wide_text_that_reads_badly_is_still_text(command, codec, text, right):
    data = f"\ufeff{text}".encode(codec)
    assert (diagnose(data).has_text, diagnose(data).best.decode(data)) == (True, right)
    assert command(f"fix - --from {codec}", data).stdout_bytes.decode() == right


def test_noise_behind_a_byte_order_mark_is_not_text():
    assert diagnose(b"\xff\xfe" + random.Random(1).randbytes(4000)).verdict is Verdict.NOT_TEXT


def workbook(name):
    book = openpyxl.Workbook()
    book.active.append([GARBLED.decode()])
    book.save(name)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
@pytest.mark.parametrize("line", ["fix a.csv", "fix a.csv.gz", "fix -", "convert --from cp1252 old.csv"])
def test_a_copy_is_packed_as_its_suffix_says(command, line, suffix, module):
    Path("a.csv").write_bytes(GARBLED)
    Path("a.csv.gz").write_bytes(gzip.compress(GARBLED))
    Path("old.csv").write_bytes(FRENCH.encode("cp1252"))
    assert command(f"{line} -o b.csv.{suffix}", GARBLED).exit_code == 0
    assert module.decompress(Path(f"b.csv.{suffix}").read_bytes()).decode() == FRENCH


@pytest.mark.parametrize(
    ("original", "copy", "fitting"),
    [
        *[("a.csv", f"b.{end}", ".csv") for end in ("zip", "xls", "xlsx.gz", "tgz", "tar", "json")],
        *[("a.xlsx", f"b.{end}", ".xlsx") for end in ("csv", "csv.gz", "ods", "xlsm", "docx", "xls")],
        ("a.zip", "b.xlsx", ".zip"),
        ("a.zip", "b.txt", ".zip"),
        ("a.xlsx.gz", "b.csv", ".xlsx"),
    ],
)
def test_a_suffix_that_would_be_false_is_refused(command, original, copy, fitting):
    Path("a.csv").write_bytes(GARBLED)
    workbook("a.xlsx")
    Path("a.xlsx.gz").write_bytes(gzip.compress(Path("a.xlsx").read_bytes()))
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write("a.csv")
    for line in ("fix", "fix --dry-run", "convert --from utf-8 --to utf-16"):
        result = command(f"{line} {original} -o {copy}")
        assert (result.exit_code, f"end its name in {fitting}" in result.stderr) == (1, True)
    with pytest.raises(OSError, match="would not be a true"):
        fix_file(original, copy)
    assert not Path(copy).exists()


def test_a_suffix_that_is_true_or_says_nothing_is_taken(command):
    workbook("a.xlsx")
    Path("page.xls").write_bytes(b"<table><tr><td>" + GARBLED)
    assert command("fix - -o b.xlsx", Path("a.xlsx").read_bytes()).exit_code == 0
    assert openpyxl.load_workbook("b.xlsx").active["A1"].value == FRENCH
    for line in ("a.xlsx -o b.new", "a.xlsx -o b.zip", "page.xls -o b.xls", "page.xls -o b.html"):
        assert command(f"fix {line}").exit_code == 0


DBASE = struct.pack("<4BIHH20x11sc4xBB14x", 3, 124, 5, 17, 1, 65, 6, b"NAME", b"C", 5, 0) + b"\r Caf\xe9 \x1a"


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (b"RIFF\0\0\0\0WAVEfmt Caf\xe9", "tag editor"),
        (b"\xff\xfb\x90\x64" + bytes(413) + b"TAGCaf\xe9", "tag editor"),
        (b"7z\xbc\xaf\x27\x1c" + GARBLED, "Unpack it"),
    ],
    ids=["wav", "bare mp3", "7z"],
)
def test_a_known_structure_is_never_converted_and_the_advice_spares_it(command, data, advice):
    Path("a").write_bytes(data)
    for line in ("fix a -o b", "fix a --binary -o b", "convert a --from latin1 --binary --in-place"):
        result = command(line)
        assert (result.exit_code, advice in result.stderr, "--binary" in result.stderr) == (1, True, False)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"a": data}


def test_check_tells_of_what_it_could_not_open(command):
    Path("form.scx").write_bytes(DBASE)
    Path("a.txt").write_text("fine")
    Path("a.txt.gz").write_bytes(gzip.compress(GARBLED))
    assert "form.scx: not checked. This is a dBase table" in command("check form.scx").stderr
    assert "1 file checked: 0 findings; 2 more are not text, or were not opened" in command("check .").stderr


@pytest.fixture
def inbox(command):
    Path("in").mkdir()
    Path("in/a.txt").write_bytes(GARBLED)
    Path("outside.txt").write_bytes(GARBLED)


def test_in_place_writes_through_no_link_unless_forced(command, inbox, symlink):
    symlink(Path("in/out"), "../outside.txt")
    symlink(Path("in/alias"), "a.txt")
    for line in ("fix in --in-place --dry-run", "fix in --in-place", "fix in/out --in-place"):
        result = command(line)
        assert (result.exit_code, "is a link to" in result.stderr) == (3, True)
    assert Path("outside.txt").read_bytes() == GARBLED
    assert sorted(os.listdir("in")) == ["a.txt", "a.txt.bak", "alias", "out"]  # noqa: PTH208
    assert (Path("in/alias").is_symlink(), Path("in/alias").read_bytes()) == (True, FRENCH.encode())
    assert "is a link to" in command("fix in --in-place --force").stderr
    assert (Path("in/out").is_symlink(), Path("outside.txt").read_bytes()) == (True, FRENCH.encode())


def test_in_place_parts_no_hard_links_unless_forced(command, inbox):
    Path("twin").hardlink_to("in/a.txt")
    result = command("fix in --in-place")
    assert (result.exit_code, "1 other name" in result.stderr) == (3, True)
    assert Path("twin").samefile("in/a.txt")
    assert "1 other name" in command("fix in --in-place --force").stderr
    assert (Path("twin").read_bytes(), Path("in/a.txt").read_bytes()) == (GARBLED, FRENCH.encode())


def test_a_copy_is_not_written_through_a_dangling_link(command, inbox, symlink):
    symlink(Path("copy.txt"), "elsewhere.txt")
    assert "already exists" in command("fix in/a.txt -o copy.txt").stderr
    assert not Path("elsewhere.txt").exists()


def test_links_still_resolve_after_names_are_repaired(command, inbox, symlink):
    file, folder, free, inner = map(misread, ["résumé.txt", "Bücher", "café crème.txt", "été"])
    for name in (file, f"{folder}/b.txt", free, f"{inner}/c.txt"):
        Path("in", name).parent.mkdir(exist_ok=True)
        Path("in", name).write_text("text")
    links = {"in/file": file, "in/folder": Path("in", folder).absolute(), f"in/{inner}/link": "c.txt"}
    for link, target in links.items():
        symlink(Path(link), target)
    for line in ("fix in --names --in-place --dry-run", "fix in --names --in-place"):
        result = command(line)
        assert (result.exit_code, result.stderr.count("keeps its name, because the link")) == (3, 2)
        assert "résumé" not in result.stderr
    assert all(Path("in", name).exists() for name in ("file", "folder/b.txt", "été/link", "café crème.txt"))


@pytest.mark.parametrize(
    ("error", "words"),
    [(RecursionError, "nested too deeply"), (MemoryError, "not enough memory"), (KeyError, "has a bug")],
)
def test_no_failure_stops_the_other_files(command, inbox, monkeypatch, error, words):
    def diagnose_text(source, *more, **options):
        if source.path.name == "0.txt":
            raise error
        return usual(source, *more, **options)

    usual = one_file.diagnose_text
    monkeypatch.setattr(one_file, "diagnose_text", diagnose_text)
    Path("in/0.txt").write_bytes(GARBLED)
    result = command("fix in -o out")
    assert (result.exit_code, words in result.stderr) == (1, True)
    assert {path.name: path.read_bytes() for path in Path("out").iterdir()} == {"a.txt": FRENCH.encode()}


CRASHING = """
import os, pathlib
rename = pathlib.Path.replace
pathlib.Path.replace = lambda path, target: os._exit(9) if "crash" in target.name else rename(path, target)
"""


def test_a_worker_that_dies_fails_only_its_own_file(command, inbox, monkeypatch, tmp_path):
    Path("sitecustomize.py").write_text(CRASHING)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(treatment, "WORTH_A_POOL", 2)
    for name in ("b-crash.txt", "c.txt", "d.txt"):
        Path("in", name).write_bytes(GARBLED)
    result = command("fix in -o out")
    assert (result.exit_code, "4 files: 3 converted, 1 failed" in result.stderr) == (1, True)
    assert "b-crash.txt: failed: the process that worked on it ended" in result.stderr
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.txt", "c.txt", "d.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such long path")
def test_folders_that_are_too_deep_stop_nothing(command, inbox):
    Path("in", *"d" * (DEEPEST + 1)).mkdir(parents=True)
    assert "folders deep" in command("fix in -o out").stderr
    assert Path("out/a.txt").read_bytes() == FRENCH.encode()


def test_open_unpacks_a_compressed_file_once(tmp_path, monkeypatch):
    def unpacked(container, progress):
        unpackings.append(container)
        return usual(container, progress)

    unpackings, usual = [], Compressed._unpacked
    monkeypatch.setattr(Compressed, "_unpacked", unpacked)
    (path := tmp_path / "a.txt.gz").write_bytes(gzip.compress(GARBLED))
    with mojiscope.open(path) as text:
        assert (text.read(), len(unpackings)) == (FRENCH, 1)
