"""Writes a watched video again, with the plays, their seats and the score drawn on."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from controller.rules.moves import Play
from controller.station.devices.camera import CameraScanner
from controller.station.setup.viewfinder import as_fractions, preview
from controller.station.station import Feature, Station
from display.kiosk.painter import over_picture
from display.scene import Outline, Prompt
from vision.pixels import Box

SIZE, FRAME_RATE = (1280, 880), 10


class AnnotatedVideo(Feature):
    """Writes the video of `watch --draw`. It raises ValueError if the file cannot be opened."""

    def __init__(self, station: Station, scanner: CameraScanner, path: Path) -> None:
        self._station = station
        self._scanner, self._frames = scanner, 0
        self._writer = cv2.VideoWriter(
            str(path.resolve()), cv2.VideoWriter.fourcc(*"mp4v"), FRAME_RATE, SIZE
        )
        if not self._writer.isOpened():
            raise ValueError(f"{path}: cannot write a video there")

    def step(self, now: float) -> None:
        """Write the frames that are due by now."""
        due = int(now * FRAME_RATE + 1e-6) + 1 - self._frames
        # Once the video has ended, the table's clock is run on with no source.
        if due <= 0 or not self._station.sources or not (frame := self._scanner.source.newest(now)):
            return
        scene = self._station.scene()
        if scene.panel:
            scene = replace(scene, prompt=Prompt(scene.panel.title))
        picture = preview(frame.picture, self._outlines(Box.of(frame.picture)), SIZE[0])
        pixels = np.frombuffer(over_picture(scene, picture, SIZE), np.uint8)
        drawn = cv2.cvtColor(pixels.reshape(SIZE[1], SIZE[0], 3), cv2.COLOR_RGB2BGR)
        for _ in range(due):
            self._writer.write(drawn)
        self._frames += due

    def close(self) -> None:
        self._writer.release()

    def _outlines(self, whole: Box) -> tuple[Outline, ...]:
        """Return an outline round each seat's last play to this trick, the latest highlighted."""
        station = self._station
        match, deal = station.table.match, station.table.deal
        if not (match and deal):
            return ()
        card_ids = {id(step.move): step.card_ids for step in match.steps}
        plays = [action for action in deal.trick_on_table if isinstance(action, Play)]
        places = station.scene().places
        found = []
        for seat, play in {play.seat: play for play in plays}.items():
            if corners := self._scanner.corners_of(card_ids.get(id(play), ())):
                points = np.array(as_fractions(corners, whole), np.float32)
                hull = cv2.convexHull(points).reshape(-1, 2).tolist()
                # A seat that has since passed has no cards in its place, and another caption.
                caption = places[seat].caption if places[seat].cards else ""
                label = f"{places[seat].name} {caption}".strip()
                found.append(Outline(label, tuple((x, y) for x, y in hull), play is plays[-1]))
        return tuple(found)
