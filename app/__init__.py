"""See what happened to garbled text, and get it back."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mojiscope.columns import fix_column
    from mojiscope.detection import detect
    from mojiscope.engine.batch.outcomes import HeldError
    from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
    from mojiscope.engine.detect.pipeline import StrictDecodingError
    from mojiscope.engine.model.scorer import junk_score
    from mojiscope.engine.settings.settings import Settings, SettingsError
    from mojiscope.engine.text.reading import Reading
    from mojiscope.files import fix_file
    from mojiscope.files import open as open
    from mojiscope.functions import (
        charset_version,
        detect_confidence,
        detect_encoding,
        diagnose,
        is_valid_utf8,
        recover,
        supported_encodings,
        to_utf8,
        to_utf8_from,
        transcode,
    )
    from mojiscope.mojibake import fix_mojibake

# `open` is left out, or `import *` would hide Python's own.
__all__ = [
    "Diagnosis", "HeldError", "Reading", "Settings", "SettingsError", "StrictDecodingError", "Verdict",
    "charset_version", "detect", "detect_confidence", "detect_encoding", "diagnose", "fix_column", "fix_file",
    "fix_mojibake", "is_valid_utf8", "junk_score", "recover", "supported_encodings", "to_utf8",
    "to_utf8_from", "transcode",
]  # fmt: skip

_HOMES = {
    "HeldError": "engine.batch.outcomes",
    "Diagnosis": "engine.detect.diagnosis",
    "Verdict": "engine.detect.diagnosis",
    "Reading": "engine.text.reading",
    "Settings": "engine.settings.settings",
    "SettingsError": "engine.settings.settings",
    "StrictDecodingError": "engine.detect.pipeline",
    "detect": "detection",
    "fix_column": "columns",
    "fix_file": "files",
    "fix_mojibake": "mojibake",
    "junk_score": "engine.model.scorer",
    "open": "files",
}


def __getattr__(name: str) -> Any:
    """The engine loads on first use, so that the window can appear before numpy does."""
    if name not in __all__ and name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES.get(name, 'functions')}"), name)
    return value
