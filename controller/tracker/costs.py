"""What each departure from plain, legal play costs a hypothesis.

A cost is minus the natural logarithm of a chance, so 2.3 is one in ten and 4.6 one in a hundred.
The values here are only where `make fit` starts. The tracker is given the fitted ones.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, log


@dataclass(frozen=True, slots=True)
class Costs:
    # What the role network's costs are multiplied by, and what each kind of play costs besides.
    sensed: float = 1.0
    lead: float = -0.6
    follow: float = -1.55
    rest_of_play: float = -0.4
    opening: float = -1.5

    # Cards that are a play.
    # Cards that are put down seldom happen to be a legal play. This is for each but the first.
    legal_card: float = -0.6
    read_late: float = 2.5
    other_seat: float = 8.0
    put_down_earlier: float = 2.0
    played_where_it_lay: float = 3.0
    unfinished: float = 2.5
    hidden_card: float = 4.5
    further_hidden_card: float = 2.0
    unseen_play: float = 7.0
    foul: float = 7.8
    shapeless_foul: float = 10.5
    misread: float = 6.5
    scan_wrong: float = 10.5
    # These are added to the cost of something unseen: if a sensor was blind, if a tag is dead, and
    # for each doubling of the cards unseen in this deal, in a usual one, and of those on its pad.
    while_blind: float = -4.5
    dead_tag: float = -2.0
    unseen_already: float = -0.3
    unseen_as_usual: float = -0.3
    hidden_in_clutter: float = -0.2

    # Presses and typing.
    pass_ignored: float = 3.0
    empty_press_ignored: float = 1.5
    press_for_all: float = 2.5
    played_again: float = -2.0
    named_twice: float = -3.0
    typed_otherwise: float = 2.0

    # Guandan's tricks and tribute.
    # Added for every play, so that doubtful cards are sooner taken for one than ignored.
    guandan_play: float = -0.3
    weaker_reading: float = 1.5
    bomb_led: float = 1.5
    bomb_partly_read: float = 0.5
    partner_beaten: float = 0.3
    unseen_single: float = 6.5
    several_plays: float = 7.5
    claim: float = 2.5
    further_play: float = 0.7
    low_tribute: float = 3.0
    tribute_unseen: float = 1.4
    tribute_half_seen: float = 3.5
    return_unseen: float = 1.2
    high_return: float = 7.0
    tribute_received: float = -3.0
    tribute_mistaken: float = 2.5
    resisted_unseen: float = 1.5
    other_first_leader: float = 4.5

    # Guandan's end. A seat is out although the count is short: by one, and by each doubling.
    out_unseen: float = 3.5
    more_out_unseen: float = 2.2
    out_although_complete: float = 1.6
    out_although_flawless: float = 0.5
    out_in_noise: float = -0.5
    out_all_seen: float = 1.0
    out_after_gap: float = -2.0
    out_by_cards_seen: float = 0.8
    out_by_claim: float = 1.5
    out_by_card_glimpsed: float = -2.0
    last_play_unseen: float = 2.5
    out_yet_showed_cards: float = 5.0
    out_yet_pressed_pass: float = 2.5
    in_yet_let_singles_go: float = 1.8
    in_yet_stopped_pressing: float = 1.0
    play_after_end: float = 6.0
    given_up: float = 6.0
    given_up_per_doubling: float = 0.7
    given_up_to_other_seat: float = 2.0

    # Shengji's tricks and bids.
    throw: float = 1.0
    throw_per_card: float = 0.3
    # A claim looks the same, and any hand can follow it.
    throw_of_whole_hand: float = 5.0
    throw_cut_unseen: float = 7.5
    void: float = 0.5
    out_of_order: float = 1.5
    waiting_for_cards: float = 0.7
    lead_late: float = 4.0
    left_behind: float = 12.5
    garbled_trick: float = 14.0
    hidden_winner: float = 1.5
    bid_unseen: float = 3.0
    bid_overruled: float = 7.0
    trump_unseen: float = 1.6
    other_banker: float = 8.0
    kitty_half_read: float = 2.0

    # Shengji's end: the play stopped early, and who takes the rest.
    stopped_early: float = 4.5
    stopped_per_doubling: float = 1.2
    stopped_with_no_points: float = -1.5
    stopped_by_claim: float = -2.0
    rest_divided: float = 1.5
    rest_divided_after_claim: float = 3.0
    # Naming a card that was played unseen.
    named_off_suit: float = 2.5
    named_glimpsed: float = -2.5
    named_never_read: float = 2.0
    named_scoring: float = -0.7
    named_weak_tag: float = -4.0
    named_read: float = 0.8

    # Whether the deal has ended. In play, each doubling of a silence costs something.
    thrown_in: float = 4.0
    thrown_in_per_doubling: float = 5.0
    stirred_in_play: float = 3.5
    silence: float = 1.5
    silence_after_stirring: float = 2.5
    silence_at_bare_table: float = 0.5

    # That the likeliest result is wrong. The terms after the first are for each unit of a sign of
    # doubt, as `confidence.py` measures them.
    wrong: float = 2.0
    wrong_per_margin: float = 0.7
    wrong_per_margin_unseen: float = 0.0
    wrong_in_turn: float = 0.0
    wrong_per_doubt: float = -0.2
    wrong_per_disagreement: float = -0.3
    wrong_if_lost: float = -4.0
    wrong_per_gap: float = -0.4
    wrong_per_foul: float = -0.7
    wrong_per_spare: float = -0.3
    wrong_per_strain: float = -0.35
    wrong_if_flawless_in_noise: float = -0.3


def cost_of(chance: float) -> float:
    """Return the cost of a chance. No sensor is believed beyond one in ten thousand."""
    return -log(min(max(chance, 0.0001), 1))


def either(costs: Iterable[float]) -> float:
    """Return the cost of any of several exclusive things.

    It is a weighted sum of the costs, so that fitting can follow each one through it.
    """
    listed = list(costs)
    if len(listed) == 1:
        return listed[0]
    least = float(min(listed))
    odds = [exp(least - float(cost)) for cost in listed]
    whole = sum(odds)
    shares = [(cost, each / whole) for cost, each in zip(listed, odds, strict=True) if each]
    return sum(share * (cost + log(share)) for cost, share in shares)
