"""How quickly the window starts, opens and paints, and the longest that it stops answering.

xvfb-run -a uv run --group benchmarks python tests/benchmarks/window.py [WORD]

With a word, only the cases that have it in their names are run. Each pause is given by the clock, and then
in the CPU time of the window's thread, which other programs on the machine hardly change.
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
ROW = "{},{},Leeds,1 High St,25455,+44 113 496 0000,a@example.org,684.87,GBP,2024-03-16,paid,ok\n"


def start_time(imports):
    times = []
    for _ in range(7):
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", START.format(imports)], check=True)
        times.append(time.perf_counter() - started)
    return float(np.median(times))


def run_until(done, step=lambda: None):
    """The gaps between the ticks of a 1 ms timer, in milliseconds: by the clock, and in CPU time."""

    def now():
        return time.perf_counter(), time.thread_time()

    loop, timer, ticks = QEventLoop(), QTimer(interval=1), [now()]
    timer.timeout.connect(lambda: (ticks.append(now()), loop.quit() if done() else step()))
    timer.start()
    loop.exec()
    return np.diff(ticks, axis=0) * 1000


def measure(window, path, label):
    ranked, started = [], time.perf_counter()
    window.diagnosed.connect(lambda: ranked.append(time.perf_counter() - started))
    QTimer.singleShot(0, lambda: window.open_path(path))  # so that making the tab counts as a pause too
    opening = run_until(lambda: ranked)
    tab, rng, frames = window.inspector, random.Random(1), []
    tab.views.show_table(False)

    def scroll():
        before = time.perf_counter()
        tab.sheet.scroll_by(3) if len(frames) % 20 else tab.sheet.scroll_to(rng.randrange(tab.sheet.size))
        tab.comparison.repaint()
        frames.append(1000 * (time.perf_counter() - before))

    scrolling = run_until(lambda: len(frames) >= 200, scroll)
    scanning = run_until(lambda: not tab.document.work.busy)
    checked = time.perf_counter() - started
    QFileDialog.getSaveFileName = lambda *_, **__: (f"{path}.out", "")
    window.save()
    saving = run_until(lambda: tab.document.saved_to)
    pauses = {"opening": opening, "scrolling": scrolling, "scanning": scanning, "saving": saving}
    print(
        f"{label}: first ranking {ranked[0] * 1000:.0f} ms, checked {checked:.1f} s, "
        f"usual frame {np.median(frames):.1f} ms; {summed_up(pauses)}",
        flush=True,
    )
    window.close_tab(0)
    Path(f"{path}.out").unlink()


def measure_table(window, path, label):
    started = time.perf_counter()
    QTimer.singleShot(0, lambda: window.open_path(path))
    pauses = {"opening": run_until(lambda: window.inspector and window.inspector.document.ready)}
    tab, rng, frames = window.inspector, random.Random(1), []
    view, bar = tab.views.table, tab.views.table.grid.verticalScrollBar()
    tab.views.show_table(True)
    pauses["switching"] = run_until(view.model.rowCount)
    shown = time.perf_counter() - started
    pauses["counting"] = run_until(lambda: not tab.work.busy)
    counted = time.perf_counter() - started

    def scroll():
        before = time.perf_counter()
        bar.setValue((bar.value() + 3) % bar.maximum() if len(frames) % 20 else rng.randrange(bar.maximum()))
        view.grid.viewport().repaint()
        frames.append(1000 * (time.perf_counter() - before))

    pauses["scrolling"] = run_until(lambda: len(frames) >= 200, scroll)
    usual = np.median(frames)
    tab.views.only_damaged.click()
    pauses["damaged rows only"] = run_until(lambda: len(frames) >= 400, scroll)
    print(
        f"{label}: shown {shown:.1f} s, counted {counted:.1f} s, usual frame {usual:.1f} ms; "
        f"{summed_up(pauses)}",
        flush=True,
    )
    window.close_tab(0)


def measure_queue(window, path, label):
    QTimer.singleShot(0, lambda: window.open_path(path))
    pauses = {"opening": run_until(lambda: window.inspector and window.inspector.document.findings.queue)}
    tab = window.inspector
    QTimer.singleShot(0, tab.review)
    pauses["showing"] = run_until(lambda: tab.queue.isVisible() and not tab.work.busy)
    pauses["answering"] = run_until(lambda: not tab.document.findings.answers.open, tab.queue.card.accept)
    print(f"{label}: {summed_up(pauses)}", flush=True)
    tab.document.mark_kept(tab.document.recipe)
    window.close_tab(0)


def summed_up(pauses):
    longest = ", ".join("{} {:.0f}/{:.0f}".format(name, *gaps.max(axis=0)) for name, gaps in pauses.items())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"longest pauses in ms: {longest}; peak {peak:.0f} MiB"


def main(folder, word=""):
    os.environ["XDG_CONFIG_HOME"] = str(folder)
    if word in "start":
        bare = start_time("MainWindow = QMainWindow")
        ours = start_time("import mojiscope.cli; from mojiscope.widgets import MainWindow")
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
        if word in label:
            with path.open("wb") as file:
                file.writelines([block] * count)
            measure(window, path, label)
    for label, count in [("table of 100 rows", 100), ("table of a million rows", 1_000_000)]:
        if word in label:
            with path.open("w", encoding="utf-8") as file:
                file.writelines(
                    ROW.format(at, "Anna Smith" if at % 5 else "ZoÃ« MÃ¼ller") for at in range(count)
                )
            measure_table(window, path, label)
    if word in (label := "queue of 2,000 places in 10,000 rows"):
        lost = ["M?ller", "K?ln", "Sch?n", "J?rgen", "M?nchen", "G?nther", "Z?rich", "Fran?ois"]
        names = ("ZoÃ« MÃ¼ller" if at % 5 else lost[at % len(lost)] for at in range(10_000))
        path.write_text("".join(map(ROW.format, range(10_000), names)), "utf-8")
        measure_queue(window, path, label)
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        main(Path(name), *sys.argv[1:])
