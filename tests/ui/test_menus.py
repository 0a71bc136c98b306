"""The kiosk's menu at each stage of a match, and stopping a match or changing a player in it."""

import pickle
from dataclasses import replace

import pytest

from controller.rules.cards import Rank
from controller.rules.games import Game
from controller.rules.moves import GoOut, TrackingMode
from controller.rules.results import Points
from controller.station.scores.pages import ScorePages
from controller.storage.club_standings import ClubStandings
from controller.table.commands import EnterScore, MakeMove, StartMatch
from controller.table.log import NewMatch
from controller.ui.actions import Page
from controller.ui.forms import Form
from controller.ui.menus.entries import main_menu
from controller.ui.menus.main import table_entries
from controller.words.shortening import shortened
from display.inputs import Typed
from harness.bench import Bench
from harness.positions import HOME, SOUTH, STANDARD, finish

NAMES = ("甲", "乙", "丙", "丁")
DOUBLE, THEIRS_BY_ONE = finish(0, 2, 1, 3), finish(1, 0, 2, 3)


def with_scores(bench):
    bench.station.features.append(ScorePages(bench.station))
    return bench


def after(*results, rules=HOME, game=Game.GUANDAN, **setup):
    bench = with_scores(Bench(has_sensors=False))
    bench.station.send(StartMatch(NewMatch(game, rules, TrackingMode.SCORE_ONLY, NAMES, **setup)))
    for result in results:
        bench.station.send(EnterScore(result))
    bench.wait(1)
    return bench


def in_play(game):
    bench = with_scores(getattr(Bench, game)())
    bench.act("S S3")
    return bench


def standings(bench):
    rows = ClubStandings().standings(bench.connection, bench.match.setup.game)
    return {row.names[0]: row for row in rows}


STAGES = {
    "no-match": lambda: with_scores(Bench()),
    "first-deal": after,
    "guandan": lambda: in_play("guandan"),
    "shengji": lambda: in_play("shengji"),
    "between-deals": lambda: after(DOUBLE),
    "over": lambda: after(DOUBLE, deals=1),
}


@pytest.mark.parametrize("stage", STAGES)
def test_the_first_page_has_at_most_six_large_entries_and_the_standings_are_two_presses_away(stage):
    bench = STAGES[stage]()
    bench.press(SOUTH, "hint", held=True)
    assert (len(bench.scene.panel.choices) <= 6, bench.station.menus.form.large) == (True, True)
    bench.press(SOUTH)
    assert bench.asked == "standings"


@pytest.mark.parametrize("stage", STAGES)
def test_every_page_within_four_taps_is_a_plain_value(stage):
    view = STAGES[stage]().station.view
    forms = [main_menu(view, table_entries(view))]
    for _ in range(4):
        actions = [choice.command for form in forms for choice in form.choices.values()]
        assert pickle.loads(pickle.dumps(actions)) == actions
        pages = (getattr(each, "page", each) for each in actions)
        made = (each(view) if isinstance(each, Page) else each for each in pages)
        forms = [each for each in made if isinstance(each, Form)]


def test_at_closing_time_the_higher_level_wins_and_the_winners_screen_has_the_standings():
    bench = after(DOUBLE, THEIRS_BY_ONE)
    bench.menu("stop", "yes")
    assert (bench.scene.panel.title, len(bench.scene.panel.grid)) == ("甲 & 丙 win the match!", 5)
    assert [standings(bench)[name].wins for name in NAMES] == [1, 0, 1, 0]
    bench.restart()
    assert bench.match.winner is SOUTH.team
    bench.menu("undo", "yes")
    assert (bench.match.over, len(bench.match.scored), standings(bench)) == (False, 2, {})


def test_stopping_warns_of_a_score_only_deal_in_which_somebody_is_out():
    bench, warning = after(DOUBLE), "The deal in play does not count"
    bench.menu("stop")
    assert warning not in bench.scene.panel.lines
    bench.choose("cancel")
    bench.station.send(MakeMove(GoOut(SOUTH)))
    bench.menu("stop")
    assert warning in bench.scene.panel.lines


def test_a_match_that_is_stopped_on_equal_levels_is_drawn():
    bench = after(Points(SOUTH, 80), rules=STANDARD, game=Game.SHENGJI)
    bench.menu("stop", "yes")
    assert bench.scene.panel.title == "The match is drawn"


def test_a_substitute_and_the_first_player_each_keep_their_own_deals():
    bench = after(DOUBLE, DOUBLE, deals=3)
    bench.menu("substitute", "0")
    bench.station.handle_input(Typed("戊"), bench.now)
    bench.choose("2")
    assert bench.scene.header.scores[0].names == ("戊", "丙")
    bench.station.send(EnterScore(THEIRS_BY_ONE))
    rates = {name: row.double_rate for name, row in standings(bench).items()}
    assert (rates["甲"], rates["戊"], rates["丙"]) == (1, 0, pytest.approx(2 / 3))
    bench.menu("players", "0")
    bench.station.handle_input(Typed("己"), bench.now)
    bench.choose("done")
    assert {name: row.double_rate for name, row in standings(bench).items()} == {
        "己": rates.pop("甲"),
        **rates,
    }


@pytest.mark.parametrize(
    "names",
    [
        ("Christopher Lee", "Christopher Lee 2"),
        ("欧阳娜娜（二）", "欧阳娜娜（三）"),
        ("某某公司南京分公司一队", "某某公司苏州分公司一队", "某某公司南京分公司二队"),
        tuple(f"Bartholomew Featherstone {number}" for number in (1, 2, 11, 12)),
    ],
)
def test_shortening_keeps_what_tells_names_apart(names):
    short = {shortened(name, names) for name in names}
    assert (len(short), max(map(len, short)) <= 12) == (len(names), True)


def test_a_score_only_shengji_deal_shows_no_trump_and_a_short_match_names_its_last_level():
    bench = after(rules=STANDARD, game=Game.SHENGJI)
    assert [badge.label for badge in bench.scene.header.badges] == ["Level"]
    bench = after(DOUBLE, rules=replace(HOME, last_level=Rank.TEN))
    bench.menu("stop", "yes", "new")
    assert "To 10" in [choice.value for choice in bench.scene.panel.choices]


def test_a_big_club_whose_names_begin_alike_is_offered_in_groups_that_read_differently():
    bench = Bench(roster=lambda: [f"Christopher Lee {number}" for number in range(120)])
    bench.choose("players", "0")
    labels = [choice.label for choice in bench.scene.panel.choices]
    assert len(set(labels)) == len(labels) < 20
