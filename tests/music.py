"""Small music files of each kind, with no tags yet."""

import struct

from mutagen.ogg import OggPage

SOUND = b"\xc3\x83\xc2\xa9".ljust(413, b"\x55")
"""It looks garbled, and must never change."""
MP3 = (b"\xff\xfb\x90\x00" + SOUND) * 4
_STREAM = b"\x10\0\x10\0" + bytes(6) + (44100 << 44 | 1 << 41 | 15 << 36).to_bytes(8) + bytes(16)


def _comments(*entries):
    return struct.pack("<II", 0, len(entries)) + b"".join(struct.pack("<I", len(e)) + e for e in entries)


def flac(*entries):
    block = _comments(*entries)
    return b"fLaC\0\0\0\x22" + _STREAM + b"\x84" + len(block).to_bytes(3) + block + SOUND


def ogg(*entries):
    first = b"\x01vorbis" + struct.pack("<IBI3iBB", 0, 2, 44100, 0, 128000, 0, 0xB8, 1)
    pages = []
    for packets in ([first], [b"\x03vorbis" + _comments(*entries) + b"\1", b"\x05vorbis"], [SOUND]):
        page = OggPage()
        page.packets, page.sequence, page.serial = packets, len(pages), 7
        page.first, page.last, page.position = not pages, len(pages) == 2, 44100 * (len(pages) == 2)
        pages.append(page.write())
    return b"".join(pages)


def _atom(name, *contents):
    return struct.pack(">I4s", 8 + sum(map(len, contents)), name) + b"".join(contents)


def m4a(codec=b"mp4a"):
    entry = _atom(codec, bytes(16), struct.pack(">HH4xI", 2, 16, 44100 << 16), _atom(b"free"))
    table = _atom(b"stbl", _atom(b"stsd", struct.pack(">II", 0, 1), entry))
    header, handler = (
        _atom(b"mdhd", bytes(12), struct.pack(">II4x", 44100, 44100)),
        _atom(b"hdlr", bytes(8), b"soun"),
    )
    movie = _atom(b"moov", _atom(b"trak", _atom(b"mdia", header, handler, _atom(b"minf", table))))
    return _atom(b"ftyp", b"M4A \0\0\0\0") + movie + _atom(b"mdat", SOUND)
