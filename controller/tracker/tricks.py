"""From what the seats laid in one trick to moves: the types, and what each game must supply."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from controller.rules import refusals
from controller.rules.cards import COPIES, Cards, Suit, minus
from controller.rules.deal import Deal, Stage
from controller.rules.moves import Move, Play
from controller.rules.refusals import Refusal
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.tracker import costs
from controller.tracker.evidence import Mark, Sighting
from controller.tracker.tabletop import Batch, Tabletop


@dataclass(frozen=True, slots=True)
class Step:
    """A move of the deal, with the physical cards that made it."""

    move: Move
    marks: tuple[Mark, ...] = ()
    # Whether the room may be shown it. A play that only a pad has read may lie face down.
    public: bool = True


class Laying:
    """What one seat put to a trick at one turn, in one go or several. With no cards, a press."""

    def __init__(
        self,
        seat: Seat,
        at: float,
        cards: tuple[Sighting, ...] = (),
        batches: tuple[Batch, ...] = (),
        lifted: tuple[Sighting, ...] = (),
    ) -> None:
        """`lifted` was laid with the cards and taken back, as most of a failed throw is."""
        self.seat, self.at, self.cards, self.batches, self.lifted = seat, at, cards, batches, lifted
        self.marks = tuple(card.mark for card in cards)
        self.key = seat, frozenset(self.marks), len(lifted)
        self.public = not batches or all(b.laid.face_up for b in batches) or batches[-1].pressed
        self.unread = sum(not card.faces for card in cards)
        self.faces = face_choices(cards)

    @property
    def until(self) -> float:
        return self.batches[-1].at if self.batches else self.at

    @property
    def typed(self) -> bool:
        return any(batch.typed for batch in self.batches)

    @property
    def gone(self) -> bool:
        return not any(batch.lying.intersection(self.marks) for batch in self.batches)


def face_choices(cards: Iterable[Sighting]) -> list[tuple[Cards, float]]:
    """The likeliest ways to name the cards that were read, each with its cost over the best."""
    choices: list[tuple[Cards, float]] = [((), 0)]
    for card in filter(lambda card: card.faces, cards):
        best = card.faces[0].chance
        named = (
            ((*faces, guess.card), cost + costs.of(guess.chance / best))
            for faces, cost in choices
            for guess in card.faces
        )
        choices = sorted(named, key=lambda choice: choice[1])[: costs.FACE_CHOICES]
    return choices


class Telling(NamedTuple):
    """One way to tell a deal so far."""

    deal: Deal
    steps: tuple[Step, ...] = ()
    cost: float = 0
    # The suits that each seat has shown itself to lack.
    voids: frozenset[tuple[Seat, Suit | None]] = frozenset()
    # Why the last cards laid are no move yet. They must be mended before the trick goes on.
    unfinished: tuple[Laying, Refusal] | None = None

    def then(
        self, move: Move, cost: float = 0, laying: Laying | None = None
    ) -> "Telling | Refusal":
        """With one move more. A move that nobody was seen to make is not public."""
        deal = self.deal.apply(move)
        if isinstance(deal, Refusal):
            return deal
        step = Step(move, laying.marks, laying.public) if laying else Step(move, (), False)
        return Telling(deal, (*self.steps, step), self.cost + cost, self.voids)

    def after(self, moves: Iterable[Move], cost: float = 0) -> Iterator["Telling"]:
        """With these moves, which nobody was seen to make. Nothing if one is refused."""
        telling: Telling | Refusal = self.costing(cost)
        for move in moves:
            if isinstance(telling, Telling):
                telling = telling.then(move)
        return legal(telling)

    def costing(self, cost: float) -> "Telling":
        return self._replace(cost=self.cost + cost) if cost else self

    def held_up(self, laying: Laying, refusal: Refusal) -> "Telling":
        return self._replace(cost=self.cost + costs.UNFINISHED, unfinished=(laying, refusal))


def legal(telling: Telling | Refusal) -> Iterator[Telling]:
    if isinstance(telling, Telling):
        yield telling


def by_any_name(
    telling: Telling, laying: Laying, tell: Callable[[Telling, Cards], Iterable[Telling]]
) -> Iterator[Telling]:
    """Tell a laying by its likeliest names, and by less likely ones until the rules are content."""
    content = False
    for cards, cost in laying.faces:
        if content and cost > costs.CLOSE_READING:
            return
        for told in tell(telling.costing(cost), cards):
            content = content or told.cost <= telling.cost + cost
            if not (cost and told.unfinished):
                yield told


def cheapest(tellings: Iterable[Telling]) -> tuple[Telling, ...]:
    return tuple(sorted(tellings, key=lambda telling: telling.cost)[: costs.TELLINGS])


def forced(telling: Telling, play: Play, cost: float, laying: Laying) -> Iterator[Telling]:
    """Let a play stand that the rules refuse, unless no hand could have held it.

    A card that has been played twice already was misread, and is recorded as unseen.
    """
    deal = telling.deal
    laid, most = play.attempted or play.cards, min(deal.largest_play, deal.hands[play.seat].count)
    if max(play.size, len(laid)) > most or any(laid.count(card) > COPIES for card in laid):
        return
    cards = play.cards
    surplus = tuple(
        c for n, c in enumerate(cards) if deal.played.count(c) + cards[:n].count(c) >= COPIES
    )
    named, unseen = minus(cards, surplus) if surplus else cards, play.unseen + len(surplus)
    yield from legal(
        telling.then(replace(play, cards=named, unseen=unseen, forced=True), cost, laying)
    )


def forcing_cost(refusal: Refusal) -> float:
    """What it costs to let a play stand that the rules refuse."""
    if isinstance(refusal, refusals.NotHeld | refusals.ThirdCopy):
        return costs.MISREAD
    shapeless = isinstance(refusal, refusals.NotAPlay | refusals.MixedLead)
    return costs.SHAPELESS_FOUL if shapeless else costs.FOUL


def unseen_cost(blind: bool) -> float:
    return costs.UNSEEN_WHILE_BLIND if blind else costs.UNSEEN_PLAY


Layings = tuple[Laying, ...]


@dataclass(eq=False, slots=True)
class Past:
    """The tricks that are over, back to the start of the deal or to the last correction."""

    telling: Telling
    # Which of the tracker's starts it grew from.
    start: int = 0
    before: "Past | None" = None
    # The latest of those tricks.
    layings: Layings = ()
    # The tellings of the trick that comes next, which many accounts ask for.
    told: dict[object, tuple[Telling, ...]] = field(default_factory=dict)

    @property
    def opening(self) -> bool:
        """Whether tribute or bids come next, and not yet a trick."""
        return self.telling.deal.stage not in (Stage.PLAY, Stage.TAKE_BACK, Stage.OVER)

    def line(self) -> list["Past"]:
        """From the root to this one."""
        found, past = [self], self
        while past.before:
            found.append(past := past.before)
        return found[::-1]


class Outcome(NamedTuple):
    """A way for the deal to have ended, and what it costs beyond its telling."""

    result: Result
    cost: float


class GameReader(ABC):
    """What the tracker needs to know of a game."""

    # Whether cards shown before the first lead are left lying for a while, as plays are.
    shows_stay: bool
    # Whether the order in which cards are laid is the order of the turns.
    in_turn: bool

    def tell(self, past: Past, layings: Layings) -> tuple[Telling, ...]:
        """The ways to tell an open trick, cheapest first; none if it cannot be one."""
        if not layings:
            return (past.telling,)
        if (told := past.told.get(layings)) is None:
            told = past.told[layings] = cheapest(self._tell(past, layings))
        return told

    def close(self, past: Past, layings: Layings, seat: Seat, blind: bool) -> tuple[Telling, ...]:
        """The ways to tell a trick after which `seat` lays the first cards seen of the next."""
        if (told := past.told.get(key := (layings, seat, blind))) is None:
            told = past.told[key] = cheapest(self._close(past, layings, seat, blind))
        return told

    @abstractmethod
    def _tell(self, past: Past, layings: Layings) -> Iterable[Telling]: ...

    @abstractmethod
    def _close(
        self, past: Past, layings: Layings, seat: Seat, blind: bool
    ) -> Iterable[Telling]: ...

    @abstractmethod
    def follow_cost(self, past: Past, layings: Layings, laying: Laying) -> float:
        """What its timing costs a laying as a further turn of this trick."""

    @abstractmethod
    def lead_cost(self, past: Past, layings: Layings, laying: Laying) -> float:
        """What its timing costs a laying as the start of the next trick."""

    @abstractmethod
    def endings(
        self, past: Past, layings: Layings, tabletop: Tabletop
    ) -> Iterable[tuple[Telling, Sequence[Outcome]]]:
        """How the deal came out, if nothing more was played."""

    @abstractmethod
    def is_thrown_in(self, held: int, count: int) -> bool:
        """Whether a seat that holds so many cards at the end is apt to turn `count` up."""

    def trump(self, deal: Deal) -> object:
        """Whatever was settled before the first lead that changes how tricks are played."""
        return None

    def tally(self, deal: Deal) -> object:
        """What past tricks have left of the score. Accounts that differ in it are not merged."""
        return tuple(hand.count for hand in deal.hands)

    @abstractmethod
    def stake(self, result: Result) -> object:
        """The part of a result that moves a level."""


def marks_of(layings: Iterable[Laying]) -> set[Mark]:
    return {mark for laying in layings for mark in laying.marks}


def all_layings(past: Past, layings: Layings) -> list[Laying]:
    """Every laying of cards to a trick, in order."""
    tricks = [each.layings for each in past.line() if each.before and not each.before.opening]
    tricks.append(() if past.opening else layings)
    return [laying for trick in tricks for laying in trick if laying.cards]
