"""The table as anybody in the room may know it. Every screen, menu and call is made from this."""

from dataclasses import dataclass, replace

from controller.rules.cards import Cards
from controller.rules.deal import Deal, Stage
from controller.rules.games import Game
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.tribute import tribute_due
from controller.rules.hands import Hand
from controller.rules.refusals import Foul
from controller.rules.results import Result
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.table.config import TableConfig
from controller.table.match import DealLog, Match
from controller.table.notices import Notice
from controller.table.public_deal import PublicDeal
from controller.words.text import Text


@dataclass(frozen=True, slots=True)
class HintAsked:
    """A seat has pressed Hint (提示), and its hint is shown until the time `until`."""

    seat: Seat
    may_show_cards: bool
    """Whether the suggestion may name cards on the shared screen."""
    until: float


@dataclass(frozen=True, slots=True)
class Kitty:
    """The kitty of a deal whose result is announced. It has no cards until it may be shown."""

    cards: Cards = ()
    multiplier: int = 0


@dataclass(frozen=True, slots=True)
class PublicTable:
    """A snapshot of the table that holds no hidden card. `Table.view` makes it."""

    config: TableConfig
    match: Match | None = None
    """The match, without the steps of the deal in play."""
    public: PublicDeal | None = None
    """The deal in play. Its hands are only counts."""
    fouls: tuple[Foul, ...] = ()
    announced: Result | None = None
    """The result of the deal in play, from its announcement until it is scored."""
    kitty: Kitty | None = None
    minutes_left: int | None = None
    can_undo_score: bool = False
    hint: HintAsked | None = None
    trouble: Notice | None = None
    """Why the table cannot follow the play just now."""
    lost_last_deal: bool = False
    """Whether the last deal could not be followed, and so was not scored."""
    offline: frozenset[int] = frozenset()
    """The zones whose sensors are offline: 0 to 3 for the seats, and 4 for dealing."""
    unsaved: Text | None = None
    """Why the disk refused the players' last decision."""
    broken: int = 0
    """How many stored entries do not replay."""

    @property
    def deal(self) -> Deal | None:
        return self.public.deal if self.public else None

    @property
    def game(self) -> Game:
        """The game of the latest match, or the table's usual game if there has been no match."""
        return self.match.setup.game if self.match else self.config.game

    @property
    def with_announced(self) -> Match | None:
        """The match as it will be once the announced result counts."""
        if self.match and self.announced:
            return self.match.if_scored(self.announced, time_up=self.minutes_left == 0)
        return self.match


def without_steps(match: Match) -> Match:
    """Return the match with nothing left of its deal in play but how that deal began."""
    return replace(match, deal_log=match.deal_log and DealLog(match.deal_log.start), states=())


def without_hands(public: PublicDeal) -> PublicDeal:
    """Return a public deal with no card that is held, buried or secretly returned."""
    deal = public.deal
    bare = _counts_only(deal)
    counted = bare if public.counted is deal else _counts_only(public.counted)
    public = replace(public, deal=bare, counted=counted, challengeable=deal.challengeable)
    if isinstance(deal, ShengjiDeal):
        return replace(public, kept_of_throw=_kept_of_throw(deal), kitty_was_read=bool(deal.buried))
    assert isinstance(deal, GuandanDeal)
    payers = deal.waiting_for if deal.stage is Stage.TRIBUTE else ()
    due = tuple(
        tribute_due(hand.known, deal.level).rank if seat in payers and hand.complete else None
        for seat, hand in zip(SEATS, deal.hands, strict=True)
    )
    chosen = (p.receiver for p in deal.payments if p.returned and deal.stage is Stage.RETURN)
    return replace(public, tribute_due=due, returns_chosen=tuple(chosen))


def _counts_only(deal: Deal) -> Deal:
    """Return the deal with each hand as a bare count, and no buried card or secret return."""
    hands = tuple(Hand(hand.count) for hand in deal.hands)
    if isinstance(deal, ShengjiDeal):
        return replace(deal, hands=hands, buried=())
    if isinstance(deal, GuandanDeal) and deal.stage is Stage.RETURN:
        # Two returns (还贡) are shown together, so that the second cannot be chosen to suit the
        # first.
        payments = tuple(replace(each, returned=None) for each in deal.payments)
        return replace(deal, hands=hands, payments=payments)
    return replace(deal, hands=hands)


def _kept_of_throw(deal: ShengjiDeal) -> Cards:
    """Return the part of a failed throw that must stay on the table, if the table can tell."""
    throw = deal.failed_throw if deal.stage is Stage.TAKE_BACK else ()
    by_smallest = deal.terms.rules.failed_throw == "smallest_card"
    if throw and (by_smallest or deal.beaten_units(deal.turn, throw)):
        return deal.forced_parts(deal.turn, throw)[0]
    return ()
