"""This computer's addresses."""

import re
import socket
from contextlib import suppress
from ipaddress import ip_address

import ifaddr

HOTSPOT = "10.42.0.1"
# Adapters of VPNs, containers and virtual machines, which no phone can reach.
_VIRTUAL = re.compile(r"^(u?tun|tap|wg|docker|br-|veth|virbr)|virtual|vmware|vpn|wsl|tunnel", re.I)
# An address that is reserved for examples. It only selects a route.
_ANYWHERE = "192.0.2.1", 9


def local_addresses() -> list[str]:
    """Return this computer's private IPv4 addresses, the likeliest to reach phones first.

    The table's own hotspot comes first, then the default route's, then Wi-Fi and Ethernet. A public
    address is left out, so that no server listens to the internet.
    """
    routed = default_route_address()
    found = [
        (
            ip.ip != HOTSPOT,
            ip_address(ip.ip).is_link_local,
            bool(_VIRTUAL.search(adapter.nice_name)),
            ip.ip != routed,
            not adapter.name.startswith(("wl", "e")),
            ip.ip,
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and ip_address(ip.ip).is_private
        and not ip_address(ip.ip).is_loopback
    ]
    return [each[-1] for each in sorted(found)]


def default_route_address() -> str | None:
    """Return the address from which this computer would reach other networks. Nothing is sent."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_ANYWHERE)
        return str(probe.getsockname()[0])
    return None
