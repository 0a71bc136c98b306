"""Tells the camera which jokers, 大王 or 小王, the plays of a scored deal turned out to be."""

from pathlib import Path

from controller.rules.moves import Play
from controller.station.devices.camera import CameraScanner
from controller.station.station import Feature, Station
from controller.storage.database import explain
from controller.table import events


class JokerNames(Feature):
    """Corrects the camera's jokers once a deal is scored, when no later card can change its plays.

    What the camera learns is saved at `path`, if that is given.
    """

    def __init__(self, station: Station, scanner: CameraScanner, path: Path | None = None) -> None:
        self._station, self._scanner, self._path = station, scanner, path
        self._saved = scanner.jokers

    def step(self, now: float) -> None:
        if self._path and self._scanner.jokers is not self._saved:
            self._saved = self._scanner.jokers
            try:
                self._saved.save(self._path)
            except OSError as error:
                self._station.warn(explain(error))

    def hear(self, event: events.Event) -> None:
        match = self._station.table.match
        if not (isinstance(event, events.ScoreChanged) and match and match.scored):
            return
        for step in match.scored[-1].deal_log.steps:
            play = step.move
            # Of a mixed play, the record does not say which physical card was which.
            if isinstance(play, Play) and len(set(play.cards)) == 1 and play.cards[0].suit is None:
                self._scanner.correct(step.card_ids, play.cards[0])
