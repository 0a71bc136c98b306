"""Finds the players, their pairs and their clubs in a list."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from controller.exchange.spreadsheets import (
    LARGEST_LIST,
    MOST_ROWS,
    SPARE_ROWS,
    TOO_LONG,
    AsAbove,
    ListError,
    Row,
    readings,
)
from controller.storage.roster import tidy_name
from controller.tournament.setup import Entrant
from controller.words.text import Text

LONGEST_CLUB = 40
_WHICH = "(?:[12ab一二甲乙]|one|two)?"
_WHOSE = "(?:所属|所在|参赛|工作)?"
_PERSON = "(?:参赛)?(?:选手|队员|运动员|人员|玩家|成员|搭档|队友|队长|player|partner|member)s?"
_NAME = "(?:姓名|名字|昵称|(?:full)?names?)"
# Headings, without their spaces, signs and notes in brackets.
_HEADINGS = {
    "player": f"{_WHICH}(?:{_PERSON}{_WHICH}{_NAME}?|{_NAME}){_WHICH}",
    "team": "(?:参赛)?(?:队名|队伍|战队|组合|球队|team|pair)(?:名称|名|name)?",
    "club": f"{_WHOSE}(?:单位|俱乐部|部门|代表队|协会|club|company|department)(?:名称|name)?",
    "number": "序号|编号|队号|组号|组别号|no|number|",
}
_LABEL = (
    "备注|注|注意|注意事项|说明|须知|要求|领队|教练员?|负责人|经办人|审核人?|[制填]表人?|联系人"
    "|(?:联系)?(?:电话|方式)|手机|(?:[填报][表报名])?(?:单位|日期|时间)|notes?|contact|date"
)
_FOOTER = re.compile(
    rf"(?:total|合计|总计|小计)\W*|(?:{_LABEL})\s*(?:[(（].*?[)）])?[:：].*", re.I | re.S
)
_CHINESE = "\u3400-\u9fff"
_BETWEEN_NAMES = re.compile(
    rf"[、，；／/]|\s[&＆]\s|(?<=[{_CHINESE}])\s*[,;+&＆]|(?<=[{_CHINESE}]{{2}})\s*\n(?=[{_CHINESE}]{{2}})"
)
_TWO_NAMES = re.compile(f"[{_CHINESE}]{{2,}} [{_CHINESE}]{{2,}}")
_NUMBERING = re.compile(r"^\d{1,4}[.．)）]\s*(?=[^\d\s])")
_TELEPHONE = re.compile(r"[\d\s+()-]+")


@dataclass(frozen=True, slots=True)
class _Line:
    row: int
    players: tuple[str, ...]
    team: str = ""
    club: str = ""
    number: str = ""


def read_list(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(LARGEST_LIST + 1)


def players_in(raw: bytes) -> list[str]:
    """Raises ListError."""
    if not (names := [name for line in _lines(raw) for name in line.players]):
        raise ListError(Text("It holds no names"))
    return names


def entrants_in(raw: bytes, singles: bool) -> list[Entrant]:
    """Raises ListError."""
    lines = list(_lines(raw))
    if singles:
        lines = [replace(line, players=(name,), team="") for line in lines for name in line.players]
    # A space may be within a name, so it parts two only where every row has such a pair.
    elif all(len(each.players) == 1 and _TWO_NAMES.fullmatch(each.players[0]) for each in lines):
        lines = [replace(line, players=tuple(line.players[0].split())) for line in lines]
    elif all(len(line.players) == 1 for line in lines):
        lines = _paired(lines)
    entrants, rows = [], dict[tuple[bool, str], int]()
    for line in lines:
        if not singles and len(line.players) != 2 and any(each.players for each in lines):
            raise _no_pair(len(line.players), line.row)
        entrant = Entrant.of(line.players, line.team, line.club)
        for key in (*((True, name) for name in line.players), (False, entrant.name)):
            if key in rows:
                twice = Text(
                    "{name} is in line {row} too. A namesake needs a mark",
                    name=key[1],
                    row=rows[key],
                )
                raise ListError(twice, line.row)
            rows[key] = line.row
        entrants.append(entrant)
    if not entrants:
        raise ListError(Text("It holds no names"))
    return entrants


def _no_pair(count: int, row: int) -> ListError:
    return ListError(Text("A pair needs two players, and this has {count}", count=count), row)


def _paired(lines: list[_Line]) -> list[_Line]:
    """One player a row. Partners share a pair's name or number, which a merged cell gives once."""
    by_team = any(line.team for line in lines)
    marks = [line.team if by_team else line.number for line in lines]
    if not marks[0] or (not by_team and len(set(marks)) == len(marks) and all(marks)):
        raise ListError(
            Text("Nothing says who partners whom. Put two names in a row, or add a column 队名")
        )
    pairs: dict[str, _Line] = {}
    mark = ""
    for line, own in zip(lines, marks, strict=True):
        first = pairs.get(mark := own or mark)
        if first and len(first.players) == 2:
            raise _no_pair(3, line.row)
        pairs[mark] = replace(first, players=first.players + line.players) if first else line
    return list(pairs.values())


