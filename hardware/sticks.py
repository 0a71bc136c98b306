"""Finds the USB sticks that are plugged in, on any system."""

import ctypes
import getpass
import os
import plistlib
import string
import subprocess
import sys
from pathlib import Path

LINUX_MOUNTS, MAC_MOUNTS = (Path("/media"), Path("/run/media")), Path("/Volumes")
_REMOVABLE_DRIVE = 2
_STICK_BUSES = "USB", "Secure Digital"


def mounted_sticks() -> list[Path]:
    """Return the top folder of each stick."""
    if sys.platform == "win32":
        drives = (f"{letter}:\\" for letter in string.ascii_uppercase)
        kind_of = ctypes.windll.kernel32.GetDriveTypeW
        # A card reader with no card in it is a removable drive too.
        return [Path(d) for d in drives if kind_of(d) == _REMOVABLE_DRIVE and Path(d).is_dir()]
    found = (path for place in _mount_folders() for path in place.glob("[!.]*"))
    mounted = sorted(path for path in found if os.path.ismount(path))
    return list(filter(_is_stick_on_mac, mounted)) if sys.platform == "darwin" else mounted


def _is_stick_on_mac(volume: Path) -> bool:
    """Say whether a volume is a stick or a card, since disk images and shares lie beside them."""
    try:
        facts = subprocess.check_output(["diskutil", "info", "-plist", volume], timeout=10)
    except subprocess.SubprocessError:
        return False
    return plistlib.loads(facts).get("BusProtocol") in _STICK_BUSES


def _mount_folders() -> list[Path]:
    """Return where a desktop mounts sticks for its user, as our udev rule does for the service."""
    if sys.platform == "darwin":
        return [MAC_MOUNTS]
    try:
        return [parent / getpass.getuser() for parent in LINUX_MOUNTS]
    except (KeyError, OSError):
        # A user with no name, as in a container, has no such folder.
        return []
