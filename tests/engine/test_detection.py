import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from texts import FRENCH, JAPANESE, KOREAN, LEGACY, RUSSIAN, table

from mojiscope import Settings, StrictDecodingError, Verdict, diagnose, recover
from mojiscope.engine.propose.detectors import DETECTORS
from mojiscope.engine.settings.settings import BUILT_IN_DETECTORS, SECOND_OPINIONS

SPANISH_PAGE = '<meta charset="utf-8"><p>El niño comió una manzana en el jardín.</p>'


@pytest.mark.parametrize(("text", "codec"), LEGACY, ids=[codec for _, codec in LEGACY])
@pytest.mark.parametrize("rows", [0, 400])
def test_legacy_text_comes_back(text, codec, rows):
    text = table(text, rows=rows) if rows else text
    diagnosis = diagnose(text.encode(codec))
    assert (diagnosis.best.decode(text.encode(codec)), diagnosis.verdict) == (text, Verdict.LEGACY)


@pytest.mark.parametrize(
    ("cell", "codec"),
    [
        ("5 €", "cp1252"),
        ("20 °C", "cp1252"),
        ("3½", "cp1252"),
        ("MÜLLER", "cp1252"),
        ("Dvořák", "cp1250"),
        ("Иванов", "cp1251"),
        ("山田太郎", "cp932"),
        ("ｶﾌﾞｼｷｶﾞｲｼｬ ﾔﾏﾀﾞ", "cp932"),
        ("╔════╗", "cp437"),
    ],
)
def test_one_cell_in_an_ascii_table(cell, codec):
    text = table(*["plain"] * 500, cell, *["plain"] * 500)
    assert recover(text.encode(codec)) == text


@pytest.mark.parametrize(("text", "codec"), [(JAPANESE, "cp932"), (KOREAN, "utf-8"), (RUSSIAN, "utf-16-le")])
def test_cutting_a_character_does_not_change_the_answer(text, codec):
    data = text.encode(codec)
    assert {diagnose(data[:cut]).best.encoding for cut in range(30, 40)} == {diagnose(data).best.encoding}


def test_a_false_declaration_is_overruled_and_the_trace_says_why():
    data = SPANISH_PAGE.encode("cp1252")
    diagnosis = diagnose(data)
    assert diagnosis.best.decode(data) == SPANISH_PAGE
    (overruled,) = diagnosis.trace.overruled
    assert (overruled.proposal.detector, overruled.proposal.kind) == ("html-meta", "declarative")
    assert "cannot be read" in overruled.why
    assert (diagnosis.trace.winner, diagnosis.trace.first_proposer) == ("windows-1252", "statistics")


@pytest.mark.parametrize(
    ("head", "detector"),
    [
        ("<meta charset=koi8-r>", "html-meta"),
        ("<meta http-equiv='Content-Type' content='text/html; charset=KOI8-R'>", "html-meta"),
        ('<?xml version="1.0" encoding="koi8-r"?>', "xml"),
        ('@charset "koi8-r";', "css"),
        ("# -*- coding: koi8-r -*-", "coding"),
    ],
)
def test_an_honest_declaration_settles_what_statistics_cannot(head, detector):
    diagnosis = diagnose(f"{head}\n1 я 2".encode("koi8_r"))
    assert (diagnosis.best.encoding, diagnosis.trace.first_proposer) == ("koi8-r", detector)


def test_a_declaration_is_not_overruled_for_the_sake_of_prettier_symbols():
    page = "<meta charset=koi8-r>" + "".join(f"<p>╚{word}╩ {RUSSIAN}</p>\n" for word in RUSSIAN.split())
    assert recover(page.encode("koi8_r")) == page


def test_hints_from_the_caller():
    data = "1 я 2".encode("koi8_r")
    assert diagnose(data).verdict is Verdict.AMBIGUOUS
    assert diagnose(data, content_type="text/plain; charset=koi8-r").best.encoding == "koi8-r"
    assert diagnose("מה".encode("cp1255"), languages=["Hebrew"]).best.encoding == "windows-1255"


@pytest.mark.parametrize(
    ("settings", "declared"),
    [
        ({}, ["koi8-r", "windows-1253"]),
        ({"html_scan": "whatwg"}, ["windows-1253"]),
        ({"html_scan_bytes": 8}, []),
    ],
)
def test_the_two_html_scans(settings, declared):
    page = b"<!-- <meta charset=koi8-r> --><meta charset=windows-1253><p>caf\xe9</p>"
    proposals = diagnose(page, settings=Settings(**settings)).trace.proposals
    assert [each.encoding for each in proposals if each.detector == "html-meta"] == declared


