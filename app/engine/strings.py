"""Repairs text that is already a string."""

from mojiscope.engine.catalogue import UTF_8
from mojiscope.engine.hints import Hints
from mojiscope.engine.inquiry import inquire
from mojiscope.engine.source import BytesSource


def repaired(text: str) -> str:
    data = text.encode()
    return inquire(BytesSource(data), Hints(), UTF_8).readings[0].decode(data)
