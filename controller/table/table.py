"""The table: commands go in, events come out."""

from collections.abc import Sequence
from dataclasses import replace

from controller.rules.cards import Cards
from controller.rules.deal import Deal
from controller.rules.moves import TrackingMode
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.table import commands, events, notices, play_commands, score_commands
from controller.table.buttons import Press
from controller.table.commands import Command
from controller.table.config import TableConfig
from controller.table.events import Event
from controller.table.log import EvidenceNote, LogEntry, LogStore, SetLevels, StartDeal
from controller.table.match import Match
from controller.table.presses import press_in_deal
from controller.table.public_deal import SeatDeal
from controller.table.public_knowledge import PublicKnowledge
from controller.table.public_table import (
    HintAsked,
    Kitty,
    PublicTable,
    without_hands,
    without_steps,
)
from controller.table.recorder import DealRecorder
from controller.table.reporter import Reporter
from controller.table.scorekeeper import Scorekeeper
from controller.table.undo import entries_of_last_score
from controller.tracker.evidence import (
    Blind,
    Evidence,
    Glimpsed,
    Laid,
    Pressed,
    ShuffleSeen,
    Sighting,
)
from controller.words.text import Text

# A longer gap between ticks is a suspended laptop, not play.
LONGEST_TICK = 5.0
# The ticks' clock starts afresh with each run. The evidence's clock goes on after this gap.
RESTART_SECONDS = 2.0


