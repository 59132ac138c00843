"""Logs in to MySQL or MariaDB with what their own clients would use."""

import getpass
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mojiscope.engine.containers.servers.address import Address, LoginError, ServerError
from mojiscope.engine.messages import databases as say

_FILES = (
    "/etc/my.cnf", "/etc/mysql/my.cnf", "$WINDIR/my.ini", "C:/my.ini", "$MYSQL_HOME/my.cnf",
    "$MARIADB_HOME/my.cnf", "~/.my.cnf",
)  # fmt: skip
_GROUPS = ("client", "client-server", "client-mariadb", "mysql", "mariadb-client", "mojiscope")
_VARIABLES = {
    "password": "MYSQL_PWD", "host": "MYSQL_HOST", "port": "MYSQL_TCP_PORT", "socket": "MYSQL_UNIX_PORT",
}  # fmt: skip
_TLS = ("ssl_ca", "ssl_cert", "ssl_key")
_OPTIONS = ("unix_socket", "socket", "charset", *_TLS)
_SETTING = re.compile(r"""([\w-]+)\s*=\s*(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([^#]*))""")
_ESCAPES = {"\\\\": "\\", "\\s": " ", "\\t": "\t", "\\n": "\n", '\\"': '"', "\\'": "'"}
_DENIED = (1044, 1045, 1698)
_HAS_SOCKETS = sys.platform != "win32"
"""On Windows the usual files name one all the same, and the usual client passes over it."""


def log_in(driver: Any, address: Address) -> Any:
    if not address.options.keys() <= {*_OPTIONS}:
        raise ServerError(say.UNKNOWN_OPTION(options=", ".join(_OPTIONS)))
    if not address.database:
        raise ServerError(say.NO_DATABASE())
    usual = {name: os.environ[variable] for name, variable in _VARIABLES.items() if variable in os.environ}
    for name in _FILES:
        if (path := Path(os.path.expandvars(name)).expanduser()).is_absolute():
            usual.update(_settings_in(path, set()))
    usual |= address.options
    host = address.host or usual.get("host", "localhost")
    is_local = host == "localhost" and not address.port and _HAS_SOCKETS
    socket = address.options.get("unix_socket") or address.options.get("socket")
    socket = host if host.startswith("/") else socket or (usual.get("socket") if is_local else None)
    if socket and not _HAS_SOCKETS:
        raise ServerError(say.CANNOT_CONNECT(cause=say.NO_SOCKETS()))
    try:
        return driver.connect(
            host=host,
            port=address.port or int(usual.get("port", 3306)),
            unix_socket=socket,
            user=address.user or usual.get("user") or getpass.getuser(),
            password=(address.password or usual.get("password", "")).encode(errors="surrogateescape"),
            database=address.database,
            charset="utf8mb4",
            conv=driver.converters.encoders,  # with no decoders, every value comes as the server writes it
            ssl_verify_cert="ssl_ca" in usual,
            **{name: usual[name] for name in _TLS if name in usual},
        )
    except driver.Error as error:
        if error.args[0] in _DENIED:
            raise LoginError(say.LOGIN_REFUSED(cause=error.args[-1])) from error
        raise ServerError(say.CANNOT_CONNECT(cause=error.args[-1])) from error
    except (OSError, RuntimeError) as error:  # a certificate, or a way to log in that the driver lacks
        raise ServerError(say.CANNOT_CONNECT(cause=error)) from error


def _settings_in(path: Path, seen: set[Path]) -> Iterator[tuple[str, str]]:
    """The driver's own reader knows no `!include`, and quotes the lines that it cannot parse."""
    if path in seen or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return
    seen.add(path)
    group = ""
    for line in map(str.strip, path.read_text("utf-8-sig", "surrogateescape").split("\n")):
        word, _, rest = line.partition(" ")
        if word in ("!include", "!includedir"):
            named = Path(rest.strip())
            for other in [named] if word == "!include" else sorted(named.glob("*.cnf")):
                yield from _settings_in(other, seen)
        elif line.startswith("["):
            group = line[1:].partition("]")[0].strip().lower()
        elif group in _GROUPS and (found := _SETTING.match(line)):
            value = found[2] or found[3] or (found[4] or "").strip()
            value = re.sub(r"\\.", lambda sign: _ESCAPES.get(sign[0], sign[0]), value)
            yield found[1].replace("-", "_"), value
