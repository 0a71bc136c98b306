"""Choosing who sits where, in few presses of three buttons or by typing a name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, sqrt

from controller.rules.seats import SEATS, Seat, put
from controller.storage.roster import as_listed
from controller.table import commands, notices
from controller.table.log import Correction, NamePlayers, Substitute
from controller.table.match import Match
from controller.table.notices import Notice
from controller.table.public_table import PublicTable
from controller.ui.actions import Action, Back, Menu, Page, Replace, Submission, Submit, Then
from controller.ui.forms import Choice, Form, TextField
from controller.ui.menus.common import DONE, Choices, FormKey
from controller.words.names import COMPASS, GUEST
from controller.words.pinyin import pinyin_key
from controller.words.shortening import shortened
from controller.words.text import Joined, Text

Players = tuple[str, ...]
# A longer list is offered as its last four players, and the rest in groups.
LONGEST_LIST, LAST = 8, 4
MOST_SUGGESTED = 200


@dataclass(frozen=True, slots=True)
class _Pick:
    """A name, and how many pages were opened to pick it."""

    name: str
    depth: int


def seating(
    _: PublicTable, players: Players, then: Then[Players], focus: str | None = None
) -> Menu:
    """Return the form of the four seats. `then` is given the names when the form is left."""
    choices: Choices = {"all": Choice(Text("Seat all four"), _who_sits(("",) * 4, SEATS, then))}
    for seat in SEATS:
        name = shortened(players[seat], players) or GUEST
        choices[str(seat.value)] = Choice(COMPASS[seat], _who_sits(players, (seat,), then), name)
    choices["done"] = Choice(DONE, then(players))
    return Form(Text("Players"), choices, key=FormKey.PLAYERS, focus=focus, back="done")


def correct_names(table: PublicTable) -> Menu | Notice:
    """Return the form that corrects the names in the match on the table."""
    return (
        names_of(table, table.match, Then(commands.CorrectRecord))
        if table.match
        else notices.NOT_NOW
    )


def names_of(table: PublicTable, match: Match, correct: Then[Correction]) -> Menu:
    """Return the form that corrects the names of the players who began a match."""
    players = match.setup.players
    form = seating(table, players, Then(_renamed, players, correct))
    whole = Text("A corrected name takes all of that player's deals")
    return replace(form, lines=(whole,)) if match.scored else form


def substitute(table: PublicTable) -> Menu | Notice:
    """Return the form that brings a substitute into the match on the table."""
    match = table.match
    return substitute_in(match, Then(commands.CorrectRecord)) if match else notices.NOT_NOW


def substitute_in(match: Match, correct: Then[Correction]) -> Menu | Notice:
    """Ask whose seat a substitute takes, who that is, and from which deal."""
    deals = range(len(match.scored) - match.over, 0, -1)
    if not deals:
        return notices.NOT_NOW
    choices: Choices = {}
    for seat in SEATS:
        others = put(match.players, seat, "")
        then = Then(_from_which_deal, seat, others, deals, correct)
        page = Page(_names, Text("Who takes {seat}'s place?", seat=seat), then, match.players)
        choices[str(seat.value)] = Choice(seat, page)
    lines = (Text("Each player keeps their own deals"),)
    return Form(Text("Who leaves the table?"), choices, lines=lines, key="substitute")


def _renamed(players: Players, old: Players, correct: Then[Correction]) -> Action:
    return Back() if players == old else correct(NamePlayers(players))


def _from_which_deal(
    pick: _Pick, seat: Seat, others: Players, deals: range, correct: Then[Correction]
) -> Action:
    if pick.name and pick.name in others:
        return Text("{name} cannot sit in two seats", name=pick.name)
    choices: Choices = {
        str(deal): Choice(
            Text("Deal {number}", number=deal + 1), correct(Substitute(seat, pick.name, deal))
        )
        for deal in deals
    }
    title = Text("From which deal does {name} play?", name=pick.name or GUEST)
    return Form(title, choices, key="from_deal")


def _who_sits(
    players: Players, seats: Sequence[Seat], then: Then[Players], from_groups: bool = False
) -> Page:
    """Return the page that asks who sits in the first of `seats`, and then in the others.

    Players who are seated already are not offered for an empty seat.
    """
    title = Text("Who sits {seat}?", seat=COMPASS[seats[0]])
    seated = () if players[seats[0]] else players
    return Page(_names, title, Then(_sit, players, tuple(seats), then), seated, from_groups)


def _sit(pick: _Pick, players: Players, seats: tuple[Seat, ...], then: Then[Players]) -> Action:
    # Somebody who changes seats leaves the old one.
    now = put(tuple("" if each == pick.name else each for each in players), seats[0], pick.name)
    if later := seats[1:]:
        return Replace(_who_sits(now, later, then, from_groups=pick.depth > 1), pick.depth)
    return Replace(Page(seating, now, then, "done"), pick.depth + 1)


def _names(
    table: PublicTable, title: Text, then: Then[_Pick], seated: Players, from_groups: bool = False
) -> Menu:
    """Offer the club's players who are not `seated`, the most recent first and the rest in groups.

    `from_groups` starts the highlight on the groups, because the last name was picked from one.
    """
    roster = tuple(table.config.roster())
    is_short = len(roster) <= LONGEST_LIST
    first = [name for name in (roster if is_short else roster[:LAST]) if name not in seated]
    grouped = [] if is_short else _in_groups(roster[LAST:])
    groups: Choices = {
        f"group:{names[0]}": Choice(label, Page(_group, title, then, names))
        for label, names in zip(_group_labels(grouped), grouped, strict=True)
    }
    choices: Choices = {
        **_picks(first, then, depth=1),
        **groups,
        "name:": Choice(GUEST, then(_Pick("", 1))),
        "add": Choice(DONE, Submit(_typed, then), submits=True),
    }
    return Form(
        title,
        choices,
        {"name": TextField(Text("Or type a name"), suggestions=roster[:MOST_SUGGESTED])},
        key=FormKey.PLAYER,
        focus=next(iter(groups if from_groups and groups else choices)),
    )


def _group(_: PublicTable, title: Text, then: Then[_Pick], names: Players) -> Menu:
    return Form(title, _picks(names, then, depth=2), key="players_of")


def _picks(names: Sequence[str], then: Then[_Pick], depth: int) -> Choices:
    return {
        f"name:{name}": Choice(shortened(name, names), then(_Pick(name, depth))) for name in names
    }


def _typed(given: Submission, then: Then[_Pick]) -> Action:
    """Pick a typed name. It joins the club's list only once its player sits down."""
    name = as_listed(given.values["name"], given.table.config.roster())
    return name if isinstance(name, Text) else then(_Pick(name, 1))


def _in_groups(names: Sequence[str]) -> list[Players]:
    ordered, size = sorted(names, key=pinyin_key), ceil(sqrt(len(names)))
    return [tuple(ordered[start : start + size]) for start in range(0, len(ordered), size)]


def _group_labels(groups: Sequence[Players]) -> list[Joined]:
    """Name each group by its initials, or by its first name where two would read alike."""
    initials, firsts = list(map(_initials, groups)), [names[0] for names in groups]
    if len(set(initials)) == len(groups):
        return initials
    return [Joined((shortened(name, firsts), "→"), " ") for name in firsts]


def _initials(names: Players) -> Joined:
    initials = tuple(dict.fromkeys(name[0].upper() for name in names))
    return Joined(initials if len(initials) < 7 else (initials[0], "…", initials[-1]), " ")
