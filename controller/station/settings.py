"""Reads, checks and updates `settings.toml`. `settings.example.toml` describes every key."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from enum import StrEnum
from importlib.resources import files
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomlkit
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    IPvAnyAddress,
    ValidationInfo,
    field_validator,
    model_validator,
)
from tomlkit.exceptions import TOMLKitError

from controller.exchange.fields import LARGEST_NUMBER, NOT_A_FLAG, describe, read_rules
from controller.exchange.text_files import read_text
from controller.rules.games import Game, Rules
from controller.rules.moves import TrackingMode
from controller.storage.club_standings import ClubStandings
from controller.storage.safe_writes import write_text
from controller.storage.standings import MatchPoints
from controller.words.translation import Language
from hardware.events import PANEL
from hardware.gpio import PANEL_WIRING, SEAT_WIRING, Wiring
from hardware.uhf_frames import Region
from vision.edges import PictureEdge

VERSION = 2
SEAT_KEYS = ("south", "east", "north", "west")
Pin = Annotated[int, Field(ge=0, le=27, strict=True)]
Zone = Annotated[int, Field(ge=0, le=4, strict=True)]
Size = tuple[Annotated[int, Field(ge=240, le=7680)], Annotated[int, Field(ge=240, le=7680)]]


class Section(BaseModel):
    """A section of the settings file. An unknown key is an error, since it is a typing slip."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_misplaced_flag(cls, value: object, info: ValidationInfo) -> object:
        if (
            isinstance(value, bool)
            and cls.model_fields[str(info.field_name)].annotation is not bool
        ):
            raise ValueError(NOT_A_FLAG)
        return value


class PlaySettings(Section):
    """`[play]`: what a new match offers first, and what the shared screen may show."""

    game: Game = Game.GUANDAN
    mode: TrackingMode = Field(default=TrackingMode.WATCHED, alias="way")
    panel_hints: bool = False
    show_cards: bool = False


class ScreenSettings(Section):
    """`[screen]`: the kiosk's rotation, and its size if it is a window."""

    window: Size | None = None
    rotation: Literal[0, 90, 180, 270] = 0


class Calls(StrEnum):
    """How much the table says aloud."""

    OFF = "off"
    IMPORTANT = "important"
    EVERY = "every"


class VoiceSettings(Section):
    """`[voice]`: the spoken calls."""

    calls: Calls = Calls.IMPORTANT
    volume: Annotated[int, Field(ge=1, le=10)] = 8
    output: Annotated[str, Field(pattern=r"^[\w-]+$")] | None = None


class ButtonSettings(Section):
    """`[buttons]`: the GPIO pins of the buttons, lamps and buzzer."""

    kind: Literal["none", "seats", "panel"] = "none"
    south: tuple[Pin, Pin, Pin] | None = None
    east: tuple[Pin, Pin, Pin] | None = None
    north: tuple[Pin, Pin, Pin] | None = None
    west: tuple[Pin, Pin, Pin] | None = None
    panel: tuple[Pin, Pin, Pin] | None = None
    lamps: tuple[Pin | Literal["none"], ...] = Field(
        default=tuple(SEAT_WIRING.lamps.values()), min_length=4, max_length=4
    )
    buzzer: Pin | Literal["none"] = SEAT_WIRING.buzzer or "none"
    chip: Annotated[int, Field(ge=0, le=LARGEST_NUMBER)] | None = None

    @property
    def wiring(self) -> Wiring | None:
        """The pins in use, with defaults for those not given. None if there are no buttons."""
        if self.kind == "none":
            return None
        if self.kind == "panel":
            buttons = {PANEL: self.panel or PANEL_WIRING.buttons[PANEL]}
        else:
            buttons = {
                n: getattr(self, key) or SEAT_WIRING.buttons[n] for n, key in enumerate(SEAT_KEYS)
            }
        lamps = {seat: pin for seat, pin in enumerate(self.lamps) if pin != "none"}
        return Wiring(buttons, lamps, None if self.buzzer == "none" else self.buzzer)

    @model_validator(mode="after")
    def _check_pins(self) -> Self:
        if wiring := self.wiring:
            used = Counter(
                [
                    *(p for pins in wiring.buttons.values() for p in pins),
                    *wiring.lamps.values(),
                    wiring.buzzer,
                ]
            )
            if twice := [pin for pin, times in used.items() if times > 1]:
                raise ValueError(f"pin {twice[0]} is used twice")
        return self


