"""What the room may know of the deal in play.

A pad reads a card that lies face down just as well as a play. So until a trick is gathered, all
that is known of cards that nobody pressed for is how many lie where, whatever the tracker thinks.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from controller.rules.cards import Cards
from controller.rules.deal import Deal, Stage
from controller.rules.moves import (
    Action,
    Bury,
    Claim,
    Draw,
    EnterResult,
    Lower,
    Move,
    Pass,
    PayTribute,
    Play,
    ReturnTribute,
    Way,
)
from controller.rules.refusals import Foul
from controller.rules.seats import SEATS, Seat
from controller.table.match import Match
from controller.tracker.evidence import Sighting
from controller.tracker.tabletop import Batch
from controller.tracker.tracker import Tracker
from controller.tracker.tricks import Step

# Cards that reach a pad within this time of its latest are counted as one play.
TOGETHER_SECONDS = 2.5


@dataclass(frozen=True, slots=True)
class PublicDeal:
    # As far as it is public. The cards of plays that only a pad has read are unseen in it.
    deal: Deal
    # How many of the match's steps lead to it.
    steps: int
    # By seat: how many unpressed cards lie on its pad, and what it has pressed for since.
    backs: tuple[int, ...] = (0,) * 4
    pressed: tuple[Action | None, ...] = (None,) * 4
    # Whose turn it looks like from those alone. None while there are none.
    turn: Seat | None = None

    @property
    def waiting_for(self) -> tuple[Seat, ...]:
        return self.deal.waiting_for if self.turn is None else (self.turn,)


def _is_hidden(step: Step) -> bool:
    return bool(step.marks) and not step.public


def _ends_play(step: Step) -> bool:
    """Whether the players said that no more cards count, so that none is left to be gathered."""
    stops = isinstance(step.move, EnterResult | Claim) or step.move == Lower(Way.SCORE_ONLY)
    return stops and step.public


def public_deal(match: Match, gathered: int, pads: Tracker | None) -> PublicDeal:
    """`pads` is the tracker, where the sensor is one that can read hidden cards."""
    steps = match.steps
    known = end = (
        len(steps) if any(map(_ends_play, steps[gathered:])) else min(gathered, len(steps))
    )
    while end < len(steps) and not _is_hidden(steps[end]):
        end += 1
        # Passes and the like are inferred from the cards that come after them.
        known = end if steps[end - 1].public or pads is None else known
    deal = _veiled(match, known)
    if pads is None or deal.stage is Stage.OVER:
        return PublicDeal(deal, known)
    unshown = _unshown(match, known, pads)
    lying = [[batch.at for _, batch in cards] for cards in unshown]
    counts = (sum(max(times) - at < TOGETHER_SECONDS for at in times) for times in lying)
    backs = tuple(count if count <= deal.largest_play else 0 for count in counts)
    later = [s.move for s in steps[known:] if s.public and isinstance(s.move, Play | Pass)]
    pressed = tuple(next((a for a in reversed(later) if a.seat is seat), None) for seat in SEATS)
    last = max((s for s in SEATS if backs[s]), key=lambda seat: max(lying[seat]), default=None)
    if later and steps[-1].move is later[-1]:
        last = later[-1].seat
    if deal.takes_bids and not later and sum(map(bool, backs)) < 2:
        last = None
    turn = None if last is None else next((s for s in last.others if deal.hands[s].count), last)
    return PublicDeal(deal, known, backs, pressed, turn)


def _unshown(match: Match, known: int, pads: Tracker) -> list[list[tuple[Sighting, Batch]]]:
    """Return by seat the cards on the pads that the room knows only by their backs."""
    told = [step for n, step in enumerate(match.steps) if n < known or step.public]
    spent = {mark for step in told if isinstance(step.move, Play | Bury) for mark in step.marks}
    # A card that was drawn, bid or paid goes into a hand, and is hidden when it is laid again.
    shown = {mark for step in told if not isinstance(step.move, Draw) for mark in step.marks}
    return [
        [
            (card, batch)
            for card, batch in pads.laid_before(seat)
            if card.mark not in spent and not (batch.pressed and card.mark in shown)
        ]
        for seat in SEATS
    ]


class SeatDeal(NamedTuple):
    """What one seat knows: the public deal with its own plays, and the cards it has laid since."""

    deal: Deal
    laid: Cards


def seat_deal(match: Match, public: PublicDeal, pads: Tracker | None, seat: Seat) -> SeatDeal:
    later = (step.move for step in match.steps[public.steps :] if step.public)
    laid = [card for m in later if isinstance(m, Play) and m.seat is seat for card in m.cards]
    if pads and public.backs[seat]:
        lying = _unshown(match, public.steps, pads)[seat]
        laid += [card.faces[0].card for card, _ in lying if card.faces]
    return SeatDeal(_veiled(match, public.steps, seat), tuple(laid))


def _veiled(match: Match, known: int, seat: Seat | None = None) -> Deal:
    """Return the deal after `known` steps, with unpressed plays unseen unless they are `seat`'s."""
    deal, moves = match.states[known], (s.move for s in match.steps[:known] if _is_hidden(s))
    hidden = {id(move) for move in moves if isinstance(move, Play) and move.seat is not seat}
    if not hidden:
        return deal
    actions = tuple(_unseen(a) if id(a) in hidden else a for a in deal.actions)
    played = tuple(card for a in actions if isinstance(a, Play) for card in a.cards)
    return replace(deal, actions=actions, played=played)


def _unseen(action: Action) -> Action:
    return Play(action.seat, (), unseen=action.size) if isinstance(action, Play) else action


def public_moves(match: Match, public: PublicDeal) -> list[Move]:
    """The moves that led to the public deal, without any card that the room has not seen."""
    moves: list[Move] = []
    for step, after in zip(match.steps[: public.steps], match.states[1:], strict=False):
        move = step.move
        # A return is secret while the other is still to be chosen.
        secret = isinstance(move, ReturnTribute) and after.stage is Stage.RETURN
        if isinstance(move, Bury):
            moves.append(Bury())
        elif isinstance(move, Play):
            moves.append(_unseen(move) if _is_hidden(step) else move)
        elif isinstance(move, PayTribute | ReturnTribute):
            moves += [] if secret or _is_hidden(step) else [move]
        elif not isinstance(move, Draw):
            moves.append(move)
    return moves


def public_fouls(match: Match, public: PublicDeal) -> list[Foul]:
    return match.states[public.steps].fouls()
