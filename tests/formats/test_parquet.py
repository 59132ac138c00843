"""Parquet files, read back with pyarrow and DuckDB."""

import io
import sys
import zipfile
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow.parquet import encryption
from texts import FRENCH, GERMAN, RUSSIAN, misread

from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.known import container_of
from mojiscope.engine.containers.tables import parquet_layout
from mojiscope.engine.output import read_back
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.source import BytesSource


def written(table, **options):
    pq.write_table(table, out := io.BytesIO(), **options)
    return out.getvalue()


def read(data):
    return pq.read_table(io.BytesIO(data))


def people(damage):
    french, german = damage(FRENCH), damage(GERMAN)
    kinds = pa.DictionaryArray.from_arrays(
        pa.array([2, 0, None, 2], pa.int8()), [german, "unused", french], ordered=True
    )
    columns = {
        "id": [1, 2, 3, 4],
        "note": [french, None, "", GERMAN],
        "large": pa.array([german, "a\r\nb", '"', None], pa.large_string()),
        "kind": kinds,
        "address": [
            {"town": french, "code": 1},
            None,
            {"town": None, "code": 2},
            {"town": "x", "code": None},
        ],
        "tags": [[[french, None], []], None, [], [[german]]],
        "pairs": pa.array([[(french, german)], [], None, [("a", None)]], pa.map_(pa.string(), pa.string())),
        "raw": [misread(FRENCH).encode()] * 4,
        "price": [Decimal("1.50"), None, Decimal("2.25"), Decimal(0)],
        "when": pa.array([1, 2, None, 10**18 + 1], pa.timestamp("ns", "UTC")),
    }
    return pa.table(columns, metadata={"owner": "kept"})


@pytest.mark.parametrize("rows", [1, 8192])
def test_all_text_is_repaired_with_the_same_schema_metadata_and_layout(fix, monkeypatch, rows):
    monkeypatch.setattr(parquet_layout, "_MOST_ROWS", rows)
    options = {"row_group_size": 3, "compression": "zstd"}
    copy, sound = fix("a.parquet", written(people(misread), **options)), written(people(str), **options)
    assert read(copy).equals(read(sound), check_metadata=True)
    layout = pq.read_metadata(io.BytesIO(copy))
    assert (layout.num_row_groups, layout.row_group(0).column(1).compression) == (2, "ZSTD")
    assert duckdb.sql("SELECT note, tags[1][1] FROM 'copy-a.parquet'").fetchall()[0] == (FRENCH, FRENCH)
    assert fix("b.parquet", sound) == sound


def test_another_writers_types_are_kept(fix):
    query = f"""SELECT '{misread(FRENCH)}' AS a, 1.5::DECIMAL(9, 2) AS b, 'nan'::DOUBLE AS c,
        TIME '1:2:3' AS d, DATE '9999-12-31' AS g,
        '00000000-0000-0000-0000-000000000001'::UUID AS e, '{{"a": 1}}'::JSON AS f"""
    duckdb.sql(f"COPY ({query}) TO 'made.parquet'")
    fix("a.parquet", Path("made.parquet").read_bytes())
    old, new = (duckdb.sql(f"FROM '{name}.parquet'") for name in ("a", "copy-a"))
    assert (new.types, repr(new.fetchall()[0])) == (old.types, repr((FRENCH, *old.fetchall()[0][1:])))


def test_sparks_far_dates_are_kept(fix):
    dates = pa.array([datetime(9999, 12, 31), datetime(2001, 2, 3)], pa.timestamp("us"))
    copy = fix("a.parquet", written(pa.table({"a": [misread(FRENCH)] * 2, "b": dates}), flavor="spark"))
    assert pq.read_table(io.BytesIO(copy), coerce_int96_timestamp_unit="us")["b"].chunk(0) == dates


def test_bytes_that_are_not_utf8_are_decoded(fix):
    column = pa.array([RUSSIAN.encode("cp1251"), None]).view(pa.string())
    assert read(fix("a.parquet", written(pa.table({"a": column}))))["a"].to_pylist() == [RUSSIAN, None]


def test_a_maps_keys_stay_apart(fix):
    rows = [[(misread(FRENCH), 1), (FRENCH, 2), (misread(GERMAN), 3)]]
    copy = fix("a.parquet", written(pa.table({"a": pa.array(rows, pa.map_(pa.string(), pa.int8()))})))
    assert (read(copy)["a"].to_pylist(), "is taken" in fix.said) == ([[*rows[0][:2], (GERMAN, 3)]], True)


def test_what_cannot_be_read_gets_a_clear_error(fix, run, monkeypatch):
    whole = written(people(misread))
    assert (fix("a.parquet", whole[:-20], status=1), "damaged or cut short" in fix.said) == (None, True)
    assert (fix("a.parquet", b"PARE" + whole[4:-4] + b"PARE", status=1), "encrypted" in fix.said) == (
        None,
        True,
    )
    Path("a.parquet").write_bytes(whole)
    assert "end its name in .parquet" in run("fix", "a.parquet", "-o", "b.csv").stderr
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert (fix("a.parquet", whole, status=1), "pip install" in fix.said) == (None, True)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert fix("a.parquet", whole, status=1) is None
    assert ("pip" in fix.said, "run mojiscope with Python" in fix.said) == (False, True)


def test_without_pyarrow_the_rest_of_an_archive_is_repaired(fix, monkeypatch):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("a.parquet", table := written(people(misread)))
        archive.writestr("b.txt", misread(GERMAN))
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with zipfile.ZipFile(io.BytesIO(fix("a.zip", out.getvalue()))) as copy:
        assert (copy.read("a.parquet"), copy.read("b.txt").decode()) == (table, GERMAN)
    assert "a.parquet: this needs the Python package pyarrow" in fix.said


def test_an_encrypted_column_under_a_plain_footer_is_refused(fix):
    class Keys(encryption.KmsClient):
        def wrap_key(self, key, name):
            return key.hex()

    wanted = encryption.EncryptionConfiguration("footer", column_keys={"key": ["id"]}, plaintext_footer=True)
    factory = encryption.CryptoFactory(lambda _: Keys())
    locked = factory.file_encryption_properties(encryption.KmsConnectionConfig(), wanted)
    assert fix("a.parquet", written(people(misread), encryption_properties=locked), status=1) is None
    assert "is encrypted" in fix.said


def test_a_copy_with_another_number_is_held(fix, monkeypatch):
    write = parquet_layout.write_like

    def spoilt(file, batches, sink):
        write(
            file, ((group, batch.set_column(7, "raw", pa.array([b""] * 4))) for group, batch in batches), sink
        )

    monkeypatch.setattr(parquet_layout, "write_like", spoilt)
    assert (fix("a.parquet", written(people(misread)), status=3), "the column raw" in fix.said) == (
        None,
        True,
    )


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.lists(st.none() | st.lists(st.none() | st.text('a,"\r\n\0 ', max_size=5), max_size=3), max_size=5))
def test_awkward_values_beside_a_repair_are_unchanged(rows):
    data = written(pa.table({"a": [*rows, [misread(FRENCH)]]}), row_group_size=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(read_back, "IS_ON", False)
        copy = b"".join(ContainerExport(container_of(BytesSource(data)), Hints()).blocks())
    assert read(copy)["a"].to_pylist() == [*rows, [FRENCH]]
