"""Who is asking, and so which view and which acts are theirs."""

import asyncio
import multiprocessing
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from controller.exchange.fields import describe
from controller.exchange.lists.reading import open_list
from controller.exchange.lists.rows import ListError
from controller.exchange.lists.workbooks import DAMAGED
from controller.hall import public
from controller.hall.devices import Devices
from controller.hall.hall import Hall, same_secret
from controller.hall.organiser_page import QUERY, OrganiserPage
from controller.hall.organiser_requests import OrganiserRequest, OrganiserRequests
from controller.hall.slips import SlipRequest, Slips
from controller.hall.wording import common_view
from controller.network.mqtt import JoinRequest
from controller.storage.database import StoreError
from controller.words.text import Text
from display.web.hall_server import Audience, PageTopic
from display.web.messages import Json

LONGEST_QUERY = 40
_NOT_ALLOWED = Text("Open the organiser's address that the terminal shows")


class Router:
    """The hall as its web server sees it."""

    def __init__(self, hall: Hall, devices: Devices) -> None:
        self._hall, self._devices = hall, devices
        self._organiser, self._slips = OrganiserRequests(hall, devices), Slips(hall)

    def is_organiser(self, token: str) -> bool:
        return same_secret(token, self._hall.secret)

    def audience(self, token: str, query: Mapping[str, str]) -> Audience:
        """Return which view a page gets, and which changes wake it."""
        hall = self._hall
        page, name = (query.get(key, "")[:LONGEST_QUERY] for key in ("page", "name"))
        if page == "screen":
            return Audience(PageTopic.BOARD, page, lambda: public.screen_view(hall))
        if page == "desk" and self.is_organiser(token):
            wanted = {key: query.get(key, "")[:LONGEST_QUERY] for key in QUERY}
            return Audience(
                PageTopic.BOARD,
                (page, *wanted.values()),
                lambda: OrganiserPage(hall, self._devices, wanted).view(),
            )
        if page == "desk":
            return Audience(
                PageTopic.PLAYERS,
                page,
                lambda: common_view(hall) | {"warning": hall.words(_NOT_ALLOWED)},
            )
        if page == "slip":
            slip = self._slips.slip_of(token)
            return Audience(
                slip.table if slip else PageTopic.PLAYERS,
                (page, slip),
                lambda: self._slips.view(slip),
            )
        return Audience(PageTopic.PLAYERS, ("player", name), lambda: public.player_view(hall, name))

    def act(self, token: str, body: Json) -> Json:
        """Pass a request to the organiser's forms, a slip or the joining tables, by its token."""
        try:
            return self._worded(self._act(token, body))
        except ValueError as error:
            return {"error": describe(error)}

    async def take_list(self, raw: bytes, event: str) -> Json:
        """Preview the organiser's list. A strange workbook can kill the process that unpacks it."""
        try:
            opened = self._hall.open(int(event) if event else None)
        except (LookupError, ValueError, StoreError):
            return self._worded(Text("No event has begun"))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as reader:
            try:
                file = await asyncio.wrap_future(reader.submit(open_list, raw))
            except ListError as error:
                return self._worded(error.cause)
            except BrokenProcessPool:
                return self._worded(DAMAGED)
        return self._worded(self._organiser.preview(file, opened.number))

    def workbook(self, key: str) -> bytes | None:
        return self._organiser.workbook(key)

    def _act(self, token: str, body: Json) -> Json | Text | None:
        if body.get("do") == "join":
            return self._devices.apply(JoinRequest.model_validate(body))
        if self.is_organiser(token):
            return self._organiser.act(OrganiserRequest.model_validate(body))
        slip = self._slips.slip_of(token)
        return self._slips.act(slip, SlipRequest.model_validate(body)) if slip else _NOT_ALLOWED

    def _worded(self, answer: Json | Text | None) -> Json:
        return {"error": self._hall.words(answer)} if isinstance(answer, Text) else answer or {}
