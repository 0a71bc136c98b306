"""Keeps the role network's view of each arrival up to date, as costs that hypotheses pay.

The network changes its mind with hindsight. So a hypothesis holds the indices ("slots") of the
costs that it pays, and is costed again without being built again.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import takewhile
from math import log
from typing import NamedTuple

import numpy as np

from controller.tracker.evidence import LIKELY
from controller.tracker.features import TrickContext, describe
from controller.tracker.roles import PLAYING, CardRole, Floats, Role, RoleNetwork
from controller.tracker.tabletop import Arrival, Stay, Tabletop

# This many of the latest arrivals are classified again at each piece of evidence.
RECENT = 8
# If nothing else happens, they are also classified again after each of these delays.
REVIEW_SECONDS = (1.0, 3.0, 6.0, 12.0, 20.0, 30.0, 45.0, 60.0, 120.0, 300.0)
LEAST_CHANCE = 0.0001
# The weight left to the network's view where it contradicts a press of 出牌, and of 不出.
PRESSED, DISOWNED = 0.03, 0.01
# Added to the chance of each kind of play for cards that were pressed for, so the rules choose.
ANY_PLAY = 0.1
# The chance that cards which were pressed for, and have since left, were taken back.
TAKEN_BACK = 0.02
# The odds of a play may be at most this many times the camera's odds that a card is new.
BEYOND_CAMERA = 6
# The roles after which an arrival's cards can still be played.
_LEAVE_CARDS_IN_HAND = [Role.NON_PLAY, Role.OPENING]


class Interpretation(IntEnum):
    """What a hypothesis may take an arrival for. The first five match the `Role` of that name."""

    NON_PLAY = 0
    LEAD = 1
    FOLLOW = 2
    REST = 3
    OPENING = 4
    # Cards that are handled before the first lead, after the last play, in the shuffle,
    # and after it.
    BEFORE_PLAY = 5
    AFTER_END = 6
    SHUFFLE = 7
    AFTER_SHUFFLE = 8
    # After the last play, a seat shows about as many cards as it still holds.
    HAND_SHOWN = 9


# How far each `Role` (column) counts for each `Interpretation` (row). The network's mistakes come
# in runs, so a few arrivals that it takes for a shuffle must not end a deal that is far from over.
_COUNTS_FOR = np.array(
    [
        [1, 0, 0, 0, 0, 0.2, 0.1, 0.02],
        [0, 1, 0.03, 0.03, 0.15, 0, 0, 0.1],
        [0, 0.03, 1, 0.03, 0.15, 0, 0, 0.1],
        [0, 0.01, 0.01, 1, 0, 0, 0, 0],
        [0, 0.05, 0.05, 0.05, 1, 0, 0, 0],
        [1, 0, 0, 0, 0.04, 0.3, 1, 0.02],
        [0.3, 0.01, 0.01, 0.01, 0.01, 1, 0.02, 0],
        [0, 0, 0, 0, 0, 0, 1, 1],
        [0.3, 0.03, 0.03, 0.03, 0.3, 0.3, 1, 1],
        [0.5, 0.4, 0.4, 0.4, 0.4, 1, 0.02, 0],
    ],
    np.float32,
)


class CardUse(IntEnum):
    """What a hypothesis may do with one card of an arrival."""

    # The card is part of the arrival's play, or it is not.
    KEPT = 0
    LEFT_OUT = 1
    # The card was only put down at first, and was later played where it lay.
    PLAYED_LATER = 2
    # The card is part of the arrival's bid or tribute, or it is not.
    SHOWN = 3
    NOT_SHOWN = 4


class Classification(NamedTuple):
    """The chance of each `Role` for an arrival, and of each `CardRole` for each of its cards."""

    roles: Floats
    card_roles: Floats

    @property
    def playing(self) -> float:
        """The chance that the arrival is a play, a bid or tribute."""
        return float(self.roles[PLAYING[0] : PLAYING[-1] + 1].sum())

    @property
    def after_shuffle(self) -> float:
        """The chance that the arrival belongs to the shuffle or to the next deal."""
        return float(self.roles[Role.SHUFFLE] + self.roles[Role.NEXT_DEAL])


class ArrivalClassifier:
    """Classifies a deal's arrivals with the role network, and keeps the resulting costs.

    Each `Interpretation` of an arrival, and each `CardUse` of a card, has a slot in `slot_costs`.
    """

    def __init__(self, tabletop: Tabletop, network: RoleNetwork, context: TrickContext) -> None:
        self.tabletop, self._network, self.context = tabletop, network, context
        self.slot_costs: list[float] = []
        self.classifications: list[Classification] = []
        self._first_slots = [0]
        # Each arrival's classification before `_played_once` adjusts it.
        self._unlinked: dict[Arrival, Classification] = {}
        self._in_deal: set[Arrival] = set()

    def slots(self, arrival: Arrival) -> range:
        """Return all the slots of an arrival and of its cards."""
        return range(*self._first_slots[arrival.number : arrival.number + 2])

    def slot(self, arrival: Arrival, choice: Interpretation) -> int:
        """Return the slot that a hypothesis pays for taking an arrival as `choice`."""
        return self._first_slots[arrival.number] + choice

    def card_slot(self, stay: Stay, use: CardUse) -> int:
        """Return the slot that a hypothesis pays for making this use of a card."""
        place = stay.arrival.stays.index(stay)
        return (
            self._first_slots[stay.arrival.number]
            + len(Interpretation)
            + len(CardUse) * place
            + use
        )

    def cost_of_slots(self, slots: Iterable[int]) -> float:
        return sum(map(self.slot_costs.__getitem__, slots))

    def bears_on_past(self, arrival: Arrival) -> bool:
        """Say whether an arrival has ever been taken for something other than a shuffle."""
        return arrival in self._in_deal

    def earlier_arrivals(self, arrival: Arrival) -> Iterator[Arrival]:
        """Yield the arrivals that last brought the same cards, and older ones that seem plays."""
        for stay in arrival.stays:
            for back, earlier in enumerate(stay.earlier()):
                if not back or self.classifications[earlier.arrival.number].playing > LIKELY:
                    yield earlier.arrival

    def classify(self, arrivals: list[Arrival], now: float) -> None:
        """Classify these arrivals again, and update their slots.

        They must be in order, and include every arrival that has never been classified.
        """
        described = [describe(self.tabletop, each, now, self.context) for each in arrivals]
        answers = zip(arrivals, self._network.classify(described), strict=True)
        self._unlinked |= {each: _adjusted(each, Classification(*said)) for each, said in answers}
        for arrival in arrivals:
            classification, before_lead = self._played_once(arrival)
            if classification.after_shuffle < LIKELY:
                self._in_deal.add(arrival)
            slot_costs = _slot_costs(classification, before_lead)
            if arrival.number == len(self.classifications):
                self._first_slots.append(self._first_slots[-1] + len(slot_costs))
            slots = self.slots(arrival)
            self.slot_costs[slots.start : slots.stop] = slot_costs
            self.classifications[arrival.number : arrival.number + 1] = [classification]

    def _played_once(self, arrival: Arrival) -> tuple[Classification, Classification]:
        """Return an arrival's classifications, given that a card can be played only once.

        If one of its cards seems to be played later, this arrival is less likely to be a play. The
        second classification holds before the first lead. There the arrival may be a bid or
        tribute instead, whose cards go back into a hand.
        """
        roles, card_roles = classification = self._unlinked[arrival]
        again = np.array([self._played_later(stay) for stay in arrival.stays], np.float32)
        if not (doubt := float((again * card_roles[:, CardRole.IN_PLAY]).max()) * 0.995):
            return classification, classification
        freed, roles = doubt * roles[Role.LEAD : Role.OPENING].sum(), roles.copy()
        roles[Role.LEAD : Role.OPENING] *= 1 - doubt
        before_lead, instead = Classification(roles.copy(), card_roles), _LEAVE_CARDS_IN_HAND
        odds = roles[instead] + LEAST_CHANCE
        before_lead.roles[instead] += freed * odds / odds.sum()
        roles[Role.NON_PLAY] += freed
        card_roles = card_roles.copy()
        card_roles[:, CardRole.IN_PLAY] *= 1 - again * (1 - again.min())
        return Classification(roles, card_roles), before_lead

    def _played_later(self, stay: Stay) -> float:
        """Return the chance that the same seat plays this card in a later arrival."""
        chance = 0.0
        for later in takewhile(lambda each: each.card.id == stay.card.id, stay.later()):
            if (
                later.arrival.seat is stay.arrival.seat
                and not later.flickered
                and later.arrival.plausible
            ):
                roles, card_roles = self._unlinked[later.arrival]
                in_play = card_roles[later.arrival.stays.index(later), CardRole.IN_PLAY]
                chance = max(chance, float(roles[Role.LEAD : Role.OPENING].sum() * in_play))
        # Squared, since a gathered heap can look like a play for a moment, and must not undo the
        # plays that it was made of.
        return chance**2


def _adjusted(arrival: Arrival, classification: Classification) -> Classification:
    """Correct the network's classification by what was typed or pressed, or the camera doubted."""
    playing = np.array([role in PLAYING for role in Role], np.float32)
    if arrival.typed:
        card_roles = np.array(
            [[card_role is CardRole.IN_PLAY for card_role in CardRole]] * len(arrival.stays),
            np.float32,
        )
        return Classification(playing, card_roles)
    if arrival.disowned:
        roles = classification.roles * DISOWNED + (np.arange(len(Role)) == Role.NON_PLAY)
    elif arrival.pressed:
        # Cards that were pressed for may still be taken back, if the table objects to them.
        lifted = (np.arange(len(Role)) == Role.NON_PLAY) * (arrival.gone_at is not None)
        roles = (
            classification.roles * (playing + PRESSED) + playing * ANY_PLAY + lifted * TAKEN_BACK
        )
    elif arrival.laid.face_up:
        # The camera's own chances are well fitted, so the network may not stray far above them.
        new = max(card.new for card in arrival.laid.cards)
        most = new / (new + (1 - new) / BEYOND_CAMERA)
        if (excess := classification.playing - most) <= 0:
            return classification
        roles = classification.roles * (1 - playing * excess / classification.playing)
        roles[Role.NON_PLAY] += excess
    else:
        return classification
    return Classification((roles / roles.sum()).astype(np.float32), classification.card_roles)


def _slot_costs(classification: Classification, before_lead: Classification) -> list[float]:
    """Return the cost of each `Interpretation`, and then of each `CardUse` for each card."""
    chances = (_COUNTS_FOR @ classification.roles).tolist()
    for choice in (Interpretation.OPENING, Interpretation.BEFORE_PLAY):
        chances[choice] = float(_COUNTS_FOR[choice] @ before_lead.roles)
    # Cards that lay together are played together, so they share one doubt.
    share = 1 / len(classification.card_roles) ** 0.5
    in_opening = before_lead.card_roles[:, CardRole.IN_PLAY].tolist()
    for (in_play, unseen, _), shown in zip(
        classification.card_roles.tolist(), in_opening, strict=True
    ):
        later = (unseen / (1 + LEAST_CHANCE - unseen)) ** share
        chances += in_play, 1 - in_play, later, shown, 1 - shown
    return [-log(min(max(chance, LEAST_CHANCE), 1)) for chance in chances]
