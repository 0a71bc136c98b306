"""The parts of the menus in which the two games differ."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from controller.rules.games import Game
from controller.rules.seats import Team
from controller.table.buttons import Button
from controller.table.public_table import PublicTable
from controller.ui.actions import Action, AnyPage, Page
from controller.ui.menus import guandan, shengji

Pages = tuple[tuple[str, object, AnyPage], ...]
"""Each with its key and label."""


class GameMenus(NamedTuple):
    """One game's own menu entries, remedies for a foul, and questions."""

    entries: Pages
    foul_remedies: Pages
    stage_page: Callable[[PublicTable], Page | None]
    """The question that the deal's stage is waiting on, if cards cannot answer it."""
    opened_by: Callable[[PublicTable, Button], AnyPage | None]
    """What a button opens before the first lead."""
    claim: Callable[[PublicTable, Team], Action]
    """What follows once an opponent agrees that a team takes the rest."""


MENUS: Mapping[Game, GameMenus] = {
    Game.GUANDAN: GameMenus(
        guandan.ENTRIES, (), guandan.stage_page, guandan.opened_by, guandan.claim
    ),
    Game.SHENGJI: GameMenus(
        shengji.ENTRIES, (shengji.ADJUST,), shengji.stage_page, shengji.opened_by, shengji.claim
    ),
}
