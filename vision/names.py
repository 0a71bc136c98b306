"""The names of cards, such as `SA` and `HT`, and of the jokers `BJ` (大王) and `LJ` (小王)."""

SUITS = "SHDC"
RANKS = "A23456789TJQK"
JOKERS = ("BJ", "LJ")
PACK = (*(suit + rank for suit in SUITS for rank in RANKS), *JOKERS)
"""All 54 names, in the order of every array of chances. The jokers come last."""


def require_card(name: str) -> str:
    """Return `name` if it is a card's, or raise ValueError."""
    if name not in PACK:
        raise ValueError(f"{name!r} is not a card; write one like SA, HT, BJ or LJ")
    return name


def rank_of(name: str) -> str:
    """Return a card's rank, which is the same for both jokers."""
    return "joker" if name in JOKERS else name[1]
