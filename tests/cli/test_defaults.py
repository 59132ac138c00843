"""What the commands do, with no option given, where a careless default would lose data or mislead."""

import gzip
import random
from pathlib import Path

import pytest
from texts import FRENCH, misread

from mojiscope import Verdict, diagnose

GARBLED = misread(FRENCH).encode()


@pytest.mark.parametrize("padding", [b"\n", b"\r\n", b"\0" * 500])
def test_padding_after_a_gzip_file_is_passed_over(command, padding):
    Path("a.txt.gz").write_bytes(gzip.compress(GARBLED) + gzip.compress(b"\nend" * 200_000) + padding)
    assert command("fix a.txt.gz -o b.txt.gz").exit_code == 0
    assert gzip.decompress(Path("b.txt.gz").read_bytes()).decode() == FRENCH + "\nend" * 200_000


def test_other_bytes_after_a_gzip_file_are_kept_and_told_of(command):
    Path("a.txt.gz").write_bytes(gzip.compress(GARBLED) + b"signature")
    assert "9 bytes after the packed data" in command("fix a.txt.gz -o b.txt.gz").stderr
    assert gzip.decompress(Path("b.txt.gz").read_bytes()[:-9]).decode() == FRENCH
    assert Path("b.txt.gz").read_bytes().endswith(b"signature")


@pytest.mark.parametrize("harm", [lambda data: data[:-3], lambda data: data[:-8] + bytes(8)])
def test_a_damaged_gzip_file_is_refused(command, harm):
    Path("a.txt.gz").write_bytes(harm(gzip.compress(GARBLED)))
    assert "damaged or cut short" in command("fix a.txt.gz -o b.txt.gz").stderr
    assert not Path("b.txt.gz").exists()


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("a─b", "a─b"),
        ("┌──┐\n│ab│\n└──┘\n", "┌──┐\n│ab│\n└──┘\n"),
        ("id\tt\r\n" + "1\tæ\x9d±äº¬éƒ½ã\x81®å¤©æ°—\r\n" * 3, "id\tt\r\n" + "1\t東京都の天気\r\n" * 3),
    ],
    ids=["sign", "box", "garbled"],
)
def test_wide_text_that_reads_badly_is_still_text(command, codec, text, right):
    data = f"\ufeff{text}".encode(codec)
    assert (diagnose(data).has_text, diagnose(data).best.decode(data)) == (True, right)
    assert command(f"fix - --from {codec}", data).stdout_bytes.decode() == right


def test_noise_behind_a_byte_order_mark_is_not_text():
    assert diagnose(b"\xff\xfe" + random.Random(1).randbytes(4000)).verdict is Verdict.NOT_TEXT
