"""Builds the placements that an arrival's cards may make, alone or with cards lying there."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import inf
from typing import NamedTuple

from controller.rules.cards import contains, minus, same_cards
from controller.rules.seats import SEATS, Seat
from controller.tracker.classifier import ArrivalClassifier, CardUse
from controller.tracker.costs import Costs, cost_of
from controller.tracker.evidence import CardId, Sighting
from controller.tracker.tabletop import Arrival, Stay
from controller.tracker.tricks import Placement

# This many of the most doubtful cards are tried in and out in pairs, and this many one at a time.
DOUBTED_TOGETHER, DOUBTED_ALONE = 3, 8
# The cost from which a choice is too unlikely to try as a matter of course.
UNLIKELY = 7.0
# A card that is left out of a play, and leaves this much sooner, was taken back from it.
TAKEN_BACK_SECONDS = 0.5


class PlacementOption(NamedTuple):
    """A placement, the classifier's slots that it pays, and what it costs besides."""

    placement: Placement
    paid_slots: tuple[int, ...]
    cost: float


class PlacementBuilder:
    """Makes placements. Equal placements are one object, so the parser's caches can share work."""

    def __init__(self, classifier: ArrivalClassifier, costs: Costs) -> None:
        self._classifier, self._costs = classifier, costs
        self._made: dict[object, Placement] = {}

    def of_arrival(
        self, arrival: Arrival, played_ids: frozenset[CardId], opening: bool
    ) -> list[PlacementOption]:
        """Return the placements that an arrival may be, cheapest first.

        They differ in which doubtful cards are left out, and in which seat laid them. `opening`
        says that no trick has been led yet.
        """
        classifier, chances = self._classifier, arrival.laid.seats
        use = CardUse.SHOWN if opening else CardUse.KEPT
        slots = {stay: classifier.card_slot(stay, use) for stay in arrival.stays}
        free = [stay for stay in arrival.stays if stay.card.id not in played_ids]
        gain = {
            s: classifier.slot_costs[slots[s] + 1] - classifier.slot_costs[slots[s]] for s in free
        }
        likely, doubted = {s for s in free if gain[s] > 0}, sorted(free, key=lambda s: abs(gain[s]))
        flips = [(), *combinations(doubted[:DOUBTED_ALONE], 1)]
        flips += [*combinations(doubted[:DOUBTED_TOGETHER], 2), tuple(set(free) - likely)]
        seats = [(seat, cost_of(chances[seat] / max(chances))) for seat in SEATS]
        options = []
        for kept in dict.fromkeys(frozenset(likely.symmetric_difference(each)) for each in flips):
            paid_slots = tuple(slot + (stay not in kept) for stay, slot in slots.items())
            stays = [stay for stay in free if stay in kept]
            for seat, cost in seats if stays else ():
                if cost < UNLIKELY or (kept == likely and seat is not arrival.seat.partner):
                    placement = self.placement(seat, stays, _lifted(stays, free))
                    options.append(
                        PlacementOption(placement, paid_slots, min(cost, self._costs.other_seat))
                    )
        return sorted(
            options, key=lambda option: option.cost + classifier.cost_of_slots(option.paid_slots)
        )

    def put_down(self, seat: Seat, before: Arrival, played_ids: frozenset[CardId]) -> list[Stay]:
        """Return unplayed cards that lately lay before `seat`, and may be played where they lie."""
        classifier, found = self._classifier, dict[CardId, Stay]()
        for arrival in classifier.tabletop.arrivals[: before.number]:
            if arrival.seat is seat and (arrival.gone_at or inf) > before.at - 5:
                found |= {s.card.id: s for s in arrival.stays if (s.left_at or inf) > before.at - 5}
        taken = played_ids.union(card.id for card in before.laid.cards)
        stays = (stay for stay in found.values() if stay.card.id not in taken)
        return [
            s
            for s in stays
            if classifier.cost_of_slots(self.played_later_slots([s])) < UNLIKELY / 2
        ]

    def played_later_slots(self, stays: Iterable[Stay]) -> tuple[int, ...]:
        """Return the slots to pay for playing these cards where they already lay."""
        return tuple(self._classifier.card_slot(stay, CardUse.PLAYED_LATER) for stay in stays)

    def placement(
        self, seat: Seat, stays: Sequence[Stay], lifted: Sequence[Stay] = (), pressed: bool = False
    ) -> Placement:
        """Return the placement of these cards by `seat`, from which `lifted` were taken back."""
        last = max((stay.arrival for stay in stays), key=lambda arrival: arrival.number)
        pressed = pressed or last.pressed
        if (made := self._made.get(key := (seat, *stays, pressed, *lifted))) is None:
            made = self._made[key] = Placement(
                seat,
                last.at,
                tuple(stay.card for stay in stays),
                tuple(dict.fromkeys(stay.arrival.number for stay in stays)),
                last.at,
                tuple(stay.card for stay in lifted),
                public=pressed or last.laid.face_up,
                pressed=pressed,
                typed=last.typed,
                after_blindness=last.blind_for > 0,
                clutter=last.lying[seat],
            )
        return made

    def press(self, seat: Seat, at: float) -> Placement:
        """Return the placement that stands for a press with no cards."""
        return self._made.setdefault((seat, at), Placement(seat, at, until=at))

    def joined(self, first: Placement, second: Placement) -> Placement:
        """Return two placements of one seat as one. If either was typed, both are the same play."""
        if (made := self._made.get(key := (first, second))) is None:
            read, typed = (second, first) if first.typed else (first, second)
            made = self._made[key] = Placement(
                first.seat,
                first.at,
                _with_typed_cards(read, typed) if typed.typed else first.cards + second.cards,
                first.arrivals + second.arrivals,
                second.until,
                first.lifted + second.lifted,
                public=second.public or first.typed,
                pressed=second.pressed or first.typed,
                after_blindness=first.after_blindness,
                clutter=first.clutter,
            )
        return made


def _lifted(kept: Sequence[Stay], free: Sequence[Stay]) -> list[Stay]:
    """Return the cards that were left out of a play, and were taken away before the rest of it."""
    stayed = min(stay.left_at or inf for stay in kept) - TAKEN_BACK_SECONDS
    return [stay for stay in free if stay not in kept and (stay.left_at or inf) < stayed]


def _with_typed_cards(read: Placement, typed: Placement) -> tuple[Sighting, ...]:
    """Return the cards that were read, with any more that were typed for the same play.

    What was read outranks what was typed, so typing can only add cards.
    """
    seen, named = read.namings[0][0], typed.namings[0][0]
    if same_cards(seen, named) or not contains(named, seen):
        return read.cards
    missed, cards = list(minus(named, seen)), list(read.cards)
    for card in typed.cards:
        if card.faces[0].card in missed:
            missed.remove(card.faces[0].card)
            cards.append(card)
    return tuple(cards)
