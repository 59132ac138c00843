import codecs
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from webencodings.labels import LABELS

from mojiscope import supported_encodings, to_utf8_from, transcode
from mojiscope.engine.charsets.catalogue import ENCODINGS, for_reading, for_writing


@pytest.mark.parametrize(
    "spelling", ["Windows-1252", "cp1252", "CP 1252", "win1252", "1252", "latin1", "US-ASCII"]
)
def test_spellings(spelling):
    assert for_reading(spelling).label == "windows-1252"


def test_every_browser_label_reads_as_it_does_in_browsers():
    # Browsers read ISO-8859-8-I as ISO-8859-8, and Big5-HKSCS as Big5; they refuse the "replacement" ones.
    ours = {"iso-8859-8-i": "iso-8859-8", "big5-hkscs": "big5"}
    wanted = {label: ours.get(name, name) for label, name in LABELS.items() if name != "replacement"}
    found = {label: for_reading(label).label for label in wanted}
    assert {label: ours.get(name, name) for label, name in found.items()} == wanted


def test_every_listed_label_that_python_knows_means_the_same_to_it():
    assert set(supported_encodings()) > {*ENCODINGS, "latin1", "cp65001"}
    for label in supported_encodings():
        encoding = for_reading(label)
        try:
            codec = codecs.lookup(label).name
        except LookupError:
            continue
        letters = [each for each in "AéěāğЖΩאعกơ日本한" if each.encode(codec, "ignore").decode(codec) == each]
        text = "".join(letters).replace("Ж", "" if codec == "big5" else "Ж")  # there we follow browsers
        assert to_utf8_from(text.encode(codec), label) == text, (label, encoding.label)


@pytest.mark.parametrize(
    ("number", "label"),
    [
        ("28591", "windows-1252"),
        ("cp28605", "iso-8859-15"),
        ("20866", "koi8-r"),
        ("windows-50220", "iso-2022-jp"),
        ("10000", "macintosh"),
        ("65000", "utf-7"),
        ("1201", "utf-16be"),
        ("936", "gbk"),
        ("950", "windows-950"),
        ("1361", "johab"),
        ("37", "cp037"),
    ],
)
def test_code_page_numbers(number, label):
    assert for_reading(number).label == label


def test_the_numbers_of_ascii_and_latin_1_are_exact_for_writing():
    assert (transcode("é€", "20127"), transcode("é€", "28591")) == (b"&#233;&#8364;", b"\xe9&#8364;")


def test_an_encoding_is_still_itself_in_another_process():
    assert all(pickle.loads(pickle.dumps(each)) is each for each in ENCODINGS.values())


def test_labels_widen_for_reading_and_are_exact_for_writing():
    assert to_utf8_from(b"\x80", "iso-8859-1") == "€"
    assert to_utf8_from(b"\x80", "iso-8859-1-strict") == "\x80"
    assert to_utf8_from(b"\x87\x40", "shift_jis") == "①"
    assert to_utf8_from(b"\x8c\x63", "euc-kr") == "똠"
    assert (transcode("€", "latin1"), transcode("é", "ascii")) == (b"&#8364;", b"&#233;")
    assert (transcode("①", "shift_jis"), transcode("똠", "euc-kr")) == (b"\x87\x40", b"\x8c\x63")


def test_a_bad_pair_costs_one_replacement_and_garbles_nothing_after_it():
    assert to_utf8_from(b"\xa9\xa1" + "日本語".encode("euc_jp"), "euc-jp") == "\ufffd日本語"
    assert to_utf8_from(b"\x81,a", "shift_jis") == "\ufffd,a"


@given(st.sampled_from(list(ENCODINGS)), st.binary(max_size=40))
def test_any_bytes_decode_to_real_text(label, data):
    assert to_utf8_from(data, label).encode().decode() == to_utf8_from(data, label)


@pytest.mark.parametrize(
    ("label", "data", "text"),
    [
        ("Mazovia", b"\x9c\xa2d\xa6 \x86\x91", "Łódź ąę"),
        ("keybcs2", b"\x9ee\x87 \x96\x91", "Řeč ůž"),
        ("ISO_6937", b"\xe8\xc2od\xc2z \xcfc\xc8u", "Łódź čü"),
    ],
)
def test_rare_national_pages_read_and_write(label, data, text):
    assert for_reading(label).decode(data) == text
    assert for_writing(label).encode(text) == data
