"""House rules that have a name. A league stores their numbers, so a change here alters no league."""

from typing import Any

PRESETS: dict[str, dict[str, Any]] = {
    "original": {},
    "balanced": {"skills": {"trap": {"1": {"charge": 1, "cooldown": 0}}, "stun": {"1": {"charge": 1}}}},
    "heavyweight": {"budget": 20},
    "sprint": {"turn_limit": 20},
    "first_steps": {"banned": ["filter", "delay", "stun"]},
}
