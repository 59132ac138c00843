import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from texts import ARTICLE, FRENCH, JAPANESE, RUSSIAN, misread

from mojiscope.cli import main
from mojiscope.engine.batch import treatment

AMBIGUOUS = "1 я 2".encode("koi8_r")
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names, pipes or displays")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in {
        "in/ru.srt": RUSSIAN.encode("cp1251"),
        "in/deep/garbled.csv": misread(FRENCH).encode(),
        "in/sound.txt": f"\ufeff{JAPANESE}\r\n".encode(),
        "in/picture.png": b"\x89PNG\r\n\x1a\n\x00",
        "in/unsure.txt": AMBIGUOUS,
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)


def run(line, data=None):
    return CliRunner().invoke(main, line.split(), input=data, catch_exceptions=False)


def tree(name):
    return {
        path.relative_to(name).as_posix(): path.read_bytes()
        for path in Path(name).rglob("*")
        if path.is_file()
    }


def test_detect_ranks_explains_and_speaks_json():
    assert "windows-1251" in run("detect in/ru.srt").stdout.splitlines()[1]
    in_a_folder = run("detect in").stdout
    assert "koi8-r" in in_a_folder  # the file that is in doubt
    assert [line for line in in_a_folder.splitlines() if "junk" in line and "Вчера" in line] == []
    assert "statistics (statistical)" in run("detect in/ru.srt --explain").stdout
    found = [json.loads(line) for line in run("detect in missing --json").stdout.splitlines()]
    assert [record.get("verdict") for record in found] == [
        "not text",
        "not UTF-8",
        "sound",
        "ambiguous",
        "garbled",
        None,
    ]
    assert found[4]["readings"][0]["steps"] == [{"written": "utf-8", "misread": "windows-1252"}]
    assert found[5]["error"].startswith("missing: ")


def test_convert_only_decodes_and_fix_repairs():
    assert run("convert in/deep/garbled.csv").stdout_bytes == misread(FRENCH).encode()
    assert run("fix in/deep/garbled.csv").stdout_bytes == FRENCH.encode()
    assert run(
        "fix --from utf8 --to latin9 --on-loss question-marks in/deep/garbled.csv"
    ).stdout_bytes == FRENCH.encode("iso8859_15", "replace")
    assert (
        run("convert - --to koi8-r", RUSSIAN.encode("cp866") + b"\r\n").stdout_bytes
        == RUSSIAN.encode("koi8_r") + b"\r\n"
    )


@pytest.mark.parametrize("pool_from", [300, 2], ids=["one process", "a pool"])
def test_a_folder(monkeypatch, pool_from):
    monkeypatch.setattr(treatment, "WORTH_A_POOL", pool_from)
    before, result = tree("in"), run("fix in -o out --quarantine held")
    assert tree("out") == {
        "ru.srt": RUSSIAN.encode(),
        "deep/garbled.csv": FRENCH.encode(),
        "sound.txt": before["sound.txt"],
    }
    assert (tree("held"), tree("in"), result.exit_code, result.stdout) == (
        {"unsure.txt": AMBIGUOUS},
        before,
        3,
        "",
    )
    assert "5 files: 2 converted, 1 unchanged, 1 skipped as binary, 1 held for review" in result.stderr


def test_a_doubtful_pipe_is_held_until_something_settles_it():
    held = run("fix -", AMBIGUOUS)
    assert (held.exit_code, held.stdout_bytes) == (3, b"")
    assert "--from" in held.stderr
    Path("s.toml").write_text('[known]\n"unsure.*" = "KOI8-R"')
    for option in ("--from koi8-r", "--content-type koi8-r", "--settings s.toml"):
        assert run(f"fix in/unsure.txt {option}").stdout == "1 я 2"
    assert run("fix in/unsure.txt --threshold 0").exit_code == 0


def test_a_doubtful_repair_is_reported_and_holds_nothing():
    result = run("fix -", ARTICLE.encode())
    assert (result.exit_code, result.stdout) == (0, ARTICLE)
    assert "line 1, column 62: “`CafÃ©`” may be “`Café`”" in result.stderr


