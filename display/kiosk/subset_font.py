"""Rebuilds the bundled font: `python -m display.kiosk.subset_font NotoSansCJK-Bold.ttc`."""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

SIMPLIFIED_CHINESE_FACE = 2
SIGNS = "♠♥♦♣×→←↑↓·–—…‹›✓"


def characters() -> str:
    """Return the characters to keep: GB2312, Latin-1 for names, and a few signs.

    All of GB2312 is needed, since its first level lacks 掼.
    """
    pairs = (bytes((row, cell)) for row in range(0xA1, 0xF8) for cell in range(0xA1, 0xFF))
    latin = "".join(map(chr, (*range(0x20, 0x7F), *range(0xA0, 0x100))))
    return "".join(pair.decode("gb2312", errors="ignore") for pair in pairs) + latin + SIGNS


def main(source: str) -> None:
    """Cut the font in `source` down to those characters, and save it as the bundled font."""
    font = TTFont(source, fontNumber=SIMPLIFIED_CHINESE_FACE)
    subsetter = subset.Subsetter(subset.Options(layout_features=[], name_IDs=["*"], hinting=False))
    subsetter.populate(text=characters())
    subsetter.subset(font)
    font.save(Path(__file__).parent / "fonts" / "NotoSansSC-Bold-subset.otf")


if __name__ == "__main__":
    main(*sys.argv[1:])
