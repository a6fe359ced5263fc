"""Where a friend can reach this computer."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

import psutil

from crownhead import CrownheadError
from crownhead.errors import quote

EVERY_NETWORK = "0.0.0.0"
LOOPBACK = {4: "127.0.0.1", 6: "::1"}

# Networks of containers and virtual machines, which no other computer is on.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "podman", "lxc", "lxd")


def parse_address(text: str) -> IPv4Address | IPv6Address:
    try:
        return ip_address(text)
    except ValueError:
        cause = f"--listen takes an address of this computer, such as 127.0.0.1, not {quote(text)}"
        raise CrownheadError(cause) from None


def parse_origin(text: str) -> str:
    """Of a tunnel or a router that leads to the friend's port."""
    try:
        parts = urlsplit(text)
        origin = f"{parts.scheme}://{parts.netloc}"
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if is_web and text.rstrip("/").lower() == origin.lower():
            return origin
    except ValueError:
        pass
    raise CrownheadError(f"--share-url is like https://example.org:8433, not {quote(text)}")


def origins(address: IPv4Address | IPv6Address, port: int) -> list[str]:
    """Of a server that listens on `address`, the likeliest first."""
    hosts = _own_addresses(address.version) if address.is_unspecified else [address]
    return [f"http://{f'[{host}]' if host.version == 6 else host}:{port}" for host in hosts]


def _own_addresses(version: int) -> list[IPv4Address | IPv6Address]:
    """On a computer with no network, loopback."""
    family = socket.AF_INET if version == 4 else socket.AF_INET6
    down = {name for name, state in psutil.net_if_stats().items() if not state.isup}
    found = [
        ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        if name not in down and not name.startswith(_VIRTUAL)
        for entry in entries
        if entry.family == family
    ]
    found = [host for host in found if not (host.is_loopback or host.is_link_local)]
    # Routers at home give out 192.168, and VPNs mostly do not.
    found.sort(key=lambda host: not str(host).startswith("192.168."))
    return found or [ip_address(LOOPBACK[version])]
