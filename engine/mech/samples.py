"""Eight squads of different styles, and one for each module, for sparring, the tutorial and the demo."""

from typing import Any

from engine.mech.reading import read_sheet
from engine.mech.rules import ADVANCED, Rules
from engine.mech.sheet import Squad


def _mech(frame: str, legs: str, doctrine: str, **rest: Any) -> dict[str, Any]:
    return {"frame": frame, "legs": legs, "doctrine": doctrine.split("; "), **rest}


def _squad(name: str, *mechs: dict[str, Any], troops: tuple[str, ...] = ()) -> Squad:
    return read_sheet({"name": name, "mechs": mechs, "troops": troops}, ADVANCED)


_HOLD = "always -> fire; always -> centre; always -> climb; always -> dodge"
_HUNT = "always -> fire; far 2 -> advance; always -> centre; always -> dodge"
_CHARGE = "always -> fire; always -> advance; always -> dodge"
_SNIPE = "near 0 -> fire; always -> snipe; always -> centre; always -> climb"
_JAM = "always -> unjam; always -> jam; always -> fire; always -> centre; always -> dodge"
_SPOT = "near 2 -> support; always -> fire; far 2 -> centre; always -> dodge"
_DIG_IN = "always -> fire; always -> centre; always -> hide; always -> dodge"

_LINEMAN = _mech("light", "biped", _HOLD, faction="east", right="rifle", fcs="close", target="weakest")
_WALL = _mech("heavy", "tracks", _DIG_IN, right="rifle", left="mg", fcs="close", plates=[1, 2, 3, 4, 5])
_SWIFT = _mech("light", "flight", _HUNT, faction="east", right="marked mg", left="marked mg", fcs="fine")
_BOAR = _mech("medium", "multi", _CHARGE, right="pile", left="mg", fcs="close", plates=[1, 2])
_HERON = _mech(
    "medium", "biped", _SNIPE, faction="third", right="sniper", left="cannon", fcs="fine", plates=[1]
)
_MOTH = _mech(
    "light", "biped", _JAM, faction="east", right="mg", fcs="close", gear="jammer", target="weakest"
)
_SPOTTER = _mech("light", "biped", _SPOT, right="mg", gear="link")

SAMPLES = (
    _squad("Picket Line", _LINEMAN, _LINEMAN, _LINEMAN | {"left": "mg"}),
    _squad("Stone Gate", _WALL, _WALL),
    _squad("Swifts", _SWIFT, _SWIFT),
    _squad("Wild Boars", _BOAR, _BOAR),
    _squad("Grey Herons", _HERON, _HERON),
    _squad("Static", _MOTH, _MOTH, _MOTH),
    _squad(
        "Thunder Choir",
        _mech("heavy", "tracks", _HOLD, faction="east", right="cannon", left="rifle", fcs="close"),
        _mech("light", "biped", "near 2 -> support; far 2 -> centre; always -> dodge", gear="link"),
        _SPOTTER,
    ),
    _squad(
        "Mountain King",
        _mech(
            "super",
            "multi",
            _HOLD,
            right="marked cannon",
            left="marked rifle",
            fcs="marked fine",
            plates=[1, 2, 3, 4],
            target="weakest",
        ),
    ),
)

_BASTION = _mech("heavy", "multi", _HOLD, right="cannon", left="rifle", fcs="close", plates=[1])
_GUNNER = _mech(
    "heavy", "biped", "always -> shell; far 3 -> centre; always -> hide", right="howitzer", left="howitzer"
)
_RAID = "always -> storm; always -> raid; always -> fire"
_RAIDER = _mech("light", "flight", _RAID, faction="east", right="pile", left="mg", fcs="close")
_WARDEN = _mech(
    "heavy", "multi", "always -> resupply; hurt -> home; always -> fire; invaded -> home; always -> centre"
)
_STALKER = _mech("heavy", "multi", "always -> conceal; " + _HOLD, gear="cloak")
_PROWL = "always -> scout; always -> fire; far 2 -> centre; always -> dodge"
_SCOUT = _mech("light", "biped", _PROWL, right="mg", left="mg", fcs="close", gear="sensor")
_LANCER = _mech("light", "flight", _CHARGE, right="pile", left="mg", fcs="close", crew="os")

MODULE_SAMPLES = {
    "artillery": _squad("Distant Thunder", _GUNNER | {"plates": [1, 3, 4]}, _BASTION),
    "bases": _squad("Night Raid", _RAIDER, _BASTION | _WARDEN),
    "hazards": _squad("Breakwater", _BASTION | {"gear": "gyro"}, _BASTION | {"gear": "floats"}),
    "troops": _squad(
        "Iron Column",
        _BASTION | {"plates": []},
        _LINEMAN,
        troops=("infantry -> centre", "tank -> advance"),
    ),
    "scouting": _squad("Fog Foxes", _BASTION | _STALKER | {"left": "cannon", "plates": [1, 3, 4]}, _SCOUT),
    "crew": _squad("Old Hands", _LANCER, _BASTION | {"crew": "ace"}),
}
"""Each needs only its own module."""


def samples_under(rules: Rules) -> list[Squad]:
    return [*(MODULE_SAMPLES[name] for name in rules.modules), *SAMPLES]
