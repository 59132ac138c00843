"""Sets the process up so that the window answers at once, in little memory, while threads work."""

import builtins
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from PySide6.QtGui import QColor, QImage, QPainter, QTextLayout

from mojiscope.widgets.common.theme import fixed_font

_M_ARENA_MAX = -8


def tune_for_threads() -> None:
    sys.setswitchinterval(0.0002)  # painting hands the GIL over many times, and must get it back quickly
    # For a feature that is not used here, PySide's import hook reads and keeps every module's source.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    if sys.platform == "linux":  # or glibc gives each thread a heap, which keeps all that its job has freed
        import ctypes

        with suppress(AttributeError):  # musl has one heap, and no such function
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


@contextmanager
def making_lasting_objects() -> Iterator[None]:
    """The collector would stall the window on them, both now and in each full collection to come."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def rehearse_painting() -> None:
    """Qt loads fonts and PySide makes enums on first use, which must not be in a file's first frame."""
    image, layout = QImage(1, 1, QImage.Format.Format_RGB32), QTextLayout("0é", fixed_font())
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    with QPainter(image) as painter:
        painter.fillRect(image.rect(), QColor())
        layout.draw(painter, image.rect().topLeft())
