"""The menu that holding 提示 opens. Its entries keep their places all through a match."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from controller.rules.deal import Deal, Stage
from controller.rules.moves import EndDealing, Lower, Way
from controller.rules.seats import SEATS, Seat
from controller.table import dealing, notices
from controller.table.amend import plays_of
from controller.table.dialogue import by_hand, corrections
from controller.table.dialogue.dialog import CANCEL, Dialog, Key, Next, Option, choose_seat, confirm
from controller.table.dialogue.games import dialogue_of
from controller.table.dialogue.players import seating
from controller.table.dialogue.undoing import undo
from controller.table.follower import Follower
from controller.table.log import Abandon, NamePlayers, SetWay
from controller.table.match import Match
from controller.table.public import public_deal, public_fouls
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.evidence import LeadCalled
from controller.words.names import WAYS
from controller.words.text import Joined, Text


def menu(keeper: Scorekeeper, follower: Follower, extras: Sequence[Option]) -> Dialog:
    in_match = keeper.log is not None and not keeper.log.broken
    options = _Entries(keeper, follower).options() if in_match else []
    return Dialog("menu", Text("Menu"), (*options, *extras) or (CANCEL,))


def end_dealing(keeper: Scorekeeper, deal: Deal) -> Dialog:
    counts = Joined(tuple(Joined((seat, deal.hands[seat].count), " ") for seat in SEATS))
    doubted = dealing.in_doubt(deal, keeper.config.dealing_pad)
    options = (
        Option("play_on", Text("Play on"), lambda: keeper.move(EndDealing(doubted))),
        Option("redeal", Text("Deal again"), keeper.start_deal),
    )
    advice = Text(
        "Each hand needs {size}. Count them: if they are right, play on", size=deal.hand_size
    )
    return Dialog(
        Key.MISDEAL, Text("The counts are wrong"), options, (counts, advice), of_deal=True
    )


class _Entries:
    """Each entry looks at the match only when it is chosen, since the play goes on meanwhile."""

    def __init__(self, keeper: Scorekeeper, follower: Follower) -> None:
        self._keeper, self._follower = keeper, follower

    def options(self) -> list[Option]:
        keeper, game = self._keeper, dialogue_of(self._keeper)
        score_only = self._watched("score_only", Text("Keep score only"), self._score_only)
        watching = [
            self._watched("lead", Text("A new trick: who leads?"), self._who_leads),
            self._watched("mend_last", Text("Mend the last play"), self._mend_last),
            self._watched("mend_play", Text("Mend an earlier play"), self._mend_earlier),
            self._watched("pick", Text("Pick the cards by hand"), self._pick),
            self._watched("foul", Text("The last foul"), self._foul),
            self._watched("claim", Text("Claim or concede"), lambda *_: game.claim_dialog()),
            *([score_only] if keeper.config.can_only_score else []),
            Option("way", Text("The table"), self._way),
        ]
        return [
            Option("result", Text("This deal's result is…"), self._result),
            *(watching if keeper.config.has_sensors else []),
            *map(self._of_game, game.menu_options()),
            self._of_deal("redeal", Text("Deal again"), self._redeal),
            Option("undo", Text("Undo"), lambda: undo(keeper)),
            Option("mend_result", Text("Mend a result"), self._mend_result),
            Option("levels", Text("Set levels"), self._levels),
            Option("players", Text("Players"), self._players),
            Option("abandon", Text("Abandon the match"), self._abandon),
        ]

    @property
    def _match(self) -> Match:
        assert self._keeper.match
        return self._keeper.match

    def _of_deal(self, key: str, label: object, act: Callable[[Deal], Next]) -> Option:
        def chosen() -> Next:
            outcome = act(self._keeper.deal) if self._keeper.deal else notices.NOT_NOW
            return replace(outcome, of_deal=True) if isinstance(outcome, Dialog) else outcome

        return Option(key, label, chosen)

    def _of_game(self, option: Option) -> Option:
        return self._of_deal(option.key, option.label, lambda _: option.act())

    def _watched(self, key: str, label: Text, act: Callable[[Deal], Next]) -> Option:
        return self._of_deal(
            key, label, lambda deal: notices.NOT_NOW if deal.way is Way.SCORE_ONLY else act(deal)
        )

    def _result(self) -> Next:
        deal = self._keeper.deal
        return (
            corrections.enter_result(self._keeper, self._match, None) if deal else notices.NOT_NOW
        )

    def _who_leads(self, deal: Deal) -> Next:
        def call(seat: Seat) -> None:
            self._follower.take(LeadCalled(self._keeper.now, seat))

        return choose_seat("leader", Text("Who leads?"), call)

    def _mend_last(self, deal: Deal) -> Next:
        plays = plays_of(deal)
        return (
            corrections.mend_action(self._keeper, self._match, plays[0])
            if plays
            else notices.NOT_NOW
        )

    def _mend_earlier(self, deal: Deal) -> Next:
        return corrections.mend_any_play(self._keeper) if deal.actions else notices.NOT_NOW

    def _pick(self, deal: Deal) -> Next:
        return by_hand.pick_by_hand(self._keeper, self._follower)

    def _foul(self, deal: Deal) -> Next:
        match = self._match
        if fouls := public_fouls(
            match, public_deal(match, self._keeper.gathered, None, self._keeper.config.show_cards)
        ):
            return corrections.remedy_foul(self._keeper, match, fouls[-1])
        return notices.info(Text("No foul has been called in this deal"))

    def _score_only(self, deal: Deal) -> Next:
        return self._lower(Way.SCORE_ONLY, Text("Keep score only"))

    def _lower(self, way: Way, label: Text) -> Dialog:
        note = Text("For the rest of this deal")
        return confirm("lower", label, Text("Yes"), lambda: self._keeper.move(Lower(way)), note)

    def _way(self) -> Next:
        keeper, deal = self._keeper, self._keeper.deal

        def option(way: Way) -> Option:
            def choose() -> Next:
                fresh = keeper.deal is not None and not self._match.steps
                return keeper.commit(SetWay(way)) or (keeper.start_deal() if fresh else None)

            return Option(way.value, WAYS[way], choose)

        options = list(map(option, keeper.config.ways))
        if deal and deal.way is Way.TRACKED:
            stop = Text("Stop tracking the hands")
            options.append(self._of_deal("untrack", stop, lambda _: self._lower(Way.WATCHED, stop)))
        if deal and deal.stage is Stage.DEALING:
            finish = Text("Finish dealing")
            options.append(self._of_deal("end_dealing", finish, lambda d: end_dealing(keeper, d)))
        return Dialog("way", Text("How are the next deals played?"), tuple(options))

    def _redeal(self, deal: Deal) -> Next:
        title = Text("Throw in this deal?")
        return confirm("redeal", title, Text("Deal again"), self._keeper.start_deal)

    def _mend_result(self) -> Next:
        match = self._match
        return (
            corrections.mend_earlier_result(match, self._keeper.mend_result)
            if match.scored
            else notices.NOT_NOW
        )

    def _levels(self) -> Next:
        match = self._match
        return notices.NOT_NOW if match.over else corrections.set_levels(self._keeper, match)

    def _players(self) -> Next:
        keeper, setup = self._keeper, self._match.setup

        def name(players: tuple[str, ...]) -> Next:
            return keeper.commit(NamePlayers(players)) if players != setup.players else None

        return (
            notices.FOR_THE_ORGANISER
            if setup.fixture
            else seating(keeper.config, setup.players, name)
        )

    def _abandon(self) -> Next:
        if self._match.setup.fixture:
            return notices.FOR_THE_ORGANISER
        yes = Option("yes", Text("Abandon the match"), lambda: self._keeper.commit(Abandon()))
        asking = Dialog("abandon", Text("End this match with no winner?"), (CANCEL, yes))
        return notices.NOT_NOW if self._match.over else asking
