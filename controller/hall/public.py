"""What anybody in the room may see: the big screen, and a player's own table and rank."""

from functools import lru_cache
from itertools import islice

import segno

from controller.hall.hall import Hall
from controller.hall.wording import frame, worded
from controller.tournament.event import Event
from controller.tournament.standings import Row
from controller.views import event as views
from controller.words.names import TEAMS
from controller.words.order import spelling
from controller.words.text import Joined, Text
from display.web.messages import Json

MOST_FOUND, LEADERS = 6, 24


@lru_cache(maxsize=4)
def code_of(url: str) -> str:
    return str(segno.make_qr(url).svg_data_uri(light="white", omitsize=True))


def screen_view(hall: Hall) -> Json:
    sections = []
    if hall.file:
        event, played = hall.event, hall.event.round
        if played and not played.done:
            sections.append((views.round_name(played), views.tables_grid(event, played)))
        if not played:
            sections.append((Text("Entries"), views.entrants_grid(list(event.entrants.items()))))
        elif played.number > 1 or any(each.done for each in played.tables.values()):
            # While there is play, the tables must come round again soon.
            rows = hall.standings[: None if played.done else LEADERS]
            sections.append((Text("Standings"), views.ranking_grid(event, rows)))
    shown = [{"title": hall.words(title), "grid": worded(hall, grid)} for title, grid in sections]
    return frame(hall) | {"sections": shown, "code": code_of(f"{hall.url}/"), "url": hall.url}


def player_view(hall: Hall, typed: str) -> Json:
    """Those whose names hold what was typed, in characters or in pinyin; or else the leaders."""
    if not hall.file:
        return frame(hall) | {"found": [], "grid": None}
    event, wanted = hall.event, "".join(typed.casefold().split())
    if not wanted:
        leaders = views.ranking_grid(event, hall.standings[:LEADERS], narrow=True)
        return frame(hall) | {"found": [], "grid": worded(hall, leaders) if event.rounds else None}
    names = {n: _searched(each.name, *each.players) for n, each in event.entrants.items()}
    matching = sorted(
        (n for n in names if wanted in names[n]), key=lambda n: f"\n{wanted}\n" not in names[n]
    )
    found = [
        _card(event, number, hall.ranks.get(number)) for number in islice(matching, MOST_FOUND)
    ]
    nobody = [(Text("Nobody of that name has entered"),)]
    return frame(hall) | {"found": worded(hall, found or nobody), "grid": None}


@lru_cache(maxsize=10_000)
def _searched(*names: str) -> str:
    spelled = ("".join(filter(str.isascii, spelling(name)[:-1])) for name in names)
    return "\n".join(("", *(each.casefold().replace(" ", "") for each in (*names, *spelled)), ""))


def _card(event: Event, number: int, row: Row | None) -> tuple[object, ...]:
    """Who, where, and then the details."""
    entrant, played = event.entrants[number], event.round
    who = Joined(tuple(filter(None, (entrant.name, views.players_of(entrant)))))
    meeting = played.by_entrant.get(number) if played else None
    lines: list[object] = [
        views.status_of(event, number) or Text("Not in this draw")
        if played
        else Text("Not drawn yet")
    ]
    if played and meeting and meeting.table:
        team = meeting.team_of(number)
        lines = [
            Joined((Text("Table {number}", number=meeting.table), TEAMS[team])),
            Joined(
                (
                    views.round_name(played),
                    Text(
                        "{one} against {other}",
                        one=event.names(meeting.sides[team]),
                        other=event.names(meeting.sides[team.other]),
                    ),
                )
            ),
        ]
    elif played and meeting:
        lines = [views.BYE, views.round_name(played)]
    if row and played:
        lines.append(
            Text(
                "Rank {rank}: {points} points, {level_points} level points",
                rank=row.rank,
                points=row.points,
                level_points=row.level_points,
            )
        )
    return who, *lines
