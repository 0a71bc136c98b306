"""Finished matches, put straight into a database."""

from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import EnterResult, Way
from controller.rules.results import Points
from controller.store.log_store import SqliteLogStore
from controller.table.config import TableConfig
from controller.table.log import Accept, NewMatch
from controller.table.scorekeeper import Scorekeeper
from tests.helpers import SOUTH, finish


def store_match(connection, names, results, store=None):
    """A result is a finishing order, or Shengji's Points."""
    store = store or SqliteLogStore(connection)
    game = Game.SHENGJI if isinstance(results[0], Points) else Game.GUANDAN
    keeper = Scorekeeper(TableConfig(lambda: SOUTH), store)
    keeper.commit(
        NewMatch(game, PRESETS[game][default_preset(game)], Way.SCORE_ONLY, names, len(results))
    )
    for result in results:
        keeper.start_deal()
        keeper.move(EnterResult(result if game is Game.SHENGJI else finish(*result)))
        keeper.commit(Accept(keeper.deal.result))
    store.settle(keeper.match)
    return keeper