class Table:
    """One card table's match and tracker. It has no clock, device, disk or screen of its own.

    `handle` is the only way to change it. The rest is there to be read.
    """

    def __init__(
        self,
        config: TableConfig,
        store: LogStore,
        entries: Sequence[LogEntry] = (),
        notes: Sequence[EvidenceNote] = (),
        seconds_off: float = 0,
    ) -> None:
        """Resume from the stored `entries` and `notes`, which ended `seconds_off` ago."""
        self.config = config
        self._keeper = Scorekeeper(config, store, entries, notes)
        self._recorder = DealRecorder(self._keeper)
        self._knowledge = PublicKnowledge(self._keeper, self._recorder)
        self._reporter = Reporter(self._keeper.log)
        self._now: float | None = None
        # Added to a time of the ticks' clock, this gives the time on the evidence's clock.
        self._offset = 0.0
        self._hint: HintAsked | None = None
        self._view: PublicTable | None = None
        self.offline: frozenset[int] = frozenset()
        self._run_clock(seconds_off)
        self._refresh()

    @property
    def view(self) -> PublicTable:
        """All that the room may know. It is the same object until a command changes something."""
        self._view = self._view or self._public_table()
        return self._view

    @property
    def match(self) -> Match | None:
        """The match, with every card that the table knows. Give an audience `view` instead."""
        return self._keeper.match

    @property
    def deal(self) -> Deal | None:
        """The deal in play, with every card that the table knows."""
        return self._keeper.deal

    @property
    def announced(self) -> Result | None:
        """The result of the deal in play, once the room is told of it."""
        return self._knowledge.announced

    @property
    def deal_id(self) -> int | None:
        """The index of the entry that dealt the deal in play, which tells it from other deals."""
        entries = self._keeper.log.entries if self._keeper.log and self.deal else ()
        dealt = (n for n, entry in enumerate(entries) if isinstance(entry.changes[0], StartDeal))
        return max(dealt, default=None)

    @property
    def lost_since(self) -> float | None:
        """When the tracker lost track of the play, or None while it is following."""
        return self._recorder.lost_since

    @property
    def dead_tags(self) -> Cards:
        """The cards whose RFID tags have been silent for so long that they are surely dead."""
        return self._recorder.dead_tags

    @property
    def lying(self) -> list[tuple[Seat, Sighting]]:
        """The cards that the sensors have reported on the table, and where. They may be secret."""
        return self._recorder.lying

    def known_to(self, seat: Seat) -> SeatDeal | None:
        """Return the public deal with one seat's own plays shown. It holds every known hand."""
        return self._knowledge.known_to(seat)

    def deal_if_on_turn(self, seat: Seat) -> Deal | None:
        """Return the deal as `seat` would find it if it acted now, or None if it cannot act."""
        return self._knowledge.deal_if_on_turn(seat)

    def seconds_awaiting_press(self, press: Press) -> float | None:
        """Return how long the cards have lain that this press would confirm, or None if none do."""
        tracker, at = self._recorder.tracker, press.at + self._offset
        cards = tracker.awaiting_press(press.seat, at) if tracker else None
        return at - cards.at if cards else None

    def handle(self, command: Command) -> list[Event]:
        """Carry a command out, and return the events that came of it, in order."""
        keeper, replies = self._keeper, list[Event]()
        match command:
            case commands.Tick(now):
                if not self._tick(now):
                    return []
            case commands.Observe(evidence):
                self._observe(evidence)
                if isinstance(evidence, Glimpsed):
                    return []
            case commands.SetClock(played):
                before, keeper.seconds_played = keeper.minutes_left, played
                if keeper.minutes_left == before:
                    return []
            case commands.SensorState(offline):
                self.offline = offline
            case commands.ShowKitty():
                self._knowledge.kitty_wanted = True
            case commands.SwitchOff():
                if self.announced:
                    self._recorder.accept(self.announced, automatic=True)
            case _:
                replies = _as_events(command, self._decide(command))
        by_players = not isinstance(command, commands.Tick | commands.Observe)
        return [*replies, *self._refresh(by_players), events.ScreenChanged()]

    def _decide(
        self,
        command: Press
        | commands.StartMatch
        | commands.SaveAgain
        | commands.PlayCommand
        | commands.ScoreCommand,
    ) -> play_commands.Answer:
        """Carry out a command that may be refused or need an answer."""
        keeper, recorder = self._keeper, self._recorder
        match command:
            case Press():
                return self._press(command)
            case commands.StartMatch():
                return self._start(command)
            case commands.SaveAgain(or_keep_in_memory):
                if or_keep_in_memory:
                    keeper.store.defer()
                return keeper.unsaved.retry() if keeper.unsaved else None
        if isinstance(command, commands.ScoreCommand):
            return score_commands.carry_out(keeper, recorder, command, self.announced)
        return play_commands.carry_out(keeper, recorder, self._knowledge, command)

    def _tick(self, now: float) -> bool:
        """Let time pass, and return whether anything has changed."""
        keeper, first = self._keeper, self._now is None
        before, since = (self._hint, keeper.minutes_left), keeper.now
        if self._now is not None:
            self._run_clock(min(now - self._now, LONGEST_TICK))
        if first and keeper.evidence:
            self._offset = since + RESTART_SECONDS - now
        self._now, keeper.now = now, now + self._offset
        if first:
            self._recorder.resume(since)
        self._hint = self._hint if self._hint and now <= self._hint.until else None
        return self._recorder.tick() or first or before != (self._hint, keeper.minutes_left)

    def _run_clock(self, seconds: float) -> None:
        """Add seconds of play. Where cards are followed, the clock starts with the first move."""
        match = self.match
        if not match or match.over:
            return
        if match.scored or match.steps or match.mode is TrackingMode.SCORE_ONLY:
            self._keeper.seconds_played += seconds

    def _observe(self, evidence: Evidence) -> None:
        """Move evidence onto the evidence's clock, and give it to the recorder."""
        if self._offset:
            evidence = replace(evidence, at=evidence.at + self._offset)
            if isinstance(evidence, Laid | ShuffleSeen | Blind):
                evidence = replace(evidence, since=evidence.since + self._offset)
        self._recorder.take(evidence)

    def _start(self, start: commands.StartMatch) -> Text | None:
        keeper = self._keeper
        refusal = keeper.commit(start.setup)
        if start.levels and not keeper.unsaved:
            keeper.commit(SetLevels(start.levels, start.seat))
        if start.terms and not keeper.unsaved:
            keeper.start_deal(start.terms, automatic=True)
        if start.moves and not keeper.unsaved:
            keeper.move(*start.moves)
        return refusal

    def _press(self, press: Press) -> Text | None:
        self._hint = None
        match self.deal and press_in_deal(self._keeper, self._knowledge, self.deal, press):
            case Pressed() as evidence:
                self._observe(evidence)
            case HintAsked() as hint:
                self._hint = hint
            case Text() as refusal:
                return refusal
        return None

    def _refresh(self, by_players: bool = False) -> list[Event]:
        """Bring the tracker and the public deal up to date, and return what has changed."""
        corrected = by_players and self._recorder.tracker_is_stale
        self._recorder.catch_up()
        was_refused = self._knowledge.refused
        self._knowledge.update()
        found = self._reporter.changes(self._keeper.log, self._knowledge, corrected)
        if (refused := self._knowledge.refused) and refused != was_refused:
            found.append(events.MoveRefused(refused[0], notices.refused(*refused).text))
        if any(isinstance(event, events.MoveMade) for event in found):
            self._hint = None
        self._view = None
        return found

    def _public_table(self) -> PublicTable:
        keeper, knowledge = self._keeper, self._knowledge
        refused = knowledge.refused and notices.refused(*knowledge.refused)
        return PublicTable(
            self.config,
            match=keeper.match and without_steps(keeper.match),
            public=knowledge.public and without_hands(knowledge.public),
            fouls=knowledge.fouls,
            announced=knowledge.announced,
            kitty=Kitty(*kitty) if (kitty := knowledge.kitty) else None,
            minutes_left=keeper.minutes_left,
            can_undo_score=entries_of_last_score(keeper) > 0,
            hint=self._hint,
            trouble=refused if self.lost_since is None else notices.LOST,
            lost_last_deal=self._recorder.lost_last_deal,
            offline=self.offline,
            unsaved=keeper.unsaved.cause if keeper.unsaved else None,
            broken=keeper.log.broken if keeper.log else 0,
        )


def _as_events(command: Command, answer: play_commands.Answer) -> list[Event]:
    """Return a command's answer as events. Refused typed cards are also a refused move."""
    if not isinstance(answer, Text):
        return [answer] if answer else []
    if isinstance(command, commands.EnterCards):
        return [events.Refused(answer), events.MoveRefused(command.seat, answer)]
    return [events.Refused(answer)]
