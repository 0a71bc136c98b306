"""The types that turn a trick's placements into moves, and the parser that each game supplies."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import log2
from typing import NamedTuple

from controller.rules import refusals
from controller.rules.cards import COPIES, Cards, Suit, minus
from controller.rules.deal import Deal, Stage
from controller.rules.moves import Move, Play
from controller.rules.refusals import Refusal
from controller.rules.results import Result
from controller.rules.seats import SEATS, Seat
from controller.tracker.costs import Costs, cost_of
from controller.tracker.evidence import CardId, Sighting
from controller.tracker.steps import Step
from controller.tracker.unplayed import UnplayedSightings

# The most move sequences kept for a trick, and the most namings kept for a placement's cards.
SEQUENCES, NAMINGS = 5, 6
# A naming that costs more than this is tried only if the rules object to the likelier namings.
CLOSE_NAMING = 2.5
TRICKS_REMEMBERED = 3000
# Each unseen card makes another likelier, up to this many.
MANY_UNSEEN = 3


@dataclass(frozen=True, eq=False)
class Placement:
    """What one seat put to a trick at one turn, in one arrival or several.

    A placement with no cards stands for a press.
    """

    seat: Seat
    at: float
    cards: tuple[Sighting, ...] = ()
    # The numbers of the arrivals that brought its cards, and the time of the last.
    arrivals: tuple[int, ...] = ()
    until: float = 0
    # What was laid with the cards and taken back, as most of a failed throw is.
    lifted: tuple[Sighting, ...] = ()
    # Whether everybody may see the faces: they lie face up under a camera, or were pressed for.
    public: bool = True
    pressed: bool = False
    typed: bool = False
    after_blindness: bool = False
    # How many other cards lay before its seat.
    clutter: int = 0

    @cached_property
    def card_ids(self) -> tuple[CardId, ...]:
        return tuple(card.id for card in self.cards)

    @cached_property
    def key(self) -> object:
        """A value that is equal for placements of the same cards by the same seat."""
        return self.seat, frozenset(self.card_ids), len(self.lifted)

    @cached_property
    def unread(self) -> int:
        """How many of its cards were seen but not read."""
        return sum(not card.faces for card in self.cards)

    @cached_property
    def namings(self) -> list[tuple[Cards, float]]:
        """The likeliest faces for the cards that were read, each choice with its cost."""
        return namings(self.cards)


Placements = tuple[Placement, ...]


def namings(cards: Iterable[Sighting]) -> list[tuple[Cards, float]]:
    """Return the likeliest choices of faces for the cards read, with costs relative to the best."""
    choices: list[tuple[Cards, float]] = [((), 0)]
    for card in filter(lambda card: card.faces, cards):
        best = card.faces[0].chance
        named = (
            ((*faces, guess.card), cost + cost_of(guess.chance / best))
            for faces, cost in choices
            for guess in card.faces
        )
        choices = sorted(named, key=lambda choice: choice[1])[:NAMINGS]
    return choices


class MoveSequence(NamedTuple):
    """One way to read a deal's placements as moves, with the passes and unseen cards it needs."""

    deal: Deal
    steps: tuple[Step, ...] = ()
    cost: float = 0
    # The suits that each seat has shown itself to lack.
    voids: frozenset[tuple[Seat, Suit | None]] = frozenset()
    # The last placement and its refusal, if it is no move yet. The trick waits until it is mended.
    unfinished: tuple[Placement, Refusal] | None = None

    def then(
        self, move: Move, cost: float = 0, placement: Placement | None = None
    ) -> "MoveSequence | Refusal":
        """Return this sequence with one more move, or the refusal of that move.

        A move with no `placement` was only inferred, and is not public.
        """
        deal = self.deal.apply(move)
        if isinstance(deal, Refusal):
            return deal
        seen = (placement.card_ids, placement.public) if placement else ((), False)
        return MoveSequence(deal, (*self.steps, Step(move, *seen)), self.cost + cost, self.voids)

    def after(self, moves: Iterable[Move], cost: float = 0) -> Iterator["MoveSequence"]:
        """Yield this sequence with some inferred moves added, unless one is refused."""
        sequence: MoveSequence | Refusal = self.plus_cost(cost)
        for move in moves:
            if isinstance(sequence, MoveSequence):
                sequence = sequence.then(move)
        return legal(sequence)

    def plus_cost(self, cost: float) -> "MoveSequence":
        return MoveSequence(self.deal, self.steps, self.cost + cost, *self[3:]) if cost else self


