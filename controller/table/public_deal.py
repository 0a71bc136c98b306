"""What the room may know of the deal in play.

A pad reads a card that lies face down just as well as a play. So until a trick is gathered, the
turn, the counts and who is out follow from how many cards lie where, whatever their faces are.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from controller.rules.cards import Cards, Rank
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import (
    Action,
    Bury,
    Claim,
    Draw,
    EnterResult,
    LowerTrackingMode,
    Move,
    Pass,
    PayTribute,
    Play,
    ReturnTribute,
    TrackingMode,
)
from controller.rules.seats import SEATS, Seat, put
from controller.table.match import Match
from controller.tracker.evidence import CardId
from controller.tracker.steps import Step

# The tracker loads NumPy, which a hall does without.
if TYPE_CHECKING:
    from controller.tracker.tracker import Tracker
    from controller.tracker.verdict import Backs


@dataclass(frozen=True, slots=True)
class PublicDeal:
    """The deal in play as the room may know it, and what can be seen on the pads since."""

    # The deal as far as the room may know it. Its unpressed plays have no faces.
    deal: Deal
    # How many of the match's steps lead to `deal`.
    steps: int
    # `deal` after the plays that have been laid since, judged only by their numbers of cards.
    counted: Deal
    # By seat: how many unpressed cards lie on its pad, and its last pressed action since `deal`.
    backs: tuple[int, ...] = (0,) * 4
    pressed: tuple[Action | None, ...] = (None,) * 4
    # Whose turn it seems to be from the plays since `deal`, or None if there have been none.
    turn: Seat | None = None
    # By seat, the size of its unpressed play to the latest trick, if that has been cleared away.
    cleared: tuple[int, ...] = (0,) * 4
    # Whether the players have chosen to see every play (明牌显示).
    all_shown: bool = False
    trump_is_guess: bool = False

    # The rest is what the rules make public of the hands. `without_hands` fills it in.
    # By seat, the rank that it must pay as tribute (进贡), if its whole hand is known.
    tribute_due: tuple[Rank | None, ...] = (None,) * 4
    # The seats that have chosen their return (还贡), which is not shown yet.
    returns_chosen: tuple[Seat, ...] = ()
    # The cards of a failed throw (甩牌) that must stay on the table.
    kept_of_throw: Cards = ()
    challengeable: bool = False
    kitty_was_read: bool = False

    @property
    def waiting_for(self) -> tuple[Seat, ...]:
        """The seats that the room sees as being on turn."""
        if self.turn is None:
            return tuple(seat for seat in self.deal.waiting_for if seat not in self.returns_chosen)
        return () if self.counted.stage is Stage.OVER else (self.turn,)


def _is_hidden(step: Step) -> bool:
    """Say whether only a pad has read a step's cards, so that they may lie face down."""
    return bool(step.card_ids) and not step.public


def _ends_play(step: Step) -> bool:
    """Say whether the players ended the play with this step, so that no trick is left to gather."""
    stops = isinstance(step.move, EnterResult | Claim) or step.move == LowerTrackingMode(
        TrackingMode.SCORE_ONLY
    )
    return stops and step.public


def public_deal(
    match: Match, gathered: int, pads: "Tracker | None", all_shown: bool = False
) -> PublicDeal:
    """Return what the room may know of a match's deal in play.

    `gathered` is how many steps are in tricks that have been gathered. `pads` is the tracker if its
    sensors can read face-down cards, and None for a camera.
    """
    steps = match.steps
    if all_shown:
        return PublicDeal(match.states[-1], len(steps), match.states[-1], all_shown=True)
    known = _count_known_steps(steps, gathered, has_pads=pads is not None)
    deal = _with_backs_only(match, known)
    if pads is None or deal.stage in (Stage.OVER, Stage.SCORING):
        return PublicDeal(deal, known, deal)
    unshown = [each for each in _unshown(match, known, pads) if each.lying or not each.opening]
    # A pressed play is shown at once, even if unpressed plays came before it.
    later = [s for s in steps[known:] if s.public and isinstance(s.move, Play | Pass)]
    shown = {card_id for step in later for card_id in step.card_ids}
    latest = {each.seat: each for each in unshown if each.lying}
    hidden = {s: b for s, b in latest.items() if shown.isdisjoint(card.id for card in b.cards)}
    backs = tuple(len(hidden[seat].cards) if seat in hidden else 0 for seat in SEATS)
    moves = [step.move for step in later if isinstance(step.move, Play | Pass)]
    pressed = tuple(next((a for a in reversed(moves) if a.seat is seat), None) for seat in SEATS)
    # Bids and tribute are `opening` cards. They go back into a hand, so they change no count.
    plays = [each for each in unshown if not each.opening]
    counted = _counted(deal, plays)
    turn = _turn(counted, plays) if plays or (unshown and not deal.takes_bids) else None
    if moves and steps[-1].move is moves[-1]:
        turn = _next_holding(counted, moves[-1].seat)
    return PublicDeal(deal, known, counted, backs, pressed, turn, _cleared(deal, plays, shown))


