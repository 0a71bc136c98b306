"""The events of a data folder. The newest is the one that tables, slips and screens follow."""

import hashlib
import hmac
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path

from controller.exchange.text_files import read_text
from controller.hall.clock import Clock
from controller.hall.open_event import OpenEvent
from controller.storage.club_standings import ClubStandings
from controller.storage.event_copies import event_paths, events_by_number, stamp
from controller.storage.event_files import DamagedEventError, EventFile, mend_events
from controller.storage.safe_writes import write_text
from controller.storage.standings import MatchPoints
from controller.table.proposals import Agreement
from controller.tournament.changes import SetRoundClock, TableInRound
from controller.tournament.event import Event
from controller.tournament.setup import Entrant, Setup
from controller.ui.views.standings import Ranking
from controller.words.text import Text
from controller.words.translation import Language, Wording

SECRET = "organiser.txt"


def _secret(data: Path) -> str:
    if not ((data / SECRET).exists() and read_text(data / SECRET).strip()):
        write_text(data / SECRET, secrets.token_urlsafe(16), private=True)
    return read_text(data / SECRET).strip()


def same_secret(one: str, other: str) -> bool:
    """Compare two secrets in constant time."""
    return hmac.compare_digest(*(each.encode(errors="replace") for each in (one, other)))


class Hall:
    """The state of a running hall: its events, its secret, and whom to tell of a change."""

    def __init__(
        self, data: Path, language: Language, url: str, clock: Clock, scoring: MatchPoints
    ) -> None:
        """`url` is where phones reach it, without a slash at the end."""
        self.data, self.url, self.clock, self.words = data, url, clock, Wording(language)
        self.secret, self.club = _secret(data), ClubStandings(scoring, data)
        # Each is told of a change, with its table if it touches no other.
        self.listeners: list[Callable[[int | None], None]] = []
        # The club's standings that the big screen shows, if any.
        self.club_on_screen: Ranking | None = None
        # How far the sides agree at each table that is scored on its slip, by event and table.
        self.agreements: dict[tuple[str, TableInRound], Agreement] = {}
        # What was wrong with any event's files. The desk shows it until a new event is begun.
        self.damage = mend_events(data)
        # The newest event that can be opened.
        self.newest: OpenEvent | None = None
        self._too_damaged: set[tuple[Path, object]] = set()
        self._past: OpenEvent | None = None
        self.catch_up()

    @property
    def current(self) -> OpenEvent:
        """The newest event, where there is known to be one."""
        assert self.newest
        return self.newest

    @property
    def event(self) -> Event:
        return self.current.event

    def open(self, number: int | None) -> OpenEvent:
        """Return the event of this number, or the newest. Raises LookupError or StoreError."""
        if self.newest and number in (None, self.newest.number):
            return self.newest
        if not self._past or self._past.number != number:
            path = events_by_number(self.data)[number or 0]
            self._past = self._opened(EventFile(path, self.clock))
        self._past.file.catch_up()
        return self._past

    def signature(self, *what: object) -> str:
        """Return proof that whoever shows it was given `what` by the newest event's organiser."""
        signed = repr((self.event.id, *what)).encode()
        return hmac.new(self.secret.encode(), signed, hashlib.sha256).hexdigest()[:20]

    def create(self, setup: Setup, entrants: Sequence[Entrant] = ()) -> Text | None:
        """Begin a new event, or say what is wrong with its set-up."""
        if isinstance(made := EventFile.create(self.data, setup, entrants, self.clock), Text):
            return made
        self.newest, self.club_on_screen, self.damage = self._opened(made), None, ()
        self.announce()
        return None

    def announce(self, table: int | None = None) -> None:
        for listener in self.listeners:
            listener(table)

    def catch_up(self) -> None:
        """Follow what a script has done to the folder, and any jump of the wall clock."""
        if self._follow_files():
            self.announce()
        jump = self.clock.catch_up()
        played = self.event.round if jump and self.newest else None
        if played and played.running_since is not None and not played.done:
            # The log has when the round's clock was started, by the time before the jump.
            gone = played.seconds_gone(self.clock() - jump)
            self.current.commit(SetRoundClock(played.number, gone, running=True))

    def _follow_files(self) -> bool:
        """Read the newest event again, or open a newer event. Return whether anything changed."""
        for path in reversed(event_paths(self.data)):
            if self.newest and int(path.name) <= self.newest.number:
                break
            if (state := (path, stamp(path))) not in self._too_damaged:
                try:
                    self.newest = self._opened(EventFile(path, self.clock))
                    return True
                except DamagedEventError:
                    self._too_damaged.add(state)
        if not (self.newest and self.newest.file.catch_up()):
            return False
        self.newest.file.mend()
        return True

    def _opened(self, file: EventFile) -> OpenEvent:
        return OpenEvent(file, self.announce)
