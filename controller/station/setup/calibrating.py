"""Finding and adjusting the zones in the camera's picture, and noticing when it was knocked."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from controller.rules.seats import SEATS, Seat
from controller.station.camera import CameraScanner
from controller.station.setup.viewfinder import Viewfinder
from controller.station.station import Signal, Station
from controller.store.database import explain
from controller.table.commands import Show
from controller.table.dialogue.dialog import CLOSE, Dialog, Go, Next, Option, Swap
from controller.words.speech import say
from controller.words.text import Text
from display import inputs
from display.scene import Outline, Scene
from vision.calibration import (
    Calibration,
    CalibrationError,
    Caution,
    calibrate,
    calibrate_dealing,
    cautions,
)
from vision.pixels import Picture

# Of the picture's width.
STEP = 0.02
_CAUTIONS: dict[Caution, Text] = {
    "glare": Text("There is glare: move or shade the lamp"),
    "blur": Text("The picture is blurred: focus the camera"),
    "small": Text("The cards are too small: lower the camera"),
    "dark": Text("It is too dark: add light"),
}
_BUMPED = Text("The camera has moved. Put it back, or calibrate it again in Set-up")


class Calibrating(Viewfinder):
    def __init__(
        self, station: Station, scanner: CameraScanner, path: Path | None, dealing: bool = False
    ) -> None:
        """With no `path`, a calibration lasts only as long as the program."""
        super().__init__(station, scanner)
        self._path, self._dealing = path, dealing
        self.key = "calibrate_dealing" if dealing else "calibrate"
        self._draft: Calibration | None = None
        self._adjusting: Seat | None = None
        self._bumped = False

    def setup_options(self) -> Sequence[Option]:
        label = (
            Text("Calibrate the dealing camera") if self._dealing else Text("Calibrate the camera")
        )
        return [Option(self.key, label, self._open)]

    def unfinished(self) -> Dialog | None:
        return self._open() if self._dealing and not self._scanner.calibration else None

    def step(self, now: float) -> None:
        super().step(now)
        if (bumped := self._scanner.bumped and not self._dealing) != self._bumped:
            self._bumped = bumped
            self._station.redraw()

    def decorate(self, scene: Scene) -> Scene:
        return (
            replace(scene, warning=say(_BUMPED, self._station.language)) if self._bumped else scene
        )

    def takes(self, event: Signal | inputs.Input) -> bool:
        """A tap inside a zone chooses it; the next tap moves its middle there."""
        if (
            not (
                isinstance(event, inputs.Point)
                and self.showing(self.key)
                and (draft := self._draft)
            )
            or self._dealing
        ):
            return False
        point = complex(event.x * draft.size[0], event.y * draft.size[1])
        tapped = next((seat for seat in SEATS if draft.zones[seat].holds(point)), self._adjusting)
        if tapped is not None and tapped is self._adjusting:
            shift = point - draft.zones[tapped].centre
            self._draft = draft.moved(tapped, round(shift.real), 0).moved(
                tapped, 0, round(shift.imag)
            )
        self._adjusting = tapped
        self._station.send(Show(Swap(self.screen())))
        return True

    def _open(self) -> Dialog:
        self._draft, self._adjusting, self._remarks = self._scanner.calibration, None, ()
        return self.screen()

    def screen(self) -> Dialog:
        if self._adjusting is not None:
            title, options = (
                Text("Adjust {seat}'s zone", seat=self._adjusting),
                self._adjustments(self._adjusting),
            )
        else:
            title = (
                Text("Hold one card over the dealing camera")
                if self._dealing
                else Text("Lay one card face up before each seat")
            )
            options = self._main_options()
        return Dialog(
            self.key, title, tuple(options), self._lines(), figure=self._figure(self._outlines())
        )

    def _outlines(self) -> tuple[Outline, ...]:
        if not (draft := self._draft) or self._dealing:
            return ()
        width, height = draft.size

        def outline(seat: Seat) -> Outline:
            left, top, right, bottom = draft.zones[seat]
            corners = tuple(
                (x / width, y / height)
                for x, y in ((left, top), (right, top), (right, bottom), (left, bottom))
            )
            return Outline(say(seat, self._station.language), corners, seat is self._adjusting)

        return tuple(map(outline, SEATS))

    def _main_options(self) -> list[Option]:
        find = Option(
            "find", Text("Find the cards"), lambda: self._study(self._measure, self._measured)
        )
        if self._draft is None:
            return [find, CLOSE]
        options = [Option("save", Text("Save"), self._save), find]
        if not self._dealing:
            options += [
                self._change("turn", Text("Turn the seats"), Calibration.turned),
                Option("adjust", Text("Adjust"), lambda: self._adjust(Seat.SOUTH)),
            ]
        return [*options, CLOSE]

    def _change(
        self, key: str, label: object, change: Callable[[Calibration], Calibration]
    ) -> Option:
        def act() -> Next:
            self._draft = self._draft and change(self._draft)
            return Swap(self.screen().at(key))

        return Option(key, label, act)

    def _adjust(self, seat: Seat | None) -> Next:
        self._adjusting = seat
        return Swap(self.screen())

    def _adjustments(self, seat: Seat) -> list[Option]:
        step = round(STEP * (self._draft.size[0] if self._draft else 0))

        def move(sign: str, right: int, down: int) -> Option:
            return self._change(
                sign, sign, lambda draft: draft.moved(seat, right * step, down * step)
            )

        def grow(key: str, label: Text, by: int) -> Option:
            return self._change(key, label, lambda draft: draft.resized(seat, by * step, by * step))

        return [
            Option("next", Text("Next seat"), lambda: self._adjust(seat.next)),
            *(move(*way) for way in (("←", -1, 0), ("→", 1, 0), ("↑", 0, -1), ("↓", 0, 1))),
            grow("smaller", Text("Smaller"), -2),
            grow("larger", Text("Larger"), 2),
            Option("done", Text("Done"), lambda: self._adjust(None)),
        ]

    def _measure(self, picture: Picture) -> tuple[Calibration | None, list[Text]]:
        recogniser = self._scanner.recogniser
        remarks = [_CAUTIONS[caution] for caution in cautions(picture, recogniser)]
        try:
            return (calibrate_dealing if self._dealing else calibrate)(picture, recogniser), remarks
        except CalibrationError as error:
            if error.reason == "count":
                return None, [
                    Text(
                        "Cards wanted: {wanted}. Seen: {seen}", wanted=error.wanted, seen=error.seen
                    ),
                    *remarks,
                ]
            return None, [Text("Lay the cards further apart"), *remarks]

    def _measured(self, future: Future[tuple[Calibration | None, list[Text]]]) -> None:
        found, remarks = future.result()
        self._draft = found or self._draft
        self._remarks = tuple(remarks) or (Text("All is well"),)

    def _save(self) -> Next:
        assert self._draft
        try:
            if self._path:
                self._draft.save(self._path)
        except OSError as error:
            self._remarks = (explain(error),)
            return Swap(self.screen())
        self._scanner.calibrate(self._draft)
        return Go.BACK
