"""The built program is tried on a sample of each format, so a new format needs one."""

import runpy
from pathlib import Path

from mojiscope.engine.containers import known as containers
from mojiscope.engine.formats.known import FORMATS, SYNTAXES, formats_of, syntax_of
from mojiscope.engine.text.source import BytesSource

SAMPLES = runpy.run_path(str(Path(__file__).parents[1] / "packaging/samples.py"))["samples"]()


def kinds_of(name, data):
    if container := containers.container_of(BytesSource(data)):
        return [container]
    head, suffix = (
        data.decode("utf-16" if data.startswith(b"\xff") else "utf-8", "replace"),
        Path(name).suffix,
    )
    return [*formats_of(head, suffix), syntax_of(head, suffix)]


def test_every_format_has_a_sample():
    found = [each for name, (data, _) in SAMPLES.items() for each in kinds_of(name, data)]
    wanted = [*map(type, FORMATS), *SYNTAXES, *containers._PACKAGES]
    wanted += [containers.Mail, containers.ZipArchive, containers.TarArchive, containers.Compressed]
    assert [kind.__name__ for kind in wanted if not any(isinstance(each, kind) for each in found)] == []
