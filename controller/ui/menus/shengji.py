"""Shengji's own pages: bids without cards, trump, and points that are adjusted or claimed."""

from controller.rules.deal import Stage
from controller.rules.moves import AdjustPoints, Bid, CloseBidding, NameTrump
from controller.rules.seats import Seat, Team
from controller.rules.shengji.bids import check_bid, possible_bids
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiDeal
from controller.table import notices
from controller.table.buttons import Button
from controller.table.commands import ClaimRest, DealAgain, MakeMove
from controller.table.notices import Notice
from controller.table.public_table import PublicTable
from controller.ui.actions import Action, AnyPage, CloseAll, Menu, Page, Then
from controller.ui.forms import Choice, Form
from controller.ui.menus import results
from controller.ui.menus.common import CANCEL, Choices, any_seat, confirm_with_care, step_number
from controller.words.names import TRUMPS
from controller.words.text import Text

_ADJUST = Text("Adjust the attackers' points")


def _deal(table: PublicTable) -> ShengjiDeal:
    assert isinstance(table.deal, ShengjiDeal)
    return table.deal


def stage_page(table: PublicTable) -> Page | None:
    """Return the page that asks for trump or for the points, if the deal is waiting for either."""
    deal = _deal(table)
    if deal.stage is Stage.NAMING_TRUMP:
        return Page(_name_trump, Text("{seat} banks and names trump", seat=deal.turn), deal.turn)
    return results.of_deal_in_play(table, None) if deal.stage is Stage.SCORING else None


def opened_by(table: PublicTable, button: Button) -> AnyPage | None:
    """Return the bidding (亮主) page that this button opens now, if any."""
    deal = _deal(table)
    if button is Button.HINT and deal.takes_bids:
        return _who_bids()
    is_open = deal.stage is Stage.BIDDING and not deal.bid
    return _nobody_bid(deal) if is_open and button is Button.PASS else None


def claim(table: PublicTable, team: Team) -> Action:
    """Return the action that gives a team the rest, after asking for a kitty that counts."""
    deal = _deal(table)
    if deal.banker is None:
        return notices.NOT_NOW
    if team is deal.banker.team or (table.public and table.public.kitty_was_read):
        return ClaimRest(team)
    possible = range(min(deal.points_in_play, 10 * KITTY_SIZE) + 1)
    return Page(step_number, Text("Points in the kitty"), 0, possible, Then(_with_kitty, team))


def _with_kitty(points: int, team: Team) -> Action:
    return ClaimRest(team, points)


def _adjust(change: int) -> Action:
    return MakeMove(AdjustPoints(change)) if change else CloseAll()


def _trump(table: PublicTable) -> Menu | Notice:
    deal = _deal(table)
    if deal.stage is Stage.SCORING and deal.banker is not None:
        return _name_trump(table, Text("Show trump"), deal.banker)
    if not deal.takes_bids:
        return notices.NOT_NOW
    choices: Choices = {"bid": Choice(Text("Pick a bid"), _who_bids())}
    if deal.stage is Stage.BIDDING and deal.bid:
        choices["close"] = Choice(Text("The banker takes the kitty"), MakeMove(CloseBidding()))
    elif deal.stage is Stage.BIDDING:
        choices["no_bid"] = Choice(Text("Nobody bid"), _nobody_bid(deal))
    return Form(Text("Bidding"), choices, key="bidding")


def _who_bids() -> Menu:
    return any_seat("bidder", Text("Who bids?"), Then(_bids_of))


def _bids_of(seat: Seat) -> Action:
    return Page(_bids, seat)


def _bids(table: PublicTable, seat: Seat) -> Menu | Notice:
    deal = _deal(table)
    choices: Choices = {
        "".join(cards): Choice("", MakeMove(Bid(seat, cards)), cards=cards)
        for cards in possible_bids(deal.level)
        if not check_bid(Bid(seat, cards), deal.bid, deal.level)
    }
    title = Text("What does {seat} show?", seat=seat)
    return Form(title, choices, key="bid") if choices else notices.NOT_NOW


def _nobody_bid(deal: ShengjiDeal) -> Menu:
    """Ask what follows when nobody bid. Cancel is first, since a stray 不出 opens this."""
    if deal.terms.rules.no_bid == "redeal":
        return confirm_with_care("redeal", Text("Nobody bid?"), Text("Deal again"), DealAgain())
    title = Text("Turn up the kitty's first card. Its suit?")
    return Form(title, CANCEL | _trumps(deal.terms.first_draw), key="trump")


def _name_trump(_: PublicTable, title: Text, banker: Seat) -> Menu:
    return Form(title, _trumps(banker), key="trump")


def _trumps(banker: Seat) -> Choices:
    return {
        suit or "none": Choice(name, MakeMove(NameTrump(suit, banker)))
        for suit, name in TRUMPS.items()
    }


ADJUST = "adjust", _ADJUST, Page(step_number, _ADJUST, 0, range(-200, 205), Then(_adjust))
ENTRIES = (ADJUST, ("trump", Text("Bids and trump"), Page(_trump)))
