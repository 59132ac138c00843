"""The built program is tried on a sample of each format, and the two packages stay in step."""

import runpy
import tomllib
from pathlib import Path

from mojiscope.engine.containers import known as containers
from mojiscope.engine.containers.packages import PACKAGES
from mojiscope.engine.formats.known import FORMATS, SYNTAXES, formats_of, syntax_of
from mojiscope.engine.text.source import BytesSource
from mojiscope.version import VERSION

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
    wanted = [*map(type, FORMATS), *SYNTAXES, *PACKAGES]
    wanted += [containers.Mail, containers.ZipArchive, containers.TarArchive, containers.Compressed]
    assert [kind.__name__ for kind in wanted if not any(isinstance(each, kind) for each in found)] == []


def test_the_headless_package_is_the_main_one_without_qt():
    main, headless = (
        tomllib.loads((Path(__file__).parents[1] / folder / "pyproject.toml").read_text("utf-8"))["project"]
        for folder in (".", "packaging/headless")
    )
    assert main["version"] == VERSION
    for key in ("license", "requires-python", "scripts"):
        assert headless[key] == main[key]
    extras = headless["optional-dependencies"]
    without_qt = [needed for needed in main["dependencies"] if not needed.startswith("PySide6")]
    assert sorted([*headless["dependencies"], *extras.pop("formats")]) == sorted(without_qt)
    assert extras == main["optional-dependencies"]
