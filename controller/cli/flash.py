"""`cardtable flash`."""

from typing import Annotated

import typer

from controller.cli.common import fail, reporting
from hardware import flashing
from hardware.ports import picos


def flash(
    ports: Annotated[
        list[str] | None, typer.Argument(help="The Picos' ports, if several are plugged in.")
    ] = None,
    pads: Annotated[int, typer.Option(min=1, max=4, help="How many pads each Pico has.")] = 1,
) -> None:
    """Copy the RFID firmware to a Pico that has MicroPython. It replaces the Pico's main.py."""
    if not ports:
        ports = picos()
        if len(ports) > 1:
            fail(f"several Picos are plugged in. Name those to flash: {' '.join(ports)}")
    if not ports:
        fail(
            "no Pico with MicroPython is plugged in. Hold its BOOTSEL button as you plug it in, "
            "and copy the .uf2 file from micropython.org to the drive that appears"
        )
    with reporting():
        for port in ports:
            flashing.flash(port, pads)
            typer.echo(f"{port} has the firmware. To test its pad: cardtable doctor --stack 5")
