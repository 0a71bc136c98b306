"""A serial port that may be unplugged at any moment, and is reopened when it returns."""

from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import serial

from hardware.events import DeviceFault, FaultCause

RETRY_SECONDS = 0.5
_READ_SIZE = 4096


class Port(Protocol):
    """The part of pyserial's `Serial` that a link uses."""

    def read(self, size: int, /) -> bytes: ...

    def write(self, data: bytes, /) -> int | None: ...

    def close(self) -> None: ...


class SerialLink:
    """A serial port whose failures become `DeviceFault` events instead of exceptions."""

    def __init__(self, name: str, open_port: Callable[[], Port]) -> None:
        self.name = name
        self._open_port = open_port
        self._port: Port | None = None
        self._retry_at = float("-inf")
        self._reported = False
        self._faults: list[DeviceFault] = []

    @staticmethod
    def serial(path: str, baud: int, parity: str = "N") -> "SerialLink":
        """Return a link to a real serial port, which is not opened until it is used."""

        def open_port() -> Port:
            return serial.Serial(
                path, baud, parity=parity, timeout=0, write_timeout=0.02, exclusive=True
            )

        return SerialLink(path, open_port)

    def connected(self, now: float) -> bool:
        """Return whether the port is open, after trying to open it if a try is due."""
        if self._port is None and now >= self._retry_at:
            self._retry_at = now + RETRY_SECONDS
            try:
                self._port = self._open_port()
                self._reported = False
            # pyserial lets termios.error through, which is no OSError and is absent on Windows.
            except Exception as error:
                self._lose(error)
        return self._port is not None

    def read(self) -> bytes:
        """Return the bytes that have arrived, without waiting."""
        try:
            return self._port.read(_READ_SIZE) if self._port else b""
        except OSError as error:
            self._lose(error)
            return b""

    def write(self, data: bytes) -> None:
        """Send bytes, or drop them if the port is closed."""
        try:
            if self._port:
                self._port.write(data)
        except serial.SerialTimeoutException:
            # A busy computer overruns the limit too. A device that is really gone falls silent.
            pass
        except OSError as error:
            self._lose(error)

    def report(self, cause: FaultCause, detail: str = "") -> None:
        """Queue a fault of the device on this port."""
        self._faults.append(DeviceFault(self.name, cause, detail))

    def take_faults(self) -> list[DeviceFault]:
        """Return the queued faults, and forget them."""
        faults, self._faults = self._faults, []
        return faults

    def close(self) -> None:
        port, self._port = self._port, None
        if port:
            with suppress(OSError):
                port.close()

    def _lose(self, error: Exception) -> None:
        """Close the port after an error, and report the loss once until the port opens again."""
        self.close()
        if not self._reported:
            self._reported = True
            self.report(FaultCause.PORT_LOST, str(error))
