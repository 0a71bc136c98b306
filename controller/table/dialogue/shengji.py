"""Shengji's own dialogs: bids without cards, trump, points and the kitty."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from controller.rules.cards import Cards, Rank, Suit
from controller.rules.deal import Stage
from controller.rules.moves import AdjustPoints, Bid, Claim, CloseBidding, EnterResult, NameTrump
from controller.rules.results import Points, Result
from controller.rules.seats import Seat, Team
from controller.rules.shengji.bids import check_bid, possible_bids
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiDeal
from controller.rules.shengji.options import TAKEOVER, ShengjiRules
from controller.rules.shengji.order import points_in
from controller.rules.shengji.standing import ShengjiStanding
from controller.table import notices
from controller.table.dialogue.dialog import (
    Dialog,
    Next,
    Option,
    Tile,
    choose_seat,
    confirm,
    step_number,
)
from controller.table.dialogue.game import YES_NO, GameDialogue, Outcome, RuleChoice
from controller.table.dialogue.shengji_points import ATTACKERS_POINTS, PointsForm, band_names
from controller.table.match import Scored
from controller.words.names import TRUMPS
from controller.words.text import Joined, Text

RULE_CHOICES = {
    "takeover_gain": RuleChoice(
        Text("At 80-115"),
        {0: Text("Take the bank only"), 1: Text("Bank and one level")},
        prominent=True,
    ),
    "trump_choice": RuleChoice(
        Text("Trump"), {"bidding": Text("By bids"), "banker": Text("Banker names it")}
    ),
    "throws": RuleChoice(Text("Throws"), YES_NO),
    "failed_throw": RuleChoice(
        Text("A failed throw plays"),
        {"beaten_unit": Text("The beaten part"), "smallest_card": Text("Its lowest card")},
    ),
    "throw_penalty": RuleChoice(Text("Failed throw costs"), {0: 0, 10: 10, 20: 20}),
    "kitty_multiplier": RuleChoice(
        Text("Kitty multiplier"),
        {"cards": Text("By cards played"), "longest_unit": Text("By longest unit")},
    ),
    "skip_ace": RuleChoice(Text("K can win the match"), YES_NO),
    "after_king_lost": RuleChoice(
        Text("Beating bankers at K"),
        {
            "keep": Text("Usual gain"),
            "restart_at_2": Text("Restart at 2"),
            "start_at_ace": Text("Start at A"),
        },
    ),
    "must_play": RuleChoice(
        Text("Must be played"), {(): Text("None"), (Rank.FIVE, Rank.TEN, Rank.KING): "5 10 K"}
    ),
    "no_bid": RuleChoice(
        Text("With no bid"), {"redeal": Text("Deal again"), "turn_kitty": Text("Turn the kitty")}
    ),
    "level_step": RuleChoice(Text("Points for a level"), {40: 40, 20: 20}),
    "most_levels": RuleChoice(Text("Most levels a deal"), {3: 3, None: Text("No limit")}),
    "jack_hook": RuleChoice(Text("A jack hooks back to 2"), YES_NO),
    "tie_goes_to": RuleChoice(
        Text("Equal levels"), {"nobody": Text("A draw"), "bankers": Text("The bankers win")}
    ),
}


def _band_name(points: Points, rules: ShengjiRules) -> str:
    return band_names(rules)[rules.band_of(points.total)]


class ShengjiDialogue(GameDialogue):
    rule_choices = RULE_CHOICES
    whose_deal = Text("Who banks next?")

    @property
    def _deal(self) -> ShengjiDeal:
        assert isinstance(self.keeper.deal, ShengjiDeal)
        return self.keeper.deal

    @property
    def _standing(self) -> ShengjiStanding:
        assert self.keeper.match
        assert isinstance(self.keeper.match.standing, ShengjiStanding)
        return self.keeper.match.standing

    def stage_dialog(self) -> Dialog | None:
        deal = self._deal
        if deal.stage is Stage.NAMING_TRUMP:
            return self._name_trump(Text("{seat} banks and names trump", seat=deal.turn), deal.turn)
        if deal.stage is not Stage.SCORING:
            return None
        dialog = self.enter_result(None, lambda result: self.keeper.move(EnterResult(result)))
        so_far = Text("{points} counted before the table stopped watching", points=deal.points)
        return replace(dialog, lines=(*dialog.lines, so_far)) if deal.actions else dialog

    def menu_options(self) -> list[Option]:
        return [*self.foul_remedies(), Option("trump", Text("Bids and trump"), self._trump)]

    def _trump(self) -> Next:
        deal = self._deal
        if deal.takes_bids:
            return self._bidding_dialog()
        if deal.stage is Stage.SCORING and deal.banker is not None:
            return self._name_trump(Text("Show trump"), deal.banker)
        return notices.NOT_NOW

    def foul_remedies(self) -> list[Option]:
        title = Text("Adjust the attackers' points")

        def adjust(change: int) -> Next:
            return self.keeper.move(AdjustPoints(change)) if change else None

        return [
            Option(
                "adjust", title, lambda: step_number("adjust", title, 0, range(-200, 205), adjust)
            )
        ]

    def on_pass(self) -> Dialog | None:
        deal = self._deal
        return self._nobody_bid() if deal.stage is Stage.BIDDING and not deal.bid else None

    def on_hint(self) -> Dialog | None:
        return self._who_bids() if self._deal.takes_bids else None

    def _bidding_dialog(self) -> Dialog:
        deal = self._deal
        options = [Option("bid", Text("Pick a bid"), self._who_bids)]
        if deal.stage is Stage.BIDDING and deal.bid:
            options.append(
                Option(
                    "close",
                    Text("The banker takes the kitty"),
                    lambda: self.keeper.move(CloseBidding()),
                )
            )
        elif deal.stage is Stage.BIDDING:
            options.append(Option("no_bid", Text("Nobody bid"), self._nobody_bid))
        return Dialog("bidding", Text("Bidding"), tuple(options))

    def _who_bids(self) -> Dialog:
        return choose_seat("bidder", Text("Who bids?"), self._pick_bid)

    def _pick_bid(self, seat: Seat) -> Next:
        deal = self._deal

        def option(cards: Cards) -> Option:
            return Option(
                "".join(cards), "", lambda: self.keeper.move(Bid(seat, cards)), cards=cards
            )

        bids = [
            c
            for c in possible_bids(deal.level)
            if not check_bid(Bid(seat, c), deal.bid, deal.level)
        ]
        title = Text("What does {seat} show?", seat=seat)
        return Dialog("bid", title, tuple(map(option, bids))) if bids else None

    def _nobody_bid(self) -> Dialog:
        deal = self._deal
        if deal.terms.rules.no_bid == "turn_kitty":
            title = Text("Turn up the kitty's first card. Its suit?")
            return self._name_trump(title, deal.terms.first_draw)
        return confirm("redeal", Text("Nobody bid?"), Text("Deal again"), self.keeper.start_deal)

    def _name_trump(self, title: Text, banker: Seat) -> Dialog:
        def option(suit: Suit | None) -> Option:
            return Option(
                suit or "none", TRUMPS[suit], lambda: self.keeper.move(NameTrump(suit, banker))
            )

        return Dialog("trump", title, tuple(map(option, TRUMPS)))

    def claim(self, team: Team) -> Next:
        deal = self._deal
        if deal.banker is None:
            return notices.NOT_NOW
        if team is deal.banker.team:
            return self.keeper.move(Claim(team))
        kitty = deal.buried
        possible = range(min(deal.points_in_play, 10 * KITTY_SIZE) + 1)
        title = Text("Points in the kitty")
        dialog = step_number(
            "kitty", title, points_in(kitty), possible, lambda points: self._multiply(team, points)
        )
        return replace(dialog, cards=((Text("Kitty"), kitty),)).at("done") if kitty else dialog

    def _multiply(self, team: Team, points: int) -> Next:
        def option(times: int) -> Option:
            return Option(
                str(times), f"×{times}", lambda: self.keeper.move(Claim(team, points, times))
            )

        if not points:
            return self.keeper.move(Claim(team))
        lines = (Text("A single doubles it, a pair ×4, a tractor ×8"),)
        return Dialog(
            "multiplier", Text("Kitty multiplier"), tuple(map(option, range(2, 18, 2))), lines
        )

    def enter_result(self, known: Result | None, act: Callable[[Result], Next]) -> Dialog:
        if isinstance(known, Points):
            return PointsForm(self._standing, act, known.total).open(known.banker)
        return PointsForm(self._standing, act).open(self._deal.banker)

    @staticmethod
    def mend_result(scored: Scored, act: Callable[[Result], Next]) -> Dialog:
        assert isinstance(scored.before, ShengjiStanding)
        assert isinstance(scored.result, Points)
        return PointsForm(scored.before, act, scored.result.total).open(scored.result.banker)

    def evidence(self) -> tuple[tuple[object, Cards], ...]:
        deal = self._deal
        if not deal.kitty:
            return ()
        worth, times = points_in(deal.kitty), deal.kitty_multiplier
        label = (
            Text("Kitty {points} ×{times}", points=worth, times=times) if times else Text("Kitty")
        )
        return ((label, tuple(sorted(deal.kitty, key=deal.strength, reverse=True))),)

    def question(self, results: Sequence[Result]) -> tuple[Text, Sequence[object]]:
        totals = [result for result in results if isinstance(result, Points)]
        bands = [_band_name(each, self._standing.rules) for each in totals]
        title = Text("How many points did the attackers take?")
        if len({each.banker for each in totals}) == 1:
            return title, bands
        banks = (Text("{seat} banks", seat=each.banker) for each in totals)
        return title, [Joined(parts) for parts in zip(banks, bands, strict=True)]

    @staticmethod
    def outcome(scored: Scored) -> Outcome:
        points, before, after = scored.result, scored.before, scored.after
        assert isinstance(points, Points)
        assert isinstance(before, ShengjiStanding)
        shown = _band_name(points, before.rules) if points.banded else points.total
        held = points.total < TAKEOVER
        team = points.banker.team if held else points.banker.team.other
        gain = after.levels[team] - before.levels[team]
        if after.winner is not None:
            title = Text("{team} win the match!", team=after.winner)
        elif held:
            title = Text("{team} hold the bank and go up {gain}", team=team, gain=gain)
        elif gain > 0:
            title = Text("{team} take the bank and go up {gain}", team=team, gain=gain)
        else:
            title = Text("{team} take the bank", team=team)
        banker = Tile(Text("Banker"), points.banker, points.banker.team)
        tiles = (banker, Tile(ATTACKERS_POINTS, shown, points.banker.team.other))
        brief = Joined((Text("{seat} banks", seat=points.banker), shown))
        hook = Text("Hooked by a jack: {team} return to 2", team=points.banker.team)
        return Outcome(
            title, brief, tiles, (hook,) * (points.hooked and before.can_be_hooked(points))
        )
