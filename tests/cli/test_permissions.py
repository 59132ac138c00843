"""Who can read copies, backups and files that were written over."""

import ctypes
import os
import struct
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from texts import FRENCH

from mojiscope.cli import main

ACCESS_LIST, HANDED_DOWN = "system.posix_acl_access", "system.posix_acl_default"
ANYONE, STRANGER = 0xFFFFFFFF, 4321
posix_only = pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
root_only = pytest.mark.skipif(os.name == "nt" or os.geteuid(), reason="only root can give files away")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Linux's access lists")


@pytest.fixture(autouse=True)
def original(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = os.umask(0o022)
    Path("in/deep").mkdir(parents=True)
    Path("in/deep/a.txt").write_bytes(FRENCH.encode("cp1252"))
    yield Path("in/deep/a.txt")
    os.umask(before)


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def modes(*names):
    return [Path(name).stat().st_mode & 0o7777 for name in names]


def share_with_a_stranger(path, kind=ACCESS_LIST):
    """As `setfacl -m u::rw,u:4321:rw,g::-,o::-`. The mode then reads 660, though the group is shut out."""
    entries = [(1, 6, ANYONE), (2, 6, STRANGER), (4, 0, ANYONE), (16, 6, ANYONE), (32, 0, ANYONE)]
    os.setxattr(path, kind, struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries))


def everything_about(path):
    status = path.stat()
    attributes = {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return status.st_uid, status.st_gid, status.st_mode, attributes


@posix_only
def test_a_copy_of_a_private_file_is_private(original):
    original.chmod(0o600)
    run(f"fix {original} -o copy")
    assert modes("copy") == [0o600]


@posix_only
def test_folders_are_copied_no_more_open():
    Path("in").chmod(0o750)
    Path("in/deep").chmod(0o700)
    Path("in/deep/unsure.txt").write_bytes("1 я 2".encode("koi8_r"))
    run("fix in -o new/out --quarantine held")
    assert modes("new", "new/out", "new/out/deep", "new/out/deep/a.txt") == [0o755, 0o750, 0o700, 0o644]
    assert modes("held", "held/deep") == [0o750, 0o700]
    Path("other").mkdir()
    run("fix in other -o both")
    assert modes("both", "both/in", "both/in/deep") == [0o755, 0o750, 0o700]


@posix_only
def test_copies_from_a_private_folder_stay_private_in_an_open_one():
    Path("in").chmod(0o700)
    Path("out").mkdir()
    run("fix in -o out")
    assert modes("out", "out/deep/a.txt") == [0o755, 0o600]


@root_only
def test_a_copy_is_not_opened_to_another_group(original):
    for path in (original, original.parent):
        os.chown(path, -1, STRANGER)
        path.chmod(0o750)
    run("fix in -o out")
    assert modes("out/deep", "out/deep/a.txt") == [0o700, 0o700]


@linux_only
def test_a_copy_of_a_file_with_an_access_list_is_private(original):
    share_with_a_stranger(original)
    run(f"fix {original} -o copy")
    assert modes("copy") == [0o600]


@linux_only
@pytest.mark.parametrize("listed", ["the file", "its folder"])
def test_writing_in_place_keeps_the_owner_and_the_access_list(original, listed):
    original.chmod(0o660)
    os.setxattr(original, "user.note", b"mine")
    share_with_a_stranger(*([original] if listed == "the file" else [original.parent, HANDED_DOWN]))
    if not os.geteuid():
        os.chown(original, 1234, 1234)
    before = everything_about(original)
    run("fix in --in-place")
    assert original.read_bytes() == FRENCH.encode()
    assert everything_about(original) == everything_about(original.with_suffix(".txt.bak")) == before


@pytest.mark.skipif(os.name != "nt", reason="Windows' access lists")
def test_writing_in_place_keeps_the_access_list_on_windows(original):
    security, narrower = ctypes.windll.advapi32, ctypes.c_void_p()

    def access_list(path):
        found = ctypes.create_string_buffer(4096)
        assert security.GetFileSecurityW(str(path), 4, found, len(found), ctypes.byref(ctypes.c_ulong()))
        return found.raw

    usual = access_list(original)
    rules = "D:P(A;;FA;;;SY)(A;;FA;;;BA)(A;;FA;;;AU)"
    security.ConvertStringSecurityDescriptorToSecurityDescriptorW(rules, 1, ctypes.byref(narrower), None)
    security.SetFileSecurityW(str(original), 4, narrower)
    before = access_list(original)
    run("fix in --in-place")
    assert original.read_bytes() == FRENCH.encode()
    assert access_list(original) == access_list(original.with_suffix(".txt.bak")) == before != usual


@root_only
def test_a_file_is_never_taken_from_its_owner(original, monkeypatch):
    def as_a_user(*_):
        raise PermissionError

    os.chown(original, STRANGER, STRANGER)
    monkeypatch.setattr(os, "fchown", as_a_user)
    result = run("fix in --in-place")
    assert (result.exit_code, "would lose its owner" in result.stderr) == (1, True)
    assert (list(original.parent.iterdir()), original.stat().st_uid) == ([original], STRANGER)
