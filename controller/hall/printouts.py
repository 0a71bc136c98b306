"""What the organiser prints or takes away: the draw, the slips, the final list and a workbook."""

from collections.abc import Iterable
from io import BytesIO
from typing import cast

import segno

from controller.hall.hall import Hall
from controller.hall.slips import slip_url
from controller.hall.wording import worded
from controller.rules.cards import Rank
from controller.tournament.event import Event
from controller.tournament.rounds import Round
from controller.tournament.standings import outcome
from controller.views import event as views
from controller.views.standings import Grid
from controller.words.names import TEAMS
from controller.words.speech import plain_number
from controller.words.text import Joined, Text
from display.web.messages import Json


def _sheet(hall: Hall, title: object, grid: Grid, **more: str) -> Json:
    return {"title": hall.words(title), "grid": worded(hall, grid), **more}


def _sides(event: Event, played: Round, table: int) -> list[str]:
    sides = (map(event.entrants.__getitem__, side) for side in played.tables[table].sides)
    return [
        " & ".join(f"{each.name} {views.players_of(each)}".strip() for each in side)
        for side in sides
    ]


def draw(hall: Hall, played: Round) -> list[Json]:
    event = hall.event
    rows = [(table, *_sides(event, played, table)) for table in played.tables]
    byes = [
        (views.BYE, event.names(each.entrants), "") for each in played.meetings if not each.table
    ]
    return [
        _sheet(
            hall,
            Joined((event.setup.name, views.round_name(played))),
            ((views.TABLE, *TEAMS), *rows, *byes),
        )
    ]


def slips(hall: Hall, played: Round) -> list[Json]:
    """Each can also be filled in with a pen."""
    event, heading = hall.event, ("", views.NAME, Text("Final levels"), Text("Signed"))
    note = hall.words(Text("Join the hall's Wi-Fi, then scan to keep score"))
    return [
        _sheet(
            hall,
            Joined(
                (Text("Table {number}", number=table), views.round_name(played), event.setup.name)
            ),
            (
                heading,
                *(
                    (TEAMS[n], names, "", "")
                    for n, names in enumerate(_sides(event, played, table))
                ),
            ),
            code=segno.make_qr(slip_url(hall, played.number, table), mask=0).svg_data_uri(
                omitsize=True
            ),
            note=note,
        )
        for table in played.tables
    ]


def final_list(hall: Hall) -> list[Json]:
    title = Joined((hall.event.setup.name, Text("Standings")))
    return [
        _sheet(
            hall,
            title,
            views.ranking_grid(hall.event, hall.standings),
            note=hall.words(views.progress(hall.event)),
        )
    ]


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
            for number in meeting.entrants:
                team, got = meeting.team_of(number), outcome(meeting, number, event.setup.scoring)
                name = event.entrants[number].name
                others = event.names(meeting.sides[team.other]) if meeting.table else views.BYE
                level = views.levels_at(event, meeting)[team] if meeting.table else ""
                totals = (plain_number(got.points), got.level_points) if meeting.done else ()
                yield played.number, meeting.table or "", name, others, level, *totals


def _number_or_text(hall: Hall, fact: object) -> float | str:
    is_number = isinstance(fact, int | float) and not isinstance(fact, Rank)
    return cast(float, fact) if is_number else hall.words(fact)


def workbook(hall: Hall) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    event, book, file = hall.event, Workbook(write_only=True), BytesIO()
    sheets = {
        Text("Standings"): views.ranking_grid(event, hall.standings),
        Text("Results"): _results(event),
        Text("Entries"): views.entrants_grid(list(event.entrants.items())),
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(hall.words(title))
        for column in "BCDEFG":
            sheet.column_dimensions[column].width = 18
        for row in rows:
            cells = [WriteOnlyCell(sheet, _number_or_text(hall, each)) for each in row]
            # Or a name that begins with = would be a formula.
            for cell in (each for each in cells if isinstance(each.value, str)):
                cell.data_type = "s"
            sheet.append(cells)
    book.save(file)
    return file.getvalue()
