"""Card faces, their notation, and multisets of them."""

import unicodedata
from collections.abc import Iterable
from enum import IntEnum, StrEnum


class Suit(StrEnum):
    SPADES = "S"
    HEARTS = "H"
    CLUBS = "C"
    DIAMONDS = "D"


class Rank(IntEnum):
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14
    LITTLE_JOKER = 15
    BIG_JOKER = 16

    @property
    def code(self) -> str:
        return _RANK_CODES[self - Rank.TWO]


_RANK_CODES = (*"23456789TJQKA", "LJ", "BJ")
_RANKS = dict(zip(_RANK_CODES, Rank, strict=True))
LEVELS = tuple(rank for rank in Rank if rank <= Rank.ACE)
JOKERS = (Rank.LITTLE_JOKER, Rank.BIG_JOKER)


class Card(str):
    """A face, such as `SA`. Both packs' copies compare equal, so hands are multisets."""

    rank: Rank
    suit: Suit | None

    def __new__(cls, code: str) -> "Card":
        if code not in _FACES:
            raise ValueError(f"{code[:20]!r} is not a card; write one like SA, HT, BJ or LJ")
        return _FACES[code]

    @staticmethod
    def of(rank: Rank, suit: Suit | None = None) -> "Card":
        return Card(f"{suit or ''}{rank.code}")


def _make_card(rank: Rank, suit: Suit | None) -> Card:
    card = str.__new__(Card, f"{suit or ''}{rank.code}")
    card.rank, card.suit = rank, suit
    return card


Cards = tuple[Card, ...]

FACES: Cards = (
    *(_make_card(rank, suit) for rank in LEVELS for suit in Suit),
    *(_make_card(rank, None) for rank in JOKERS),
)
_FACES: dict[str, Card] = {card: card for card in FACES}
COPIES = 2
PACK = FACES * COPIES
LITTLE_JOKER, BIG_JOKER = Card("LJ"), Card("BJ")

_SPELLINGS = {
    "大王": "BJ",
    "小王": "LJ",
    "10": "T",
    "\N{VARIATION SELECTOR-16}": "",
    **dict.fromkeys(("♠", "黑桃"), "S"),
    **dict.fromkeys(("♥", "红桃", "红心"), "H"),
    **dict.fromkeys(("♣", "梅花", "草花"), "C"),
    **dict.fromkeys(("♦", "方块", "方片"), "D"),
}


def _as_notation(typed: str) -> str:
    text = unicodedata.normalize("NFKC", typed).strip().upper()
    for spelling, code in _SPELLINGS.items():
        text = text.replace(spelling, code)
    return text


def parse_card(typed: str) -> Card:
    """Read a card as a person types it: `SA`, `h10`, `♠A`, `黑桃A`, `大王`."""
    return _FACES.get(typed) or _FACES.get(_as_notation(typed)) or Card(typed)


def parse_cards(typed: str) -> Cards:
    return tuple(parse_card(word) for word in typed.split())


def parse_rank(typed: str) -> Rank:
    rank = _RANKS.get(typed) or _RANKS.get(_as_notation(typed))
    if rank is None:
        raise ValueError(f"{typed[:20]!r} is not a rank; write 2-9, T, J, Q, K or A")
    return rank


def parse_suit(typed: str) -> Suit:
    code = _as_notation(typed)
    if code not in tuple(Suit):
        raise ValueError(f"{typed[:20]!r} is not a suit; write S, H, C or D")
    return Suit(code)


def minus(cards: Iterable[Card], taken: Iterable[Card]) -> Cards:
    """Remove one copy for each card of `taken` that is there."""
    left = list(cards)
    for card in taken:
        if card in left:
            left.remove(card)
    return tuple(left)


def contains(cards: Iterable[Card], part: Iterable[Card]) -> bool:
    return not minus(part, cards)


def same_cards(one: Iterable[Card], other: Iterable[Card]) -> bool:
    return sorted(one) == sorted(other)


def third_copy(cards: Cards) -> Card | None:
    """A face that occurs more often than two packs allow."""
    ordered = sorted(cards)
    return next((a for a, b in zip(ordered, ordered[COPIES:], strict=False) if a is b), None)
