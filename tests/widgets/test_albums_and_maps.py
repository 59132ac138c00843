"""An album and a shapefile in the window: each is one table, and is saved as several files."""

import music
import shapefile
from mutagen import id3

from mojiscope.engine.messages.window import dialogs

TITLES = ["Зимняя дорога", "Тихая река", "Письмо другу", "Большой город"]


def album(folder):
    folder.mkdir()
    for number, text in enumerate(TITLES):
        (path := folder / f"{number}.mp3").write_bytes(music.MP3)
        tags = id3.ID3()
        tags.add(id3.TIT2(encoding=0, text=text.encode("cp1251").decode("latin-1")))
        tags.save(path, v2_version=3)
    return folder


def titles_in(folder):
    return [str(id3.ID3(path)["TIT2"]) for path in sorted(folder.glob("*.mp3"))]


def layer(folder):
    with shapefile.Writer(folder / "towns", encoding="cp1251") as out:
        out.field("NAME", "C", 13)
        for number, text in enumerate(TITLES):
            out.point(number, number)
            out.record(text)
    return folder / "towns.shp"


def show(user, path):
    user.window.open_path(path)
    user.settle()
    user.settle()


def retype(user, row, column, text):
    user.click_cell(row, column)
    user.press("F2")
    user.press("Ctrl+A")
    user.type(text)
    user.press("Return")


def test_a_track_shows_its_album_which_is_saved_in_a_folder(user):
    show(user, album(user.folder / "in") / "1.mp3")
    retype(user, 3, 1, "Город")
    (copies := user.picks("out")).mkdir()
    user.press("Ctrl+S")
    assert titles_in(copies) == [*TITLES[:3], "Город"]


def test_an_album_is_saved_over_itself_with_backups(user):
    show(user, album(user.folder / "in") / "1.mp3")
    folder, user.answers = user.picks("in"), [dialogs.REPLACE_WITH_BACKUP()]
    user.press("Ctrl+S")
    assert (titles_in(folder), len(list(folder.glob("*.bak")))) == (TITLES, 4)


def test_a_shapefile_is_saved_with_its_sisters(user):
    show(user, layer(user.folder))
    copy = user.picks("copy.dbf")
    user.press("Ctrl+S")
    with shapefile.Reader(copy.with_suffix(".shp"), encoding=copy.with_suffix(".cpg").read_text()) as reader:
        assert [(item.record[0], item.shape.points[0][0]) for item in reader] == [
            *zip(TITLES, range(4), strict=True)
        ]


def test_in_a_folder_a_correction_of_any_track_counts(user):
    show(user, album(user.folder / "in"))
    batch = user.tab
    batch.inspected.emit(batch.batch.rows[0])
    user.settle()
    user.settle()
    retype(user, 3, 1, "Город")
    user.window.tabs.setCurrentWidget(batch)
    user.answers = ["Replace and Keep Backups"]
    user.take("Replace Originals…")
    assert titles_in(user.folder / "in") == [*TITLES[:3], "Город"]
