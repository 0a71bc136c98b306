"""The organiser's forms for beginning an event, and for its rules and scoring."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from controller.hall.forms import Action, Field, Form, choice, flag, link, number, text
from controller.hall.hall import Hall
from controller.rules.games import PRESETS, Game, Rules, game_of
from controller.table.dialogue.games import DIALOGUES
from controller.table.dialogue.new_match import DEALS, MINUTES, rules_name
from controller.tournament.changes import Configure, End
from controller.tournament.setup import SCORINGS, Format, RuleBook, Scoring, Setup, Tie
from controller.views import event as views
from controller.words.names import GAMES
from controller.words.text import Joined, Text

SAVE, MOST_TIES = Text("Save"), 6
USUAL_MINUTES = 60


def _fields(setup: Setup) -> dict[str, Field]:
    offered = [*(rules for game in Game for rules in PRESETS[game].values()), setup.rules]
    rules: Mapping[Rules, object] = {
        r: Joined((GAMES[game_of(r)], rules_name(game_of(r), r))) for r in offered
    }
    scorings: dict[Scoring, object] = {SCORINGS[book]: views.RULE_BOOKS[book] for book in RuleBook}
    scorings.setdefault(setup.scoring, Text("House rules"))
    return {
        "name": text(Text("The event's name"), setup.name),
        "rules": choice(Text("Game"), rules, setup.rules),
        "format": choice(Text("Format"), views.FORMATS, setup.format),
        "scoring": choice(Text("Scoring"), scorings, setup.scoring),
        "rounds": number(Text("Number of rounds"), setup.rounds),
        "finalists": number(Text("Finalists in a knockout"), setup.finalists),
        "minutes": number(MINUTES, setup.minutes),
        "deals": number(DEALS, setup.deals),
        "seeded": flag(Text("Seed by the list's order"), setup.seeded),
        "clubs_apart": flag(Text("Keep a club's pairs apart"), setup.clubs_apart),
        "hints": flag(Text("Allow hints"), setup.hints),
    }


def new_event(hall: Hall) -> Form:
    first = Setup("", PRESETS[Game.GUANDAN]["competition"], Format.SWISS, minutes=USUAL_MINUTES)
    usual = replace(hall.event.setup, name="") if hall.file else first
    start = Action(Text("Begin"), lambda **given: hall.create(Setup(**given)))
    lines = (
        (Text("{name} is kept, but can no longer be changed", name=hall.event.setup.name),)
        if hall.file
        else ()
    )
    return Form(Text("New event"), {"save": start}, _fields(usual), lines)


def settings(hall: Hall) -> Form:
    actions = {
        "save": Action(SAVE, lambda **given: hall.commit(Configure(Setup(**given)))),
        "rules": link(Text("More rules"), "rules"),
        "scoring": link(Text("Scoring"), "scoring"),
        "end": link(Text("End the event"), "end"),
        "new": link(Text("New event"), "new"),
    }
    return Form(Text("Settings"), actions, _fields(hall.event.setup))


def rules(hall: Hall) -> Form:
    setup = hall.event.setup
    fields = {
        name: choice(each.label, {now: now, **each.values}, now)
        for name, each in DIALOGUES[game_of(setup.rules)].rule_choices.items()
        for now in (getattr(setup.rules, name),)
    }

    def save(**options: Any) -> Text | None:
        return hall.commit(Configure(replace(setup, rules=replace(setup.rules, **options))))

    return Form(Text("More rules"), {"save": Action(SAVE, save)}, fields)


def scoring(hall: Hall) -> Form:
    setup, now = hall.event.setup, hall.event.setup.scoring
    points = {
        "win": Text("Points for a win"),
        "draw": Text("Points for a draw"),
        "loss": Text("Points for a loss"),
        "absence": Text("Points for absence"),
        "bye": Text("Points for a bye"),
        "bye_levels": Text("Level points for a bye"),
        "forfeit_levels": Text("Level points for a walkover"),
    }
    fields = {
        name: number(label, getattr(now, name), name.endswith("levels"), needed=True)
        for name, label in points.items()
    }
    ties: dict[Tie | None, object] = {None: Text("None"), **dict(views.TIES.items())}
    for at, tie in enumerate((*now.ties, *[None] * MOST_TIES)[:MOST_TIES], 1):
        fields[f"tie{at}"] = choice(Text("Tie-break {number}", number=at), ties, tie)

    def save(**given: Any) -> Text | None:
        order = [given.pop(f"tie{at + 1}") for at in range(MOST_TIES)]
        chosen = Scoring(tuple(dict.fromkeys(filter(None, order))), **given)
        return hall.commit(Configure(replace(setup, scoring=chosen)))

    return Form(Text("Scoring"), {"save": Action(SAVE, save)}, fields)


def end(hall: Hall) -> Form:
    line = Text("No more rounds are drawn, and a table with no result yet does not count")
    return Form(
        Text("End the event"),
        {"yes": Action(Text("Yes"), lambda: hall.commit(End()))},
        lines=(line,),
    )
