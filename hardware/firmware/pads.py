"""Sweeps the pads in turn, with one field on at a time, and reports each sweep to the table."""

import time

from inventory import Inventory
from pn5180 import PN5180, ChipError
from usb_lines import UsbLines

# Times in milliseconds. A pad is swept at most this often, which also keeps the chip cool.
SWEEP_PERIOD = 100
# A tag forgets that it was told to stay quiet once its field has been off for so long.
FIELD_OFF = 20
# The table takes a pad that is silent for two seconds to be offline.
HEARTBEAT = 1000
# A chip that fails twice running is left alone for so long, so that it does not slow the others.
RETRY = 500


class Pad:
    """One chip, and how its last sweep went."""

    def __init__(self, number: int, chip: PN5180) -> None:
        self.number, self.chip = number, chip
        self.tags: set[int] = set()
        self.failures = 0
        self.due_at = self.reported_at = time.ticks_ms()


class Pads:
    """All the pads of one Pico."""

    def __init__(self, chips: list[PN5180], usb: UsbLines) -> None:
        self._pads = [Pad(number, chip) for number, chip in enumerate(chips)]
        self._usb = usb
        self._turn = 0
        self._inventory: Inventory | None = None
        self.reset()

    def reset(self) -> None:
        """Restart every chip, which switches the fields off."""
        for pad in self._pads:
            pad.chip.reset()

    def step(self) -> None:
        """Do the next part of a sweep, which takes some tens of milliseconds at most."""
        pad = self._pads[self._turn]
        try:
            if self._inventory:
                self._continue(pad, self._inventory)
            else:
                self._begin(pad)
        except ChipError as error:
            self._recover(pad, error)
        if not self._inventory:
            self._turn = (self._turn + 1) % len(self._pads)
        for pad in self._pads:
            if not pad.failures and _since(pad.reported_at) > HEARTBEAT:
                self._report(pad, set(), complete=False)

    def _begin(self, pad: Pad) -> None:
        if _since(pad.due_at) < 0:
            time.sleep_ms(2)
            return
        pad.due_at = _after(SWEEP_PERIOD)
        pad.chip.field_on()
        self._inventory = Inventory(pad.chip, pad.tags)

    def _continue(self, pad: Pad, inventory: Inventory) -> None:
        inventory.step()
        if inventory.over:
            pad.chip.field_off()
            if _since(pad.due_at) > -FIELD_OFF:
                pad.due_at = _after(FIELD_OFF)
            self._inventory, pad.tags, pad.failures = None, inventory.found, 0
            self._report(pad, inventory.found, inventory.complete)

    def _recover(self, pad: Pad, error: ChipError) -> None:
        """Reset a chip that failed. Its sweep is not reported, so it cannot look like no cards."""
        self._inventory = None
        pad.chip.reset()
        pad.failures += 1
        pad.due_at = _after(FIELD_OFF if pad.failures == 1 else RETRY)
        if pad.failures > 1:
            self._usb.send("FAULT", pad.number, error)

    def _report(self, pad: Pad, tags: set[int], complete: bool) -> None:
        pad.reported_at = time.ticks_ms()
        self._usb.send("SCAN", pad.number, int(complete), *[f"{uid:016X}" for uid in tags])


def _since(moment: int) -> int:
    return time.ticks_diff(time.ticks_ms(), moment)


def _after(milliseconds: int) -> int:
    return time.ticks_add(time.ticks_ms(), milliseconds)