class ReaderSettings(Section):
    """`[[reader]]`: one RFID pad, or one bridge that has the pads of all four seats."""

    protocol: Literal["feig", "bridge", "m100", "r200"]
    port: Annotated[str, Field(min_length=1)]
    zone: Zone | None = None
    pad: Zone = 0
    baud: Annotated[int, Field(ge=1200, le=4_000_000)] | None = None
    parity: Literal["N", "E", "O"] | None = None
    address: Annotated[int, Field(ge=0, le=255)] = 255
    channel: Annotated[int, Field(ge=1, le=8)] | None = None
    multiplexer: Annotated[int, Field(ge=0, le=255)] = 1
    advanced: bool = False
    dealing_pad: bool = False
    power_dbm: Annotated[float, Field(ge=5, le=30)] | None = None
    weakest_dbm: Annotated[int, Field(ge=-128, le=0)] = -128
    region: Region | None = None

    @property
    def is_uhf(self) -> bool:
        return self.protocol in ("m100", "r200")

    @property
    def zones(self) -> tuple[int, ...]:
        """The zones that it reads: 0 to 3 for the seats, and 4 for a dealing pad."""
        return tuple(range(4 + self.dealing_pad)) if self.zone is None else (self.zone,)

    @property
    def pads(self) -> dict[int, int]:
        """The zone of each of a bridge's pads, by the bridge's own number for that pad."""
        return {zone: zone for zone in self.zones} if self.zone is None else {self.pad: self.zone}

    @model_validator(mode="after")
    def _check_zone(self) -> Self:
        if self.zone is None and self.protocol != "bridge":
            raise ValueError("every reader but a bridge needs a zone")
        if self.pad and (self.zone is None or self.protocol != "bridge"):
            raise ValueError("only a bridge that has a zone takes a pad")
        return self


class CameraSettings(Section):
    """`[camera]`: the camera over the table, and optionally one that sees the dealing."""

    source: Annotated[str, Field(min_length=1)]
    dealing_source: Annotated[str, Field(min_length=1)] | None = None
    size: Size = (1920, 1080)
    south: PictureEdge | None = None
    mains_hz: Literal[50, 60] = 50


_Points = Annotated[
    float,
    Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER, allow_inf_nan=False),
    AfterValidator(lambda points: int(points) if points.is_integer() else points),
]


class StandingsSettings(Section):
    """`[standings]`: the match points (场分) for a win, a draw and a loss, and the seasons."""

    win: _Points = 2
    draw: _Points = 1
    loss: _Points = 0
    season_starts: Annotated[int, Field(ge=1, le=12)] = 1

    @field_validator("win")
    @classmethod
    def _win_is_not_negative(cls, points: float) -> float:
        if points < 0:
            raise ValueError("the points for a win cannot be negative")
        return points


class PhoneSettings(Section):
    """`[phones]`: where the web server for the players' phones listens."""

    port: Annotated[int, Field(ge=1, le=65535)] = 8780
    # As text, or `address = 0` would be read as 0.0.0.0, which listens on every network.
    address: Annotated[IPvAnyAddress, BeforeValidator(str)] | None = None


def _check_address_and_port(text: str) -> str:
    address, _, port = text.partition(":")
    with suppress(ValueError):
        if 1 <= int(port) <= 65535:
            return f"{IPv4Address(address)}:{int(port)}"
    raise ValueError('write an address and a port, such as "192.168.1.20:8781"')


class EventSettings(Section):
    """`[event]`: how the table reaches the hall of an event."""

    # The hall's address and port, for a network on which the table cannot find the hall itself.
    hall: Annotated[str, AfterValidator(_check_address_and_port)] | None = None


