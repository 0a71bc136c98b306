"""Refuses other sites' pages, other host names, and floods of requests or connections."""

import time
from collections import Counter
from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

BURST, REFILL_A_SECOND = 60.0, 20.0
# Of a request that the table itself must answer, and of one of the page's own files.
POST_COST, FILE_COST = 4, 0.2
MOST_CONNECTIONS = 200
# All the addresses of a home network, so that going round them resets no rate_limit.
LEAST_REMEMBERED = 256
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class RateLimit:
    """A token bucket for each client address."""

    def __init__(
        self, clock: Callable[[], float] = time.monotonic, clients: int = LEAST_REMEMBERED
    ) -> None:
        self._clock, self._clients = clock, max(clients, LEAST_REMEMBERED)
        self._left: dict[str, tuple[float, float]] = {}

    def spend(self, client: str, cost: float) -> bool:
        """Take `cost` from a client's bucket. If it holds too little, return False instead."""
        now = self._clock()
        left, then = self._left.pop(client, (BURST, now))
        left = min(BURST, left + (now - then) * REFILL_A_SECOND)
        self._left[client] = (left - cost if left >= cost else left), now
        if len(self._left) > self._clients:
            del self._left[next(iter(self._left))]
        return left >= cost


class ConnectionLimit:
    """Keeps the number of connections down, so that idle ones cannot shut a phone out."""

    def __init__(self, most: int = MOST_CONNECTIONS) -> None:
        self.most = most
        self._in_use: set[object] = set()

    @web.middleware
    async def in_use(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Middleware that notes which connections are in the middle of a request."""
        self._in_use.add(transport := request.transport)
        try:
            return await handler(request)
        finally:
            self._in_use.discard(transport)

    def admit(self, server: web.Server) -> web.RequestHandler:
        """Return a handler for a new connection.

        At the limit, the oldest idle connections of the busiest address are closed to make room.
        """
        if len(connections := server.connections) >= self.most:
            links = [
                c.transport for c in connections if c.transport and not c.transport.is_closing()
            ]
            address = {link: (link.get_extra_info("peername") or "?")[0] for link in links}
            counts = Counter(address.values())
            links.sort(key=lambda link: (-counts[address[link]], link in self._in_use))
            for link in links[: max(len(links) - self.most + 1, 0)]:
                link.abort()
        return server()


def _cost(request: web.Request) -> float:
    if request.method == "POST" or request.path.endswith((".png", ".xlsx", "replay.html")):
        return POST_COST
    return 1 if request.path == "/view" else FILE_COST


def guard(host: str, clients: int) -> Middleware:
    """Return middleware that limits each client's rate, and refuses other hosts and origins."""
    rate_limit = RateLimit(clients=clients)

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not rate_limit.spend(request.remote or "", _cost(request)):
            raise web.HTTPTooManyRequests
        # A name that merely resolves to this address is how another site would get in.
        if request.headers.get("Host") != host or request.headers.get("Origin") not in (
            None,
            f"http://{host}",
        ):
            raise web.HTTPForbidden(text=f"Open http://{host}/")
        response = await handler(request)
        response.headers.update(HEADERS)
        return response

    return check
