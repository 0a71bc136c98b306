"""Each game's view."""

from collections.abc import Mapping

from controller.rules.deal import Deal
from controller.rules.games import Game, Standing
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.standing import GuandanStanding
from controller.rules.shengji.deal import ShengjiDeal
from controller.views.game import GameView
from controller.views.guandan import GuandanView
from controller.views.shengji import ShengjiView

VIEWS: Mapping[Game, type[GameView]] = {Game.GUANDAN: GuandanView, Game.SHENGJI: ShengjiView}


def view_of(deal: Deal, standing: Standing) -> GameView:
    if isinstance(deal, GuandanDeal) and isinstance(standing, GuandanStanding):
        return GuandanView(deal, standing)
    assert isinstance(deal, ShengjiDeal)
    return ShengjiView(deal)
