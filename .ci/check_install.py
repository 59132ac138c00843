"""Run by an environment's own Python: uses the installed command and the installed window."""

import os
import subprocess
import sysconfig
import tempfile
from importlib.metadata import files
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from mojiscope.widgets import MainWindow

installed = {path.as_posix() for path in files("mojiscope") if path.parts[0] != ".."}
assert {name.split("/")[0] for name in installed if ".dist-info/" not in name} == {"mojiscope"}
assert {
    "mojiscope/py.typed",
    "mojiscope/manual/window.md",
    "mojiscope/manual/images/table.png",
    "mojiscope/resources/model.npz",
    "mojiscope/resources/translations/de.po",
    "mojiscope/resources/mojiscope.desktop",
} <= installed

command = Path(sysconfig.get_path("scripts"), "mojiscope")
assert subprocess.check_output([command, "fix", "-"], input="CafÃ©\r\n".encode()) == "Café\r\n".encode()

with tempfile.TemporaryDirectory() as folder:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.update(XDG_CONFIG_HOME=folder, LANGUAGE="en")
    application, window = QApplication([]), MainWindow()
    window.diagnosed.connect(lambda: application.exit(0))
    QTimer.singleShot(60_000, lambda: application.exit(1))
    window.show()
    window.welcome.sample_buttons[0].click()
    assert application.exec() == 0
    assert "garbled accents" in window.inspector.banner.sentence.text()
    window.close()
print("The installed package works.")
