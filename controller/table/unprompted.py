"""What the table takes from the zones with no press: sure plays, and cards that were read late."""

from controller.rules.deal import Deal, Stage
from controller.rules.moves import Play
from controller.rules.refusals import Refusal
from controller.rules.seats import Seat
from controller.table import intake
from controller.table.amend import Amendment, enlarge, step_of
from controller.table.intake import Decided, Reject
from controller.table.match import Match
from controller.table.reading import Zones

# With `auto_commit` nothing says how many cards are coming, so the player must have stopped.
AUTO_COMMIT_SECONDS = 1.5


def sure_play(deal: Deal, zones: Zones, now: float, auto_commit: bool) -> Decided | Reject | None:
    """A play that needs no press, or why the cards of the seat on turn cannot be one."""
    if deal.stage is not Stage.PLAY or not (auto_commit or deal.follows_need_no_press):
        return None
    for seat in (deal.turn, *deal.turn.others):
        laid = zones[seat]
        if not (laid.new and laid.sure) or laid.undone:
            continue
        before = intake.catch_up(deal, zones, seat, laid.since - intake.SIGHT_LAG)
        if not isinstance(before, Decided):
            continue
        if before.deal.stage is Stage.TAKE_BACK and len(laid.new) == len(before.steps[-1].marks):
            return before
        lead = before.deal.to_beat if deal.follows_need_no_press else None
        if not (lead or (auto_commit and now - laid.latest >= AUTO_COMMIT_SECONDS)):
            continue
        # A hand at rest must not be judged, since any verdict would tell something of it.
        last_follow = lead is not None and len(lead.cards) == deal.hands[seat].count
        if intake.is_heap(deal, laid) or (
            intake.may_be_resting(deal, zones, seat) and not last_follow
        ):
            continue
        own = intake.lay_new(before.deal, seat, laid)
        if isinstance(own, Decided):
            return Decided(before.steps + own.steps, own.deal)
        if seat is deal.turn:
            return own
    return None


def late_cards(match: Match, zones: Zones, action: int) -> Amendment | Refusal | None:
    """A play with the new cards beside it added; None while there are none to add."""
    step = step_of(match, action)
    assert isinstance(step.move, Play)
    seat, laid = step.move.seat, zones[step.move.seat]
    beside = step.marks and zones.still_lying(seat, step.marks)
    if not (zones.tuning.amends and beside and laid.new and laid.settled):
        return None
    return enlarge(match, action, laid.new) if all(s.sure for s in laid.new) else None


def look_again(match: Match, zones: Zones, refused: Seat, count: int) -> Amendment | None:
    """`count` cards did not fit the play before them. Has that play's zone turned up the rest?"""
    deal = match.states[-1]
    before = deal.to_beat
    if before is None or before.seat is refused:
        return None
    if len(before.cards) + len(zones[before.seat].new) != count:
        return None
    action = next(index for index, each in enumerate(deal.actions) if each is before)
    found = late_cards(match, zones, action)
    if not isinstance(found, Amendment):
        return None
    # A follow that no longer fits is read again from its zone, so its cards must be there.
    lost = ((step.move.seat, step.marks) for step in found.lost if isinstance(step.move, Play))
    return found if all(seen and zones.still_lying(seat, seen) for seat, seen in lost) else None
