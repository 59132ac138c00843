"""Runs inside the built program, where no test can reach: is all that the window needs in there?"""

import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QSettings
from PySide6.QtWidgets import QApplication

from mojiscope.engine.messages.locales import ENGLISH, LOCALES
from mojiscope.widgets.common.work import Work
from mojiscope.widgets.frame.main_window import MainWindow
from mojiscope.widgets.frame.welcome import SAMPLES, sample

_PATIENCE = 180
"""In seconds."""


def check(report: Path, *paths: Path) -> int:
    """The report is a file, since the window's command has no console on Windows."""
    with report.open("w", encoding="utf-8") as out, tempfile.TemporaryDirectory() as preferences:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, preferences)
        try:
            out.writelines(f"{line}\n" for line in _tour(paths))
        except Exception:
            traceback.print_exc(file=out)
            return 1
    return 0


def _tour(paths: tuple[Path, ...]) -> list[str]:
    application, window = QApplication(["mojiscope"]), MainWindow()
    window.show()
    said = [f"platform: {application.platformName()}"]
    assert not window.windowIcon().pixmap(32).isNull(), "the icon cannot be drawn"
    for code in sorted(LOCALES, key=lambda code: code == ENGLISH.code):
        window.set_language(code)
        cancel = QCoreApplication.translate("QPlatformTheme", "Cancel")
        assert (cancel == "Cancel") == (code == ENGLISH.code), f"Qt's own dialogs are not in {code}"
        said.append(f"{code}: {window.welcome.open_button.text()}")
    window.show_manual()  # raises if a page or a picture is missing
    try:
        for name in SAMPLES:
            window.open_bytes(name, sample(name))
        window.open_paths(paths)
        _wait(lambda: window.tabs.count() == len(SAMPLES) + len(paths))
        for index in range(window.tabs.count()):
            window.tabs.setCurrentIndex(index)
            _wait(lambda: window.can_save and not any(each.busy for each in window.findChildren(Work)))
            assert window.tab and not window.grab().isNull()
            said.append(f"{window.tab.title}: {(window.inspector or window.tab).banner.sentence.text()}")
    finally:
        window.stop_work()
    return said


def _wait(is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not is_done():
        assert time.monotonic() < deadline, "a tab did not become ready"
        QApplication.processEvents()
        time.sleep(0.01)
