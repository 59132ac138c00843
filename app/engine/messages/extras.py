"""Libraries that only some files need. A small install lacks them, so they are imported on first use."""

import sys
from importlib import import_module
from typing import Any

from mojiscope.engine.messages.message import Message

NEEDS_LIBRARY = Message(
    "this needs the Python package {package}, which is not installed: pip install {package}"
)
NOT_IN_THE_PROGRAM = Message(
    "this needs {package}, which the stand-alone program lacks: run mojiscope with Python, "
    "as the manual's page “Installing” shows"
)


class MissingLibraryError(ValueError):
    pass


def library(module: str, package: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        message = NOT_IN_THE_PROGRAM if getattr(sys, "frozen", False) else NEEDS_LIBRARY
        raise MissingLibraryError(message(package=package)) from error
