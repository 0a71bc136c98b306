"""What a choice on the organiser's forms can carry. Each form's module adds its own commands."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from controller.hall.hall import Hall
from controller.hall.open_event import OpenEvent
from controller.tournament.changes import Change
from controller.tournament.event import Event
from controller.ui.forms import YES, Choice, Form
from controller.words.text import Text

# A form's name, and the numbers of what it is about.
Address = tuple[str, *tuple[int, ...]]


@dataclass(frozen=True, slots=True)
class Tab:
    """One of the organiser's browser tabs: the hall, and the event that the tab shows."""

    hall: Hall
    number: int | None = None
    """None for the newest event."""

    @property
    def opened(self) -> OpenEvent:
        """Raises LookupError or StoreError."""
        return self.hall.open(self.number)

    @property
    def event(self) -> Event:
        return self.opened.event

    def commit(self, *changes: Change) -> Text | None:
        return self.opened.commit(*changes)


class Command(Protocol):
    """A frozen value, whose fields say all that it depends on. A form's stamp is made from them."""

    @property
    def run(self) -> Callable[..., Text | Address | None]:
        """Take the `Tab` and the form's values. Return why not, or the next form, or None."""


OrganiserForm = Form[Command]


@dataclass(frozen=True, slots=True)
class Commit:
    changes: tuple[Change, ...]

    def run(self, tab: Tab) -> Text | None:
        return tab.commit(*self.changes)


@dataclass(frozen=True, slots=True)
class OpenForm:
    address: Address

    def run(self, tab: Tab) -> Address:
        return self.address


def commit(label: object, *changes: Change) -> Choice[Command]:
    """Return a choice that makes these changes, whatever the fields hold."""
    return Choice(label, Commit(changes))


def link(label: object, name: str, *about: int) -> Choice[Command]:
    return Choice(label, OpenForm((name, *about)))


def confirmation(title: object, change: Change, *lines: object) -> OrganiserForm:
    return Form(title, {"yes": commit(YES, change)}, lines=lines)
