"""A dump or a catalogue whose copy would load wrongly is held, whoever is at fault."""

from pathlib import Path

import pytest
from texts import FRENCH, GERMAN, misread

from mojiscope.engine.formats.escapes import Escaping
from mojiscope.engine.output.export import Export
from mojiscope.engine.text.counted import SerializedStrings

TABLE = (
    "-- MySQL dump\nSET NAMES utf8mb4;\nCREATE TABLE `t` (`v` text, `e` enum('a','{}')) CHARSET=latin1;\n"
    "INSERT INTO `t` VALUES {};\n"
).format


def replacing(old, new):
    Path("r.toml").write_text(
        f'recipe_format = 1\nreplacements = [{{ old = "{old}", new = "{new}" }}]\n', "utf-8"
    )
    return "--recipe", "r.toml"


@pytest.fixture(params=["in full", "skimmed"])
def either_way(request, monkeypatch):
    """The later pages of a long dump are skimmed, if their ASCII is unchanged."""
    if request.param == "skimmed":
        monkeypatch.setattr("mojiscope.engine.output.comparison._READ_IN_FULL", -1)


def test_values_are_counted_and_binary_ones_compared(fix, monkeypatch, either_way):
    def dump(text):
        rows = f"('l\\'{text}','{misread('é')}'),('Zoë',''),('{text}','x')"
        return TABLE("b", rows).replace("enum('a','b')", "blob")

    assert fix("d.sql", dump(misread(FRENCH))).decode() == dump(FRENCH)
    assert "2 values" in fix.said
    monkeypatch.setattr(Export, "_finished", lambda self, text, _: text.replace(misread("é"), "é"))
    assert fix("d.sql", dump(misread(FRENCH)), status=3) is None


def test_a_sound_letter_replaced_by_one_that_the_table_lacks(fix, either_way):
    assert fix("d.sql", TABLE("b", "('Zoë','a')"), *replacing("ë", "ę"), status=3) is None
    assert "latin1" in fix.said


def test_a_letter_that_the_table_lacks(fix):
    dump = TABLE("b", f"('{misread(GERMAN)} Lodz','a')")
    assert fix("d.sql", dump, *replacing("Lodz", "Łódź"), status=3) is None
    assert "line 4, column t.v" in fix.said
    assert "latin1" in fix.said
    assert "Lódz" in fix("d.sql", dump, *replacing("Lodz", "Lódz")).decode()


@pytest.mark.parametrize("rows_above", [0, 2000])
def test_a_member_that_changes_without_its_rows(fix, monkeypatch, rows_above):
    monkeypatch.setattr(
        "mojiscope.engine.fields.by_values.with_references", lambda source, layout, *_: layout
    )
    rows = "('x','a')," * rows_above + "('x','groß')"
    dump = TABLE(misread("groß"), rows).replace("utf8mb4;", "latin1;\nSET character_set_client = utf8mb4;")
    dump = dump.replace("INSERT", f"SET character_set_client = @saved;\n-- {misread(GERMAN)}\nINSERT")
    assert fix("d.sql", dump, command="convert", status=3) is None
    assert "no member" in fix.said


def test_a_false_length(fix, monkeypatch):
    monkeypatch.setattr(SerializedStrings, "lifted", lambda self, edits: edits)
    value = f's:{len(misread(FRENCH).encode())}:"{misread(FRENCH)}";'
    assert fix("d.sql", TABLE("b", f"('{value}','a')"), status=3) is None
    assert "false length" in fix.said


@pytest.mark.parametrize(
    ("name", "text", "new", "reason"),
    [
        ("d.sql", TABLE("b", "('X','a')"), "a','b", "structure"),
        ("a.po", 'msgid "a"\nmsgstr "X"\n', 'a\\"b', "polib"),
    ],
)
def test_a_quote_that_is_not_escaped(fix, monkeypatch, name, text, new, reason):
    assert fix(name, text, *replacing("X", new))
    monkeypatch.setattr(Escaping, "escape", lambda self, text, *_: text)
    monkeypatch.setattr(Escaping, "respelt", lambda self, before, after, old: after)
    assert fix(name, text, *replacing("X", new), status=3) is None
    assert reason in fix.said


def test_a_replacement_that_merges_two_messages(fix):
    catalogue = 'msgid "one"\nmsgstr "a"\n\n{}msgid "two"\nmsgstr "b"\n'.format
    assert fix("a.po", catalogue(""), *replacing("two", "one"), status=3) is None
    assert fix("a.po", catalogue('msgctxt "c"\n'), *replacing("two", "one"))


def test_polib_reads_a_long_catalogue_with_any_line_separator_in_it(fix):
    def catalogue(damage):
        entry = '#: a.c:1\nmsgid "{0}"\nmsgid_plural "x"\nmsgstr[0] ""\n"{1}"\nmsgstr[1] "\u2028"\n\n'.format
        return "".join(
            entry(number, misread("Åsa", as_if="latin-1") if damage else "Åsa") for number in range(300)
        )

    assert fix("a.po", catalogue(True)).decode() == catalogue(False)
    assert "300 values" in fix.said


def test_programs_are_read_back_wherever_a_page_ends(fix):
    def dump(charset):
        program = f"SET character_set_client = {charset};\nCREATE PROCEDURE p() SELECT 'fermé';\n"
        return "-- MySQL dump\nSET NAMES utf8mb4;\n" + "".join(
            f"-- {'x' * size}\n{program}SET character_set_client = @saved;\n" for size in range(300)
        )

    assert fix("d.sql", dump("latin1").encode("cp1252")).decode() == dump("utf8mb4")


@pytest.mark.parametrize(
    ("key", "loaded_into", "is_held"),
    [
        ("HASH (v)", "t1", True),
        ("RANGE (lower(v))", "t1", True),
        ("HASH (v)", "t", False),
        ("HASH (n)", "t1", False),
    ],
)
def test_a_repair_that_may_move_a_row_to_another_partition(fix, either_way, key, loaded_into, is_held):
    def dump(text):
        return (
            "SET client_encoding = 'UTF8';\n"
            f"CREATE TABLE public.t (n integer, v text)\nPARTITION BY {key};\n"
            "CREATE TABLE public.t1 (n integer, v text);\n"
            "ALTER TABLE ONLY public.t ATTACH PARTITION public.t1 FOR VALUES WITH (modulus 2, remainder 0);\n"
            f"COPY public.{loaded_into} (n, v) FROM stdin;\n1\t{text}\n\\.\n"
        ).encode()

    assert fix("d.sql", dump(misread(FRENCH)), status=3 * is_held) == (None if is_held else dump(FRENCH))
    assert ("--load-via-partition-root" in fix.said) == is_held
