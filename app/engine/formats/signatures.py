"""Files that are not text, known by their first bytes or by their structure."""

import re

DBASE, SQLITE = "a dBase table", "an SQLite database"
_SIGNATURES = {
    "an Excel workbook (xlsx)": rb"PK\x03\x04.*xl/",
    "a Word document (docx)": rb"PK\x03\x04.*word/",
    "an OpenDocument file": rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis\.opendocument\.",
    "a zip archive": rb"PK(?:\x03\x04|\x05\x06)",
    "a PDF document": rb"%PDF-\d",
    "a gzip archive": rb"\x1f\x8b\x08",
    "a bzip2 archive": rb"BZh\d1AY&SY",
    "an xz archive": rb"\xfd7zXZ\x00",
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
    "a 7-Zip archive": rb"7z\xbc\xaf\x27\x1c",
    "a RAR archive": rb"Rar!\x1a\x07",
    "a tar archive": rb".{257}ustar(?:\x0000|  \x00)",
    "a PNG image": rb"\x89PNG\r\n",
    "a JPEG image": rb"\xff\xd8\xff[\xc0-\xfe][\x00-\x1f]|\xff\xd8\xff\xe1..Exif",
    "a GIF image": rb"GIF8[79]a.{0,8}[\x00-\x08]",
    "a TIFF image": rb"II\*\x00|MM\x00\*",
    "a BMP image": rb"BM.{4}\x00{4}",
    "a picture, sound or video file": rb"RIFF.{4}(?:WEBP|WAVE|AVI )|\x00{3}.ftyp|ID3[\x02-\x04]|OggS\x00"
    rb"|fLaC\x00|\x1a\x45\xdf\xa3|\xff[\xe3\xf3\xfb][\x10-\xef].\x00",
    "an old Office document (xls, doc)": rb"\xd0\xcf\x11\xe0\xa1\xb1",
    SQLITE: rb"SQLite format 3\x00",
    "a Parquet table": rb"PAR1\x15",
    # A version, a date, the number of records, two lengths, and then a field's name and type.
    DBASE: rb"[\x02-\x05\x30-\x32\x43\x63\x83\x8b\x8c\xcb\xf5\xfb].[\x00-\x0c][\x00-\x1f]...\x00.{24}"
    rb"(?:[^\x00].{9}\x00[A-Z0@+]|.{36}[^\x00].{30}\x00[A-Z0@+])",
    "an Access database": rb"\x00\x01\x00\x00Standard (?:Jet|ACE) DB",
    "a database dump": rb"PGDMP\x01|REDIS\d{4}[\xfa-\xff]",
    "a file of statistical data": rb"\$FL[23]@\(#\)|<stata_dta><header>|HEADER RECORD\*{7}LIB"
    rb"|\x00{12}\xc2\xea\x81|RD[XB][23]\n[XB]\n|MATLAB \d\.\d MAT-file",
    "a file of arrays": rb"\x93NUMPY|\x89HDF\r\n|CDF[\x01\x02\x05]\x00|ARROW1\x00|Obj\x01.{1,3}avro\."
    rb"|SIMPLE  = {20}T|ply\r?\nformat binary",
    "a file of MARC records": rb"\d{5}[a-z][a-z][a-z ].{2}22\d{5}.{3}45..(?:\d{12})+\x1e",
    "a file of serialized objects": rb"\x80[\x04\x05]\x95.{4}\x00{4}|\x80[\x02\x03](?:[\]}]q\x00|X...\x00)"
    rb"|\xac\xed\x00\x05|bplist0\d[\x00-\x1f\x80-\xff]",
    # These read as text, but give each record's length in bytes.
    "a web archive (WARC)": rb"WARC/[01]\.\d+\r?\n[\w-]+:",
    "a dump of a repository": rb"SVN-fs-dump-format-version: \d+\r?\n"
    rb"|(?:(?:feature|option|reset) [^\n]+\n)*(?:blob|commit refs/\S+)\n(?:mark :|data |author |committer )",
    "a list of Redis commands": rb"\*\d+\r\n\$\d+\r\n[A-Za-z]+\r\n",
    "a BitTorrent file": rb"d(?:8:announce|13:announce-list|4:infod)[\dl]",
    "a compiled message catalogue": rb"\xde\x12\x04\x95|\x95\x04\x12\xde|\x3c\xb8\x64\x18\xca\xef\x9c\x95",
    "a part of a shapefile": rb"\x00\x00\x27\x0a.{24}\xe8\x03\x00\x00",
    "a font": rb"wOF[F2](?:\x00\x01|OTTO|true)|(?:OTTO|ttcf|\x00\x01\x00\x00)\x00|\x80\x01..\x00\x00%!",
    "a Netpbm image": rb"P[4-6]\s(?:#[^\n]*\n)*\d+\s\d+\s(?:\d+\s)?.{0,64}[\x00-\x08\x80-\xff]",
    "an archive": rb"!<arch>\n|07070[127][\dA-Fa-f]{70}|MSCF\x00|\xed\xab\xee\xdb"
    rb"|\x04\x22\x4d\x18|\x1f\x9d\x90",
    "an Outlook mailbox": rb"!BDN.{4}S[MO]",
    "a program": rb"\x7fELF|MZ.\x00.{20}\x00|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe\x00|\x00asm\x01\x00",
}
FILE_KINDS = tuple(_SIGNATURES)
_PATTERNS = {kind: re.compile(pattern, re.DOTALL) for kind, pattern in _SIGNATURES.items()}
# Tabs, line ends, form feeds, bells, backspaces, escapes and field separators all occur in text.
_NOT_IN_TEXT = re.compile("[\x00\x02-\x06\x0e-\x19\x7f]")
_PADDING = re.compile("\x00{8,}")
# A small number, stored in two bytes or more. No text has a NUL beside one of these.
_NUMBER = re.compile("\x00[\x01-\x06\x0e-\x19]|[\x01-\x06\x0e-\x19]\x00")
# A log is padded between lines, or where it was cut. Records are padded within.
_PADDED_FIELD = re.compile("[^\x00\r\n]\x00{2,}(?=[^\x00\r\n])")
_HEADER, _FEW_NUMBERS, _FEW_FIELDS = 32, 2, 8


def file_kind(head: bytes) -> str | None:
    """A phrase such as "a zip archive", or None."""
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.match(head)), None)


def has_binary_structure(text: str) -> bool:
    """Whether a file's first text holds lengths or padded fields, which a change of encoding would break.

    It does not matter how much of the rest is readable.
    """
    if "\x00" not in text:
        return False
    return (
        bool(_NUMBER.search(text, 0, _HEADER) or _PADDED_FIELD.search(text, 0, _HEADER // 4))
        or len(_NUMBER.findall(text)) > _FEW_NUMBERS
        or len(_PADDED_FIELD.findall(text)) > _FEW_FIELDS
    )


def looks_binary(text: str) -> bool:
    """Whether even the best reading has a binary structure, or is strewn with many kinds of control."""
    if has_binary_structure(text):
        return True
    unpadded = _PADDING.sub("\x00", text)
    controls = _NOT_IN_TEXT.findall(unpadded)
    if len(set(controls)) > 3:
        return len(controls) > 0.025 * len(unpadded)
    return len(controls) > 0.6 * len(unpadded)
