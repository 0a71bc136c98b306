"""The settings file. settings.example.toml describes every key."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, IPvAnyAddress, model_validator
from tomlkit.exceptions import TOMLKitError

from controller.exchange.fields import describe, read_rules
from controller.exchange.text_files import read_text
from controller.rules.games import Game, Rules
from controller.rules.moves import TrackingMode
from controller.storage.club_standings import ClubStandings
from controller.storage.safe_writes import write_text
from controller.storage.standings import MatchPoints
from controller.words.translation import Language
from hardware.gpio import PANEL, PANEL_WIRING, SEAT_WIRING, Wiring
from hardware.uhf_frames import Region
from vision.edges import PictureEdge

VERSION = 2
SEAT_KEYS = ("south", "east", "north", "west")
Pin = Annotated[int, Field(ge=0, le=27, strict=True)]
Zone = Annotated[int, Field(ge=0, le=4, strict=True)]
Size = tuple[Annotated[int, Field(ge=240, le=7680)], Annotated[int, Field(ge=240, le=7680)]]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class PlaySettings(Section):
    game: Game = Game.GUANDAN
    mode: TrackingMode = Field(default=TrackingMode.WATCHED, alias="way")
    panel_hints: bool = False
    show_cards: bool = False


class ScreenSettings(Section):
    window: Size | None = None
    rotation: Literal[0, 90, 180, 270] = 0


class Calls(StrEnum):
    OFF = "off"
    IMPORTANT = "important"
    EVERY = "every"


class VoiceSettings(Section):
    calls: Calls = Calls.IMPORTANT
    volume: Annotated[int, Field(ge=1, le=10)] = 8


class ButtonSettings(Section):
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
    chip: Annotated[int, Field(ge=0)] | None = None

    @property
    def wiring(self) -> Wiring | None:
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
    def _no_pin_twice(self) -> Self:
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
    protocol: Literal["feig", "bridge", "m100", "r200"]
    port: Annotated[str, Field(min_length=1)]
    zone: Zone | None = None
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
        return tuple(range(4 + self.dealing_pad)) if self.zone is None else (self.zone,)

    @model_validator(mode="after")
    def _has_its_zone(self) -> Self:
        if (self.zone is None) != (self.protocol == "bridge"):
            raise ValueError("a bridge takes no zone, and every other reader needs one")
        return self


class CameraSettings(Section):
    source: Annotated[str, Field(min_length=1)]
    dealing_source: Annotated[str, Field(min_length=1)] | None = None
    size: Size = (1920, 1080)
    south: PictureEdge | None = None
    mains_hz: Literal[50, 60] = 50


Worth = int | Annotated[float, Field(allow_inf_nan=False)]


class StandingsSettings(Section):
    win: Worth = 2
    draw: Worth = 1
    loss: Worth = 0


class PhoneSettings(Section):
    port: Annotated[int, Field(ge=1, le=65535)] = 8780
    address: IPvAnyAddress | None = None


class EventSettings(Section):
    # Its address and port, on a network where it cannot be found by name.
    hall: Annotated[str, Field(pattern=r"^\d{1,3}(\.\d{1,3}){3}:\d{1,5}$")] | None = None


class Settings(Section):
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
        return ClubStandings(MatchPoints(**self.standings.model_dump()), data)

    @property
    def house_rules(self) -> Mapping[Game, Rules]:
        return {
            game: read_rules(game, getattr(self, game.value), field=game.value) for game in Game
        }

    @property
    def zones(self) -> list[int]:
        return [zone for reader in self.reader for zone in reader.zones]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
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
    port = readers[0].port
    if len(readers) == 1:
        return
    if (
        len({(r.protocol, r.baud, r.parity, r.advanced) for r in readers}) > 1
        or readers[0].protocol != "feig"
    ):
        raise ValueError(f"reader: only FEIG readers with the same line settings can share {port}")
    addresses = {reader.address for reader in readers}
    if len({(r.address, r.channel) for r in readers}) < len(readers) or (
        255 in addresses and len(addresses) > 1
    ):
        raise ValueError(f"reader: each reader on {port} needs its own address or channel")


def example() -> str:
    return files("controller.station").joinpath("settings.example.toml").read_text(encoding="utf-8")


def _parse(path: Path) -> tomlkit.TOMLDocument:
    text = read_text(path) if path.exists() else example()
    try:
        return _upgraded(tomlkit.parse(text))
    except TOMLKitError as error:
        raise ValueError(f"{path}: {error}") from None


def _upgraded(document: tomlkit.TOMLDocument) -> tomlkit.TOMLDocument:
    """The file itself is brought up to date only when the set-up next writes it."""
    if document.get("version", 1) == 1:
        document["version"] = VERSION
        if isinstance(play := document.get("play"), dict):
            play.pop("auto_commit", None)
    return document


def read_settings(path: Path) -> Settings:
    """A file that is not there gives the defaults."""
    document = _parse(path).unwrap()
    try:
        return Settings.model_validate(document)
    except ValueError as error:
        raise ValueError(f"{path}: {describe(error)}") from None


def update_settings(path: Path, changes: Mapping[str, object]) -> None:
    """Replace sections, or keys such as `voice.volume`, or with None remove them.

    The rest keeps its comments.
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
