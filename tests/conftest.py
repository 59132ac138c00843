import os
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, settings
from servers import own_mariadb, own_postgresql

from mojiscope.engine.messages.locales import speak

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"  # the window follows the system's
settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def back_to_english():
    yield
    speak("en")


@pytest.fixture
def no_read_back(monkeypatch):
    """So that a writer's fault shows as a wrong copy, and not as a held file."""
    monkeypatch.setattr("mojiscope.engine.output.read_back.IS_ON", False)


@pytest.fixture
def symlink():
    """Windows makes them only for some users, and Wine says that it has and makes none."""

    def make(path, target):
        with suppress(OSError):
            path.symlink_to(target)
        if not path.is_symlink():
            pytest.skip("this system makes no symbolic links")

    return make


@pytest.fixture
def faulty_writer(monkeypatch):
    """Any copy with "ller" in it fails its read-back, once all its bytes have been given out."""
    from mojiscope.engine.output.export import Export
    from mojiscope.engine.output.read_back import ReadBackError

    def blocks(export, *arguments):
        yield (copy := b"".join(usual(export, *arguments)))
        if b"ller" in copy:
            raise ReadBackError("line 3", "a cell is gone")

    usual = Export.blocks
    monkeypatch.setattr(Export, "blocks", blocks)


@pytest.fixture(scope="session")
def mariadb():
    with own_mariadb() as clients:
        yield clients


@pytest.fixture(scope="session")
def postgresql():
    with own_postgresql() as clients:
        yield clients


@pytest.fixture
def no_logins(monkeypatch, tmp_path):
    """So that nothing of the user's own says where a server is, or how to log in."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / ".pgpass"))
    monkeypatch.setattr("mojiscope.engine.containers.servers.mysql_login._FILES", ["~/.my.cnf"])
    for name in os.environ:
        if name.startswith(("MYSQL_", "PG")) and name != "PGPASSFILE":
            monkeypatch.delenv(name)
