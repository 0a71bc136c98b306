"""An invented deck: its typeface, inks and proportions, and the face of any card in it."""

from dataclasses import dataclass, field
from random import Random

import cv2
import numpy as np

from vision.names import JOKERS
from vision.pixels import Picture, Point, grey
from vision.render import art, figures
from vision.render.backs import draw_back, draw_pattern
from vision.render.glyphs import Colour, Typeface, emboldened, side_by_side, solid, stamp
from vision.render.jokers import SHARES, UNSPELLED, JokerIndex, JokerStyle
from vision.render.pips import LAYOUTS, draw_pips, draw_star

BACK, ADVERT = "back", "advert"
"""Names that `Deck.face` takes besides the cards': the back, and an advertising card."""
CARD_MILLIMETRES = 88


@dataclass(frozen=True)
class PrintStock:
    """The typefaces and artwork that a deck chooses from. Only `typefaces` is required."""

    typefaces: list[Typeface]
    pips: list[dict[str, Picture]] = field(default_factory=list)
    courts: list[Picture] = field(default_factory=list)
    letters: list[Picture] = field(default_factory=list)
    signs: list[Picture] = field(default_factory=list)
    photos: list[Picture] = field(default_factory=list)


@dataclass(frozen=True)
class Corner:
    """Where an index is printed, in the face's pixels. Of JOKER, three letters are the index."""

    centre: Point
    width: float
    height: float
    upright: bool
    right_hand: bool


@dataclass(frozen=True)
class PrintedFace:
    """The picture of one card, with the places of its indices."""

    card: str
    pixels: Picture
    corners: tuple[Corner, ...] = ()
    corners_read_as: str | None = None
    """The card that the indices alone would name, if another, as for a 大王 in black letters."""


