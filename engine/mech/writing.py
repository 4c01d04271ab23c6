"""Writing a squad as text that `read_sheet` reads back to an equal squad."""

from typing import Any

import yaml

from engine.mech.sheet import CHEST, WEAPON_SLOTS, Squad, write_sheet

_DEFAULTS = {"faction": "west", "target": "nearest", "aim": CHEST}


class _Dumper(yaml.SafeDumper):
    """Plates go on one row, and doctrine a line to a row."""

    def represent_list(self, data: Any) -> yaml.SequenceNode:
        return self.represent_sequence("tag:yaml.org,2002:seq", data, isinstance(data[0], int))


_Dumper.add_representer(list, _Dumper.represent_list)


def write_text(squad: Squad) -> str:
    """YAML as a person would write it: no defaults, and no breakdowns, which a player cannot state."""
    document = {"name": squad.name, "mechs": [_brief(mech) for mech in write_sheet(squad)["mechs"]] or None}
    return yaml.dump(document, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1000)


def _brief(mech: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value.replace(f"{mech['faction']} ", "") if key in WEAPON_SLOTS else value
        for key, value in mech.items()
        if value and value != _DEFAULTS.get(key)
    }
