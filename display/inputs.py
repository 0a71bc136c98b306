"""What touch, mouse and keyboard give back."""

from dataclasses import dataclass

from display.scene import ButtonName


@dataclass(frozen=True, slots=True)
class PushButton:
    button: ButtonName
    held: bool = False


@dataclass(frozen=True, slots=True)
class Choose:
    key: str
    # Move the cursor there, as arrow keys and the pager do, without choosing.
    only_point: bool = False


@dataclass(frozen=True, slots=True)
class PickCard:
    """Raise or lower a card of the private hand."""

    index: int


@dataclass(frozen=True, slots=True)
class Sort:
    pass


@dataclass(frozen=True, slots=True)
class SwitchTable:
    """To the simulation's other table."""


@dataclass(frozen=True, slots=True)
class Typed:
    text: str


@dataclass(frozen=True, slots=True)
class Quit:
    pass


Input = PushButton | Choose | PickCard | Sort | SwitchTable | Typed | Quit
