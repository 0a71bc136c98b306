"""The newest event of a data folder, and the one place where a change to it is made to stand."""

import hashlib
import hmac
import secrets
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from controller.store.event_files import EventFile, event_paths
from controller.store.files import read_text, write_text
from controller.tournament import changes
from controller.tournament.changes import By, Change
from controller.tournament.event import Event
from controller.tournament.setup import Entrant, Setup
from controller.tournament.standings import Row, standings
from controller.words.speech import Language, Wording
from controller.words.text import Text

SECRET = "organiser.txt"


def _secret(data: Path) -> str:
    if not ((data / SECRET).exists() and read_text(data / SECRET).strip()):
        write_text(data / SECRET, secrets.token_urlsafe(16), private=True)
    return read_text(data / SECRET).strip()


def same(one: str, other: str) -> bool:
    """For secrets."""
    return hmac.compare_digest(*(each.encode(errors="replace") for each in (one, other)))


class Hall:
    def __init__(
        self, data: Path, language: Language, url: str, clock: Callable[[], float] = time.time
    ) -> None:
        """`url` is where phones reach it, without a slash at the end."""
        self.data, self.url, self.clock, self.words = data, url, clock, Wording(language)
        self.secret = _secret(data)
        # Each is told of a change, with its table if it touches no other.
        self.listeners: list[Callable[[int | None], None]] = []
        self.file: EventFile | None = None
        self._ranked: tuple[Event, dict[int, Row]] | None = None
        self.catch_up()

    @property
    def event(self) -> Event:
        assert self.file
        return self.file.event

    @property
    def ranks(self) -> dict[int, Row]:
        """By entrant, the first first."""
        if not self._ranked or self._ranked[0] is not self.event:
            self._ranked = self.event, {row.entrant: row for row in standings(self.event)}
        return self._ranked[1]

    @property
    def standings(self) -> list[Row]:
        return list(self.ranks.values())

    def signature(self, *what: object) -> str:
        """Proves that whoever shows it was given `what` by the organiser of this event."""
        signed = repr((self.event.origin, *what)).encode()
        return hmac.new(self.secret.encode(), signed, hashlib.sha256).hexdigest()[:20]

    def create(self, setup: Setup, entrants: Sequence[Entrant] = ()) -> Text | None:
        if isinstance(made := EventFile.create(self.data, setup, entrants, self.clock), Text):
            return made
        self.file = made
        self.announce()
        return None

    def commit(self, change: Change, by: By = By.ORGANISER) -> Text | None:
        assert self.file
        before, count = self.event, len(self.file.entries)
        refusal = self.file.commit(change, by)
        is_alone = not refusal and len(self.file.entries) == count + 1
        if is_alone and isinstance(change, changes.AtTable):
            self._keep_ranks(before, change.place)
            self.announce(change.place.table)
        elif self.event is not before:
            self.announce()
        return refusal

    def announce(self, table: int | None = None) -> None:
        for listener in self.listeners:
            listener(table)

    def catch_up(self) -> None:
        """With what a script has done to the folder."""
        newest = event_paths(self.data)[-1:]
        if newest and not (self.file and self.file.path == newest[0]):
            self.file = EventFile(newest[0], self.clock)
        elif not (self.file and self.file.catch_up()):
            return
        self.announce()

    def _keep_ranks(self, before: Event, place: changes.Place) -> None:
        """Most reports are of a match that goes on, and move nobody."""
        meetings = (
            each.rounds[place.round - 1].tables[place.table] for each in (before, self.event)
        )
        if self._ranked and self._ranked[0] is before and not any(each.done for each in meetings):
            self._ranked = self.event, self._ranked[1]
