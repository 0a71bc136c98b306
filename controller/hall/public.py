"""What anybody in the room may see: the big screen, and a player's own table and rank."""

from functools import lru_cache

import segno

from controller.hall import club_standings
from controller.hall.hall import Hall
from controller.hall.open_event import OpenEvent
from controller.hall.wording import common_view, worded
from controller.tournament.event import Event
from controller.tournament.standings import RankingRow
from controller.ui.forms import Grid
from controller.ui.views import event as views
from controller.words.names import TEAMS
from controller.words.pinyin import folded
from controller.words.text import Joined, Text
from display.web.messages import Json

MOST_FOUND, LEADERS, CLUB_LEADERS = 6, 20, 50


@lru_cache(maxsize=4)
def _qr_code(url: str) -> str:
    return str(segno.make_qr(url).svg_data_uri(light="white", omitsize=True))


def screen_view(hall: Hall) -> Json:
    """Return the big screen. The club's standings, if chosen, fill it unless a round is in play."""
    sections = _event_sections(hall.current) if hall.newest else []
    if ranking := hall.club_on_screen:
        club = ranking.title, club_standings.grid(hall, ranking)[: 1 + CLUB_LEADERS]
        sections = [*sections, club] if hall.newest and hall.event.round_in_play else [club]
    shown = [{"title": hall.words(title), "grid": worded(hall, grid)} for title, grid in sections]
    return common_view(hall) | {
        "sections": shown,
        "warning": _warnings(hall),
        "code": _qr_code(f"{hall.url}/"),
        "url": hall.url,
    }


def _event_sections(opened: OpenEvent) -> list[tuple[object, Grid]]:
    event, played = opened.event, opened.event.round
    if not played:
        return [(Text("Entries"), views.entrants_grid(list(event.entrants.items())))]
    is_in_play = played is event.round_in_play
    sections: list[tuple[object, Grid]] = []
    if is_in_play:
        sections.append((views.round_name(played), views.tables_grid(event, played, players=True)))
    if not is_in_play or played.number > 1 or played.byes_are_scored:
        # While there is play, the tables must come round again soon.
        rows = opened.standings[: LEADERS if is_in_play else None]
        sections.append((Text("Standings"), views.ranking_grid(event, rows)))
    return sections


def player_view(hall: Hall, typed: str) -> Json:
    """Return a player's page: the entrants whose names match `typed`, or else the leaders."""
    if not (opened := hall.newest):
        return common_view(hall) | {"found": [], "grid": None}
    event = opened.event
    if not folded(typed):
        leaders = views.ranking_grid(event, opened.standings[:LEADERS], narrow=True)
        grid = worded(hall, leaders) if event.rounds else None
        return common_view(hall) | {"found": [], "grid": grid, "warning": _warnings(hall)}
    matching = opened.named(typed)
    found = [
        _entrant_summary(event, number, opened.ranks.get(number))
        for number in matching[:MOST_FOUND]
    ]
    if (more := len(matching) - MOST_FOUND) > 0:
        found.append((Text("{count} more. Type more of the name", count=more),))
    nobody = [(Text("Nobody of that name has entered"),)]
    shown = worded(hall, found or nobody)
    return common_view(hall) | {"found": shown, "grid": None, "warning": _warnings(hall)}


def _warnings(hall: Hall) -> str:
    return hall.words(Joined(tuple(views.warnings(hall.event) if hall.newest else ()), "\n"))


def _entrant_summary(event: Event, number: int, row: RankingRow | None) -> tuple[object, ...]:
    """Return the lines for one entrant: its name, its table and opponents, and its rank."""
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
                "Rank {rank} · Points: {points} · Level points: {level_points}",
                rank=row.rank,
                points=row.points,
                level_points=row.level_points,
            )
        )
    return who, *lines
