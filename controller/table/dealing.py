"""Counts cards into the hands as they are scanned, in the tracked mode.

The tracker starts only when dealing has ended, so until then `DealRecorder` sends the evidence to
`take`. A card is scanned on its owner's pad, or on one dealing pad in the order of the draw.
"""

from dataclasses import replace
from itertools import pairwise
from math import inf

from controller.rules.cards import contains
from controller.rules.deal import Deal, Stage
from controller.rules.moves import Bid, Draw, EndDealing
from controller.rules.refusals import Refusal
from controller.rules.seats import SEATS, Seat
from controller.table.match import Match
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.evidence import (
    CardId,
    Dealt,
    Evidence,
    Laid,
    Left,
    Pressed,
    ShuffleSeen,
    Sighting,
)
from controller.tracker.pressing import LATE_SECONDS
from controller.tracker.steps import Step

# Scanning is given up after this many seconds with no card.
DEALING_PAUSE = 10.0
# A play ends the scanning once the hands are this full, or half full after a lull.
NEARLY_DEALT, HALF_DEALT = 0.8, 0.5
# A lull is a gap of this many seconds, with at most this many plays mistaken for scans since.
DEALING_LULL, UNSCANNED_PLAYS = 2.5, 5
# A card that has been off the pads for this many seconds has been in a hand.
BACK_IN_HAND = 1.0
# No card is counted for this long after a shuffle was seen.
CALM_SECONDS = 3.0
# A card that lies on a pad this long, while later cards come and go, may be a bid (亮主).
BID_SECONDS = 2.5


def next_to_draw(deal: Deal) -> Seat:
    """Return the seat that draws the next card, going round from the first to draw."""
    return SEATS[(deal.turn + sum(hand.count for hand in deal.hands)) % 4]


def seats_in_doubt(deal: Deal, by_turn: bool) -> tuple[Seat, ...]:
    """Return the seats whose scanned cards cannot be trusted, when dealing ends with wrong counts.

    On a dealing pad (`by_turn`) that is every seat, since one missed card shifts all the later
    cards. Otherwise it is each seat with too many cards, since any of them may be the wrong one.
    """
    return tuple(seat for seat in SEATS if by_turn or deal.hands[seat].count > deal.hand_size)


def take(keeper: Scorekeeper, evidence: Evidence) -> None:
    """Take evidence during the dealing: count a card, log a bid, or start again after a shuffle."""
    match, deal = keeper.match, keeper.deal
    assert match
    assert deal
    if isinstance(evidence, ShuffleSeen) and match.steps:
        _start_again(keeper, evidence)
    if any(_is_recent_shuffle(each, evidence.at) for each in keeper.evidence):
        return
    if isinstance(evidence, Dealt) and evidence.card.id not in _holders(match):
        _draw(keeper, next_to_draw(deal), evidence.card)
    elif isinstance(evidence, Pressed) and not evidence.declines:
        laid = (each for each in reversed(keeper.evidence) if isinstance(each, Laid))
        last = next((each for each in laid if evidence.seat in (None, each.seat)), None)
        if last and evidence.at - last.at < LATE_SECONDS:
            _bid(keeper, deal, last)
    elif isinstance(evidence, Laid) and all(_from_hand(keeper, evidence)):
        _bid(keeper, deal, evidence)
    elif isinstance(evidence, Laid):
        for lying in _left_lying(keeper, evidence) if deal.takes_bids else ():
            _bid(keeper, deal, lying)
        for card in evidence.cards:
            _draw(keeper, evidence.seat, card)


def _left_lying(keeper: Scorekeeper, latest: Laid) -> list[Laid]:
    """Return the drawn cards that stayed on a pad while later ones came and went, as a bid does."""
    lying: dict[CardId, Laid] = {}
    passed_at = dict.fromkeys(SEATS, -inf)
    for each in keeper.evidence:
        if isinstance(each, Laid):
            lying |= {card.id: replace(each, cards=(card,)) for card in each.cards}
        for card_id in each.ids if isinstance(each, Left) else ():
            if gone := lying.pop(card_id, None):
                passed_at[gone.seat] = max(passed_at[gone.seat], gone.at)
    assert keeper.match
    bid = {i for step in keeper.match.steps if isinstance(step.move, Bid) for i in step.card_ids}
    stayed = (laid for card_id, laid in lying.items() if card_id not in bid)
    return [e for e in stayed if e.at < passed_at[e.seat] and latest.at - e.at > BID_SECONDS]


