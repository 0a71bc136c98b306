"""The commands that choices on the organiser's forms carry. Each forms module adds its own."""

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
        """The event that the tab shows. Raises LookupError or StoreError."""
        return self.hall.open(self.number)

    @property
    def event(self) -> Event:
        return self.opened.event

    def commit(self, *changes: Change) -> Text | None:
        """Store changes to the tab's event. Return why they were refused, or None."""
        return self.opened.commit(*changes)


class Command(Protocol):
    """What a choice on an organiser's form does.

    It is a frozen value with a field for everything that it depends on, even where `run` does not
    read the field. A form's stamp is made from those fields, so a stale form is refused.
    """

    @property
    def run(self) -> Callable[..., Text | Address | None]:
        """A method that takes the `Tab`, and the form's values by name.

        It returns why it refused, or the address of the next form, or None when it is done.
        """


OrganiserForm = Form[Command]


@dataclass(frozen=True, slots=True)
class Commit:
    """Stores fixed changes."""

    changes: tuple[Change, ...]

    def run(self, tab: Tab) -> Text | None:
        return tab.commit(*self.changes)


@dataclass(frozen=True, slots=True)
class OpenForm:
    """Opens another form."""

    address: Address

    def run(self, tab: Tab) -> Address:
        return self.address


def commit(label: object, *changes: Change) -> Choice[Command]:
    """Return a choice that makes these changes, whatever the fields hold."""
    return Choice(label, Commit(changes))


def link(label: object, name: str, *about: int) -> Choice[Command]:
    """Return a choice that opens the form with this name."""
    return Choice(label, OpenForm((name, *about)))


def confirmation(title: object, change: Change, *lines: object) -> OrganiserForm:
    """Return a form whose only choice, Yes, stores the change."""
    return Form(title, {"yes": commit(YES, change)}, lines=lines)
