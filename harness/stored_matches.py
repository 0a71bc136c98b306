"""Finished matches, put straight into a database."""

from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import EnterResult, TrackingMode
from controller.rules.results import Points
from controller.storage.log_store import SqliteLogStore
from controller.table.config import TableConfig
from controller.table.log import Accept, NewMatch
from controller.table.scorekeeper import Scorekeeper
from harness.positions import SOUTH, finish


def begin_match(keeper, names, shengji, deals):
    game = Game.SHENGJI if shengji else Game.GUANDAN
    keeper.commit(
        NewMatch(game, PRESETS[game][default_preset(game)], TrackingMode.SCORE_ONLY, names, deals)
    )


def score_deal(keeper, result):
    keeper.start_deal()
    keeper.move(EnterResult(result))
    keeper.commit(Accept(keeper.deal.result))


def store_match(connection, names, results, store=None):
    """A result is a finishing order, or Shengji's Points."""
    store = store or SqliteLogStore(connection)
    keeper = Scorekeeper(TableConfig(lambda: SOUTH), store)
    begin_match(keeper, names, isinstance(results[0], Points), len(results))
    for result in results:
        score_deal(keeper, result if isinstance(result, Points) else finish(*result))
    store.settle(keeper.match)
    return keeper
