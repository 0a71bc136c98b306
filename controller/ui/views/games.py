"""Each game's view."""

from collections.abc import Mapping

from controller.rules.games import Game, Standing
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.standing import GuandanStanding
from controller.rules.shengji.deal import ShengjiDeal
from controller.table.public_deal import PublicDeal
from controller.ui.views.game import GameView
from controller.ui.views.guandan import GuandanView
from controller.ui.views.shengji import ShengjiView

VIEWS: Mapping[Game, type[GameView]] = {Game.GUANDAN: GuandanView, Game.SHENGJI: ShengjiView}


def view_of(public: PublicDeal, standing: Standing) -> GameView:
    """Return the view for the game that this deal belongs to."""
    deal = public.deal
    if isinstance(deal, GuandanDeal) and isinstance(standing, GuandanStanding):
        return GuandanView(deal, standing, public)
    assert isinstance(deal, ShengjiDeal)
    return ShengjiView(deal, public)
