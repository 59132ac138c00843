import unicodedata

import pytest
from texts import FRENCH, JAPANESE, table

from mojiscope import Reading, recover
from mojiscope.engine.charsets.catalogue import for_reading, for_writing
from mojiscope.engine.output.export import Export
from mojiscope.engine.output.losses import LossError
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.text.source import BytesSource


def export(data, source="utf-8", target="utf-8", **options):
    data = data.encode() if isinstance(data, str) else data
    return Export(
        BytesSource(data),
        Reading.plain(for_reading(source, data)),
        ExportOptions(for_writing(target), **options),
    )


def exported(*arguments, **options):
    return b"".join(export(*arguments, **options).blocks())


def test_boms():
    assert exported("a", target="utf-16") == "a".encode("utf-16")
    assert exported("a", target="utf-16", bom=False) == b"a\x00"
    assert exported("\ufeffa") == exported("a", bom=True) == b"\xef\xbb\xbfa"
    assert exported("a".encode("utf-16"), "utf-16") == b"a"
    assert exported(b"a\x00", "utf-16le", "utf-16le") == b"a\x00"


def test_line_ends_and_normalisation_change_only_when_asked():
    text = "e\u0301\r\n\ufa19\rb\n"
    assert exported(text) == text.encode()
    assert exported(text, line_ends="crlf", nfc=True) == "é\r\n\u795e\r\nb\r\n".encode()


def test_a_copy_in_the_same_encoding_has_the_same_bytes():
    data = bytes.fromhex("8790 FBFC")  # each has a second code, which an encoder would choose
    assert exported(data, "shift_jis", "shift_jis") == data


def test_missing_and_swapped_characters_stop_the_export():
    with pytest.raises(LossError) as caught:
        exported("日本\n¥5 한\n¥6", target="euc-jp")
    assert [
        (each.character, each.count, each.line, each.place, each.swapped_for) for each in caught.value.losses
    ] == [("¥", 2, 2, 7, "\\"), ("한", 1, 2, 11, None)]


def test_the_ways_past_a_loss():
    assert exported(b"\xd0\xb6\xff", target="latin1", on_loss="references") == b"&#1078;&#65533;"
    assert exported(b"\xd0\xb6\xff", target="latin1", on_loss="question-marks") == b"??"
    assert {"utf-8", "windows-1251"} <= {each.label for each in export("жї").encodings_that_fit()}


@pytest.mark.parametrize("target", ["utf-8", "utf-16", "windows-1252", "utf-7"])
def test_undecodable_bytes_stop_the_export(target):
    with pytest.raises(LossError, match="cannot be read as text"):
        exported(b"a\n\xff", target=target)


def test_encodings_with_state_or_split_letters():
    assert exported("日本", target="iso-2022-jp").endswith(b"\x1b(B")
    assert exported("Ê", target="big5-hkscs") == "Ê".encode("big5hkscs")
    assert (
        unicodedata.normalize("NFC", exported("Việt Nam", target="windows-1258").decode("cp1258"))
        == "Việt Nam"
    )
    assert exported(JAPANESE * 9000, target="iso-2022-jp").decode("iso2022_jp") == JAPANESE * 9000


@pytest.mark.parametrize(
    "page",
    ['<meta charset="{}">é', '<?xml version="1.0" encoding="{}"?>é', '@charset "{}"; é', "# coding: {}\né"],
)
def test_a_declaration_is_corrected_in_a_copy_and_nowhere_else(page):
    data = page.format("latin1").encode("cp1252")
    assert exported(data, "latin1") == page.format("utf-8").encode()
    assert exported(data, "latin1", "windows-1252") == data
    assert exported(data[:-1], "latin1") == data[:-1]
    assert recover(data) == page.format("latin1")


def test_a_meta_tag_inside_a_table_is_data():
    text = table("<meta charset=latin1>", FRENCH)
    assert exported(text.encode("cp1252"), "cp1252") == text.encode()


def test_a_remark_about_encodings_is_no_declaration():
    text = "# default encoding: latin-1\nname: Müller\n"
    assert exported(text) == text.encode()
