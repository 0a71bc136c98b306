"""Keeps the role network's judgement of each arrival up to date, as prices that hypotheses pay."""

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

# So many of the latest arrivals are judged afresh at each piece of evidence, and so long after it.
RECENT = 8
REVIEW_SECONDS = (1.0, 3.0, 6.0, 12.0, 20.0, 30.0, 45.0, 60.0, 120.0, 300.0)
LEAST_CHANCE = 0.0001
# What is left of the network's opinion where it goes against 出牌, and against 不出.
PRESSED, DISOWNED = 0.03, 0.01
# The least chance of each kind of play for cards that were pressed for, so that the rules choose.
ANY_PLAY = 0.1
# The chance that such cards were taken back, once they have gone.
TAKEN_BACK = 0.02
# How many times the camera's odds on a new card the network may give to a play.
BEYOND_CAMERA = 6


class Interpretation(IntEnum):
    """What a hypothesis may take an arrival for."""

    NON_PLAY = 0
    LEAD = 1
    FOLLOW = 2
    REST = 3
    OPENING = 4
    BEFORE_PLAY = 5
    AFTER_END = 6
    SHUFFLE = 7
    AFTER_SHUFFLE = 8
    # After the end, by a seat that shows about as many cards as it still holds.
    HAND_SHOWN = 9


# How far each `Role` counts for each `Interpretation`. The network's mistakes come in runs, so
# a few arrivals that it takes for a shuffle must not be able to end a deal that is far from over.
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
    """What a hypothesis may do with one card."""

    KEPT = 0
    LEFT_OUT = 1
    PLAYED_LATER = 2


class Classification(NamedTuple):
    roles: Floats
    card_roles: Floats

    @property
    def playing(self) -> float:
        """The chance that the arrival is a play, a bid or tribute."""
        return float(self.roles[PLAYING[0] : PLAYING[-1] + 1].sum())

    @property
    def after_shuffle(self) -> float:
        return float(self.roles[Role.SHUFFLE] + self.roles[Role.NEXT_DEAL])


class ArrivalClassifier:
    """Each `Interpretation` of an arrival, and each `CardUse` of a card, has a slot in `prices`."""

    def __init__(self, tabletop: Tabletop, network: RoleNetwork, context: TrickContext) -> None:
        self.tabletop, self._network, self.context = tabletop, network, context
        self.slot_costs: list[float] = []
        self.classifications: list[Classification] = []
        self._first_slots = [0]
        # Each arrival's judgement, before those of its cards' other arrivals are heeded.
        self._unlinked: dict[Arrival, Classification] = {}
        self._in_deal: set[Arrival] = set()

    def slots(self, arrival: Arrival) -> range:
        return range(*self._first_slots[arrival.number : arrival.number + 2])

    def slot(self, arrival: Arrival, choice: Interpretation) -> int:
        return self._first_slots[arrival.number] + choice

    def card_slot(self, stay: Stay, use: CardUse) -> int:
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
        """Yield those that last brought the same cards, and any before that look like plays."""
        for stay in arrival.stays:
            for back, earlier in enumerate(stay.earlier()):
                if not back or self.classifications[earlier.arrival.number].playing > LIKELY:
                    yield earlier.arrival

    def classify(self, arrivals: list[Arrival], now: float) -> None:
        """Judge these afresh. They are in order, and include any that were never judged."""
        described = [describe(self.tabletop, each, now, self.context) for each in arrivals]
        answers = zip(arrivals, self._network.classify(described), strict=True)
        self._unlinked |= {each: _adjusted(each, Classification(*said)) for each, said in answers}
        for arrival in arrivals:
            classification = self._played_once(arrival)
            if classification.after_shuffle < LIKELY:
                self._in_deal.add(arrival)
            slot_costs = _slot_costs(classification)
            if arrival.number == len(self.classifications):
                self._first_slots.append(self._first_slots[-1] + len(slot_costs))
            slots = self.slots(arrival)
            self.slot_costs[slots.start : slots.stop] = slot_costs
            self.classifications[arrival.number : arrival.number + 1] = [classification]

    def _played_once(self, arrival: Arrival) -> Classification:
        """Return an arrival's judgement, given that a card which is played later was not then."""
        roles, card_roles = classification = self._unlinked[arrival]
        again = np.array([self._played_later(stay) for stay in arrival.stays], np.float32)
        if not (doubt := float((again * card_roles[:, CardRole.IN_PLAY]).max()) * 0.995):
            return classification
        roles, card_roles = roles.copy(), card_roles.copy()
        roles[Role.NON_PLAY] += doubt * roles[Role.LEAD : Role.OPENING].sum()
        roles[Role.LEAD : Role.OPENING] *= 1 - doubt
        card_roles[:, CardRole.IN_PLAY] *= 1 - again * (1 - again.min())
        return Classification(roles, card_roles)

    def _played_later(self, stay: Stay) -> float:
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
        # A gathered heap can look like a play for a moment, and must not undo what it was made of.
        return chance**2


def _adjusted(arrival: Arrival, classification: Classification) -> Classification:
    """Return the network's judgement as the players' word, or the camera's doubt, tempers it."""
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
        # A play that the table objects to is taken back, although it was pressed for.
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


def _slot_costs(classification: Classification) -> list[float]:
    chances = (_COUNTS_FOR @ classification.roles).tolist()
    # Cards that lay together are played together, so they share one doubt.
    share = 1 / len(classification.card_roles) ** 0.5
    for in_play, unseen, _ in classification.card_roles.tolist():
        chances += in_play, 1 - in_play, (unseen / (1 + LEAST_CHANCE - unseen)) ** share
    return [-log(min(max(chance, LEAST_CHANCE), 1)) for chance in chances]
