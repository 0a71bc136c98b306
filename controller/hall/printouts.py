"""What the organiser prints: the draw, the slips and the final list."""

import segno

from controller.hall.commands import Tab
from controller.hall.hall import Hall
from controller.hall.slips import slip_url
from controller.hall.wording import worded
from controller.tournament.event import Event
from controller.tournament.progress import missing_results
from controller.tournament.rounds import Round
from controller.ui.forms import Grid
from controller.ui.views import event as views
from controller.ui.views.event_list import date_of
from controller.words.names import TEAMS
from controller.words.text import Joined, Text
from display.web.messages import Json


def _sheet(hall: Hall, title: object, grid: Grid, **more: str) -> Json:
    return {"title": hall.words(title), "grid": worded(hall, grid), **more}


def _sides(event: Event, played: Round, table: int) -> list[str]:
    return [views.with_players(event, side) for side in played.tables[table].sides]


def draw(tab: Tab, played: Round) -> list[Json]:
    """Return one sheet that lists a round's tables and byes."""
    hall, event = tab.hall, tab.event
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


def slips(tab: Tab, played: Round) -> list[Json]:
    """Return a slip for each table: a score sheet with a QR code for keeping score by phone."""
    hall, event = tab.hall, tab.event
    heading = ("", views.NAME, Text("Final levels"), Text("Signed"))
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


def final_list(tab: Tab) -> list[Json] | Text:
    """Return the ranking's sheet, or a refusal if a result is missing and the event goes on."""
    event, warnings = tab.event, views.warnings(tab.event)
    if missing_results(event) and not event.ended:
        return Text("{warning}. Enter it, or end the event without it", warning=warnings[0])
    title = Joined((event.setup.name, date_of(tab.opened.file), Text("Standings")))
    note = tab.hall.words(Joined((views.progress(event), *warnings), "\n"))
    return [_sheet(tab.hall, title, views.ranking_grid(event, tab.opened.standings), note=note)]
