"""Flip-Flop's named house rules."""

from engine.presets import Presets

PRESETS: Presets = {
    "original": {},
    "balanced": {"skills": {"trap": {"1": {"charge": 1, "cooldown": 0}}, "stun": {"1": {"charge": 1}}}},
    "heavyweight": {"budget": 20},
    "sprint": {"turn_limit": 20},
    "first_steps": {"banned": ["filter", "delay", "stun"]},
}
