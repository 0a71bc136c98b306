"""Serves the phones. It runs in a process of its own, so that no request can stall play."""

import asyncio
import json
import secrets
import signal
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection

from aiohttp import web

from display.web import serving
from display.web.guards import ConnectionLimit
from display.web.messages import (
    LARGEST_PHOTO,
    SPECTATOR,
    Json,
    Reply,
    Request,
    Started,
    Views,
    fingerprint,
)

REPLY_SECONDS = 5
MOST_POLLS, MOST_ASKED = 64, 8
MOST_PHOTOS_WAITING = 8
# Takes a photo's bytes, and returns the answer for the phone.
PhotoReader = Callable[[bytes], Json]


class _Server:
    """Serves each phone the view that the table last sent, and passes requests to the table."""

    def __init__(self, pipe: Connection, read_photo: PhotoReader) -> None:
        self._pipe, self._read_photo = pipe, read_photo
        self._views = Views({SPECTATOR: {}}, frozenset())
        self._changed = asyncio.Event()
        self._asked: dict[int, asyncio.Future[bytes | Json]] = {}
        self._numbers = count()
        self._polls = 0
        self._reading_photo = asyncio.Lock()
        self._photos_waiting = asyncio.Semaphore(MOST_PHOTOS_WAITING)

    def routes(self) -> list[web.RouteDef]:
        return [
            *serving.pages(["page"], ["/"]),
            web.get("/view", self._view),
            web.get("/picture.png", self._picture),
            web.get("/replay.html", self._replay),
            web.post("/act", self._act),
            web.post("/photo", self._photo),
        ]

    def receive(self, message: Views | Reply) -> None:
        """Take new views or a reply from the table, and wake the requests that wait for them."""
        if isinstance(message, Views):
            self._views = message
            self._changed.set()
            self._changed = asyncio.Event()
        elif (future := self._asked.get(message.number)) and not future.done():
            future.set_result(message.body)

    async def _picture(self, request: web.Request) -> web.Response:
        return web.Response(body=await self._file("picture", request), content_type="image/png")

    async def _replay(self, request: web.Request) -> web.Response:
        saving = {"Content-Disposition": 'attachment; filename="deal.html"'}
        page = await self._file("replay", request)
        return web.Response(body=page, content_type="text/html", headers=saving)

    async def _file(self, kind: str, request: web.Request) -> bytes:
        """Ask the table for a file about the match, and the deal, that the address names."""
        named = {"match": request.query.get("match"), "deal": request.query.get("deal", 0)}
        answer = await self._ask(SPECTATOR, {"do": kind, **named})
        if not isinstance(answer, bytes):
            raise web.HTTPNotFound(text=answer["error"])
        return answer

    def _phone(self, request: web.Request) -> str:
        return fingerprint(serving.token_of(request))

    def _current(self, phone: str) -> Json:
        views = self._views.by_phone
        view = views.get(phone, views[SPECTATOR])
        # Made from what this phone sees alone, so that it tells nothing of what others do.
        return {**view, "version": str(zlib.crc32(json.dumps(view).encode()))}

    async def _view(self, request: web.Request) -> web.StreamResponse:
        """Answer as soon as there is something newer than the phone has."""
        phone = self._phone(request)
        if self._polls >= MOST_POLLS and phone not in self._views.seated:
            raise web.HTTPTooManyRequests

        async def change() -> None:
            while self._current(phone)["version"] == request.query.get("has"):
                await self._changed.wait()

        def text() -> bytes:
            return json.dumps(self._current(phone)).encode()

        self._polls += 1
        try:
            return await serving.long_poll(request, change, text)
        finally:
            self._polls -= 1

    async def _act(self, request: web.Request) -> web.Response:
        body = await serving.object_of(request)
        token = secrets.token_urlsafe(32) if body.get("do") == "sit" else None
        answer = await self._ask(fingerprint(token) if token else self._phone(request), body)
        if isinstance(answer, bytes):
            return web.Response(body=answer)
        return web.json_response(
            {**answer, "token": token} if token and "error" not in answer else answer
        )

    async def _ask(self, phone: str, body: Json) -> bytes | Json:
        if len(self._asked) >= MOST_ASKED * (1 + (phone in self._views.seated)):
            raise web.HTTPTooManyRequests
        number = next(self._numbers)
        self._asked[number] = asyncio.get_running_loop().create_future()
        try:
            self._pipe.send(Request(number, phone, body))
            return await asyncio.wait_for(self._asked[number], REPLY_SECONDS)
        except (TimeoutError, OSError):
            raise web.HTTPServiceUnavailable from None
        finally:
            del self._asked[number]

    async def _photo(self, request: web.Request) -> web.Response:
        if self._phone(request) not in self._views.seated:
            raise web.HTTPForbidden(text="Take a seat first")
        if self._photos_waiting.locked():
            raise web.HTTPTooManyRequests
        async with self._photos_waiting:
            photo = await serving.body_of(request, LARGEST_PHOTO)
            async with self._reading_photo:
                return web.json_response(await asyncio.to_thread(self._read_photo, photo))


async def _serve(pipe: Connection, address: str, port: int, read_photo: PhotoReader) -> None:
    server, loop, stopped = _Server(pipe, read_photo), asyncio.get_running_loop(), asyncio.Event()

    def listen() -> None:
        # The pipe closes when the table goes, however it goes.
        with suppress(EOFError, OSError):
            while True:
                loop.call_soon_threadsafe(server.receive, pipe.recv())
        loop.call_soon_threadsafe(stopped.set)

    try:
        async with serving.listening(
            server.routes(), address, port, LARGEST_PHOTO, ConnectionLimit()
        ):
            pipe.send(Started())
            threading.Thread(target=listen, daemon=True).start()
            await stopped.wait()
    except OSError as error:
        pipe.send(Started(error.strerror or str(error)))


def serve(pipe: Connection, address: str, port: int, read_photo: PhotoReader) -> None:
    """Run the server until the table's end of the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    asyncio.run(_serve(pipe, address, port, read_photo))
