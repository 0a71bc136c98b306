"""Choosing who sits where, in few presses of three buttons."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil, sqrt

from controller.rules.seats import SEATS, Seat, put
from controller.table.config import TableConfig
from controller.table.dialogue.dialog import Dialog, Key, Next, Option, Swap
from controller.words.names import COMPASS, GUEST
from controller.words.order import spelling
from controller.words.speech import shortened
from controller.words.text import Text

Players = tuple[str, ...]
# A longer list is offered as its last four players, and the rest in groups.
LONGEST_LIST, LAST = 8, 4


def seating(config: TableConfig, players: Players, finish: Callable[[Players], Next]) -> Dialog:
    """The form of the four seats. `finish` is given the names when it is left."""
    picker = _PlayerPicker(config, lambda seated: seating(config, seated, finish).at("done"))

    def option(seat: Seat) -> Option:
        name = players[seat] or GUEST
        return Option(str(seat.value), COMPASS[seat], lambda: picker.one(players, seat), name)

    done = Option("done", Text("Done"), lambda: finish(players))
    options = (Option("all", Text("Seat all four"), picker.all), *map(option, SEATS), done)
    return Dialog(Key.PLAYERS, Text("Players"), options, back=done)


class _PlayerPicker:
    """Its dialogs open above a form, which `seated` makes anew from the four names."""

    def __init__(self, config: TableConfig, seated: Callable[[Players], Dialog]) -> None:
        self._config, self._seated = config, seated

    def one(self, players: Players, seat: Seat) -> Dialog:
        return self._ask(players, (seat,))

    def all(self) -> Dialog:
        return self._ask(("",) * len(SEATS), SEATS, afresh=True)

    def _ask(
        self,
        players: Players,
        seats: Sequence[Seat],
        afresh: bool = False,
        from_groups: bool = False,
    ) -> Dialog:
        """If all four are seated `afresh`, those who have sat down are not offered first again.

        `from_groups` puts the cursor past the last four: the seat before was none of them.
        """
        seat, *later = seats

        def sit(name: str, depth: int) -> Next:
            # Somebody who changes seats leaves the old one.
            now = put(tuple("" if each == name else each for each in players), seat, name)
            if later:
                return Swap(self._ask(now, later, afresh, depth > 1), depth)
            return Swap(self._seated(now), depth + 1)

        def option(name: str, depth: int = 1) -> Option:
            return Option(f"name:{name}", shortened(name) or GUEST, lambda: sit(name, depth))

        def group(names: list[str]) -> Option:
            inside = Dialog("players_of", title, tuple(option(name, 2) for name in names))
            initials = list(dict.fromkeys(name[0].upper() for name in names))
            label = " ".join(initials) if len(initials) < 7 else f"{initials[0]} … {initials[-1]}"
            return Option(f"group:{names[0]}", label, lambda: inside)

        def typed(name: str) -> Next:
            added = self._config.add_player(name)
            return (
                sit(added, 1) if isinstance(added, str) else Swap(replace(dialog, lines=(added,)))
            )

        title = Text("Who sits {seat}?", seat=COMPASS[seat])
        first, groups = _offered(self._config.roster(), players if afresh else ())
        dialog = Dialog(
            Key.PLAYER,
            title,
            (*map(option, first), *map(group, groups), option("")),
            (Text("To add a name, type it on a keyboard or use a phone"),),
            cursor=len(first) if from_groups and groups else 0,
            typed=typed,
        )
        return dialog


def _offered(roster: Sequence[str], seated: Players) -> tuple[list[str], list[list[str]]]:
    if len(roster) <= LONGEST_LIST:
        return [name for name in roster if name not in seated], []
    rest = sorted(roster[LAST:], key=spelling)
    size = ceil(sqrt(len(rest)))
    groups = [rest[start : start + size] for start in range(0, len(rest), size)]
    return [name for name in roster[:LAST] if name not in seated], groups
