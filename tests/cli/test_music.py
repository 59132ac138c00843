"""The tags of music files, read back with mutagen."""

import csv
import json
from pathlib import Path

import music
import mutagen
import pytest
from mutagen import id3
from mutagen.mp4 import MP4Cover, MP4FreeForm

from mojiscope.engine.batch import treatment

TITLES = ["Зимняя дорога", "Тихая река", "Письмо другу", "Большой город", "Добрый вечер", "Я"]
PICTURE = b"\x89PNG\xc3\x83\xc2\xa9\x80"


def misread(text, codec="cp1251"):
    return text.encode(codec).decode("latin-1")


def mp3(path, *frames, version=3, tail=b""):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(music.MP3)
    if frames:
        tags = id3.ID3()
        for frame in frames:
            tags.add(frame)
        tags.save(path, v2_version=version)
    with Path(path).open("ab") as file:
        file.write(tail)


def title(text):
    return id3.TIT2(encoding=0, text=misread(text))


def titles_in(folder):
    return [str(id3.ID3(path)["TIT2"]) for path in sorted(Path(folder).glob("*.mp3"))]


@pytest.fixture
def album(command):
    for number, text in enumerate(TITLES):
        mp3(f"in/{number}.mp3", title(text), id3.APIC(encoding=0, mime="image/png", data=PICTURE))
    mp3("in/9.mp3", id3.TIT2(encoding=0, text="Été"))


def test_an_album_is_repaired_and_a_sound_track_is_not(command, album):
    assert command("fix in -o out").exit_code == 0
    assert titles_in("out") == [*TITLES, "Été"]
    assert Path("out/9.mp3").read_bytes() == Path("in/9.mp3").read_bytes()
    tags = id3.ID3("out/0.mp3")
    assert (tags.version, tags["TIT2"].encoding, tags["APIC:"].data) == ((2, 3, 0), 1, PICTURE)
    assert Path("out/0.mp3").read_bytes()[tags.size :] == music.MP3
    assert command("check out").exit_code == 0


def test_a_short_title_is_judged_with_its_folder(command, album):
    mp3("in/5.mp3", title("Он"))
    mp3("alone/5.mp3", title("Он"))
    command("fix in/5.mp3 -o with.mp3")
    command("fix alone/5.mp3 -o without.mp3")
    assert titles_in(".") == ["Он", misread("Он")]


@pytest.mark.parametrize("pool", [300, 1])
def test_in_place_the_last_track_still_has_the_evidence_of_the_first(command, album, monkeypatch, pool):
    monkeypatch.setattr(treatment, "WORTH_A_POOL", pool)
    assert command("fix in --in-place").exit_code == 0
    assert titles_in("in") == [*TITLES, "Été"]


def test_check_detect_and_the_report_tell_of_each_track(command, album):
    findings = [json.loads(line) for line in command("check in --json").stdout.splitlines()]
    assert {Path(finding["path"]).stem for finding in findings} == set("012345")
    verdicts = [json.loads(line)["verdict"] for line in command("detect in --json").stdout.splitlines()]
    assert verdicts == ["garbled"] * 6 + ["sound"]
    command("fix in --dry-run --report changes.csv")
    rows = list(csv.reader(Path("changes.csv").read_text("utf-8-sig").splitlines()))[1:]
    assert [(row[3], row[9]) for row in rows] == [("title", text) for text in TITLES]


def test_the_encoding_can_be_named(command):
    mp3("a.mp3", title("Он"))
    assert command("convert a.mp3 --from cp1251 -o b.mp3").exit_code == 0
    assert str(id3.ID3("b.mp3")["TIT2"]) == "Он"


def test_version_1_gets_a_unicode_tag_and_stays(command):
    fields = (text.encode("cp1251").ljust(30, b"\0") for text in (TITLES[0], "Night Tram", TITLES[1]))
    old = b"TAG" + b"".join(fields) + b"1999" + bytes(29) + b"\x07\x11"
    mp3("a.mp3", tail=old)
    command("fix a.mp3 -o b.mp3")
    tags = id3.ID3("b.mp3", load_v1=False)
    texts = [str(tags[name]) for name in ("TIT2", "TPE1", "TALB", "TDRC", "TRCK", "TCON")]
    assert texts == [TITLES[0], "Night Tram", TITLES[1], "1999", "7", "Rock"]
    assert Path("b.mp3").read_bytes()[tags.size :] == music.MP3 + old


@pytest.mark.parametrize(
    ("other", "version"),
    [(id3.TDRC(encoding=3, text="2001"), 3), (id3.TSOP(encoding=3, text="Tram, Night"), 4)],
)
def test_version_4_becomes_3_unless_a_frame_would_be_lost(command, other, version):
    mp3("a.mp3", title(TITLES[0]), other, version=4)
    command("fix a.mp3 -o b.mp3")
    tags = id3.ID3("b.mp3")
    assert (tags.version[1], str(tags["TIT2"]), str(tags[other.FrameID])) == (version, TITLES[0], str(other))


