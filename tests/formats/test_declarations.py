"""A format's declaration of its encoding stays true, or the file is held."""

import gettext
import io
import json
import shutil
import subprocess
from pathlib import Path

import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import FRENCH, GERMAN, GREEK, JAPANESE, RUSSIAN, misread

GEDCOM = "0 HEAD\r\n1 CHAR {}\r\n0 @I1@ INDI\r\n1 NOTE {}\r\n0 TRLR\r\n"
VCARD = "BEGIN:VCARD\r\nVERSION:2.1\r\nNOTE;CHARSET={}:{}\r\nEND:VCARD\r\n"
LATEX = "\\documentclass{{article}}\n\\usepackage[{}]{{inputenc}}\n\\begin{{document}}{}\\end{{document}}\n"
JSP = '<%@ page pageEncoding="{}" %>\n<p>{}</p>\n'
OFX = "OFXHEADER:100\r\nDATA:OFXSGML\r\nENCODING:{}\r\n\r\n<OFX><MEMO>{}\r\n</OFX>\r\n"
CATALOGUE = 'msgid ""\nmsgstr "Content-Type: text/plain; charset={}\\n"\n\nmsgid "m"\nmsgstr "{}"\n'


@pytest.mark.parametrize("how", [["fix"], ["convert", "--from", "cp1252"]])
@pytest.mark.parametrize(
    ("name", "template", "old", "new"),
    [
        ("a.ged", GEDCOM, "ANSI", "UTF-8"),
        ("a.vcf", VCARD, "ISO-8859-1", "UTF-8"),
        ("a.tex", LATEX, "latin1", "utf8"),
        ("a.jsp", JSP, "ISO-8859-1", "UTF-8"),
        ("a.ofx", OFX, "USASCII\r\nCHARSET:1252", "UTF-8\r\nCHARSET:NONE"),
        ("a.po", CATALOGUE, "ISO-8859-1", "UTF-8"),
    ],
)
def test_the_declaration_follows_the_encoding(fix, name, template, old, new, how):
    copy = fix(name, template.format(old, GERMAN).encode("cp1252"), *how[1:], command=how[0])
    assert copy.decode() == template.format(new, GERMAN)
    assert "declaration" in fix.said


def test_detect_names_the_format(run):
    assert "Format: GEDCOM" in run("detect", data=GEDCOM.format("UTF-8", GERMAN).encode()).stdout


def test_what_cannot_be_promised_is_held_or_refused(fix):
    assert fix("a.ged", GEDCOM.format("ANSEL", "M\xe8uller, Ren\xe2ee").encode("latin-1"), status=3) is None
    assert "ANSEL" in fix.said
    assert fix("a.ofx", OFX.format("UTF-8\r\nCHARSET:NONE", RUSSIAN), "--to", "koi8-r", status=1) is None


def test_a_line_folded_inside_a_letter_is_mended(fix):
    line = f"SUMMARY:x{GREEK} {GREEK}".encode()
    folded = b"\r\n ".join(line[at : at + 70] for at in range(0, len(line), 70))
    copy = fix("a.ics", b"BEGIN:VCALENDAR\r\n" + folded + b"\r\nEND:VCALENDAR\r\n")
    assert line.decode() in copy.decode().replace("\r\n ", "")
    assert max(map(len, copy.split(b"\r\n"))) <= 75


def test_a_card_in_quoted_printable(fix):
    def card(text):
        encoded = "".join(f"={byte:02X}" for byte in text.encode())
        return VCARD.format("UTF-8", encoded).replace("NOTE", "NOTE;ENCODING=QUOTED-PRINTABLE")

    assert fix("a.vcf", card(misread(FRENCH))).decode() == card(FRENCH)


def test_rtf_gets_escapes_that_need_no_code_page(fix):
    document = "{{\\rtf1\\ansi\\ansicpg1252 {}}}"
    copy = fix("a.rtf", document.format("Caf\\'c3\\'a9 cr\\'c3\\'a8me"))
    assert copy.decode() == document.format("Caf{\\uc1\\u233?} cr{\\uc1\\u232?}me")
    assert fix("b.rtf", document.format(GERMAN).encode("cp1252")).isascii()


