"""What scripts and CI rely on: check, diffs, JSON, exit statuses and iconv's habits."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from texts import ARTICLE, FRENCH, GERMAN, JAPANESE, RUSSIAN, misread

from mojiscope.cli import main

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line, data=None):
    return CliRunner().invoke(main, line.split(), input=data, catch_exceptions=False)


def put(files):
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data.encode() if isinstance(data, str) else data)


def names(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("line", "place", "words"),
    [
        (f"Zoë: {misread('Größe')} ".encode(), "6", "should be “Größe”"),
        (f"ab {RUSSIAN}".encode("cp1251"), "4", "Windows-1251"),
        (json.dumps(misread("Größe über")).encode(), "2", "Gr\\u00f6"),
        ("Die Stra\ufffde ist lang".encode(), "5", "may be “Straße”"),
    ],
)
def test_check_gives_the_line_and_the_column(line, place, words, line_end):
    put({"a.txt": f"plain{line_end}".encode() * 3 + line})
    result = run("check a.txt" + " --strict" * line.startswith(b'"'))
    assert (result.exit_code, result.stdout.partition(" ")[0]) == (1, f"a.txt:4:{place}:")
    assert words in result.stdout


def test_check_counts_lines_through_a_large_file():
    put({"a.txt": f"{GERMAN}\n" * 5000 + misread(FRENCH)})
    found = [json.loads(line) for line in run("check a.txt --json").stdout.splitlines()]
    assert {(record["line"], record["problem"], record["sure"]) for record in found} == {
        (5001, "garbled", True)
    }


def test_check_passes_what_is_sound_binary_or_only_doubtful():
    put({"in/a.txt": JAPANESE, "in/b.png": b"\x89PNG\r\n\x1a\n\xff", "in/c": "", "in/article.md": ARTICLE})
    result = run("check in")
    assert (result.exit_code, result.stdout, "1 doubtful" in result.stderr) == (0, "", True)
    assert [run(f"check {words}").exit_code for words in ("in/b.png", "in --strict", "missing")] == [0, 1, 1]
    assert len(names(".")) == 4


def test_exclude_takes_files_and_folders():
    put(dict.fromkeys(["in/a.txt", "in/a.log", "in/vendor/b.txt"], misread(FRENCH)))
    run("fix in -o out --exclude vendor --exclude *.log")
    assert names("out") == ["a.txt"]
    assert run("check in/a.log --exclude *.log").exit_code == 0


@needs_git
def test_ignored_files_are_left_unless_they_are_named():
    garbled = dict.fromkeys(["r/a.txt", "r/node_modules/b.txt", "r/d/c.log"], misread(FRENCH))
    put(garbled | {"r/.gitignore": "node_modules/\n*.log\n"})
    subprocess.run(["git", "init", "-q", "r"], check=True)
    assert [run(f"check {name}").exit_code for name in ("r/d", "r/d/c.log", "r/node_modules")] == [0, 1, 1]
    run("fix . --in-place --no-backup")
    assert [Path(name).read_text("utf-8") == FRENCH for name in garbled] == [True, False, False]
    assert not list(Path().rglob("*.bak"))


def test_a_complete_copy_has_binary_and_held_files_too():
    files = {
        "in/a.txt": misread(FRENCH),
        "in/b.png": b"\x89PNG\r\n\x1a\n\xff",
        "in/c": "1 я 2".encode("koi8_r"),
    }
    put(files)
    assert run("fix in -o out --complete").exit_code == 3
    assert [Path("out", name).read_bytes() for name in names("out")] == [
        FRENCH.encode(),
        *[*files.values()][1:],
    ]


@needs_git
def test_git_applies_the_diff():
    sound = "".join(f"line {at}\n" for at in range(2500))
    put({
        "in/a b.txt": f"{misread(FRENCH)}\r\n{sound}{misread(GERMAN)}",
        "in/style.css": f"/* {GERMAN} */\n{sound}/* {GERMAN} */\n".encode("cp1252"),
        "in/sound.txt": sound,
    })  # fmt: skip
    diff = run("fix in --diff").stdout_bytes
    assert (len(names(".")), diff.count(b"\n@@ ")) == (3, 4)
    run("fix in -o out")
    subprocess.run(
        ["git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"], input=diff, check=True
    )
    assert [Path("in", name).read_bytes() for name in names("in")] == [
        Path("out", name).read_bytes() for name in names("out")
    ]


def test_json_and_quiet():
    put({"in/a.txt": misread(FRENCH), "in/b.md": ARTICLE, "in/c": "1 я 2".encode("koi8_r")})
    first, second, third = map(json.loads, run("fix in -o out --json").stdout.splitlines())
    assert (first["status"], Path(first["output"]), third["status"]) == (
        "converted",
        Path("out/a.txt"),
        "held",
    )
    assert [(left["line"], left["after"]) for left in second["left_alone"]] == [(1, "`Café`")]
    piped = run("fix in/a.txt --json")
    assert (piped.stdout, json.loads(piped.stderr)["status"]) == (FRENCH, "converted")
    assert run("fix in/a.txt in/b.md -o quiet -q").output == ""
    assert "held" in run("fix in/c -q").stderr


@pytest.mark.parametrize(
    ("line", "data", "expected"),
    [
        ("-f cp1251 -t UTF-8", RUSSIAN.encode("cp1251"), RUSSIAN.encode()),
        ("convert --from-code=utf8 --to-code=ASCII//TRANSLIT", "Łódź “5” я".encode(), b'Lodz "5" ?'),
        ("convert -f utf8 -t latin1//IGNORE", "é я".encode(), b"\xe9 "),
        ("convert -f utf8 -t ascii//translit//ignore", "é я".encode(), b"e "),
        ("-c -f utf8 -t utf8", b"one \xff two", b"one  two"),
        ("fix", misread(FRENCH).encode(), FRENCH.encode()),
    ],
)
def test_iconvs_habits(line, data, expected):
    result = run(line, data)
    assert (result.exit_code, result.stdout_bytes) == (0, expected)


def test_like_iconv_it_lists_encodings_and_stops_at_bad_bytes():
    assert run("-l").stdout == run("encodings").stdout
    assert run("-f utf8 -t ascii//TRANSLIT", b"one \xff two").exit_code == 1
    assert run("-t ascii//GUESS", b"").exit_code == 2


@pytest.mark.parametrize(("word", "advice"), [("chek", "did you mean 'check'"), ("repair", "detect, check")])
def test_a_mistyped_command(word, advice):
    result = run(f"{word} .")
    assert (result.exit_code, "no such command" in result.stderr, advice in result.stderr) == (2, True, True)


@pytest.mark.parametrize("words", [["--version"], ["fix", "--help"], ["convert", "-f", "cp932", "a.csv"]])
def test_these_start_without_numpy(words):
    put({"a.csv": JAPANESE.encode("cp932")})
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "mojiscope", *words], capture_output=True
    )
    assert (result.returncode, b"click" in result.stderr, b"numpy" in result.stderr) == (0, True, False)


@given(
    st.lists(
        st.sampled_from([JAPANESE, "é", "\ufeff", "\r\n", "\0", "a|", 's:2:"あ";', '<?xml version="1.0"?>']),
        max_size=5,
    ),
    st.sampled_from(["cp932", "utf-8", "utf-16", "euc_jp"]),
    st.sampled_from(["utf-8", "utf-16", "utf-8-sig", "euc-jp", "iso-2022-jp"]),
    st.binary(max_size=1),
)
def test_the_quick_way_gives_what_the_engine_gives(pieces, codec, target, noise):
    data = "".join(pieces).encode(codec, "ignore") + noise
    quick, full = (run(f"convert -f {codec} -t {target} {more}", data) for more in ("", "--threshold 0.9"))
    assert (quick.exit_code, quick.stdout_bytes, quick.stderr) == (
        full.exit_code,
        full.stdout_bytes,
        full.stderr,
    )
