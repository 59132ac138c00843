"""A garbled file in each format, with what its copy must be."""

import bz2
import gzip
import io
import json
import lzma
import sqlite3
import struct
import tarfile
import zipfile
from collections.abc import Callable
from contextlib import closing

from mutagen.flac import FLAC
from mutagen.id3 import ID3, TIT2

from mojiscope.engine.containers.compression import ZSTANDARD, compression_of

TEXT = "Die Straße führt über die Brücke zum größten Gebäude der Stadt."
GARBLED = TEXT.encode().decode("cp1252")
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument"
_PARAGRAPH = "<text:p>¤</text:p>"

# ¤ stands for the text.
_PLAIN = {
    "plain.txt": "¤\r\n",
    "table.csv": 'id,note\r\n1,"¤"\r\n2,none\r\n',
    "page.html": '<!DOCTYPE html><meta charset="utf-8"><p>¤</p>\n',
    "feed.xml": '<?xml version="1.0"?>\n<feed><item>¤</item></feed>\n',
    "strings.properties": "note=¤\n",
    "program.c": 'int main(void) { puts("¤"); }\n',
    "Program.java": 'class Program { String note = "¤"; }\n',
    "settings.ini": "[notes]\nfirst = ¤\n",
    "settings.toml": '[notes]\nfirst = "¤"\n',
    "settings.yaml": "notes:\n  first: ¤\n",
    "plain.sql": "INSERT INTO notes VALUES (1, '¤');\n",
    "mysql.sql": "-- MySQL dump 10.13\nSET NAMES utf8mb4;\nINSERT INTO `notes` VALUES (1,'¤');\n",
    "postgresql.sql": "-- PostgreSQL database dump\nCOPY notes (id, note) FROM stdin;\n1\t¤\n\\.\n",
    "script.ps1": "\ufeffWrite-Host '¤'\r\n",
    "message.eml": "From: a@example.com\nSubject: Note\nMIME-Version: 1.0\n"
    "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n¤\n",
}
# These are in Windows-1252, and § stands for what they say of it, then for what their copies say.
_DECLARED = {
    "style.css": ('@charset "§";\n/* ¤ */\n', "windows-1252", "utf-8"),
    "page.jsp": ('<%@ page pageEncoding="§" %>\n<p>¤</p>\n', "ISO-8859-1", "UTF-8"),
    "script.py": ("# coding: §\nprint('¤')\n", "cp1252", "utf-8"),
    "notes.txt": ("¤\n# vim: set fenc=§ :\n", "cp1252", "utf-8"),
    "script.rb": ("# coding: §\nputs '¤'\n", "windows-1252", "utf-8"),
    "script.pl": ("§binmode STDOUT, ':utf8';\nprint '¤';\n", "", "use utf8;\n"),
    "paper.tex": ("\\documentclass{article}\n\\usepackage[§]{inputenc}\n¤\n", "latin1", "utf8"),
    "family.ged": ("0 HEAD\r\n1 CHAR §\r\n0 @I1@ INDI\r\n1 NOTE ¤\r\n0 TRLR\r\n", "ANSI", "UTF-8"),
    "card.vcf": ("BEGIN:VCARD\r\nVERSION:2.1\r\nNOTE;CHARSET=§:¤\r\nEND:VCARD\r\n", "ISO-8859-1", "UTF-8"),
    "de.po": (
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=§\\n"\n\nmsgid "note"\nmsgstr "¤"\n',
        "ISO-8859-1",
        "UTF-8",
    ),
    "bank.ofx": (
        "OFXHEADER:100\r\nENCODING:§\r\n\r\n<OFX><MEMO>¤\r\n</OFX>\r\n",
        "USASCII\r\nCHARSET:1252",
        "UTF-8\r\nCHARSET:NONE",
    ),
}
_ZIPPED = {
    "archive.zip": {"note.txt": "¤\n"},
    "letter.docx": {"[Content_Types].xml": "<Types/>", "word/document.xml": "<w:p><w:t>¤</w:t></w:p>"},
    "talk.pptx": {"ppt/presentation.xml": "<p/>", "ppt/slides/slide1.xml": "<a:p><a:t>¤</a:t></a:p>"},
    "novel.epub": {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
        "book.opf": '<package><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></package>',
        "a.xhtml": "<html><body><p>¤</p></body></html>",
    },
    "letter.odt": {"mimetype": f"{_OPEN_DOCUMENT}.text", "content.xml": _PARAGRAPH},
    "book.ods": {
        "mimetype": f"{_OPEN_DOCUMENT}.spreadsheet",
        "content.xml": '<table:table table:name="Notes"><table:table-row>'
        f"<table:table-cell>{_PARAGRAPH}</table:table-cell></table:table-row></table:table>",
    },
    "book.xlsx": {
        "[Content_Types].xml": "<Types/>",
        "xl/workbook.xml": '<workbook><sheets><sheet name="Notes" r:id="a"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": '<Relationship Id="a" Type="x/worksheet" Target="sheet.xml"/>',
        "xl/sheet.xml": '<worksheet><sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>¤</t></is></c>'
        "</row></sheetData></worksheet>",
    },
}
_MADE: dict[str, Callable[[str], bytes]] = {
    "escaped.json": lambda text: json.dumps({"note": text}).encode(),
    "serialized.txt": lambda text: f'a:1:{{i:0;s:{len(text.encode())}:"{text}";}}'.encode(),
    "records.txt": lambda text: "".join(f"{row:<4}{text:<80}end\n" for row in range(12)).encode(),
    "keys.reg": lambda text: f'Windows Registry Editor Version 5.00\r\n"a"="{text}"\r\n'.encode("utf-16"),
    "note.txt.gz": lambda text: gzip.compress(text.encode()),
    "note.txt.bz2": lambda text: bz2.compress(text.encode()),
    "note.txt.xz": lambda text: lzma.compress(text.encode()),
    "note.txt.zst": lambda text: _zstandard(text.encode()),
    "archive.tar": lambda text: _tarred(text.encode()),
    "shop.sqlite": lambda text: _sqlite(text),
    "towns.dbf": lambda text: _dbase(text.encode()),
    "track.flac": lambda text: _flac(f"TITLE={text}".encode()),
    "track.mp3": lambda text: _mp3(text),
}


