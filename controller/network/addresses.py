"""This computer's addresses."""

from ipaddress import ip_address

import ifaddr

HOTSPOT = "10.42.0.1"


def local_addresses() -> list[str]:
    """Return this computer's private IPv4 addresses, the likeliest to reach phones first.

    The table's own hotspot comes first, then Wi-Fi and Ethernet. A public address is left out, so
    that no server listens to the internet.
    """
    found = [
        (ip.ip != HOTSPOT, not adapter.name.startswith(("wl", "e")), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and ip_address(ip.ip).is_private
        and not ip_address(ip.ip).is_loopback
    ]
    return [address for _, _, address in sorted(found)]
