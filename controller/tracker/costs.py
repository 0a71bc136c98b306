"""What each departure from plain, legal play costs a hypothesis.

A cost is minus the natural logarithm of a chance, so 2.3 is one in ten and 4.6 one in a hundred.
The values here are only where `make fit` starts. The tracker is given the fitted ones.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, log


@dataclass(frozen=True, slots=True)
class Costs:
    """The fitted parameters of the tracker. A negative cost is a reward.

    The names are the keys of fitted/costs.json.
    """

    # The factor on the role network's costs.
    sensed: float = 1.0
    # Added for taking an arrival as each kind of play.
    lead: float = -0.6
    follow: float = -1.55
    rest_of_play: float = -0.4
    opening: float = -1.5

    # For each card of a legal play but the first. Stray cards seldom happen to make a legal play.
    legal_card: float = -0.6
    # A play was read after the next seat's, or was not laid by the seat where it was seen.
    read_late: float = 2.5
    other_seat: float = 8.0
    # Cards that already lay there were played: together with new cards, or by themselves.
    put_down_earlier: float = 2.0
    played_where_it_lay: float = 3.0
    # The last cards laid are not a legal move yet.
    unfinished: float = 2.5
    # One card of a play went unseen, then each further card, and a whole play.
    hidden_card: float = 4.5
    further_hidden_card: float = 2.0
    unseen_play: float = 7.0
    # A play stands although it is illegal, has no shape, or has a card that cannot be there.
    foul: float = 7.8
    shapeless_foul: float = 10.5
    misread: float = 6.5
    # The cards were dealt again after the hands were scanned.
    scan_wrong: float = 10.5
    # Added to the cost of anything unseen: if a sensor was blind, if a tag is dead, and for each
    # doubling of the cards unseen in this deal, those unseen in a usual deal, and those on the pad.
    while_blind: float = -4.5
    dead_tag: float = -2.0
    unseen_already: float = -0.3
    unseen_as_usual: float = -0.3
    hidden_in_clutter: float = -0.2

    # A press of 不出, or of 出牌 with no new cards, meant nothing.
    pass_ignored: float = 3.0
    empty_press_ignored: float = 1.5
    # 出牌 was for all that lay before the seat, or for cards whose play a correction had undone.
    press_for_all: float = 2.5
    played_again: float = -2.0
    # A play was both typed and laid, and besides that the two disagree.
    named_twice: float = -3.0
    typed_otherwise: float = 2.0

    # Guandan's tricks.
    # Added for every play, so that doubtful cards are sooner taken for a play than ignored.
    guandan_play: float = -0.3
    # Wildcards count as less than their strongest reading.
    weaker_reading: float = 1.5
    bomb_led: float = 1.5
    bomb_partly_read: float = 0.5
    partner_beaten: float = 0.3
    # A single went wholly unseen.
    unseen_single: float = 6.5
    # Several plays were laid at once: with cards left, with none left,
    # and for each doubling of them.
    several_plays: float = 7.5
    claim: float = 2.5
    further_play: float = 0.7
    # Guandan's tribute.
    # For each rank, up to three, by which a tribute is below the ace.
    low_tribute: float = 3.0
    # Play began with no tribute seen, with only one of two seen, or with a return unseen.
    tribute_unseen: float = 1.4
    tribute_half_seen: float = 3.5
    return_unseen: float = 1.2
    # The card returned is one that only a hand with nothing lower may return.
    high_return: float = 7.0
    # A paid card turned up before its receiver, or was later played by an unexpected seat.
    tribute_received: float = -3.0
    tribute_mistaken: float = 2.5
    # The last deal's winner leads, as after an unseen 抗贡, or some other wrong seat leads.
    resisted_unseen: float = 1.5
    other_first_leader: float = 4.5

    # Guandan's end.
    # A seat is out although one of its cards was never seen, and for each doubling of such cards.
    out_unseen: float = 3.5
    more_out_unseen: float = 2.2
    # Added if the record has a result without that seat being out, and if it is also flawless.
    out_although_complete: float = 1.6
    out_although_flawless: float = 0.5
    # Added for each unit of the table's `excess_noise`.
    out_in_noise: float = -0.5
    # A seat is out, and all its missing cards were seen before it, though in no play.
    out_all_seen: float = 1.0
    # Added if a sensor was blind, or the seat led after a gap in the record.
    out_after_gap: float = -2.0
    # The factor on the network's cost that cards seen before the seat were played.
    out_by_cards_seen: float = 0.8
    # The seat went out by spreading its hand,
    # or a card of a play's rank was glimpsed under the play.
    out_by_claim: float = 1.5
    out_by_card_glimpsed: float = -2.0
    # The seat went out by a wholly unseen play, after another seat's last.
    last_play_unseen: float = 2.5
    # A seat that is out went on to show cards, or to press 不出.
    out_yet_showed_cards: float = 5.0
    out_yet_pressed_pass: float = 2.5
    # Factors for a seat that is still in, but passed on low singles or gave up pressing 不出.
    in_yet_let_singles_go: float = 1.8
    in_yet_stopped_pressing: float = 1.0
    # For each play that was recorded after the deal would have ended.
    play_after_end: float = 6.0
    # The players stopped and agreed on the places: the base, for each doubling of a placed hand,
    # and if the next place did not go to the seat that would lead.
    given_up: float = 6.0
    given_up_per_doubling: float = 0.7
    given_up_to_other_seat: float = 2.0

    # Shengji's tricks.
    # A lead is a throw (甩牌), and for each of its cards beyond three.
    throw: float = 1.0
    throw_per_card: float = 0.3
    # Added if it is the whole hand. A claim looks the same, and any hand can follow it.
    throw_of_whole_hand: float = 5.0
    # A throw failed, although no card of it was seen to be taken back.
    throw_cut_unseen: float = 7.5
    # A seat first shows that it lacks the suit led.
    void: float = 0.5
    # For each play that was laid before that of the previous seat, and for each that waits for it.
    out_of_order: float = 1.5
    waiting_for_cards: float = 0.7
    # The next leader is not the first seat to be seen laying cards.
    lead_late: float = 4.0
    # One play stayed on the table when its trick was gathered, and other cards went instead.
    left_behind: float = 12.5
    # The most that closing one trick can cost, however little sense it makes.
    garbled_trick: float = 14.0
    # An unseen card won the trick.
    hidden_winner: float = 1.5
    # Shengji's bids.
    # Trump came from a bid that went unseen, or differs from the bid that was seen.
    bid_unseen: float = 3.0
    bid_overruled: float = 7.0
    # Cards that make a bid were pressed for while 出牌 meant "Bid", and yet were the first lead.
    lead_pressed_as_bid: float = 3.0
    # Added whenever trump is inferred from the play.
    trump_unseen: float = 1.6
    # The first leader is not the expected banker.
    other_banker: float = 8.0
    # The banker pressed to bury cards that were not read as exactly eight.
    kitty_half_read: float = 2.0

    # Shengji's end.
    # The play stopped early: the base, for each doubling of a hand, if no points are left, and if
    # the leader spread its hand.
    stopped_early: float = 4.5
    stopped_per_doubling: float = 1.2
    stopped_with_no_points: float = -1.5
    stopped_by_claim: float = -2.0
    # The remaining points were shared out: with no claim seen, and with a claim.
    rest_divided: float = 1.5
    rest_divided_after_claim: float = 3.0
    # That a given card is the one played unseen: if it is off suit, was glimpsed at that seat, was
    # never read, scores, or has a weak tag. The last is the factor on the network's cost.
    named_off_suit: float = 2.5
    named_glimpsed: float = -2.5
    named_never_read: float = 2.0
    named_scoring: float = -0.7
    named_weak_tag: float = -4.0
    named_read: float = 0.8

    # Whether the deal has ended.
    # It was thrown in, and for each doubling of the cards played beyond `THROWN_IN`.
    thrown_in: float = 4.0
    thrown_in_per_doubling: float = 5.0
    # The play goes on although a shuffle was seen.
    stirred_in_play: float = 3.5
    # The play goes on, for each doubling of a silence.
    # More is added after a shuffle or at a bare table.
    silence: float = 1.5
    silence_after_stirring: float = 2.5
    silence_at_bare_table: float = 0.5

    # The model in `confidence.py` that the likeliest result is wrong: its constant, and then the
    # weight of each sign of doubt.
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
    """Return the cost that any one of several exclusive alternatives is true.

    This equals -log(sum(exp(-cost))). It is computed as a weighted sum of the costs, so that the
    dual numbers of `controller.fitting` keep their gradients through it.
    """
    listed = list(costs)
    if len(listed) == 1:
        return listed[0]
    least = float(min(listed))
    odds = [exp(least - float(cost)) for cost in listed]
    whole = sum(odds)
    shares = [(cost, each / whole) for cost, each in zip(listed, odds, strict=True) if each]
    return sum(share * (cost + log(share)) for cost, share in shares)