def legal(sequence: MoveSequence | Refusal) -> Iterator[MoveSequence]:
    """Yield the sequence, or nothing if it is a refusal."""
    if isinstance(sequence, MoveSequence):
        yield sequence


def play_each_naming(
    sequence: MoveSequence,
    placement: Placement,
    play: Callable[[MoveSequence, Cards], Iterable[MoveSequence]],
) -> Iterator[MoveSequence]:
    """Yield what `play` makes of a placement's likeliest faces.

    Less likely faces are tried too, until the rules agree with some choice.
    """
    agreed = False
    for cards, cost in placement.namings:
        if agreed and cost > CLOSE_NAMING:
            return
        for after in play(sequence.plus_cost(cost), cards):
            agreed = agreed or after.cost <= sequence.cost + cost
            if not (cost and after.unfinished):
                yield after


def cheapest(sequences: Iterable[MoveSequence]) -> tuple[MoveSequence, ...]:
    """Return the few cheapest sequences, in order."""
    return tuple(sorted(sequences, key=lambda sequence: sequence.cost)[:SEQUENCES])


def forced(
    sequence: MoveSequence, play: Play, cost: float, placement: Placement
) -> Iterator[MoveSequence]:
    """Yield the sequence with an illegal play let stand, unless no hand could have held it.

    A card that has already been played twice was misread, and is recorded as unseen.
    """
    deal = sequence.deal
    laid, most = play.attempted or play.cards, min(deal.largest_play, deal.hands[play.seat].count)
    if max(play.size, len(laid)) > most or any(laid.count(card) > COPIES for card in laid):
        return
    cards = play.cards
    surplus = tuple(
        c for n, c in enumerate(cards) if deal.played.count(c) + cards[:n].count(c) >= COPIES
    )
    named, unseen = minus(cards, surplus) if surplus else cards, play.unseen + len(surplus)
    standing = replace(play, cards=named, unseen=unseen, forced=True)
    yield from legal(sequence.then(standing, cost, placement))


def unseen_cards(deal: Deal) -> int:
    """Count the cards that have been played without being named."""
    held = sum(hand.count for hand in deal.hands)
    return len(SEATS) * deal.hand_size - held - len(deal.played)


def is_flawless(deal: Deal) -> bool:
    """Say whether a deal was played to its end with every card seen, and with no gap."""
    return deal.result is not None and not (deal.gaps or unseen_cards(deal))


@dataclass(frozen=True, eq=False, slots=True)
class PastTricks:
    """The tricks that are over, back to the start of the deal or to the last correction."""

    # The moves up to the end of these tricks.
    sequence: MoveSequence
    # The index of the `DealStart` that they follow from.
    start: int = 0
    # The tricks before the latest, and the latest trick's placements.
    before: "PastTricks | None" = None
    # The latest of those tricks.
    placements: Placements = ()

    @property
    def opening(self) -> bool:
        """Whether tribute or bids come next, and not yet a trick."""
        return self.sequence.deal.stage not in (Stage.PLAY, Stage.TAKE_BACK, Stage.OVER)

    def history(self) -> list["PastTricks"]:
        """Return the `PastTricks` as they stood after each trick, from the start until now."""
        found, past = [self], self
        while past.before:
            found.append(past := past.before)
        return found[::-1]


class CostedResult(NamedTuple):
    """A way for the deal to have ended, and what it costs beyond its move sequence."""

    result: Result
    cost: float


