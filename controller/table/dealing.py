"""Counting cards into the hands as they pass over a pad, where the hands are scanned."""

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

# Scanning is given up after a pause, or at a play once this share is dealt.
DEALING_PAUSE, NEARLY_DEALT = 10.0, 0.8
DEALING_LULL, HALF_DEALT, UNSCANNED_PLAYS = 2.5, 0.5, 5
# A card that has been off the pads for so long has been in a hand.
BACK_IN_HAND = 1.0
# Nothing is counted for so long after the cards were stirred.
CALM_SECONDS = 3.0
BID_SECONDS = 2.5


def next_to_draw(deal: Deal) -> Seat:
    return SEATS[(deal.turn + sum(hand.count for hand in deal.hands)) % 4]


def seats_in_doubt(deal: Deal, by_turn: bool) -> tuple[Seat, ...]:
    """Whose known cards cannot be trusted when dealing ends with wrong counts.

    One card missed on a dealing pad shifts all the later ones, and a card too many in one hand
    may be any of them.
    """
    return tuple(seat for seat in SEATS if by_turn or deal.hands[seat].count > deal.hand_size)


def take(keeper: Scorekeeper, evidence: Evidence) -> None:
    """Count dealt cards, and take a bid that is shown meanwhile. A shuffle starts it all again."""
    match, deal = keeper.match, keeper.deal
    assert match
    assert deal
    if isinstance(evidence, ShuffleSeen) and match.steps:
        _start_again(keeper, evidence)
    if any(_stirs(each, evidence.at) for each in keeper.evidence):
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
    """No card has been scanned for a while, so play goes on with the hands in doubt unknown."""
    deal = keeper.deal
    begun = deal and any(hand.count for hand in deal.hands)
    if not (deal and begun and keeper.now - _last_scan(keeper) > DEALING_PAUSE):
        return
    if _share_dealt(deal) >= HALF_DEALT or keeper.config.dealing_pad:
        end(keeper)
    else:
        _start_again(keeper)


def _start_again(keeper: Scorekeeper, *evidence: Evidence) -> None:
    """What has been counted was only a shuffle."""
    assert keeper.match
    assert keeper.match.deal_log
    keeper.start_deal(keeper.match.deal_log.start.terms, automatic=True, evidence=evidence)


def _share_dealt(deal: Deal) -> float:
    """Return how full the hands are. A pack that is shuffled on one pad fills only one."""
    counted = sum(min(hand.count, deal.hand_size) for hand in deal.hands)
    return counted / (len(SEATS) * deal.hand_size)


def is_first_play(keeper: Scorekeeper, evidence: Evidence) -> bool:
    """Whether cards come out of a hand that is not yet full, so that some were never scanned.

    The hands must be all but full, or half full after a lull in the scanning.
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
    assert keeper.deal
    doubted = seats_in_doubt(keeper.deal, keeper.config.dealing_pad)
    keeper.commit(Step(EndDealing(doubted)), automatic=True)


def _last_scan(keeper: Scorekeeper) -> float:
    scans = (e.at for e in reversed(keeper.evidence) if isinstance(e, Laid | Dealt))
    return next(scans, keeper.now)


def _stirs(evidence: Evidence, now: float) -> bool:
    return isinstance(evidence, ShuffleSeen) and now - evidence.at < CALM_SECONDS


def _holders(match: Match) -> dict[CardId, Seat]:
    draws = ((step.card_ids, step.move) for step in match.steps)
    return {
        card_id: move.seat for seen, move in draws if isinstance(move, Draw) for card_id in seen
    }


def _draw(keeper: Scorekeeper, seat: Seat, card: Sighting) -> None:
    """A dealt card that turns up on another seat's pad was handed on to its rightful owner."""
    match, deal = keeper.match, keeper.deal
    if match and deal and deal.stage is Stage.DEALING and card.faces:
        holder = _holders(match).get(card.id)
        if holder is not seat:
            keeper.commit(Step(Draw(seat, card.faces[0].card, holder), (card.id,)), automatic=True)


def _from_hand(keeper: Scorekeeper, laid: Laid) -> list[bool]:
    """For each card, whether the seat had it in its hand, and is not scanning it now."""
    assert keeper.match
    holders, card_ids = _holders(keeper.match), {card.id for card in laid.cards}
    lifts = (e.at for e in keeper.evidence if isinstance(e, Left) and card_ids.intersection(e.ids))
    in_hand = laid.at - max(lifts, default=laid.at) > BACK_IN_HAND
    return [
        keeper.config.dealing_pad or (in_hand and holders.get(m) is laid.seat) for m in card_ids
    ]


def _bids(deal: Deal, laid: Laid) -> list[Bid]:
    """The bid that these cards make, if any. One card may be the twin of the seat's own (加固)."""
    seat, cards = laid.seat, tuple(card.faces[0].card for card in laid.cards if card.faces)
    tried = (Bid(seat, cards), Bid(seat, cards * 2)) if deal.takes_bids and cards else ()
    held = (bid for bid in tried if contains(deal.hands[seat].known, bid.cards))
    return [bid for bid in held if not isinstance(deal.apply(bid), Refusal)][:1]


def _bid(keeper: Scorekeeper, deal: Deal, laid: Laid) -> None:
    for bid in _bids(deal, laid):
        keeper.commit(Step(bid, tuple(card.id for card in laid.cards)), automatic=True)
