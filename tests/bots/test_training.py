"""Self-play follows the real rules, and shows the network what a hint would. It needs no torch."""

from dataclasses import replace

import numpy as np
import pytest

from controller.bots.guandan import belief_features as guandan_beliefs
from controller.bots.guandan import hints as guandan_hints
from controller.bots.guandan.features import candidate_shapes, options_at
from controller.bots.guandan.shapes import PASS, SHAPES, cards_in
from controller.bots.network import trained
from controller.bots.shengji import belief_features as shengji_beliefs
from controller.bots.shengji import hints as shengji_hints
from controller.bots.shengji.candidates import candidates
from controller.bots.shengji.features import Decisions
from controller.bots.shengji.layout import SUITS
from controller.bots.training import guandan, hidden_cards, shengji
from controller.bots.view import seat_view
from controller.rules.cards import LEVELS, Suit
from controller.rules.deal import Stage, apply_all
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.guandan.options import GuandanRules
from controller.rules.hands import Hand
from controller.rules.moves import Bury, NameTrump, Pass, Play, TrackingMode
from controller.rules.seats import SEATS, Seat, Team
from controller.rules.shengji.deal import ShengjiTerms
from controller.rules.shengji.options import ShengjiRules

FIRST = np.array([0])


def assert_alike(one, other):
    np.testing.assert_allclose(one.context, other.context, atol=1e-5)
    np.testing.assert_allclose(one.options, other.options, atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_guandan_self_play_keeps_step_with_the_referee(seed):
    rng, level = np.random.default_rng(seed), LEVELS[4 * seed]
    batch = hidden_cards.GuandanWithSignals(level, 1, rng)
    deal = GuandanTerms(GuandanRules(), level, Seat.SOUTH).open(TrackingMode.WATCHED)
    deal = replace(deal, hands=tuple(Hand.of(cards_in(grid, level)) for grid in batch.hands[0]))
    while len(batch.unfinished):
        seat = deal.turn
        assert batch.turn[0] == seat
        options = options_at(batch, FIRST, candidate_shapes(batch, FIRST))
        view = seat_view(deal, seat, deal.hands[seat].known)
        seen = guandan_hints.batch_of(view.deal, seat, view.hand)
        assert_alike(
            options.choices, options_at(seen, FIRST, candidate_shapes(seen, FIRST)).choices
        )
        assert_alike(*(guandan_beliefs.belief_input(b, FIRST).as_choices for b in (batch, seen)))
        row = rng.integers(len(options.shapes))
        shape, cards = options.shapes[row], cards_in(options.taken[row], level)
        deal = deal.apply(Pass(seat) if shape == PASS else Play(seat, cards, SHAPES[shape].reading))
        batch.play(FIRST, np.array([shape]))
    assert (batch.rewards(guandan.REWARDS)[0] > 0) == (
        deal.result.order[0].team is Team.SOUTH_NORTH
    )


@pytest.mark.parametrize(("seed", "trump"), [(0, Suit.SPADES), (1, Suit.SPADES), (2, None)])
def test_shengji_self_play_keeps_step_with_the_referee(seed, trump):
    rng, level = np.random.default_rng(seed), LEVELS[4 * seed]
    position = shengji.ShengjiSelfPlay(level, trump, rng)

    def cards_of(counts):
        return sum((position.layout.cards(counts, suit) for suit in range(len(SUITS))), ())

    while position.to_bury:
        position.make(candidates(position)[0])
    deal = ShengjiTerms(ShengjiRules(), level, Seat.SOUTH, Seat.SOUTH).open(TrackingMode.WATCHED)
    deal = apply_all(deal, [NameTrump(trump, Seat.SOUTH), Bury(cards_of(position.buried))])
    deal = replace(deal, hands=tuple(Hand.of(cards_of(hand)) for hand in position.hands))
    while deal.stage is not Stage.OVER:
        seat, found = SEATS[position.turn], candidates(position)
        assert all(deal.apply(Play(seat, c)).stage in (Stage.PLAY, Stage.OVER) for c in found)
        view = seat_view(deal, seat, deal.hands[seat].known)
        seen = shengji_hints.position_of(view.deal, seat, view.hand)
        assert_alike(*(Decisions([p]).choices([candidates(p)]) for p in (position, seen)))
        assert_alike(*(shengji_beliefs.belief_input(p, 0).as_choices for p in (position, seen)))
        cards = found[rng.integers(len(found))]
        deal = deal.apply(Play(seat, cards))
        position.make(cards)
    assert position.points == deal.result.total


@pytest.mark.parametrize("moments_of", [hidden_cards.guandan_moments, hidden_cards.shengji_moments])
def test_the_true_cards_of_a_moment_are_among_those_that_it_allows(moments_of):
    moments = moments_of(10, np.random.default_rng(0))
    assert len(moments.held) > 30
    assert np.take_along_axis(moments.allowed, moments.held[..., None], axis=3).all()


class ShippedPlayer:
    """Stands in for the learner, and takes the option that a shipped network scores highest."""

    def __init__(self, name):
        self.rng, self._network = np.random.default_rng(0), trained(name)

    def choose(self, deals, seats, choices, seen):
        assert len(deals) == len(seats) == len(choices.sizes) == len(seen.parts)
        scores = np.split(self._network.scores(choices), choices.starts[1:])
        return np.array([each.argmax() for each in scores])


@pytest.mark.parametrize(
    ("name", "game"), [("guandan", guandan), ("guandan-ace", guandan), ("shengji", shengji)]
)
def test_the_shipped_weights_play_every_deal_of_a_round_to_a_reward(name, game):
    rewards = game.play_deals(ShippedPlayer(name), 7)
    assert (len(rewards), rewards.all()) == (7, True)
