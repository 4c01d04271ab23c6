"""Tiny sheets for the tests of building, reading and admitting squads."""

from pathlib import Path

import pytest

from engine.mech import read_sheet
from engine.mech.rules import ORIGINAL
from engine.text.remarks import InputError

ROOT = Path(__file__).parents[3]
HAMMER = (ROOT / "examples/hammer.yaml").read_text(encoding="utf-8")


def mech(**fields):
    return {"frame": "medium", "legs": "tracks", "doctrine": ["always -> fire", "always -> centre"], **fields}


def sheet(*mechs):
    return {"name": "Test", "mechs": list(mechs)}


def built(**fields):
    return read_sheet(sheet(mech(**fields))).mechs[0]


def refusals(source, rules=ORIGINAL):
    with pytest.raises(InputError) as caught:
        read_sheet(source, rules)
    return [(problem.code, *problem.location) for problem in caught.value.problems]
