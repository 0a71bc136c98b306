"""What the phones are shown, and what comes of their requests."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from controller.exchange.fields import CardsField, SeatField, describe
from controller.rules.deal import Stage
from controller.rules.seats import SEATS, Seat
from controller.station.phones.photos import with_photo
from controller.station.phones.scoring import PhoneScoring
from controller.station.phones.seat import PhoneSeat
from controller.station.phones.seating import Seating
from controller.station.scores.pages import PHONE_PICTURE, ScorePages
from controller.station.scores.reviews import COACH, DealNumber, Reviews
from controller.station.station import Station
from controller.storage import database, roster
from controller.table import commands, events
from controller.table.proposals import ScoreStatement
from controller.table.public_table import PublicTable
from controller.ui.actions import (
    Action,
    CloseAll,
    FeaturePage,
    Invoke,
    Menu,
    OnPhone,
    Replace,
    Submission,
    Submit,
)
from controller.ui.forms import Choice, Form, TextField
from controller.ui.menus import prompts
from controller.ui.menus.common import FormKey, confirm_with_care
from controller.ui.menus.entries import MenuGroup, choices_of
from controller.ui.phones import MOVED_ON, FormRequest, Phone, PhoneMenus
from controller.ui.views.page_words import PAGE_WORDS
from controller.ui.views.shared_screen import Overlay, shared_scene
from controller.words.names import COMPASS
from controller.words.text import Joined, Text
from display.scene import Scene
from display.web.messages import SPECTATOR, Json, Request, Views

PHONES = "phones"
MOST_OPEN_MENUS, MOST_PHOTOS = 2000, 8
_NAMING = (PHONES, FormKey.NEW_MATCH, FormKey.PLAYERS, FormKey.PLAYER)
_TAKE_A_SEAT = Text("Take a seat first")
# JSON, a file, why not, or nothing to say.
_Answer = Json | bytes | Text | None


class _PhoneRequest(FormRequest):
    """The body of a phone's request. `do` says what it asks for."""

    do: Literal[
        "form", "menu", "name", "picture", "replay", "sit",
        "play", "pass", "hint", "sort", "kitty", "enter", "photos",
    ]  # fmt: skip
    seat: SeatField = Seat.SOUTH
    match: int = 0
    deal: int = 0
    cards: CardsField = ()
    photos: Annotated[
        tuple[Annotated[CardsField, Field(max_length=54)], ...], Field(max_length=MOST_PHOTOS)
    ] = ()


@dataclass(frozen=True, slots=True)
class _PhoneHost:
    """The table as one phone's menus reach it. Changes to the score go through `PhoneScoring`."""

    station: Station
    responder: "PhoneResponder"
    seat: Seat | None

    @property
    def view(self) -> PublicTable:
        return self.station.view

    @property
    def parts(self) -> list[object]:
        scores = self.responder.scores
        return [self.responder, scores, scores.ratings, scores.reviews.on_phone(self.seat)]

    def send(self, command: commands.Command | ScoreStatement) -> Sequence[events.Event]:
        if self.seat is None:
            return [events.Refused(_TAKE_A_SEAT)]
        if isinstance(command, ScoreStatement):
            return self.responder.scoring.take(self.seat, command)
        if isinstance(command, commands.StartMatch):
            return self.responder.scoring.start(self.seat, command)
        return self.station.send(command)


