"""Works out where a list's names begin, and what each column holds."""

import re
import unicodedata
from collections import Counter
from enum import StrEnum
from itertools import zip_longest
from typing import NamedTuple

from controller.exchange.lists.rows import SPARE_ROWS, Row


class Role(StrEnum):
    """What a column holds."""

    PLAYER = "player"
    TEAM = "team"
    CLUB = "club"
    NUMBER = "number"
    """A number that partners share, when each has a row."""
    SKIP = "skip"


class Layout(NamedTuple):
    """The number of a list's first row of names, and what each column holds."""

    first_row: int
    columns: tuple[Role, ...]


_LONGEST_HEADING = 200
_WHICH = "(?:[12ab一二甲乙]|one|two)?"
_WHOSE = "(?:所属|所在|参赛|工作)?"
_PARTNER = "搭档|队友|队长|partner"
_PERSON = f"(?:参赛)?(?:选手|队员|运动员|人员|玩家|成员|player|member|{_PARTNER})s?"
_NAME = "(?:姓名|名字|昵称|(?:full)?names?)"
# Headings, without their spaces, signs and notes in brackets.
_HEADINGS = {
    Role.PLAYER: f"{_WHICH}(?:{_PERSON}{_WHICH}{_NAME}?|{_NAME}){_WHICH}",
    Role.TEAM: "(?:参赛)?(?:队名|队伍|战队|组合|球队|team|pair)(?:名称|名|name)?[a-h1-8一二三四]?"
    "|小组[a-h1-8一二三四]",
    Role.CLUB: f"{_WHOSE}(?:单位|俱乐部|部门|代表队|协会|club|company|department)(?:名称|name)?",
    Role.NUMBER: "序号|编号|队号|组号|组别号|no|number|",
}
_TITLE = re.compile(r"[表单赛会:：]|list|entr|sheet|club|\d{4}", re.I)


def find_heading(rows: list[Row]) -> Layout | None:
    """Return the layout that a heading gives, or None if there is none. It may take two rows."""
    for at, (number, cells) in enumerate(rows[:SPARE_ROWS]):
        roles = _roles(cells)
        if not {Role.PLAYER, Role.TEAM} & set(roles):
            continue
        # No list is headed only "Partner", so there it is somebody's nickname.
        if _is_one_column(rows) and re.fullmatch(_PARTNER, _plain("".join(cells))):
            continue
        below_number, below = rows[at + 1] if rows[at + 1 :] else (0, [])
        if Role.PLAYER not in _roles(below) or below == cells or _is_one_column(rows):
            return Layout(number + 1, roles)
        both = [lower or upper for upper, lower in zip_longest(cells, below, fillvalue="")]
        return Layout(below_number + 1, _roles(both))
    return None


def may_be_a_name(rows: list[Row], heading: Layout) -> bool:
    """Return whether a heading may really be a nickname, with other players above it."""
    *above, word = ("".join(cells) for number, cells in rows if number < heading.first_row)
    is_titled = not above or any(map(_TITLE.search, above))
    return _is_one_column(rows) and not is_titled and not re.search(_NAME, _plain(word))


def without_heading(rows: list[Row]) -> Layout:
    """Return the layout of a list that has no heading. If it is unclear, no column is chosen.

    One column holds players. So does one beside another in which every entry comes exactly twice,
    which names their pairs.
    """
    first = rows[0][0] if rows else 1
    if _is_one_column(rows):
        width = max((len(cells) for _, cells in rows), default=1)
        return Layout(first, (Role.PLAYER,) * width)
    columns = list(zip_longest(*(cells for _, cells in rows), fillvalue=""))
    roles = tuple(map(_role_by_contents, columns))
    is_clear = (roles.count(Role.PLAYER), roles.count(Role.TEAM)) == (1, 1)
    return Layout(first, roles if is_clear else ())


def _role_by_contents(column: tuple[str, ...]) -> Role:
    counts = Counter(column)
    # Two entries could be 男 and 女.
    if set(counts.values()) == {2} and len(counts) > 2 and "" not in counts:
        return Role.TEAM
    is_text = all(column) and not all(map(str.isdecimal, column))
    return Role.PLAYER if is_text and len(counts) == len(column) else Role.SKIP


def _is_one_column(rows: list[Row]) -> bool:
    return all(sum(map(bool, cells)) == 1 for _, cells in rows)


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell[:_LONGEST_HEADING]).casefold()
    return re.sub(r"\(.*?\)|[\W_]", "", text)


def _roles(cells: list[str]) -> tuple[Role, ...]:
    """Return what each heading stands for. Nicknames count only if no other names are given."""
    roles = [_role(cell) for cell in cells]
    names = [
        Role.SKIP if role is Role.PLAYER and "昵称" in _plain(cell) else role
        for role, cell in zip(roles, cells, strict=True)
    ]
    has_full_names = any(cell and re.search("姓名|名字|name", _plain(cell)) for cell in cells)
    return tuple(names if Role.PLAYER in names and has_full_names else roles)


def _role(cell: str) -> Role:
    if not cell or not ((plain := _plain(cell)) or cell == "#"):
        return Role.SKIP
    return next(
        (role for role, words in _HEADINGS.items() if re.fullmatch(words, plain)), Role.SKIP
    )
