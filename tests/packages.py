"""Makes and opens the zips, workbooks and documents of the tests."""

import io
import zipfile

from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.known import container_of
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.source import BytesSource


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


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
