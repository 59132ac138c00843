"""Finds two keys of one object that a copy has made the same, however far apart they are."""

from mojiscope.engine.formats.scopes import Scopes
from mojiscope.engine.formats.syntax import Page, Syntax


class KeyCheck:
    """It is given a file's pages in turn, and remembers the keys of only those objects that are open."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax.with_all_fields
        self._old_scopes, self._new_scopes = Scopes(), Scopes()
        self._olds: dict[int, dict[str, str]] = {}
        """By scope: what each key of the copy was."""

    def merged(self, before: Page, after: Page) -> tuple[int, str] | None:
        """The place in `after` of the first key that repeats another, and that key."""
        olds = list(self._syntax.scoped_keys(before, self._old_scopes))
        news = list(self._syntax.scoped_keys(after, self._new_scopes))
        for (scope, _, old), (_, place, new) in zip(olds, news, strict=False):
            if self._olds.setdefault(scope, {}).setdefault(new, old) != old:
                return place, new
        self._olds = {scope: self._olds[scope] for scope in self._old_scopes if scope in self._olds}
        return None
