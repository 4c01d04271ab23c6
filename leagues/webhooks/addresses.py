"""Where a webhook may point. An organiser must not reach, through this server, what only it can reach."""

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from leagues.errors import invalid

Address = IPv4Address | IPv6Address

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# What `is_global` lets through, in some versions of Python or in all.
_SPECIAL = [
    ip_network(network)
    for network in (
        "168.63.129.16/32",  # Azure's platform services.
        "192.0.0.0/24",  # Protocol assignments.
        "192.88.99.0/24",  # 6to4 relays.
        "2001::/23",  # Protocol assignments, Teredo among them.
        "2002::/16",  # 6to4, which wraps any IPv4 address.
        "3fff::/20",  # Documentation.
    )
]
_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")


@dataclass(frozen=True)
class Target:
    tls: bool
    host: str
    port: int
    authority: str
    path: str


def is_allowed(address: Address) -> bool:
    return settings.PRIVATE_WEBHOOKS or is_public(address)


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _SPECIAL)


def target_of(url: str) -> Target:
    """Raises `ValueError`. It is strict, so that no two parsers could disagree about the host."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if (
        not re.fullmatch(r"[!-\[\]-~]+", url)
        or parts.scheme not in ("http", "https")
        or not re.fullmatch(r"(\[[0-9a-fA-F:.]+\]|[^\[\]@:]+)(:\d+)?", parts.netloc)
        or parts.port == 0
        or not (IPv6Address(host) if "[" in parts.netloc else len(host) < 255 and _HOST_NAME.fullmatch(host))
    ):
        raise ValueError("Not a webhook's URL.")
    tls = parts.scheme == "https"
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(tls, host, parts.port or (443 if tls else 80), parts.netloc, path)


def check_url(url: str) -> None:
    """Refuse early what needs no look-up. The check that counts is made at each sending."""
    try:
        host = target_of(url).host.rstrip(".")
    except ValueError:
        message = _("Give an http:// or https:// URL in ASCII, with no spaces and no username or password.")
        raise invalid("invalid_url", message, "url") from None
    address = _literal("127.0.0.1" if host.rpartition(".")[2] == "localhost" else host)
    if address is not None and not is_allowed(address):
        message = _(
            "This address is not on the public internet. Give one that is, or ask the operator to set "
            "FLIPFLOP_PRIVATE_WEBHOOKS."
        )
        raise invalid("private_address", message, "url")


def _literal(host: str) -> Address | None:
    try:
        return ip_address(host if ":" in host else socket.inet_aton(host))  # It reads 0x7f.1 as resolvers do.
    except OSError:
        return None
