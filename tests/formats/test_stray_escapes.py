"""Letters that are still escaped in plain text are offered decoded, and never decoded unasked."""

import json

import pytest

from mojiscope import Verdict, fix_file
from mojiscope.engine.fields.pipeline import diagnose_text
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.source import FileSource


def offered(tmp_path, name, text):
    (path := tmp_path / name).write_text(text, encoding="utf-8")
    diagnosis = diagnose_text(FileSource(path), Hints())
    changes = diagnosis.best.changes(text.encode())
    assert not any(change.applied for change in changes)
    assert (diagnosis.verdict is Verdict.SOUND) == (not changes)
    return [change.after for change in changes]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.txt", "Une cr&egrave;me &agrave; la vanille &amp; un caf&#xE9;\n", ["crème", "à", "café"]),
        ("a.csv", "id,dish\n1,Cr&amp;egrave;me\n2,l&#039;eau\n3,tea&nbsp;time\n", ["Crème", "l'eau"]),
        ("a.log", 'owner="C\\u00e2mara" state=open\n', ["Câmara"]),
        ("a.log", "error: \\u627e\\u4e0d\\u5230\n", ["找不到"]),
        ("a.log", "error: Datei wurde gel\\xf6scht\n", ["gelöscht"]),
        ("a.log", "error: \\xf4\\xe0\\xe9\\xeb \\xed\\xe0\\xe9\\xe4\\xe5\\xed\n", ["файл", "найден"]),
    ],
)
def test_letters_are_offered(tmp_path, name, text, words):
    assert offered(tmp_path, name, text) == words


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            (f"a.{suffix}", "Cr&egrave;me C\\u00e2mara\n")
            for suffix in ("md", "py", "html", "yaml", "properties")
        ),
        ("a.json", '{"dish": "Cr&egrave;me", "owner": "C\\u00e2mara"}\n'),
        ("a.txt", "Smith &amp; Sons&nbsp;Ltd &copy; 2020\n"),
        ("a.txt", "Write &eacute; or \\u00e9 for an accented e.\n"),
        ("a.csv", "id,body\n1,<p>Cr&egrave;me</p>\n2,<b>Th&eacute;</b>\n"),
        ("a.log", 'INFO sent {"owner": "C\\u00e2mara"}\n'),
        ("a.log", '10.0.0.1 "\\x16\\x03\\x01\\xf6\\xe4r" 400\n'),
        ("script", "#!/bin/sh\necho Cr&egrave;me\n"),
    ],
)
def test_they_stay_where_they_are_the_right_spelling(tmp_path, name, text):
    assert offered(tmp_path, name, text) == []


def test_they_are_decoded_only_when_accepted(tmp_path):
    text = 'id;dish\n1;"Cr&egrave;me"\n2;CafÃ© glacÃ©\n3;PÃ¢tÃ©\n'
    (source := tmp_path / "a.csv").write_text(text, encoding="utf-8")
    fix_file(source, tmp_path / "default.csv")
    fix_file(source, tmp_path / "accepted.csv", accept_doubtful=True)
    repaired = 'id;dish\n1;"Cr&egrave;me"\n2;Café glacé\n3;Pâté\n'
    assert (tmp_path / "default.csv").read_text(encoding="utf-8") == repaired
    assert (tmp_path / "accepted.csv").read_text(encoding="utf-8") == repaired.replace("&egrave;", "è")


@pytest.mark.parametrize("name", ["今天的会议", "Отчёт за неделю", "Müller 😀"])
def test_json_with_the_bytes_that_python_could_not_decode(tmp_path, name):
    escaped = name.encode().decode("ascii", "surrogateescape")
    (source := tmp_path / "a.json").write_text(json.dumps({"name": escaped, "path": "C:\\udce4"}))
    fix_file(source, copy := tmp_path / "copy.json")
    assert copy.read_text() == json.dumps({"name": name, "path": "C:\\udce4"})
