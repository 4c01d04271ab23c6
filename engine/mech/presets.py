"""The mech game's named house rules. Each sets whole keys, which a league's own house rules replace."""

from engine.presets import Presets

PRESETS: Presets = {
    "original": {},
    "skirmish": {"budget": 70},
    "full_kit": {"budget": 140},
    "raid": {"rounds": 8},
    "long_series": {"games": 30},
}
