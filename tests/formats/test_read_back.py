"""A copy that a faulty writer has made is held, and a right one tells what was checked."""

import json

import pytest
from texts import FRENCH, GERMAN, misread, table

from mojiscope.engine.fields.pipeline import diagnose_text
from mojiscope.engine.formats.escapes import Escaping
from mojiscope.engine.output.export import Export
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text import views
from mojiscope.engine.text.choices import NO_CHOICES, Choices, HandEdit, Replacement
from mojiscope.engine.text.escaped import Escaped
from mojiscope.engine.text.source import BytesSource


def export_of(text, suffix, choices=NO_CHOICES):
    source = BytesSource(text.encode(), suffix)
    return Export(source, diagnose_text(source, Hints()).best, choices=choices)


def refusal(export):
    with pytest.raises(ReadBackError) as raised:
        list(export.blocks())
    return raised.value


@pytest.mark.parametrize(
    ("suffix", "text", "new"),
    [
        (".csv", "id,name\n1,ONeil\n2,b\n", "a,b"),
        (".json", '{"id": 1,\n"name": "ONeil"}', 'a"b'),
        (".xml", '<?xml version="1.0"?>\n<r><a>ONeil</a></r>', "a & b"),
        (".html", "<html>\n<p>ONeil</p></html>", "a<b>"),
        (".sql", "INSERT INTO t VALUES\n('ONeil','b');\n", "O'Neil"),
        (".properties", "a=b\nname=ONeil\n", "a\nb"),
        (".vcf", "BEGIN:VCARD\nN:ONeil;b\nVERSION:3.0\nEND:VCARD\n", "a;b"),
    ],
)
def test_a_writer_that_escapes_nothing_is_caught(monkeypatch, suffix, text, new):
    export = export_of(text, suffix, Choices(replacements=(Replacement("ONeil", new),)))
    assert b"ONeil" not in b"".join(export.blocks())
    monkeypatch.setattr(Escaped, "written", lambda _, edits: (edits, edits))
    assert refusal(export).place.startswith("line 2")


def test_a_value_that_is_spelt_wrongly_is_caught(monkeypatch):
    export = export_of(json.dumps({"id": 1, "name": misread(GERMAN)}, indent=0), ".json")
    monkeypatch.setattr(Escaping, "respelt", lambda *_: "\\u0080")
    error = refusal(export)
    assert error.place == "line 3, key name"
    assert "would be read in place of 'Die Straße" in error.reason


def test_the_command_holds_the_file_and_writes_nothing(fix, monkeypatch):
    monkeypatch.setattr(Escaping, "respelt", lambda *_: '"')
    assert fix("a.json", json.dumps([misread(GERMAN)]), status=3) is None
    assert "would not read back" in fix.said


def test_text_typed_over_a_separator_is_held():
    text = "id,name\n1,a\n2,b\n"
    choices = Choices(hand_edits=(HandEdit(text.index("2,b"), len(text) - 1, "2b"),))
    assert "structure" in refusal(export_of(text, ".csv", choices)).reason


def test_a_replacement_merges_no_keys():
    choices = Choices(replacements=(Replacement("nmae", "name"),))
    assert b"nmae" not in b"".join(export_of('[{"nmae": 1}, {"name": 2}]', ".json", choices).blocks())
    assert "two keys" in refusal(export_of('{"nmae": 1, "name": 2}', ".json", choices)).reason


@pytest.mark.parametrize("last", ["è", "?"])
def test_stand_ins_merge_no_keys_that_lie_far_apart(fix, last):
    between = {f"key {number}": {last: "plain text " * 30} for number in range(1000)}
    options = "--to", "ascii", "--on-loss", "question-marks"
    apart = json.dumps({"é": 1} | between, ensure_ascii=False, indent=0)
    assert len(json.loads(fix("a.json", apart, *options))) == 1001
    together = json.dumps({"é": 1} | between | {last: 2}, ensure_ascii=False, indent=0)
    assert fix("a.json", together, *options, status=3) is None
    assert "line 3,003, two keys" in fix.said
    lines = "\n".join(f"{key} = {value}" for key, value in ({"é": 1} | between | {last: 2}).items())
    assert fix("a.properties", lines, *options, status=3) is None


def test_what_was_checked_is_told_for_a_file_of_many_pages():
    export = export_of(table(misread(GERMAN), *["plain text"] * 999, rows=20), ".csv")
    list(export.blocks())
    assert (export.checked.reader, export.checked.values, export.checked.columns) == ("csv", 20, ["text"])


def test_an_original_that_the_library_refuses_is_read_by_its_own_syntax():
    document = '<?xml version="1.0"?><r><a>R&D</a><a>{}</b></r>'
    export = export_of(document.format(misread(GERMAN)), ".xml")
    assert b"".join(export.blocks()).decode() == document.format(GERMAN)
    assert (export.checked.reader, export.checked.values) == ("mojiscope", 1)


def test_a_long_value_is_repaired_in_stretches(monkeypatch):
    monkeypatch.setattr(views, "_TOO_LONG_FOR_WORDS", 50_000)
    text = f'{GERMAN}\n"{FRENCH}" ' * 800
    assert b"".join(export_of(json.dumps([misread(text)]), ".json").blocks()).decode() == json.dumps([text])


@pytest.mark.parametrize("read_in_full", [1 << 18, -1])
def test_references_in_html_must_spell_what_was_decided(fix, monkeypatch, read_in_full):
    def page(text):
        return f"<html><p>{text}</p><p>a &amp; b</p></html>".encode("ascii", "xmlcharrefreplace")

    monkeypatch.setattr("mojiscope.engine.output.comparison._READ_IN_FULL", read_in_full)
    assert fix("a.html", page(misread(GERMAN))) == page(GERMAN)
    assert "1 value changed" in fix.said
    monkeypatch.setattr(Export, "_finished", lambda self, text, _: text.replace("&#252;", "&#253;"))
    assert fix("a.html", page(misread(GERMAN)), status=3) is None


@pytest.mark.parametrize("note", ["plain", '"two\nlines"'])
def test_a_long_table_is_counted_to_its_end(note):
    names = [misread("Jörg Müller"), "Käthe Köhler", "Tom Smith"] * 6000
    export = export_of("name,note\n" + "".join(f"{name},{note}\n" for name in names), ".csv")
    assert b"".join(export.blocks()).decode().count("Jörg Müller") == 6000
    assert (export.checked.values, export.checked.columns) == (6000, ["name"])
