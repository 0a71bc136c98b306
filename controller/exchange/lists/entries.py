"""Finds the players, their pairs and their clubs in the rows of a list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from controller.exchange.lists.columns import Role
from controller.exchange.lists.reading import ListReading
from controller.exchange.lists.rows import CHINESE, MOST_ROWS, TOO_LONG, AsAbove, ListError
from controller.storage.roster import name_key, tidy_name
from controller.tournament.setup import Entrant
from controller.words.text import Text

LONGEST_CLUB = 40
_LABEL = (
    "备注|注|注意|注意事项|说明|须知|要求|领队|教练员?|负责人|经办人|审核人?|[制填]表人?|联系人"
    "|(?:联系)?(?:电话|方式)|手机|(?:[填报][表报名])?(?:单位|日期|时间)|notes?|contact|date"
)
_FOOTER = re.compile(
    rf"(?:total|合计|总计|小计)\W*|(?:{_LABEL})\s*(?:[(（].*?[)）])?[:：].*", re.I | re.S
)
_BETWEEN_NAMES = re.compile(
    rf"[、，；／/]|\s[&＆]\s|(?<=[{CHINESE}])\s*(?:[,;&＆]|[+＋](?!\d{{0,6}}$))"
    rf"|(?<=[{CHINESE}]{{2}})\s*(?:\n|[-－–—]+\s*)(?=[{CHINESE}]{{2}})"
)
_TWO_NAMES = re.compile(f"[{CHINESE}]{{2,}} [{CHINESE}]{{2,}}")
_NUMBERING = re.compile(r"^\d{1,4}[.．)）]\s*(?=[^\d\s])")
_TELEPHONE = re.compile(r"[\d\s+()-]+")
_NO_NAMES = Text("It holds no names")


@dataclass(frozen=True, slots=True)
class _Line:
    """A pair, or a player, or else all the players of a row."""

    row: int
    players: tuple[str, ...]
    team: str = ""
    club: str = ""
    number: str = ""


def players_in(reading: ListReading) -> list[str]:
    """Return every player's name. Raises ListError."""
    if not (names := [name for line in _lines(reading) for name in line.players]):
        raise ListError(_NO_NAMES)
    return names


def entrants_in(reading: ListReading, singles: bool) -> list[Entrant]:
    """Return the pairs, or with `singles` each player as an entrant. Raises ListError."""
    if not (lines := _lines(reading)):
        raise ListError(_NO_NAMES)
    if singles:
        lines = [replace(line, players=(name,), team="") for line in lines for name in line.players]
    elif all(len(line.players) == 1 for line in lines):
        lines = _paired(lines)
    entrants, rows = [], dict[tuple[bool, str], int]()
    needs_pairs = not singles and any(line.players for line in lines)
    for line in lines:
        if needs_pairs and len(line.players) != 2:
            raise _no_pair(len(line.players), line.row)
        entrant = Entrant.of(line.players, line.team, line.club)
        for is_player, name in (*((True, each) for each in line.players), (False, entrant.name)):
            if (key := (is_player, name_key(name))) in rows:
                twice = Text(
                    "{name} is in line {row} too. A namesake needs a mark", name=name, row=rows[key]
                )
                raise ListError(twice, line.row)
            rows[key] = line.row
        entrants.append(entrant)
    if not entrants:
        raise ListError(_NO_NAMES)
    return entrants


def _no_pair(count: int, row: int) -> ListError:
    return ListError(Text("A pair needs two players, and this has {count}", count=count), row)


def _paired(lines: list[_Line]) -> list[_Line]:
    """Pair up rows of one player by their pair's name or number, which may be given only once."""
    by_team = any(line.team for line in lines)
    marks = [line.team if by_team else line.number for line in lines]
    if not marks[0] or (not by_team and len(set(marks)) == len(marks) and all(marks)):
        raise ListError(
            Text("Nothing says who partners whom. Put two names in a row, or add a column 队名"),
            option="columns",
        )
    pairs: dict[str, _Line] = {}
    mark = ""
    for line, own in zip(lines, marks, strict=True):
        first = pairs.get(mark := own or mark)
        if first and len(first.players) == 2:
            raise _no_pair(3, line.row)
        pairs[mark] = replace(first, players=first.players + line.players) if first else line
    return list(pairs.values())


def _lines(reading: ListReading) -> list[_Line]:
    lines = list(_row_by_row(reading))
    # A space may be within a name, so it parts two only where every row has such a pair.
    if all(len(each.players) == 1 and _TWO_NAMES.fullmatch(each.players[0]) for each in lines):
        return [replace(line, players=tuple(line.players[0].split())) for line in lines]
    return lines


def _row_by_row(reading: ListReading) -> Iterator[_Line]:
    first_row, roles = reading.layout
    headings = {tuple(cells) for row, cells in reading.rows if row < first_row}
    rows = [(row, cells) for row, cells in reading.rows if row >= first_row]
    if len(rows) > MOST_ROWS:
        raise ListError(TOO_LONG)
    if rows and not {Role.PLAYER, Role.TEAM} & set(roles):
        cause = Text(
            "Nothing says which columns hold names. Choose them, or head them 姓名 or Name"
        )
        raise ListError(cause, option="columns")
    club = ""
    for row, cells in rows:
        if _FOOTER.fullmatch(next(filter(None, cells))) or tuple(cells) in headings:
            continue
        held = list(zip(roles, cells, strict=False))
        first = dict(reversed(held))
        if not isinstance(typed := first.get(Role.CLUB, ""), AsAbove):
            club = " ".join(filter(str.isprintable, typed.split()))[:LONGEST_CLUB]
        for team, players in _sides(held, row):
            yield _Line(row, players, team, club, first.get(Role.NUMBER, ""))


def _sides(held: list[tuple[Role, str]], row: int) -> list[tuple[str, tuple[str, ...]]]:
    """Return the name and the players of the pair in a row, or of each if a club has several."""
    names = [_names(cell, row) if role is Role.PLAYER and cell else [] for role, cell in held]
    together = {name for cell in names if cell[1:] for name in cell}
    # A captain may have a column, and be named again beside a partner.
    names = [cell if cell[1:] or together.isdisjoint(cell) else [] for cell in names]
    players = tuple(name for cell in names for name in cell)
    teams = [_tidy(cell, row) if role is Role.TEAM and cell else "" for role, cell in held]
    if not (players or any(teams)):
        return []
    sides: list[tuple[str, tuple[str, ...]]] = []
    for own_name, cell in zip(teams, names, strict=True):
        if own_name or not sides or (len(cell) == 2 and len(sides[-1][1]) == 2):
            sides.append((own_name, ()))
        sides[-1] = sides[-1][0], (*sides[-1][1], *cell)
    sides = [side for side in sides if side[1]]
    if not sides or any(len(pair) != 2 for _, pair in sides):
        return [(next(filter(None, teams), ""), players)]
    if len(sides) == 1:
        return [(sides[0][0] or next(filter(None, teams), ""), players)]
    # One name before several pairs is the club's, and not the first pair's.
    return sides if all(name for name, _ in sides) else [("", pair) for _, pair in sides]


def _names(cell: str, row: int) -> list[str]:
    """Return the names in a cell, without a number before them or a telephone's beside them."""
    parts = map(str.strip, _BETWEEN_NAMES.split(_NUMBERING.sub("", cell)))
    names = [part for part in parts if part and not _TELEPHONE.fullmatch(part)] or [cell]
    return [_tidy(name, row) for name in names]


def _tidy(typed: str, row: int) -> str:
    if isinstance(name := tidy_name(typed), Text):
        raise ListError(name, row)
    return name
