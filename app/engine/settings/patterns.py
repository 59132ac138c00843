"""Path patterns, as used by the table of known encodings and by `--include`."""

import os
from pathlib import PurePath


def path_matches(path: str | os.PathLike[str], pattern: str) -> bool:
    """Whether `pattern` matches the end of `path`, or all of it when the pattern is absolute.

    `*` stays inside one name and `**` stands for any number of folders. Letter case is ignored,
    because the programs that write legacy encodings also write `EXPORT.CSV`.
    """
    return matches(PurePath(os.path.abspath(path)), pattern)  # noqa: PTH100 - a link keeps the user's name


def matches(path: PurePath, pattern: str) -> bool:
    """The same, for a path that is taken as it is."""
    from wcmatch import glob  # slow to import, and most runs have no patterns

    return glob.globmatch(
        path.as_posix(),
        PurePath("**", pattern).as_posix().replace("\\", "\\\\"),
        flags=glob.GLOBSTAR | glob.DOTGLOB | glob.IGNORECASE | glob.FORCEUNIX,
    )
