"""A clock for measuring time gone by."""

import sys
import time


def uptime() -> float:
    """Return seconds that nobody can set, and that also pass while the computer sleeps."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.monotonic()
