"""One part of the set-up menu."""

from controller.station.station import Feature, Station
from controller.ui.actions import Action
from controller.ui.menus.common import Choices


class SetupTool(Feature):
    def __init__(self, station: Station) -> None:
        self._station, self._menus = station, station.menus

    def setup_choices(self) -> Choices:
        """Return its choices in the set-up menu."""
        return {}

    def unfinished(self) -> Action | None:
        """Return what opens the work that is left before the table can read cards, if any is."""
        return None
