"""An event that the hall has open, and the one place where a change to it is made to stand."""

from collections.abc import Callable
from functools import lru_cache

from controller.storage.event_files import EventFile
from controller.tournament import changes
from controller.tournament.changes import Author, Change
from controller.tournament.event import Event
from controller.tournament.setup import Entrant
from controller.tournament.standings import Ranker, RankingRow
from controller.words.pinyin import folded, ways_to_type
from controller.words.text import Text


class OpenEvent:
    """An event that the hall has open. It stores each change and then announces it."""

    def __init__(self, file: EventFile, announce: Callable[[int | None], None]) -> None:
        """`announce` is told of each change, with its table if it touches no other."""
        self.file, self.number, self._announce = file, int(file.path.name), announce
        self._ranked: tuple[Event, dict[int, RankingRow]] | None = None
        self._ranker = Ranker()
        self._spelled: tuple[object, dict[int, str]] = None, {}

    @property
    def event(self) -> Event:
        return self.file.event

    @property
    def ranks(self) -> dict[int, RankingRow]:
        """By entrant, the first first."""
        if not self._ranked or self._ranked[0] is not self.event:
            rows = self._ranker.standings(self.event)
            self._ranked = self.event, {row.entrant: row for row in rows}
        return self._ranked[1]

    @property
    def standings(self) -> list[RankingRow]:
        return list(self.ranks.values())

    def named(self, typed: str) -> list[int]:
        """Return the entrants whose names hold a text by any spelling, with exact matches first."""
        entrants, wanted = self.event.entrants, folded(typed)
        if self._spelled[0] is not entrants:
            self._spelled = entrants, {n: _spellings(each) for n, each in entrants.items()}
        names = self._spelled[1]
        found = [number for number, spellings in names.items() if wanted in spellings]
        return sorted(found, key=lambda number: f"\n{wanted}\n" not in names[number])

    def commit(self, *given: Change, by: Author = Author.ORGANISER) -> Text | None:
        """Store all of these changes, or say why none can be made."""
        before, count = self.event, len(self.file.entries)
        refusal = self.file.commit(*given, by=by)
        is_alone = not refusal and len(self.file.entries) == count + 1
        if is_alone and isinstance(change := given[0], changes.TableChange):
            self._keep_ranks(before, change.place)
            self._announce(change.place.table)
        elif self.event is not before:
            self._announce(None)
        return refusal

    def _keep_ranks(self, before: Event, place: changes.TableInRound) -> None:
        """Keep the ranking if the table's match goes on, as it does at most reports."""
        meetings = (
            each.rounds[place.round - 1].tables[place.table] for each in (before, self.event)
        )
        if self._ranked and self._ranked[0] is before and not any(each.done for each in meetings):
            self._ranked = self.event, self._ranked[1]


@lru_cache(maxsize=10_000)
def _spellings(entrant: Entrant) -> str:
    names = entrant.name, *entrant.players
    return "\n".join(("", *(each for name in names for each in ways_to_type(name)), ""))