def _count_known_steps(steps: Sequence[Step], gathered: int, has_pads: bool) -> int:
    """Count the steps that the room may know: those gathered, then on to an unpressed play."""
    known = end = (
        len(steps) if any(map(_ends_play, steps[gathered:])) else min(gathered, len(steps))
    )
    while end < len(steps) and not _is_hidden(steps[end]):
        end += 1
        # An inferred pass would give away the cards that it was inferred from, so it becomes
        # known only with the next public step.
        known = end if steps[end - 1].public or not has_pads else known
    return known


def _cleared(deal: Deal, plays: "Sequence[Backs]", shown: Set[CardId]) -> tuple[int, ...]:
    """Return by seat the size of its play to the latest trick, if that is unshown and gone."""
    sizes = [0] * len(SEATS)
    for action in () if plays else deal.trick_on_table:
        sizes[action.seat] = action.unseen if isinstance(action, Play) and not action.cards else 0
    for seat, cards, lying, leads, _ in plays:
        sizes = [0] * len(SEATS) if leads else sizes
        sizes[seat] = 0 if lying or any(card.id in shown for card in cards) else len(cards)
    return tuple(sizes)


def _unshown(match: Match, known: int, pads: "Tracker") -> "list[Backs]":
    """Return the groups of cards, each small enough to be a play, laid since the `known` steps."""
    unshown = pads.backs(match.steps[:known])
    return [each for each in unshown if len(each.cards) <= match.states[known].largest_play]


def _counted(deal: Deal, plays: "Sequence[Backs]") -> Deal:
    """Return the deal after some plays of which only the sizes are known."""
    for seat, cards, *_ in plays:
        hand = deal.hands[seat]
        if deal.stage is Stage.OVER or len(cards) > hand.count:
            continue
        hands = put(deal.hands, seat, replace(hand, count=hand.count - len(cards)))
        play = Play(seat, (), unseen=len(cards))
        deal = replace(deal, hands=hands, actions=(*deal.actions, play))
        if isinstance(deal, GuandanDeal) and not hands[seat].count:
            stage = Stage.OVER if seat.partner in deal.out else deal.stage
            deal = replace(deal, out=(*deal.out, seat), turn=seat.next, stage=stage)
    return deal


def _turn(counted: Deal, plays: "Sequence[Backs]") -> Seat:
    """Return whose turn it seems to be after some plays of which only the sizes are known."""
    if not plays:
        return (*counted.waiting_for, counted.turn)[0]
    last = plays[-1]
    if isinstance(counted, GuandanDeal) and not last.lying:
        # The last play was cleared away unanswered, so its seat leads, or its partner (接风).
        return last.seat.partner if last.seat in counted.out else last.seat
    return _next_holding(counted, last.seat)


def _next_holding(deal: Deal, seat: Seat) -> Seat:
    """Return the next seat after `seat` that still holds cards."""
    return next((other for other in seat.others if deal.hands[other].count), seat)


class SeatDeal(NamedTuple):
    """What one seat knows: the public deal with its own plays, and the cards it has laid since."""

    deal: Deal
    laid: Cards


def seat_deal(match: Match, public: PublicDeal, pads: "Tracker | None", seat: Seat) -> SeatDeal:
    """Return what one seat may know of the deal: what is public, and its own unpressed cards."""
    if public.all_shown:
        return SeatDeal(public.deal, ())
    own = (
        (each for each in _unshown(match, public.steps, pads) if each.seat is seat) if pads else ()
    )
    cards = (card for each in own if each.lying or not each.opening for card in each.cards)
    laid = [card.faces[0].card for card in cards]
    return SeatDeal(_with_backs_only(match, public.steps, seat), tuple(laid))


def _with_backs_only(match: Match, known: int, seat: Seat | None = None) -> Deal:
    """Return the deal after `known` steps, with no faces in the unpressed plays but `seat`'s."""
    deal, moves = match.states[known], (s.move for s in match.steps[:known] if _is_hidden(s))
    hidden = {id(move) for move in moves if isinstance(move, Play) and move.seat is not seat}
    if not hidden:
        return deal
    actions = tuple(unseen(a) if id(a) in hidden else a for a in deal.actions)
    played = tuple(card for a in actions if isinstance(a, Play) for card in a.cards)
    return replace(deal, actions=actions, played=played)


def unseen(action: Action) -> Action:
    """Return an action without the faces of its cards."""
    return Play(action.seat, (), unseen=action.size) if isinstance(action, Play) else action


def public_moves(match: Match, public: PublicDeal) -> list[Move]:
    """Return the moves that led to the public deal, without any card that the room has not seen."""
    moves: list[Move] = []
    for step, after in zip(match.steps[: public.steps], match.states[1:], strict=False):
        move = step.move
        # The first of two returns (还贡) is secret until the second has been chosen.
        secret = isinstance(move, ReturnTribute) and after.stage is Stage.RETURN
        hidden = _is_hidden(step) and not public.all_shown
        if isinstance(move, Bury):
            moves.append(Bury())
        elif isinstance(move, Play):
            moves.append(unseen(move) if hidden else move)
        elif isinstance(move, PayTribute | ReturnTribute):
            moves += [] if secret or hidden else [move]
        elif not isinstance(move, Draw):
            moves.append(move)
    return moves
