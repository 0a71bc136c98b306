"""The house rules, from their effect on the score to the menus that choose them."""

import json
from dataclasses import replace

import pytest

from controller.exchange.fields import read_rules, write_rules
from controller.rules.cards import Card, Rank, Suit
from controller.rules.games import Game, opening_standing
from controller.rules.guandan.tribute import Payment, may_return
from controller.rules.results import Points
from controller.storage.club_standings import ClubStandings
from controller.storage.roster import add_players, roster
from controller.storage.standings import MatchPoints
from controller.table.commands import EnterScore, StartMatch
from controller.table.log import NewMatch
from controller.ui.views.sheets import sheet_grid
from harness.bench import Bench
from harness.command import cardtable
from harness.positions import (
    EAST,
    HOME,
    NORTH,
    SOUTH,
    STANDARD,
    WEST,
    after,
    cards,
    finish,
    shengji,
)

DOUBLE = finish(0, 2, 1, 3)


def at(levels, rules, **options):
    """Return the standing at these levels, such as "95", under `rules` changed by `options`."""
    ranks = tuple(Card(f"S{code}").rank for code in levels)
    return opening_standing(replace(rules, **options)).reset(ranks, SOUTH)


def codes(standing):
    return "".join(level.code for level in standing.levels)


def test_a_double_win_can_gain_four_levels_and_a_short_match_ends_by_passing_ten():
    assert codes(at("22", HOME, double_gain=4).after(DOUBLE)) == "62"
    at_ten = at("95", HOME, last_level=Rank.TEN).after(DOUBLE)
    assert (codes(at_ten), at_ten.after(finish(0, 1, 3, 2)).failures) == ("T5", (1, 0))
    assert at_ten.after(DOUBLE).reached == (11, 5)


@pytest.mark.parametrize(
    ("order", "draws"), [((0, 2, 1, 3), EAST), ((2, 0, 1, 3), WEST), ((0, 1, 3, 2), NORTH)]
)
def test_the_last_player_draws_first_but_after_a_double_the_seat_after_the_first(order, draws):
    assert at("22", HOME).after(finish(*order)).terms(SOUTH).first_draw is draws


@pytest.mark.parametrize(
    ("rule", "payer", "allowed"),
    [
        ("ten_or_less", EAST, "S3 S8"),
        ("no_level_cards", EAST, "S3"),
        ("any_to_opponent", EAST, "S3 S8 SK"),
        ("any_to_opponent", NORTH, "S3 S8"),
    ],
)
def test_the_house_rule_decides_which_cards_may_be_returned_for_tribute(rule, payer, allowed):
    held, rules = cards("S3 S8 SK"), replace(HOME, tribute_return=rule)
    assert tuple(
        c for c in held if may_return(c, held, Rank.EIGHT, rules, Payment(payer, SOUTH))
    ) == cards(allowed)


@pytest.mark.parametrize(
    ("options", "points", "levels"),
    [
        ({"level_step": 20}, 100, "23"),
        ({"level_step": 20}, 195, "25"),
        ({"most_levels": None}, 285, "27"),
        ({"most_levels": 1}, 200, "23"),
    ],
)
def test_the_level_step_and_the_cap_decide_how_far_the_attackers_go_up(options, points, levels):
    standing = at("22", STANDARD, **options)
    band = Points(SOUTH, standing.rules.band_of(points))
    assert codes(standing.after(Points(SOUTH, points))) == codes(standing.after(band)) == levels


@pytest.mark.parametrize(
    ("east", "jack_hook", "hooked"), [("HJ", True, True), ("SA", True, False), ("HJ", False, False)]
)
def test_the_jack_hook_needs_its_house_rule_and_a_jack_that_takes_the_last_trick(
    east, jack_hook, hooked
):
    deal = shengji("S3", east, "S4", "S5", trump=Suit.CLUBS, level="J", jack_hook=jack_hook)
    assert after(deal, "S3", east, "S4", "S5").result.hooked is hooked


@pytest.mark.parametrize(("points", "levels"), [(80, ["2", "5"]), (75, ["Q", "5"])])
def test_the_jack_hook_sends_the_bankers_back_to_2_only_if_they_lose_the_deal(points, levels):
    asked = {"game": "shengji", "ask": "score", "rules": {"jack_hook": True}, "hooked": True}
    asked |= {"levels": ["J", "5"], "banker": 0, "points": points}
    assert cardtable("ask", given=json.dumps(asked)).lines[0]["levels"] == levels


def test_a_score_only_table_asks_about_the_jack_hook():
    bench = Bench(has_sensors=False)
    setup = NewMatch(Game.SHENGJI, replace(STANDARD, jack_hook=True), bench.config.modes[0])
    bench.station.send(StartMatch(setup, (Rank.JACK, Rank.FIVE)))
    bench.choose("120", "True", "accept")
    assert bench.levels == "26"


def test_options_are_read_and_written_as_users_type_them():
    typed = {"preset": "home", "double_gain": 4, "last_level": "T"}
    assert write_rules(Game.GUANDAN, read_rules(Game.GUANDAN, typed | {"last_level": 10})) == typed
    assert read_rules(Game.SHENGJI, {"most_levels": "none"}).most_levels is None
    with pytest.raises(ValueError, match="last_level"):
        read_rules(Game.GUANDAN, {"last_level": 2})


def test_a_match_can_be_limited_to_any_number_of_deals_and_minutes():
    bench = Bench(has_sensors=False)
    bench.choose(
        "rules", "deals", "+10", "-1", "done", "minutes", *["+10"] * 5, "done", "done", "start"
    )
    assert (bench.match.setup.deals, bench.match.minutes) == (9, 50)


def test_an_ended_match_can_be_named_and_mended_and_passing_a_counts_as_one_more_level():
    bench = Bench(has_sensors=False, roster=lambda: roster(bench.connection))
    add_players(bench.connection, ["甲"])
    bench.station.send(
        StartMatch(
            NewMatch(Game.GUANDAN, HOME, bench.config.modes[0], deals=1), (Rank.ACE, Rank.TWO)
        )
    )
    bench.station.send(EnterScore(DOUBLE))

    def totals():
        rows = ClubStandings(MatchPoints(1, 0.5, 0)).standings(bench.connection, Game.GUANDAN)
        return [(*row.names, row.match_points, row.level_difference) for row in rows]

    bench.menu("players", "0", "name:甲", "done")
    assert totals() == [("甲", 1, 13)]
    bench.menu("mend_result", "0", "1", "0", "2")
    assert totals() == [("甲", 1, 11)]
    assert bench.station.words(sheet_grid(bench.match)[1][1]).endswith("corrected")
    bench.restart()
    assert bench.match.setup.players[0] == "甲"
