import sys
from pathlib import Path
from unicodedata import normalize

import pytest


@pytest.mark.skipif(sys.platform == "darwin", reason="a Mac takes both forms for one name")
def test_a_name_that_a_mac_split_passes_the_check_and_is_joined_when_asked(command):
    Path("in").mkdir(exist_ok=True)
    Path("in", normalize("NFD", "보고서.txt")).write_text("x")
    assert command("check in").exit_code == 0
    assert command("fix in --names --in-place").exit_code == 0
    assert [path.name for path in Path("in").iterdir()] == ["보고서.txt"]
