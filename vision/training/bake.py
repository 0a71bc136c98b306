"""Redraw the committed sheets of glyphs and court art from their npm packages.

Training reads only the sheets. Run this to change the lists below; it needs npm, node,
fonttools and resvg-py:  python -m vision.training.bake
"""

import io
import json
import subprocess
import tarfile
import tempfile
from pathlib import Path

import cv2
import numpy as np
import resvg_py
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from vision.pixels import Picture, resized
from vision.render.art import COURT_SIZE
from vision.render.glyphs import CELL, LETTERS, UNSEEN_SHEET, trimmed
from vision.training.stock import SHEETS

TRAINING_FONTS = """
aleo arimo arvo barlow-condensed besley bitter bree-serif cinzel courier-prime coustard
crete-round cutive domine dosis fjalla-one gelasio hepta-slab josefin-slab jost kameron
league-gothic libre-baskerville libre-bodoni old-standard-tt oswald pt-serif quicksand
roboto-condensed roboto-slab rokkitt sanchez slabo-27px solway stint-ultra-condensed tinos
varela-round zilla-slab
"""
UNSEEN_FONTS = "podkova trocchi glegoo saira-condensed frank-ruhl-libre noticia-text"
OTHER_LETTERS = "BCDFGHILMNPSTUVWXYZabdeghkmnprstuy&®?"
SUIT_SIGNS = "♠♥♦♣"
COURTS = [suit + rank for suit in "SHDC" for rank in "jqk"]

# The courts are published as React components; this stands in for React and prints plain SVG.
AS_SVG = """
const _extends = Object.assign;
const name = k => k == 'xlinkHref' ? 'href' : /^(viewBox|preserve|pattern)/.test(k) ? k
  : k.replace(/[A-Z]/g, c => '-' + c.toLowerCase());
const React = {createElement: (tag, given, ...inside) => `<${tag} ${Object.entries(given || {})
  .map(([k, v]) => `${name(k)}="${v}"`).join(' ')}>${inside.join('')}</${tag}>`};
"""


def fetch(package: str, folder: Path) -> dict[str, bytes]:
    """Download an npm package, and return its files by name."""
    command = ["npm", "pack", "--silent", "--prefer-offline", package]
    archive = subprocess.check_output(command, cwd=folder, text=True).strip()
    with tarfile.open(folder / archive) as tar:
        opened = ((member.name, tar.extractfile(member)) for member in tar)
        return {Path(name).name: file.read() for name, file in opened if file}


def faces(families: str, weights: tuple[int, ...], folder: Path) -> list[bytes]:
    """Return the font files of these families, in the weights that each has."""
    found = []
    for family in families.split():
        files = fetch(f"@fontsource/{family}", folder)
        names = (f"{family}-latin-{weight}-normal.woff" for weight in weights)
        found += [files[name] for name in names if name in files]
    return found


def cells(font: bytes, characters: str) -> list[Picture]:
    """Draw each character at the full height of a cell, and its natural width."""
    face = ImageFont.truetype(io.BytesIO(font), 160)
    drawn = []
    for character in characters:
        page = Image.new("L", (400, 400))
        ImageDraw.Draw(page).text((80, 60), character, font=face, fill=255)
        glyph = trimmed(np.array(page))
        glyph = resized(glyph, min(CELL, CELL * glyph.shape[1] / glyph.shape[0] * 0.8), CELL)
        drawn.append(np.pad(glyph, ((0, 0), (0, CELL - glyph.shape[1]))))
    return drawn


def write_sheet(path: Path, glyphs: list[Picture], across: int) -> None:
    """Write glyphs as a picture in four greys, so many to a row."""
    rows = [
        np.hstack(glyphs[at : at + across]) for at in range(0, len(glyphs) - across + 1, across)
    ]
    four_greys = (np.round(np.vstack(rows) / 85) * 85).astype(np.uint8)
    cv2.imwrite(str(path), four_greys, [cv2.IMWRITE_PNG_COMPRESSION, 9])


def sample(font: bytes, first: int, last: int, count: int) -> str:
    """Return `count` characters that the font has, spread evenly between two code points."""
    codes = [code for code in TTFont(io.BytesIO(font)).getBestCmap() if first <= code <= last]
    return "".join(map(chr, codes[:: len(codes) // count][:count]))


def bake_type(folder: Path) -> None:
    """Redraw the sheets of ranks and of other letters."""
    training = faces(TRAINING_FONTS, (300, 400, 500, 700), folder)
    unseen = faces(UNSEEN_FONTS, (400, 700), folder)
    for path, fonts in ((SHEETS / "type.png", training), (UNSEEN_SHEET, unseen)):
        write_sheet(path, [cell for font in fonts for cell in cells(font, LETTERS)], len(LETTERS))
    letters = [cell for font in training[::11] for cell in cells(font, OTHER_LETTERS)]
    write_sheet(SHEETS / "letters.png", letters, 20)


def bake_signs(folder: Path) -> None:
    """Redraw the sheets of pips, and of Chinese characters and emoji."""

    def font(family: str, subset: str) -> bytes:
        return fetch(f"@fontsource/{family}", folder)[f"{family}-{subset}-400-normal.woff"]

    chinese, emoji = font("zcool-xiaowei", "chinese-simplified"), font("noto-emoji", "emoji")
    signs = cells(chinese, sample(chinese, 0x4E00, 0x9FFF, 100))
    signs += cells(emoji, sample(emoji, 0x1F330, 0x1F4FF, 200))
    write_sheet(SHEETS / "signs.png", signs, 20)
    write_sheet(SHEETS / "pips.png", cells(font("noto-sans-symbols-2", "symbols"), SUIT_SIGNS), 4)


def bake_courts(folder: Path) -> None:
    """Redraw the sheet of court figures."""
    source = fetch("@letele/playing-cards", folder)["index.esm.js"].decode()
    body = [line for line in source.splitlines() if not line.startswith(("import", "export"))]
    calls = ",".join(f"Svg{court.upper()}({{}})" for court in COURTS)
    script = "\n".join([AS_SVG, *body, f"console.log(JSON.stringify([{calls}]))"])
    courts = []
    for svg in json.loads(subprocess.check_output(["node", "-"], input=script, text=True)):
        png = bytes(resvg_py.svg_to_bytes(svg_string=svg, zoom=2, background="white"))
        card = np.array(Image.open(io.BytesIO(png)).convert("RGB"))[..., ::-1]
        courts.append(resized(card[72:-72, 80:-80], *COURT_SIZE))
    cv2.imwrite(str(SHEETS / "courts.jpg"), np.hstack(courts), [cv2.IMWRITE_JPEG_QUALITY, 85])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as downloads:
        for bake in (bake_courts, bake_signs, bake_type):
            bake(Path(downloads))