class PhoneResponder:
    """Answers the phones' requests, and builds the view that each phone may see."""

    def __init__(
        self,
        station: Station,
        seating: Seating,
        scores: ScorePages,
        request_seat: Callable[[str, Seat], Text | None],
        changed: Callable[[bool], None],
    ) -> None:
        """`request_seat` asks for a seat. `changed` is told whether to save the seating."""
        self._station, self._seating, self.scores = station, seating, scores
        self._request_seat, self._changed = request_seat, changed
        self._menus = PhoneMenus(MOST_OPEN_MENUS)
        self.seats = {seat: PhoneSeat(station, seating, seat) for seat in SEATS}
        self.scoring = PhoneScoring(station, seating, scores)

    def answer(self, request: Request, now: float) -> bytes | Json:
        """Carry out a request. Return JSON, with "error" if it was refused, or a file."""
        try:
            ask = _PhoneRequest.model_validate(request.body)
        except ValueError as error:
            return {"error": describe(error)}
        answer = self._for_anyone(ask, request.phone, now)
        return {"error": self._station.words(answer)} if isinstance(answer, Text) else answer or {}

    def views(self, free: bool, codes: Mapping[str, str]) -> Views:
        """Return each phone's view. Only a seated phone's view has a hand, which is its own.

        `free` says whether empty seats may be taken. `codes` has the code for each phone that has
        asked for a seat.
        """
        words, view, phones = self._station.words, self._station.view, self._seating.phones

        def label(seat: Seat) -> str:
            return words(Joined(tuple(dict.fromkeys((words(COMPASS[seat]), words(seat)))), " "))

        shared = {
            "scene": asdict(self._scene()),
            "language": words.language.value,
            "words": {key: words(text) for key, text in PAGE_WORDS.items()},
            "free_seats": [seat.value for seat in SEATS if free and seat not in phones],
            "seat_names": list(map(label, SEATS)),
            "may_name": self._is_naming,
            "score_only": view.deal is not None and view.deal.stage is Stage.SCORING,
            "forms_version": f"{self.scores.version}.{words.language}",
        }
        views: dict[str, Json] = {SPECTATOR: shared}
        views |= {phone: {**shared, "code": code} for phone, code in codes.items()}
        for seat, phone in phones.items():
            own = {"own": self.seats[seat].view(), "form": self._menus.root(self._phone(seat))}
            views[phone] = {**shared, **own, "seat": seat.value}
        return Views(views, frozenset(phones.values()))

    def _for_anyone(self, ask: _PhoneRequest, phone: str, now: float) -> _Answer:
        seat = self._seating.seat_of(phone)
        # A phone that has no seat is not named in its pages, so that all such phones share them.
        known = None if seat is None else phone
        match ask.do:
            case "form":
                return self._menus.answer(self._phone(seat), ask)
            case "menu":
                return self._menus.open(self._phone(seat), FeaturePage(PhoneResponder._menu, known))
            case "name":
                return self._menus.open(
                    self._phone(seat), FeaturePage(PhoneResponder._naming, known)
                )
            case "picture":
                picture = self.scores.picture(ask.match, PHONE_PICTURE)
                return picture or Text("No deal of it was finished")
            case "replay":
                page = self.scores.reviews.page(DealNumber(ask.match, ask.deal))
                return page if isinstance(page, bytes) else page.text
            case "sit":
                return self._request_seat(phone, ask.seat)
        return _TAKE_A_SEAT if seat is None else self._for_seat(ask, self.seats[seat], now)

    def _for_seat(self, ask: _PhoneRequest, seat: PhoneSeat, now: float) -> _Answer:
        if ask.do == "photos":
            return {"cards": with_photo(ask.cards, ask.photos, seat.count)}
        if ask.do in ("play", "pass", "kitty") and ask.stamp != seat.stamp:
            return MOVED_ON
        refusal = seat.act(ask.do, ask.cards, now)
        self._changed(bool(ask.cards) or ask.do == "enter")
        return refusal

    def _phone(self, seat: Seat | None) -> Phone:
        root = None if seat is None else self.scoring.root(seat)
        host = _PhoneHost(self._station, self, seat)
        return Phone(host, self._station.words, root, self.scoring.state)

    def _scene(self) -> Scene:
        """Return the shared screen without the kiosk's menus, but with any result that it shows."""
        view, menus = self._station.view, self._station.menus
        is_result = view.match is not None and (view.announced or not view.public)
        page = prompts.current_prompt(view, tuple) if is_result else None
        form = made if page and isinstance(made := page(view), Form) else None
        notice = view.trouble if menus.can_go_back else menus.notice
        overlay = Overlay(form and replace(form, choices={}, back=None), notice=notice)
        return replace(shared_scene(view, overlay, self._station.words), keys=())

    def _menu(self, phone: str | None) -> Menu:
        seat = None if phone is None else self._seating.seat_of(phone)
        entries = [each for each in self._station.entries() if each.on_phones]
        choices = choices_of([each for each in entries if each.group is MenuGroup.SCORES])
        if seat is None:
            return Form(Text("Menu"), choices, key="menu", lasting=True)
        if latest := self.scores.reviews.latest:
            choices["coach"] = Choice(COACH, FeaturePage(Reviews.coach, latest))
        choices |= choices_of(entries)
        if self.seats[seat].may_enter:
            choices["enter"] = Choice(PAGE_WORDS["enter"], OnPhone("editor"))
        leave, warning = Text("Leave my seat"), Text("Your hand is then gone from this phone")
        leaving = confirm_with_care(
            "leave", Text("Leave your seat?"), leave, Invoke(PhoneResponder._leave, phone), warning
        )
        choices["name"] = Choice(PAGE_WORDS["add"], FeaturePage(PhoneResponder._naming, phone))
        choices["leave"] = Choice(leave, leaving)
        title = Text("You sit {seat}", seat=COMPASS[seat])
        return Form(title, choices, key="menu", lasting=True)

    def _leave(self, phone: str | None) -> Action:
        if (seat := self._seating.seat_of(phone or "")) is not None:
            self._seating.drop(seat)
            self._changed(True)
        return CloseAll()

    @property
    def _is_naming(self) -> bool:
        return any(map(self._station.menus.showing, _NAMING))

    def _naming(self, phone: str | None, added: str = "") -> Menu:
        return Form(
            PAGE_WORDS["add"],
            {"add": Choice(PAGE_WORDS["add"], Submit(_add_typed, phone), submits=True)},
            {"name": TextField(Text("A new player's name"))},
            lines=(Text("{name} is on the list", name=added),) if added else (),
            key="name",
            lasting=True,
        )

    def add_name(self, phone: str | None, typed: str) -> Action:
        """Add a name to the club's list. Unseated phones may while the kiosk asks for names."""
        station, known = self._station, self._station.view.config.roster()
        if not self._is_naming and self._seating.seat_of(phone or "") is None:
            return _TAKE_A_SEAT
        if isinstance(name := roster.as_listed(typed, known), Text):
            return name
        if name in known:
            return Text(
                "{name} is on the list already. A namesake needs a mark, as in {name} 2", name=name
            )
        try:
            roster.add_players(station.store.connection, [name])
        except sqlite3.Error as error:
            return database.explain(error)
        # The name is wanted for the seat that the kiosk is asking about.
        if station.menus.showing(FormKey.PLAYER):
            station.menus.enter_text(name)
        return Replace(FeaturePage(PhoneResponder._naming, phone, name))


def _add_typed(given: Submission, phone: str | None) -> Action:
    return Invoke(PhoneResponder.add_name, phone, given.values["name"])
