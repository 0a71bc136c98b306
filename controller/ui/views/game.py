"""What each game contributes to the shared screen. Everything here must be public."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from controller.rules.cards import Cards
from controller.rules.games import Standing
from controller.rules.moves import Play
from controller.rules.seats import Seat, Team
from controller.words.text import Text


@dataclass(frozen=True, slots=True)
class Guidance:
    """The prompt under the table: what to do next, some advice, and the buttons' captions."""

    topic: str
    text: object
    advice: object = ""
    # What 出牌, 不出 and 提示 do now; empty for nothing.
    keys: tuple[object, object, object] = ("", "", "")


@dataclass(frozen=True, slots=True)
class ShownCards:
    """The cards drawn at one seat, with their caption."""

    cards: Cards = ()
    caption: object = ""


class GameView(ABC):
    """The parts of the shared screen that differ between the games, for one public deal."""

    @staticmethod
    @abstractmethod
    def team_note(standing: Standing, team: Team, playing: Team | None) -> object:
        """Return the note under a team's level, such as its attempt at A."""

    @property
    @abstractmethod
    def playing_team(self) -> Team | None:
        """The team whose level this deal is played at."""

    @property
    @abstractmethod
    def winning(self) -> Seat | None:
        """The seat whose play is winning the trick so far."""

    @property
    def trump(self) -> tuple[object, bool] | None:
        """The trump badge's sign, and whether it is red."""
        return None

    @property
    def points(self) -> tuple[int, int] | None:
        """The attackers' points and their goal."""
        return None

    @abstractmethod
    def title(self, seat: Seat) -> object:
        """Return the title beside a seat's name: its place, or "Banker"."""

    @abstractmethod
    def count(self, seat: Seat) -> object:
        """Return how many cards a seat has left, if the rules make that public."""

    @abstractmethod
    def before_play(self, seat: Seat) -> ShownCards:
        """Return what lies at a seat outside a trick: tribute, a bid or a failed throw."""

    @abstractmethod
    def show(self, play: Play) -> ShownCards:
        """Return a play's cards in the order to draw them, with the name of its kind."""

    @abstractmethod
    def guidance(self) -> Guidance:
        """Return what the players should do next."""

    @abstractmethod
    def what_is_legal(self) -> Text:
        """Return a hint that states the rule in force, and names no card of any hand."""
