"""How the kernel lays out rules, sheets, timetables and sides. Both plain and compiled code read this."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.duel.rules import MAX_BUDGET
from engine.duel.skills import Kind, Phase

Array = NDArray[Any]
Record = Any  # One element of a structured array. Compiled code reads its fields as attributes.

# A skill's code is 16 × its phase + 4 × its column + its level. Levels count from 0 here.
COLUMNS = {
    Phase.DEFENCE: (Kind.GUARD, Kind.TRAP, Kind.FILTER, Kind.DELAY),
    Phase.ENCHANTMENT: (Kind.BREAKTHROUGH, Kind.UNLOCK, Kind.ADDITIONAL, Kind.STUN),
    Phase.ATTACK: (Kind.ATTACK, Kind.SMASH, Kind.SONIC),
}
GUARDS, TRAPS = range(2)
BREAKTHROUGHS, UNLOCKS, ADDITIONALS, STUNS = range(4)
GUARD, TRAP, FILTER, DELAY, BREAKTHROUGH, UNLOCK, ADDITIONAL, STUN, ATTACK = range(0, 36, 4)
ATTACK_PHASE = int(Phase.ATTACK)
LV1, LV2, LV3 = range(3)
CODES = 48

# A count word holds one kind's three levels. Two sides together fire under 200,000 times, so none carries.
COUNT_BITS = 21
COUNT_MASK = (1 << COUNT_BITS) - 1
ABOVE_LV1 = ~COUNT_MASK

# A side's piles are rows of four count words. Each attack that is a target has a further row of its own.
DEFENCES, UNTARGETED, ALWAYS_EMPTY, SCRAP, FIRST_TARGETED = range(5)
PILES = FIRST_TARGETED + MAX_BUDGET
LAST_PILE_BIT = 62  # In a set of piles, it stands for all from there on.

FILTERED = 4  # In a cover: a Lv1 filter is up, which leaves an attack bare.
COVERS = 2 * FILTERED

# A forecast is one turn of a timetable, as it goes if the enemy holds, voids and fells nothing.
FORECAST = np.dtype(
    [
        ("does", "u1"),  # What this side does, as the bits below.
        ("meets", "u1"),  # The same bits, for whatever the enemy cannot do here by its forecast alone.
        ("filter", "u1"),  # The highest level up, from 1; or 0.
        ("cover", "u1"),  # The level, from 1, of a guard that is up alone, or 0; plus FILTERED.
        ("outcome", "u2", COVERS),  # By the enemy's cover: the damage dealt, plus ONE_MARK a stun mark.
    ]
)
DEFENDS, ENCHANTS, ATTACKS = (1 << phase for phase in range(3))  # Each meets the Delay that holds its phase.
RISKS_TRAP = 8  # Any attack. It meets a trap laid on this turn.
RISKS_GUARDS = 16  # Any attack. It meets two guards or more.
CARRIES = 32  # An enchanted attack. It meets a filter above Lv1.
INTRICATE = 64  # An attack that `outcome` cannot describe. Every turn meets it.
PASSES_TURN = 128  # Set on every turn, and met by no forecast: a side's own held skills meet it.
FIRES = DEFENDS | ENCHANTS | ATTACKS
ONE_MARK = 1 << 12
MOST_MARKS = 15

NO_SKILL = -1  # A rest, or no target.
NEVER = 30_000  # Later than any turn plus any cooldown.
GUARD_RING = 512  # More than can be up at once, which is one for each skill.

RULES = np.dtype(
    [
        ("turn_limit", "i8"),
        ("longest_stance", "i8"),
        *((name, "i8", CODES) for name in ("charge", "cooldown", "power", "amount")),
        ("damage", "i8", (CODES, FILTERED)),  # What no guard, or one of each level, leaves of each power.
    ]
)
FIRING = np.dtype([("turn", "u2"), ("code", "u1"), ("pile", "u1")])
ENTRANT = np.dtype([("hp", "i8"), ("first_firing", "u4"), ("piles", "u4")])
FIXTURE = np.dtype([("row", "u8"), ("sheets", "u4", 2)])  # One of the pairs to play.

# The working space of the timetable builder: a record for each skill, line, pile and firing.
RUNNING_SKILL = np.dtype(
    [(name, "i8") for name in ("code", "pile", "charge", "needs", "cooldown", "ready_on")]
)
RUNNING_LINE = np.dtype([(name, "i8") for name in ("first", "end", "step", "cells_left", "skill")])
WAITING = np.dtype([(name, "i8") for name in ("does", "breaks", "singles", "volleys", "marks")])
FIRED = np.dtype([("turn", "u2"), ("skill", "u2")])

READY_ATTACK = np.dtype(
    [(name, "i8") for name in ("power", "breakthroughs", "unlocks", "additionals", "stuns")]
)
SIDE = np.dtype(
    [
        ("hp", "i8"),
        ("marks", "i8"),
        ("frenzy", "i8"),
        ("silenced", "i8"),
        ("exposed", "i8"),
        ("sprung", "i8"),  # Lv3 traps sprung this turn, which have left the count word of traps.
        ("guards", "i8"),  # A count word of those up this turn.
        ("guards_taken", "i8"),  # A count word of all taken before this turn.
        ("guards_gone", "i8"),  # A count word of those expired or felled, which are always the oldest.
        ("filter", "i8"),  # The highest level up this turn, or NO_SKILL.
        ("delays", "i8"),  # A bit for each phase that it holds this turn.
        ("unsure_until", "i8"),  # The last turn on which its stances may differ from their forecast.
        ("unsure_of", "i8"),  # The phases of the enemy's that those stances bear on.
        ("spoilt", "i8"),  # A bit for each pile that may have fewer enchantments than were forecast.
        ("doubts", "i8"),  # What it can no longer do by forecast, since any pile may have more.
        ("wary", "i8"),  # What it meets that is not in the enemy's forecast for the turn.
        ("next_firing", "u8"),
        ("held_count", "u8"),
        ("attack_count", "u8"),
        ("last_taken", "i2", CODES),  # The turn on which each code last took effect.
        ("piles", "i8", (PILES, 4)),
        ("guard_turns", "i2", (3, GUARD_RING)),  # The turn of each guard, by level and serial number.
    ]
)
