"""What the table takes from the zones with no press: sure plays, and cards that were read late."""

from controller.rules.deal import Deal, Stage
from controller.rules.moves import Play
from controller.rules.refusals import Refusal
from controller.rules.seats import Seat
from controller.table import intake, notices
from controller.table.amend import Amendment, enlarge, step_of
from controller.table.intake import Decided, Reject
from controller.table.log import Rewrite
from controller.table.match import Match
from controller.table.reading import Zones, marks

# With `auto_commit` nothing says how many cards are coming, so the player must have stopped.
AUTO_COMMIT_SECONDS = 1.5


def sure_play(deal: Deal, zones: Zones, now: float, auto_commit: bool) -> Decided | Reject | None:
    """A play that needs no press, or why the cards of the seat on turn cannot be one."""
    if deal.stage is not Stage.PLAY:
        return None
    laid, lead = zones[deal.turn], deal.to_beat
    if deal.follows_need_no_press and laid.new and laid.sure:
        # A hand at rest must not be judged, since any verdict would tell something of it.
        resting = intake.may_be_resting(deal, zones, deal.turn)
        if lead and (not resting or len(lead.cards) == deal.hands[deal.turn].count):
            outcome = intake.lay_new(deal, deal.turn, laid)
            return None if laid.undone and isinstance(outcome, Reject) else outcome
        if not lead and not laid.undone and _is_followed(deal, zones):
            return intake.lay_new(deal, deal.turn, laid)
    if deal.follows_need_no_press and laid.sure and _is_passed_over(deal, zones):
        return Reject(notices.no_cards(deal.turn))
    return _left_lying(deal, zones, now) if auto_commit else None


def _is_passed_over(deal: Deal, zones: Zones) -> bool:
    """Two other seats have laid cards, so the seat on turn has too, and they were not read."""
    laid = zones[deal.turn]
    since = [
        s
        for s in deal.turn.others
        if zones[s].new and zones[s].sure and not intake.may_be_resting(deal, zones, s)
    ]
    return len(since) > 1 and not (laid.new or laid.undone)


def _is_followed(deal: Deal, zones: Zones) -> bool:
    """Another seat has since laid as many cards, so the leader has finished and forgot to press."""
    lead = zones[deal.turn]
    alike = [o for s in deal.turn.others if (o := zones[s]).sure and len(o.new) == len(lead.new)]
    return len(alike) > 1 or any(other.since >= lead.since for other in alike)


def _left_lying(deal: Deal, zones: Zones, now: float) -> Decided | None:
    for seat in (deal.turn, *deal.turn.others):
        laid = zones[seat]
        stopped = laid.new and laid.sure and now - laid.latest >= AUTO_COMMIT_SECONDS
        if not stopped or laid.undone or intake.may_be_resting(deal, zones, seat):
            continue
        before = intake.catch_up(deal, zones, seat, laid.since)
        own = intake.lay_new(before.deal, seat, laid) if isinstance(before, Decided) else None
        if isinstance(before, Decided) and isinstance(own, Decided):
            return Decided(before.steps + own.steps, own.deal)
    return None


def larger_lead(match: Match, zones: Zones) -> Rewrite | None:
    """A tractor with one card unread looks like a throw that fails. Has the card turned up?"""
    step, before = match.steps[-1], match.states[-2]
    laid = zones[before.turn]
    more = set(marks(laid.new)) > set(step.marks) and len(laid.new) <= len(step.marks) + 2
    if not (
        zones.tuning.amends and isinstance(step.move, Play) and step.marks and more and laid.settled
    ):
        return None
    lead = intake.lay_new(before, before.turn, laid)
    return Rewrite(len(match.steps) - 1, lead.steps) if isinstance(lead, Decided) else None


def late_cards(
    match: Match, zones: Zones, action: int, expected: bool = False
) -> Amendment | Refusal | None:
    """A play with the new cards beside it added; None while there are none to add.

    Where a press or the next play says that more cards are `expected`, unsure ones count too.
    """
    step = step_of(match, action)
    assert isinstance(step.move, Play)
    seat, laid = step.move.seat, zones[step.move.seat]
    beside = step.marks and zones.still_lying(seat, step.marks)
    if not (zones.tuning.amends and beside and laid.new and laid.settled):
        return None
    return enlarge(match, action, laid.new) if expected or all(s.sure for s in laid.new) else None


def look_again(match: Match, zones: Zones, refused: Seat, count: int | None) -> Amendment | None:
    """`count` cards did not fit the play before them. Has that play's zone turned up the rest?"""
    deal = match.states[-1]
    before = deal.to_beat
    if before is None or before.seat is refused:
        return None
    if count not in (None, len(before.cards) + len(zones[before.seat].new)):
        return None
    action = next(index for index, each in enumerate(deal.actions) if each is before)
    found = late_cards(match, zones, action, expected=True)
    if not isinstance(found, Amendment):
        return None
    # A follow that no longer fits is read again from its zone, so its cards must be there.
    lost = ((step.move.seat, step.marks) for step in found.lost if isinstance(step.move, Play))
    return found if all(seen and zones.still_lying(seat, seen) for seat, seen in lost) else None