def test_include_and_dry_run():
    assert "would be converted" in run("fix in -o out --dry-run").stderr
    assert not Path("out").exists()
    assert run("fix in -o out --include *.SRT").exit_code == 0
    assert list(tree("out")) == ["ru.srt"]


def test_nothing_is_replaced_unasked():
    Path("b.srt").write_text("old")
    assert "--force" in run("fix in/ru.srt -o b.srt").stderr
    assert "--in-place" in run("fix in/ru.srt -o in/ru.srt --force").stderr
    assert (Path("b.srt").read_text(), tree("in")["ru.srt"]) == ("old", RUSSIAN.encode("cp1251"))
    assert (
        run("fix in/ru.srt -o b.srt --force").exit_code
        == run("fix in/ru.srt in/sound.txt --in-place").exit_code
        == 0
    )
    assert Path("b.srt").read_bytes() == tree("in")["ru.srt"] == RUSSIAN.encode()
    assert [name for name in tree("in") if "bak" in name] == ["ru.srt.bak"]


def test_a_copy_never_lands_on_another_original():
    Path("ru.srt").write_text("other")
    assert run("fix ru.srt in/ru.srt -o in --force").exit_code == 1
    assert tree("in")["ru.srt"] == RUSSIAN.encode("cp1251")


def test_name_clashes_and_an_output_inside_the_input():
    Path("in/deep/ru.srt").write_text("second")
    assert "this copy is named ru (2).srt" in run("fix in/ru.srt in/deep/ru.srt -o out").stderr
    assert tree("out") == {"ru.srt": RUSSIAN.encode(), "ru (2).srt": b"second"}
    for _ in range(2):
        assert "6 files" in run("fix in -o in/fixed --force").stderr


def test_names_that_differ_in_case_are_kept_where_the_disk_can_hold_both():
    Path("in/deep/RU.srt").write_text("second")
    ignores_case = Path("in/RU.SRT").exists()
    said = run("fix in/ru.srt in/deep/RU.srt -o out --force").stderr
    assert tree("out") == {"ru.srt": RUSSIAN.encode(), "RU (2).srt" if ignores_case else "RU.srt": b"second"}
    assert ("RU (2).srt" in said) is ignores_case


def test_a_link_to_a_folder_is_not_followed(symlink):
    symlink(Path("in/deep/loop"), "..")
    assert "5 files" in run("detect in").stderr


@pytest.mark.skipif(os.name != "nt", reason="only Windows has junctions")
def test_a_junction_is_not_followed():
    from _winapi import CreateJunction

    Path("elsewhere").mkdir()
    Path("elsewhere/a.txt").touch()
    try:
        CreateJunction(str(Path("elsewhere").absolute()), str(Path("in/junction").absolute()))
    except OSError:
        pytest.skip("this system makes no junctions")
    assert "5 files" in run("detect in").stderr


def test_half_a_copy_from_a_killed_run_is_no_data():
    Path("in/.mojiscope-0123456789ab.part").write_text("half")
    Path("in/download.part").write_text("mine")
    run("fix in -o out")
    assert [name for name in tree("out") if "part" in name] == ["download.part"]


@posix_only
def test_bad_files_stop_nothing_and_no_control_reaches_the_terminal():
    os.mkfifo("in/pipe")
    Path("in/dead").symlink_to("nowhere")
    name = os.fsdecode(b"caf\xe9\x1b[2J.txt")
    Path("in", name).write_bytes(f"{FRENCH}\x1b[31m".encode("cp1252"))
    fixed, detected = run("fix in -o out"), run("detect in --explain")
    assert (fixed.exit_code, name in tree("out"), "2 failed" in fixed.stderr) == (1, True, True)
    assert "caf\\xe9\\x1b[2J.txt" in detected.stdout
    assert "\x1b" not in fixed.output + detected.output


def test_a_loss_writes_nothing_and_is_listed():
    result = run("fix in/ru.srt --to latin1")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "U+043E CYRILLIC SMALL LETTER O: 8 times, first on line 1" in result.stderr


