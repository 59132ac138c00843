"""The names by which a user can say what format a file is in. Each is also the format's suffix."""

from mojiscope.engine.messages import names as say

_NAMES = (
    "text", "csv", "tsv", "json", "jsonl", "properties", "html", "xml", "css", "sql", "tex", "jsp", "py",
    "eml", "mbox", "zip", "tar",
)  # fmt: skip


def format_named(name: str) -> str:
    """The others are known by their first bytes."""
    if (own := name.lower().removeprefix(".")) not in _NAMES:
        raise LookupError(say.UNKNOWN_FORMAT(name=name, names=", ".join(_NAMES)))
    return own