def samples() -> dict[str, tuple[bytes, bytes]]:
    found = {name: (make(GARBLED), make(TEXT)) for name, make in _MADE.items()}
    for name, form in _PLAIN.items():
        found[name] = form.replace("¤", GARBLED).encode(), form.replace("¤", TEXT).encode()
    for name, (form, old, new) in _DECLARED.items():
        text = form.replace("¤", TEXT)
        found[name] = text.replace("§", old).encode("cp1252"), text.replace("§", new).encode()
    for name, members in _ZIPPED.items():
        found[name] = _zipped(members, GARBLED), _zipped(members, TEXT)
    found["letter.rtf"] = (
        rb"{\rtf1\ansi\ansicpg1252 Caf\'c3\'a9 cr\'c3\'a8me}",
        rb"{\rtf1\ansi\ansicpg1252 Caf{\uc1\u233?} cr{\uc1\u232?}me}",
    )
    found["pasted.txt"] = (b"=?UTF-8?B?R3LDvMOfZQ==?=",) * 2  # its decoding is only offered
    japanese = "昨日は友達と一緒に図書館へ行って、新しい本を借りました。"
    found["図書館.txt"] = japanese.encode("cp932"), japanese.encode()
    return found


def pdf(text: str) -> bytes:
    """Apart from the others, since its copy is text and a folder's PDFs are not opened."""
    content = f"BT /F 9 Tf <{text.encode('cp1252').hex()}> Tj ET"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    return (
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
        "2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj\n"
        f"3 0 obj <</Type/Page/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F{font}>>>>>> endobj\n"
        f"4 0 obj <</Length {len(content)}>> stream\n{content}\nendstream endobj\n"
        "trailer <</Root 1 0 R>>\n%%EOF\n"
    ).encode()


def xls(text: str) -> bytes:
    """A sheet of one cell, as Excel 3 wrote it. Apart from the others, since its copy is no xls file."""
    cell = struct.pack("<4H", 0, 0, 0, len(text)) + text.encode("cp1252")
    records = [(0x209, b"\0\0\x10\0\0\0"), (0x204, cell), (0xA, b"")]
    return b"".join(struct.pack("<HH", kind, len(data)) + data for kind, data in records)


def members(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def unpacked(data: bytes) -> object:
    """What a file holds, however it was compressed."""
    if data.startswith(b"PK"):
        return members(data)
    if data.startswith(b"SQLite"):
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(data)
            return list(database.iterdump())
    if data.startswith((b"ID3", b"fLaC")):
        return (ID3 if data.startswith(b"ID3") else FLAC)(io.BytesIO(data)).pprint()
    if compression := compression_of(data):
        with compression.open(io.BytesIO(data)) as file:
            return file.read()
    return data


def _sqlite(text: str) -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"CREATE TABLE notes (note); INSERT INTO notes VALUES ('{text}')")
        return database.serialize()


def _dbase(value: bytes) -> bytes:
    header = struct.pack("<4BIHH20x11sc4xBB14x", 3, 124, 5, 17, 1, 65, 101, b"NOTE", b"C", 100, 0)
    return header + b"\r " + value.ljust(100) + b"\x1a"


def _flac(comment: bytes) -> bytes:
    stream = b"\x10\0\x10\0" + bytes(6) + (44100 << 44 | 1 << 41 | 15 << 36).to_bytes(8) + bytes(16)
    block = struct.pack("<3I", 0, 1, len(comment)) + comment
    return b"fLaC\0\0\0\x22" + stream + b"\x84" + len(block).to_bytes(3) + block


def _mp3(title: str) -> bytes:
    tags = ID3()
    tags.add(TIT2(encoding=1, text=title))
    tags.save(out := io.BytesIO(), v2_version=3)
    return out.getvalue()


def _zstandard(data: bytes) -> bytes:
    packer = ZSTANDARD.packer(b"")
    return packer.compress(data) + packer.flush()


def _tarred(data: bytes) -> bytes:
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo("note.txt")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def _zipped(members: dict[str, str], text: str) -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, form in members.items():
            archive.writestr(name, form.replace("¤", text))
    return out.getvalue()
