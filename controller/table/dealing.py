"""Counting cards into the hands as they pass over a pad."""

from controller.rules.deal import Deal
from controller.rules.moves import Draw
from controller.rules.seats import SEATS, Seat
from controller.table.events import DEALING_ZONE, Mark
from controller.table.log import Step
from controller.table.match import Match
from controller.table.reading import Zones


def next_to_draw(deal: Deal) -> Seat:
    return SEATS[(deal.turn + sum(hand.count for hand in deal.hands)) % 4]


def holders(match: Match) -> dict[Mark, Seat]:
    draws = ((step.marks, step.move) for step in match.steps)
    return {mark: move.seat for seen, move in draws if isinstance(move, Draw) for mark in seen}


def next_draw(match: Match, zone: int, zones: Zones) -> Step | None:
    """The first card in a zone that is not yet counted for the seat that it goes to."""
    dealt, laid = holders(match), zones[zone]
    by_turn = zone == DEALING_ZONE
    seat = next_to_draw(match.states[-1]) if by_turn else SEATS[zone]
    for sighting in laid.new:
        holder = dealt.get(sighting.mark)
        # A dealt card that has moved to another seat's pad was handed on to its rightful owner.
        moved = holder is not None and not zones.still_lying(holder, (sighting.mark,))
        if sighting.sure and (holder is None or (moved and laid.settled and not by_turn)):
            return Step(Draw(seat, sighting.card, taken_from=holder), (sighting.mark,))
    return None


def in_doubt(deal: Deal, by_turn: bool) -> tuple[Seat, ...]:
    """Whose known cards cannot be trusted when dealing ends with wrong counts.

    One card missed on a dealing pad shifts all the later ones, and a card too many in one hand
    may be any of them.
    """
    return tuple(seat for seat in SEATS if by_turn or deal.hands[seat].count > deal.hand_size)
