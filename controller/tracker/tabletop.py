"""Records what came to lie where, and for how long. No hypothesis changes these facts."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import inf, log
from typing import NamedTuple

from controller.rules.seats import SEATS, Seat, put
from controller.tracker.evidence import LIKELY, Blind, CardId, Glimpsed, Laid, Sighting

# A card that is back at its seat within this time was only missed or nudged.
FLICKER_SECONDS = 4.0
# Cards that lie for less than this are hardly a play.
BRIEF_SECONDS = 0.9
# A longer time with no arrival is a pause in the play.
PAUSE_SECONDS = 8.0
# For this many seconds after being blind, a sensor may still be reporting what it missed.
BLINDNESS_LASTS = 10.0
LEARNING_RATE, LEAST_NOISE = 0.04, 0.03


class TableHabits(NamedTuple):
    """How this table has played of late, as running means. Times are logarithms of seconds."""

    # The time from one play to the next, and the time for which a play lies.
    gap: float = 1.0
    stay: float = 1.6
    # The logarithm of one more than the number of cards that lie there when a play comes.
    clutter: float = 1.3
    # The shares of arrivals that look like no play, and of plays that are pressed for.
    noise: float = 0.2
    pressed: float = 0.1

    @property
    def excess_noise(self) -> float:
        """The logarithm of this table's noise divided by a usual table's."""
        return log((self.noise + LEAST_NOISE) / TableHabits().noise)

    def learning(self, **seen: float) -> "TableHabits":
        """Return the habits with each named mean moved a little towards the value seen."""
        old = self._asdict()
        return self._replace(**{k: old[k] + LEARNING_RATE * (v - old[k]) for k, v in seen.items()})


class ArrivalTotals(NamedTuple):
    """Running sums over a deal's arrivals."""

    cards: int = 0
    # Cards that had lain like a play before: at the seat where they are now, and at another.
    back_at_same_seat: int = 0
    back_elsewhere: int = 0
    # The seconds by which pauses have exceeded `PAUSE_SECONDS`.
    paused: float = 0
    # By seat, the cards that first looked like a play there.
    fresh: tuple[int, ...] = (0,) * len(SEATS)


@dataclass(slots=True, eq=False)
class Stay:
    """One card's time before one seat, from being laid until it leaves.

    `before` and `after` link the stays of the same tag or, under a camera, of the same face.
    """

    card: Sighting
    arrival: "Arrival"
    before: "Stay | None" = None
    after: "Stay | None" = None
    left_at: float | None = None
    # How long the card had been away, and whether it came back to its seat after only a moment.
    away: float = inf
    flickered: bool = False
    # The seat at which the card first lay like a play, if it did so before this stay.
    first_seat: Seat | None = None

    def seconds(self, now: float) -> float:
        """Return how long the card lay there, or has lain there by `now`."""
        return (now if self.left_at is None else self.left_at) - self.arrival.at

    def earlier(self) -> Iterator["Stay"]:
        """Yield the card's earlier stays, the latest first."""
        stay = self
        while stay.before:
            yield (stay := stay.before)

    def later(self) -> Iterator["Stay"]:
        """Yield the card's later stays, in order."""
        stay = self
        while stay.after:
            yield (stay := stay.after)


@dataclass(slots=True, eq=False)
class Arrival:
    """Cards that came together before one seat. They may or may not be a play."""

    number: int
    laid: Laid
    at: float
    seat: Seat
    # The table's habits when the cards came.
    habits: TableHabits
    # By seat, how many cards lay there when it came.
    lying: tuple[int, ...]
    # Whether the cards were typed in, and not read.
    typed: bool = False
    # Whether its seat pressed 出牌 for it, or pressed 不出 while it lay there.
    pressed: bool = False
    disowned: bool = False
    # For how many seconds a sensor had been blind, if that was shortly before it came.
    blind_for: float = 0
    stays: list[Stay] = field(default_factory=list)
    # How many of its cards were likely just laid, and when the last of its cards left.
    size: int = 0
    gone_at: float | None = None
    totals: ArrivalTotals = field(default_factory=ArrivalTotals)

    @property
    def plausible(self) -> bool:
        """Whether it could be a play, by how it was read and how long it lay."""
        return self.size > 0 and (self.gone_at is None or self.gone_at - self.at > BRIEF_SECONDS)