def test_every_detector_has_a_name_in_the_settings():
    assert [*DETECTORS] == [*BUILT_IN_DETECTORS, *SECOND_OPINIONS]


def test_variants_are_named_where_they_differ():
    data = f"{JAPANESE}１０～２０".encode("cp932")
    diagnosis = diagnose(data)
    assert diagnosis.best.encoding == "shift_jis"
    assert f"At byte {data.index(b'`') - 1}, 81 60 is “～” in Windows-932 but “〜”" in diagnosis.variants[0]
    assert "92 is “’”" in diagnose(FRENCH.encode("cp1252")).variants[0]


def test_settings_steer_the_chain():
    data = SPANISH_PAGE.encode("cp1252")
    assert diagnose(data, settings=Settings(strategy="first-match-wins")).best.encoding == "utf-8"
    assert not diagnose(data, settings=Settings(exclude=["html-meta"])).trace.overruled
    assert diagnose(data, settings=Settings(encodings=["koi8-r"])).best.encoding == "koi8-r"
    assert diagnose(data, settings=Settings(override="cp437")).best.encoding == "cp437"
    with pytest.raises(StrictDecodingError, match=f"first at byte {data.index(0xF1)}"):
        diagnose(data, settings=Settings(override="utf-8"))


@pytest.mark.parametrize("opinion", ["chardet", "chardetng", "icu"])
def test_second_opinions_speak_only_when_named(opinion):
    if opinion == "icu":
        pytest.importorskip("icu")
    data = RUSSIAN.encode("cp1251")
    assert {each.detector for each in diagnose(data).trace.proposals} <= set(BUILT_IN_DETECTORS)
    assert diagnose(data, settings=Settings(detectors=[opinion])).trace.first_proposer == opinion


@pytest.mark.parametrize(
    ("data", "verdict", "words"),
    [
        (b"", Verdict.EMPTY, "empty"),
        (b"\xef\xbb\xbf", Verdict.EMPTY, "empty"),
        (b"plain", Verdict.SOUND, "ASCII"),
        (FRENCH.encode(), Verdict.SOUND, "French text is fine"),
        (b"PK\x03\x04....xl/workbook.xml", Verdict.NOT_TEXT, "Excel"),
        (b"%PDF-1.7\n", Verdict.NOT_TEXT, "PDF"),
        (random.Random(1).randbytes(5000), Verdict.NOT_TEXT, "binary"),
        (bytes(random.Random(1).choices(range(128, 256), k=300)), Verdict.AMBIGUOUS, "No encoding"),
    ],
    ids=range(8),
)
def test_verdicts(data, verdict, words):
    diagnosis = diagnose(data)
    assert diagnosis.verdict is verdict
    assert words in diagnosis.summary


@given(
    st.binary(max_size=600)
    | st.lists(
        st.sampled_from(
            [b"\x00", b"\n", b"\xff\xfe", b"\x1b$B", b"\xc3", b"\xa9", b"ab ", b"\xef\xbb\xbf", b"\r"]
        ),
        max_size=200,
    ).map(b"".join)
)
def test_any_bytes_get_a_diagnosis_that_agrees_with_itself(data):
    diagnosis = diagnose(data)
    best, text = diagnosis.best, diagnosis.best.decode(data)
    assert diagnosis.summary and diagnosis.trace.lines()
    assert all(0 <= each.confidence <= best.confidence <= 1 for each in diagnosis.readings)
    assert text.encode().decode() == text
    if diagnosis.has_text:
        assert recover(data) == text
        assert all(0 <= each.start <= each.end <= len(data) for each in best.changes(data))
    if diagnosis.verdict is Verdict.SOUND:
        assert text == data.decode("utf-8-sig")


@pytest.mark.parametrize("text", ["Server started\n", "Grüße aus Köln\n", "README"])
@pytest.mark.parametrize("size", [64, 512, 4096])
def test_padding_does_not_make_text_utf16(text, size):
    assert recover(text.encode().ljust(size, b"\0")).rstrip("\0") == text


def test_ascii_is_sound_whatever_it_declares():
    assert diagnose(b'<?xml version="1.0" encoding="ISO-8859-1"?><a>hi</a>').verdict is Verdict.SOUND
