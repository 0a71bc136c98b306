"""What a screen shows, as plain values. All text is already in the players' language."""

from dataclasses import dataclass, field
from typing import Literal

Tone = Literal["plain", "wait", "warn"]
ButtonName = Literal["play", "pass", "hint"]


@dataclass(frozen=True, slots=True)
class CardFace:
    # 2-10, J, Q, K or A with a suit S, H, C or D; or BJ or LJ with none.
    rank: str
    suit: str = ""
    marked: bool = False


Faces = tuple[CardFace, ...]


@dataclass(frozen=True, slots=True)
class Badge:
    label: str
    value: str
    red: bool = False


@dataclass(frozen=True, slots=True)
class TeamScore:
    # The team's name, or those of its two players.
    names: tuple[str, ...]
    level: str
    note: str = ""
    # It is this team's level that is being played.
    playing: bool = False


@dataclass(frozen=True, slots=True)
class Gauge:
    label: str
    value: int
    goal: int


@dataclass(frozen=True, slots=True)
class Header:
    title: str
    subtitle: str = ""
    badges: tuple[Badge, ...] = ()
    gauge: Gauge | None = None
    scores: tuple[TeamScore, ...] = ()
    # There are no cards to show, so the levels take their room.
    huge: bool = False


@dataclass(frozen=True, slots=True)
class SeatArea:
    """One seat's part of the table."""

    name: str
    on_turn: bool = False
    title: str = ""
    count: str = ""
    out: bool = False
    cards: Faces = ()
    caption: str = ""
    winning: bool = False
    # The cards are from a trick that has ended.
    past: bool = False
    # How many cards lie there whose faces may not be shown. They are drawn as backs.
    laid: int = 0
    offline: bool = False
    phone: bool = False


@dataclass(frozen=True, slots=True)
class Prompt:
    text: str = ""
    advice: str = ""
    tone: Tone = "plain"
    # What it is about, and whom it addresses, for programs that stand in for players.
    topic: str = ""
    seats: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class ButtonLegend:
    """One of the three buttons: its name, and what a press and a hold do now."""

    button: ButtonName
    name: str
    does: str
    hold: str = ""


@dataclass(frozen=True, slots=True)
class PanelChoice:
    key: str
    label: str
    value: str = ""
    cards: Faces = ()


@dataclass(frozen=True, slots=True)
class PanelTile:
    label: str
    value: str
    team: int | None = None


@dataclass(frozen=True, slots=True)
class QrCode:
    modules: tuple[tuple[bool, ...], ...]


@dataclass(frozen=True, slots=True)
class Chart:
    """A line for each team over the same steps. Values index `scale`."""

    lines: tuple[tuple[int, ...], ...]
    scale: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Outline:
    label: str
    # Corners as fractions of the picture's width and height. One alone only places the label.
    corners: tuple[tuple[float, float], ...]
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class Picture:
    size: tuple[int, int]
    rgb: bytes = field(repr=False)
    outlines: tuple[Outline, ...] = ()


Figure = QrCode | Chart | Picture


@dataclass(frozen=True, slots=True)
class Panel:
    """A question, menu or result, laid over the table."""

    key: str
    title: str
    choices: tuple[PanelChoice, ...]
    cursor: int = 0
    lines: tuple[str, ...] = ()
    tiles: tuple[PanelTile, ...] = ()
    cards: tuple[tuple[str, Faces], ...] = ()
    grid: tuple[tuple[str, ...], ...] = ()
    figure: Figure | None = None
    takes_text: bool = False
    # Its few choices take all the room, for eyes that are not young.
    large: bool = False


@dataclass(frozen=True, slots=True)
class HeldCards:
    """A private hand. `chosen` counts through the groups from the left."""

    groups: tuple[Faces, ...]
    chosen: frozenset[int] = frozenset()
    sort_label: str = ""
    # Each group stands as a column, from the top down. Otherwise all are in one row.
    in_columns: bool = False


@dataclass(frozen=True, slots=True)
class Scene:
    header: Header
    keys: tuple[ButtonLegend, ...]
    # South, east, north, west; none between deals.
    places: tuple[SeatArea, ...] = ()
    prompt: Prompt = Prompt()
    panel: Panel | None = None
    hand: HeldCards | None = None
    inset: Picture | None = None
    # A standing fault, such as play that is not being saved.
    warning: str = ""
