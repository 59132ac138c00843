"""The window. It shows what the engine found, and decides nothing about text."""

from mojiscope.widgets.main_window import MainWindow

__all__ = ["MainWindow"]
