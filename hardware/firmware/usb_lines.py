"""The text bridge's lines, over the Pico's USB serial port. docs/hardware.md has their format."""

import select
import sys

LONGEST_LINE = 64


class UsbLines:
    """Sends and receives lines without waiting for the computer."""

    def __init__(self) -> None:
        self._readable, self._writable = select.poll(), select.poll()
        self._readable.register(sys.stdin, select.POLLIN)
        self._writable.register(sys.stdout, select.POLLOUT)
        self._line = b""

    def send(self, *fields: object) -> bool:
        """Send a line. Return False instead if the computer has stopped reading."""
        if not self._writable.poll(0):
            return False
        body = ",".join([str(field) for field in fields])
        sys.stdout.write(f"${body}*{_checksum(body.encode())}\n")
        return True

    def receive(self) -> list[bytes] | None:
        """Return the fields of the next line, once all of it has come with a right checksum."""
        for _ in range(LONGEST_LINE):
            if not self._readable.poll(0):
                break
            byte = sys.stdin.buffer.read(1)
            if byte not in b"\r\n":
                self._line = byte if byte == b"$" else self._line[:LONGEST_LINE] + byte
                continue
            line, self._line = self._line, b""
            body = line[1:-3]
            if line == b"$" + body + b"*" + _checksum(body).encode():
                return body.split(b",")
        return None


def _checksum(body: bytes) -> str:
    total = 0
    for byte in body:
        total ^= byte
    return f"{total:02X}"
