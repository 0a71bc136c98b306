"""The actions that a choice on a table's menus can carry: a command, or a step to another page.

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
    """A function that builds a menu from the table as it is now, each time that it is shown.

    The function returns a notice instead when the page no longer applies.
    """


class FeaturePage(Partial[Any, "Menu | Notice"]):
    """A method of one of the station's features that builds a menu each time that it is shown."""


class Invoke(Partial[Any, "Action | None"]):
    """A call to a method of one of the station's features.

    The action that the method returns is followed. If it returns None, the page stays open.
    """


class Then(Partial[A, "Action"]):
    """What to do with the answer to a reusable question, such as "which seat?".

    It is called with the answer, and returns the action to follow.
    """


class Submission(NamedTuple):
    """The values of a form's fields, with the table as it was when the form was sent."""

    table: PublicTable
    values: Mapping[str, Any]


class Submit(Partial[Submission, "Action"]):
    """A function that turns a `Submission` into the action to follow."""


class Scope(Enum):
    """What a page is about. The page closes by itself when that deal or result is past."""

    DEAL = auto()
    RESULT = auto()


@dataclass(frozen=True, slots=True)
class Open:
    """Opens a page that closes when its scope ends. A page used as an action has no scope."""

    page: "AnyPage"
    scope: Scope


@dataclass(frozen=True, slots=True)
class Replace:
    """Puts a page in place of the top `depth` pages."""

    page: "AnyPage"
    depth: int = 1


@dataclass(frozen=True, slots=True)
class Back:
    """Closes the top `depth` pages."""

    depth: int = 1


@dataclass(frozen=True, slots=True)
class CloseAll:
    """Closes every page that the players have opened.

    A notice, or a command that succeeds, does the same.
    """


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
