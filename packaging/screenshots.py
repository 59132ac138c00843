"""Remakes the manual's screenshots: xvfb-run -a uv run python packaging/screenshots.py"""

import os
import shutil
import tempfile
import time
from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication

from mojiscope.widgets import MainWindow
from mojiscope.widgets.common.work import Work

IMAGES = Path(__file__).parents[1] / "docs" / "images"
LETTER = """Sehr geehrter Herr Müller,

vielen Dank für Ihre Bestellung vom 3. März.
Die Lieferung nach München erfolgt nächste Woche.
Bitte überweisen Sie den Betrag möglichst bald.
"""


def settle(window: MainWindow) -> None:
    quiet_since = time.monotonic()
    while time.monotonic() < quiet_since + 0.5:
        QApplication.processEvents()
        time.sleep(0.01)
        if not window.tab or any(each.busy for each in window.findChildren(Work)):
            quiet_since = time.monotonic()


def shoot(window: MainWindow, name: str) -> None:
    settle(window)
    assert window.grab().save(str(IMAGES / f"{name}.png"))


def opened(window: MainWindow, path: Path) -> Any:
    window.open_path(path)
    settle(window)
    return window.tab


with tempfile.TemporaryDirectory() as folder:
    os.environ.update(XDG_CONFIG_HOME=folder, LANGUAGE="en")
    samples = Path(shutil.copytree(str(files("mojiscope.resources") / "samples"), Path(folder, "inbox")))
    (samples / "letter.txt").write_text(LETTER.encode("cp1252").decode(errors="replace"), "utf-8")
    IMAGES.mkdir(exist_ok=True)
    application, window = QApplication([]), MainWindow()
    window.resize(1280, 720)
    window.set_appearance("Light")
    window.show()

    tab = opened(window, samples / "orders.csv")
    tab.views.show_table(False)
    shoot(window, "diagnosis")
    tab.views.show_table(True)
    tab.show_panel(tab.changes)
    shoot(window, "table")

    window.set_appearance("Dark")
    tab = opened(window, samples / "letter.txt")
    tab.review()
    shoot(window, "queue")

    window.set_appearance("Light")
    opened(window, samples).table.selectRow(4)
    shoot(window, "folder")
    window.close()
