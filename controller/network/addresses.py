"""This computer's addresses."""

from ipaddress import ip_address

import ifaddr

HOTSPOT = "10.42.0.1"


def local_addresses() -> list[str]:
    """Addresses on the room's own network, the likeliest first. Never one open to the internet."""
    found = [
        (ip.ip != HOTSPOT, not adapter.name.startswith(("wl", "e")), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and ip_address(ip.ip).is_private
        and not ip_address(ip.ip).is_loopback
    ]
    return [address for _, _, address in sorted(found)]
