"""Properties of whole seeded matches, in every preset."""

import json
from collections import Counter
from functools import cache
from random import Random

import pytest

from controller.exchange.export import records
from controller.exchange.records import read_record
from controller.exchange.replay import referee, result_json
from controller.rules.cards import PACK
from controller.rules.deal import Stage
from controller.rules.games import PRESETS, Game
from controller.rules.moves import TrackingMode
from controller.rules.refusals import Refusal
from controller.rules.seats import SEATS
from controller.rules.shengji.order import points_in
from controller.storage.format import decode_entry, encode
from controller.table.config import TableConfig
from controller.table.log import Accept, LogEntry, NewMatch, Undo
from controller.table.match import Match
from controller.table.match_log import replay
from controller.table.scorekeeper import Scorekeeper
from harness.positions import Notebook, random_moves
from harness.presets import DEFAULTS_QUICK_OTHERS_SLOW

pytestmark = pytest.mark.parametrize(("game", "preset"), DEFAULTS_QUICK_OTHERS_SLOW)


@cache
def played_match(game, preset):
    """Return a whole tracked match of random legal moves, and its log entries."""
    chance, store = Random(preset), Notebook()
    keeper = Scorekeeper(TableConfig(lambda: chance.choice(SEATS)), store)
    keeper.commit(NewMatch(game, PRESETS[game][preset], TrackingMode.TRACKED))
    while not keeper.match.over:
        assert len(keeper.match.scored) < 200
        keeper.start_deal()
        for count, (move, _) in enumerate(random_moves(keeper.match.deal_log.start.terms, chance)):
            assert count < 600, "every deal ends"
            assert keeper.move(move) is None
        assert not keeper.deal.fouls()
        keeper.commit(Accept(keeper.deal.result))
    return keeper.match, store


def test_a_match_is_played_to_a_win(game, preset):
    match, _ = played_match(game, preset)
    assert match.winner is not None
    assert match.standing.levels[match.winner].code in "KA"


def test_108_cards_are_conserved(game, preset):
    for scored in played_match(game, preset)[0].scored:
        for deal in scored.deal_log.states():
            if deal.stage in (Stage.PLAY, Stage.OVER):
                held = sum((hand.known for hand in deal.hands), getattr(deal, "buried", ()))
                assert Counter(held + deal.played) == Counter(PACK)


def test_a_guandan_deal_places_every_seat_and_a_shengji_deal_shares_out_200_points(game, preset):
    for scored in played_match(game, preset)[0].scored:
        deal = scored.deal_log.states()[-1]
        if game is Game.GUANDAN:
            assert sorted(scored.result.order) == list(SEATS)
            continue
        tricks = [deal.actions[start : start + 4] for start in deal.trick_starts[:-1]]
        kept = [
            t for t, won in zip(tricks, deal.winners, strict=True) if won.team is deal.banker.team
        ]
        bankers = sum(points_in(play.cards) for trick in kept for play in trick)
        assert bankers + deal.captured + points_in(deal.kitty) == 200
        assert Counter(deal.kitty) == Counter(deal.buried)


def test_an_undo_gives_the_same_match_as_a_log_without_its_last_entry(game, preset):
    log = played_match(game, preset)[1]
    for length in Random(1).sample(range(2, 900), 12):
        stepwise = replay(log[:1])
        for entry in log[1 : length - 1]:
            stepwise = stepwise.after(entry)
        undo = LogEntry((Undo(),))
        assert stepwise.after(log[length - 1]).after(undo) == stepwise
        assert replay([*log[:length], undo]) == stepwise


def test_an_undo_replays_no_finished_deal(game, preset, monkeypatch):
    match, entries = played_match(game, preset)
    log = replay(entries[:-3])
    monkeypatch.setattr(Match, "apply_unchecked", pytest.fail)
    undone = log.after(LogEntry((Undo(),))).match
    assert (undone.scored, undone.steps) == (match.scored[:-1], log.match.steps[:-1])


def test_a_refused_move_changes_neither_the_match_nor_the_store(game, preset):
    log, chance, refused = played_match(game, preset)[1], Random(2), 0
    for length in range(130, 700, 40):
        store = Notebook(log[:length])
        keeper = Scorekeeper(TableConfig(lambda: SEATS[0]), store, store)
        for _ in range(20 if keeper.deal else 0):
            move = keeper.deal.lay(
                chance.choice(SEATS), tuple(chance.sample(PACK, chance.randint(1, 5)))
            )
            if not isinstance(move, Refusal) and isinstance(keeper.deal.apply(move), Refusal):
                before, refused = keeper.log, refused + 1
                assert keeper.move(move) is not None
                assert keeper.log is before
                assert store == log[:length]
    assert refused > 50


def test_the_log_reads_back_as_it_was_written(game, preset):
    match, log = played_match(game, preset)
    assert replay(decode_entry(encode(entry)) for entry in log).match == match


@pytest.mark.parametrize("withheld", [(), ("hands", "kitty")])
def test_an_export_replays_to_the_same_result(game, preset, withheld):
    match, _ = played_match(game, preset)
    for record, scored in zip(records(match), match.scored, strict=True):
        sent = json.loads(
            json.dumps({k: v for k, v in record.items() if k not in (*withheld, "result")})
        )
        assert (
            result_json(referee(read_record(sent)))
            == result_json(scored.result)
            == record["result"]
        )
