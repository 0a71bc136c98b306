"""The four seats, in playing order, and the two teams."""

from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")


class Team(IntEnum):
    SOUTH_NORTH = 0
    EAST_WEST = 1

    @property
    def other(self) -> "Team":
        return TEAMS[1 - self]

    @property
    def seats(self) -> tuple["Seat", ...]:
        return SEATS[self::2]


class Seat(IntEnum):
    SOUTH = 0
    EAST = 1
    NORTH = 2
    WEST = 3

    @property
    def next(self) -> "Seat":
        """The seat that acts after this seat (下家)."""
        return SEATS[(self + 1) % 4]

    @property
    def partner(self) -> "Seat":
        """The seat opposite (对家)."""
        return SEATS[(self + 2) % 4]

    @property
    def team(self) -> Team:
        return TEAMS[self % 2]

    @property
    def others(self) -> tuple["Seat", ...]:
        """The other three seats, in the order that they act after this seat."""
        return SEATS[self + 1 :] + SEATS[:self]


SEATS = tuple(Seat)
TEAMS = tuple(Team)


def put(values: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    """Return a copy of a tuple with the item at `index`, usually a seat or team, replaced."""
    return (*values[:index], value, *values[index + 1 :])
