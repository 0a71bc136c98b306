"""Guandan's own dialogs: places, tribute done by hand, and being out."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from controller.rules.cards import Rank
from controller.rules.deal import Stage
from controller.rules.games import Standing
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.standing import GuandanStanding, levels_won
from controller.rules.guandan.tribute import Payment
from controller.rules.moves import ChooseLeader, Claim, GoOut, Resist
from controller.rules.results import Finish, Result
from controller.rules.seats import SEATS, Seat, Team
from controller.table import notices
from controller.table.amend import out_by_word
from controller.table.dialogue.dialog import (
    CANCEL,
    Dialog,
    Next,
    Option,
    Tile,
    choose_seat,
)
from controller.table.dialogue.game import GameDialogue, Outcome, RuleChoice
from controller.table.match import Match, Scored
from controller.words.names import PLACES
from controller.words.text import Joined, Text

_OWN_OR_ANY: dict[object, object] = {"own_deal": Text("Own deal"), "any_deal": Text("Any deal")}
_NONE = Text("None")
RULE_CHOICES = {
    "double_tribute": RuleChoice(
        Text("Double tribute"),
        {"by_place": Text("By place"), "by_card": Text("By card")},
    ),
    "ace_wins_in": RuleChoice(Text("A is passed in"), _OWN_OR_ANY),
    "ace_fails_in": RuleChoice(Text("A is failed in"), _OWN_OR_ANY),
    "ace_failures_to_reset": RuleChoice(Text("Failures back to 2"), {3: 3, 5: 5, None: _NONE}),
    "time_limit": RuleChoice(Text("Usual time limit"), {None: _NONE, 70: 70, 90: 90}),
    "double_gain": RuleChoice(Text("Levels for a double win"), {3: 3, 4: 4}),
    "last_level": RuleChoice(
        Text("The level to pass"), {r: r for r in (Rank.ACE, Rank.TEN, Rank.SIX)}
    ),
    "tribute_return": RuleChoice(
        Text("The card returned"),
        {
            "ten_or_less": Text("10 or less"),
            "no_level_cards": Text("No level card"),
            "any_to_opponent": Text("Any, to an opponent"),
        },
    ),
}


def _places(order: tuple[Seat, ...]) -> tuple[Tile, ...]:
    return tuple(Tile(place, seat, seat.team) for place, seat in zip(PLACES, order, strict=False))


def receiver_of(deal: GuandanDeal, payment: Payment) -> object:
    """Where the higher card goes to 头游, nobody can say beforehand who gets which."""
    by_card = deal.terms.rules.double_tribute == "by_card" and len(deal.payments) > 1
    return Text("the winners") if by_card else payment.receiver


def tribute_owed(deal: GuandanDeal) -> Joined:
    owed = (
        Text("{payer} pays {receiver}", payer=each.payer, receiver=receiver_of(deal, each))
        for each in deal.payments
    )
    return Joined(tuple(owed))


def _ask_places(
    standing: Standing, act: Callable[[Result], Next], order: tuple[Seat, ...] = ()
) -> Dialog:
    """`order` has those that are known already."""
    assert isinstance(standing, GuandanStanding)
    left = [seat for seat in SEATS if seat not in order]

    def place(seat: Seat) -> Next:
        rest = tuple(other for other in left if other is not seat)
        finish = Finish((*order, seat, *rest))
        stops = len(order) == 1 and finish.double and not standing.rules.ranks_the_losers
        if stops or len(rest) == 1:
            return act(finish)
        return _ask_places(standing, act, (*order, seat))

    title = Text("Who was {place}?", place=PLACES[len(order)])
    return replace(choose_seat("place", title, place, left), tiles=_places(order))


class GuandanDialogue(GameDialogue):
    rule_choices = RULE_CHOICES
    whose_deal = Text("Whose level is played next?")

    @property
    def _deal(self) -> GuandanDeal:
        assert isinstance(self.keeper.deal, GuandanDeal)
        return self.keeper.deal

    def stage_dialog(self) -> Dialog | None:
        deal = self._deal
        if deal.stage is not Stage.SCORING:
            return None
        double = len(deal.out) == 2 and deal.out[0].partner is deal.out[1]
        title = (
            Text("Who has fewer cards left?")
            if double
            else Text("Press your own Play when you are out")
        )
        left = (seat for seat in SEATS if seat not in deal.out)
        dialog = choose_seat("go_out", title, lambda seat: self.keeper.move(GoOut(seat)), left)
        lines = (tribute_owed(deal),) if deal.payments and not (deal.out or deal.actions) else ()
        return replace(dialog, tiles=_places(deal.out), lines=lines, by_own_button=not double)

    def menu_options(self) -> list[Option]:
        return [
            Option("out", Text("A player is out"), self._who_is_out),
            Option("tribute", Text("Tribute"), lambda: self.on_pass() or notices.NOT_NOW),
        ]

    def on_pass(self) -> Dialog | None:
        return self._tribute_dialog() if self._deal.stage in (Stage.TRIBUTE, Stage.RETURN) else None

    def _tribute_dialog(self) -> Dialog:
        options = [Option("by_hand", Text("Tribute was done by hand"), self._who_leads)]
        if self._deal.stage is Stage.TRIBUTE:
            options.append(
                Option(
                    "resist", Text("Two big jokers: no tribute"), lambda: self.keeper.move(Resist())
                )
            )
        return Dialog("tribute", Text("Tribute"), tuple(options))

    def _who_leads(self) -> Dialog:
        return choose_seat(
            "leader", Text("Who leads?"), lambda seat: self.keeper.move(ChooseLeader(seat))
        )

    def _who_is_out(self) -> Next:
        deal = self._deal
        if deal.stage is not Stage.PLAY:
            return notices.NOT_NOW
        return choose_seat("who_is_out", Text("Who is out?"), self._confirm_out)

    def _confirm_out(self, seat: Seat) -> Next:
        match = self.keeper.match
        found = match and out_by_word(match, seat)
        if not (match and found):
            return notices.info(Text("{seat} has not played yet", seat=seat))

        def take_word() -> Next:
            now = self.keeper.match and out_by_word(self.keeper.match, seat)
            return self.keeper.commit(now.rewrite) if now else notices.NOT_NOW

        # If a whole play went unread, the player went out later than the last one recorded.
        after = match.apply(found.rewrite)
        assert isinstance(after, Match)
        assert isinstance(after.states[-1], GuandanDeal)
        place = PLACES[after.states[-1].out.index(seat)]
        title = Text("{seat} is out, and {place}?", seat=seat, place=place)
        options = (Option("yes", Text("Yes, out"), take_word), CANCEL)
        return Dialog("out", title, options, tiles=(Tile(place, seat, seat.team),))

    def claim(self, team: Team) -> Next:
        return self.keeper.move(Claim(team))

    def enter_result(self, known: Result | None, act: Callable[[Result], Next]) -> Dialog:
        assert self.keeper.match
        return _ask_places(self.keeper.match.standing, act)

    @staticmethod
    def mend_result(scored: Scored, act: Callable[[Result], Next]) -> Dialog:
        return _ask_places(scored.before, act)

    def question(self, results: Sequence[Result]) -> tuple[Text, Sequence[object]]:
        orders = [result.order for result in results if isinstance(result, Finish)]
        place = next(
            (n for n, seats in enumerate(zip(*orders, strict=True)) if len(set(seats)) > 1), 0
        )
        answers = [Joined(Finish(order).gone_out, " > ") for order in orders]
        return Text("Who was {place}?", place=PLACES[place]), answers

    @staticmethod
    def outcome(scored: Scored) -> Outcome:
        finish, before, after = scored.result, scored.before, scored.after
        assert isinstance(finish, Finish)
        assert isinstance(before, GuandanStanding)
        assert isinstance(after, GuandanStanding)
        team, last = finish.order[0].team, before.last_level
        gain = min(levels_won(finish, before.rules), last - before.levels[team])
        if after.winner is not None:
            title = Text("{team} pass {level}!", team=after.winner, level=last)
        elif not gain:
            title = Text("{team} go out first", team=team)
        elif finish.double:
            title = Text("Double win: {team} go up {gain}", team=team, gain=gain)
        else:
            title = Text("{team} go up {gain}", team=team, gain=gain)
        lines = tuple(
            Text(
                "{team} fail at {level}, attempt {count}",
                team=each,
                level=last,
                count=after.failures[each],
            )
            if after.failures[each]
            else Text(
                "{team} fail at {level} once too often and return to 2", team=each, level=last
            )
            for each in Team
            if after.failures[each] != before.failures[each]
            or after.levels[each] < before.levels[each]
        )
        placed = finish.order if before.rules.ranks_the_losers else finish.gone_out
        return Outcome(title, Joined(finish.gone_out, " > "), _places(placed), lines)
