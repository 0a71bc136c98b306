"""What a press means, given what lies in the zones. Nothing here changes anything."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from controller.rules import refusals
from controller.rules.cards import Cards
from controller.rules.deal import Deal, Stage
from controller.rules.moves import ChooseLeader, Move, Pass, Play
from controller.rules.refusals import Refusal
from controller.rules.seats import Seat
from controller.table import notices
from controller.table.events import Sighting
from controller.table.log import Step
from controller.table.notices import Notice
from controller.table.reading import Laid, Zones, faces, marks
from controller.words.text import Text

MOST_UNSURE = 3


@dataclass(frozen=True, slots=True)
class Decided:
    steps: tuple[Step, ...]
    deal: Deal


@dataclass(frozen=True, slots=True)
class Wait:
    notice: Notice


@dataclass(frozen=True, slots=True)
class Reject:
    notice: Notice
    # How many cards were refused, where too small a reading of the play before would explain it.
    # None where a larger one of any size would.
    outnumbers: int | None = 0


@dataclass(frozen=True, slots=True)
class WholeHand:
    """All of a seat's cards lie in its zone, unpressed: its last play, or its hand at rest."""

    seat: Seat


Outcome = Decided | Wait | Reject | WholeHand


def hold_up(seat: Seat, laid: Laid) -> Wait | None:
    if laid.offline:
        return Wait(notices.offline(seat))
    return None if laid.settled else Wait(notices.reading(seat))


def is_heap(deal: Deal, laid: Laid) -> bool:
    """More cards than any play has: a hand at rest, whether or not all are read yet."""
    return len(laid.new) + laid.glimpsed > deal.largest_play


def may_be_resting(deal: Deal, zones: Zones, seat: Seat) -> bool:
    return zones.tuning.reads_backs and len(zones[seat].new) >= deal.hands[seat].count


def play(deal: Deal, zones: Zones, seat: Seat, at: float, insist: bool = False) -> Outcome:
    """`seat` confirms the cards in its zone, after whatever the seats before it left unpressed."""
    laid = zones[seat]
    if waiting := hold_up(seat, laid):
        return waiting
    before = catch_up(deal, zones, seat, at)
    if not isinstance(before, Decided) or _interrupted(before):
        return before
    if not before.steps and deal.stage is Stage.PLAY and seat is not deal.turn:
        # Where the leader was only drawn by lot, whoever plays first leads.
        override = decide(deal, seat, ChooseLeader(seat))
        before = override if isinstance(override, Decided) else before
    lying = laid.new + laid.undone
    own = _first_legal(before.deal, seat, (lying, laid.new, lying + laid.shown), insist)
    return Decided(before.steps + own.steps, own.deal) if isinstance(own, Decided) else own


def decline(deal: Deal, zones: Zones, seat: Seat, at: float) -> Outcome:
    """`seat` presses 不出: a pass, or a challenge, which need not wait for its turn."""
    if isinstance(direct := decide(deal, seat, deal.decline(seat)), Decided):
        return direct
    before = catch_up(deal, zones, seat, at, until_declinable=True)
    if not isinstance(before, Decided) or _interrupted(before):
        return before
    own = decide(before.deal, seat, before.deal.decline(seat))
    return Decided(before.steps + own.steps, own.deal) if isinstance(own, Decided) else own


def catch_up(
    deal: Deal, zones: Zones, seat: Seat, at: float, until_declinable: bool = False
) -> Outcome:
    """The forgotten presses that bring the turn round to `seat`."""
    steps: tuple[Step, ...] = ()
    while deal.waiting_for and seat not in deal.waiting_for and deal.hands[seat].count:
        forgotten = _forgotten(deal, zones, deal.waiting_for[0], at, steps)
        if forgotten is None:
            break
        if not isinstance(forgotten, Decided):
            return forgotten
        steps, deal = steps + forgotten.steps, forgotten.deal
        declinable = until_declinable and not isinstance(deal.apply(deal.decline(seat)), Refusal)
        if declinable or deal.stage is Stage.TAKE_BACK:
            break
    return Decided(steps, deal)