@pytest.mark.parametrize("damage", [str, misread])
@pytest.mark.parametrize(
    ("name", "start", "line_break", "end"),
    [
        ("a.ged", b"0 HEAD\r\n1 CHAR UTF-8\r\n1 NOTE ", b"\r\n2 CONC ", b"\r\n0 TRLR\r\n"),
        (
            "a.po",
            b'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8"\n\nmsgid "a"\nmsgstr "',
            b'"\n"',
            b'"\n',
        ),
    ],
    ids=["ged", "po"],
)
def test_a_text_that_was_cut_inside_its_letters_is_mended(fix, damage, name, start, line_break, end):
    text = f"{GREEK} {GERMAN} {GREEK}"
    whole = damage(text) if damage is misread else text.encode()
    lines = [whole[at : at + 31] for at in range(0, len(whole), 31)]
    lines = [line.encode() for line in lines] if damage is misread else lines
    copy = fix(name, start + line_break.join(lines) + end)
    assert copy.decode().replace(line_break.decode(), "").encode() == start + text.encode() + end
    assert copy.count(line_break) == len(lines) - 1


def test_rtf_as_editors_write_it_loses_no_letter(fix):
    document = "{{\\rtf1\\ansi\\ansicpg1252 {} und so weiter\n\\par a\\~b}}"
    by_word = r"Mar\'c3\-a voil\'c3\~ \'e2\'80\ldblquote  cr\'c3" + "\r\n" + r"\'a8me"
    copy = fix("a.rtf", document.format(f"{by_word} " * 3)).decode()
    assert copy == document.format(r"Mar{\uc1\u237?}a voil{\uc1\u224?} {\uc1\u8211?} cr{\uc1\u232?}me " * 3)
    cut = "{\\b M\\u195\\'c3}\n{\\u188\\'bcller}\n"
    words = "".join(sign if sign.isascii() else f"\\u{ord(sign)}?" for sign in misread(GERMAN))
    copy = fix("b.rtf", document.format(f"{words}\n{cut}{words}")).decode()
    assert (cut in copy, copy.count("\\u195")) == (True, 1)


def compiled(catalogue):
    done = subprocess.run(["msgfmt", "-", "-o", "-"], input=catalogue, capture_output=True, check=True)
    return gettext.GNUTranslations(io.BytesIO(done.stdout))


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize(
    "header",
    [
        'msgid ""\nmsgstr "Project-Id-Version: x\\nContent-Type: text/plain; charset=KOI8-R\\n"',
        'msgid ""\nmsgstr ""\n"Content-Type: text/plain; "\n"charset=KOI8-R\\n"',
        'msgid ""\nmsgstr "Content-Type: text/plain; char" "set=KOI"\n  "8-R\\n"',
        '  msgid  ""\n\tmsgstr"Content-Type: text/plain; charset=KOI8-R\\n"',
        '# "Content-Type: charset=ASCII"\nmsgid "a"\nmsgstr "b"\n\nmsgid\n""\n'
        'msgstr "Content-Type: text/plain; charset=KOI8-R\\n"',
    ],
)
def test_a_catalogues_header_is_found_as_gettext_finds_it(fix, header):
    copy = fix("a.po", f'{header}\n\nmsgid "m"\nmsgstr "{RUSSIAN}"\n'.encode("koi8_r"))
    assert compiled(copy).gettext("m") == RUSSIAN


def test_a_catalogue_with_bytes_as_escapes_is_held(fix):
    assert fix("a.po", CATALOGUE.format("ISO-8859-1", f"{GERMAN} \\344").encode("latin-1"), status=3) is None
    assert "line 5" in fix.said


PHRASES = st.lists(
    st.sampled_from(
        [FRENCH, GERMAN, '"', "\\", "\\n", "\n", "\t", "#~", 'msgid "', "%s", "&amp;", "Zoë", ""]
    ),
    max_size=3,
)


