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
    topic: str
    text: object
    advice: object = ""
    # What 出牌, 不出 and 提示 do now; empty for nothing.
    keys: tuple[object, object, object] = ("", "", "")


@dataclass(frozen=True, slots=True)
class ShownCards:
    cards: Cards = ()
    caption: object = ""


class GameView(ABC):
    @staticmethod
    @abstractmethod
    def team_note(standing: Standing, team: Team) -> object: ...

    @property
    @abstractmethod
    def playing_team(self) -> Team | None:
        """Whose level this deal is played at."""

    @property
    @abstractmethod
    def winning(self) -> Seat | None: ...

    @property
    def trump(self) -> tuple[object, bool] | None:
        """The trump badge's sign, and whether it is red."""
        return None

    @property
    def points(self) -> tuple[int, int] | None:
        """The attackers' points and their goal."""
        return None

    @abstractmethod
    def title(self, seat: Seat) -> object: ...

    @abstractmethod
    def count(self, seat: Seat) -> object: ...

    @abstractmethod
    def before_play(self, seat: Seat) -> ShownCards:
        """What lies before a seat while no trick does: tribute, a bid, a failed throw."""

    @abstractmethod
    def show(self, play: Play) -> ShownCards: ...

    @abstractmethod
    def guidance(self) -> Guidance: ...

    @abstractmethod
    def what_is_legal(self) -> Text:
        """The hint that names no card of any hand."""