def decide(
    deal: Deal, seat: Seat, move: Move | Refusal, seen: tuple[str, ...] = ()
) -> Decided | Reject:
    if isinstance(move, Refusal):
        return _reject(deal, seat, move, len(seen))
    after = deal.apply(move)
    if isinstance(after, Refusal):
        return _reject(deal, seat, after, len(seen))
    return Decided((Step(move, seen),), after)


def lay_new(deal: Deal, seat: Seat, laid: Laid) -> Decided | Reject:
    return _lay(deal, seat, laid.new, insist=False)


def _interrupted(before: Decided) -> bool:
    """A forgotten play ended the deal or was a failed throw, so the press itself has no turn."""
    return bool(before.steps) and before.deal.stage in (Stage.OVER, Stage.TAKE_BACK)


def _forgotten(
    deal: Deal, zones: Zones, seat: Seat, at: float, taken: tuple[Step, ...]
) -> Outcome | None:
    laid = zones[seat]
    used = {mark for step in taken for mark in step.marks}
    if not is_heap(deal, laid):
        if waiting := hold_up(seat, laid):
            return waiting
        is_new = laid.new and laid.not_before <= at and used.isdisjoint(marks(laid.new))
        if is_new and deal.stage is not Stage.BURYING:
            if may_be_resting(deal, zones, seat) and deal.may_pass:
                return WholeHand(seat)
            return _first_legal(deal, seat, (laid.new + laid.undone, laid.new), insist=False)
    spoken = decide(deal, seat, Pass(seat, implied=True))
    return spoken if isinstance(spoken, Decided) else None


def _first_legal(
    deal: Deal, seat: Seat, choices: Iterable[tuple[Sighting, ...]], insist: bool
) -> Decided | Reject:
    tries = [_lay(deal, seat, cards, insist) for cards in dict.fromkeys(choices) if cards]
    refusal = tries[0] if tries else Reject(notices.no_cards(seat))
    return next((each for each in tries if isinstance(each, Decided)), refusal)


def _close_readings(sightings: tuple[Sighting, ...]) -> Iterator[Cards]:
    return product(*((s.card,) if s.sure else (s.card, *s.others) for s in sightings))


def _lay(deal: Deal, seat: Seat, sightings: tuple[Sighting, ...], insist: bool) -> Decided | Reject:
    seen = marks(sightings)
    unsure = [sighting for sighting in sightings if not sighting.sure]
    if insist or not unsure:
        return decide(deal, seat, deal.lay(seat, faces(sightings)), seen)
    # The rules choose only among the camera's own doubts, so a plain foul stays a foul.
    if len(unsure) <= MOST_UNSURE and all(sighting.others for sighting in unsure):
        close = dict.fromkeys(tuple(sorted(cards)) for cards in _close_readings(sightings))
        tries = (decide(deal, seat, deal.lay(seat, cards), seen) for cards in close)
        legal = [each for each in tries if isinstance(each, Decided)]
        if len({_effect(each.steps[0].move) for each in legal}) == 1:
            return legal[0]
    # A return is not on the screen yet, so there is nothing for the player to confirm.
    return Reject((notices.unreadable if deal.stage is Stage.RETURN else notices.unsure)(seat))


def _effect(move: Move) -> object:
    """What a move does to the game. A Guandan pair of 9s is that, whichever suits it has."""
    return move.reading if isinstance(move, Play) and move.reading else move


def _reject(deal: Deal, seat: Seat, refusal: Refusal, count: int) -> Reject:
    before: Play | None = deal.to_beat
    misfit = isinstance(refusal, refusals.DoesNotBeat | refusals.WrongCount)
    # Where nobody may pass, 不出 challenges a throw. So the lead may be more than was read.
    challenges = not count and not deal.may_pass and before is not None and seat is not before.seat
    if before and (challenges or (misfit and count > len(before.cards))):
        advice = Text(
            "If {seat} played more than {count}, spread those cards out",
            seat=before.seat,
            count=len(before.cards),
        )
        return Reject(notices.refused(seat, refusal, advice, also=(before.seat,)), count or None)
    if count and (misfit or isinstance(refusal, refusals.NotAPlay)):
        advice = Text("Cards read: {count}. If that is wrong, spread them out", count=count)
        return Reject(notices.refused(seat, refusal, advice))
    return Reject(notices.refused(seat, refusal))
