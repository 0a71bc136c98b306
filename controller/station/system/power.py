"""Switches the Pi off from the menu."""

import subprocess
from collections.abc import Sequence

from controller.station.station import Feature, Station
from controller.table import notices
from controller.ui.actions import (
    Action,
    Invoke,
)
from controller.ui.menus.common import confirm_with_care
from controller.ui.menus.entries import MatchPhase, MenuEntry, MenuGroup
from controller.words.text import Text


class Power(Feature):
    """The feature that adds Switch off to the menu."""

    def __init__(
        self, station: Station, command: Sequence[str] = ("systemctl", "poweroff")
    ) -> None:
        self._station, self._command = station, command

    def entries(self) -> Sequence[MenuEntry]:
        label, advice = Text("Switch off"), Text("Pull the plug once the screen has gone dark")
        title = Text("Switch the table off?")
        ask = confirm_with_care("power", title, label, Invoke(Power._switch_off), advice)
        return [
            MenuEntry("power", label, ask, MenuGroup.TABLE, MatchPhase.NO_MATCH | MatchPhase.OVER)
        ]

    def _switch_off(self) -> Action:
        self._station.store.catch_up()
        try:
            subprocess.run(self._command, check=True, capture_output=True, timeout=10)
        except (OSError, subprocess.SubprocessError) as error:
            return notices.info(
                Text("Could not switch off"), Text("Cause: {detail}", detail=str(error))
            )
        return notices.info(Text("Switching off…"))
