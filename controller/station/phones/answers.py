"""What the phones are shown, and what comes of their requests."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Annotated, Literal

from pydantic import Field

from controller.rules.games import Game
from controller.rules.seats import SEATS, Seat
from controller.station.phones.records import Records
from controller.station.phones.scoring import Scoring
from controller.station.phones.seat import PhoneSeat
from controller.station.phones.seating import Seating
from controller.station.station import Station
from controller.store.club import Club
from controller.store.fields import CardsField, describe
from controller.table.commands import TypeText
from controller.table.dialogue.dialog import Key
from controller.views.page_words import PAGE_WORDS
from controller.views.result_form import MOVED_ON, Tapped
from controller.views.standings import Ranking
from controller.words.names import COMPASS
from controller.words.text import Joined, Text
from display.scene import Panel, Scene
from display.web.messages import SPECTATOR, Json, Request, Views

# Of any other dialog, phones are shown only the title.
_PUBLIC_PANELS = (Key.RESULT, Key.MATCH_OVER, Key.QUESTION, Key.FOUL)
_NAMING_PANELS = (Key.PHONES, Key.NEW_MATCH, Key.PLAYERS, Key.PLAYER)
_Name = Annotated[str, Field(max_length=200)]
_Place = Annotated[int, Field(ge=0)]
# JSON, a picture, why not, or nothing to say.
_Answer = Json | bytes | Text | None


class _Ask(Tapped):
    do: Literal[
        "sit", "leave", "name", "sheet", "picture", "matches", "standings",
        "play", "pass", "hint", "sort", "enter",
        "form", "start", "result", "undo", "agree", "refuse",
    ]  # fmt: skip
    name: _Name = ""
    cards: CardsField = ()
    # That of the view in which the player tapped.
    stamp: _Name = ""
    match: int | None = None
    game: Game | None = None
    tonight: bool = True
    pairs: bool = False
    players: tuple[_Name, _Name, _Name, _Name] = ("", "", "", "")
    rules: _Place = 0
    deals: _Place | None = None
    minutes: _Place | None = None


class Answers:
    def __init__(
        self,
        station: Station,
        seating: Seating,
        club: Club,
        apply: Callable[[str, Seat], Text | None],
        changed: Callable[[bool], None],
    ) -> None:
        """`apply` asks the table for a seat. `changed` is told whether the seating needs saving."""
        self._station, self._table, self._seating = station, station.table, seating
        self._apply, self._changed = apply, changed
        self.seats = {seat: PhoneSeat(station, seating, seat) for seat in SEATS}
        self.scoring, self.records = Scoring(station, seating), Records(station, club)

    def answer(self, request: Request, now: float) -> bytes | Json:
        try:
            ask = _Ask.model_validate(request.body)
        except ValueError as error:
            return {"error": describe(error)}
        answer = self._for_anyone(ask, request.phone, now)
        return {"error": self._station.words(answer)} if isinstance(answer, Text) else answer or {}

    def _for_anyone(self, ask: _Ask, phone: str, now: float) -> _Answer:
        seat = self._seating.seat_of(phone)
        match ask.do:
            case "sheet":
                return self.records.sheet(ask.match)
            case "picture":
                return self.records.picture(ask.match)
            case "matches":
                return self.records.matches()
            case "standings":
                game = ask.game or self._table.game
                return self.records.standings(Ranking(game, ask.tonight, ask.pairs))
            case "sit":
                return self._apply(phone, ask.seat)
            case "name" if seat is not None or self._is_naming:
                return self._add_name(ask.name)
        return Text("Take a seat first") if seat is None else self._for_seat(ask, seat, now)

    def _for_seat(self, ask: _Ask, seat: Seat, now: float) -> _Answer:
        match ask.do:
            case "leave":
                self._seating.drop(seat)
                self._changed(True)
                return None
            case "form":
                return self.scoring.form()
            case "start":
                return self.scoring.start(seat, ask.players, ask.rules, ask.deals, ask.minutes)
            case "result" | "undo" | "agree" | "refuse" if ask.stamp != self.scoring.stamp:
                return MOVED_ON
            case "result":
                return self.scoring.enter(seat, ask)
            case "undo":
                return self.scoring.undo(seat)
            case "agree" | "refuse":
                return self.scoring.answer(seat, ask.do == "agree")
            case "play" | "pass" if ask.stamp != self.seats[seat].stamp:
                return MOVED_ON
        refusal = self.seats[seat].act(ask.do, ask.cards, now)
        self._changed(bool(ask.cards) or ask.do == "enter")
        return refusal

    @property
    def _is_naming(self) -> bool:
        return self._table.dialog is not None and self._table.dialog.key in _NAMING_PANELS

    def _add_name(self, typed: str) -> _Answer:
        config = self._table.config
        known, name = config.roster(), config.add_player(typed)
        if isinstance(name, Text):
            return name
        if name in known:
            return Text(
                "{name} is on the list already. A namesake needs a mark, as in {name} 2", name=name
            )
        # The name is wanted for the seat that the table is asking about.
        if self._table.dialog and self._table.dialog.key == Key.PLAYER:
            self._station.send(TypeText(name))
        return {"said": self._station.words(Text("{name} is on the list", name=name))}

    def views(self, free: bool, codes: Mapping[str, str]) -> Views:
        """`free` says whether empty seats may be taken. `codes` are for phones that have asked."""
        words, match, phones = self._station.words, self._table.match, self._seating.phones

        def label(seat: Seat) -> str:
            return words(Joined(tuple(dict.fromkeys((words(COMPASS[seat]), words(seat)))), " "))

        shared = {
            "scene": _for_phones(self._station.scene()),
            "language": words.language.value,
            "words": {key: words(text) for key, text in PAGE_WORDS.items()},
            "free_seats": [seat.value for seat in SEATS if free and seat not in phones],
            "seat_names": list(map(label, SEATS)),
            "may_name": self._is_naming,
            "score_only": self.scoring.is_score_only,
            "has_scores": bool(match and match.scored),
            "scores_version": self.records.version,
        }
        views: dict[str, Json] = {SPECTATOR: shared}
        views |= {phone: {**shared, "code": code} for phone, code in codes.items()}
        for seat, phone in phones.items():
            own = {"own": self.seats[seat].view(), "scoring": self.scoring.view(seat)}
            views[phone] = {**shared, **own, "seat": seat.value, "may_name": True}
        return Views(views, frozenset(phones.values()))


def _for_phones(scene: Scene) -> Json:
    # A question about the last deal must not cover a hand that is being played.
    panel = (
        None if scene.panel and scene.panel.key == Key.QUESTION and scene.places else scene.panel
    )
    if panel:
        panel = (
            replace(panel, choices=())
            if panel.key in _PUBLIC_PANELS
            else Panel(panel.key, panel.title, ())
        )
    return asdict(Scene(scene.header, (), scene.places, scene.prompt, panel))
