"""The dialogs in which the two games differ."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from controller.rules.cards import Cards
from controller.rules.results import Result
from controller.rules.seats import Team
from controller.table.dialogue.dialog import CANCEL, Dialog, Next, Option, Tile
from controller.table.match import Scored
from controller.table.scorekeeper import Scorekeeper
from controller.words.text import Text


@dataclass(frozen=True, slots=True)
class RuleChoice:
    """A house rule, with the values that the kiosk offers. The settings file takes any."""

    label: Text
    values: Mapping[object, object]
    # Tables disagree on it so often that the new-match screen shows it on its face.
    prominent: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    """A deal's result in words."""

    title: Text
    brief: object
    tiles: tuple[Tile, ...]
    lines: tuple[object, ...] = ()


YES_NO: Mapping[object, object] = {True: Text("Yes"), False: Text("No")}


class GameDialogue(ABC):
    rule_choices: Mapping[str, RuleChoice]
    # Asks, when levels are set, whose deal comes next.
    whose_deal: Text

    def __init__(self, keeper: Scorekeeper) -> None:
        self.keeper = keeper

    @abstractmethod
    def stage_dialog(self) -> Dialog | None:
        """The question that the deal's stage is waiting on, if cards cannot answer it."""

    @abstractmethod
    def menu_options(self) -> list[Option]:
        """The game's own entries, which are the same all through a match."""

    @abstractmethod
    def enter_result(self, known: Result | None, act: Callable[[Result], Next]) -> Dialog:
        """Of the deal in play. `known` is what the table makes of it."""

    @staticmethod
    @abstractmethod
    def mend_result(scored: Scored, act: Callable[[Result], Next]) -> Dialog:
        """Of a finished deal, in any match."""

    @staticmethod
    @abstractmethod
    def outcome(scored: Scored) -> Outcome: ...

    @abstractmethod
    def question(self, results: Sequence[Result]) -> tuple[Text, Sequence[object]]:
        """What to ask that tells these results apart, and the answer that goes with each."""

    @abstractmethod
    def claim(self, team: Team) -> Next:
        """What follows once an opponent agrees that `team` takes the rest."""

    def evidence(self) -> tuple[tuple[object, Cards], ...]:
        """Cards to show with the result, for the players to check."""
        return ()

    def foul_remedies(self) -> list[Option]:
        return []

    def on_pass(self) -> Dialog | None:
        """What 不出 opens before the first lead."""
        return None

    def on_hint(self) -> Dialog | None:
        """What 提示 opens before the first lead."""
        return None

    def claim_dialog(self) -> Dialog:
        def option(team: Team, claims: bool) -> Option:
            label = (
                Text("{team} claim the rest", team=team)
                if claims
                else Text("{team} concede the rest", team=team)
            )
            agree = Option("yes", Text("Agree"), lambda: self.claim(team if claims else team.other))
            asking = Text("{team} must agree", team=team.other)
            ask = Dialog("agree", label, (agree, CANCEL), (asking,), voters=team.other.seats)
            return Option(f"{'claim' if claims else 'concede'}:{team.value}", label, lambda: ask)

        options = tuple(option(team, claims) for claims in (True, False) for team in Team)
        return Dialog("claim", Text("End the deal early"), options)
