"""The table: commands go in, events come out."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from controller.rules.cards import Cards
from controller.rules.deal import Deal, Stage
from controller.rules.games import Game
from controller.rules.moves import EnterResult
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.table import commands, events, notices
from controller.table.buttons import Button, Press
from controller.table.commands import Command
from controller.table.config import TableConfig
from controller.table.dialogue import by_hand, prompts
from controller.table.dialogue.corrections import put_levels
from controller.table.dialogue.dialog import Dialog, Key, Next, Option, Swap
from controller.table.dialogue.menu import menu
from controller.table.dialogue.presses import HintAsked, press_in_deal
from controller.table.dialogue.stack import Stack
from controller.table.dialogue.undoing import since_last_score, undo
from controller.table.disclosure import Disclosure
from controller.table.events import Event
from controller.table.follower import Follower
from controller.table.log import (
    Abandon,
    Entry,
    LogStore,
    MendResult,
    Note,
    SetLevels,
    StartDeal,
    Undo,
)
from controller.table.match import Match
from controller.table.notices import Notice, Topic
from controller.table.public import PublicDeal, SeatDeal
from controller.table.reporter import Reporter
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.evidence import Blind, Evidence, Glimpsed, Laid, Pressed, Stirred

# A finger already on its way to 出牌 must not answer a question that has only just appeared.
GUARD_SECONDS = 0.8
# 出牌 so soon after laying cards is for those cards, even while a result is shown.
FOR_CARDS_SECONDS = 3.0
NOTICE_SECONDS = 6.0
# Nobody is looking at the screen when a foul is called, so it stays there for longer.
FOUL_SECONDS = 30.0
# A menu that nobody has touched for so long gives way to the next play.
FORGOTTEN_SECONDS = 60.0
# A longer gap between ticks is a suspended laptop, not play.
LONGEST_TICK = 5.0
# Nothing says how long the program was off, so the evidence's clock goes on after this gap.
RESTART_SECONDS = 2.0


class Table:
    """One card table's match, dialogs and tracker. It has no clock, device or disk of its own.

    `handle` is the only way to change it. The rest is there to be read.
    """

    def __init__(
        self,
        config: TableConfig,
        store: LogStore,
        entries: Sequence[Entry] = (),
        notes: Sequence[Note] = (),
        extras: Callable[[], Sequence[Option]] = tuple,
    ) -> None:
        """It resumes from the stored `entries` and `notes`. `extras` are added to its menu."""
        self.config, self._extras = config, extras
        self._keeper = Scorekeeper(config, store, entries, notes)
        self._follower, self._stack = Follower(self._keeper), Stack()
        self._disclosure = Disclosure(self._keeper, self._follower)
        self._reporter = Reporter(self._keeper.log)
        self._now: float | None = None
        # What to add to the caller's times, to have them on the evidence's clock.
        self._offset = 0.0
        self._raised_for: object = self
        self._raised_at = float("-inf")
        # When the players last used what they opened by holding a button, while that is open.
        self._touched_at: float | None = None
        self._told: tuple[Notice, float] | None = None
        self.hint: HintAsked | None = None
        self.offline: frozenset[int] = frozenset()
        self._settle()
        self._told = None

    @property
    def match(self) -> Match | None:
        """With every card that the table knows. An audience is given `public`."""
        return self._keeper.match

    @property
    def game(self) -> Game:
        """That of the last match, or else the table's usual."""
        return self.match.setup.game if self.match else self.config.game

    @property
    def deal(self) -> Deal | None:
        return self._keeper.deal

    @property
    def public(self) -> PublicDeal | None:
        """The deal in play as the room may know it."""
        return self._disclosure.public

    @property
    def announced(self) -> Result | None:
        """The result of the deal in play, once the room is told of it."""
        return self._disclosure.announced

    @property
    def deal_number(self) -> int | None:
        """The entry at which the cards in play were dealt. It tells one deal from the next."""
        entries = self._keeper.log.entries if self._keeper.log and self.deal else ()
        dealt = (n for n, entry in enumerate(entries) if isinstance(entry.changes[0], StartDeal))
        return max(dealt, default=None)

    @property
    def played(self) -> float:
        """Seconds of play in this match."""
        return self._keeper.played

    @property
    def dialog(self) -> Dialog | None:
        return self._stack.top

    @property
    def can_go_back(self) -> bool:
        return self._stack.opened > 0

    @property
    def can_undo_score(self) -> bool:
        return since_last_score(self._keeper) > 0

    @property
    def notice(self) -> Notice | None:
        told, free = self._told[0] if self._told else None, not self._stack.opened
        if free and self.lost_since is not None:
            return told if told and told.topic is Topic.DEVICE else notices.LOST
        if free and self._disclosure.refused:
            return notices.refused(*self._disclosure.refused)
        return told or (notices.LAST_DEAL_LOST if free and self._follower.lost_last_deal else None)

    @property
    def lost_since(self) -> float | None:
        """From when the plays that the room sees have made no sense, while they make none."""
        return self._follower.lost_since

    @property
    def dead_tags(self) -> Cards:
        return self._follower.dead_tags

    @property
    def takes_plays(self) -> bool:
        """Whether no dialog is in the way. A question about the last deal is not."""
        return self.dialog is None or self.dialog.key == Key.QUESTION

    @property
    def lamps(self) -> tuple[Seat, ...]:
        dialog, public = self.dialog, self.public
        return (
            dialog.voters
            if dialog and not self.takes_plays
            else public.waiting_for
            if public
            else ()
        )

    def known_to(self, seat: Seat) -> SeatDeal | None:
        return self._disclosure.known_to(seat)

    def may_act(self, seat: Seat) -> Deal | None:
        return self._disclosure.may_act(seat)

    def handle(self, command: Command) -> list[Event]:
        """Carry a command out, and return what came of it in order."""
        direct: list[Event] = []
        match command:
            case commands.Tick(now):
                if not self._tick(now):
                    return []
            case commands.Observe(evidence):
                self._observe(evidence)
                if isinstance(evidence, Glimpsed):
                    return []
            case commands.SensorState(offline):
                self.offline = offline
            case Press():
                self._press(command)
            case commands.StartMatch():
                self._start(command)
            case commands.Choose(key, only_point=True) if self.dialog:
                self._stack.follow(Swap(self.dialog.at(key)))
            case commands.Choose(key) if option := self._stack.option(key):
                self._follow(option.act())
            case commands.TypeText(text) if self.dialog and (typed := self.dialog.typed):
                self._follow(typed(text))
            case commands.NameCards(seat, cards):
                hidden = self._disclosure.lies_hidden_from(seat)
                why = by_hand.name_cards(self._keeper, self._follower, seat, cards, hidden)
                direct += [events.MoveRefused(seat, why)] if why else []
            case commands.EnterScore(result) if self.deal:
                self._enter_score(result)
            case commands.UndoScore() if count := since_last_score(self._keeper):
                self._keeper.commit(Undo(count))
            case commands.Correct(MendResult(number, result)):
                self._keeper.mend_result(number, result)
            case commands.Correct(change):
                self._keeper.commit(change)
            case commands.PutLevels(levels, seat):
                put_levels(self._keeper, levels, seat)
            case commands.SetClock(played):
                self._keeper.played = played
                return []
            case commands.SwitchOff() if self.announced:
                self._follower.accept(self.announced, automatic=True)
            case commands.EndMatch():
                self._keeper.commit(Abandon())
            case commands.Show(outcome):
                self._follow(outcome)
            case commands.Ask(dialog):
                self._follow(dialog)
                self._raised_at = self._now or 0
            case commands.Tell(notice):
                self._tell(notice)
        answered = not isinstance(command, commands.Tick | commands.Observe)
        if answered and self._touched_at is not None:
            self._touched_at = self._now if self._stack.opened else None
        return [*direct, *self._settle(answered), events.ScreenChanged()]

    def _tick(self, now: float) -> bool:
        """Whether anything has changed."""
        keeper, first = self._keeper, self._now is None
        match, since = keeper.match, keeper.now
        if self._now is not None and match and not match.over and (match.scored or match.steps):
            keeper.played += min(now - self._now, LONGEST_TICK)
        if first and keeper.evidence:
            self._offset = since + RESTART_SECONDS - now
        self._now, keeper.now = now, now + self._offset
        if first:
            self._follower.resume(since)
        before = self._told, self.hint
        self._told = self._told if self._told and now <= self._told[1] else None
        self.hint = self.hint if self.hint and now <= self.hint.until else None
        return self._follower.tick() or first or before != (self._told, self.hint)

    def _observe(self, evidence: Evidence) -> None:
        if self._offset:
            evidence = replace(evidence, at=evidence.at + self._offset)
            if isinstance(evidence, Laid | Stirred | Blind):
                evidence = replace(evidence, since=evidence.since + self._offset)
        self._follower.take(evidence)

    def _start(self, start: commands.StartMatch) -> None:
        keeper = self._keeper
        keeper.commit(start.setup)
        if start.levels and not keeper.unsaved:
            keeper.commit(SetLevels(start.levels, start.seat))
        if start.terms and not keeper.unsaved:
            keeper.start_deal(start.terms, automatic=True)
        self._stack.close_opened()

    def _enter_score(self, result: Result) -> None:
        self._keeper.move(EnterResult(result))
        self._follower.catch_up()
        if not self._keeper.unsaved:
            self._follower.accept(result)

    def _tell(self, notice: Notice) -> None:
        seconds = FOUL_SECONDS if notice.topic is Topic.FOUL else NOTICE_SECONDS
        self._told = notice, (self._now or 0) + seconds

    def _follow(self, outcome: Next) -> None:
        if isinstance(outcome, Dialog):
            self._told = None
        if notice := self._stack.follow(outcome):
            self._tell(notice)

    def _press(self, press: Press) -> None:
        if press.held:
            self._stack.close_opened()
            wants_menu = press.button is Button.HINT
            self._follow(self._menu() if wants_menu else undo(self._keeper))
            self._stack.holder, self._touched_at = press.seat, press.at
        elif self.dialog and not self._walks_past(press):
            guarded = press.at - self._raised_at < GUARD_SECONDS and press.button is not Button.HINT
            if not guarded and (option := self._stack.pressed(press)):
                self._follow(option.act())
        elif self.deal:
            foul = self._told and self._told[0].topic is Topic.FOUL
            self._told, self.hint = self._told if foul else None, None
            match press_in_deal(self._keeper, self._disclosure, self.deal, press):
                case Pressed() as evidence:
                    self._observe(evidence)
                case HintAsked() as hint:
                    self.hint = hint
                case outcome:
                    self._follow(outcome)

    def _menu(self) -> Dialog:
        return menu(self._keeper, self._follower, self._extras())

    def _walks_past(self, press: Press) -> bool:
        """Whether a press belongs to the game, although a dialog is open."""
        stack, tracker = self._stack, self._follower.tracker
        # A button held too long by mistake must not turn the next player's 出牌 into a yes.
        if (
            stack.opened == 1
            and stack.holder is not None
            and press.seat not in (None, stack.holder)
        ):
            stack.close_opened()
        if press.button is Button.PLAY and tracker and not (stack.opened or self._keeper.unsaved):
            at = press.at + self._offset
            # A result may show at the last cards or too soon, while presses for plays still come.
            if cards := tracker.awaiting_press(press.seat, at):
                early = press.at - self._raised_at < GUARD_SECONDS
                if self.announced is None or early or at - cards.at < FOR_CARDS_SECONDS:
                    return True
        return self.dialog is None

    def _settle(self, answered: bool = False) -> list[Event]:
        """Bring the tracker, the public deal and the table's own question up to date."""
        keeper, follower = self._keeper, self._follower
        corrected = answered and follower.outdated
        follower.catch_up()
        was_refused = self._disclosure.refused
        self._disclosure.update()
        found = self._reporter.changes(keeper.log, self.public, self.announced, corrected)
        if (refused := self._disclosure.refused) and refused != was_refused:
            found.append(events.MoveRefused(refused[0], notices.refused(*refused).text))
        for event in found:
            self._react(event)
        dealt = keeper.deal is not None and keeper.deal.stage is not Stage.DEALING
        if dealt and self.dialog and self.dialog.key == Key.MISDEAL:
            self._stack.close_opened()
        if self.public and self.public.counted.actions and not self.announced:
            # 不出 in the rhythm of play opens these when a result is shown too soon.
            self._stack.close_outdated(lambda dialog: dialog.of_result)
        public = self.public
        state = keeper.unsaved, self.announced, public and (public.steps, public.counted.actions)
        if events.Recorded() in found or state != self._raised_for:
            self._raised_for = state
            self._raise(answered)
        return found

    def _react(self, event: Event) -> None:
        if isinstance(event, events.FoulCalled) and self.public:
            self._tell(notices.foul(self.public.deal, event.foul))
        elif isinstance(event, events.MoveMade):
            self.hint = None
            touched = self._touched_at
            if touched is not None and (self._now or 0) - touched > FORGOTTEN_SECONDS:
                self._stack.close_opened()
                self._touched_at = None
        elif isinstance(event, events.DealStarted | events.MatchEnded):
            self._stack.close_outdated(lambda dialog: dialog.of_deal)

    def _raise(self, answered: bool) -> None:
        """Put up whatever question the match now has, under any dialog that the players opened."""
        root = prompts.raised(self._keeper, self._follower, self.public, self.announced, self._menu)
        if self._stack.set_root(root) and not self._stack.opened:
            self._raised_at = float("-inf") if answered or self._now is None else self._now
