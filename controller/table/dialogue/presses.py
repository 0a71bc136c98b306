"""What a press means during a deal, while no dialog takes it."""

from dataclasses import dataclass, replace

from controller.rules.deal import Deal, Stage
from controller.rules.moves import Play
from controller.rules.seats import Seat
from controller.table import notices
from controller.table.amend import step_of
from controller.table.buttons import Button, Press
from controller.table.dialogue.dialog import Next
from controller.table.dialogue.games import dialogue_of
from controller.table.dialogue.menu import end_dealing
from controller.table.disclosure import Disclosure
from controller.table.log import Rewrite
from controller.table.notices import Notice
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.evidence import Pressed
from controller.words.text import Text

HINT_SECONDS = 5.0


@dataclass(frozen=True, slots=True)
class HintAsked:
    seat: Seat
    # Whether the suggestion may name cards on the shared screen.
    openly: bool
    until: float


def press_in_deal(
    keeper: Scorekeeper, known: Disclosure, deal: Deal, press: Press
) -> Next | Pressed | HintAsked:
    """Return what to show next, evidence for the tracker, or a request for a hint."""
    game = dialogue_of(keeper)
    quiet = known.public is not None and known.public.turn is None
    if press.button is Button.HINT:
        return (game.on_hint() if quiet else None) or _hint(keeper, known, deal, press)
    if press.button is Button.PASS and quiet and (dialog := game.on_pass()):
        return dialog
    if deal.stage is not Stage.DEALING or deal.takes_bids:
        return Pressed(press.at, press.seat, press.button is Button.PASS)
    dealt = press.button is Button.PLAY and any(hand.count for hand in deal.hands)
    return end_dealing(keeper, deal) if dealt else None


def _hint(
    keeper: Scorekeeper, known: Disclosure, deal: Deal, press: Press
) -> Notice | HintAsked | None:
    """提示 gives the last play its other reading, if it has one, and otherwise asks for a hint."""
    public, match = known.public, keeper.match
    assert public
    assert match
    others = public.deal.other_readings()
    if others and others == deal.other_readings() and press.seat in (None, others[0].seat):
        return _read_as(keeper, deal, others[0])
    if not match.setup.allows_hints:
        return notices.info(Text("Hints are off in this event"))
    seat = (*public.waiting_for, public.deal.turn)[0] if press.seat is None else press.seat
    own = press.seat is not None or keeper.config.panel_hints
    return HintAsked(seat, own and known.may_act(seat) is not None, press.at + HINT_SECONDS)


def _read_as(keeper: Scorekeeper, deal: Deal, play: Play) -> Notice | None:
    match, action = keeper.match, len(deal.actions) - 1
    assert match
    step = replace(step_of(match, action), move=play)
    return keeper.commit(Rewrite(match.origins[action], (step,), automatic=True))
