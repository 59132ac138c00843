"""Tries a built program as a user would, with no Python on its path."""

import argparse
import os
import socket
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from samples import GARBLED, TEXT, members, pdf, samples, unpacked, xls

from mojiscope.engine.batch.treatment import WORTH_A_POOL
from mojiscope.engine.messages.locales import LOCALES, speak
from mojiscope.engine.messages.window.frame import OPEN_A_FILE


class Program:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self.scratch = folder, scratch

    def run(self, *arguments: str, data: bytes = b"", command: str = "mojiscope", status: int = 0) -> bytes:
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "VIRTUAL_ENV", "LD_LIBRARY_PATH", "PG", "MYSQL"))
        }
        environment["PATH"] = str(self.scratch)
        if sys.platform == "linux" and "DISPLAY" not in environment:
            environment["QT_QPA_PLATFORM"] = "offscreen"
        line = [str((self.folder / "mojiscope").resolve().with_name(command)), *arguments]
        # No pipe: a desktop's service that the window starts would inherit it, and hold it open.
        with (self.scratch / "errors").open("wb") as errors:
            done = subprocess.run(
                line,
                input=data,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=self.scratch,
                env=environment,
                timeout=600,
            )
        said = [done.stdout, *(each.read_bytes() for each in self.scratch.glob("*") if each.is_file())]
        assert done.returncode == status, b"\n".join(said).decode(errors="replace")
        return done.stdout

    def error(self, *arguments: str) -> str:
        self.run(*arguments, status=1)
        return (self.scratch / "errors").read_text("utf-8", "replace")

    def give(self, folder: str, files: dict[str, bytes]) -> None:
        (self.scratch / folder).mkdir()
        for name, data in files.items():
            (self.scratch / folder / name).write_bytes(data)


def commands(program: Program) -> None:
    assert version("mojiscope") in program.run("--version").decode()
    assert program.run("fix", data=f"{GARBLED}\r\n".encode()) == f"{TEXT}\r\n".encode()
    assert program.run("-f", "utf-8", "-t", "ascii//TRANSLIT", data="Łódź".encode()) == b"Lodz"
    assert program.run("-f", "viscii", "-t", "utf-8", data=b"Vi\xaet") == "Việt".encode()
    assert "Straße" in program.run("check", data=GARBLED.encode(), status=1).decode()
    program.give("own", {"settings.toml": b'encodings = ["koi8-r"]\n'})
    assert program.run("fix", "--settings", "own/settings.toml", data="да".encode("koi8-r")) == "да".encode()


def formats(program: Program) -> None:
    files = samples()
    program.give("formats", {name: garbled for name, (garbled, _) in files.items()})
    program.run("fix", "formats", "--include", "*", "-o", "copies")
    for name, (garbled, right) in files.items():
        copy = (program.scratch / "copies" / name).read_bytes()
        assert unpacked(copy) == unpacked(right), f"{name}: {unpacked(copy)!r}"
        assert (program.scratch / "formats" / name).read_bytes() == garbled, name
    assert program.run("fix", data=pdf(GARBLED)) == f"{TEXT}\n".encode()
    program.run("fix", "-o", "sheet.csv", data=xls(GARBLED))
    assert (program.scratch / "sheet.csv").read_bytes() == f"{TEXT}\r\n".encode()
    program.run("fix", "-o", "sheet.xlsx", data=xls(GARBLED))
    assert TEXT.encode() in b"".join(members((program.scratch / "sheet.xlsx").read_bytes()).values())
    program.give("left-out", {"table.parquet": b"PAR1\x15" + bytes(8) + b"PAR1"})
    said = program.error("fix", "left-out/table.parquet", "-o", "table.parquet")
    assert "stand-alone program lacks" in said and "pip" not in said, said


def drivers(program: Program) -> None:
    """No server is there, but only a driver that has loaded can find that out."""
    program.give("server", {"authority.pem": b"none"})
    folder = quote(str(program.scratch / "server"))
    for url in (f"mysql://user@/shop?unix_socket={folder}/socket", f"postgresql://user@/shop?host={folder}"):
        assert "cannot connect to the server" in (said := program.error("detect", url)), said
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"mysql://user@127.0.0.1:{unanswered.getsockname()[1]}/shop?ssl_ca={folder}/authority.pem"
        assert "X509" in (said := program.error("detect", url)), said  # OpenSSL has read the file


def libraries(program: Program) -> None:
    """The builder's own would stand in for these, but a user's system may lack them."""
    for name in ("libssl.so*", "libcrypto.so*", "libsqlite3.so*") if sys.platform == "linux" else ():
        assert any(program.folder.glob(f"_internal/{name}")), name


def workers(program: Program) -> None:
    # Nearly all are plain ASCII, which costs no time.
    texts = {f"{number}.txt": f"{number} {'' if number % 50 else TEXT}" for number in range(WORTH_A_POOL)}
    program.give("many", {name: text.replace(TEXT, GARBLED).encode() for name, text in texts.items()})
    program.run("fix", "many", "-o", "all")
    assert {each.name: each.read_text("utf-8") for each in (program.scratch / "all").iterdir()} == texts


def window(program: Program) -> None:
    program.run("--self-check", "report", "formats/book.xlsx", "many", command="mojiscope-window")
    lines = (program.scratch / "report").read_text("utf-8").splitlines()
    report = dict(line.split(": ", 1) for line in lines)
    for code in LOCALES:
        speak(code)
        assert report[code] == OPEN_A_FILE(), report
    assert "garbled" in report["orders.csv"] and "garbled" in report["book.xlsx"], report
    assert "Russian" in report["subtitles.srt"] and f"{WORTH_A_POOL} files" in report["many/"], report


def licences(program: Program) -> None:
    for name in (
        "LGPL-3.0.txt",
        "GPL-3.0.txt",
        "mojiscope/resources/CREDITS.txt",
        "numpy/LICENSE.txt",
        "mutagen/COPYING",
        "psycopg/LICENSE.txt",
        "pymysql/LICENSE",
        "cryptography/LICENSE",
        "PostgreSQL.txt",
        "OpenSSL.txt",
    ):
        assert (program.folder / "licences" / name).stat().st_size, name


def check(folder: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        program = Program(folder.resolve(), Path(scratch))
        for trial in (licences, libraries, commands, formats, drivers, workers, window):
            trial(program)
            print(f"{trial.__name__}: passed", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a built, unpacked or installed program")
    check(parser.parse_args().folder)