class TrickParser(ABC):
    """Reads a trick's placements as the moves of one game.

    Callers use `read` and `close`, which are cached because many hypotheses ask the same question.
    Each game implements `open_trick`, `closed_trick` and `endings`.
    """

    # Whether the order in which cards are laid is the order of the turns.
    in_turn: bool

    def __init__(self, costs: Costs, dead_tags: float, usually_unseen: float) -> None:
        self.costs, self._dead_tags = costs, min(dead_tags, 1)
        self._as_usual = costs.unseen_as_usual * log2(1 + usually_unseen)
        self.read = lru_cache(TRICKS_REMEMBERED)(self._read)
        self.close = lru_cache(TRICKS_REMEMBERED)(self._close)

    def _read(self, past: PastTricks, placements: Placements) -> tuple[MoveSequence, ...]:
        """Return the ways to read an open trick, cheapest first, or () if it cannot be a trick."""
        return cheapest(self.open_trick(past, placements)) if placements else (past.sequence,)

    def _close(
        self, past: PastTricks, placements: Placements, seat: Seat, blind: bool
    ) -> list[PastTricks]:
        """Return the ways to end a trick after which `seat` lays the first cards that are seen."""
        sequences = cheapest(self.closed_trick(past, placements, seat, blind))
        return [PastTricks(sequence, past.start, past, placements) for sequence in sequences]

    def finished(self, past: PastTricks, placements: Placements) -> list[MoveSequence]:
        """Return the ways to read an open trick in which its last placement is a whole move."""
        return [sequence for sequence in self.read(past, placements) if not sequence.unfinished]

    def unseen_cost(self, cost: float, deal: Deal, blind: bool = False) -> float:
        """Return the usual `cost` of something going unseen, adjusted to this table and deal."""
        costs, already = self.costs, unseen_cards(deal)
        cost += costs.dead_tag * (self._dead_tags * (not already)) + costs.while_blind * blind
        return cost + self._as_usual + costs.unseen_already * log2(1 + min(already, MANY_UNSEEN))

    def hidden_cost(self, placement: Placement, deal: Deal, count: int) -> float:
        """Return the cost that `count` cards of a placement were not read."""
        costs = self.costs
        first = costs.hidden_card + costs.hidden_in_clutter * log2(1 + placement.clutter)
        return self.unseen_cost(first, deal) + costs.further_hidden_card * (count - 1)

    def mark_unfinished(
        self, sequence: MoveSequence, placement: Placement, why: Refusal
    ) -> MoveSequence:
        """Return the sequence waiting at a placement that the rules refuse, until it is mended."""
        return sequence.plus_cost(self.costs.unfinished)._replace(unfinished=(placement, why))

    def forcing_cost(self, refusal: Refusal) -> float:
        """Return what it costs to let a play stand that the rules refuse."""
        if isinstance(refusal, refusals.NotHeld | refusals.ThirdCopy):
            return self.costs.misread
        shapeless = isinstance(refusal, refusals.NotAPlay | refusals.MixedLead)
        return self.costs.shapeless_foul if shapeless else self.costs.foul

    @abstractmethod
    def open_trick(self, past: PastTricks, placements: Placements) -> Iterable[MoveSequence]:
        """Yield each way to read the placements of a trick that is still open."""

    @abstractmethod
    def closed_trick(
        self, past: PastTricks, placements: Placements, seat: Seat, blind: bool
    ) -> Iterable[MoveSequence]:
        """Yield each way to end a trick so that `seat` can be the next to lay cards.

        `blind` says that plays may well have been missed.
        """

    @abstractmethod
    def endings(
        self, past: PastTricks, placements: Placements, unplayed: UnplayedSightings
    ) -> Iterable[tuple[MoveSequence, Sequence[CostedResult]]]:
        """Yield each way to read the last trick, with the results if nothing more is played."""

    @abstractmethod
    def level_effect(self, result: Result) -> object:
        """Return the part of a result that moves the levels, by which results are compared."""

    def cost_before_lead(self, deal: Deal, seat: Seat, card: Sighting) -> float:
        """Return what it costs that a card comes before this seat ahead of the first lead."""
        return 0

    def trump(self, deal: Deal) -> object:
        """Return whatever was settled before the first lead that changes how tricks are played."""
        return None

    def score_key(self, deal: Deal) -> object:
        """Return what the past tricks mean for the score.

        Hypotheses that differ in it stay apart.
        """
        return tuple(hand.count for hand in deal.hands)


def all_placements(past: PastTricks, placements: Placements) -> list[Placement]:
    """Return the placements of all the plays so far, without bids, tribute and presses."""
    tricks = [each.placements for each in past.history() if each.before and not each.before.opening]
    tricks.append(() if past.opening else placements)
    return [placement for trick in tricks for placement in trick if placement.cards]