def end_after_pause(keeper: Scorekeeper) -> None:
    """Give up scanning if no card has come for a while.

    Play goes on, and the hands in doubt are taken as unknown. If the seats' own pads have counted
    less than half of the cards, that was only a shuffle, and the dealing starts again.
    """
    deal = keeper.deal
    begun = deal and any(hand.count for hand in deal.hands)
    if not (deal and begun and keeper.now - _last_scan(keeper) > DEALING_PAUSE):
        return
    if _share_dealt(deal) >= HALF_DEALT or keeper.config.dealing_pad:
        end(keeper)
    else:
        _start_again(keeper)


def _start_again(keeper: Scorekeeper, *evidence: Evidence) -> None:
    """Begin the same deal again with empty hands, since what was counted was only a shuffle."""
    assert keeper.match
    assert keeper.match.deal_log
    keeper.start_deal(keeper.match.deal_log.start.terms, automatic=True, evidence=evidence)


def _share_dealt(deal: Deal) -> float:
    """Return how full the hands are, from 0 to 1. A pack shuffled on one pad fills one hand."""
    counted = sum(min(hand.count, deal.hand_size) for hand in deal.hands)
    return counted / (len(SEATS) * deal.hand_size)


def is_first_play(keeper: Scorekeeper, evidence: Evidence) -> bool:
    """Say whether this evidence shows that play has begun, although some cards were never scanned.

    Cards must come out of a hand and make no bid. The hands must be nearly full, or half full after
    a lull in the scanning.
    """
    deal = keeper.deal
    if not (deal and isinstance(evidence, Laid)):
        return False
    # The first plays may be of cards that were never scanned, and so pass for scans.
    times = [each.at for each in (*keeper.evidence, evidence) if isinstance(each, Laid | Dealt)]
    lull = any(b - a > DEALING_LULL for a, b in pairwise(times[-UNSCANNED_PLAYS - 2 :]))
    enough = _share_dealt(deal) >= (HALF_DEALT if lull else NEARLY_DEALT)
    return enough and any(_from_hand(keeper, evidence)) and not _bids(deal, evidence)


def end(keeper: Scorekeeper) -> None:
    """Log the end of the dealing, with the seats whose scanned cards are in doubt."""
    assert keeper.deal
    doubted = seats_in_doubt(keeper.deal, keeper.config.dealing_pad)
    keeper.commit(Step(EndDealing(doubted)), automatic=True)


def _last_scan(keeper: Scorekeeper) -> float:
    """Return the time of the latest scan, or the present time if there has been none."""
    scans = (e.at for e in reversed(keeper.evidence) if isinstance(e, Laid | Dealt))
    return next(scans, keeper.now)


def _is_recent_shuffle(evidence: Evidence, now: float) -> bool:
    return isinstance(evidence, ShuffleSeen) and now - evidence.at < CALM_SECONDS


def _holders(match: Match) -> dict[CardId, Seat]:
    """Return the seat that holds each physical card that has been dealt."""
    draws = ((step.card_ids, step.move) for step in match.steps)
    return {
        card_id: move.seat for seen, move in draws if isinstance(move, Draw) for card_id in seen
    }


def _draw(keeper: Scorekeeper, seat: Seat, card: Sighting) -> None:
    """Log that a seat drew a card. If another seat had it, it was misdealt and is handed on."""
    match, deal = keeper.match, keeper.deal
    if match and deal and deal.stage is Stage.DEALING and card.faces:
        holder = _holders(match).get(card.id)
        if holder is not seat:
            keeper.commit(Step(Draw(seat, card.faces[0].card, holder), (card.id,)), automatic=True)


def _from_hand(keeper: Scorekeeper, laid: Laid) -> list[bool]:
    """Say for each laid card whether it came out of the seat's hand, and is not being scanned."""
    assert keeper.match
    holders, card_ids = _holders(keeper.match), {card.id for card in laid.cards}
    lifts = (e.at for e in keeper.evidence if isinstance(e, Left) and card_ids.intersection(e.ids))
    in_hand = laid.at - max(lifts, default=laid.at) > BACK_IN_HAND
    return [
        keeper.config.dealing_pad or (in_hand and holders.get(m) is laid.seat) for m in card_ids
    ]


def _bids(deal: Deal, laid: Laid) -> list[Bid]:
    """Return the bid that these cards make, as a list of one or none.

    A single card may count as a pair, to strengthen the seat's own bid (加固).
    """
    seat, cards = laid.seat, tuple(card.faces[0].card for card in laid.cards if card.faces)
    tried = (Bid(seat, cards), Bid(seat, cards * 2)) if deal.takes_bids and cards else ()
    held = (bid for bid in tried if contains(deal.hands[seat].known, bid.cards))
    return [bid for bid in held if not isinstance(deal.apply(bid), Refusal)][:1]


def _bid(keeper: Scorekeeper, deal: Deal, laid: Laid) -> None:
    for bid in _bids(deal, laid):
        keeper.commit(Step(bid, tuple(card.id for card in laid.cards)), automatic=True)
