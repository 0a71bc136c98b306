"""The organiser's forms for a round: the draw, the clock, results and rulings."""

from dataclasses import dataclass

from controller.hall.commands import Command, OrganiserForm, Tab, link
from controller.rules.cards import Rank
from controller.rules.games import Game, game_of
from controller.rules.seats import Team, put
from controller.table.log import MOST_MINUTES
from controller.table.notices import NOT_NOW
from controller.tournament import changes, fixtures
from controller.tournament.changes import Sides, TableInRound
from controller.tournament.draws import next_draw, rounds_possible, too_late_for_round_robin
from controller.tournament.progress import planned_rounds
from controller.tournament.rounds import DRAW_CHANGED, Meeting, Round
from controller.tournament.setup import Format
from controller.tournament.sheet import (
    LevelsRuling,
    PlayedDeal,
    Sheet,
    final_sheet,
    foul_result,
    sheet_of,
)
from controller.ui.forms import CHANGED, SAVE, Checkbox, Choice, Dropdown, Field, Form, NumberField
from controller.ui.views import event as views
from controller.words.text import Joined, Text

_LATENESS = {
    Rank.THREE: Text("Up to 5 minutes: the others start at 3"),
    Rank.FOUR: Text("Up to 10 minutes: the others start at 4"),
    None: Text("Later, or absent: a forfeit"),
}
_AFTER_A_FOUL = {
    Game.GUANDAN: Text(
        "The deal in play ends as a double win against them, and no tribute follows"
    ),
    Game.SHENGJI: Text("The deal in play ends. The others bank next, and go up three levels"),
}


@dataclass(frozen=True, slots=True)
class DrawRound:
    """Draws the next round, if that is still round `number`."""

    number: int

    def run(self, tab: Tab) -> Text | None:
        if self.number != len(tab.event.rounds) + 1:
            return DRAW_CHANGED
        return drawn if isinstance(drawn := next_draw(tab.event), Text) else tab.commit(drawn)


@dataclass(frozen=True, slots=True)
class SwapTwo:
    """Exchanges two entrants' places in a round's draw."""

    round: int

    def run(self, tab: Tab, one: int, other: int) -> Text | None:
        return tab.commit(changes.Swap(self.round, one, other))


@dataclass(frozen=True, slots=True)
class AdjustClock:
    """Starts or pauses a round's clock, or sets the minutes that are left."""

    round: int
    running: bool | None = None
    """None leaves the clock running or paused, as it is."""

    def run(self, tab: Tab, left: int | None = None) -> Text | None:
        played = numbered_round(tab, self.round)
        gone = played.seconds_gone(tab.hall.clock())
        elapsed = gone if left is None else 60 * ((tab.event.minutes or 0) - left)
        running = played.running_since is not None if self.running is None else self.running
        return tab.commit(changes.SetRoundClock(self.round, elapsed, running))


@dataclass(frozen=True, slots=True)
class SaveResult:
    """Stores a table's final levels. `mends` is the finished match that they replace, if any."""

    place: TableInRound
    mends: Meeting | None

    def run(self, tab: Tab, one: int, other: int, winner: Team | None) -> Text | None:
        sheet = final_sheet((one, other), winner, _sheet(tab, self.place).deals)
        return tab.commit(changes.SetSheet(self.place, sheet, closes=True))


@dataclass(frozen=True, slots=True)
class RuleLateness:
    """Rules on entrants who are late: the other side starts at a higher level, or they forfeit."""

    place: TableInRound

    def run(self, tab: Tab, start: Rank | None, **ticked: bool) -> Text | None:
        sides = self.place.sides
        if not (who := tuple(n for side in sides for n in side if ticked[f"late{n}"])):
            return Text("Tick whoever is late or absent")
        if start is None:
            return tab.commit(changes.Forfeit(self.place, who))
        team = next((each for each in Team if set(who).isdisjoint(sides[each])), None)
        if team is None:
            return Text("Where both sides are late, both start at 2")
        if _sheet(tab, self.place).deals:
            return Text("The table has played on since. Set its levels, or mend its result")
        ruling = LevelsRuling(0, put((Rank.TWO, Rank.TWO), team, start), team.seats[0])
        return tab.commit(changes.RuleLevels(self.place, ruling))


