"""A format's own reader gets the same text from a converted copy as from the original."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from texts import GERMAN

STRINGS = 'STRINGTABLE\nBEGIN\n{} "TEXT"\nEND\n'.format
PRAGMA = "#pragma code_page(1252)\n"
WINDRES = "x86_64-w64-mingw32-windres --preprocessor=cpp -O rc -i {}"
VIM = "vim -es -u NONE -N --cmd se\tenc=utf-8 -S {}"
PRINT = '\ncall setline(1, "TEXT") | print | quit!\n'
ABC = "%abc-2.1\n{}\nX:1\nT:TEXT\nK:C\nCDE|\n".format


def legacy(template):
    return template.replace("TEXT", GERMAN).encode("cp1252")


@pytest.mark.parametrize(
    ("name", "template", "command"),
    [
        ("a.rc", PRAGMA + STRINGS(1), WINDRES),
        ("a.rc", STRINGS(1), WINDRES),
        ("a.rc", STRINGS(1) + PRAGMA + STRINGS(2), WINDRES),
        ("a.pod", "=encoding latin1\n\n=head1 X\n\nTEXT\n", "pod2text -u {}"),
        ("a.vim", ":scriptenc latin1" + PRINT, VIM),
        ("a.vim", 'if has("multi_byte") | scriptencoding latin1 | endif' + PRINT, VIM),
        (
            "a.txi",
            "@documentencoding ISO-8859-1\n@node Top\n@top X\nTEXT\n@bye\n",
            "makeinfo --plaintext -c OUTPUT_ENCODING_NAME=utf-8 {}",
        ),
        ("a.abc", ABC("%%encoding 1"), "abcm2ps -q -g -O - {}"),
    ],
    ids=lambda value: value[:12],
)
def test_its_reader_gets_the_same_text(fix, name, template, command):
    def read(data):
        Path(name).write_bytes(data)
        words, utf8 = command.format(name).split(" "), os.environ | {"LC_ALL": "C.UTF-8"}
        lines = subprocess.run(
            words, capture_output=True, check=True, input=b"", env=utf8
        ).stdout.splitlines()
        return [line for line in lines if not line.isascii() or b'"' in line]

    if not shutil.which(program := command.split()[0]):
        pytest.skip(f"needs {program}")
    assert read(fix(name, legacy(template))) == read(legacy(template)) != []


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.rc", STRINGS(1), PRAGMA.replace("1252", "65001") + STRINGS(1)),
        ("a.rc", "# TEXT\nset x=1\n", "# TEXT\nset x=1\n"),
        (
            "a.sgf",
            "(;GM[1]C[TEXT](;B[aa]))\n(;GM[1]CA [latin1]C[TEXT])(;FF[4])",
            "(;CA[UTF-8]GM[1]C[TEXT](;B[aa]))\n(;GM[1]CA [UTF-8]C[TEXT])(;CA[UTF-8]FF[4])",
        ),
        ("a.php", '<?php declare(encoding="latin1"); // TEXT', '<?php declare(encoding="UTF-8"); // TEXT'),
    ],
)
def test_the_copy_says_what_it_is_in(fix, name, old, new):
    assert fix(name, legacy(old)).decode() == new.replace("TEXT", GERMAN)


@pytest.mark.parametrize(
    ("name", "template", "said"),
    [
        ("a.rc", PRAGMA + STRINGS(1).replace("TEXT", r"\251 TEXT"), "line 4, an escape"),
        ("a.hl7", "MSH|^~\\&" + "|" * 16 + "8859/1\rNTE|1||TEXT \\XE4\\\r", "an escape"),
        ("a.aff", "TRY TEXT\n", "ISO8859-1"),
    ],
)
def test_what_would_be_misread_under_any_label_is_held(fix, name, template, said):
    assert fix(name, legacy(template), status=3) is None
    assert said in fix.said


def test_a_word_list_is_in_latin_1_if_its_affixes_say_nothing(fix):
    assert fix("a.dic", legacy("1\nTEXT\n"))
    Path("a.aff").write_text("TRY e\n")
    assert fix("a.dic", legacy("1\nTEXT\n"), status=3) is None
