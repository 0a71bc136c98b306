"""Tells the camera which jokers the rules made of what it saw."""

from controller.rules.moves import Play
from controller.station.camera import CameraScanner
from controller.station.station import Feature, Station
from controller.table import events


class JokerNames(Feature):
    """Acts once a deal is scored, when no later card can change its plays."""

    def __init__(self, station: Station, scanner: CameraScanner) -> None:
        self._table, self._scanner = station.table, scanner

    def hear(self, event: events.Event) -> None:
        match = self._table.match
        if not (isinstance(event, events.ScoreChanged) and match and match.scored):
            return
        for step in match.scored[-1].deal_log.steps:
            play = step.move
            # Of a mixed play, the record does not say which physical card was which.
            if isinstance(play, Play) and len(set(play.cards)) == 1 and play.cards[0].suit is None:
                self._scanner.correct(step.marks, play.cards[0])
