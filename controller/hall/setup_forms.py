"""The organiser's forms for beginning an event, and for its rules and scoring."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from controller.hall.commands import Command, OrganiserForm, Tab, confirmation, link
from controller.rules.games import PRESETS, Game, Rules, game_of
from controller.tournament.changes import Configure, End
from controller.tournament.setup import (
    SCORING_BY_RULE_BOOK,
    Format,
    RuleBook,
    ScoringRules,
    Setup,
    TieBreak,
)
from controller.ui.forms import (
    SAVE,
    Checkbox,
    Choice,
    Dropdown,
    Field,
    Form,
    NumberField,
    TextField,
)
from controller.ui.rule_choices import DEALS, MINUTES, RULE_CHOICES, rules_name
from controller.ui.views import event as views
from controller.words.names import GAMES
from controller.words.text import Joined, Text

MOST_TIES, USUAL_MINUTES = 6, 60


@dataclass(frozen=True, slots=True)
class BeginEvent:
    """Creates an event."""

    follows: int | None
    """The number of the newest event."""

    def run(self, tab: Tab, **given: Any) -> Text | None:
        return tab.hall.create(Setup(**given))


@dataclass(frozen=True, slots=True)
class SaveSettings:
    """Changes the event's name, game, format and limits."""

    was: Setup

    def run(self, tab: Tab, **given: Any) -> Text | None:
        return tab.commit(Configure(Setup(**given)))


@dataclass(frozen=True, slots=True)
class SaveRules:
    """Changes the event's house rules."""

    was: Setup

    def run(self, tab: Tab, **options: Any) -> Text | None:
        return tab.commit(Configure(replace(self.was, rules=replace(self.was.rules, **options))))


@dataclass(frozen=True, slots=True)
class SaveScoring:
    """Changes the points for each kind of result, and the order of the tie-breaks."""

    was: Setup

    def run(self, tab: Tab, **given: Any) -> Text | None:
        order = [given.pop(f"tie{at + 1}") for at in range(MOST_TIES)]
        chosen = ScoringRules(tuple(dict.fromkeys(filter(None, order))), **given)
        return tab.commit(Configure(replace(self.was, scoring=chosen)))


def _fields(setup: Setup) -> dict[str, Field]:
    offered = [*(rules for game in Game for rules in PRESETS[game].values()), setup.rules]
    rules: Mapping[Rules, object] = {
        r: Joined((GAMES[game_of(r)], rules_name(game_of(r), r))) for r in offered
    }
    scorings: dict[ScoringRules, object] = {
        SCORING_BY_RULE_BOOK[book]: views.RULE_BOOKS[book] for book in RuleBook
    }
    scorings.setdefault(setup.scoring, Text("House rules"))
    return {
        "name": TextField(Text("The event's name"), setup.name),
        "rules": Dropdown(Text("Game"), rules, setup.rules),
        "format": Dropdown(Text("Format"), views.FORMATS, setup.format),
        "scoring": Dropdown(Text("Scoring"), scorings, setup.scoring),
        "rounds": NumberField(Text("Number of rounds"), setup.rounds),
        "finalists": NumberField(Text("Finalists in a knockout"), setup.finalists),
        "minutes": NumberField(MINUTES, setup.minutes),
        "deals": NumberField(DEALS, setup.deals),
        "seeded": Checkbox(Text("Seed by the list's order"), setup.seeded),
        "clubs_apart": Checkbox(Text("Keep a club's pairs apart"), setup.clubs_apart),
        "hints": Checkbox(Text("Allow hints"), setup.hints),
    }


def new_event(tab: Tab) -> OrganiserForm:
    """Return the form for a new event, filled in from the last event's settings."""
    first = Setup("", PRESETS[Game.GUANDAN]["competition"], Format.SWISS, minutes=USUAL_MINUTES)
    newest = tab.hall.newest
    usual = replace(newest.event.setup, name="") if newest else first
    kept = [Text("{name} stays under Events", name=newest.event.setup.name)] if newest else []
    begin = BeginEvent(newest.number if newest else None)
    return Form(
        Text("New event"),
        {"save": Choice(Text("Begin"), begin, submits=True)},
        _fields(usual),
        (*kept,),
    )


def settings(tab: Tab) -> OrganiserForm:
    """Return the form for the event's settings, with links to its rules, scoring and end."""
    choices: dict[str, Choice[Command]] = {
        "save": Choice(SAVE, SaveSettings(tab.event.setup), submits=True),
        "rules": link(Text("More rules"), "rules"),
        "scoring": link(Text("Scoring"), "scoring"),
        "end": link(Text("End the event"), "end"),
        "new": link(Text("New event"), "new"),
    }
    return Form(Text("Settings"), choices, _fields(tab.event.setup))


def rules(tab: Tab) -> OrganiserForm:
    """Return the form for the event's house rules."""
    setup = tab.event.setup
    fields = {
        name: Dropdown(each.label, {now: now, **each.values}, now)
        for name, each in RULE_CHOICES[game_of(setup.rules)].items()
        for now in (getattr(setup.rules, name),)
    }
    return Form(Text("More rules"), {"save": Choice(SAVE, SaveRules(setup), submits=True)}, fields)


def scoring(tab: Tab) -> OrganiserForm:
    """Return the form for the event's points and tie-breaks."""
    setup, now = tab.event.setup, tab.event.setup.scoring
    points = {
        "win": Text("Points for a win"),
        "draw": Text("Points for a draw"),
        "loss": Text("Points for a loss"),
        "absence": Text("Points for absence"),
        "bye": Text("Points for a bye"),
        "bye_levels": Text("Level points for a bye"),
        "forfeit_levels": Text("Level points for a walkover"),
    }
    fields: dict[str, Field] = {
        name: NumberField(label, getattr(now, name), name.endswith("levels"), needed=True)
        for name, label in points.items()
    }
    ties: dict[TieBreak | None, object] = {None: Text("None"), **dict(views.TIES.items())}
    for at, tie in enumerate((*now.tie_breaks, *[None] * MOST_TIES)[:MOST_TIES], 1):
        fields[f"tie{at}"] = Dropdown(Text("Tie-break {number}", number=at), ties, tie)
    return Form(Text("Scoring"), {"save": Choice(SAVE, SaveScoring(setup), submits=True)}, fields)


def end(tab: Tab) -> OrganiserForm:
    """Ask whether to end the event now, and list the results that would be missing."""
    line = Text("No more rounds are drawn, and a table with no result yet does not count")
    ended = replace(tab.event, ended=True)
    return confirmation(Text("End the event"), End(), line, *views.warnings(ended))
