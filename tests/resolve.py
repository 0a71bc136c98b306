"""Resolves the dependencies to wheels for each system and Python: python -m tests.resolve"""

import os
import subprocess
import sys
from itertools import product

SYSTEMS = (
    "aarch64-manylinux_2_36",
    "x86_64-manylinux_2_36",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
)
PYTHONS = "3.11", "3.12", "3.13", "3.14"
# onnxruntime has no wheel for it, as docs/build-laptop.md says.
UNSUPPORTED = {("x86_64-apple-darwin", "3.14")}


def resolves(system, python):
    words = f"pip compile -q --only-binary :all: --python-platform {system}"
    done = subprocess.run(
        [sys.executable, "-m", "uv", *words.split(), "--python-version", python, "pyproject.toml"],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
        stdout=subprocess.DEVNULL,
        timeout=600,
    )
    print(system, python, "fails" if done.returncode else "resolves", flush=True)
    return not done.returncode


if __name__ == "__main__":
    resolved = [resolves(*each) for each in product(SYSTEMS, PYTHONS) if each not in UNSUPPORTED]
    sys.exit(not all(resolved))
