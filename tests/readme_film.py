"""The README's moving picture: `python -m tests.readme_film docs/watch.gif`."""

import sys
import tempfile
from itertools import count
from pathlib import Path

import cv2
from PIL import Image

from tests.cli.test_commands import cardtable
from vision.fakes import Felt

RATE, FRAMES_A_PLAY, WIDTH = 10, 17, 720
PLAYS = [
    (0, "D3 C4 S5 H6 C7"),
    (1, "S8 D9 CT DJ HQ"),
    (3, "S6 D6 C6 C6"),
    (0, "SK HK DK CK"),
    (2, "HT HJ HQ HK HA"),
]


def shoot(path):
    felt, keys, frames = Felt(4), count(), count()
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), RATE, (1920, 1080))
    for seat, cards in [(None, ""), *PLAYS]:
        if cards:
            felt.throw(seat, {next(keys): card for card in cards.split()}, seconds=0.5)
        for _ in range(FRAMES_A_PLAY if cards else 5):
            writer.write(felt.picture(next(frames) / RATE))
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
