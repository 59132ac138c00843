"""Asks git which files of a work tree it ignores."""

import os
import subprocess
from pathlib import Path

# A repository's own settings could name a program for git to run.
_GIT = ("git", "-c", "core.fsmonitor=false")
_LIST_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def ignored_in(folder: Path) -> set[Path]:
    """Files and whole folders. Empty outside a work tree, without git, or if `folder` itself is ignored."""
    own = {
        name: value
        for name, value in os.environ.items()
        if name not in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    }
    try:
        listed = subprocess.run(
            [*_GIT, "-C", folder, *_LIST_IGNORED],
            capture_output=True,
            env=own,
            stdin=subprocess.DEVNULL,
        )
    except OSError:
        return set()
    return {folder / os.fsdecode(name) for name in listed.stdout.split(b"\0") if name} - {folder}
