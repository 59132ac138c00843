import html
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QFont, QFontMetricsF, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QWidget,
)
from texts import FRENCH, RUSSIAN, misread, table

from mojiscope.engine.detect import pipeline
from mojiscope.engine.text.lines import Lines
from mojiscope.engine.text.source import no_progress
from mojiscope.widgets.common.theme import DARK, colours


def drop(user, *urls):
    data = QMimeData()
    data.setUrls([url if isinstance(url, QUrl) else QUrl.fromLocalFile(url) for url in urls])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPoint(99, 99),  # Qt 6.8 takes no QPointF here
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
        QApplication.sendEvent(user.window, event)
    user.settle()


@pytest.mark.parametrize(
    ("index", "words"), list(enumerate(["garbled", "Windows-1251", "Shift_JIS", "different ways"]))
)
def test_the_empty_window_offers_samples(user, index, words):
    user.click(user.window.welcome.sample_buttons[index])
    assert words in user.verdict
    assert not user.window.windowIcon().pixmap(32).isNull()


def test_several_files_the_dialog_and_recent_files(user):
    user.open(FRENCH)
    user.picks("R&D.txt").write_bytes(RUSSIAN.encode("cp866"))
    user.press("Ctrl+O")
    assert user.text() == RUSSIAN
    user.press("Ctrl+Tab")
    assert user.text() == FRENCH
    user.press("Ctrl+W")
    recent = next(menu for menu in user.window.findChildren(QMenu) if "Recent" in menu.title())
    recent.popup(QPoint())
    assert recent.actions()[0].text().endswith("R&&D.txt")
    user.click(recent, recent.actionGeometry(recent.actions()[1]).center())
    assert user.text() == FRENCH


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_dropping_a_file_whose_name_is_not_unicode(user):
    (user.folder / os.fsdecode(b"caf\xe9.txt")).write_bytes(FRENCH.encode("cp1252"))
    drop(user, QUrl.fromEncoded(f"{user.folder.as_uri()}/caf%E9.txt".encode()))
    assert (user.text(), user.window.tabs.tabText(0)) == (FRENCH, "caf\\xe9.txt")


def test_the_look_is_remembered(user):
    user.open(FRENCH)
    size = user.tab.sheet.font.pointSizeF()
    user.press("Ctrl+=")
    user.press("Ctrl+B")
    user.menu("Dark")
    user.press("Ctrl+W")
    user.window.resize(790, 560)
    user.leave()
    remembered = user.start()
    user.open(FRENCH)
    assert (user.tab.sheet.font.pointSizeF(), user.tab.comparison.hex.isVisible(), colours()) == (
        size + 1,
        False,
        DARK,
    )
    assert remembered == (790, 560)


@pytest.mark.parametrize(
    "value", ["xyz", "1,2", "99999999999999999999", "@ByteArray(x)", "@Size(1 2)", "%ff", ""]
)
def test_damaged_preferences_give_the_defaults(user, value):
    user.open(FRENCH)
    size, stored = user.tab.sheet.font.pointSizeF(), user.window.preferences.path
    user.leave()
    keys = ("format", "geometry", "splitter", "appearance", "zoom", "show_hex", "recent")
    stored.write_text("[General]\n" + "".join(f"{key}={value}\n" for key in keys))
    user.start()
    user.open(FRENCH)
    assert (user.text(), user.tab.sheet.font.pointSizeF(), user.tab.comparison.hex.isVisible()) == (
        FRENCH,
        size,
        True,
    )


def test_preferences_that_the_first_release_wrote_open_whole(user):
    stored = user.window.preferences.path
    user.leave()
    written = Path(__file__).parents[1] / "data/stored-by-0.1.0/mojiscope.ini"
    stored.write_bytes(written.read_bytes())
    assert user.start() == (760, 560)
    found = user.window.preferences
    assert (found.appearance, found.zoom, found.show_hex) == ("Dark", 2, False)
    assert found.recent == [Path("exports/orders 2024.csv"), Path("exports/café.txt")]


def test_an_open_tab_leaves_its_file_free(user):
    path = user.open(FRENCH)
    (user.folder / "new").write_bytes(RUSSIAN.encode())
    (user.folder / "new").replace(path)
    user.press("F5")
    assert user.text() == RUSSIAN
    path.rename(user.folder / "moved")
    user.bot.waitUntil(lambda: "deleted or moved" in user.verdict)


