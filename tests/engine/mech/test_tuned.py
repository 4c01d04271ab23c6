"""Random squads, some with broken parts, under catalogues tuned to their limits.

They may use modules that are off, as a sparring partner can.
"""

from dataclasses import replace
from random import Random

import pytest

from engine.mech import play
from engine.mech.catalogue import FACTIONS, FRAMES, LEGS, SUPER
from engine.mech.house_rules import TABLE_LIMITS, read_rules, write_rules
from engine.mech.modules import MODULES
from engine.mech.modules.troops import ORDERS
from engine.mech.pairings import replay
from engine.mech.rules import ORIGINAL
from engine.mech.sheet import (
    ACTIONS,
    CONDITIONS,
    CREWS,
    DISTANCE_CONDITIONS,
    SLOT_CHOICES,
    TARGETS,
    TROOPS,
    WEAPON_SLOTS,
    Line,
    Mech,
    Part,
    Squad,
    Troop,
)


def tuned(random):
    house = write_rules(ORIGINAL) | {"games": 2, "rounds": random.choice([1, 12, 20])}
    for table, limits in TABLE_LIMITS.items():
        for row in house[table].values():
            row.update({name: random.choice(limits[name]) for name in row if random.random() < 0.3})
            for low, high in (("min_range", "max_range"), ("min_band", "max_band")):
                if low in row:
                    row[low], row[high] = sorted((row[low], row[high]))
    house["modules"] = [name for name in MODULES if random.random() < 0.6]
    for name, module in MODULES.items():
        for row in house[name].values():
            row.update({each: random.choice(module.limits[each]) for each in row if random.random() < 0.3})
            if "min_range" in row:
                row["min_range"], row["max_range"] = sorted((row["min_range"], row["max_range"]))
    return read_rules(house)


def any_mech(random, frame):
    pick = random.choice
    parts = {
        slot: Part(pick(names), pick(list(FACTIONS)) if slot in WEAPON_SLOTS else None)
        for slot, names in SLOT_CHOICES.items()
    }
    doctrine = tuple(
        Line(condition, random.randrange(5) if condition in DISTANCE_CONDITIONS else None, pick(ACTIONS))
        for condition in random.choices(CONDITIONS, k=4)
    )
    doctrine += Line("always", None, "fire"), Line("always", None, pick(["advance", "centre", "dodge"]))
    habits = {"plates": (1, 4), "target": pick(TARGETS), "aim": random.randint(1, 6), "doctrine": doctrine}
    return Mech(frame, pick(list(LEGS)), pick(list(FACTIONS)), **parts, **habits, crew=pick([None, *CREWS]))


def any_squad(random):
    frames = random.choices([frame for frame in FRAMES if frame != SUPER], k=random.randrange(4)) or [SUPER]
    squad = Squad("S", tuple(any_mech(random, frame) for frame in frames))
    troops = tuple(Troop(random.choice(TROOPS), random.choice(ORDERS)) for _ in range(random.randrange(3)))
    return replace(squad, troops=troops, broken=((0, random.choice(list(SLOT_CHOICES))),))


@pytest.mark.parametrize("number", range(40))
def test_a_pairing_ends_the_same_watched_or_not_and_can_be_told(number):
    random, seed = Random(number), f"{number:064x}"
    a, b, rules = any_squad(random), any_squad(random), tuned(random)
    silent = play(a, b, seed=seed, rules=rules, log=False)
    assert silent.games == play(a, b, seed=seed, rules=rules).games
    assert all(event["text"] for event in replay(a, b, rules, seed).events)
