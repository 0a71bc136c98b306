"""The coach, the deals that it samples, and the opponents."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from controller.bots import coach
from controller.bots.guandan import playout as guandan
from controller.bots.opponents import Strength
from controller.bots.sampling import counts_of, sampled_deals
from controller.bots.shengji import playout as shengji
from controller.bots.view import Playout, seat_view
from controller.rules.cards import BIG_JOKER, FACES, PACK, Suit, minus
from controller.rules.deal import apply_all
from controller.rules.finished import FinishedDeal
from controller.rules.games import Game
from controller.rules.guandan.standing import levels_won
from controller.rules.hands import Hand
from controller.rules.refusals import Refusal
from controller.rules.seats import SEATS
from harness import positions
from harness.bot_deals import bot_of, finished_deal
from harness.positions import EAST, SOUTH, WEST


@pytest.fixture(autouse=True)
def _little_effort(monkeypatch):
    for name in ("GUANDAN", "SHENGJI"):
        effort = replace(getattr(coach, name), sifting=((24, 2),), confirming=40)
        monkeypatch.setattr(coach, name, effort)


def played(game, seed, strength=Strength.BEGINNER):
    rng = Random(seed)
    return finished_deal(game, bot_of(strength, rng), rng)


def as_cards(counts):
    return tuple(face for face, copies in zip(FACES, counts, strict=True) for _ in range(copies))


def redealt(deal, moment, sample):
    """Return the first state, with hands that the plays before `moment` turn into the sample's."""
    first = deal.states[0]
    hands = [
        Hand.of(
            as_cards(
                sample[seat] + counts_of(deal.hand(0, seat)) - counts_of(deal.hand(moment, seat))
            )
        )
        for seat in SEATS
    ]
    return replace(
        first, hands=tuple(hands), **({"buried": as_cards(sample[4])} if deal.kitty else {})
    )


