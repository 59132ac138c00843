"""What stands in for chardet, ftfy and `open`."""

import codecs
import csv
import gzip
import io
import math
import runpy
import zipfile
from pathlib import Path

import pandas
import polars
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import FRENCH, JAPANESE, RUSSIAN, misread

import mojiscope as m
from mojiscope.detection import codec_for
from mojiscope.engine.charsets.catalogue import ENCODINGS

THAI = "วันนี้อากาศดีมาก เราจึงออกไปเดินเล่นที่สวนสาธารณะกับครอบครัว…"
KOREAN = "오늘은 날씨가 좋아서 가족과 함께 똠얌꿍을 먹으러 갔습니다."


@pytest.mark.parametrize(
    ("text", "written", "named"),
    [
        (FRENCH, "cp1252", "windows-1252"),
        (FRENCH, "utf-8", "utf-8"),
        (FRENCH, "utf-8-sig", "utf-8-sig"),
        (FRENCH, "utf-16", "utf-16"),
        (FRENCH, "utf-32", "utf-32"),
        (RUSSIAN, "utf-16-be", "utf-16be"),
        (THAI, "cp874", "cp874"),
        (JAPANESE + "①髙", "cp932", "cp932"),
        (KOREAN, "cp949", "cp949"),
        ("plain", "ascii", "utf-8"),
        ("", "ascii", "utf-8"),
    ],
)
def test_detect_names_a_codec_of_pythons_that_gives_the_text(text, written, named):
    data = text.encode(written)
    assert m.detect(data)["encoding"] == named
    assert data.decode(named) == text


def test_detect_has_chardets_keys():
    import chardet

    found = m.detect(bytearray(RUSSIAN.encode("cp1251")))
    assert found.keys() >= chardet.detect(b"a").keys()
    assert (found["language"], found["confidence"] > 0.9) == ("ru", True)
    assert m.detect(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))["encoding"] is None
    with pytest.raises(TypeError):
        m.detect("text")


def test_a_sample_that_ends_inside_a_letter_gets_the_files_codec():
    assert m.detect((RUSSIAN + "я").encode()[:-1])["encoding"] == "utf-8"


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (f"{FRENCH}\n".encode() + FRENCH.encode("cp1252"), f"{FRENCH}\n{FRENCH}"),
        (codecs.BOM_UTF8 + RUSSIAN.encode("cp1251"), RUSSIAN),
        (JAPANESE.encode("euc-jp") + b"\xad\xa1", JAPANESE + "①"),
    ],
    ids=["mixed", "a false BOM", "a vendor's sign"],
)
def test_what_python_cannot_decode_gets_a_codec_of_ours(data, text):
    codec = m.detect(data)["encoding"]
    assert data.decode(codec) == text
    assert io.TextIOWrapper(io.BytesIO(data), codec).readlines() == text.splitlines(keepends=True)
    assert "".join(codecs.iterdecode((bytes([byte]) for byte in data), codec)) == text


def test_our_codecs_refuse_bad_bytes_unless_told_otherwise():
    assert b"a\xff".decode("mojiscope.euc-jp", "replace") == "a\ufffd"
    with pytest.raises(UnicodeDecodeError):
        b"a\xff".decode("mojiscope.euc-jp")


@pytest.mark.parametrize("label", ENCODINGS)
@settings(derandomize=True, max_examples=5, deadline=None)
@given(data=st.binary(min_size=1, max_size=20), has_bom=st.booleans())
def test_the_codec_for_any_bytes_reads_them_as_the_engine_does(label, data, has_bom):
    data = ENCODINGS[label].bom * has_bom + data
    assert data.decode(codec_for(data, ENCODINGS[label]), "replace") == m.to_utf8_from(data, label)


TABLE = 'name,note\r\nJosé,"crème\nbrûlée"\r\nMüller,déjà payé\r\n'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", TABLE.encode("cp1252")),
        ("a.csv", TABLE.encode("utf-8-sig")),
        ("a.csv", TABLE.encode("utf-16")),
        ("a.csv", misread(TABLE).encode()),
        ("a.csv.gz", gzip.compress(misread(TABLE).encode())),
    ],
    ids=["legacy", "BOM", "UTF-16", "garbled", "packed"],
)
def test_open_gives_a_stream_for_csv_and_pandas(tmp_path, name, data):
    (path := tmp_path / name).write_bytes(data)
    with m.open(path) as text:
        assert text.read() == TABLE
        text.seek(0)
        assert next(csv.DictReader(text)) == {"name": "José", "note": "crème\nbrûlée"}
        text.seek(0)
        assert pandas.read_csv(text)["name"].tolist() == ["José", "Müller"]
        assert not text.writable()
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (data, [path])


