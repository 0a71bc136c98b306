"""Decides what a press of a button means during a deal, when no menu is open."""

from dataclasses import replace

from controller.rules.deal import Deal, Stage
from controller.rules.moves import Play
from controller.table.amend import step_of
from controller.table.buttons import Button, Press
from controller.table.log import Rewrite
from controller.table.public_knowledge import PublicKnowledge
from controller.table.public_table import HintAsked
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.evidence import Pressed
from controller.words.text import Text

# How long a hint stays on the screen.
HINT_SECONDS = 5.0


def press_in_deal(
    keeper: Scorekeeper, knowledge: PublicKnowledge, deal: Deal, press: Press
) -> Pressed | HintAsked | Text | None:
    """Return evidence for the tracker, a request for a hint, or why the press is refused."""
    if press.button is Button.HINT:
        return _hint(keeper, knowledge, deal, press)
    if deal.stage is Stage.DEALING and not deal.takes_bids:
        return None
    return Pressed(press.at, press.seat, press.button is Button.PASS)


def _hint(
    keeper: Scorekeeper, knowledge: PublicKnowledge, deal: Deal, press: Press
) -> Text | HintAsked | None:
    """Answer Hint (提示): give the last play its next reading if it has one, or ask for a hint."""
    public, match = knowledge.public, keeper.match
    assert public
    assert match
    others = public.deal.other_readings()
    if others and others == deal.other_readings() and press.seat in (None, others[0].seat):
        return _read_as(keeper, deal, others[0])
    if not match.setup.allows_hints:
        return Text("Hints are off in this event")
    seat = (*public.waiting_for, public.deal.turn)[0] if press.seat is None else press.seat
    own = press.seat is not None or keeper.config.panel_hints
    return HintAsked(
        seat, own and knowledge.deal_if_on_turn(seat) is not None, press.at + HINT_SECONDS
    )


def _read_as(keeper: Scorekeeper, deal: Deal, play: Play) -> Text | None:
    """Replace the last play by `play`, which has the same cards and another reading."""
    match, action = keeper.match, len(deal.actions) - 1
    assert match
    step = replace(step_of(match, action), move=play)
    return keeper.commit(Rewrite(match.action_steps[action], (step,), automatic=True))
