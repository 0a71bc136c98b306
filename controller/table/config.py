"""A table's equipment and preferences."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from controller.rules.games import PRESETS, Game, Rules, default_preset
from controller.rules.moves import TrackingMode
from controller.rules.seats import Seat
from controller.tracker.fitted import Fitted, shipped


@dataclass(frozen=True, slots=True)
class TableConfig:
    """What a table's devices can do, and the game, mode and rules that it offers first."""

    # Picks a first leader or banker; the table has no randomness of its own.
    draw_seat: Callable[[], Seat]
    has_sensors: bool = True
    # A camera sees only what the room sees. A pad reads a card that lies face down as well.
    camera: bool = False
    # Whether the hands can be scanned as they are dealt, which the tracked mode needs.
    can_track: bool = True
    # Whether every card is dealt over one pad or camera, and not scanned at its own seat.
    dealing_pad: bool = False
    # Whether the score-only mode is offered. The simulation's bots cannot play in that mode.
    can_only_score: bool = True
    # Whether Hint (提示) on a shared panel may put a suggestion on the shared screen.
    panel_hints: bool = False
    # 明牌显示: the players keep face-down cards off the pads, so every play may be shown.
    show_cards: bool = False
    # Loads the fitted costs and networks with which the tracker weighs evidence.
    fitted: Callable[[], Fitted] = shipped
    game: Game = Game.GUANDAN
    mode: TrackingMode = TrackingMode.WATCHED
    house_rules: Mapping[Game, Rules] = field(default_factory=dict)
    # Lists the known players' names, the most recent players first.
    roster: Callable[[], Sequence[str]] = tuple

    @property
    def modes(self) -> tuple[TrackingMode, ...]:
        """The tracking modes that this table's equipment allows."""
        possible = {
            TrackingMode.WATCHED: self.has_sensors,
            TrackingMode.TRACKED: self.has_sensors and self.can_track,
            TrackingMode.SCORE_ONLY: self.can_only_score,
        }
        return tuple(filter(possible.get, TrackingMode))

    def usual_rules(self, game: Game) -> Rules:
        """Return this table's house rules for a game, or else the game's default preset."""
        return self.house_rules.get(game, PRESETS[game][default_preset(game)])

    def nearest_mode(self, wanted: TrackingMode) -> TrackingMode:
        """Return `wanted` if the equipment allows it, or else the first mode that is allowed."""
        return wanted if wanted in self.modes else self.modes[0]
