"""The typefaces and artwork that training prints its decks from."""

from functools import cache, lru_cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
import skimage.data

from vision.names import SUITS
from vision.pixels import Picture
from vision.render.art import COURT_SIZE
from vision.render.deck import PrintStock
from vision.render.figures import draw_court
from vision.render.glyphs import cut_sheet, typefaces
from vision.render.pips import draw_pips
from vision.training.strokes import draw_typeface

SHEETS = Path(__file__).parent / "sheets"
PHOTOS = ("astronaut", "brick", "camera", "chelsea", "coffee", "grass", "gravel", "rocket", "text")


@lru_cache(maxsize=1)
def training_stock(seed: int) -> PrintStock:
    """Return the fonts and art of the sheets, with more that is invented from `seed`."""
    rng = Random(seed)
    fonts, signs = typefaces(SHEETS / "type.png"), cut_sheet(SHEETS / "signs.png")
    drawn = [draw_typeface(rng) for _ in fonts]
    pips = [draw_pips(rng) for _ in range(40)]
    pips += [dict(zip(SUITS, cut_sheet(SHEETS / "pips.png"), strict=True))] * 3
    courts = _printed_courts(rng) + [draw_court(rng, rng.sample(signs, 5)) for _ in range(36)]
    return PrintStock(
        fonts + drawn, pips, courts, cut_sheet(SHEETS / "letters.png"), signs, photos()
    )


def _printed_courts(rng: Random) -> list[Picture]:
    """Return the traditional court figures, some mirrored or in other inks."""
    sheet = np.asarray(cv2.imread(str(SHEETS / "courts.jpg")))
    courts = []
    for court in np.hsplit(sheet, sheet.shape[1] // COURT_SIZE[0]) * 3:
        order = rng.choice([[0, 1, 2], [0, 1, 2], rng.sample(range(3), 3)])
        inked = 255 * (court[:, :: rng.choice([1, -1]), order] / 255) ** rng.uniform(1, 2.5)
        courts.append(np.ascontiguousarray(inked, np.uint8))
    return courts


@cache
def photos() -> list[Picture]:
    """Return the public-domain and CC0 pictures in scikit-image's wheel. None shows a card."""
    loaded = (getattr(skimage.data, name)() for name in PHOTOS)
    return [
        cv2.cvtColor(p, cv2.COLOR_RGB2BGR if p.ndim == 3 else cv2.COLOR_GRAY2BGR) for p in loaded
    ]