@dataclass(frozen=True, slots=True)
class RuleFoul:
    """Ends a table's deal in play against the side that committed a serious foul."""

    place: TableInRound
    earlier_fouls: int

    def run(self, tab: Tab, who: Team) -> Text | None:
        event, played, at = tab.event, numbered_round(tab, self.place.round), self.place.table
        match = fixtures.match_of(event, played, at)
        if not match.deal:
            return NOT_NOW.text
        deal = PlayedDeal(foul_result(match, who), event.is_time_up(played, tab.hall.clock()))
        sheet = None if at in event.devices else sheet_of(fixtures.with_deal(match, deal))
        return tab.commit(changes.CallFoul(self.place, who, sheet))


@dataclass(frozen=True, slots=True)
class SaveLevels:
    """Sets the levels from which a table plays on."""

    place: TableInRound

    def run(self, tab: Tab, one: Rank, other: Rank, dealer: Team) -> Text | None:
        ruling = LevelsRuling(len(_sheet(tab, self.place).deals), (one, other), dealer.seats[0])
        return tab.commit(changes.RuleLevels(self.place, ruling))


def numbered_round(tab: Tab, round_number: int) -> Round:
    """Return the event's round with this number. Raises LookupError."""
    return dict(enumerate(tab.event.rounds, 1))[round_number]


def draw(tab: Tab, round_number: int) -> OrganiserForm:
    """Ask whether to draw the next round, and say who would be left out."""
    event = tab.event
    absent = event.entrants.keys() - event.playing - event.withdrawn - event.disqualified
    too_late = too_late_for_round_robin(event)
    lines = [Text("In the draw: {count}", count=len(event.playing - too_late))]
    if absent:
        lines.append(
            Text("Not checked in, and left out: {names}", names=event.names(sorted(absent)))
        )
    if too_late:
        names = event.names(sorted(too_late))
        lines.append(Text("A round robin that has begun has no room for {name}", name=names))
    if event.setup.format in (Format.SWISS, Format.ROTATING):
        last = len(event.rounds) + rounds_possible(event)
        if last < planned_rounds(event):
            lines.append(
                Text("Without a repeated meeting, round {number} is the last", number=last)
            )
    return Form(
        Text("Draw round {number}", number=round_number),
        {"yes": Choice(Text("Draw"), DrawRound(round_number))},
        lines=tuple(lines),
    )


def swap(tab: Tab, round_number: int) -> OrganiserForm:
    """Ask which two entrants change places."""
    options = {
        entrant: Joined((meeting.table or views.BYE, tab.event.names((entrant,))))
        for entrant, meeting in numbered_round(tab, round_number).by_entrant.items()
    }
    return Form(
        Text("Swap two"),
        {"save": Choice(SAVE, SwapTwo(round_number), submits=True)},
        {
            "one": Dropdown(Text("Move"), options),
            "other": Dropdown(Text("To the place of"), options),
        },
        if_stale=DRAW_CHANGED,
    )


def clock(tab: Tab, round_number: int) -> OrganiserForm:
    """Return the form that starts, pauses or sets the round's clock."""
    gone = numbered_round(tab, round_number).seconds_gone(tab.hall.clock())
    left = max(round((tab.event.minutes or 0) - gone / 60), 0)
    return Form(
        Text("Set the clock"),
        {
            "save": Choice(SAVE, AdjustClock(round_number), submits=True),
            "start": Choice(Text("Start the clock"), AdjustClock(round_number, True)),
            "pause": Choice(Text("Pause the clock"), AdjustClock(round_number, False)),
        },
        {"left": NumberField(Text("Minutes left"), left, needed=True, limits=(0, MOST_MINUTES))},
    )


