"""Real disks that are full or read-only. They need the right to mount."""

import shutil
import subprocess
from contextlib import closing, suppress

import pytest

from controller.storage.history import History
from controller.storage.matches import stored_matches
from harness.stored_matches import store_match

NAMES = ("甲", "乙", "丙", "丁")


@pytest.fixture
def disk(tmp_path):
    (place := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", place]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount")
    yield place
    subprocess.run(["umount", "--lazy", place], check=True)


def fill(disk):
    with suppress(OSError):
        (disk / "filler").write_bytes(bytes(4_000_000))
    return (disk / "filler").unlink


def lock(disk):
    subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
    return lambda: subprocess.run(["mount", "-o", "remount,rw", disk], check=True)


@pytest.mark.parametrize("refuse", [fill, lock])
@pytest.mark.parametrize("stopped", ["cleanly", "by a power cut"])
def test_the_history_opens_and_what_is_played_is_saved_later(tmp_path, disk, refuse, stopped):
    with closing(History(tmp_path / "live")) as held:
        store_match(held.connection, NAMES, [(0, 2, 1, 3)])
        if stopped != "cleanly":
            shutil.copytree(held.data, disk / "data", ignore=shutil.ignore_patterns("*-shm"))
    if stopped == "cleanly":
        shutil.copytree(held.data, disk / "data")
    free = refuse(disk)
    with closing(History(disk / "data")) as held:
        assert (bool(held.unsaved), held.report) == (True, ())
        store_match(held.connection, NAMES, [(1, 0, 2, 3)] * 2)
        held.save()
        assert held.unsaved
        free()
        held.save()
        assert not held.unsaved
    with closing(History(disk / "data")) as held:
        assert [len(each.match.scored) for each in stored_matches(held.connection)] == [1, 2]
        assert not held.report
