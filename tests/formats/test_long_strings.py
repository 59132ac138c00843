"""A very long string of JSON is repaired page by page, and is still one value."""

import json
from pathlib import Path

import pytest
from texts import FRENCH, GERMAN, misread

from mojiscope.engine.formats.data import json_files
from mojiscope.engine.formats.syntax import cut_into_pages

TEXT = f'{GERMAN}\n"{FRENCH}": {{\\, 😀 ' * 60


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    monkeypatch.setattr(json_files, "_LONGEST_WHOLE", 2000)
    monkeypatch.setattr(json_files, "_STRETCH", 300)


def pages_of(text, block=1 << 20):
    return list(
        cut_into_pages((text[at : at + block] for at in range(0, len(text), block)), json_files.Json())
    )


@pytest.mark.parametrize("ensure_ascii", [True, False])
@pytest.mark.parametrize("sound", ["", "plain words " * 8000], ids=["throughout", "at its ends"])
def test_it_is_repaired_and_counted_once(fix, ensure_ascii, sound):
    def document(damage):
        values = {"a": damage(TEXT + sound + TEXT), "b": [damage(TEXT), "Zoë"], "c": damage(GERMAN)}
        return json.dumps(values, ensure_ascii=ensure_ascii)

    assert fix("a.json", document(misread), "--report", "changes.json").decode() == document(str)
    assert "3 values changed" in fix.said
    assert {change["key"] for change in json.loads(Path("changes.json").read_text("utf-8"))} == {
        "/a",
        "/b/0",
        "/c",
    }


@pytest.mark.parametrize("block", [97, 1 << 20])
def test_its_pages_are_short(block):
    text = json.dumps({"a": TEXT, "b": 1, "c": TEXT})
    pages = pages_of(text, block)
    assert "".join(page.text for page in pages) == text
    assert max(len(page.text) for page in pages) < 1000
    assert {page.state.name for page in pages if page.state} == {"a", "c"}


@pytest.mark.parametrize(
    "value", [json.dumps([TEXT]), f'{TEXT} s:{len(TEXT.encode())}:"{TEXT}";'], ids=["JSON", "PHP"]
)
def test_one_with_a_structure_of_its_own_stays_whole(value):
    assert not any(page.state for page in pages_of(json.dumps([value])))


def test_a_replacement_in_it_is_escaped(fix):
    Path("r.toml").write_text('recipe_format = 1\nreplacements = [{ old = "😀", new = "a\\"b" }]\n', "utf-8")
    copy = fix("a.json", json.dumps([TEXT]), "--recipe", "r.toml")
    assert json.loads(copy) == [TEXT.replace("😀", 'a"b')]


@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_json_inside_it_is_cut_between_objects(fix, ensure_ascii):
    def document(damage, key="name"):
        rows = [{key: damage(f'{GERMAN} "x", {{'), "n": {"a": number}} for number in range(60)]
        return json.dumps({"body": json.dumps(rows, ensure_ascii=ensure_ascii)}, ensure_ascii=ensure_ascii)

    assert len(pages_of(document(misread))) > 10
    assert not any(page.state for page in pages_of(document(misread, "Größe")))
    assert fix("a.json", document(misread)).decode() == document(str)
    assert "1 value changed" in fix.said