def table(tab: Tab, round_number: int, at: int) -> OrganiserForm:
    """Ask for a table's final levels. They start blank if the table has reported nothing."""
    played = numbered_round(tab, round_number)
    meeting, levels = played.tables[at], views.level_choices(tab.event)
    sheet, sides = meeting.sheet, _names(tab, meeting.sides)
    one, other = sheet.levels if sheet.over or sheet.deals else (None, None)
    winners: dict[Team | None, object] = {None: Text("A draw"), **dict(sides.items())}
    rulings = {
        "late": Text("Late or absent"),
        "foul": Text("A serious foul"),
        "levels": Text("Set levels"),
    }
    save = SaveResult(played.place(at), meeting if meeting.done else None)
    return Form(
        _title(played, at),
        {
            "save": Choice(Text("Save the result"), save, submits=True),
            **{name: link(label, name, round_number, at) for name, label in rulings.items()},
        },
        {
            "one": Dropdown(sides[Team.SOUTH_NORTH], levels, one),
            "other": Dropdown(sides[Team.EAST_WEST], levels, other),
            "winner": Dropdown(
                Text("On equal levels, the winner"), winners, sheet.winner if one == other else None
            ),
        },
        if_stale=CHANGED if meeting.done else DRAW_CHANGED,
    )


def late(tab: Tab, round_number: int, at: int) -> OrganiserForm:
    """Ask who is late or absent at a table, and how late."""
    played = numbered_round(tab, round_number)
    fields: dict[str, Field] = {
        f"late{n}": Checkbox(tab.event.names((n,))) for n in played.tables[at].entrants
    }
    fields["start"] = Dropdown(Text("How late"), _LATENESS, Rank.THREE)
    return _ruling(played, at, Text("Late or absent"), RuleLateness(played.place(at)), fields)


def foul(tab: Tab, round_number: int, at: int) -> OrganiserForm:
    """Ask which side at a table committed a serious foul."""
    played = numbered_round(tab, round_number)
    meeting, line = played.tables[at], _AFTER_A_FOUL[game_of(tab.event.setup.rules)]
    command = RuleFoul(played.place(at), len(meeting.fouls))
    who = Dropdown(Text("Who"), _names(tab, meeting.sides))
    return _ruling(played, at, Text("A serious foul"), command, {"who": who}, line)


def levels(tab: Tab, round_number: int, at: int) -> OrganiserForm:
    """Ask for the levels from which a table plays on, and whose level is played next."""
    played = numbered_round(tab, round_number)
    meeting, ranks = played.tables[at], {n: n for n in map(Rank, range(2, tab.event.passed))}
    sides, now = _names(tab, meeting.sides), [min(n, max(ranks)) for n in meeting.sheet.levels]
    fields: dict[str, Field] = {
        "one": Dropdown(sides[Team.SOUTH_NORTH], ranks, now[0]),
        "other": Dropdown(sides[Team.EAST_WEST], ranks, now[1]),
        "dealer": Dropdown(Text("Whose level is played next?"), sides),
    }
    return _ruling(played, at, Text("Set levels"), SaveLevels(played.place(at)), fields)


def _ruling(
    played: Round, at: int, title: Text, command: Command, fields: dict[str, Field], *lines: Text
) -> OrganiserForm:
    choices = {"save": Choice(SAVE, command, submits=True)}
    return Form(_title(played, at, title), choices, fields, lines, if_stale=DRAW_CHANGED)


def _sheet(tab: Tab, place: TableInRound) -> Sheet:
    return numbered_round(tab, place.round).tables[place.table].sheet


def _names(tab: Tab, sides: Sides) -> dict[Team, str]:
    return {team: tab.event.names(sides[team]) for team in Team}


def _title(played: Round, table: int, *more: Text) -> Joined:
    return Joined((views.round_name(played), Text("Table {number}", number=table), *more))
