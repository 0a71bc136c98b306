"""An event as a workbook: its standings, its results and its entries."""

from collections.abc import Iterable
from io import BytesIO
from typing import cast

from controller.hall.open_event import OpenEvent
from controller.rules.cards import Rank
from controller.tournament.event import Event
from controller.tournament.standings import outcome
from controller.ui.views import event as views
from controller.ui.views.event_list import date_of
from controller.words.text import Joined, Text
from controller.words.translation import Wording, plain_number


def _results(event: Event) -> Iterable[tuple[object, ...]]:
    yield (
        Text("Round"),
        views.TABLE,
        views.NAME,
        Text("Opponents"),
        Text("Levels"),
        views.POINTS,
        views.LEVEL_POINTS,
    )
    for played in event.rounds:
        for meeting in played.meetings:
            is_counted = meeting.done and played.byes_are_scored
            for number in meeting.entrants:
                team, got = meeting.team_of(number), outcome(meeting, number, event.setup.scoring)
                name = event.entrants[number].name
                others = event.names(meeting.sides[team.other]) if meeting.table else views.BYE
                level = views.levels_at(event, meeting)[team] if meeting.table else ""
                totals = (plain_number(got.points), got.level_points) if is_counted else ()
                yield played.number, meeting.table or "", name, others, level, *totals


def _number_or_text(words: Wording, fact: object) -> float | str:
    is_number = isinstance(fact, int | float) and not isinstance(fact, Rank)
    return cast(float, fact) if is_number else words(fact)


def workbook(opened: OpenEvent, words: Wording) -> bytes:
    """Return an event as an .xlsx file. Raises OSError, since openpyxl writes temporary files."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    event, book, file = opened.event, Workbook(write_only=True), BytesIO()
    sheets = {
        Text("Standings"): (
            *views.ranking_grid(event, opened.standings),
            *((each,) for each in views.warnings(event)),
        ),
        Text("Results"): _results(event),
        Text("Entries"): views.entrants_grid(list(event.entrants.items())),
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(words(title))
        for column in "BCDEFG":
            sheet.column_dimensions[column].width = 18
        for row in ((Joined((event.setup.name, date_of(opened.file))),), *rows):
            cells = [WriteOnlyCell(sheet, _number_or_text(words, each)) for each in row]
            # Or a name that begins with = would be a formula.
            for cell in (each for each in cells if isinstance(each.value, str)):
                cell.data_type = "s"
            sheet.append(cells)
    book.save(file)
    return file.getvalue()
