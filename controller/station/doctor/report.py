"""What `doctor` found, as a text that can be sent to a stranger: it has no names and no cards."""

import platform
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from controller.station.doctor.findings import Finding

_PACKAGES = ("cardtable", "pygame", "pygame-ce", "onnxruntime", "numpy", "opencv-python-headless")
_QUESTIONS = {
    "service": ("systemctl", "show", "cardtable", "--property=Result,NRestarts,ExecMainStatus"),
    "power": ("vcgencmd", "get_throttled"),
}


def report(findings: Iterable[Finding]) -> str:
    return "\n".join([*_machine(), "", *(finding.shared for finding in findings), ""])


def _machine() -> Iterator[str]:
    with suppress(OSError):
        yield "model: " + Path("/proc/device-tree/model").read_text().strip("\0")
    with suppress(OSError):
        yield "system: " + platform.freedesktop_os_release()["PRETTY_NAME"]
    yield f"kernel: {platform.system()} {platform.release()} {platform.machine()}"
    yield f"python: {platform.python_version()}"
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            yield f"{package}: {metadata.version(package)}"
    for name, command in _QUESTIONS.items():
        with suppress(OSError, subprocess.SubprocessError):
            answer = subprocess.run(command, capture_output=True, text=True, check=True, timeout=10)
            yield f"{name}: {' '.join(answer.stdout.split())}"
