"""A fake overhead camera under the real watcher."""

import itertools

from vision.track.reports import CardsGone, CardsLaid
from vision.track.watcher import OverheadWatcher


class WatchedTable:
    """Shows a fake camera's frames to a watcher. `lying` has the cards reported, by number."""

    def __init__(self, camera, recogniser, calibration=None):
        self.camera, self.watcher = camera, OverheadWatcher(recogniser, calibration)
        self.clock, self.lying = itertools.count(0, 0.2), {}
        self.frames()

    def frames(self, count=8):
        """Show the watcher so many frames, and return its reports."""
        reports = []
        for now in itertools.islice(self.clock, count):
            reports += self.watcher.step(self.camera.newest(now))
        for report in reports:
            if isinstance(report, CardsLaid):
                likely = (seen for seen in report.cards if seen.names and seen.new > 0.5)
                self.lying |= {seen.number: seen.names[0][0] for seen in likely}
            elif isinstance(report, CardsGone):
                self.lying = {n: card for n, card in self.lying.items() if n not in report.numbers}
        return reports

    def new_cards(self):
        """Watch a while, and return the sorted names of the cards that are reported as new."""
        return sorted(seen.names[0][0] for seen in self._seen() if seen.new > 0.5)

    def lay_alone(self, key, card):
        """Clear south's zone, lay one card there some seconds later, and return its report."""
        self.camera.lift(0)
        self.frames(30)
        self.camera.lay(0, {key: card})
        return max(self._seen(), key=lambda seen: seen.new)

    def _seen(self):
        return [seen for fan in self.frames() if isinstance(fan, CardsLaid) for seen in fan.cards]


def alike_but_for_colour(deck, suit="H"):
    """Give both jokers letters in that suit's ink, and only 大王 a coloured figure."""
    deck.inks["LJ"] = deck.inks["BJ"] = deck.inks[suit]
    deck.coloured = set()
    face = deck.face("BJ").pixels
    face[len(face) // 3 : -len(face) // 3, deck.width // 3 : -deck.width // 3, :2] //= 3
