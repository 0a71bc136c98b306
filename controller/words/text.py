"""Messages that are built first and translated later, for whoever reads them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, init=False)
class Text:
    """An English template, which is also its gettext id, and the values (`facts`) to put in it."""

    template: str
    facts: tuple[tuple[str, object], ...]

    def __init__(self, template: str, /, **facts: object) -> None:
        object.__setattr__(self, "template", template)
        object.__setattr__(self, "facts", tuple(facts.items()))


@dataclass(frozen=True, slots=True)
class Joined:
    """Several texts or values in a row, such as the parts of a status line."""

    parts: tuple[object, ...]
    between: str = " · "


@dataclass(frozen=True, slots=True)
class Seated:
    """A text whose seats are named after these `players`, whoever sits there now."""

    fact: object
    players: tuple[str, ...]
