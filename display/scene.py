"""What a screen shows, as plain values. All text is already in the players' language."""

from dataclasses import dataclass, field
from typing import Literal

Tone = Literal["plain", "wait", "warn"]
ButtonName = Literal["play", "pass", "hint"]


@dataclass(frozen=True, slots=True)
class CardFace:
    """A card to draw. A `marked` card is tinted, as wildcards and trumps are."""

    # 2-10, J, Q, K or A with a suit S, H, C or D; or BJ or LJ with none.
    rank: str
    suit: str = ""
    marked: bool = False


Faces = tuple[CardFace, ...]


@dataclass(frozen=True, slots=True)
class Badge:
    """A large labelled value in the header, such as the level (级牌) or the trump suit."""

    label: str
    value: str
    red: bool = False


@dataclass(frozen=True, slots=True)
class TeamScore:
    """One team's names and level in the header."""

    # The team's name, or those of its two players.
    names: tuple[str, ...]
    level: str
    note: str = ""
    # It is this team's level that is being played.
    playing: bool = False


@dataclass(frozen=True, slots=True)
class Gauge:
    """A bar that fills towards a goal, such as the attackers' points in Shengji."""

    label: str
    value: int
    goal: int


@dataclass(frozen=True, slots=True)
class Header:
    """The strip along the top of the screen."""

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
    """The message under the table, with a smaller line of advice."""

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
    """One entry of a panel. It shows its `cards` if it has any, and otherwise its text."""

    key: str
    label: str
    value: str = ""
    cards: Faces = ()


@dataclass(frozen=True, slots=True)
class PanelTile:
    """A large labelled value on a panel, in a team's colour if `team` is given."""

    label: str
    value: str
    team: int | None = None


@dataclass(frozen=True, slots=True)
class QrCode:
    """A QR code as rows of squares, in which True is dark."""

    modules: tuple[tuple[bool, ...], ...]


@dataclass(frozen=True, slots=True)
class Chart:
    """Lines over the same steps. Values index `scale`, or lie between its marks."""

    lines: tuple[tuple[float, ...], ...]
    scale: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Outline:
    """A labelled shape drawn over a picture, such as the edge of a card that was read."""

    label: str
    # Corners as fractions of the picture's width and height. One alone only places the label.
    corners: tuple[tuple[float, float], ...]
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class Picture:
    """An image, such as the camera's view, as RGB bytes."""

    size: tuple[int, int]
    rgb: bytes = field(repr=False)
    outlines: tuple[Outline, ...] = ()


@dataclass(frozen=True, slots=True)
class ReplaySeat:
    """One seat in a replay: what lies before it, and what it holds."""

    area: SeatArea
    hand: Faces
    # How many more cards it holds, which were never seen.
    unknown: int = 0


@dataclass(frozen=True, slots=True)
class ReplayFrame:
    """A moment of a finished deal, with all four hands open."""

    title: str
    remark: str
    badges: tuple[Badge, ...]
    seats: tuple[ReplaySeat, ...]
    # Shengji's kitty, after its label.
    kitty: tuple[str, Faces] | None = None


Figure = QrCode | Chart | Picture | ReplayFrame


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
    # Draw its few choices as large as the room allows, for players with weak eyesight.
    large: bool = False


@dataclass(frozen=True, slots=True)
class HeldCards:
    """A private hand. `chosen` counts through the groups from the left."""

    groups: tuple[Faces, ...]
    chosen: frozenset[int] = frozenset()
    sort_label: str = ""
    group_label: str = ""
    # Each group stands as a column, from the top down. Otherwise all are in one row.
    in_columns: bool = False
    # The card counter (记牌器), as labels with their counts.
    counter: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Scene:
    """Everything on the screen at one moment. An open `panel` covers the seats."""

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
