"""Card faces, their text notation, and operations on hands as multisets of faces."""

import unicodedata
from collections.abc import Iterable
from enum import IntEnum, StrEnum


class Suit(StrEnum):
    SPADES = "S"
    HEARTS = "H"
    CLUBS = "C"
    DIAMONDS = "D"


class Rank(IntEnum):
    """A card's rank (点数), in face order. A team's level (级) is also a rank, from 2 to A."""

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
        """The rank in the card notation, such as `7`, `T` or `BJ`."""
        return _RANK_CODES[self - Rank.TWO]


_RANK_CODES = (*"23456789TJQKA", "LJ", "BJ")
_RANKS = dict(zip(_RANK_CODES, Rank, strict=True))
LEVELS = tuple(rank for rank in Rank if rank <= Rank.ACE)
JOKERS = (Rank.LITTLE_JOKER, Rank.BIG_JOKER)


class Card(str):
    """A card's face, such as `SA`.

    There is one object for each face, so `is` compares cards. The two packs' copies of a face are
    the same object, which makes a hand a multiset.
    """

    rank: Rank
    suit: Suit | None

    def __new__(cls, code: str) -> "Card":
        if code not in _FACES:
            raise ValueError(f"{code[:20]!r} is not a card; write one like SA, HT, BJ or LJ")
        return _FACES[code]

    @staticmethod
    def of(rank: Rank, suit: Suit | None = None) -> "Card":
        """Return the face with this rank and suit. A joker (王) has no suit."""
        return Card(f"{suit or ''}{rank.code}")


def _make_card(rank: Rank, suit: Suit | None) -> Card:
    card = str.__new__(Card, f"{suit or ''}{rank.code}")
    card.rank, card.suit = rank, suit
    return card


Cards = tuple[Card, ...]

# The 54 distinct faces.
FACES: Cards = (
    *(_make_card(rank, suit) for rank in LEVELS for suit in Suit),
    *(_make_card(rank, None) for rank in JOKERS),
)
_FACES: dict[str, Card] = {card: card for card in FACES}
COPIES = 2
# The 108 cards that both games are played with: two packs together.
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
    """Turn lower case, full-width letters, suit signs and Chinese names into the notation."""
    text = unicodedata.normalize("NFKC", typed).strip().upper()
    for spelling, code in _SPELLINGS.items():
        text = text.replace(spelling, code)
    return text


def parse_card(typed: str) -> Card:
    """Read a card as a person types it: `SA`, `h10`, `♠A`, `黑桃A`, `大王`."""
    return _FACES.get(typed) or _FACES.get(_as_notation(typed)) or Card(typed)


def parse_cards(typed: str) -> Cards:
    """Read cards that are separated by spaces, such as `SA HT 大王`."""
    return tuple(parse_card(word) for word in typed.split())


def parse_rank(typed: str) -> Rank:
    """Read a rank as a person types it, such as `q` or `10`, or raise ValueError."""
    rank = _RANKS.get(typed) or _RANKS.get(_as_notation(typed))
    if rank is None:
        raise ValueError(f"{typed[:20]!r} is not a rank; write 2-9, T, J, Q, K or A")
    return rank


def parse_suit(typed: str) -> Suit:
    """Read a suit as a person types it, such as `h`, `♥` or `红桃`, or raise ValueError."""
    code = _as_notation(typed)
    if code not in tuple(Suit):
        raise ValueError(f"{typed[:20]!r} is not a suit; write S, H, C or D")
    return Suit(code)


def minus(cards: Iterable[Card], taken: Iterable[Card]) -> Cards:
    """Return `cards` less one copy of each card in `taken`, ignoring any that is not there."""
    left = list(cards)
    for card in taken:
        if card in left:
            left.remove(card)
    return tuple(left)


def contains(cards: Iterable[Card], part: Iterable[Card]) -> bool:
    """Say whether `cards` includes all of `part`, counting copies."""
    return not minus(part, cards)


def same_cards(one: Iterable[Card], other: Iterable[Card]) -> bool:
    """Say whether two collections hold the same cards, in any order."""
    return sorted(one) == sorted(other)


def third_copy(cards: Cards) -> Card | None:
    """Return a face that occurs more often than two packs allow, or None."""
    ordered = sorted(cards)
    return next((a for a, b in zip(ordered, ordered[COPIES:], strict=False) if a is b), None)
