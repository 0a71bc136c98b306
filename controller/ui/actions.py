"""What a choice on a table's menus can carry: a command, or a step to another page.

All are plain values. None holds the table, so a page can be compared, kept and drawn anywhere.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeAlias, TypeVar

from controller.table.commands import Command
from controller.table.notices import Notice
from controller.table.proposals import ScoreStatement
from controller.table.public_table import PublicTable
from controller.ui.forms import Form
from controller.words.text import Text

A = TypeVar("A")
R = TypeVar("R")
P = ParamSpec("P")


@dataclass(frozen=True, init=False)
class Partial(Generic[A, R]):
    """A function with all its arguments but the first. Unlike a closure, it can be compared."""

    function: Callable[..., R]
    args: tuple[object, ...]
    keywords: Mapping[str, object]

    def __init__(
        self, function: Callable[Concatenate[A, P], R], /, *args: P.args, **keywords: P.kwargs
    ) -> None:
        vars(self).update(function=function, args=args, keywords=keywords)

    def __call__(self, first: A) -> R:
        return self.function(first, *self.args, **self.keywords)

    def __repr__(self) -> str:
        return f"{self.function.__qualname__}{self.args}{self.keywords}"


class Page(Partial[PublicTable, "Menu | Notice"]):
    """A menu that is made anew from the table as it is. It gives a notice where it cannot be."""


class FeaturePage(Partial[Any, "Menu | Notice"]):
    """A page that a method makes, from the state of a part of the station."""


class Invoke(Partial[Any, "Action | None"]):
    """Calls a method of a part of the station. If that returns no action, the page stays open."""


class Then(Partial[A, "Action"]):
    """Makes an action of the answer to a general question, such as a seat or a number."""


class Submission(NamedTuple):
    table: PublicTable
    values: Mapping[str, Any]


class Submit(Partial[Submission, "Action"]):
    """Makes an action of what was filled into a form's fields."""


class Scope(Enum):
    """What a page is about. It closes when that is past."""

    DEAL = auto()
    RESULT = auto()


@dataclass(frozen=True, slots=True)
class Open:
    """Opens a page for as long as its scope lasts. A bare page opens with no scope."""

    page: "AnyPage"
    scope: Scope


@dataclass(frozen=True, slots=True)
class Replace:
    """Puts a page in place of the `depth` pages on top."""

    page: "AnyPage"
    depth: int = 1


@dataclass(frozen=True, slots=True)
class Back:
    depth: int = 1


@dataclass(frozen=True, slots=True)
class CloseAll:
    """Closes every page that the players have opened. So does a notice, or a command done."""


@dataclass(frozen=True, slots=True)
class NextRows:
    """Shows the next rows of a grid that is too long for the kiosk."""


@dataclass(frozen=True, slots=True)
class OnPhone:
    """Opens a screen of the phone's own, such as the one for entering a hand."""

    screen: str
    address: str = ""


Menu: TypeAlias = Form["Action"]
AnyPage: TypeAlias = Menu | Page | FeaturePage
Navigation: TypeAlias = AnyPage | Open | Replace | Back | CloseAll | NextRows | OnPhone
Action: TypeAlias = Navigation | Command | ScoreStatement | Invoke | Submit | Notice | Text
"""A Text says why an answer will not do, and leaves its page open."""
