"""Standard input and output as a file to read and a place for its copy."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from mojiscope.cli.system import FAILED, abandon, is_closed_pipe
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.messages import commands as say
from mojiscope.engine.output.permissions import create_copy

_SPOOL = "mojiscope.spool"


def spooled_input() -> Path:
    """A pipe can be read only once, and detection must see all of it before anything is written.

    The spool is as private as the file behind standard input, and so its copies will be.
    """
    context = click.get_current_context()
    if _SPOOL not in context.meta:
        with _spooling():
            path = Path(context.with_resource(tempfile.TemporaryDirectory()), "stdin")
            with os.fdopen(create_copy(path, _redirected_input()), "wb") as file:
                shutil.copyfileobj(sys.stdin.buffer, file)
        context.meta[_SPOOL] = path
    return Path(context.meta[_SPOOL])


def is_input(path: Path) -> bool:
    """Whether standard input comes from this file."""
    return os.path.exists(path) and any(
        os.path.samestat(os.fstat(descriptor), path.stat()) for descriptor in _redirected_input()
    )


def write_out(blocks: Iterable[bytes]) -> None:
    """Nothing reaches the pipe until all of it is known to be good."""
    with _spooling(), tempfile.SpooledTemporaryFile(16 << 20) as spool:
        for block in blocks:
            spool.write(block)
        spool.seek(0)
        if sys.stdout.isatty() and file_kind(spool.read(4096)):
            raise click.UsageError(say.NOT_FOR_A_TERMINAL())
        spool.seek(0)
        try:
            shutil.copyfileobj(spool, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        except OSError as error:
            abandon(sys.stdout)
            if is_closed_pipe(error):
                sys.exit(FAILED)
            raise click.ClickException(say.CANNOT_WRITE_OUT(cause=error.strerror)) from error


def _redirected_input() -> list[int]:
    """Standard input's descriptor, if it is a file's."""
    with suppress(OSError):
        if stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode):
            return [sys.stdin.fileno()]
    return []


@contextmanager
def _spooling() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if not error.strerror:  # the engine's, which says what is wrong with the source
            raise
        raise click.ClickException(say.CANNOT_SPOOL(cause=error.strerror)) from error
