"""Makes and opens the zips, workbooks and documents of the tests."""

import io
import re
import zipfile

from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.known import container_of
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.source import BytesSource

_TIME = re.compile(rb'(?<=:W3CDTF">)[^<]+')


def members(data):
    """With one time for all, since two documents that a test compares may be made a second apart."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: _TIME.sub(b"2020-01-01T00:00:00Z", archive.read(name)) for name in archive.namelist()}


def package(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def saved(document):
    document.save(out := io.BytesIO())
    return out.getvalue()


def repaired(data, suffix=""):
    """The copy of a file made of parts."""
    return b"".join(ContainerExport(container_of(BytesSource(data, suffix)), Hints()).blocks())
