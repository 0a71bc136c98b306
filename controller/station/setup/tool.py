"""The base class for the features that add pages to the Set-up menu."""

from controller.station.station import Feature, Station
from controller.ui.actions import Action
from controller.ui.menus.common import Choices


class SetupTool(Feature):
    """A feature that has pages in the Set-up menu, such as those for teaching a deck."""

    def __init__(self, station: Station) -> None:
        self._station, self._menus = station, station.menus

    def setup_choices(self) -> Choices:
        """Return the tool's choices in the Set-up menu."""
        return {}

    def unfinished(self) -> Action | None:
        """Return the action that opens any set-up still needed to read cards, or None."""
        return None
