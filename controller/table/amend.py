"""Changes one play or pass of the deal in play, and fits the later steps to the change."""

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
    """A correction that is ready to be logged, and the later plays that it would take back."""

    rewrite: Rewrite
    lost: tuple[Step, ...]


def passes_before(deal: Deal, seat: Seat) -> tuple[list[Step], Deal]:
    """Return the unrecorded passes (不出) that put `seat` on turn, and the deal after them.

    Players often pass aloud and press nothing. The passes stop short of `seat` where one would be
    illegal.
    """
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
    """Return the deal once the others have passed round to `seat`, or None if it cannot act."""
    _, passed = passes_before(deal, seat)
    return passed if seat in passed.waiting_for or passed.takes_bids else None


def amend(match: Match, action: int, step: Step) -> Amendment | Refusal:
    """Replace the action with this index by `step`, or say why the rules refuse the new move.

    Later steps are kept while they stay legal, with passes added or dropped as needed. The first
    later play that no longer fits is lost, with everything after it.
    """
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
    """Return the step that made the action with this index."""
    return match.steps[match.action_steps[action]]


def state_before(match: Match, action: int) -> Deal:
    """Return the deal as it was just before the action with this index."""
    return match.states[match.action_steps[action]]


def play_indexes(deal: Deal, seat: Seat | None = None) -> list[int]:
    """Return the indexes in `deal.actions` of all plays, or of one seat's, the latest first."""
    numbered = reversed(list(enumerate(deal.actions)))
    return [i for i, act in numbered if isinstance(act, Play) and seat in (None, act.seat)]


def amend_to_go_out(match: Match, seat: Seat) -> Amendment | None:
    """Amend a seat's last play so that it emptied the hand, whatever the table has counted.

    Return None if the seat has not played, or if the rules refuse the amended play.
    """
    plays = play_indexes(match.states[-1], seat)
    if not plays:
        return None
    last = step_of(match, plays[0])
    assert isinstance(last.move, Play)
    found = amend(match, plays[0], replace(last, move=replace(last.move, out=True)))
    return found if isinstance(found, Amendment) else None
