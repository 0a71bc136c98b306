"""How a table is equipped, and how it likes to play."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from controller.rules.games import Game, Rules
from controller.rules.moves import Way
from controller.rules.seats import Seat
from controller.words.text import Text


@dataclass(frozen=True, slots=True)
class TableConfig:
    # Picks a first leader or banker; the table has no randomness of its own.
    draw_seat: Callable[[], Seat]
    has_sensors: bool = True
    # A camera sees only what the room sees. A pad reads a card that lies face down as well.
    camera: bool = False
    can_track: bool = True
    dealing_pad: bool = False
    # Whether 提示 on a shared panel may put a suggestion on the shared screen.
    panel_hints: bool = False
    game: Game = Game.GUANDAN
    way: Way = Way.WATCHED
    house_rules: Mapping[Game, Rules] = field(default_factory=dict)
    roster: Callable[[], Sequence[str]] = tuple
    # Returns the name as kept, or why it was refused.
    add_player: Callable[[str], str | Text] = str.strip

    @property
    def ways(self) -> tuple[Way, ...]:
        possible = {Way.WATCHED: self.has_sensors, Way.TRACKED: self.has_sensors and self.can_track}
        return tuple(way for way in Way if possible.get(way, True))

    def nearest_way(self, wanted: Way) -> Way:
        return wanted if wanted in self.ways else self.ways[0]