def test_bytes_keep_to_their_columns_in_a_proportional_font(user):
    data = b"\xdd1 \xdd\xdd11\xdd"
    user.open(data)
    user.tab.sheet.font = QFont("DejaVu Sans", 14)
    view, metrics = user.tab.comparison.hex, QFontMetricsF(user.tab.sheet.font)
    assert metrics.horizontalAdvance(" ") < metrics.horizontalAdvance("D")
    view.resize(view.sizeHint().width(), view.height())
    picture = view.grab().toImage()

    def has_ink(x):
        return any(picture.pixelColor(round(x), y).lightness() < 150 for y in range(round(metrics.height())))

    middles = [view.point_of(place).x() for place in range(len(data))]
    half = (middles[1] - middles[0]) / 2
    assert [has_ink(x + half) for x in middles[:-1]] == [False] * 7
    assert all(any(has_ink(x + step) for step in range(-4, 5)) for x in middles)


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a window with no signal")
def test_a_signal_ends_the_window_with_no_half_copy_left(tmp_path):
    program = """
import os, pathlib, signal, sys
from PySide6.QtCore import QTimer
from mojiscope.engine.output.saving import save_copy
from mojiscope.engine.text.source import BytesSource
from mojiscope.widgets.frame import application

def save(progress):
    def blocks():
        os.kill(os.getpid(), signal.SIGTERM)
        while True:
            yield progress(0, 1) or b""
    save_copy(BytesSource(b""), blocks(), pathlib.Path(sys.argv[1], "copy"))

class Saving(application.MainWindow):
    def open_paths(self, paths):
        QTimer.singleShot(0, lambda: self._work.start("save", save, print))

application.MainWindow = Saving
sys.exit(application.run([], None, ""))
"""
    (out := tmp_path / "out").mkdir()
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", program, out], env=environment, timeout=60)
    assert (ended.returncode, list(out.iterdir())) == (128 + signal.SIGTERM, [])


@pytest.mark.parametrize(
    ("change", "words"), [(lambda path: path.write_text("new"), "another program"), (os.remove, "deleted")]
)
def test_a_file_that_changes_while_open(user, change, words):
    path = user.open(table(FRENCH, rows=999))
    change(path)
    user.press("Ctrl+End")
    user.bot.waitUntil(lambda: words in user.verdict)
    assert not user.window.can_save
    path.write_bytes(RUSSIAN.encode())
    user.press("F5")
    assert user.text() == RUSSIAN


def test_a_missing_file(user):
    user.window.open_path(user.folder / "missing")
    user.settle()
    with pytest.raises(FileNotFoundError) as missing:
        (user.folder / "missing").stat()
    assert f"missing: {missing.value.strerror}" in user.verdict


def test_closing_a_tab_stops_its_work_at_once(user, monkeypatch):
    started, stopped, over = Event(), Event(), Event()

    def endless(self, progress):
        started.set()
        try:
            while not over.wait(0.01):
                progress(1, 2)
        finally:
            stopped.set()

    monkeypatch.setattr(Lines, "count", endless)
    (user.folder / "a.txt").write_bytes(FRENCH.encode())
    user.window.open_path(user.folder / "a.txt")
    try:
        user.bot.waitUntil(started.is_set, timeout=20_000)
        user.bot.keyClick(user.window, Qt.Key.Key_W, Qt.KeyboardModifier.ControlModifier)
        assert stopped.wait(10)  # with no turn of the event loop, which would delete the tab
    finally:
        over.set()
    assert user.tab is None and user.window.welcome.isVisible()


def test_markup_in_names_and_content_stays_text(user):
    name = "&lt;x.txt" if os.name == "nt" else "<b>x.txt"
    user.open("<b>CafÃ©</b> <img src=x>", name)
    assert all(label.textFormat() is Qt.TextFormat.PlainText for label in user.tab.findChildren(QLabel))
    assert html.escape(name) in user.window.tabs.tabToolTip(0)
    user.press("Ctrl+1")
    assert "&lt;img" in user.tab.ranking.model.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert user.text().startswith("<b>")