@settings(max_examples=30)
@given(
    entries=st.lists(
        st.tuples(PHRASES, PHRASES, st.sampled_from(["", "plural", "context", "obsolete"])), max_size=4
    ),
    width=st.sampled_from([0, 30, 78]),
    is_garbled=st.booleans(),
)
def test_any_catalogue_keeps_its_messages(fix, no_read_back, entries, width, is_garbled):
    def written(damage, charset):
        def text(words):
            return " ".join(damage(word) if word in (FRENCH, GERMAN) else word for word in words)

        catalogue = polib.POFile(wrapwidth=width)
        catalogue.metadata = {"Content-Type": f"text/plain; charset={charset}"}
        for number, (key, words, kind) in enumerate([([], [GERMAN], ""), *entries]):
            entry = polib.POEntry(msgid=f"{number} {text(key)}", msgstr=text(words), tcomment=damage("Größe"))
            entry.obsolete, entry.msgctxt = kind == "obsolete", text(words) if kind == "context" else None
            if kind == "plural":
                entry.msgid_plural, entry.msgstr_plural = "many", {0: text(words), 1: text(key)}
            catalogue.append(entry)
        return str(catalogue)

    def read(text):
        Path("read.po").write_bytes(text)
        catalogue = polib.pofile("read.po")
        return catalogue.metadata, [{**vars(entry), "linenum": 0} for entry in catalogue]

    original = written(misread, "UTF-8").encode() if is_garbled else written(str, "CP1252").encode("cp1252")
    assert read(fix("a.po", original)) == read(written(str, "UTF-8").encode())


HL7 = "MSH|^~\\&|A|B|C|D|2020||ADT^A01|1|P|2.5||||||{}\rNTE|1||{}\r"


