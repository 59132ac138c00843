"""How quickly the window starts, opens and paints, and the longest that it stops answering.

xvfb-run -a uv run --group benchmarks python tests/benchmarks/window.py
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from mojiscope.widgets import MainWindow

START = """from PySide6.QtWidgets import QApplication, QMainWindow
{}
app = QApplication([]); window = MainWindow(); window.show()
while not window.windowHandle().isExposed(): app.processEvents()
window.repaint()
import os; os._exit(0)"""
LINE = "{},Привет из города,Съешь ещё этих мягких французских булок,12.50\n"


def start_time(imports):
    times = []
    for _ in range(7):
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", START.format(imports)], check=True)
        times.append(time.perf_counter() - started)
    return float(np.median(times))


def run_until(done, step=lambda: None):
    """The gaps between the ticks of a 1 ms timer, in milliseconds."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=1), [time.perf_counter()]
    timer.timeout.connect(lambda: (ticks.append(time.perf_counter()), loop.quit() if done() else step()))
    timer.start()
    loop.exec()
    return np.diff(ticks) * 1000


def measure(window, path, label):
    ranked, started = [], time.perf_counter()
    window.diagnosed.connect(lambda: ranked.append(time.perf_counter() - started))
    window.open_path(path)
    opening = run_until(lambda: ranked)
    tab, rng, frames = window.inspector, random.Random(1), []

    def scroll():
        before = time.perf_counter()
        tab.sheet.scroll_by(3) if len(frames) % 20 else tab.sheet.scroll_to(rng.randrange(tab.sheet.size))
        tab.comparison.repaint()
        frames.append(1000 * (time.perf_counter() - before))

    scrolling = run_until(lambda: len(frames) >= 200, scroll)
    scanning = run_until(lambda: not tab.document.work.busy)
    checked = time.perf_counter() - started
    tab.document.repair()
    QFileDialog.getSaveFileName = lambda *_, **__: (f"{path}.out", "")
    window.save()
    saving = run_until(lambda: tab.document.saved_to)
    pauses = ", ".join(
        f"{name} {each.max():.0f}"
        for name, each in [
            ("opening", opening),
            ("scrolling", scrolling),
            ("scanning", scanning),
            ("saving", saving),
        ]
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{label}: first ranking {ranked[0] * 1000:.0f} ms, checked {checked:.1f} s, "
        f"usual frame {np.median(frames):.1f} ms; longest pauses in ms: {pauses}; "
        f"peak {peak:.0f} MiB",
        flush=True,
    )
    window.close_tab(0)
    Path(f"{path}.out").unlink()


def main(folder):
    os.environ["XDG_CONFIG_HOME"] = str(folder)
    bare, ours = (
        start_time("MainWindow = QMainWindow"),
        start_time("import mojiscope.cli; from mojiscope.widgets import MainWindow"),
    )
    print(f"start: {ours:.2f} s; a bare window {bare:.2f} s; {ours / bare:.2f} times")
    application, window = QApplication([]), MainWindow()
    window.show()
    ready = time.perf_counter() + 2
    run_until(lambda: time.perf_counter() > ready)
    legacy = "".join(map(LINE.format, range(20_000))).encode("cp1251")[: 1 << 20].rpartition(b"\n")[0] + b"\n"
    garbled = legacy.decode("cp1251").encode().decode("latin-1").encode()
    path = folder / "big.csv"
    for label, block, count in [
        ("1 MiB, the first file", legacy, 1),
        ("1 MiB", legacy, 1),
        ("100 MiB", legacy, 100),
        ("1 GiB", legacy, 1024),
        ("1 GiB in one line", legacy.replace(b"\n", b";"), 1024),
        ("100 MiB, garbled", garbled, (100 << 20) // len(garbled)),
    ]:
        with path.open("wb") as file:
            file.writelines([block] * count)
        measure(window, path, label)
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