def test_controls_have_names_and_shortcuts_do_not_clash(user):
    user.open("CafÃ©")
    controls = [
        widget
        for widget in user.tab.findChildren(QWidget)
        if isinstance(widget, QAbstractButton | QAbstractItemView | QComboBox | QLineEdit)
    ]
    ours = [control for control in controls if control.isVisible() and not isinstance(control, QHeaderView)]
    assert [control for control in ours if not control.accessibleName()] == []
    keys = [key.toString() for action in user.window.findChildren(QAction) for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 30
    manual = (Path(__file__).parents[2] / "docs/window.md").read_text("utf-8")
    promised = {QKeySequence(key).toString() for key in re.findall(r"Ctrl\+(?:Shift\+)?\w+", manual)}
    assert len(promised) > 10 and promised - set(keys) <= {"Ctrl+Home", "Ctrl+End"}


def test_a_folder_with_a_choice_made_in_the_inspector(user):
    folder = user.folder / "in"
    (folder / "deep").mkdir(parents=True)
    (folder / "deep" / "a.txt").write_bytes(misread(FRENCH).encode())
    (folder / "b.txt").write_bytes("1 я 2".encode("koi8_r"))
    (folder / "c.zip").write_bytes(b"PK\x03\x04")
    drop(user, str(folder))
    batch, header = user.tab, user.tab.table.horizontalHeader()
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 20, 5))
    assert [batch.model.index(row, 1).data() for row in range(3)] == ["garbled", "not text", "unclear"]
    out = user.picks("out")
    user.click(batch.banner.main_button)
    assert "1 converted, 1 skipped as binary, 1 held" in user.receipt

    user.click_row(batch.table, 2)
    user.press("Return")
    user.press("Ctrl+K")
    user.type("koi8-r")
    user.press("Return")
    user.press("Ctrl+W")
    assert [batch.model.index(2, column).data() for column in (1, 2)] == ["your choice", "KOI8-R"]
    user.answers = ["Replace"]
    user.press("Ctrl+S")
    assert [(out / name).read_bytes() for name in ("b.txt", "deep/a.txt")] == [
        "1 я 2".encode(),
        FRENCH.encode(),
    ]
    assert "2 converted, 1 skipped" in user.receipt


def test_a_batch_warns_of_failures_and_not_of_a_folder_s_name(user):
    (user.folder / "in").mkdir()
    (user.folder / "in/a.txt").write_bytes(FRENCH.encode("cp1252"))
    drop(user, str(user.folder / "in"))
    grounds = []
    user.picks("failed")
    for user.answers in ([], ["Cancel"]):
        user.press("Ctrl+S")
        grounds.append(user.window.receipts.bar.grab().toImage().pixelColor(2, 2).name())
    assert grounds == [colours().good_wash, colours().warning_wash]


def test_the_check_of_a_large_file_can_be_cancelled_and_taken_up_again(user, monkeypatch):
    held, analyse = Event(), pipeline.analyse

    def slowly(source, ranking, quick, progress):
        while progress is not no_progress and not quick and not held.wait(0.01):
            progress(1, 2)
        return analyse(source, ranking, quick, progress)

    monkeypatch.setattr(pipeline, "analyse", slowly)
    (user.folder / "big").write_bytes(f"{RUSSIAN}\n".encode("cp1251") * 20_000)
    user.window.open_path(user.folder / "big")
    user.bot.waitUntil(lambda: bool(user.tab and user.tab.banner.cancel_button.isVisible()), timeout=20_000)
    user.bot.waitUntil(lambda: user.tab.banner.progress.text() == "Checking the whole file… 50%")
    user.click(user.tab.banner.cancel_button)
    assert "only a sample" in user.verdict
    assert user.tab.banner.grab().toImage().pixelColor(2, 2).name() == colours().accent_wash
    held.set()
    user.take("Check the Whole File")
    assert "only a sample" not in user.verdict


def test_a_first_look_that_is_cancelled_can_be_taken_up_again(user, monkeypatch):
    def endless(source, format_name, progress):
        while True:
            progress(0, 1)
            Event().wait(0.01)

    (path := user.folder / "a.txt").write_text(FRENCH, "utf-8")
    with monkeypatch.context() as patch:
        patch.setattr("mojiscope.widgets.state.open_file.container_of", endless)
        user.window.open_path(path)
        user.bot.waitUntil(
            lambda: bool(user.tab and user.tab.banner.cancel_button.isVisible()), timeout=20_000
        )
        user.click(user.tab.banner.cancel_button)
    assert "You stopped the reading of a.txt" in user.verdict
    user.take("Reload")
    assert user.text() == FRENCH
