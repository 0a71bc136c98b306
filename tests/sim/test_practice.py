"""Practising in the simulation's window: trying a deal again, one's own groups, the counter."""

from random import Random

import pytest

from controller.rules.cards import PACK
from controller.rules.games import Game
from controller.rules.moves import TrackingMode
from controller.rules.seats import SEATS, Seat
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.window import seat_bots
from controller.ui.views.faces import faces
from display.inputs import Group, PickCard, PushButton, Sort
from harness.bot_deals import score_at
from harness.menus import tap_menu


class Practice:
    """A person who has taken over in a finished deal, some tricks in."""

    def __init__(self, game, *steps):
        self.sim = SimulatedTable(SimulationOptions(seed=1), mode=TrackingMode.TRACKED)
        self.bots, self.station = seat_bots(self.sim, watch=False), self.sim.station
        self.old = score_at(self.station, game, Random(3))
        tap_menu(self.station, "review", *steps, "again")
        self.moment = len(self.deal.actions)

    @property
    def deal(self):
        return self.station.table.deal

    @property
    def groups(self):
        return self.sim.scene.hand.groups

    def give(self, *inputs):
        for each in inputs:
            assert self.sim.scene
            self.station.handle_input(each, self.sim.now)

    def follow_the_hint(self):
        self.give(PushButton("hint"))
        self.sim.wait(0.1)
        self.give(PushButton("play" if self.sim.scene.hand.chosen else "pass"))
        self.sim.wait(1)


@pytest.mark.parametrize("game", Game)
@pytest.mark.slow
def test_a_deal_is_taken_over_in_the_middle_of_a_trick_and_played_to_its_end(game):
    table = Practice(game, *["trick"] * 9, "next")
    old, own = table.old, table.old.actions[table.moment].seat
    assert (table.deal.turn, bool(table.deal.trick)) == (Seat.SOUTH, True)
    for seat, was in zip(SEATS, (own, *own.others), strict=True):
        assert sorted(table.deal.hands[seat].known) == sorted(old.hand(table.moment, was))
    assert {*sum(table.groups, ())} == {*faces(old.hand(table.moment, own), table.deal)}
    while table.station.table.announced is None:
        assert table.sim.now < 900
        table.bots.act()
        if Seat.SOUTH in table.deal.waiting_for:
            table.follow_the_hint()
    assert not table.deal.fouls()


def test_a_group_stays_put_through_sorting_and_play_until_it_is_undone():
    table = Practice(Game.GUANDAN)
    shown = sum(table.groups, ())
    table.give(PickCard(0), PickCard(9), PickCard(14), Group())
    own = shown[0], shown[9], shown[14]
    assert table.groups[0] == own
    table.give(Sort())
    assert (table.groups[0], sum(map(len, table.groups))) == (own, 27)
    table.give(PickCard(1), PushButton("play"))
    table.sim.wait(1)
    assert (table.groups[0], sum(map(len, table.groups))) == (own[::2], 26)
    table.give(PickCard(0), PickCard(1), Group())
    assert own[::2] not in table.groups


def test_a_reminder_gives_way_to_a_hint_and_to_ones_turn():
    table = Practice(Game.GUANDAN)
    table.give(PushButton("play"))
    assert table.sim.scene.prompt.text == "Choose your cards first"
    table.give(PushButton("hint"))
    assert table.sim.scene.prompt.topic == "hint"
    table.follow_the_hint()
    prompts = []

    def press_too_soon():
        if Seat.SOUTH not in table.deal.waiting_for:
            table.give(PushButton("play"))
            prompts.append(table.sim.scene.prompt.text)

    table.sim.on_tick = press_too_soon
    while Seat.SOUTH not in table.deal.waiting_for:
        assert table.sim.now < 60
        table.bots.act()
    table.sim.wait(0.1)
    assert prompts[-1] == "It is not your turn" != table.sim.scene.prompt.text


def test_the_counter_is_off_at_first_and_counts_the_other_hands():
    table = Practice(Game.GUANDAN, "trick", "trick")
    assert table.sim.scene.hand.counter == ()
    tap_menu(table.station, "practice", "counter", "strength", "close")
    counts = dict(table.sim.scene.hand.counter)
    others = [card for seat in SEATS[1:] for card in table.deal.hands[seat].known]
    assert sum(counts.values()) == len(others) < len(PACK) - 27
    assert counts["K"] == sum(card.rank.code == "K" for card in others)
    assert table.bots.strength == "beginner"


def test_no_prompt_speaks_of_pads():
    sim = SimulatedTable(SimulationOptions(seed=1), game=Game.SHENGJI, mode=TrackingMode.TRACKED)
    bots, prompts = seat_bots(sim, watch=False), set()
    sim.on_tick = lambda: prompts.add(sim.scene.prompt.text)
    sim.station.menus.choose("start")
    while not sim.station.table.deal.bid:
        assert sim.now < 300
        bots.act()
    assert "Dealing…" in prompts
    assert not any(" pad" in text or " lay " in text for text in prompts)


def test_a_card_that_is_chosen_for_a_bid_stays_chosen_while_more_are_drawn():
    sim = SimulatedTable(SimulationOptions(seed=1), game=Game.SHENGJI, mode=TrackingMode.TRACKED)
    bots, chosen = seat_bots(sim, watch=False), {}

    def watch_the_hand():
        hand = sim.scene.hand
        shown = sum(hand.groups, ()) if hand else ()
        if len(shown) >= 3 and not chosen:
            sim.station.handle_input(PickCard(1), sim.now)
            chosen[0] = ((shown[1].rank, shown[1].suit),)
        elif chosen:
            chosen[len(shown)] = tuple((shown[n].rank, shown[n].suit) for n in hand.chosen)

    sim.on_tick = watch_the_hand
    sim.station.menus.choose("start")
    while 25 not in chosen:
        assert sim.now < 300
        bots.act()
    assert len(set(chosen.values())) == 1 < len(chosen)
