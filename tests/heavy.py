"""The legal rules and sheets that make one match, or one sheet, the most work to play and show."""

from engine.duel.rules import MAX_BUDGET, MAX_TURNS
from engine.duel.skills import LEVELS, Kind

# Nothing is ever wrecked, and every shot reaches, so each round has two full bursts from all six mechs.
MECH_RULES = {
    "budget": 1000,
    "games": 40,
    "rounds": 50,
    "frames": {"heavy": {"chest": 1000, "other": 1000, "load": 100}},
    "weapons": {"rifle": {"burst": 10, "damage": 1, "accuracy": 6, "max_range": 4}},
}


def squad(name):
    """Jamming costs no action, so it adds to the shots."""
    arms = {"right": "rifle", "left": "rifle", "gear": "jammer"}
    mech = {"frame": "heavy", "legs": "tracks", **arms, "doctrine": ["always -> jam", "always -> fire"]}
    return {"name": name, "mechs": [mech | {"aim": aim} for aim in (1, 2, 3)]}


# Every module is at work too: all ten units meet in the centre, where the troops roll all their dice.
ADVANCED_RULES = MECH_RULES | {
    "preset": "advanced",
    "troops": {"tank": {"hp": 1000, "near": 5, "far": 5, "damage": 1, "move": 20}},
    "scouting": {"routes": {"narrow": 26}},
}


def advanced_squad(name):
    doctrine = ["always -> jam", "always -> centre", "always -> fire"]
    mechs = [mech | {"crew": "ace", "doctrine": doctrine} for mech in squad(name)["mechs"]]
    return {"name": name, "mechs": mechs, "troops": ["tank", "tank"]}


# Every skill fires on each turn that a line names it, and no attack does harm.
DUEL_RULES = {
    "budget": MAX_BUDGET,
    "hp_per_point": 1000,
    "turn_limit": MAX_TURNS,
    "skills": {
        kind.value: {
            str(level): {"charge": 1, "cooldown": 0} | ({"power": 0} if kind is Kind.ATTACK else {})
            for level in LEVELS
        }
        for kind in Kind
    },
}


def character(name, **groups):
    """From `trap2=(5, "rest*9 X")`: five Lv2 traps, each as X on a line of its own."""
    skills, lines = [], []
    for kind, (copies, line) in groups.items():
        for copy in range(copies):
            label = f"{kind}-{copy}-".ljust(32, "x")
            skills.append({"skill": kind[:-1], "level": int(kind[-1]), "label": label})
            lines.append(line.replace("X", label).split())
    return {"name": name.ljust(60, "."), "hp": 1000, "skills": skills, "lines": lines}


def duellists():
    """Pairs, by what they strain. Those with only Lv1 skills can enter a league as they are."""
    return {
        "firings": [character(name, attack1=(49, "X"), additional1=(50, "X")) for name in ("Ash", "Birch")],
        "events": [character(name, attack1=(8, "X")) for name in ("Cedar", "Elm")],
        "piles": [
            character(
                "Fir", stun1=(90, "X*100 rest*900"), unlock2=(1, "rest*99 X"), attack1=(1, "rest*99 X")
            ),
            character("Hazel", trap2=(40, "X rest*999")),
        ],
        "evasions": [
            character(
                "Larch",
                stun1=(90, "X*80 rest*920"),
                unlock1=(1, "rest*79 X"),
                unlock2=(1, "rest*79 X"),
                attack1=(1, "rest*79 X"),
            ),
            character("Maple", trap1=(60, "X*70 rest*930")),
        ],
        "hoards": [character("Oak", trap1=(99, "X*90 rest*910")), character("Pine", guard1=(1, "X"))],
    }
