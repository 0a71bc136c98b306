"""A feature whose dialog changes by itself while it is open."""

from collections.abc import Sequence

from controller.station.station import Feature, Station
from controller.table.commands import Show
from controller.table.dialogue.dialog import Dialog, Option, Swap


class LiveFeature(Feature):
    def __init__(self, station: Station) -> None:
        self._station, self._table = station, station.table

    def showing(self, key: str) -> bool:
        return self._table.dialog is not None and self._table.dialog.key == key

    def refresh(self, dialog: Dialog) -> None:
        """Redraw the dialog on top, leaving the cursor on the option where it is."""
        top = self._table.dialog
        if top and top.key == dialog.key:
            self._station.send(Show(Swap(dialog.at(top.options[top.cursor].key))))


class Tool(LiveFeature):
    """One part of the set-up menu."""

    def setup_options(self) -> Sequence[Option]:
        return ()

    def unfinished(self) -> Dialog | None:
        """What must still be done before the table can read cards."""
        return None
