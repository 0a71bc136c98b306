"""How a table is equipped, and how it likes to play."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from controller.rules.games import PRESETS, Game, Rules, default_preset
from controller.rules.moves import TrackingMode
from controller.rules.seats import Seat
from controller.tracker.fitted import Fitted, shipped


@dataclass(frozen=True, slots=True)
class TableConfig:
    # Picks a first leader or banker; the table has no randomness of its own.
    draw_seat: Callable[[], Seat]
    has_sensors: bool = True
    # A camera sees only what the room sees. A pad reads a card that lies face down as well.
    camera: bool = False
    can_track: bool = True
    dealing_pad: bool = False
    # Not in the simulation, whose bots need the table to follow the cards.
    can_only_score: bool = True
    # Whether 提示 on a shared panel may put a suggestion on the shared screen.
    panel_hints: bool = False
    # 明牌显示: the players keep face-down cards off the pads, so every play may be shown.
    show_cards: bool = False
    # Gives what the tracker weighs its evidence by.
    fitted: Callable[[], Fitted] = shipped
    game: Game = Game.GUANDAN
    mode: TrackingMode = TrackingMode.WATCHED
    house_rules: Mapping[Game, Rules] = field(default_factory=dict)
    # Those who played last come first.
    roster: Callable[[], Sequence[str]] = tuple

    @property
    def modes(self) -> tuple[TrackingMode, ...]:
        possible = {
            TrackingMode.WATCHED: self.has_sensors,
            TrackingMode.TRACKED: self.has_sensors and self.can_track,
            TrackingMode.SCORE_ONLY: self.can_only_score,
        }
        return tuple(filter(possible.get, TrackingMode))

    def usual_rules(self, game: Game) -> Rules:
        return self.house_rules.get(game, PRESETS[game][default_preset(game)])

    def nearest_mode(self, wanted: TrackingMode) -> TrackingMode:
        return wanted if wanted in self.modes else self.modes[0]
