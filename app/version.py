"""It stands here since the package is installed under two names. A test holds pyproject.toml to it."""

VERSION = "0.3.0"
