"""Starts the bridge when the Pico is powered. docs/build-rfid.md has the wiring.

Everything in this folder is MicroPython, and `cardtable flash` copies it to a Pico.
"""

import sys
import time

import machine
import micropython
from bridge import Bridge
from settings import PADS

CTRL_C = 3


def run() -> None:
    """Run the bridge until the table sends STOP, and then give MicroPython's prompt."""
    bridge = Bridge(PADS)
    # Holding three buttons at power-on gives the prompt too, to a builder who edits these files.
    if bridge.all_buttons_held():
        return
    # A computer that tries other protocols on this port may send a Ctrl-C by chance.
    micropython.kbd_intr(-1)
    while not bridge.stopped:
        bridge.step()
    micropython.kbd_intr(CTRL_C)


try:
    run()
except Exception as error:
    sys.print_exception(error)
    # The pause lets `cardtable flash` in, if the error comes back at every start.
    micropython.kbd_intr(CTRL_C)
    time.sleep_ms(3000)
    machine.reset()
