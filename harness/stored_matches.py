"""Finished matches, put straight into a database."""

import sqlite3
from contextlib import closing

from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import EnterResult, TrackingMode
from controller.rules.results import Points
from controller.storage.database import FILE_NAME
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


def spoil(data, *tables, where):
    """Break the checksums of the rows that match `where`."""
    with closing(sqlite3.connect(data / FILE_NAME)) as connection, connection:
        for table in tables:
            assert connection.execute(f"UPDATE {table} SET seal = 0 WHERE {where}").rowcount
