"""What the sensors saw of the cards that a hypothesis has not played, for weighing results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from controller.rules.cards import Card
from controller.rules.seats import Seat
from controller.tracker.classifier import ArrivalClassifier
from controller.tracker.evidence import LIKELY, CardId, Glimpsed, Sighting
from controller.tracker.roles import CardRole


class UnplayedCard(NamedTuple):
    """One stay of a card that is in no play."""

    card: Sighting
    seat: Seat
    at: float
    # The chances that it was played all the same, and that it is in the kitty.
    played: float
    in_kitty: float
    # How many cards were likely laid along with it, itself among them.
    among: int


@dataclass(frozen=True, slots=True)
class UnplayedSightings:
    """All the evidence about a deal's end that is not in its record."""

    cards: Sequence[UnplayedCard]
    glimpses: Sequence[Glimpsed]
    # For each face, the chance that a tag which has not been read in this deal is failing.
    silence: Mapping[Card, float]
    was_blind: bool
    # How much more often than usual this table's arrivals look like no play, as a logarithm.
    noise: float

    def shows_hand_first(self, seat: Seat, count: int, ended: float) -> bool:
        """Say whether `seat`, which holds `count` cards, was the first to spread a hand.

        That is how a player claims the rest. Only cards laid after the time `ended` count.
        """
        later = [each for each in self.cards if each.at > ended]
        first = next((each for each in later if each.among >= min(count, 3) * 0.6), None)
        return first is not None and first.seat is seat and 0.6 * count <= first.among <= count


def unplayed_cards(
    classifier: ArrivalClassifier, played_ids: frozenset[CardId]
) -> Iterator[UnplayedCard]:
    """Yield each stay, up to the shuffle, of a card that is not in `played_ids`."""
    for arrival, classified in zip(
        classifier.tabletop.arrivals, classifier.classifications, strict=True
    ):
        if classified.after_shuffle > LIKELY or arrival.typed:
            continue
        for stay, card_roles in zip(arrival.stays, classified.card_roles.tolist(), strict=True):
            if stay.card.id not in played_ids:
                played = max(
                    card_roles[CardRole.PLAYED_UNSEEN],
                    classified.playing * card_roles[CardRole.IN_PLAY],
                )
                kitty = card_roles[CardRole.IN_KITTY]
                yield UnplayedCard(stay.card, arrival.seat, arrival.at, played, kitty, arrival.size)
