"""Finished matches, put straight into a database."""

from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import EnterResult, Way
from controller.rules.results import Points
from controller.store.journal import SqliteJournal
from controller.table.desk import Customs, Desk
from controller.table.log import Accept, NewMatch
from tests.helpers import SOUTH, finish


def store_match(connection, names, results, journal=None):
    """A result is a finishing order, or Shengji's Points."""
    journal = journal or SqliteJournal(connection)
    game = Game.SHENGJI if isinstance(results[0], Points) else Game.GUANDAN
    desk = Desk(Customs(lambda: SOUTH), journal)
    desk.commit(
        NewMatch(game, PRESETS[game][default_preset(game)], Way.SCORE_ONLY, names, len(results))
    )
    for result in results:
        desk.start_deal()
        desk.move(EnterResult(result if game is Game.SHENGJI else finish(*result)))
        desk.commit(Accept(desk.deal.result))
    journal.settle(desk.match)
    return desk
