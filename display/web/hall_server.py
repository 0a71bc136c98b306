"""Serves an event's pages. Each waits for its own topic, so one table's result wakes few others."""

import asyncio
import json
import zlib
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, Protocol

from aiohttp import web

from display.web import serving
from display.web.guards import ConnectionLimit
from display.web.messages import Json

MOST_CONNECTIONS, MOST_KEPT_VIEWS = 8000, 5000
WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class PageTopic(Enum):
    """Besides these, each table's number is one."""

    BOARD = auto()
    PLAYERS = auto()


# Changes that come so close together are shown as one.
_PATIENCE = {PageTopic.BOARD: 0.1, PageTopic.PLAYERS: 5.0}


class Audience(NamedTuple):
    topic: PageTopic | int
    # Those with the same key see the same.
    key: Hashable
    view: Callable[[], Json]


class HallSite(Protocol):
    def audience(self, token: str, query: Mapping[str, str]) -> Audience: ...

    def act(self, token: str, body: Json) -> Json: ...

    def is_organiser(self, token: str) -> bool: ...

    async def take_list(self, raw: bytes, event: str) -> Json: ...

    def workbook(self, key: str) -> bytes | None: ...


@dataclass(slots=True)
class _CachedViews:
    """A topic's views since it last changed, each with its version."""

    views: dict[Hashable, tuple[str, bytes]] = field(default_factory=dict)
    outdated: asyncio.Event = field(default_factory=asyncio.Event)
    is_ending: bool = False


class HallServer:
    def __init__(self, site: HallSite, largest_list: int, clock: Callable[[], float]) -> None:
        self._site, self._largest_list, self._clock = site, largest_list, clock
        self._cached: dict[PageTopic | int, _CachedViews] = {}
        self._turn = asyncio.Lock()

    def listening(self, address: str, port: int) -> AbstractAsyncContextManager[None]:
        routes = [
            *serving.pages(("page", "hall_page"), ("/", "/t", "/screen", "/desk")),
            web.get("/view", self._view),
            web.get("/results.xlsx", self._workbook),
            web.post("/act", self._act),
            web.post("/list", self._list),
        ]
        return serving.listening(
            routes, address, port, self._largest_list, ConnectionLimit(MOST_CONNECTIONS)
        )

    def changed(self, table: int | None) -> None:
        """Something about this table, or with None about any."""
        if table is None:
            for topic in list(self._cached):
                self._end(topic)
        else:
            self._end(table)
            for topic in PageTopic:
                self.wake(topic)

    def wake(self, topic: PageTopic) -> None:
        if (cached := self._cached.get(topic)) and not cached.is_ending:
            cached.is_ending = True
            asyncio.get_running_loop().call_later(_PATIENCE[topic], self._end, topic)

    def _end(self, topic: PageTopic | int) -> None:
        if cached := self._cached.pop(topic, None):
            cached.outdated.set()

    async def _current(self, audience: Audience) -> tuple[_CachedViews, str, bytes]:
        if audience.topic is PageTopic.PLAYERS:
            # There are many, so they go one at a time, and results get in between.
            async with self._turn:
                await asyncio.sleep(0)
        cached = self._cached.setdefault(audience.topic, _CachedViews())
        if not (found := cached.views.get(audience.key)):
            text = json.dumps(audience.view(), ensure_ascii=False).encode(errors="replace")
            found = str(zlib.crc32(text)), text
            if len(cached.views) < MOST_KEPT_VIEWS:
                cached.views[audience.key] = found
        return cached, *found

    async def _view(self, request: web.Request) -> web.StreamResponse:
        """Answer as soon as there is something newer than the page has."""
        audience = self._site.audience(serving.token_of(request), request.query)
        cached, version, view = await self._current(audience)

        async def change() -> None:
            nonlocal cached, version, view
            while version == request.query.get("has"):
                await cached.outdated.wait()
                cached, version, view = await self._current(audience)

        def text() -> bytes:
            return f'{{"version":"{version}","now":{self._clock():.2f},'.encode() + view[1:]

        return await serving.long_poll(request, change, text)

    async def _act(self, request: web.Request) -> web.Response:
        body = await serving.object_of(request)
        return web.json_response(self._site.act(serving.token_of(request), body))

    async def _list(self, request: web.Request) -> web.Response:
        if not self._site.is_organiser(serving.token_of(request)):
            raise web.HTTPForbidden
        raw = await serving.body_of(request, self._largest_list)
        return web.json_response(await self._site.take_list(raw, request.query.get("event", "")))

    async def _workbook(self, request: web.Request) -> web.Response:
        if not (book := self._site.workbook(request.query.get("key", ""))):
            raise web.HTTPForbidden
        return web.Response(body=book, content_type=WORKBOOK)
