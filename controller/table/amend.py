"""Corrections within a deal: change one action, and fit the later ones to it."""

from dataclasses import dataclass, replace

from controller.rules.deal import Deal, Stage
from controller.rules.moves import Pass, Play
from controller.rules.refusals import Refusal
from controller.rules.seats import Seat
from controller.table.log import Rewrite
from controller.table.match import Match
from controller.tracker.steps import Step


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
        steps.append(Step(spoken, public=False))
        deal = after
    return steps, deal


def pass_round_to(deal: Deal, seat: Seat) -> Deal | None:
    """The deal with `seat` to act, once the others have passed aloud. None if that cannot be."""
    _, passed = passes_before(deal, seat)
    return passed if seat in passed.waiting_for or passed.takes_bids else None


def amend(match: Match, action: int, step: Step) -> Amendment | Refusal:
    keep = match.action_steps[action]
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
    return match.steps[match.action_steps[action]]


def state_before(match: Match, action: int) -> Deal:
    return match.states[match.action_steps[action]]


def play_indexes(deal: Deal, seat: Seat | None = None) -> list[int]:
    """Where among the deal's actions the plays are, the latest first."""
    numbered = reversed(list(enumerate(deal.actions)))
    return [i for i, act in numbered if isinstance(act, Play) and seat in (None, act.seat)]


def amend_to_go_out(match: Match, seat: Seat) -> Amendment | None:
    """A player is out although the count is not 0, so its last play took its last cards."""
    plays = play_indexes(match.states[-1], seat)
    if not plays:
        return None
    last = step_of(match, plays[0])
    assert isinstance(last.move, Play)
    found = amend(match, plays[0], replace(last, move=replace(last.move, out=True)))
    return found if isinstance(found, Amendment) else None
