"""The preview of an imported list: the entries as read, and fields to read it another way."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from controller.exchange.lists.columns import Role
from controller.exchange.lists.delimited import Encoding
from controller.exchange.lists.entries import entrants_in
from controller.exchange.lists.reading import ListChoices, ListFile, ListReading, read_list
from controller.exchange.lists.rows import ListError
from controller.exchange.lists.workbooks import column_letters
from controller.hall.commands import Address, Command, OrganiserForm, Tab, commit
from controller.hall.entry_forms import next_number
from controller.tournament import changes
from controller.tournament.event_log import ever_entered
from controller.tournament.setup import Entrant
from controller.ui.forms import Choice, Dropdown, Field, Form, NumberField
from controller.ui.views import event as views
from controller.words.text import Text

MOST_COLUMNS, LONGEST_SAMPLE = 26, 12
_ROLES = {
    Role.PLAYER: Text("Players"),
    Role.TEAM: Text("Pair name"),
    Role.CLUB: views.CLUB,
    Role.NUMBER: Text("Pair number"),
    Role.SKIP: Text("Not used"),
}


class ListPreview:
    """Holds the list that was uploaded last. Readings are numbered, so older pages are stale."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._latest: dict[int, tuple[ListFile, ListReading]] = {}

    def read(self, file: ListFile, chosen: ListChoices) -> Address:
        """Read a list in place of the last, and return the address of its preview."""
        self._latest = {(number := next(self._numbers)): (file, read_list(file, chosen))}
        return "list", number

    def form(self, tab: Tab, number: int) -> OrganiserForm:
        """Return the preview. Raises LookupError if another reading has taken its place."""
        file, reading = self._latest[number]
        faults: list[object] = [each.cause for each in reading.doubts]
        try:
            read = entrants_in(reading, tab.event.setup.is_for_singles)
        except ListError as error:
            read, faults = [], (faults if faults and not reading.rows else [*faults, error.cause])
        new, notes = _not_yet_entered(tab, read)
        again = ReadAgain(number, self, file, reading)
        choices: dict[str, Choice[Command]] = {
            "again": Choice(Text("Read it again"), again, submits=True)
        }
        first = next_number(tab)
        if new:
            # Somebody who is added by hand has come to the desk, but a list shows no such thing.
            absent = changes.CheckIn(tuple(range(first, first + len(new))), present=False)
            marks = [absent] if tab.event.checked_in else []
            choices["enter"] = commit(Text("Enter these"), changes.Enter(first, new), *marks)
        return Form(
            Text("Read from the list: {count}", count=len(new)),
            choices,
            _fields(file, reading),
            lines=(*faults, *notes),
            grid=views.entrants_grid(list(enumerate(new, first))) if new else (),
        )


@dataclass(frozen=True, slots=True)
class ReadAgain:
    """Reads the list as the preview's fields now say."""

    number: int
    preview: ListPreview = field(repr=False)
    file: ListFile = field(repr=False)
    reading: ListReading = field(repr=False)

    def run(self, tab: Tab, **values: Any) -> Address:
        chosen = ListChoices(values.get("encoding"), values.get("sheet"))
        # Another encoding or sheet has other headings, so its columns are worked out afresh.
        is_the_same_sheet = chosen == ListChoices(self.reading.encoding, self.reading.sheet)
        if is_the_same_sheet and self.reading.rows:
            roles = {int(k[6:]): role for k, role in values.items() if k.startswith("column")}
            columns = tuple(roles.get(at, Role.SKIP) for at in range(MOST_COLUMNS))
            chosen = replace(chosen, first_row=values["first_row"], columns=columns)
        return self.preview.read(self.file, chosen)


def _fields(file: ListFile, reading: ListReading) -> dict[str, Field]:
    """Return a field for each choice: the encoding or the sheet, the first row, and each column."""
    fields: dict[str, Field] = {}
    if isinstance(file, bytes):
        options = {each: each.upper() for each in Encoding}
        fields["encoding"] = Dropdown(Text("Encoding"), options, reading.encoding)
    elif file:
        fields["sheet"] = Dropdown(Text("Sheet"), {name: name for name in file}, reading.sheet)
    if not reading.rows:
        return fields
    first_row, roles = reading.layout
    last = max(reading.rows[-1][0], first_row)
    fields["first_row"] = NumberField(Text("First row of names"), first_row, limits=(1, last))
    shown = [cells for row, cells in reading.rows if row >= first_row - 1]
    for at in range(MOST_COLUMNS):
        if samples := [cells[at][:LONGEST_SAMPLE] for cells in shown if any(cells[at : at + 1])]:
            label = f"{column_letters(at)}: {', '.join(samples[:2])}"
            role = roles[at] if at < len(roles) else Role.SKIP
            fields[f"column{at}"] = Dropdown(label, _ROLES, role)
    return fields


def _not_yet_entered(tab: Tab, read: Sequence[Entrant]) -> tuple[tuple[Entrant, ...], list[Text]]:
    """Return those who are not entered and were not before a correction, and notes on the rest."""
    entered, known = tab.event.entrants.values(), ever_entered(tab.opened.file.entries)
    names = {each.name for each in entered}
    players = {player for each in entered for player in each.players}
    unknown = [each for each in read if each not in known]
    differing = {e: e.name for e in unknown if e.name in names or not players.isdisjoint(e.players)}
    notes = []
    if len(unknown) < len(read):
        notes.append(Text("Entered already, and left out: {count}", count=len(read) - len(unknown)))
    if differing:
        notes.append(
            Text(
                "Entered with other details, and left as they are: {names}",
                names=", ".join(differing.values()),
            )
        )
    return tuple(each for each in unknown if each not in differing), notes
