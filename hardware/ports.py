"""Finds the USB serial ports, on any system."""

from pathlib import Path

from serial.tools.list_ports import comports

LINKS = Path("/dev/serial")
# The USB vendor and product of a Raspberry Pi Pico that runs MicroPython.
_PICO = 0x2E8A, 0x0005


def serial_ports() -> list[str]:
    """Return a name for each USB serial port. On Linux it is one that outlasts a restart.

    A Pico is named by its serial number, so it can move to another socket. Any other port is named
    by its socket, since cheap adapters all have the same serial number.
    """
    by_id, by_socket = _links("by-id"), _links("by-path")
    usb = {port.device: (port.vid, port.pid) for port in comports() if port.vid is not None}
    return [
        (by_id if usb.get(device) == _PICO else by_socket).get(device, device)
        for device in sorted({*usb, *by_socket})
    ]


def picos() -> list[str]:
    """Return the port of each Pico that runs MicroPython."""
    return sorted(port.device for port in comports() if (port.vid, port.pid) == _PICO)


def _links(kind: str) -> dict[str, str]:
    return {str(link.resolve()): str(link) for link in sorted((LINKS / kind).glob("*"))[::-1]}