def test_binary_files_are_converted_only_when_asked():
    assert (run("convert in/picture.png --from latin1").exit_code, run("convert in/picture.png").stdout) == (
        1,
        "",
    )
    Path("controls").write_bytes(data := bytes(range(2, 26)) + b"\xe9")
    assert run("convert controls --from latin1").stdout == ""
    assert run("convert controls --from latin1 --binary").stdout == data.decode("latin-1")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fix in/ru.srt --from windos-1251", "did you mean 'windows-1251'"),
        ("fix in", "-o FOLDER"),
        ("detect in --threshold nan", "threshold"),
        ("detect in --language Elvish", "unknown language"),
        ("fix in/ru.srt --to gbk --bom", "no byte order mark"),
        ("detetc in", "did you mean 'detect'"),
    ],
)
def test_wrong_usage(line, words):
    result = run(line)
    assert result.exit_code == 2
    assert words in result.stderr


def test_evaluate_and_encodings():
    for name, codec in [
        ("cp1251/a", "cp1251"),
        ("KOI8-R/b", "koi8_r"),
        ("koi8-u/wrong", "cp866"),
        ("notes/c", "utf-8"),
    ]:
        Path("set", name).parent.mkdir(parents=True)
        Path("set", name).write_bytes(RUSSIAN.encode(codec))
    result = run("evaluate set")
    assert all(
        words in result.output
        for words in ["mojiscope  2 of 3 right", "koi8-u taken for ibm866", "chardetng", "left out notes"]
    )
    assert "Cyrillic (KOI8-R)" in run("encodings").stdout
    assert "Examples:" in run("fix --help").stdout


@posix_only
@pytest.mark.parametrize(
    ("platform", "words"), [({}, "no display"), ({"QT_QPA_PLATFORM": "missing"}, "apt install")]
)
def test_without_a_display_the_window_says_what_to_do(platform, words):
    bare = {
        key: value for key, value in os.environ.items() if "DISPLAY" not in key and key != "QT_QPA_PLATFORM"
    }
    result = subprocess.run(
        [sys.executable, "-m", "mojiscope"], env=bare | platform, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert words in result.stderr


@pytest.mark.parametrize(("is_frozen", "advice"), [(False, "pip install"), (True, "install mojiscope again")])
def test_without_qt_only_those_who_have_python_are_told_to_use_pip(monkeypatch, is_frozen, advice):
    shown = []
    with_no_console = SimpleNamespace(platform="win32", frozen=is_frozen, stderr=None)
    monkeypatch.setattr(sys.modules["mojiscope.cli.window"], "sys", with_no_console)
    user32 = SimpleNamespace(MessageBoxW=lambda owner, text, *_: shown.append(text))
    monkeypatch.setattr("ctypes.windll", SimpleNamespace(user32=user32), raising=False)
    monkeypatch.setitem(sys.modules, "mojiscope.widgets.frame.application", None)
    result = run("window")
    assert (result.exit_code, advice in result.stderr, "pip" in result.stderr) == (1, True, not is_frozen)
    assert [advice in line for line in shown] == [True]


def test_binary_values_in_a_dump_are_kept():
    def dump(name):
        return f"INSERT INTO t VALUES ('{name}',_binary '".encode() + b"\xc0\xa8A\xe9,\xc3\x83\xc2\xa9');\n"

    assert run("fix -", dump(misread(FRENCH))).stdout_bytes == dump(FRENCH)
    assert run("fix - --on-loss keep-bytes", dump(misread(FRENCH))).stdout_bytes == dump(FRENCH)


def test_stray_bytes_that_are_no_text_hold_a_file():
    assert (
        run("fix -", f"{FRENCH}\nkey=".encode() + bytes.fromhex("c0a841e9b7f3dc9a8e51fb") + b"\n").exit_code
        == 3
    )


def test_a_second_run_in_place_leaves_the_backups_alone():
    run("fix in --in-place")
    first = tree("in")
    run("fix in --in-place")
    assert tree("in") == first
