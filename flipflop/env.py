"""Reading settings from the environment. An empty variable is unset, and a bad one is named."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from engine.text.i18n import gettext as _
from engine.text.i18n import listed
from engine.text.remarks import MalformedError, Remark

_MOST_SECONDS = 86_400


def text(name: str, default: str = "") -> str:
    """Not django-environ's, which takes a secret that begins with `$` for the name of another variable."""
    return os.environ.get(name) or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def whole(name: str, default: int, *, least: int = 0, most: int = 10**12) -> int:
    with suppress(ValueError):
        if least <= (number := int(text(name, str(default)))) <= most:
            return number
    message = _("Set %(name)s to a whole number from %(least)d to %(most)d.")
    raise bad_setting(message % {"name": name, "least": least, "most": most})


def seconds(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 < (number := float(text(name, str(default)))) <= _MOST_SECONDS:
            return number
    message = _("Set %(name)s to a number of seconds, above 0 and at most %(most)d.")
    raise bad_setting(message % {"name": name, "most": _MOST_SECONDS})


def choice(name: str, choices: Sequence[str], default: str) -> str:
    """One of `choices`, typed in any case."""
    for each in choices:
        if each.casefold() == text(name, default).casefold():
            return each
    raise bad_setting(_("Set %(name)s to one of: %(choices)s.") % {"name": name, "choices": listed(choices)})


def url(name: str, schemes: Sequence[str]) -> str:
    """The refusal never quotes it, since it may hold a password."""
    if not (value := text(name)):
        return ""
    with suppress(ValueError):
        parts = urlsplit(value)
        # Reading the port raises for a bad one. PostgreSQL takes a list of hosts, each with its own.
        if value.startswith(tuple(f"{each}://" for each in schemes)) and (
            "," in parts.netloc or parts.port != 0
        ):
            return value
    message = _("Set %(name)s to a URL that starts with one of: %(schemes)s. Percent-encode its password.")
    raise bad_setting(message % {"name": name, "schemes": listed(f"{each}://" for each in schemes)})


def public_url() -> str:
    value = text("FLIPFLOP_PUBLIC_URL").rstrip("/")
    with suppress(ValueError):
        parts = urlsplit(value)
        has_host = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if not value or (has_host and not (parts.path or parts.query or parts.fragment or parts.username)):
            return value
    message = _(
        "--public-url and FLIPFLOP_PUBLIC_URL take a scheme and a host with no path, "
        "such as https://league.example.org."
    )
    raise bad_setting(message)


def provider(name: str, *, has_server: bool = False) -> list[dict[str, object]]:
    """A sign-in provider as django-allauth takes it, or none if its variables are not set."""
    keys = [f"FLIPFLOP_{name}_{part}" for part in ("CLIENT_ID", "CLIENT_SECRET", *["URL"] * has_server)]
    if not any(map(text, keys)):
        return []
    if not all(map(text, keys)):
        raise bad_setting(_("Set all of these, or none: %(names)s.") % {"names": listed(keys)})
    app: dict[str, object] = {"client_id": text(keys[0]), "secret": text(keys[1])}
    if has_server:
        server = {"server_url": url(keys[2], ["https", "http"]).rstrip("/")}
        app |= {
            "provider_id": name.lower(),
            "name": text(f"FLIPFLOP_{name}_NAME", "OpenID"),
            "settings": server,
        }
    return [app]


def file_text(name: str) -> str:
    """What is in the file that the variable names."""
    try:
        return Path(text(name)).read_text().strip() if text(name) else ""
    except OSError as error:
        message = _("Cannot read the file that %(name)s names (%(reason)s).")
        raise bad_setting(message % {"name": name, "reason": error.strerror}) from None


def bad_setting(message: str) -> MalformedError:
    return MalformedError([Remark("bad_setting", message)])
