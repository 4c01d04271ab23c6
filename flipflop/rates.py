"""The rate limits' defaults, and reading an operator's changes to them (see docs/security.md)."""

import re
from typing import NamedTuple

from engine.text.i18n import gettext as _
from flipflop.env import bad_setting

DEFAULTS = {
    "sign_up": "600/h",
    "sign_in": "3000/h",
    "failed_sign_in": "10/5m",
    "failed_sign_in_address": "300/5m",
    "failed_sign_in_username": "100/5m",
    "second_factor": "10/h",
    "confirmation": "10/d",
    "password_check": "10/5m",
    "password_reset": "100/h",
    "submission": "1200/h",
    "guest_submission": "20000/h",
    "practice": "600/10m",
    "export": "120/10m",
    "replay": "3000/10m",
    "report": "30/h",
    "write": "12000/h",
}
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


class Rate(NamedTuple):
    uses: int
    seconds: int


def read_rates(changes: str) -> dict[str, Rate | None]:
    """Every limit, after `changes`: 'sign_up=50/h,practice=off', or 'off' for them all."""
    if changes.strip() == "off":
        return dict.fromkeys(DEFAULTS)
    written = dict(DEFAULTS)
    for change in filter(None, changes.replace(" ", "").split(",")):
        name, _sign, written_rate = change.partition("=")
        if name not in DEFAULTS:
            message = _("FLIPFLOP_RATE_LIMITS names '%(name)s'. The limits are: %(known)s.")
            raise bad_setting(message % {"name": name, "known": ", ".join(DEFAULTS)})
        written[name] = written_rate
    return {name: _rate(text) for name, text in written.items()}


def _rate(text: str) -> Rate | None:
    if text == "off":
        return None
    if parts := re.fullmatch(r"([1-9][0-9]{0,8})/([1-9][0-9]{0,3})?([smhd])", text):
        return Rate(int(parts[1]), int(parts[2] or 1) * _SECONDS[parts[3]])
    message = _("FLIPFLOP_RATE_LIMITS has the rate '%(rate)s'. Write one like 600/h, 10/5m or off.")
    raise bad_setting(message % {"rate": text})
