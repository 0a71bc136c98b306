"""Holds the match and the zones, and is the one place where a decision is made to stand."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from controller.rules.deal import Deal, Stage
from controller.rules.games import Game, Rules
from controller.rules.moves import Draw, Move, Play, Way
from controller.rules.refusals import Refusal
from controller.rules.seats import SEATS, Seat
from controller.table import notices
from controller.table.events import DEALING_ZONE
from controller.table.ledger import Ledger, replay
from controller.table.log import (
    Change,
    Entry,
    Journal,
    JournalError,
    NewMatch,
    Rewrite,
    StartDeal,
    Step,
    Undo,
)
from controller.table.match import Match
from controller.table.notices import Notice
from controller.table.reading import Aside, Zones
from controller.table.tuning import RFID, Tuning
from controller.words.refusals import explain
from controller.words.text import Text

# The last cards dealt, tribute, bids, a kitty, and proof against a throw are none of them plays.
_LEAVE_CARDS_LYING = (Stage.DEALING, Stage.RETURN, Stage.BIDDING, Stage.BURYING, Stage.TAKE_BACK)


@dataclass(frozen=True, slots=True)
class Customs:
    """How this table is equipped and likes to play."""

    # Picks a first leader or banker; the table has no randomness of its own.
    draw_seat: Callable[[], Seat]
    tuning: Tuning = RFID
    has_sensors: bool = True
    can_track: bool = True
    dealing_pad: bool = False
    auto_commit: bool = False
    # Whether 提示 on a shared panel may put a suggestion on the shared screen.
    panel_hints: bool = False
    game: Game = Game.GUANDAN
    way: Way = Way.WATCHED
    house_rules: Mapping[Game, Rules] = field(default_factory=dict)
    roster: Callable[[], Sequence[str]] = tuple
    # Returns the name as kept, or why it was refused.
    add_player: Callable[[str], str | Text] = str.strip

    @property
    def ways(self) -> tuple[Way, ...]:
        possible = {Way.WATCHED: self.has_sensors, Way.TRACKED: self.has_sensors and self.can_track}
        return tuple(way for way in Way if possible.get(way, True))

    def nearest_way(self, wanted: Way) -> Way:
        return wanted if wanted in self.ways else self.ways[0]


class Cue(Enum):
    ACCEPTED = auto()
    REFUSED = auto()


@dataclass(frozen=True, slots=True)
class Unsaved:
    changes: tuple[Change, ...]
    cause: Text


class Desk:
    def __init__(self, customs: Customs, journal: Journal, log: Sequence[Entry] = ()) -> None:
        self.customs, self.journal = customs, journal
        self.ledger = replay(log)
        self.zones = Zones(customs.tuning)
        self.played = max((entry.played for entry in log), default=0.0)
        self.unsaved: Unsaved | None = None
        self.cues: list[Cue] = []
        self._resume(log)

    @property
    def match(self) -> Match | None:
        return self.ledger.match if self.ledger else None

    @property
    def deal(self) -> Deal | None:
        return self.ledger.match.deal if self.ledger and not self.ledger.broken else None

    @property
    def time_up(self) -> bool:
        minutes = self.match.minutes if self.match else None
        return minutes is not None and self.played >= 60 * minutes

    def commit(self, *changes: Change) -> Notice | None:
        """Apply, then save, and only then let the change be seen. Says why if it cannot stand."""
        fresh = isinstance(changes[0], NewMatch)
        entry = Entry(changes, 0 if fresh else round(self.played, 1))
        ledger = replay([entry]) if fresh or not self.ledger else self.ledger.after(entry)
        if not isinstance(ledger, Ledger):
            self.cues.append(Cue.REFUSED)
            why = explain(ledger) if isinstance(ledger, Refusal) else Text("no match is on")
            return notices.info(Text("Not possible: {why}", why=why))
        try:
            self.journal.append(entry)
        except JournalError as error:
            self.unsaved = Unsaved(changes, error.cause)
            return None
        before, self.ledger, self.unsaved = self.match, ledger, None
        self.played = 0 if fresh else self.played
        self.cues.append(Cue.ACCEPTED)
        self._sort_zones(before, ledger.match, changes[-1])
        return None

    def move(self, *moves: Move) -> Notice | None:
        return self.commit(*(Step(move) for move in moves))

    def commit_steps(self, steps: Iterable[Step]) -> None:
        """Each play is an entry with the passes before it, so that one undo takes back one play."""
        run: list[Step] = []
        for step in steps:
            run.append(step)
            if step.marks and not self.unsaved:
                self.commit(*run)
                run = []
        if run and not self.unsaved:
            self.commit(*run)

    def start_deal(self, way: Way | None = None) -> Notice | None:
        assert self.match
        way = self.customs.nearest_way(way or self.match.way)
        return self.commit(StartDeal(self.match.standing.terms(self.customs.draw_seat()), way))

    def _resume(self, log: Sequence[Entry]) -> None:
        if not self.ledger:
            return
        self.zones.spend(self.ledger.match.spent)
        # What was set aside is not in the log. After a play there is seldom any such card.
        last = log[-1].changes[-1]
        in_play = isinstance(last, Step) and bool(self.deal and self.deal.actions)
        if not (in_play and self.customs.tuning.lasting_marks) and not self._dealing():
            self.set_zones_aside(Aside.UNDONE if isinstance(last, Undo) else Aside.SHOWN)

    def _dealing(self) -> bool:
        return self.deal is not None and self.deal.stage is Stage.DEALING

    def set_zones_aside(self, why: Aside = Aside.SHOWN) -> None:
        for zone in (*SEATS, DEALING_ZONE):
            self.zones.set_all_aside(zone, why, unseen_too=True)

    def _sort_zones(self, before: Match | None, after: Match, change: Change) -> None:
        self.zones.spend(after.spent)
        was, now = (match.deal.stage if match and match.deal else None for match in (before, after))
        if before and (
            isinstance(change, Undo) or (isinstance(change, Rewrite) and not change.automatic)
        ):
            kept = {mark for step in after.steps for mark in step.marks}
            dropped = [mark for step in before.steps for mark in step.marks if mark not in kept]
            self.zones.set_aside(
                [*dropped, *before.spent - after.spent],
                Aside.UNDONE if isinstance(change, Undo) else Aside.SHOWN,
            )
        elif isinstance(change, StartDeal) or (was in _LEAVE_CARDS_LYING and now is not was):
            for zone in (*SEATS, DEALING_ZONE):
                self.zones.set_all_aside(zone)
        elif isinstance(change, Step) and not isinstance(change.move, Play | Draw):
            self.zones.set_aside(change.marks, Aside.SHOWN)
