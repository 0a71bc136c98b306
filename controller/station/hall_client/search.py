"""How a table finds the hall on the room's network, and asks to join."""

import http.client
import json
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from typing import NamedTuple

from controller.network.addresses import local_addresses
from controller.network.discovery import halls
from controller.network.mqtt import JoinRequest
from controller.station.hall_client.membership import JoinReply, Membership

ANSWER_SECONDS = 4
LARGEST_ANSWER = 4096


class FoundHall(NamedTuple):
    """The outcome of one search: the hall that answered, and its answer."""

    # Address and port. Empty if no hall answered.
    hall: str
    answer: JoinReply


def ask(hall: str, application: JoinRequest) -> JoinReply | None:
    """Send a hall a request to join, and wait for its reply. Return None if no valid one comes."""
    with (
        suppress(OSError, ValueError, http.client.HTTPException),
        closing(http.client.HTTPConnection(hall, timeout=ANSWER_SECONDS)) as link,
    ):
        link.request("POST", "/act", json.dumps({"do": "join", **application.model_dump()}))
        return JoinReply.model_validate_json(link.getresponse().read(LARGEST_ANSWER))
    return None


class HallSearch:
    """Looks for the hall and asks it, again and again, on a thread of its own."""

    def __init__(self, named_hall: str | None) -> None:
        """Take the hall's address from the settings, if they have one. No other is then asked."""
        self._named_hall = named_hall
        self._thread = ThreadPoolExecutor(1, "hall")
        self._asking: tuple[Membership, Future[FoundHall]] | None = None
        self._ask_at = 0.0

    def step(self, member: Membership, now: float, pause: float) -> FoundHall | None:
        """Return the outcome of a search that has just ended, or None.

        The next search begins `pause` seconds later.
        """
        if not (self._asking and self._asking[0] is member):
            if now >= self._ask_at:
                self._asking = member, self._thread.submit(self._look, member.model_copy())
            return None
        if not (asking := self._asking[1]).done():
            return None
        self._asking, self._ask_at = None, now + pause
        return asking.result()

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _look(self, member: Membership) -> FoundHall:
        """Ask each hall in turn. A table that has joined accepts only its own event's answer."""
        for hall in self._halls(member):
            answer = ask(hall, member.application)
            if answer and member.answer.origin in ("", answer.origin):
                return FoundHall(hall, answer)
        return FoundHall("", JoinReply())

    def _halls(self, member: Membership) -> Iterator[str]:
        """Yield the known hall first, and then those that are announced on the network."""
        yield from filter(None, [self._named_hall or member.hall])
        yield from () if self._named_hall else halls(local_addresses())
