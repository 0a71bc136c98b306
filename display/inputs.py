"""The inputs that the kiosk makes of touches, clicks and keys."""

from dataclasses import dataclass

from display.scene import ButtonName


@dataclass(frozen=True, slots=True)
class PushButton:
    """A press, or a long press, of Play (出牌), Pass (不出) or Hint (提示)."""

    button: ButtonName
    held: bool = False


@dataclass(frozen=True, slots=True)
class Choose:
    """Choose the entry of the open panel that has this key."""

    key: str
    # Move the cursor there, as arrow keys and the pager do, without choosing.
    only_point: bool = False


@dataclass(frozen=True, slots=True)
class PickCard:
    """Raise or lower a card of the private hand."""

    index: int


@dataclass(frozen=True, slots=True)
class Sort:
    """Change how the private hand is sorted (理牌)."""


@dataclass(frozen=True, slots=True)
class Group:
    """Make the raised cards of the private hand a group that stays together, or part them again."""


@dataclass(frozen=True, slots=True)
class SwitchTable:
    """Switch the simulation between its RFID table and its camera table."""


@dataclass(frozen=True, slots=True)
class Typed:
    """A text that was typed into the open panel and ended with Enter."""

    text: str


@dataclass(frozen=True, slots=True)
class Quit:
    """The window was closed, or Ctrl+Q was pressed."""


Input = PushButton | Choose | PickCard | Sort | Group | SwitchTable | Typed | Quit
