"""What holds for every hint, over whole deals."""

import ast
import pickle
from dataclasses import replace
from pathlib import Path
from random import Random
from string import Formatter

import polib
import pytest

import controller.bots
from controller.bots import advice, search
from controller.bots.advice import groups, suggestions
from controller.bots.plain import plain_move
from controller.bots.view import seat_view
from controller.rules.cards import PACK, same_cards
from controller.rules.deal import Stage
from controller.rules.games import PRESETS, Game
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.readings import readings
from controller.rules.moves import Pass, Play
from controller.rules.refusals import Refusal
from controller.rules.results import Finish
from controller.rules.seats import Team
from controller.rules.shengji.options import TAKEOVER
from controller.words.translation import Language, say
from harness.bot_deals import new_deal, play_out

EVERY_PRESET = [
    pytest.param(rules, id=name) for game in Game for name, rules in PRESETS[game].items()
]
EACH_GAME = [pytest.param(next(iter(PRESETS[game].values())), id=game) for game in Game]
BOTS = Path(controller.bots.__file__).parent


@pytest.fixture(autouse=True)
def _short_search(monkeypatch):
    """Search briefly, and only at every ninth moment."""

    def now_and_then(view, ranked):
        return ranked if len(view.deal.actions) % 9 else search.searched(view, ranked)

    monkeypatch.setattr(advice, "searched", now_and_then)
    monkeypatch.setattr(search, "_PLAYOUTS", 8)
    for name in ("GUANDAN", "SHENGJI"):
        monkeypatch.setattr(search, name, search.SearchEffort(depth=2, score_worth=0))


def careless(deal, view, rng):
    """Varied play, failed throws included, leads to positions that self-play never sees."""
    if deal.stage is Stage.TAKE_BACK:
        part = deal.forced_parts(view.seat, deal.failed_throw)[0]
        return Play(view.seat, part, attempted=deal.failed_throw)
    return plain_move(view, rng)


def watch(rules, seed, check):
    """Play a deal, by the engine and carelessly in turn, checking before each move."""
    rng = Random(seed)

    def player(deal, view):
        found = suggestions(view)
        check(deal, view, found)
        if rng.random() < 0.5 or deal.stage is Stage.TAKE_BACK:
            return careless(deal, view, rng)
        return found[0].move if found else None

    return play_out(new_deal(rules, rng), player, rng)


def accepted(deal, move):
    after = deal.apply(move)
    return not isinstance(after, Refusal) and after.stage is not Stage.TAKE_BACK


@pytest.mark.parametrize("rules", EVERY_PRESET)
@pytest.mark.parametrize("seed", range(3))
def test_suggestions_are_legal_distinct_and_few(rules, seed):
    def check(deal, view, found):
        moves = [each.move for each in found]
        assert len(set(moves)) == len(moves) <= 6
        # A view does not show which part of a failed throw was beaten.
        judge = any if deal.stage is Stage.TAKE_BACK else all
        assert judge(accepted(deal, move) for move in moves)
        assert (Pass(view.seat) in moves) == accepted(deal, Pass(view.seat))
        for each in found:
            assert say(each.reason, Language.CHINESE) != say(each.reason, Language.ENGLISH)

    assert watch(rules, seed, check).stage is Stage.OVER


@pytest.mark.parametrize("rules", EACH_GAME)
def test_a_pickled_view_gets_the_same_answer_in_any_order(rules):
    asked = []
    watch(rules, 7, lambda deal, view, found: asked.append(pickle.dumps((view, found))))
    for view, found in map(pickle.loads, reversed(asked)):
        assert suggestions(view) == found


@pytest.mark.parametrize("rules", EACH_GAME)
def test_groups_are_plays_and_make_up_the_hand(rules):
    def check(deal, view, found):
        assert same_cards(sum(groups(view), ()), view.hand)
        for cards in groups(view):
            if isinstance(deal, GuandanDeal):
                assert readings(cards, deal.level)
            else:
                assert deal.order.one_suit(cards)
                assert len(deal.order.split(cards)) == 1

    watch(rules, 11, check)


@pytest.mark.parametrize("rules", EACH_GAME)
@pytest.mark.slow
def test_counts_that_do_not_add_up_still_get_legal_hints(rules, monkeypatch):
    monkeypatch.setattr(advice, "searched", search.searched)
    rng = Random(5)

    def check(deal, view, found):
        short, long = view.hand[rng.randint(1, 3) :], view.hand + tuple(rng.sample(PACK, 2))
        unseen = replace(deal, played=deal.played[3:])
        for muddled in (seat_view(unseen, view.seat, short), seat_view(deal, view.seat, long)):
            groups(muddled)
            for each in suggestions(muddled):
                assert deal.stage is Stage.TAKE_BACK or accepted(muddled.deal, each.move)

    watch(rules, 13, check)


@pytest.mark.parametrize("rules", EACH_GAME)
def test_a_seat_that_is_not_on_turn_is_told_nothing(rules):
    def check(deal, view, found):
        if deal.stage is Stage.PLAY:
            other = view.seat.next
            assert suggestions(seat_view(deal, other, deal.hands[other].known)) == ()

    watch(rules, 17, check)


@pytest.mark.parametrize("rules", EACH_GAME)
@pytest.mark.slow
def test_the_engine_beats_careless_play(rules):
    rng = Random(19)

    def player(deal, view):
        if view.seat.team is Team.EAST_WEST:
            return careless(deal, view, rng)
        return next((each.move for each in suggestions(view)), None)

    def winners(result):
        if isinstance(result, Finish):
            return result.order[0].team
        return (result.banker if result.total < TAKEOVER else result.banker.next).team

    won = [winners(play_out(new_deal(rules, rng), player, rng).result) for _ in range(10)]
    assert won.count(Team.SOUTH_NORTH) >= 8


def test_the_catalogue_translates_exactly_the_reasons_with_their_facts():
    def facts(template):
        return {name for _, name, _, _ in Formatter().parse(template) if name}

    calls = [
        node
        for path in BOTS.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "Text"
    ]
    chinese = {e.msgid: e.msgstr for e in polib.pofile(BOTS.parent / "words/zh/hints.po")}
    assert set(chinese) == {call.args[0].value for call in calls}
    for call in calls:
        template = call.args[0].value
        assert chinese[template]
        assert facts(chinese[template]) == facts(template) == {k.arg for k in call.keywords}
