"""Notes which stretches of a recording the table could not follow, and why."""

from dataclasses import dataclass, replace

from controller.station.devices.fault_notices import CAUTIONS
from controller.station.station import CameraHindered, DeviceEvent, Feature, Station
from controller.words.text import Text
from display import inputs

NO_SENSE = Text("The cards that were read make no sense as plays")
NOT_SEEN = Text("Some plays were not seen")


@dataclass(frozen=True, slots=True)
class UnfollowedStretch:
    """A span of a recording, in seconds, that the table could not follow, and the reason."""

    start: float
    end: float
    why: Text

    def in_words(self) -> Text:
        start, end = (f"{int(at // 60)}:{int(at % 60):02}" for at in (self.start, self.end))
        return Text("Not followed from {start} to {end}. {why}", start=start, end=end, why=self.why)


class UnfollowedStretches(Feature):
    """Collects the stretches in which the camera could not read or the tracker was lost."""

    def __init__(self, station: Station) -> None:
        self._table = station.table
        self._found: list[UnfollowedStretch] = []
        self._now = 0.0

    def intercept(self, given: DeviceEvent | inputs.Input) -> bool:
        if isinstance(given, CameraHindered):
            self.note(UnfollowedStretch(given.since, self._now, CAUTIONS[given.cause]))
        return False

    def step(self, now: float) -> None:
        self._now = now
        if (since := self._table.lost_since) is not None:
            self.note(UnfollowedStretch(since, now, NO_SENSE))

    def note(self, stretch: UnfollowedStretch) -> None:
        """Add a stretch, or lengthen an overlapping stretch that has the same reason."""
        for number, old in enumerate(self._found):
            if old.why == stretch.why and stretch.start <= old.end and old.start <= stretch.end:
                self._found[number] = replace(old, end=max(old.end, stretch.end))
                return
        self._found.append(stretch)

    def take_until(self, end: float) -> list[UnfollowedStretch]:
        """Return and forget the stretches that began by `end`, in order."""
        taken = sorted((s for s in self._found if s.start <= end), key=lambda s: s.start)
        self._found = [stretch for stretch in self._found if stretch not in taken]
        return taken
