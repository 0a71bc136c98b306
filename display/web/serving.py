"""The HTTP code that the table's server and the hall's server share."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from functools import partial
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from aiohttp import web

from display.web.guards import HEADERS, ConnectionLimit, guard
from display.web.messages import Json, host_of

LARGEST_BODY = 4096
POLL_SECONDS, HEARTBEAT_SECONDS, UPLOAD_SECONDS = 20, 5, 30
RELISTEN_SECONDS = 1.0
_KINDS = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}


def pages(folders: Iterable[str], index_paths: Iterable[str]) -> list[web.RouteDef]:
    """Return routes for the files in some folders, and for `index.html` at each of `index_paths`.

    A file in a later folder replaces one of the same name in an earlier folder.
    """
    found = {
        f"/{file.name}": file
        for each in folders
        for file in (files("display.web") / each).iterdir()
    }
    found |= dict.fromkeys(index_paths, found.pop("/index.html"))
    return [web.get(path, partial(_page, file)) for path, file in found.items()]


async def _page(file: Traversable, request: web.Request) -> web.Response:
    return web.Response(text=file.read_text("utf-8"), content_type=_KINDS[Path(file.name).suffix])


def token_of(request: web.Request) -> str:
    """Return the request's bearer token, or an empty string."""
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


async def body_of(request: web.Request, largest: int) -> bytes:
    """Read a request's body. Raises an HTTP error if it is too large or too slow."""
    if request.content_length is None:
        raise web.HTTPLengthRequired
    if request.content_length > largest:
        raise web.HTTPRequestEntityTooLarge(largest, request.content_length)
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            return await request.read()
    except TimeoutError:
        raise web.HTTPRequestTimeout from None


async def object_of(request: web.Request) -> Json:
    """Read a request's body as one JSON object. Raises an HTTP error otherwise."""
    try:
        body = json.loads(await body_of(request, LARGEST_BODY))
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise web.HTTPBadRequest(text="Send one JSON object")
    return body


async def long_poll(
    request: web.Request, change: Callable[[], Awaitable[object]], text: Callable[[], bytes]
) -> web.StreamResponse:
    """Answer with the JSON of `text`, once `change` returns or `POLL_SECONDS` have passed.

    Spaces are sent meanwhile, so that the page can tell a quiet server from one that is gone.
    """
    response = web.StreamResponse(headers={**HEADERS, "Content-Type": "application/json"})
    with suppress(ConnectionError):
        for _ in range(POLL_SECONDS // HEARTBEAT_SECONDS):
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await change()
                break
            await response.prepare(request)
            await response.write(b" ")
        if not response.prepared:
            return web.Response(body=text(), content_type="application/json")
        await response.write(text())
    return response


@asynccontextmanager
async def listening(
    routes: Iterable[web.RouteDef], address: str, port: int, largest: int, limit: ConnectionLimit
) -> AsyncIterator[None]:
    """Serve the routes behind the guards while the context lasts. Raises OSError.

    `largest` is the size in bytes of the largest upload.
    """
    # aiohttp quotes a malformed request in its log, and a header may hold a token. A flood
    # would have asyncio fill the disk.
    for name in ("aiohttp", "asyncio"):
        logging.getLogger(name).addHandler(logging.NullHandler())
        logging.getLogger(name).propagate = False
    checks = [limit.in_use, guard(host_of(address, port), limit.most)]
    app = web.Application(middlewares=checks, client_max_size=largest + 1)
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, auto_decompress=False)
    await runner.setup()
    assert runner.server
    admit = partial(limit.admit, runner.server)
    listen = partial(
        asyncio.get_running_loop().create_server, admit, address, port, backlog=limit.most // 2
    )
    server = await listen()

    async def keep_listening() -> None:
        """Listen again if the socket is closed, as one aborted connection makes Windows do."""
        nonlocal server
        while True:
            await asyncio.sleep(RELISTEN_SECONDS)
            if all(each.fileno() < 0 for each in server.sockets):
                with suppress(OSError):
                    server = await listen()

    watching = asyncio.create_task(keep_listening())
    try:
        yield
    finally:
        watching.cancel()
        server.close()
        await runner.cleanup()
