"""An event as an immutable value."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from controller.rules.games import Game, game_of, opening_standing
from controller.rules.results import Finish, Result
from controller.rules.seats import SEATS, put
from controller.tournament import changes
from controller.tournament.changes import Change, Fine, TableLogin
from controller.tournament.rounds import DRAW_CHANGED, Meeting, Round
from controller.tournament.setup import MOST_ENTRANTS, Entrant, Format, Setup
from controller.tournament.sheet import Sheet
from controller.words.text import Text

# An entrant who has been absent from this many matches is drawn no more.
FORFEITS_TO_DISQUALIFY = 2


def _is_of_game(result: Result, game: Game) -> bool:
    """Say whether a result is a complete result of this game."""
    if isinstance(result, Finish):
        return game is Game.GUANDAN and sorted(result.order) == list(SEATS)
    return game is Game.SHENGJI


@dataclass(frozen=True)
class Event:
    """An event's settings, entrants and rounds. `apply` returns the event after one change."""

    id: str
    setup: Setup
    entrants: Mapping[int, Entrant] = field(default_factory=dict)
    # Until somebody is checked in, everybody is taken to be there.
    checked_in: frozenset[int] = frozenset()
    withdrawn: frozenset[int] = frozenset()
    fines: tuple[Fine, ...] = ()
    rounds: tuple[Round, ...] = ()
    # The smart tables' logins, by table number.
    devices: Mapping[int, TableLogin] = field(default_factory=dict)
    ended: bool = False

    @property
    def round(self) -> Round | None:
        """The latest round, or None before the first draw."""
        return self.rounds[-1] if self.rounds else None

    @property
    def round_in_play(self) -> Round | None:
        """The latest round, if it still lacks a result and the event has not been ended."""
        return self.round if self.round and not (self.round.done or self.ended) else None

    @property
    def minutes(self) -> int | None:
        """Each round's time limit: the event's own, or else that of its rules."""
        return self.setup.minutes or opening_standing(self.setup.rules).time_limit

    @property
    def passed(self) -> int:
        """The number that stands for having passed the last level: after A (过A), 15."""
        return opening_standing(self.setup.rules).passed

    @cached_property
    def disqualified(self) -> frozenset[int]:
        """The entrants who have been absent too often to be drawn again."""
        missed = Counter(n for played in self.rounds for m in played.meetings for n in m.absent)
        return frozenset(n for n, times in missed.items() if times >= FORFEITS_TO_DISQUALIFY)

    @cached_property
    def playing(self) -> frozenset[int]:
        """The entrants whom the next draw would include."""
        return (self.checked_in or frozenset(self.entrants)) - self.withdrawn - self.disqualified

    def is_time_up(self, played: Round, now: float) -> bool:
        return self.minutes is not None and played.seconds_gone(now) >= 60 * self.minutes

    def lot(self, entrant: int, salt: object = "") -> bytes:
        """Return an entrant's lot (抽签): a sort key that looks random, and is fixed for the event.

        Another `salt` gives another, independent drawing of lots.
        """
        return hashlib.sha256(f"{self.id} {entrant} {salt}".encode()).digest()

    def in_seeding(self, entrants: Iterable[int]) -> list[int]:
        """Sort entrants by seeding: in the entry list's order if the event is seeded, or by lot."""
        return sorted(entrants, key=int if self.setup.seeded else self.lot)

    def met(self) -> set[frozenset[int]]:
        """Return the pairs that may not be drawn again: past opponents, or rotating partners."""
        return {each for played in self.rounds for each in self._together(played)}

    def _together(self, played: Round) -> set[frozenset[int]]:
        """Return the pairs that one round put together, as `met` counts them."""
        tables = played.tables.values()
        if self.setup.is_for_singles:
            return {frozenset(side) for each in tables for side in each.sides}
        return {frozenset(each.entrants) for each in tables}

    def apply(self, change: Change, at: float) -> "Event | Text":
        """Return the event after a change made at the time `at`, or why the change is refused.

        Only what must always hold is checked here, so that later draws still replay after a result
        is corrected. `event_log.append_entries` has the checks for new entries alone.
        """
        match change:
            case changes.Configure(setup):
                return self._configured(setup)
            case changes.Enter(first, entrants):
                return self._entering(dict(enumerate(entrants, first)))
            case changes.CheckIn(entrants, present) if self._knows(*entrants):
                now = self.checked_in.union if present else self.checked_in.difference
                return replace(self, checked_in=now(entrants))
            case changes.Withdraw(entrant, withdrawn) if self._knows(entrant):
                now = self.withdrawn.union if withdrawn else self.withdrawn.difference
                return replace(self, withdrawn=now({entrant}))
            case changes.Fine(entrant) if self._knows(entrant):
                return replace(self, fines=(*self.fines, change))
            case changes.RoundDraw(number) if number == len(self.rounds) + 1 and not self.ended:
                return self._drawn(Round.of(change))
            case changes.Redraw(number, meetings) if number == len(self.rounds) > 0:
                return self._with_round(self.rounds[-1].redrawn(meetings))
            case changes.Swap(number, one, other) if number == len(self.rounds) > 0:
                return self._swapped(one, other)
            case changes.SetRoundClock(number, elapsed, running) if 0 < number <= len(self.rounds):
                since = at if running else None
                return self._with_round(
                    replace(self.rounds[number - 1], elapsed=elapsed, running_since=since)
                )
            case changes.SetSheet(_, sheet) if not self._is_possible_sheet(sheet):
                return Text("Those levels cannot both have been reached")
            case (
                changes.SetSheet() | changes.Forfeit() | changes.RuleLevels() | changes.CallFoul()
            ) if 0 < change.place.round <= len(self.rounds):
                return self._with_round(self.rounds[change.place.round - 1].after(change))
            case changes.Connect(table, device):
                others = {
                    n: each for n, each in self.devices.items() if n != table and each != device
                }
                return replace(self, devices=others | ({table: device} if device else {}))
            case changes.End():
                return replace(self, ended=True)
        return DRAW_CHANGED

    def names(self, side: Iterable[int]) -> str:
        """Return the names of a side's entrants, joined for display."""
        return " & ".join(self.entrants[number].name for number in side)

    def players_at(self, meeting: Meeting) -> tuple[str, ...]:
        """Return a meeting's players by seat. The first side sits south and north.

        A player whom the entry list does not name has an empty name, and so plays as a guest.
        """
        one, other = (
            [*(name for n in side for name in self.entrants[n].players), "", ""]
            for side in meeting.sides
        )
        return one[0], other[0], one[1], other[1]

    def _knows(self, *entrants: int) -> bool:
        return all(each in self.entrants for each in entrants)

    def _is_possible_sheet(self, sheet: Sheet) -> bool:
        """Say whether a sheet's results, levels and winner could occur in this event's game."""
        levels = sheet.levels
        if not all(_is_of_game(deal.result, game_of(self.setup.rules)) for deal in sheet.deals):
            return False
        if len(levels) != 2 or not (2 <= min(levels) < self.passed >= max(levels)):
            return False
        return not sheet.over or levels[0] == levels[1] or sheet.winner == levels.index(max(levels))

    def _with_round(self, changed: Round | Text) -> "Event | Text":
        """Return the event with one round replaced. A refusal is passed on."""
        if isinstance(changed, Text):
            return changed
        return replace(self, rounds=put(self.rounds, changed.number - 1, changed))

    def _configured(self, setup: Setup) -> "Event | Text":
        old = self.setup
        if self.rounds and (setup.rules, setup.format, setup.seeded) != (
            old.rules,
            old.format,
            old.seeded,
        ):
            return Text("The game, its rules and the format cannot change after the first draw")
        tables = self.round.tables.values() if self.round else ()
        is_under_way = any(each.sheet.deals and not each.done for each in tables)
        if is_under_way and (setup.deals, setup.minutes) != (old.deals, old.minutes):
            return Text("The limits cannot change while tables play. Set the clock instead")
        if self.entrants and setup.is_for_singles != old.is_for_singles:
            return Text("Rotating partners need a list of single players. Undo the entries first")
        return setup.fault() or replace(self, setup=setup)

    def _entering(self, added: Mapping[int, Entrant]) -> "Event | Text":
        """Return the event with these entrants, unless there are too many or a name comes twice."""
        entrants = {**self.entrants, **added}
        if len(entrants) > MOST_ENTRANTS:
            return Text("An event has at most {count} entrants", count=MOST_ENTRANTS)
        for names in (
            [e.name for e in entrants.values()],
            [p for e in entrants.values() for p in e.players],
        ):
            if twice := [name for name, times in Counter(names).items() if times > 1]:
                return Text(
                    "{name} is on the list already. A namesake needs a mark, as in {name} 2",
                    name=twice[0],
                )
        # Once check-in has begun, a new entrant is standing at the desk, and so is present.
        late = added.keys() - self.entrants.keys() if self.checked_in else set()
        return replace(self, entrants=entrants, checked_in=self.checked_in | late)

    def _drawn(self, drawn: Round) -> "Event | Text":
        """Return the event with a new round. Everybody in the round counts as checked in."""
        if not self._knows(*drawn.by_entrant):
            return DRAW_CHANGED
        return replace(
            self, rounds=(*self.rounds, drawn), checked_in=self.checked_in.union(drawn.by_entrant)
        )

    def _swapped(self, one: int, other: int) -> "Event | Text":
        """Swap two entrants in the latest round, unless it is a round robin or a pair repeats."""
        last = self.rounds[-1]
        if self.setup.format is Format.ROUND_ROBIN and not last.knockout:
            return Text("A round robin's tables are fixed")
        if isinstance(swapped := last.swapped(one, other), Text):
            return swapped
        repeats = (self._together(swapped) - self._together(last)) & self.met()
        if repeats and not last.knockout:
            return Text(
                "{names} have been together already", names=self.names(sorted(repeats.pop()))
            )
        return self._with_round(swapped)
