"""The README's moving picture: `python -m tests.readme_film docs/watch.gif`."""

import math
import sys
import tempfile
from pathlib import Path

import cv2
from PIL import Image

from harness.command import cardtable
from vision.render import tables
from vision.render.fake_camera import unseen_stock
from vision.render.film import Conditions, Film
from vision.render.players import FRAME_SECONDS

RATE, WIDTH = 10, 720
PLAYS = [
    (0, "D3 C4 S5 H6 C7"),
    (1, "S8 D9 CT DJ HQ"),
    (3, "S6 D6 C6 C6"),
    (0, "SK HK DK CK"),
    (2, "HT HJ HQ HK HA"),
]


def shoot(path):
    conditions = Conditions((1920, 1080), 36, tables.wood, fans_at=(0.95, 1.05), plain_deck=True)
    film = Film("readme", unseen_stock(), conditions)

    def script():
        yield from film.room.wait(0.6, 0.6)
        for seat, cards in PLAYS:
            yield from film.habits.play(film.room.players[seat], cards.split())
            yield from film.room.wait(1, 1)

    rate = 1 / FRAME_SECONDS
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, conditions.size)
    for shot in film.shots(script(), 0, math.inf):
        writer.write(shot.frame.picture)
    writer.release()


def main(out):
    with tempfile.TemporaryDirectory() as folder:
        film, drawn = Path(folder, "film.avi"), Path(folder, "drawn.mp4")
        shoot(film)
        print(cardtable("watch", film, "--game", "guandan", "--draw", drawn).stdout)
        capture, frames = cv2.VideoCapture(str(drawn)), []
        while (frame := capture.read()[1]) is not None:
            frames.append(Image.fromarray(frame[..., ::-1]))
    small = [frame.resize((WIDTH, WIDTH * frame.height // frame.width)) for frame in frames[::4]]
    palette = small[-1].quantize(96, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in small)
    first.save(out, save_all=True, append_images=rest, duration=4000 // RATE, loop=0)


if __name__ == "__main__":
    main(*sys.argv[1:])
