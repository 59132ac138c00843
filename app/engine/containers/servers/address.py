"""Where a database is. Its password is in nothing that is shown or stored."""

import re
from dataclasses import dataclass, field
from typing import Literal, Self
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from mojiscope.engine.messages import databases as say

Product = Literal["mysql", "postgresql"]
_URL = re.compile(r"[A-Za-z][\w+:=-]+://")
"""Also after `jdbc:` or `DATABASE_URL=`, since as a path it would be quoted, with its password."""
_PRODUCTS: dict[str, Product] = {
    "mysql": "mysql", "mariadb": "mysql", "postgresql": "postgresql", "postgres": "postgresql",
}  # fmt: skip


class ServerError(ValueError):
    pass


class LoginError(ServerError):
    """Another password may help."""


def is_url(text: str) -> bool:
    return bool(_URL.match(text))


@dataclass(frozen=True)
class Address:
    """What is empty is left to the client's files and the environment."""

    product: Product
    database: str
    host: str = ""
    """Or the path of a socket, or for PostgreSQL of its folder."""
    port: int | None = None
    user: str = ""
    password: str = field(default="", repr=False)
    options: dict[str, str] = field(default_factory=dict, repr=False)
    """They may hold the password of a key."""

    @classmethod
    def parse(cls, url: str) -> Self:
        """Its errors quote nothing, since any part of a faulty address may be the password."""
        try:
            parts = urlsplit(url)
            product, port = _PRODUCTS[parts.scheme.partition("+")[0]], parts.port
        except (KeyError, ValueError):
            raise ServerError(say.BAD_ADDRESS()) from None
        if "@" in parts.path + parts.query or "#" in url:
            raise ServerError(say.BAD_ADDRESS())
        options = dict(parse_qsl(parts.query.replace("+", "%2B")))
        password = options.pop("password", "") or unquote(parts.password or "")
        user = options.pop("user", "") or unquote(parts.username or "")
        host, database = unquote(parts.hostname or ""), unquote(parts.path.removeprefix("/"))
        return cls(product, database, host, port, user, password, options)

    def __str__(self) -> str:
        user, port = f"{quote(self.user)}@" if self.user else "", f":{self.port}" if self.port else ""
        host = f"[{self.host}]" if ":" in self.host else quote(self.host, safe="")
        return f"{self.product}://{user}{host}{port}/{self.database}"