@pytest.mark.parametrize("game", Game)
@pytest.mark.parametrize("seed", range(3))
def test_sampled_deals_differ_and_agree_with_every_play_and_the_tribute(game, seed):
    deal = played(game, seed)
    for moment in (1, len(deal.actions) // 2, len(deal.actions) - 9):
        view = coach.view_at(deal, moment)
        samples = sampled_deals(view, 6, np.random.default_rng(0))
        assert len({sample.tobytes() for sample in samples}) > 1 or moment > 1
        for sample in samples:
            assert (sample.sum(axis=0) == counts_of(view.deal.unplayed(PACK))).all()
            assert (sample[view.seat] == counts_of(view.hand)).all()
            reached = apply_all(redealt(deal, moment, sample), deal.actions[:moment])
            assert not isinstance(reached, Refusal)
            assert [hand.count for hand in reached.hands] == list(sample[:4].sum(axis=1))
            assert not reached.fouls()


def test_a_seat_that_followed_a_tractor_with_loose_pairs_is_dealt_no_tractor():
    deal = positions.shengji(
        "HA HA HK HK C3 C4",
        "H5 H5 H9 H9 D3 D4",
        "C6 C7 C8 C9 H6 H6",
        "S3 S4 S6 S7 S8 S9",
        trump=Suit.SPADES,
    )
    deal = replace(deal, played=minus(PACK, sum((hand.known for hand in deal.hands), ())))
    deal = positions.after(deal, "HA HA HK HK", "H5 H5 H9 H9")
    view = seat_view(deal, WEST, deal.hands[WEST].known)
    sixes = sampled_deals(view, 200, np.random.default_rng(0))[:, EAST, FACES.index("H6")]
    assert set(sixes) == {0, 1}


@pytest.mark.slow
def test_those_who_resisted_hold_both_big_jokers():
    deal = next(d for seed in range(99) if (d := played(Game.GUANDAN, seed)).last.resisted)
    first = deal.actions[0].seat
    samples = sampled_deals(coach.view_at(deal, 0), 20, np.random.default_rng(0))
    holders = {seat for seat in SEATS if samples[:, seat, FACES.index(BIG_JOKER)].any()}
    assert first not in holders
    assert holders <= set(deal.last.terms.previous.order[2:])


@pytest.mark.parametrize("seed", range(2))
def test_playing_the_true_cards_out_gives_the_referees_result(seed):
    for game, engine in ((Game.GUANDAN, guandan), (Game.SHENGJI, shengji)):
        deal = played(game, seed, Strength.EXPERT)
        moment, result = len(deal.actions) - 12, deal.last.result
        view = coach.view_at(deal, moment)
        true = [counts_of(each) for each in (*(deal.hand(moment, s) for s in SEATS), deal.kitty)]
        (outcome,) = engine.outcomes([Playout(view, deal.actions[moment], np.array([true]))])
        if game is Game.GUANDAN:
            won, ours = levels_won(result, deal.last.terms.rules), result.order[0].team
        else:
            won, ours = result.total, result.banker.team.other
        assert list(outcome) == [won if view.seat.team is ours else -won]


def test_passing_when_one_could_go_out_is_noted():
    start = positions.guandan("SA", "S9", "D4 D5 D7", "C8 CK", leader=WEST)
    held = sum((hand.known for hand in start.hands), ())
    states = [replace(start, played=minus(PACK, held))]
    for line in ("C8", "-"):
        states.append(positions.after(states[-1], line))
    (note,) = coach.notes(FinishedDeal(tuple(states)), SOUTH)
    assert (note.moment, note.better.move.cards) == (1, positions.cards("SA"))
    assert note.loss > 0.15


@pytest.mark.parametrize(("later", "noted"), [(12, [12]), (-12, [])])
def test_a_large_loss_that_is_within_its_error_is_measured_once_more(later, noted, monkeypatch):
    deal = played(Game.SHENGJI, 4)
    small, large = list(coach.decisions(deal, SOUTH))[:2]
    means, noise = {small.moment: [5], large.moment: [12, later]}, np.resize([-50, 50], 40)
    monkeypatch.setattr(coach, "decisions", lambda *_: [small, large])
    monkeypatch.setattr(
        coach, "losses", lambda doubted, **_: [means[d.moment].pop(0) + noise for d in doubted]
    )
    found = coach.notes(deal, SOUTH)
    assert [(note.moment, note.loss) for note in found] == [(large.moment, n) for n in noted]
    assert not any(means.values())


@pytest.mark.parametrize("game", Game)
def test_the_engines_own_play_gets_no_note(game):
    deal = played(game, 2, Strength.EXPERT)
    assert not any(coach.notes(deal, seat) for seat in SEATS)


@pytest.mark.parametrize("game", Game)
def test_cards_that_a_player_could_not_see_change_no_note(game, monkeypatch):
    # Every measured loss is then reported, however small.
    monkeypatch.setattr(coach, "CLEAR_BY", -99)
    monkeypatch.setattr(coach, game.name, replace(getattr(coach, game.name), least_loss=-99))
    deal, seat = played(game, 4), SOUTH
    moment = [each.moment for each in coach.decisions(deal, seat) if each.moment < 50][-1]
    view = coach.view_at(deal, moment)
    found = []
    for sample in sampled_deals(view, 2, np.random.default_rng(1)):
        states = [redealt(deal, moment, sample)]
        for action in deal.actions[: moment + 1]:
            states.append(states[-1].apply(action))
        found.append((states[0].hands, coach.notes(FinishedDeal(tuple(states)), seat)))
    assert found[0][0] != found[1][0]
    assert found[0][1] == found[1][1] != ()


@pytest.mark.slow
def test_a_hand_that_was_not_all_seen_is_not_judged():
    deal = next(d for seed in range(99) if (d := played(Game.GUANDAN, seed)).last.result.double)
    states = (replace(s, hands=tuple(Hand(h.count) for h in s.hands)) for s in deal.states)
    watched, order = FinishedDeal(tuple(states)), deal.last.result.order
    assert [bool(list(coach.decisions(watched, seat))) for seat in order] == [
        True,
        True,
        False,
        False,
    ]
