"""Copies the firmware to a Pico, with MicroPython's own tool, mpremote."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import serial

from hardware import bridge_lines

FIRMWARE = sorted(Path(__file__).with_name("firmware").glob("*.py"))
_STOP_SECONDS, _COPY_SECONDS = 0.3, 60


def flash(port: str, pads: int) -> None:
    """Put the firmware for so many pads on a Pico, and restart it. Raises OSError."""
    # Firmware that is running ignores the Ctrl-C with which mpremote would stop it.
    with serial.Serial(port, 115200, write_timeout=1, exclusive=True) as line:
        line.write(b"\n" + bridge_lines.encode("STOP"))
        time.sleep(_STOP_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        for file in FIRMWARE:
            shutil.copy(file, folder)
        settings = Path(folder, "settings.py")
        settings.write_bytes(settings.read_bytes().replace(b"PADS = 1", b"PADS = %d" % pads))
        # main.py goes last, so that a first copy which is cut short starts nothing.
        names = sorted((file.name for file in FIRMWARE), key="main.py".__eq__)
        words = "connect", port, "cp", *names, ":", "+", "reset"
        try:
            subprocess.run(
                [sys.executable, "-m", "mpremote", *words],
                cwd=folder,
                capture_output=True,
                check=True,
                timeout=_COPY_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise OSError(f"{port} does not answer. Plug the Pico in again") from None
        except subprocess.CalledProcessError as error:
            said = (error.stdout + error.stderr).decode(errors="replace").strip()
            last_line = said.rpartition("\n")[2]
            raise OSError(f"mpremote failed on {port}: {last_line}") from None