class Settings(Section):
    """The whole settings file."""

    version: Literal[2] = 2
    language: Language = Language.CHINESE
    play: PlaySettings = PlaySettings()
    guandan: dict[str, Any] = {}
    shengji: dict[str, Any] = {}
    screen: ScreenSettings = ScreenSettings()
    voice: VoiceSettings = VoiceSettings()
    buttons: ButtonSettings = ButtonSettings()
    reader: tuple[ReaderSettings, ...] = ()
    camera: CameraSettings | None = None
    standings: StandingsSettings = StandingsSettings()
    phones: PhoneSettings = PhoneSettings()
    event: EventSettings = EventSettings()

    def club(self, data: Path) -> ClubStandings:
        """Return the standings of a data folder, scored with these match points."""
        chosen = self.standings
        scoring = MatchPoints(chosen.win, chosen.draw, chosen.loss)
        return ClubStandings(scoring, data, chosen.season_starts)

    @property
    def house_rules(self) -> Mapping[Game, Rules]:
        """Each game's rules: its preset, with the options that the file changes."""
        return {
            game: read_rules(game, getattr(self, game.value), field=game.value) for game in Game
        }

    @property
    def zones(self) -> list[int]:
        """The zones of all the readers."""
        return [zone for reader in self.reader for zone in reader.zones]

    @model_validator(mode="after")
    def _check_across_sections(self) -> Self:
        assert self.house_rules
        for zone, readers in Counter(self.zones).items():
            if readers > 1:
                raise ValueError(f"reader: zone {zone} has {readers} readers")
        if self.reader and (missing := set(range(4)) - set(self.zones)):
            raise ValueError(f"reader: zone {min(missing)} has no reader")
        if self.reader and self.camera:
            raise ValueError("a table has readers or a camera, not both")
        for port in {reader.port for reader in self.reader}:
            _check_shared_port([reader for reader in self.reader if reader.port == port])
        return self


def _check_shared_port(readers: list[ReaderSettings]) -> None:
    """Raise ValueError if these readers cannot share one serial port."""
    port = readers[0].port
    if len(readers) == 1:
        return
    protocol, lines = (
        readers[0].protocol,
        {(r.protocol, r.baud, r.parity, r.advanced) for r in readers},
    )
    if len(lines) > 1 or protocol not in ("feig", "bridge"):
        raise ValueError(
            f"reader: only FEIG readers or a bridge's pads, set alike, can share {port}"
        )
    if protocol == "bridge":
        if max(Counter(pad for reader in readers for pad in reader.pads).values()) > 1:
            raise ValueError(f"reader: each zone on {port} needs its own pad")
        return
    addresses = {reader.address for reader in readers}
    if len({(r.address, r.channel) for r in readers}) < len(readers) or (
        255 in addresses and len(addresses) > 1
    ):
        raise ValueError(f"reader: each reader on {port} needs its own address or channel")


def example() -> str:
    """Return the commented example of the settings file."""
    return files("controller.station").joinpath("settings.example.toml").read_text(encoding="utf-8")


def _parse(path: Path) -> tomlkit.TOMLDocument:
    text = read_text(path) if path.exists() else example()
    try:
        return _upgraded(tomlkit.parse(text))
    except TOMLKitError as error:
        raise ValueError(f"{path}: {error}") from None


def _upgraded(document: tomlkit.TOMLDocument) -> tomlkit.TOMLDocument:
    """Upgrade settings of version 1 in memory. The file changes only when it is next saved."""
    if document.get("version", 1) == 1:
        document["version"] = VERSION
        if isinstance(play := document.get("play"), dict):
            play.pop("auto_commit", None)
    return document


def read_settings(path: Path) -> Settings:
    """Return the settings in a file, or the defaults if there is no such file.

    Raises ValueError, naming the file, the line or key, and the cause.
    """
    document = _parse(path).unwrap()
    try:
        return Settings.model_validate(document)
    except ValueError as error:
        raise ValueError(f"{path}: {describe(error)}") from None


def update_settings(path: Path, changes: Mapping[str, object]) -> None:
    """Change some settings in the file, and keep the rest with its comments.

    Each key of `changes` is a section, or a setting such as `voice.volume`. None removes it.
    """
    document = _parse(path)
    for name, value in changes.items():
        section, _, key = name.rpartition(".")
        within = document.setdefault(section, {}) if section else document
        if value is None:
            within.pop(key, None)
        else:
            within[key] = value
    Settings.model_validate(document.unwrap())
    write_text(path, tomlkit.dumps(document))