def test_other_frames_keep_their_bytes(command):
    def frame(name, data):
        return name + len(data).to_bytes(4) + b"\0\0" + data

    others = (
        frame(b"XYZW", b"own") + frame(b"TPE1", b"\0One") + frame(b"TPE1", b"\0Two") + frame(b"POPM", b"x")
    )
    frames = frame(b"TIT2", b"\0" + TITLES[0].encode("cp1251")) + others
    Path("a.mp3").write_bytes(b"ID3\3\0\0" + len(frames).to_bytes(4) + frames + music.MP3)
    assert command("fix a.mp3 -o b.mp3").exit_code == 0
    assert others in Path("b.mp3").read_bytes()
    assert str(id3.ID3("b.mp3")["TIT2"]) == TITLES[0]


def test_lyrics_comments_and_chapters(command):
    verses = "\r\n".join(TITLES[:5])
    chapter = id3.CHAP(element_id="c", start_time=0, end_time=9, sub_frames=[title(TITLES[1])])
    comment = id3.COMM(encoding=1, lang="rus", desc=misread(TITLES[3]), text=misread(TITLES[2]))
    mp3("a.mp3", id3.USLT(encoding=0, lang="rus", text=misread(verses)), chapter, comment)
    assert command("fix a.mp3 -o b.mp3").exit_code == 0
    tags = id3.ID3("b.mp3")
    found = tags["USLT::rus"], tags["CHAP:c"].sub_frames["TIT2"], tags[f"COMM:{TITLES[3]}:rus"]
    assert list(map(str, found)) == [verses, TITLES[1], TITLES[2]]


@pytest.mark.parametrize("codec", ["utf-8", "cp1251"])
@pytest.mark.parametrize(("name", "make"), [("flac", music.flac), ("ogg", music.ogg)])
def test_vorbis_comments_garbled_or_in_a_code_page(command, name, make, codec):
    values = [
        misread(text, codec).encode() if codec == "utf-8" else text.encode(codec) for text in TITLES[:5]
    ]
    Path(f"a.{name}").write_bytes(make(*(b"Title=" + value for value in values), b"DATE=1999"))
    assert command(f"fix a.{name} -o b.{name}").exit_code == 0
    assert list(mutagen.File(f"b.{name}").tags) == [
        *(("Title", text) for text in TITLES[:5]),
        ("DATE", "1999"),
    ]
    assert Path(f"b.{name}").read_bytes().endswith(music.SOUND)


def test_m4a(command):
    Path("a.m4a").write_bytes(music.m4a())
    track, own = mutagen.File("a.m4a"), "----:com.apple.iTunes:WORK"
    sound = {"trkn": [(3, 9)], "covr": [MP4Cover(PICTURE)], "©ART": ["Noël"]}
    track.update(sound | {"©nam": [misread(TITLES[0])], own: [MP4FreeForm(misread(TITLES[1]).encode())]})
    track.save()
    assert command("fix a.m4a -o b.m4a").exit_code == 0
    assert dict(mutagen.File("b.m4a").tags) == sound | {"©nam": [TITLES[0]], own: [TITLES[1].encode()]}
    assert Path("b.m4a").read_bytes().endswith(music.SOUND)


@pytest.mark.parametrize(
    ("name", "data", "problem"),
    [
        ("a.mp3", b"ID3\3\0\0\0\0\x10\0TIT2", "damaged"),
        ("a.mp3", b"ID3\3", "damaged"),
        ("a.flac", music.flac(b"TITLE=x")[:50], "damaged"),
        ("a.ogg", music.ogg()[:70], "damaged"),
        ("a.m4a", music.m4a()[:60], "damaged"),
        ("a.m4a", music.m4a(b"drms"), "encrypted"),
    ],
    ids=["mp3", "header", "flac", "ogg", "m4a", "protected"],
)
def test_a_bad_file_gets_an_error_and_no_copy(command, name, data, problem):
    Path(name).write_bytes(data)
    result = command(f"fix {name} -o out/")
    assert (result.exit_code, problem in result.stderr, list(Path().glob("out/*"))) == (1, True, [])


def test_a_copy_cannot_pass_for_another_format(command, album):
    assert [command(f"fix in/0.mp3 -o a.{suffix}").exit_code for suffix in ("flac", "csv")] == [1, 1]


@pytest.mark.parametrize(
    ("codec", "text", "wanted"),
    [
        ("cp932", "A春の風に吹かれて歩いた長い長い道", "A春の風に吹かれて歩いた長い長"),
        ("utf-8", "Очень длиннейшее название", "Очень длиннейше"),
    ],
)
def test_half_a_letter_at_the_end_of_a_version_1_field_is_dropped(command, codec, text, wanted):
    mp3("a.mp3", tail=b"TAG" + text.encode(codec)[:30] + text[1:8].encode(codec).ljust(95, b"\0"))
    command("fix a.mp3 -o b.mp3")
    assert str(id3.ID3("b.mp3", load_v1=False)["TIT2"]) == wanted
