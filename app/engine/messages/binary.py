"""How to get at the text of a file that mojiscope cannot open. Converting its bytes would destroy it."""

from mojiscope.engine.messages.message import Message

_UNPACK = Message("Unpack it, and repair the files that it holds.")
_ONE_AT_A_TIME = Message("It is inside another archive or compressed file, so take it out first.")
ADVICE = {
    "a zip archive": Message("Unpack it, or give it a name that ends in .zip."),
    "a gzip archive": _ONE_AT_A_TIME,
    "a bzip2 archive": _ONE_AT_A_TIME,
    "an xz archive": _ONE_AT_A_TIME,
    "a Zstandard archive": _ONE_AT_A_TIME,
    "a 7-Zip archive": _UNPACK,
    "a RAR archive": _UNPACK,
    "a tar archive": Message("Unpack it, or give it a name that ends in .tar."),
    "an archive": _UNPACK,
    "an old Office document (xls, doc)": Message(
        "A workbook opens by itself, if its name ends in .xls. "
        "Save any other as xlsx or docx with no password, in Office or LibreOffice, and repair that."
    ),
    "a PDF document": Message("Its text is read only when the file itself is named or opened."),
    "an OpenDocument file": Message("Save it with no password, and repair that."),
    "a dBase table": Message("Unpack it if it is packed, and give it a name that ends in .dbf."),
    "a part of a shapefile": Message("Its text is in the .dbf file of the same name."),
    "a database dump": Message("Dump the database as plain text, and repair that."),
    "a compiled message catalogue": Message("Repair the .po or .ts file that it was compiled from."),
    "a picture, sound or video file": Message(
        "Only the tags of MP3, FLAC, Ogg and M4A files are repaired. For others, use a tag editor."
    ),
}
"""By the kinds of `formats.signatures`."""
EXPORT_ITS_TEXT = Message(
    "If it holds text, export that from the program that made it, and repair the export."
)


def advice_for(kind: str | None) -> str:
    return ADVICE.get(kind or "", EXPORT_ITS_TEXT)()
