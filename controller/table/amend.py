"""Corrections within a deal: change one action, and fit the later ones to it."""

from dataclasses import dataclass, replace

from controller.rules.cards import Cards
from controller.rules.deal import Deal, Stage
from controller.rules.moves import Pass, Play
from controller.rules.refusals import Refusal
from controller.rules.seats import Seat
from controller.table.events import Sighting
from controller.table.log import Rewrite, Step
from controller.table.match import Match
from controller.table.reading import faces, marks


@dataclass(frozen=True, slots=True)
class Amendment:
    rewrite: Rewrite
    # Later plays that no longer fit, and would be taken back.
    lost: tuple[Step, ...]


def passes_before(deal: Deal, seat: Seat) -> tuple[list[Step], Deal]:
    """The passes that must have been spoken for `seat` to be on turn, as far as they are legal."""
    steps = []
    while deal.stage is Stage.PLAY and deal.turn is not seat and deal.hands[seat].count:
        spoken = Pass(deal.turn, implied=True)
        after = deal.apply(spoken)
        if isinstance(after, Refusal):
            break
        steps.append(Step(spoken))
        deal = after
    return steps, deal


def amend(match: Match, action: int, step: Step) -> Amendment | Refusal:
    keep = match.origins[action]
    deal = match.states[keep].apply(step.move)
    if isinstance(deal, Refusal):
        return deal
    steps, later = [step], match.steps[keep + 1 :]
    for index, old in enumerate(later):
        is_play = isinstance(old.move, Play)
        passes, before = (
            passes_before(deal, old.move.seat) if isinstance(old.move, Play) else ([], deal)
        )
        after = before.apply(old.move)
        if not isinstance(after, Refusal):
            steps += [*passes, old]
            deal = after
        elif is_play:
            lost = tuple(each for each in later[index:] if isinstance(each.move, Play))
            return Amendment(Rewrite(keep, tuple(steps)), lost)
    return Amendment(Rewrite(keep, tuple(steps)), ())


def step_of(match: Match, action: int) -> Step:
    return match.steps[match.origins[action]]


def state_before(match: Match, action: int) -> Deal:
    return match.states[match.origins[action]]


def plays_of(deal: Deal, seat: Seat | None = None) -> list[int]:
    """Where among the deal's actions the plays are, the latest first."""
    numbered = reversed(list(enumerate(deal.actions)))
    return [i for i, act in numbered if isinstance(act, Play) and seat in (None, act.seat)]


def enlarge(match: Match, action: int, late: tuple[Sighting, ...]) -> Amendment | Refusal:
    """Add cards that were missed to a play."""
    return _with_more(match, action, faces(late), marks(late))


def _with_more(
    match: Match, action: int, cards: Cards, seen: tuple[str, ...]
) -> Amendment | Refusal:
    old = step_of(match, action)
    assert isinstance(old.move, Play)
    move = state_before(match, action).lay(old.move.seat, old.move.cards + cards)
    if isinstance(move, Refusal):
        return move
    return amend(match, action, Step(move, old.marks + seen))


def out_by_word(match: Match, seat: Seat, lying: tuple[Sighting, ...]) -> Amendment | None:
    """A player is out although the count is not 0. Put the missed cards where they belong."""
    deal = match.states[-1]
    plays, hand = plays_of(deal, seat), deal.hands[seat]
    if not plays:
        return None
    missed = hand.known if hand.complete else faces(lying)
    if len(missed) == hand.count:
        tries = (_with_more(match, action, missed, ()) for action in plays)
        fits = [found for found in tries if isinstance(found, Amendment) and not found.lost]
        if len(fits) == 1:
            return fits[0]
    last = step_of(match, plays[0])
    assert isinstance(last.move, Play)
    found = amend(match, plays[0], replace(last, move=replace(last.move, out=True)))
    return found if isinstance(found, Amendment) else None
