"""Puts the hall together, and runs it until it is told to stop."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path

from controller.exchange.lists.rows import LARGEST_LIST
from controller.hall.clock import Clock
from controller.hall.devices import Devices
from controller.hall.hall import Hall
from controller.hall.router import Router
from controller.network.addresses import local_addresses
from controller.network.discovery import announced
from controller.storage.database import StoreError
from controller.storage.folder import used_by_hall
from controller.storage.standings import MatchPoints
from controller.words.translation import Language, say
from display.web.hall_server import HallServer, PageTopic
from display.web.messages import host_of
from hardware.power import kept_awake

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True, slots=True)
class HallConfig:
    """Where a hall keeps its events, where it listens, and how it scores the club."""

    data: Path
    language: Language
    address: str
    # The broker has the next one.
    port: int
    scoring: MatchPoints = field(default_factory=MatchPoints)


def own_address(given: str | None) -> str:
    """Return the address to listen on, which is loopback with no network. Raises ValueError."""
    if given and not (
        ip_address(given).is_private and ip_address(given).version == 4 and int(ip_address(given))
    ):
        raise ValueError(f"{given} is no IPv4 address on the room's own network")
    return given or next(iter(local_addresses()), LOOPBACK)


def _allow_many_connections() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, min(most, 20_000)), most))


@asynccontextmanager
async def opened(config: HallConfig) -> AsyncIterator[tuple[Hall, Router]]:
    """Run a hall with its web server and its announcement on the network."""
    _allow_many_connections()
    url = f"http://{host_of(config.address, config.port)}"
    hall = Hall(config.data, config.language, url, Clock(), config.scoring)
    for line in hall.damage:
        logging.getLogger("cardtable").warning("%s", say(line, Language.ENGLISH))
    devices = Devices(
        hall, config.address, config.port + 1, asyncio.get_running_loop().call_soon_threadsafe
    )
    router = Router(hall, devices)
    server = HallServer(router, LARGEST_LIST, hall.clock)
    hall.listeners.append(server.changed)

    async def keep_up() -> None:
        while True:
            try:
                hall.catch_up()
            except (StoreError, OSError) as error:
                logging.getLogger("cardtable").warning("%s", error)
            if devices.step():
                server.wake(PageTopic.BOARD)
            await asyncio.sleep(1)

    async with AsyncExitStack() as stack:
        stack.enter_context(used_by_hall(config.data))
        await stack.enter_async_context(server.listening(config.address, config.port))
        await stack.enter_async_context(announced(config.address, config.port))
        stack.callback(devices.close)
        stack.callback(asyncio.create_task(keep_up()).cancel)
        yield hall, router


def serve(config: HallConfig, begin: Callable[[Hall, Router], Awaitable[None] | None]) -> None:
    """Run a hall until it is stopped. `begin` is called once the hall listens."""

    async def run() -> None:
        task = asyncio.current_task()
        assert task
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        async with opened(config) as (hall, router):
            if work := begin(hall, router):
                await work
            await asyncio.Event().wait()

    with kept_awake(), suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(run())
