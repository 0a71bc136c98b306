"""Checks that the RFID readers answer, and measures how many cards a pad can read."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from statistics import fmean

from controller.station.devices.drivers import open_readers
from controller.station.doctor.findings import STOP_FIRST, Finding
from controller.station.settings import ReaderSettings
from controller.station.setup.probe import Probe
from controller.tracker.pads import WINDOW
from hardware.events import DeviceFault, FaultCause, Sweep
from hardware.ports import serial_ports

LISTEN_SECONDS = 5.0
# Long enough for a probe to try every protocol.
SEARCH_SECONDS = 10.0
_REMEDIES = {
    FaultCause.PORT_LOST: "Check the cable, the port's name and the dialout group. " + STOP_FIRST,
    FaultCause.DAMAGED_FRAME: "Check baud and parity, and use a shorter cable.",
    FaultCause.NO_REPLY: "Check the reader's power, protocol, baud, parity and address.",
    FaultCause.READER_ERROR: "Look the status up in the reader's manual.",
    FaultCause.CHIP_FAILED: "Check the wires between the Pico and the PN5180, with both supplies.",
}


def check_readers(readers: Sequence[ReaderSettings]) -> Iterator[Finding]:
    """Say for each zone whether its reader answers."""
    sweeps, faults = _listen(readers, until_all_answer=True)
    for reader in readers:
        for zone in reader.zones:
            part = f"zone {zone}"
            if zone in sweeps:
                yield Finding(part, f"{reader.protocol} on {reader.port} answers")
            else:
                silent = DeviceFault(reader.port, FaultCause.NO_REPLY, "silent")
                yield _fault(part, faults.get(reader.port, silent))
            if reader.is_uhf and not reader.region:
                remedy = (
                    "Set `region` for this reader, unless it already keeps to your country's band."
                )
                yield Finding(part, "no radio band is set", remedy)


def measure_stack(readers: Sequence[ReaderSettings], cards: int) -> Iterator[Finding]:
    """Count what each pad reads of the cards on it. With no `readers`, use the first one found."""
    if not (readers := readers or _first_reader()):
        yield Finding("stack", "no reader was found", f"Plug one in. {STOP_FIRST}")
        return
    sweeps, faults = _listen(readers, until_all_answer=False)
    loaded = {zone: each for zone, each in sweeps.items() if any(sweep.tags for sweep in each)}
    if not loaded:
        yield from (_fault("stack", fault) for fault in faults.values())
        yield Finding(
            "stack", "no pad read a tag", f"Lay the {cards} cards on a pad, and try again."
        )
    for zone, each in sorted(loaded.items()):
        windows = [each[start : start + WINDOW] for start in range(max(1, len(each) - WINDOW + 1))]
        merged = min(len({tag for sweep in window for tag in sweep.tags}) for window in windows)
        found = (
            f"{len(each)} sweeps read {fmean(len(sweep.tags) for sweep in each):.1f} of {cards} "
            f"on average; {WINDOW} merged read at least {merged}"
        )
        remedy = None if merged >= cards else "Players must fan out plays of this size."
        yield Finding(f"zone {zone}", found, remedy)


def _fault(part: str, fault: DeviceFault) -> Finding:
    return Finding(part, f"{fault.place}: {fault.detail}", _REMEDIES[fault.cause])


def _first_reader() -> list[ReaderSettings]:
    """Search the serial ports. Return the first reader that answers, or none."""
    with ExitStack() as stack:
        probes = [stack.enter_context(closing(Probe(port))) for port in serial_ports()]
        deadline = time.monotonic() + SEARCH_SECONDS
        while probes and (now := time.monotonic()) < deadline:
            for probe in probes:
                probe.step(now)
                if probe.found:
                    return [probe.found]
            time.sleep(0.005)
    return []


def _listen(
    readers: Sequence[ReaderSettings], until_all_answer: bool
) -> tuple[dict[int, list[Sweep]], dict[str, DeviceFault]]:
    """Return each zone's complete sweeps, and the last fault of each port."""
    sweeps: dict[int, list[Sweep]] = defaultdict(list)
    faults: dict[str, DeviceFault] = {}
    zones = {zone for reader in readers for zone in reader.zones}
    with ExitStack() as stack:
        drivers = [stack.enter_context(closing(driver)) for driver in open_readers(readers)]
        deadline = time.monotonic() + LISTEN_SECONDS
        while drivers and (now := time.monotonic()) < deadline:
            for event in (event for driver in drivers for event in driver.step(now)):
                if isinstance(event, DeviceFault):
                    faults[event.place] = event
                elif isinstance(event, Sweep) and event.health == "complete":
                    sweeps[event.zone].append(event)
            if until_all_answer and zones <= sweeps.keys():
                break
            time.sleep(0.005)
    return sweeps, faults
