"""Switching the box off from the menu."""

import subprocess
from collections.abc import Sequence

from controller.station.station import Feature, Station
from controller.table import notices
from controller.table.dialogue.dialog import CANCEL, Dialog, Next, Option
from controller.words.text import Text


class Power(Feature):
    def __init__(
        self, station: Station, command: Sequence[str] = ("systemctl", "poweroff")
    ) -> None:
        self._station, self._command = station, command

    def options(self) -> Sequence[Option]:
        label = Text("Switch off")
        lines = (Text("Pull the plug once the screen has gone dark"),)
        ask = Dialog(
            "power",
            Text("Switch the table off?"),
            (CANCEL, Option("yes", label, self._switch_off)),
            lines,
        )
        return [Option("power", label, lambda: ask)]

    def _switch_off(self) -> Next:
        self._station.store.catch_up()
        try:
            subprocess.run(self._command, check=True, capture_output=True, timeout=10)
        except (OSError, subprocess.SubprocessError) as error:
            return notices.info(
                Text("Could not switch off"), Text("Cause: {detail}", detail=str(error))
            )
        return notices.info(Text("Switching off…"))
