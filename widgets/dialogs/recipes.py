"""Asks for a recipe, and tells why one cannot be followed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from mojiscope.engine.doors.deciding import RecipeError, RecipeFile
from mojiscope.engine.messages.window import dialogs as say
from mojiscope.widgets.common.parts import ask, failure


def choose_recipe(parent: QWidget, near: Path | None) -> Path | None:
    folder = str(near.parent) if near else ""
    name, _ = QFileDialog.getOpenFileName(parent, say.APPLY_RECIPE(), folder, say.RECIPE_FILES())
    return Path(name) if name else None


def load_recipe(parent: QWidget, path: Path) -> RecipeFile | None:
    try:
        return RecipeFile.load(path)
    except RecipeError as error:
        tell_misfit(parent)(error)
        return None


def tell_misfit(parent: QWidget) -> Callable[[Exception], object]:
    tell = partial(ask, parent, detail=say.NOTHING_CHANGED())
    return lambda error: tell(failure(error))