def test_open_refuses_what_it_cannot_read_rightly(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"1 \xd1 2")
    with pytest.raises(m.HeldError):
        m.open(path)
    with pytest.raises(ValueError, match="cannot be read as text"):
        m.open(path, encoding="utf-8")
    with m.open(path, encoding="utf-8", errors="replace") as text:
        assert text.read() == "1 \ufffd 2"
    with pytest.raises(ValueError, match="only reads"):
        m.open(path, "w")
    with pytest.raises(OSError, match=r"absent\.txt"):
        m.open(tmp_path / "absent.txt")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(path, "a.txt")
    with pytest.raises(ValueError, match="fix_file"):
        m.open(tmp_path / "a.zip")


def test_open_gives_text_or_refuses_whatever_the_format(tmp_path):
    made = runpy.run_path(str(Path(__file__).parents[1] / "packaging/samples.py"))
    (tmp_path / "a.pdf").write_bytes(made["pdf"](made["GARBLED"]))
    with m.open(tmp_path / "a.pdf") as text:
        assert made["TEXT"] in text.read()
    for name, (data, _) in made["samples"]().items():
        if name.endswith((".dbf", ".mp3", ".flac", ".tar", ".xlsx", ".sqlite")):
            (tmp_path / name).write_bytes(data)
            with pytest.raises(ValueError, match=r"not (one )?text"):
                m.open(tmp_path / name)


def test_open_takes_an_empty_file(tmp_path):
    (tmp_path / "a.txt").touch()
    with m.open(tmp_path / "a.txt") as text:
        assert text.read() == ""


def test_importing_everything_leaves_pythons_open_alone():
    assert "open" not in m.__all__


def test_missing_values_pass_through_a_map():
    fixed = pandas.Series(["CafÃ©", math.nan, pandas.NA, None, 5], dtype=object).map(m.fix_mojibake)
    assert (fixed[0], fixed.isna().sum(), fixed[4]) == ("Café", 3, 5)
    for function in (m.to_utf8, m.detect_encoding, m.detect_confidence, m.is_valid_utf8):
        assert function(math.nan) is function(pandas.NA) is None


@pytest.mark.parametrize("wrong", [b"Caf\xc3\xa9", pandas.Series(["CafÃ©"]), pyarrow.scalar("CafÃ©")])
def test_fix_mojibake_never_passes_over_what_may_hold_text(wrong):
    with pytest.raises(TypeError, match="fix_column"):
        m.fix_mojibake(wrong)


BEFORE, AFTER = ["MÃ¼ller", None, "Müller", "JosÃ©"], ["Müller", None, "Müller", "José"]


@pytest.mark.parametrize("dtype", [object, "string", pandas.ArrowDtype(pyarrow.string())])
def test_a_pandas_column_keeps_its_index_name_and_type(dtype):
    before, after = (pandas.Series(cells, [7, 7, 2, 1], dtype, "who") for cells in (BEFORE, AFTER))
    pandas.testing.assert_series_equal(m.fix_column(before), after)
    assert before.iloc[0] == BEFORE[0]


def test_categories_merge_and_keep_their_order():
    order, merged = ["MÃ¼ller", "unused", "JosÃ©", "Müller"], ["Müller", "unused", "José"]
    pandas.testing.assert_series_equal(
        m.fix_column(pandas.Series(BEFORE, dtype=pandas.CategoricalDtype(order, True))),
        pandas.Series(AFTER, dtype=pandas.CategoricalDtype(merged, True)),
    )
    fixed = m.fix_column(polars.Series(BEFORE, dtype=polars.Enum(order)))
    assert (fixed.to_list(), fixed.dtype) == (AFTER, polars.Enum(merged))


@pytest.mark.parametrize("dtype", [polars.String, polars.Categorical])
def test_a_polars_column_keeps_its_name_and_type(dtype):
    table = polars.DataFrame({"who": polars.Series(BEFORE, dtype=dtype), "age": [1, 2, 3, None]})
    fixed = table.with_columns(map(m.fix_column, table.iter_columns()))
    assert (fixed["who"].to_list(), fixed.schema) == (AFTER, table.schema)


@pytest.mark.parametrize(
    "kind", [pyarrow.string(), pyarrow.large_string(), pyarrow.dictionary(pyarrow.int8(), pyarrow.string())]
)
def test_an_arrow_column_keeps_its_type_and_chunks(kind):
    fixed = m.fix_column(pyarrow.array(BEFORE, kind))
    assert (fixed.to_pylist(), fixed.type) == (AFTER, kind)
    fixed = m.fix_column(pyarrow.chunked_array([BEFORE[:2], BEFORE[2:]], kind))
    assert (fixed.to_pylist(), fixed.type, fixed.num_chunks) == (AFTER, kind, 2)


@pytest.mark.parametrize("table", [pandas.DataFrame, polars.DataFrame, pyarrow.table])
def test_a_whole_table_is_not_taken_for_a_column(table):
    with pytest.raises(TypeError, match="one column"):
        m.fix_column(table({"who": BEFORE}))