class Deck:
    """A random design of cards, whose index is `index` pixels tall. Every length is in pixels."""

    def __init__(
        self,
        rng: Random,
        stock: PrintStock,
        index: float,
        plain: bool = False,
        jokers: JokerStyle | None = None,
    ) -> None:
        """Invent a deck. A `plain` deck has a normal index and, by default, an upright JOKER."""
        self.rng, self.stock, self.index = rng, stock, index
        jumbo = not plain and rng.random() < 0.12
        self.height = round(index * (rng.uniform(2.9, 3.8) if jumbo else rng.uniform(3.9, 5.9)))
        if not plain and rng.random() < 0.16:
            self.height = round(index * rng.uniform(5.9, 8))
        self.width = round(self.height * rng.uniform(0.63, 0.73))
        self.mm = self.height / CARD_MILLIMETRES
        self.four_corners = rng.random() < 0.25
        self._giant = not plain and rng.random() < 0.015
        # A souvenir deck has a picture on every card.
        self._pictorial = not plain and rng.random() < 0.04
        if not plain:
            jokers = jokers or rng.choices(list(SHARES), list(SHARES.values()))[0]
        self.inks = _inks(rng)
        self._choose_type()
        self._choose_index()
        self._choose_body()
        letters = rng.choice([self.type, rng.choice(stock.typefaces)])
        self._joker = JokerIndex(rng, jokers or JokerStyle.STACKED, letters, self.column, index)
        self._letters_differ = plain or jokers is JokerStyle.CHINESE or rng.random() < 0.85
        lettered = self._letters_differ and self._joker.style is not JokerStyle.PICTURE
        # Where the corners tell the jokers apart, the pictures need not.
        self.coloured = rng.choices([{"BJ"}, set(JOKERS), set()], [6, 2 * lettered, lettered])[0]
        self._faces: dict[str, PrintedFace] = {}

    def _choose_type(self) -> None:
        rng = self.rng
        self.type = rng.choice(self.stock.typefaces)
        self.boldness = rng.choice([0, 0, 0, 1, 2, 3])
        self.pips = rng.choice(self.stock.pips) if self.stock.pips else draw_pips(rng)
        if spread := rng.choice([0, 0, 0, 3, 6]):
            # Ink spreads, and fills the notches that tell a club from a spade.
            self.pips = {suit: emboldened(pip, spread) for suit, pip in self.pips.items()}
        self.signs = [*self.pips.values(), draw_star(rng.randint(4, 8))]
        self.signs += rng.sample(self.stock.signs, min(6, len(self.stock.signs)))

    def _choose_index(self) -> None:
        rng, index = self.rng, self.index
        rank, gap = index * rng.uniform(0.47, 0.62), index * rng.uniform(0.035, 0.13)
        suit = index - rank - gap
        self.rank_size = complex(rank * rng.uniform(0.44, 0.85), rank)
        self.suit_size = complex(suit * rng.uniform(0.7, 1.02), suit)
        self.ten_width = max(self.rank_size.real, rank * 0.6) * rng.uniform(1, 1.3)
        self.column = max(self.ten_width, self.suit_size.real)
        wide = 1 + 1.5 * rng.random() * (self.height > 5.9 * index)
        self.margin = complex(rng.uniform(0.04, 0.2), rng.uniform(0.1, 0.32)) * index * wide

    def _choose_body(self) -> None:
        rng = self.rng
        edge = self.margin.real + self.column * rng.uniform(0.75, 1.25)
        self.inset = min(edge, 0.33 * self.width)
        pip = min(self.height * rng.uniform(0.15, 0.24), (self.width - 2 * self.inset) * 0.44)
        self.pip_size = complex(pip * rng.uniform(0.78, 0.98), pip)
        across = self.width / 2 - self.inset - self.pip_size.real * rng.uniform(0.42, 0.62)
        self.pip_reach = complex(across, self.height * rng.uniform(0.27, 0.37))
        self.frame_top = round(self.height * rng.uniform(0.06, 0.14))
        self.frame_ink = rng.choice(
            [None, None, art.COURT_INKS[2], art.COURT_INKS[2], self.inks["S"]]
        )
        self._court_pips = rng.random() < 0.8
        self.panel = (rng.uniform(170, 235), 240, 250) if rng.random() < 0.08 else None

    def face(self, card: str) -> PrintedFace:
        """Return a card's face, which is drawn when it is first asked for."""
        if card not in self._faces:
            self._faces[card] = self._print(card)
        return self._faces[card]

    def _print(self, card: str) -> PrintedFace:
        if card == BACK:
            return PrintedFace(card, self._back())
        page = solid((self.height, self.width), art.WHITE)
        if card == ADVERT:
            for y in np.arange(0.1, 0.95, self.rng.uniform(0.07, 0.2)):
                self._words(page, y, self.rng.uniform(0.03, 0.1))
            for _ in range(self.rng.randint(0, 3)):
                at = complex(self.rng.random() * self.width, self.rng.random() * self.height)
                size = complex(self.rng.uniform(0.1, 0.3), self.rng.uniform(0.1, 0.3)) * self.width
                stamp(page, self.rng.choice(self.signs), at, size, self.inks[self.rng.choice("SH")])
            return PrintedFace(card, page)
        if self._giant and card not in JOKERS:
            return PrintedFace(card, self._giant_face(page, card))
        if card in JOKERS:
            self._jester(page, card)
        else:
            self._body(page, card[0], card[1])
        corners: list[Corner] = []
        unmarked = card in JOKERS and self._joker.style is JokerStyle.PICTURE
        for right_hand in () if unmarked else (False, True)[: 1 + self.four_corners]:
            corners += self._print_corners(page, card, right_hand)
        alike = card in JOKERS and not self._letters_differ
        return PrintedFace(card, page, tuple(corners), "LJ" if alike else None)

    def _back(self) -> Picture:
        return draw_back(self.rng, self.signs, self.stock.photos, self.width, self.height)

    def _giant_face(self, page: Picture, card: str) -> Picture:
        """Print the rank and the suit side by side at each end, with no index."""
        size, ink = complex(0.36 * self.width, 0.3 * self.height), self.inks[card[0]]
        rank = side_by_side([self.type[c] for c in card[1].replace("T", "10")], 6)
        for view in (page, page[::-1, ::-1]):
            for x, mask in ((0.26, emboldened(rank, 3)), (0.74, self.pips[card[0]])):
                stamp(view, mask, complex(x * self.width, 0.2 * self.height), size, ink)
        return page

    def _print_corners(self, page: Picture, card: str, right_hand: bool) -> list[Corner]:
        """Print one index and the same one turned half round."""
        strip = solid((self.height, round(2 * self.margin.real + self.column) + 2), art.WHITE)
        draw = self._joker_index if card in JOKERS else self._index
        centre, size = draw(strip, card, strip.shape[1] / 2)
        left = self.width - strip.shape[1] if right_hand else 0
        for view in (page, page[::-1, ::-1]):
            under = view[:, left : left + strip.shape[1]]
            under[:] = np.minimum(under, strip)
        opposite = complex(self.width, self.height) - centre - left
        return [
            Corner(centre + left, size.real, size.imag, True, right_hand),
            Corner(opposite, size.real, size.imag, False, right_hand),
        ]

    def _index(self, strip: Picture, card: str, x: float) -> tuple[Point, Point]:
        """Print a rank and suit on the strip, and return the index's centre and size."""
        suit, rank = card[0], card[1]
        top, ink = complex(x, self.margin.imag), self.inks[suit]
        if rank == "T":
            mask = side_by_side([self.type["1"], self.type["0"]], self.rng.randint(5, 12))
            width = self.ten_width
        else:
            mask = self.type[rank]
            wider = (_aspect(mask) / _aspect(self.type["8"])) ** 0.6
            width = min(self.rank_size.real * wider, self.column * 1.05)
        size = complex(width, self.rank_size.imag)
        stamp(strip, emboldened(mask, self.boldness), top + size.imag * 0.5j, size, ink)
        below = top + (self.index - self.suit_size.imag / 2) * 1j
        stamp(strip, self.pips[suit], below, self.suit_size, ink)
        return top + self.index * 0.5j, complex(max(width, self.suit_size.real), self.index)

    def _joker_index(self, strip: Picture, card: str, x: float) -> tuple[Point, Point]:
        room = strip[: round(self.height * (0.5 if self.four_corners else 0.7))]
        card = card if self._letters_differ else "LJ"
        return self._joker.stamp(room, card, complex(x, self.margin.imag), self.inks[card])

    def _body(self, page: Picture, suit: str, rank: str) -> None:
        """Print the middle of a card: its pips, or its figure."""
        middle, rng = complex(self.width, self.height) / 2, self.rng
        pip, ink = self.pips[suit], self.inks[suit]
        if self.panel:
            art.inlay(page, solid((2, 2), self.panel), round(self.inset), self.frame_top)
        if self._pictorial:
            art.inlay(page, self._picture(), round(self.inset), self.frame_top)
        elif rank in "JQK":
            self._court(page, suit)
        elif rank == "A":
            grand = rng.uniform(1.6, 3) if suit == "S" or rng.random() < 0.15 else 1
            stamp(page, pip, middle, self.pip_size * grand, ink)
            if grand > 1:
                self._flourish(page, self.pip_size * grand, ink)
        else:
            for spot in LAYOUTS[rank]:
                at = complex(spot.real * self.pip_reach.real, spot.imag * self.pip_reach.imag)
                mask = pip[::-1].copy() if spot.imag > 0 else pip
                stamp(page, mask, middle + at, self.pip_size, ink)

    def _flourish(self, page: Picture, size: Point, ink: Colour) -> None:
        """Decorate an ace's large pip, and print the maker's name."""
        middle, rng = complex(self.width, self.height) / 2, self.rng
        if rng.random() < 0.5:
            lace = draw_pattern(rng, self.signs, 96, 96, (0, 0, 0), art.WHITE)[..., 0]
            lace = cv2.circle(np.zeros_like(lace), (48, 48), 47, (255,), -1) & lace
            stamp(page, lace, middle, size * rng.uniform(0.6, 1.3), rng.choice([ink, art.WHITE]))
        stamp(page, rng.choice(self.signs), middle, size / 2, art.WHITE)
        for line in range(rng.randint(0, 3)):
            self._words(page, rng.choice([0.14, 0.74]) + 0.07 * line, rng.uniform(0.03, 0.07))

    def _picture(self) -> Picture:
        rng, courts = self.rng, self.stock.courts
        if rng.random() < 0.4:
            robes = rng.choice(courts) if courts and rng.random() < 0.4 else None
            picture = figures.draw_figure(rng, self.signs, robes)
        else:
            picture = art.draw_jester(rng, self.signs, self.stock.photos)
        return figures.engraved(picture, rng) if rng.random() < 0.25 else picture

    def _court(self, page: Picture, suit: str) -> None:
        rng, left, top = self.rng, round(self.inset), self.frame_top
        courts = self.stock.courts
        art.inlay(
            page, rng.choice(courts) if courts else figures.draw_court(rng, self.signs), left, top
        )
        if self.frame_ink:
            far = (self.width - left - 1, self.height - top - 1)
            cv2.rectangle(page, (left, top), far, self.frame_ink, max(1, self.height // 220))
        at = complex(left, top) + self.pip_size * rng.uniform(0.55, 0.7)
        for view in (page, page[::-1, ::-1]) if self._court_pips else ():
            stamp(view, self.pips[suit], at, self.pip_size * 1.3, art.WHITE)
            stamp(view, self.pips[suit], at, self.pip_size, self.inks[suit])

    def _jester(self, page: Picture, card: str) -> None:
        figure = self._picture()
        if card not in self.coloured:
            figure = cv2.cvtColor(grey(figure), cv2.COLOR_GRAY2BGR)
        alone = self._joker.style is JokerStyle.PICTURE
        top = round(self.frame_top * self.rng.choice([1, 1, 2]))
        art.inlay(page, figure, round(self.inset * (0.4 if alone else 1)), top)
        if self.rng.random() < (0.6 if self._joker.style in UNSPELLED else 0.25):
            at = complex(self.width / 2, self.height * self.rng.choice([0.12, 0.86]))
            size = self.width * self.rng.uniform(0.08, 0.16)
            art.write(page, self._joker.word(), at, size, self.inks[self.rng.choice(["S", card])])
        if self.rng.random() < 0.3:
            self._words(page, 0.9, 0.035)

    def _words(self, page: Picture, y: float, size: float) -> None:
        """Print a line of random letters. `y` and `size` are shares of the card's height."""
        own = list(self.type.values())
        glyphs = self.rng.choice([self.stock.letters + own * 8, self.stock.signs or own])
        fitting = max(2, round((self.width - 2 * self.inset) / (size * self.height)))
        line = self.rng.choices(glyphs, k=self.rng.randint(2, fitting))
        at = complex(self.width / 2, y * self.height)
        art.write(page, line, at, size * self.height, self.inks[self.rng.choice("SSH")])


def _aspect(mask: Picture) -> float:
    return float(mask.shape[1] / mask.shape[0])


def _inks(rng: Random) -> dict[str, Colour]:
    """Return a random ink for each suit and each joker."""
    dark, pale = rng.uniform(5, 55), rng.uniform(60, 125)
    black = tuple(dark + rng.uniform(0, 14) for _ in range(3))
    green = rng.uniform(10, 65)
    red = (max(0, green + rng.uniform(-20, 35)), green, rng.uniform(165, 245))
    little = rng.choices(
        [black, (pale,) * 3, (pale + 50, 60, dark), (dark, pale, dark)], [9, 3, 1, 1]
    )
    big = rng.choices([red, (pale, dark, 200), (dark, pale, 230)], [12, 1, 1])
    return {"S": black, "C": black, "H": red, "D": red, "LJ": little[0], "BJ": big[0]}
