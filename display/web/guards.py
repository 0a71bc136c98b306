"""Refuses other sites' pages, other host names, and floods."""

import time
from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

BURST, REFILL_A_SECOND = 60.0, 20.0
# A request that the table itself must answer.
POST_COST = 4
MOST_CLIENTS = 256
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src blob: data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Allowance:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._left: dict[str, tuple[float, float]] = {}

    def spend(self, client: str, cost: float) -> bool:
        now = self._clock()
        left, then = self._left.pop(client, (BURST, now))
        left = min(BURST, left + (now - then) * REFILL_A_SECOND)
        self._left[client] = (left - cost if left >= cost else left), now
        if len(self._left) > MOST_CLIENTS:
            del self._left[next(iter(self._left))]
        return left >= cost


def guard(host: str) -> Middleware:
    allowance = Allowance()

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not allowance.spend(request.remote or "", POST_COST if request.method == "POST" else 1):
            raise web.HTTPTooManyRequests
        # A name that merely resolves to this address is how another site would get in.
        if request.headers.get("Host") != host or request.headers.get("Origin") not in (
            None,
            f"http://{host}",
        ):
            raise web.HTTPForbidden(text=f"Open http://{host}/")
        response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    return check
