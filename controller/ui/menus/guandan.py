"""Guandan's own pages: going out, and tribute that is done by hand."""

from dataclasses import replace

from controller.rules.deal import Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import ChooseLeader, GoOut, Resist
from controller.rules.seats import SEATS, Team
from controller.table import notices
from controller.table.buttons import Button
from controller.table.commands import ClaimRest, DeclareOut, MakeMove
from controller.table.notices import Notice
from controller.table.public_table import PublicTable
from controller.ui.actions import Action, Menu, Page, Then
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import Choices, any_seat, choose_seat
from controller.ui.views.outcomes import place_tiles, tribute_owed
from controller.words.text import Text

_BEFORE_THE_LEAD = (Stage.TRIBUTE, Stage.RETURN)


def stage_page(table: PublicTable) -> Page | None:
    """Return the page that asks who is out, if the deal is score only."""
    deal = table.deal
    assert isinstance(deal, GuandanDeal)
    return Page(_going_out, deal) if deal.stage is Stage.SCORING else None


def opened_by(table: PublicTable, button: Button) -> Page | None:
    """Return the tribute (进贡) page if this button opens it now."""
    is_due = table.deal is not None and table.deal.stage in _BEFORE_THE_LEAD
    return Page(_tribute) if is_due and button is Button.PASS else None


def claim(table: PublicTable, team: Team) -> Action:
    """Return the action that gives the rest of the deal to a team."""
    return ClaimRest(team)


def _going_out(_: PublicTable, deal: GuandanDeal) -> Menu:
    double = len(deal.out) == 2 and deal.out[0].partner is deal.out[1]
    title = (
        Text("Who has fewer cards left?")
        if double
        else Text("Press your own Play when you are out")
    )
    moves = ((seat, MakeMove(GoOut(seat))) for seat in SEATS if seat not in deal.out)
    lines = (tribute_owed(deal),) if deal.payments and not (deal.out or deal.actions) else ()
    form = choose_seat("go_out", title, moves)
    return replace(form, tiles=place_tiles(deal.out), lines=lines, by_own_button=not double)


def _tribute(table: PublicTable) -> Menu | Notice:
    if not (table.deal and table.deal.stage in _BEFORE_THE_LEAD):
        return notices.NOT_NOW
    leads = ((seat, MakeMove(ChooseLeader(seat))) for seat in SEATS)
    who_leads = choose_seat("leader", Text("Who leads?"), leads)
    choices: Choices = {"by_hand": Choice(Text("Tribute was done by hand"), who_leads)}
    if table.deal.stage is Stage.TRIBUTE:
        choices["resist"] = Choice(Text("Two big jokers: no tribute"), MakeMove(Resist()))
    return Form(Text("Tribute"), choices, key="tribute")


def _who_is_out(table: PublicTable) -> Menu | Notice:
    if not (table.public and table.public.counted.actions):
        return notices.NOT_NOW
    return any_seat("who_is_out", Text("Who is out?"), Then(DeclareOut))


ENTRIES = (
    ("out", Text("A player is out"), Page(_who_is_out)),
    ("tribute", Text("Tribute"), Page(_tribute)),
)