class Tabletop:
    """One deal's arrivals, in the order that they came."""

    def __init__(self, habits: TableHabits) -> None:
        self.habits = habits
        self.arrivals: list[Arrival] = []
        self.glimpses: dict[tuple[CardId, Seat], Glimpsed] = {}
        self.shuffled_at: list[float] = []
        self.was_blind = False
        self._blind = Blind(-inf, -inf)
        self._lying: dict[CardId, Stay] = {}
        self._latest: dict[str, Stay] = {}

    @property
    def lying(self) -> Iterable[Stay]:
        """The stays of the cards that are on the table now."""
        return self._lying.values()

    def totals_at(self, at: float) -> ArrivalTotals:
        """Return the sums over the arrivals before a time."""
        count = bisect_left(self.arrivals, at, key=lambda arrival: arrival.at)
        return self.arrivals[count - 1].totals if count else ArrivalTotals()

    def blinded(self, blind: Blind) -> None:
        """Note that a sensor has been blind."""
        self.was_blind, self._blind = True, blind

    def add(self, laid: Laid, typed: bool = False) -> Arrival:
        """Record cards as a new arrival, which ends any stay that they had elsewhere."""
        self.remove((card.id for card in laid.cards), laid.at)
        seats = [stay.arrival.seat for stay in self.lying]
        lying = tuple(map(seats.count, SEATS))
        arrival = Arrival(len(self.arrivals), laid, laid.at, laid.seat, self.habits, lying, typed)
        arrival.pressed = typed
        if laid.at - self._blind.at < BLINDNESS_LASTS:
            arrival.blind_for = self._blind.at - self._blind.since
        arrival.stays = [self._begin_stay(card, arrival) for card in laid.cards]
        arrival.size = sum(s.card.new > LIKELY and not s.flickered for s in arrival.stays)
        arrival.totals = self._totals_with(arrival)
        self._learn_from(arrival)
        self.arrivals.append(arrival)
        return arrival

    def remove(self, card_ids: Iterable[CardId], at: float) -> list[Arrival]:
        """Note that cards have left, and return the arrivals that had brought them."""
        stays = [stay for card_id in card_ids if (stay := self._lying.pop(card_id, None))]
        for stay in stays:
            stay.left_at = at
        arrivals = list(dict.fromkeys(stay.arrival for stay in stays))
        for arrival in arrivals:
            if all(stay.left_at is not None for stay in arrival.stays):
                arrival.gone_at = at
                if arrival.plausible:
                    self.habits = self.habits.learning(stay=log(min(at - arrival.at, 60)))
        return arrivals

    def _begin_stay(self, card: Sighting, arrival: Arrival) -> Stay:
        """Start a card's stay, linked to its previous stay."""
        by_face = arrival.laid.face_up and card.faces
        key = card.faces[0].card if by_face else card.id
        before = self._latest.get(key)
        # To a camera twins look alike, so twins in one arrival share the same previous stay.
        stay = Stay(
            card, arrival, before.before if before and before.arrival is arrival else before
        )
        if before := stay.before:
            stay.away = 0 if before.left_at is None else arrival.at - before.left_at
            same = before.card.id == card.id and before.arrival.seat is arrival.seat
            stay.flickered = same and stay.away < FLICKER_SECONDS
            was_plausible = before.card.new > LIKELY and before.arrival.plausible
            stay.first_seat = (
                before.arrival.seat
                if before.first_seat is None and was_plausible
                else before.first_seat
            )
            before.after = before.after or stay
        if not arrival.typed:
            self._latest[key] = self._lying[card.id] = stay
        return stay

    def _totals_with(self, arrival: Arrival) -> ArrivalTotals:
        """Return the running totals with this arrival added."""
        last = self.arrivals[-1] if self.arrivals else None
        totals = last.totals if last else ArrivalTotals()
        likely = [stay for stay in arrival.stays if stay.card.new > LIKELY and not stay.flickered]
        first_seats = [stay.first_seat for stay in likely]
        new = len(first_seats) if arrival.laid.face_up else first_seats.count(None)
        return ArrivalTotals(
            totals.cards + sum(not stay.flickered for stay in arrival.stays),
            totals.back_at_same_seat + first_seats.count(arrival.seat),
            totals.back_elsewhere
            + sum(first_seat not in (None, arrival.seat) for first_seat in first_seats),
            totals.paused + max(arrival.at - last.at - PAUSE_SECONDS, 0) if last else 0,
            put(totals.fresh, arrival.seat, totals.fresh[arrival.seat] + new),
        )

    def _learn_from(self, arrival: Arrival) -> None:
        """Update the table's habits from a new arrival."""
        self.habits = self.habits.learning(noise=not arrival.size)
        last = next((each for each in reversed(self.arrivals[-8:]) if each.plausible), None)
        if last and arrival.size and last.seat is not arrival.seat:
            self.habits = self.habits.learning(
                gap=log(min(max(arrival.at - last.at, 0.3), 15)),
                clutter=log(1 + sum(arrival.lying)),
                pressed=last.pressed,
            )
