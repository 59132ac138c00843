"""`check` follows the project's pyproject.toml."""

import json
import zipfile
from pathlib import Path

import pytest
from texts import FRENCH, RUSSIAN, misread

GARBLED = misread(FRENCH).encode()


def project(settings, files, root="."):
    for name, data in {"pyproject.toml": f"[tool.mojiscope]\n{settings}".encode(), **files}.items():
        Path(root, name).parent.mkdir(parents=True, exist_ok=True)
        Path(root, name).write_bytes(data)


def found(result):
    records = map(json.loads, result.stdout.splitlines())
    return {(Path(record["path"]).as_posix(), record["problem"]) for record in records}


def test_excludes_hold_for_folders_and_for_the_files_that_a_hook_names(command):
    names = ["tests/data/deep/a.txt", "b.po", "top.txt", "docs/top.txt"]
    project('exclude = ["tests/data/", "*.po", "/top.txt"]', dict.fromkeys(names, GARBLED))
    for paths in (".", " ".join(names)):
        assert found(command(f"check --json {paths}")) == {("docs/top.txt", "garbled")}
    assert command("check b.po").exit_code == 0
    assert command("fix top.txt").stdout == FRENCH


def test_the_nearest_project_counts_wherever_check_is_run(command):
    files = {"a.txt": GARBLED, "inner/pyproject.toml": b"[broken", "inner/b.txt": GARBLED}
    project('exclude = ["vendor", "b.txt"]', files, "vendor/project")
    assert found(command("check --json vendor")) == {("vendor/project/a.txt", "garbled")}


def test_an_allowed_encoding_is_no_finding(command):
    files = {"a.txt": FRENCH.encode("cp1252"), "b.txt": RUSSIAN.encode("cp1251"), "c.txt": GARBLED}
    files["mixed.txt"] = f"{FRENCH}\n".encode() + FRENCH.encode("cp1252")
    project('allowed-encodings = ["latin1"]', files)
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write("a.txt")
    assert command("check a.txt a.zip").exit_code == 0
    assert command("check -", files["a.txt"]).exit_code == 0
    assert found(command("check --json .")) == {
        ("b.txt", "not UTF-8"),
        ("c.txt", "garbled"),
        ("mixed.txt", "not UTF-8"),
    }


def test_encodings_are_allowed_by_pattern(command):
    files = dict.fromkeys(["a.bat", "a.txt"], RUSSIAN.encode("cp866")) | {
        "old/a.txt": FRENCH.encode("utf-16")
    }
    project('allowed-encodings = { "*.bat" = ["cp866"], old = ["utf-16"] }', files)
    assert found(command("check --json .")) == {("a.txt", "not UTF-8")}


def test_a_false_declaration_is_a_finding_in_an_allowed_encoding_too(command):
    page = f'<html><meta charset="utf-8"><p>{RUSSIAN}</p></html>'.encode("cp1251")
    project('allowed-encodings = ["cp1251"]', {"a.html": page})
    assert command("check a.html").exit_code == 1


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ('excludes = ["a"]', "did you mean 'exclude'"),
        ('exclude = "a"', "expected a list"),
        ('allowed-encodings = ["windows-1525"]', "unknown encoding"),
        ('allowed-encodings = { a.csv = ["cp850"] }', "in quotes"),
        ("exclude = [", "pyproject.toml: "),
    ],
)
def test_a_wrong_setting_is_named(command, settings, told):
    project(settings, {"a.txt": b"a"})
    result = command("check a.txt")
    assert (result.exit_code, told in result.stderr) == (2, True), result.stderr
