import pytest
from click.testing import CliRunner

from mojiscope.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line, data=None: CliRunner().invoke(main, line.split(), input=data, catch_exceptions=False)
