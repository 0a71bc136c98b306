"""The menu that holding 提示 opens: a short first page, and all the entries in groups behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, Flag, auto

from controller.table.public_table import PublicTable
from controller.ui.actions import Action, Menu
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import MORE, Choices
from controller.words.text import Text

FIRST_PAGE = 6
"""The most entries on the first page, with "More"."""


class MenuGroup(Enum):
    """The groups behind "More", in the order that the menu shows them."""

    SCORES = Text("Scores")
    DEAL = Text("This deal")
    MATCH = Text("This match")
    LINKS = Text("Phones and events")
    TABLE = Text("Settings and power")


class MatchPhase(Flag):
    """How far the match has come. It decides which entries are on the menu's first page."""

    NEVER = 0
    NO_MATCH = auto()
    FIRST_DEAL = auto()
    IN_PLAY = auto()
    BETWEEN_DEALS = auto()
    OVER = auto()
    ALWAYS = NO_MATCH | FIRST_DEAL | IN_PLAY | BETWEEN_DEALS | OVER


@dataclass(frozen=True, slots=True)
class MenuEntry:
    """One entry of the main menu. `on_phones` puts it in the phones' menu too."""

    key: str
    label: object
    action: Action
    group: MenuGroup | None
    """With none, it stands beside the groups."""
    first_in: MatchPhase = MatchPhase.NEVER
    """When it is on the first page too."""
    on_phones: bool = False


def phase_of(table: PublicTable) -> MatchPhase:
    match, public = table.match, table.public
    if not (match and public):
        return MatchPhase.OVER if match and match.over else MatchPhase.NO_MATCH
    if public.counted.actions and not table.announced:
        return MatchPhase.IN_PLAY
    return MatchPhase.BETWEEN_DEALS if match.scored or table.announced else MatchPhase.FIRST_DEAL


def choices_of(entries: Sequence[MenuEntry]) -> Choices:
    """Return a choice for each entry, by the entry's key."""
    return {entry.key: Choice(entry.label, entry.action) for entry in entries}


def main_menu(table: PublicTable, entries: Sequence[MenuEntry]) -> Menu:
    """Return the main menu. It is a fixed form, so its entries do not move while it is open."""
    phase = phase_of(table)
    grouped = {group: [each for each in entries if each.group is group] for group in MenuGroup}
    first = [each for members in grouped.values() for each in members if phase in each.first_in]
    groups: Choices = {}
    for group, members in grouped.items():
        if len(members) > 1:
            key = f"group:{group.name.lower()}"
            groups[key] = Choice(group.value, _page(key, group.value, choices_of(members)))
        else:
            groups |= choices_of(members)
    groups |= choices_of([each for each in entries if each.group is None])
    more = Choice(MORE, _page("more", MORE, groups))
    return _page("menu", Text("Menu"), {**choices_of(first[: FIRST_PAGE - 1]), "more": more})


def _page(key: str, title: Text, choices: Choices) -> Menu:
    return Form(title, choices, key=key, large=len(choices) <= FIRST_PAGE)
