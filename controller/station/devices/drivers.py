"""Builds the real drivers that the settings describe."""

from collections.abc import Sequence

from controller.station.settings import ReaderSettings
from hardware.bridge import Bridge
from hardware.events import Driver
from hardware.feig import Antenna, FeigReader
from hardware.link import SerialLink
from hardware.uhf import RadioSettings, TransmitLock, UhfReader


def open_readers(readers: Sequence[ReaderSettings]) -> list[Driver]:
    """Return a driver for each serial port. A missing port is offline until it appears."""
    ports, lock = dict.fromkeys(reader.port for reader in readers), TransmitLock()
    return [_open_port([each for each in readers if each.port == port], lock) for port in ports]


def _open_port(readers: list[ReaderSettings], lock: TransmitLock) -> Driver:
    first = readers[0]
    if first.protocol == "feig":
        link = SerialLink.serial(first.port, first.baud or 38400, first.parity or "E")
        antennas = [Antenna(r.zones[0], r.address, r.channel, r.multiplexer) for r in readers]
        return FeigReader(link, antennas, first.advanced)
    link = SerialLink.serial(first.port, first.baud or 115200, first.parity or "N")
    if first.protocol == "bridge":
        return Bridge(link, {pad: zone for each in readers for pad, zone in each.pads.items()})
    radio = RadioSettings(first.power_dbm, first.weakest_dbm, first.region)
    return UhfReader(link, first.zones[0], first.protocol, radio, lock)
