"""How a table finds the hall on the room's network, and asks to join."""

import http.client
import json
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing, suppress
from ipaddress import ip_address

from pydantic import BaseModel

from controller.station.event_link.wire import Application

SERVICE = "_cardtable._tcp.local."
LOOK_SECONDS, ANSWER_SECONDS = 2, 4
LARGEST_ANSWER = 4096


class Answer(BaseModel):
    """A `code` to show, or once that is approved the `table` and the broker's `port`."""

    event: str = ""
    origin: str = ""
    code: int | None = None
    table: int | None = None
    port: int = 0
    error: str = ""


@asynccontextmanager
async def announced(address: str, port: int) -> AsyncIterator[None]:
    """Where the network will not carry it, tables are given the address in their settings."""
    from zeroconf import ServiceInfo
    from zeroconf.asyncio import AsyncZeroconf

    name = f"hall-{secrets.token_hex(4)}"
    info = ServiceInfo(
        SERVICE, f"{name}.{SERVICE}", port, parsed_addresses=[address], server=f"{name}.local."
    )
    network = None
    with suppress(OSError):
        network = AsyncZeroconf([address])
        await network.async_register_service(info, cooperating_responders=True)
    try:
        yield
    finally:
        if network:
            await network.async_close()


def halls(own_addresses: Sequence[str]) -> list[str]:
    """Each as address and port. It blocks."""
    from zeroconf import ServiceBrowser, Zeroconf

    names: set[str] = set()
    with suppress(OSError), Zeroconf(list(own_addresses)) as network:
        with ServiceBrowser(network, SERVICE, [lambda name, **_: names.add(name)]):
            time.sleep(LOOK_SECONDS)
        found = filter(
            None, (network.get_service_info(SERVICE, name, 500) for name in sorted(names))
        )
        return [
            f"{a}:{info.port}"
            for info in found
            for a in info.parsed_addresses()[:1]
            if ip_address(a).is_private
        ]
    return []


def ask(hall: str, application: Application) -> Answer | None:
    """None if nothing sensible answers. It blocks."""
    with (
        suppress(OSError, ValueError, http.client.HTTPException),
        closing(http.client.HTTPConnection(hall, timeout=ANSWER_SECONDS)) as link,
    ):
        link.request("POST", "/act", json.dumps({"do": "join", **application.model_dump()}))
        return Answer.model_validate_json(link.getresponse().read(LARGEST_ANSWER))
    return None
