"""Real database servers. Each has only a socket of its own."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest


@dataclass
class Clients:
    """Runs a server's client programs."""

    home: str
    programs: Path
    login: list[str]

    def __call__(self, program, *words, sql=b""):
        return output_of(self.programs / program, *self.login, *words, data=sql)


def output_of(*command, data=b"", **more):
    done = subprocess.run(command, input=data, capture_output=True, **more)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def serving(command, is_ready, **more):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **more) as server:
        try:
            while subprocess.run(is_ready, capture_output=True).returncode:
                assert server.poll() is None
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


@contextmanager
def own_mariadb():
    server = shutil.which("mariadbd", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    if not server or os.name == "nt":
        pytest.skip("needs MariaDB")
    with tempfile.TemporaryDirectory() as home:  # a socket's path must be short
        own = [
            "--no-defaults",
            f"--datadir={home}/db",
            "--innodb-log-file-size=4M",
            *["--user=root"] * (not os.getuid()),
        ]
        output_of("mariadb-install-db", *own, "--auth-root-authentication-method=normal")
        login = ["--no-defaults", f"--socket={home}/socket", "-uroot"]
        with serving([server, *own, "--skip-networking", login[1]], ["mariadb-admin", *login, "ping"]):
            yield Clients(home, Path(), login)


@contextmanager
def own_postgresql():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    if not found[-1] or os.name == "nt":
        pytest.skip("needs PostgreSQL")
    programs, owner = Path(found[-1]).parent, {"user": "nobody"} if not os.getuid() else {}  # it refuses root
    with tempfile.TemporaryDirectory() as home:
        if owner:
            shutil.chown(home, **owner)
        output_of(
            programs / "initdb",
            "-N",
            "-U",
            "tester",
            "-A",
            "trust",
            "--locale=C",
            f"{home}/db",
            cwd=home,
            **owner,
        )
        Path(home, "db/pg_hba.conf").write_text("local all tester trust\nlocal all all scram-sha-256\n")
        login = ["-h", home, "-U", "tester"]
        server = [programs / "postgres", "-F", "-D", f"{home}/db", "-k", home, "-c", "listen_addresses="]
        with serving(server, [programs / "pg_isready", *login], cwd=home, **owner):
            yield Clients(home, programs, login)
