"""`fix_file` has the command's safety."""

import json

import pytest
from texts import FRENCH, GERMAN, RUSSIAN, misread

import mojiscope


def test_it_repairs_inside_the_format(tmp_path):
    source, target = tmp_path / "a", tmp_path / "b"
    source.write_text(json.dumps({"a": misread(FRENCH), "b": misread(GERMAN)}))
    outcome = mojiscope.fix_file(str(source), target, format="json", columns="b")
    assert json.loads(target.read_bytes()) == {"a": misread(FRENCH), "b": GERMAN}
    assert (outcome.is_changed, outcome.diagnosis.verdict) == (True, mojiscope.Verdict.DAMAGED)


@pytest.mark.parametrize(
    ("data", "options", "error"),
    [
        ("1 я 2".encode("koi8_r"), {}, mojiscope.HeldError),
        (b"\x89PNG\r\n\x1a\n\0", {}, ValueError),
        (RUSSIAN.encode(), {"to": "latin1"}, ValueError),
        (b"a", {"encoding": "windos"}, LookupError),
        (b"a", {"format": "cvs"}, LookupError),
    ],
)
def test_it_raises_and_writes_nothing(tmp_path, data, options, error):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(error):
        mojiscope.fix_file(tmp_path / "a", tmp_path / "b", **options)
    assert [path.name for path in tmp_path.iterdir()] == ["a"]


def test_it_replaces_only_when_asked_and_never_the_original(tmp_path):
    source, target = tmp_path / "a", tmp_path / "b"
    source.write_bytes(RUSSIAN.encode("cp1251"))
    target.write_text("mine")
    for path, replace in ((target, False), (source, True)):
        with pytest.raises(OSError, match=path.name):
            mojiscope.fix_file(source, path, replace=replace)
    assert (source.read_bytes(), target.read_text()) == (RUSSIAN.encode("cp1251"), "mine")
    mojiscope.fix_file(source, target, replace=True)
    assert target.read_bytes() == RUSSIAN.encode()
