"""Libraries that only some files need. A small install lacks them, so they are imported on first use."""

from importlib import import_module
from typing import Any

from mojiscope.engine.messages.message import Message

NEEDS_LIBRARY = Message(
    "this needs the Python package {package}, which is not installed: pip install {package}"
)


class MissingLibraryError(ValueError):
    pass


def library(module: str, package: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingLibraryError(NEEDS_LIBRARY(package=package)) from error
