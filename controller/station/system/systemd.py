"""Tells systemd that the table is ready, and that its main loop is alive."""

import os
import socket
from contextlib import suppress

FEED_SECONDS = 1
# The service answers this exit status with a login prompt.
LOG_IN_STATUS = 64


class Watchdog:
    """The client of systemd's notify socket. Outside a service it does nothing."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        # Often, so that nearly all of the allowance is left for a stall.
        self._every = min(FEED_SECONDS, int(os.environ.get("WATCHDOG_USEC", 0)) / 2e6)
        self._due: float | None = None

    def step(self, now: float) -> None:
        """Report "ready" at the first call, and "alive" about once a second after that."""
        if self._due is None:
            self._due = now
            self._send("READY=1")
        if self._every and now >= self._due:
            self._due = now + self._every
            self._send("WATCHDOG=1")

    def _send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.setblocking(False)
                channel.sendto(message.encode(), self._address)