def _kind(cell: str) -> str | None:
    plain = re.sub(r"\(.*?\)|[\W_]", "", unicodedata.normalize("NFKC", cell).casefold())
    if not cell or (not plain and cell != "#"):
        return None
    return next((kind for kind, words in _HEADINGS.items() if re.fullmatch(words, plain)), None)


def _heading(rows: list[Row]) -> tuple[int, list[str | None]] | None:
    """Where the rows begin, and what each column holds. A heading may take two rows."""
    for at, (_, cells) in enumerate(rows[:SPARE_ROWS]):
        kinds = list(map(_kind, cells))
        if "player" in kinds or "team" in kinds:
            below = rows[at + 1][1] if rows[at + 1 :] else []
            if "player" not in map(_kind, below) or below == cells:
                return at + 1, kinds
            both = zip_longest(cells, below, fillvalue="")
            return at + 2, [_kind(lower or upper) for upper, lower in both]
    return None


def _chosen(raw: bytes) -> list[Row]:
    ways, is_text = readings(raw)
    headed = [rows for rows in ways if (found := _heading(rows)) and rows[found[0] :]]
    if len(headed) > 1 and not is_text:
        raise ListError(Text("Several sheets hold names. Keep the one that is meant"))
    return max(headed or ways, key=lambda rows: sum(len(cells) for _, cells in rows), default=[])


def _lines(raw: bytes) -> Iterator[_Line]:
    rows = _chosen(raw)
    start, kinds = _heading(rows) or (0, [])
    if len(rows) - start > MOST_ROWS:
        raise ListError(TOO_LONG)
    club = ""
    for row, cells in rows[start:]:
        filled = [cell for cell in cells if cell]
        if _FOOTER.fullmatch(filled[0]) or cells in (above for _, above in rows[:start]):
            continue
        if not start:
            yield _unheaded(row, filled)
            continue
        named = [(kind, cell) for kind, cell in zip(kinds, cells, strict=False) if kind and cell]
        players = [name for kind, cell in named if kind == "player" for name in _names(cell, row)]
        first = dict(reversed(named))
        team = _tidy(first["team"], row) if "team" in first else ""
        of_club = (cell for kind, cell in zip(kinds, cells, strict=False) if kind == "club")
        if not isinstance(next(of_club, ""), AsAbove):
            club = " ".join(filter(str.isprintable, first.get("club", "").split()))[:LONGEST_CLUB]
        if players or team:
            yield _Line(row, tuple(players), team, club, first.get("number", ""))


def _unheaded(row: int, cells: list[str]) -> _Line:
    if len(cells) > 1:
        raise ListError(Text("several columns; head each one of names `name` or `姓名`"), row)
    return _Line(row, tuple(_names(_NUMBERING.sub("", cells[0]), row)))


def _names(cell: str, row: int) -> list[str]:
    """One name or several. Beside a name, a number is a telephone's."""
    parts = [part for part in map(str.strip, _BETWEEN_NAMES.split(cell)) if part]
    names = [part for part in parts if not _TELEPHONE.fullmatch(part)] or [cell]
    return [_tidy(name, row) for name in names]


def _tidy(typed: str, row: int) -> str:
    if isinstance(name := tidy_name(typed), Text):
        raise ListError(name, row)
    return name
