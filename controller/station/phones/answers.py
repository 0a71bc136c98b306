"""What the phones are shown, and what comes of their requests."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from controller.rules.seats import SEATS, Seat
from controller.station.phones.seat import PhoneSeat
from controller.station.phones.seating import Seating
from controller.station.phones.wording import PAGE_WORDS
from controller.station.station import Station
from controller.store.fields import CardsField, SeatField, describe
from controller.table.dialogue.dialog import Key
from controller.table.table import Table
from controller.views.sheets import result_picture
from controller.words.speech import say
from controller.words.text import Text
from display.painter import as_png
from display.scene import Panel, Scene
from display.web.messages import LARGEST_PHOTO, SPECTATOR, Json, Request, Views

# Of any other dialog, phones are shown only the title.
_PUBLIC_PANELS = (Key.RESULT, Key.MATCH_OVER, Key.QUESTION, Key.FOUL)


class _Ask(BaseModel):
    do: Literal["sit", "name", "picture", "play", "pass", "hint", "sort", "enter"]
    seat: SeatField = Seat.SOUTH
    name: Annotated[str, Field(max_length=200)] = ""
    cards: Annotated[CardsField, Field(max_length=33)] = ()


class Answers:
    def __init__(
        self,
        station: Station,
        seating: Seating,
        apply: Callable[[str, Seat], Text | None],
        changed: Callable[[bool], None],
    ) -> None:
        """`apply` asks the table for a seat. `changed` is told whether the seating needs saving."""
        self._station, self._table, self._seating = station, station.table, seating
        self._apply, self._changed = apply, changed
        self.seats = {seat: PhoneSeat(station, seating, seat) for seat in SEATS}
        self._picture: tuple[object, bytes] | None = None

    def answer(self, request: Request, connecting: bool, now: float) -> bytes | Json:
        try:
            ask = _Ask.model_validate(request.body)
        except ValueError as error:
            return {"error": describe(error)}
        seat, language = self._seating.seat_of(request.phone), self._station.language
        if ask.do == "picture":
            return self._result_picture()
        if ask.do == "sit":
            refusal = self._apply(request.phone, ask.seat)
        elif ask.do == "name" and (seat is not None or connecting):
            name = self._table.config.add_player(ask.name)
            added = Text("{name} is on the list", name=name)
            return (
                {"said": say(added, language)}
                if isinstance(name, str)
                else {"error": say(name, language)}
            )
        elif seat is None:
            refusal = Text("Take a seat first")
        else:
            refusal = self.seats[seat].act(ask.do, ask.cards, now)
            self._changed(ask.do == "enter")
        return {"error": say(refusal, language)} if refusal else {}

    def _result_picture(self) -> bytes | Json:
        match, language = self._table.match, self._station.language
        if not (match and match.scored):
            return {"error": say(Text("No deal of it was finished"), language)}
        if self._picture is None or self._picture[0] is not match.finished:
            self._picture = match.finished, as_png(result_picture(match, language), (1280, 720))
        return self._picture[1]

    def views(self, connecting: bool, codes: Mapping[str, str]) -> Views:
        language, match = self._station.language, self._table.match
        shared = {
            "scene": _for_phones(self._station.scene()),
            "language": language.value,
            "words": {key: say(text, language) for key, text in PAGE_WORDS.items()},
            "free_seats": [
                (s.value, say(s, language))
                for s in SEATS
                if connecting and s not in self._seating.phones
            ],
            "may_name": connecting,
            "has_picture": bool(match and match.scored and _between_deals(self._table)),
            "largest_photo": LARGEST_PHOTO,
        }
        views: dict[str, Json] = {SPECTATOR: shared}
        views |= {phone: {**shared, "code": code} for phone, code in codes.items()}
        for seat, phone in self._seating.phones.items():
            views[phone] = {
                **shared,
                "seat": seat.value,
                "own": self.seats[seat].view(),
                "may_name": _between_deals(self._table),
            }
        return Views(views, frozenset(self._seating.phones.values()))


def _between_deals(table: Table) -> bool:
    return table.public is None or not table.public.deal.actions


def _for_phones(scene: Scene) -> Json:
    panel = scene.panel
    if panel:
        panel = (
            replace(panel, choices=())
            if panel.key in _PUBLIC_PANELS
            else Panel(panel.key, panel.title, ())
        )
    return asdict(Scene(scene.header, (), scene.places, scene.prompt, panel))
