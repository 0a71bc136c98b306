"""The organiser's forms for a round: the draw, the clock, results and rulings."""

from controller.hall.forms import Action, Form, choice, flag, link, number
from controller.hall.hall import Hall
from controller.hall.setup_forms import SAVE
from controller.rules.cards import Rank
from controller.rules.games import Game, game_of
from controller.rules.seats import Team, put
from controller.table.notices import NOT_NOW
from controller.tournament import changes, fixtures
from controller.tournament.draws import next_draw
from controller.tournament.rounds import Round
from controller.tournament.sheet import LevelsSet, PlayedDeal, final_sheet, foul_result, sheet_of
from controller.views import event as views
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


def numbered_round(hall: Hall, round_number: int) -> Round:
    """Raises LookupError."""
    return dict(enumerate(hall.event.rounds, 1))[round_number]


def _sides(hall: Hall, place: changes.Place) -> dict[Team, str]:
    return {team: hall.event.names(place.sides[team]) for team in Team}


def _title(played: Round, table: int, *more: Text) -> Joined:
    return Joined((views.round_name(played), Text("Table {number}", number=table), *more))


def draw(hall: Hall, round_number: int) -> Form:
    event = hall.event

    def make() -> Text | None:
        drawn = next_draw(event) if round_number == len(event.rounds) + 1 else NOT_NOW.text
        return drawn if isinstance(drawn, Text) else hall.commit(drawn)

    left_out = event.entrants.keys() - event.playing - event.withdrawn - event.disqualified
    lines = [Text("In the draw: {count}", count=len(event.playing))]
    lines += [
        Text("Not checked in, and left out: {names}", names=event.names(sorted(left_out)))
    ] * bool(left_out)
    return Form(
        Text("Draw round {number}", number=round_number),
        {"yes": Action(Text("Draw"), make)},
        lines=tuple(lines),
    )


def swap(hall: Hall, round_number: int) -> Form:
    event = hall.event
    options = {
        entrant: Joined((meeting.table or views.BYE, event.names((entrant,))))
        for entrant, meeting in numbered_round(hall, round_number).by_entrant.items()
    }
    fields = {
        "one": choice(Text("Move"), options),
        "other": choice(Text("To the place of"), options),
    }
    save = Action(SAVE, lambda one, other: hall.commit(changes.Swap(round_number, one, other)))
    return Form(Text("Swap two"), {"save": save}, fields)


def clock(hall: Hall, round_number: int) -> Form:
    played, minutes = numbered_round(hall, round_number), hall.event.minutes or 0
    gone, running = played.seconds_gone(hall.clock()), played.running_since is not None

    def put_at(elapsed: float, running: bool) -> Text | None:
        return hall.commit(changes.SetClock(round_number, elapsed, running))

    actions = {
        "save": Action(SAVE, lambda left: put_at(60 * (minutes - left), running)),
        "start": Action(Text("Start the clock"), lambda: put_at(gone, True), submits=False),
        "pause": Action(Text("Pause the clock"), lambda: put_at(gone, False), submits=False),
    }
    left = number(Text("Minutes left"), max(round(minutes - gone / 60), 0), needed=True)
    return Form(Text("Set the clock"), actions, {"left": left})


def table(hall: Hall, round_number: int, at: int) -> Form:
    event, played = hall.event, numbered_round(hall, round_number)
    place, sheet = played.place(at), played.tables[at].sheet
    sides, levels = _sides(hall, place), views.level_choices(event)

    def save(one: int, other: int, winner: Team | None) -> Text | None:
        return hall.commit(changes.Score(place, final_sheet((one, other), winner), closes=True))

    is_level = sheet.levels[0] == sheet.levels[1]
    winners: dict[Team | None, object] = {None: Text("A draw"), **dict(sides.items())}
    fields = {
        "one": choice(sides[Team.SOUTH_NORTH], levels, sheet.levels[0]),
        "other": choice(sides[Team.EAST_WEST], levels, sheet.levels[1]),
        "winner": choice(
            Text("On equal levels, the winner"), winners, sheet.winner if is_level else None
        ),
    }
    rulings = {
        "late": Text("Late or absent"),
        "foul": Text("A serious foul"),
        "levels": Text("Set levels"),
    }
    links = {name: link(label, name, round_number, at) for name, label in rulings.items()}
    return Form(
        _title(played, at), {"save": Action(Text("Save the result"), save), **links}, fields
    )


def late(hall: Hall, round_number: int, at: int) -> Form:
    played = numbered_round(hall, round_number)
    place, meeting = played.place(at), played.tables[at]

    def rule(start: Rank | None, **ticked: bool) -> Text | None:
        if not (who := tuple(n for n in meeting.entrants if ticked[f"late{n}"])):
            return Text("Tick whoever is late or absent")
        if start is None:
            return hall.commit(changes.Forfeit(place, who))
        on_time = set(Team).difference(map(meeting.team_of, who))
        if not on_time:
            return Text("Where both sides are late, both start at 2")
        if meeting.sheet.deals:
            return Text("The table has played on since. Set its levels, or mend its result")
        team = on_time.pop()
        ruling = LevelsSet(0, put((Rank.TWO, Rank.TWO), team, start), team.seats[0])
        return hall.commit(changes.RuleLevels(place, ruling))

    fields = {f"late{n}": flag(hall.event.names((n,)), False) for n in meeting.entrants}
    fields["start"] = choice(Text("How late"), _LATENESS, Rank.THREE)
    return Form(_title(played, at, Text("Late or absent")), {"save": Action(SAVE, rule)}, fields)


def foul(hall: Hall, round_number: int, at: int) -> Form:
    event, played = hall.event, numbered_round(hall, round_number)
    place = played.place(at)

    def rule(who: Team) -> Text | None:
        match = fixtures.match_of(event, played, at)
        if not match.deal:
            return NOT_NOW.text
        deal = PlayedDeal(foul_result(match, who), event.is_time_up(played, hall.clock()))
        sheet = None if at in event.devices else sheet_of(fixtures.with_deal(match, deal))
        return hall.commit(changes.CallFoul(place, who, sheet))

    line = _AFTER_A_FOUL[game_of(event.setup.rules)]
    fields = {"who": choice(Text("Who"), _sides(hall, place))}
    return Form(
        _title(played, at, Text("A serious foul")), {"save": Action(SAVE, rule)}, fields, (line,)
    )


def levels(hall: Hall, round_number: int, at: int) -> Form:
    played = numbered_round(hall, round_number)
    place, sheet = played.place(at), played.tables[at].sheet
    sides, ranks = (
        _sides(hall, place),
        {level: level for level in map(Rank, range(2, hall.event.passed))},
    )
    now = [Rank(min(level, max(ranks))) for level in sheet.levels]

    def rule(one: Rank, other: Rank, dealer: Team) -> Text | None:
        return hall.commit(
            changes.RuleLevels(place, LevelsSet(len(sheet.deals), (one, other), dealer.seats[0]))
        )

    fields = {
        "one": choice(sides[Team.SOUTH_NORTH], ranks, now[0]),
        "other": choice(sides[Team.EAST_WEST], ranks, now[1]),
        "dealer": choice(Text("Whose level is played next?"), sides),
    }
    return Form(_title(played, at, Text("Set levels")), {"save": Action(SAVE, rule)}, fields)