@pytest.mark.parametrize("how", [["fix"], ["convert", "--from", "cp1252"]])
@pytest.mark.parametrize(
    ("name", "template", "old", "new"),
    [
        ("a.ged", GEDCOM, "IBM WINDOWS 3", "UTF-8"),
        (
            "a.rc",
            "#pragma code_page({0})\n" + "// \n" * 20_000 + '#pragma code_page({0})\n1 "{1}"\n',
            "1252",
            "65001",
        ),
        ("a.asp", '<%@ Language="VBScript" CodePage={} %>\n<% x = "{}" %>\n', "1252", "65001"),
        ("a.pm", "1;\n\n=encoding {}\n\n{}\n", "latin1", "utf8"),
        ("a.vim", "scriptencoding {}\necho '{}'\n", "latin1", "utf-8"),
        ("a.tex", "% !TeX encoding = {}\n{}\n", "windows-1252", "UTF-8"),
        ("a.tex", LATEX.replace("[", "[koi8-r, "), "latin1", "utf8"),
        ("a.tex", "\\documentclass[{},a4paper]{{book}}\n\\usepackage{{inputenc}}\n{}", "latin1", "utf8"),
        ("a.rnw", "\\usepackage[% koi8-r\n{}%\n]{{inputenc, x}}\n{}", "latin1", "utf8"),
        ("a.php", "<?php\nheader('Content-Type: text/html; charset={}');\necho '{}';\n", "latin1", "utf-8"),
        ("a.rst", ".. -*- coding: {} -*-\n\n{}\n", "latin-1", "utf-8"),
        ("a.ofx", OFX, "USASCII\r\nX:NONE\r\nCHARSET:  1252", "UTF-8\r\nX:NONE\r\nCHARSET:  NONE"),
        ("a.sql", "SET character_set_client = {};\nINSERT INTO `t` VALUES ('{}');\n", "latin1", "utf8mb4"),
        ("a.sql", "SET CHARACTER SET {};\nINSERT INTO `t` VALUES ('{}');\n", "latin1", "utf8mb4"),
        ("a.sql", "SET NAMES \"{}\";\nINSERT INTO `t` VALUES ('{}');\n", "latin1", "utf8mb4"),
        ("a.sql", "SET client_encoding TO {};\nINSERT INTO t VALUES ('{}');\n", "latin1", "UTF8"),
        ("a.sgf", "(;GM[1]CA[{}]C[{}])", "ISO-8859-1", "UTF-8"),
        ("a.hl7", HL7, "8859/1", "UNICODE UTF-8"),
        ("a.txt", "{1}\n" * 9 + "# vim: set ts=2 fenc={0}:\n", "latin1", "utf-8"),
        ("a.el", "; {1}\n" * 9 + "; Local Variables:\n; coding: {0}-unix\n; End:\n", "latin-1", "utf-8"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_label_of_any_listed_format_is_rewritten(fix, name, template, old, new, how):
    copy = fix(name, template.format(old, GERMAN).encode("cp1252"), *how[1:], command=how[0])
    assert copy.decode() == template.format(new, GERMAN)


DXF = "\r\n".join(
    [
        "  0",
        *["SECTION", "2", "HEADER", "9", "$ACADVER", "1", "{}", "9", "$DWGCODEPAGE", "3", "ANSI_1251"],
        "",
    ]
)
MIF = 'Version 300\r\nCharset "{}"\r\nColumns 1\r\n  NAME Char(99)\r\nData\r\n\r\nPoint 1 1\r\n'


@pytest.mark.parametrize("how", [["fix"], ["convert", "--from", "cp1251"]])
@pytest.mark.parametrize(
    ("name", "start", "label"),
    [
        ("a.dxf", DXF.format("AC1009"), "ANSI_1251"),
        ("drawing", DXF.format("AC1015"), "ANSI_1251"),
        ("a.mif", MIF.format("WindowsCyrillic"), "WindowsCyrillic"),
        ("a.tab", "!table\n!version 300\n!charset WindowsCyrillic\n", "WindowsCyrillic"),
        ("a.aff", "SET microsoft-cp1251\n", "microsoft-cp1251"),
        ("a.txt", "1CClientBankExchange\r\nКодировка=Windows\r\n", "Windows"),
        ("a.bat", "@echo off\r\nchcp 1251\r\n", "1251"),
        ("a.rc", "#pragma code_page(1252)\n#pragma code_page(1251)\n", "125"),
        ("a.ftl", '<#ftl encoding="windows-1251">\n', "windows-1251"),
        ("a.sql", "\\encoding WIN1251\n-- ", "WIN1251"),
        ("a.sql", "SET SQL DIALECT 3;\nSET NAMES WIN1251;\n-- ", "WIN1251"),
        ("a.sql", "-- x\n" * 20_000 + "SET NAMES cp1251;\n-- ", "cp1251"),
        ("a.isl", "[LangOptions]\r\nLanguageCodePage=1251\r\n", "1251"),
        ("a.unknown", "; Charset: windows-1251\n", "windows-1251"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_label_that_cannot_be_made_true_holds_the_file(fix, name, start, label, how):
    data = f"{start}{RUSSIAN}\n".encode("cp1251")
    assert fix(name, data, *how[1:], command=how[0], status=3) is None
    assert f"“{label}" in fix.said
    assert fix(name, data, *how[1:], "--format", "text", command=how[0]).decode() == data.decode("cp1251")


def test_such_a_file_is_repaired_in_its_own_encoding(fix):
    old, new = DXF.format("AC1009"), DXF.format("AC1021")
    garbled = misread(RUSSIAN, as_if="cp1251")
    assert fix("a.dxf", (old + garbled).encode("cp1251"), "--to", "cp1251").decode("cp1251") == old + RUSSIAN
    assert fix("a.dxf", new + garbled).decode() == new + RUSSIAN


@pytest.mark.parametrize(
    "start", ["encoding = utf-8\n", "Encoding: gzip\n", "The encoding is windows-1251\n"]
)
def test_a_line_about_something_else_holds_nothing(fix, start):
    assert fix("a.ini", (start + RUSSIAN).encode("cp1251")).decode() == start + RUSSIAN


def test_a_sister_file_may_have_the_label(fix):
    rows = f'"{RUSSIAN}"\r\n'
    Path("a.MIF").write_text(MIF.format("WindowsCyrillic"))
    assert fix("a.mid", rows.encode("cp1251"), status=3) is None
    assert ".mif file" in fix.said
    Path("a.MIF").write_text(MIF.format("UTF-8"))
    assert fix("a.mid", rows.encode("cp1251")).decode() == rows


PROGRAM = '#include <stdio.h>\nint main(void) {{ // C:\\表\\示 {}\n  return fputs("{}", stdout) < 0; }}\n'


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("表\\示の設定は変更が可能\\", "表示の設定は変更が可能"),
        ("予\\定の表\\\\n", "予定の表\n"),
        ("変更が可能\\", "変更が可能"),
        ('予定の表\\n\\"可能\\"', '予定の表\n"可能"'),
    ],
)
def test_a_program_prints_what_it_did_in_shift_jis(fix, written, meant):
    Path("b.c").write_bytes(fix("a.c", PROGRAM.format(JAPANESE, written).encode("cp932")))
    subprocess.run(["gcc", "-Werror", "b.c", "-o", "b"], check=True)
    assert subprocess.run(["./b"], capture_output=True).stdout.decode() == meant


def test_a_program_with_only_some_backslashes_doubled_is_held(fix):
    assert fix("a.c", PROGRAM.format(JAPANESE, "表\\示と表示").encode("cp932"), status=3) is None


@pytest.mark.parametrize("name", ["a.c", "a.js"])
def test_a_backslash_that_was_doubled_in_misread_shift_jis_is_dropped(fix, name):
    def program(damage):
        texts = [JAPANESE, "表示ソフトの予定表", '能力\n"構成"']
        return "".join(f"puts({json.dumps(damage(text), ensure_ascii=False)});\n" for text in texts)

    assert fix(name, program(lambda text: misread(text, "cp932"))).decode() == program(str)


@pytest.mark.parametrize("command", ["fix", "convert"])
def test_a_c_constant_that_would_be_several_bytes_holds_the_file(fix, command):
    program = f"/* {GERMAN} */\nchar quote = '\"', letter = 'ä';\n".encode("cp1252")
    assert fix("a.c", program, command=command, status=3) is None
    assert "line 2" in fix.said and "'ä'" in fix.said
    assert fix("a.c", program, "--to", "cp850", command=command) == program.decode("cp1252").encode("cp850")


def test_perl_that_encodes_its_output_is_told_of_its_new_encoding(fix):
    start, rest = "#!/usr/bin/perl\n", f'binmode STDOUT, ":utf8";\nprint "{GERMAN}";\n'
    assert fix("a.pl", (start + rest).encode("cp1252")) == f"{start}use utf8;\n{rest}".encode()
    assert fix("a.pl", f'print "{GERMAN}";\n'.encode("cp1252")) == f'print "{GERMAN}";\n'.encode()


@pytest.mark.parametrize("packages", ["isolatin1", "a4, umlaut"])
def test_an_old_latex_package_that_stands_for_a_code_page_holds_the_file(fix, packages):
    document = f"\\documentclass{{article}}\n\\usepackage{{{packages}}}\n{GERMAN}\n"
    assert fix("a.tex", document.encode("cp1252"), status=3) is None
    assert fix("a.tex", document) == document.encode()


@pytest.mark.parametrize("code", ["wchar_t c = L'ä';", "/*\n'ä' */", "// 'ä'", 'char *s = "\\" \'ä\'";'])
def test_other_quoted_letters_in_c_are_converted(fix, code):
    program = f"/* {GERMAN} */\n{code}\n"
    assert fix("a.c", program.encode("cp1252")) == program.encode()


@pytest.mark.parametrize(
    "template",
    [
        "WARC/1.0\r\nWARC-Type: resource\r\nContent-Length: {}\r\n\r\n{}\r\n\r\n",
        "SVN-fs-dump-format-version: 2\n\nRevision-number: 1\n\nK 7\nsvn:log\nV {}\n{}\nPROPS-END\n",
        "blob\nmark :1\ndata {}\n{}\n",
        "reset refs/heads/main\ncommit refs/heads/main\nmark :1\ndata {}\n{}\n",
        "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n${}\r\n{}\r\n",
    ],
)
@pytest.mark.parametrize("data", [misread(GERMAN).encode(), GERMAN.encode("cp1252")], ids=["garbled", "old"])
def test_records_that_state_their_lengths_are_not_changed(fix, template, data):
    records = template.format(len(data), data.decode("latin-1")).encode("latin-1")
    assert fix("a.dump", records, status=1) is None
    assert fix("a.dump", records, "--from", "cp1252", command="convert", status=1) is None


@pytest.mark.parametrize(
    ("name", "start", "is_own"),
    [
        ("a.ini", "[export]\nencoding = cp1252\n", False),
        ("a.ini", "[Language]\nname = de\n[database]\ncharset = cp1252\n", False),
        ("a.conf", "output_encoding = cp1252\n", False),
        ("a.conf", "db.charset: cp1252\n", False),
        ("a.yaml", "csv:\n  encoding: cp1252\n", False),
        ("a.ini", "; charset: cp1252\n[export]\n", True),
        ("a.lng", "[Language]\nCodePage=1252\n", True),
        ("a.ini", "[FileInfo]\nEncoding=cp1252\n", True),
        ("a.conf", "file_encoding = cp1252\n", True),
    ],
)
def test_only_a_file_that_names_its_own_code_page_is_held(fix, name, start, is_own):
    text = f"{start}title = {GERMAN}\n"
    copy = fix(name, text.encode("cp1252"), status=3 * is_own)
    assert copy is None if is_own else copy == text.encode()
