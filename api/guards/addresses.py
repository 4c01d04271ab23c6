"""Where a request comes from, as far as rate limits care."""

import ipaddress
import re
from contextvars import ContextVar

from django.conf import settings
from django.http import HttpRequest

current: ContextVar[str | None] = ContextVar("address", default=None)
"""The address of the request being served. A command has none."""


def address_of(request: HttpRequest) -> str:
    """Each trusted proxy appends its caller to X-Forwarded-For; whatever is further left may be forged."""
    hops = request.headers.get("X-Forwarded-For", "").split(",")
    forwarded = _network(hops[-settings.PROXIES]) if 0 < settings.PROXIES <= len(hops) else None
    return forwarded or _network(request.META.get("REMOTE_ADDR", "")) or "unknown"


def _network(text: str) -> str | None:
    text = text.strip()
    if with_port := re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", text):
        text = with_port[1] or with_port[2]
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    # One subscriber has a whole /64.
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
