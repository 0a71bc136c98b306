"""Announces a hall on the room's network, and lists the halls that are announced."""

import secrets
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address

SERVICE = "_cardtable._tcp.local."
LOOK_SECONDS = 2


@asynccontextmanager
async def announced(address: str, port: int) -> AsyncIterator[None]:
    """Announce a hall by mDNS for as long as the context lasts.

    A failure is ignored, since tables can also be given the hall's address in their settings.
    """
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
    """Listen for announcements for two seconds, and return each hall as `address:port`."""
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
