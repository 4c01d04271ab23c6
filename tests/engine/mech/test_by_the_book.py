"""The real referee must play random games exactly as one written from the rule book alone does."""

import hashlib
import random
from collections import Counter

import pytest

from engine.games import get_game
from engine.mech import play, read_rules, read_sheet, write_rules, write_sheet
from tests.engine.mech import by_the_book

MODULES = ["artillery", "bases", "hazards", "troops", "scouting", "crew"]
FACTIONS = ["west", "east", "third"]
SLOTS = ["right", "left", "fcs", "gear"]

# The figures that random rules may tune: (table, row, column) and the values to choose from.
TUNINGS = {
    ("weapons", "mg", "damage"): [1, 3],
    ("weapons", "rifle", "max_range"): [0, 2],
    ("weapons", "sniper", "burst"): [2],
    ("weapons", "pile", "max_range"): [1],
    ("artillery", "howitzer", "damage"): [6, 12],
    ("artillery", "howitzer", "min_range"): [0, 2],
    ("artillery", "bombs", "damage"): [7],
    ("artillery", "bombs", "max_range"): [0, 2],
    ("artillery", "support_fire", "accuracy"): [0, 3],
    ("bases", "base", "durability"): [10, 30],
    ("bases", "base", "enemy_ground"): [0, 3],
    ("hazards", "floats", "water"): [1, 3],
    ("hazards", "gyro", "steadies"): [3],
    ("hazards", "stability", "light"): [1],
    ("hazards", "stability", "medium"): [3],
    ("hazards", "stability", "heavy"): [6],
    ("hazards", "stability", "super"): [6],
    ("hazards", "dangers", "blast"): [0, 3, 6],
    ("hazards", "dangers", "exposed"): [3],
    ("hazards", "dangers", "crush"): [0, 5, 9],
    ("troops", "infantry", "far"): [0],
    ("troops", "battery", "near"): [1],
    ("troops", "tank", "anti_air"): [1],
    ("scouting", "cloak", "stealth"): [0, 3],
    ("scouting", "cloak", "ambush"): [0, 1],
    ("scouting", "sensor", "reach"): [1, 2, 4],
    ("scouting", "sensor", "spotting"): [1, 3],
    ("scouting", "sensor", "shortcut"): [0, 3],
    ("scouting", "routes", "narrow"): [0, 12],
    ("scouting", "routes", "squeeze"): [1, 8],
    ("crew", "ace", "accuracy"): [2],
}

CORE_ACTIONS = [
    "fire",
    "snipe",
    "advance",
    "centre",
    "retreat",
    "dodge",
    "climb",
    "hide",
    "support",
    "jam",
    "unjam",
]
MODULE_ACTIONS = {
    "artillery": ["shell"],
    "bases": ["raid", "home", "storm", "resupply"],
    "scouting": ["conceal", "scout"],
}
CORE_CONDITIONS = ["always", "near", "far", "hurt", "fired", "behind"]
ACTIONS_OF_PART = {
    "mg": ["fire"],
    "rifle": ["fire"],
    "pile": ["fire"],
    "sniper": ["snipe", "fire"],
    "cannon": ["snipe", "fire"],
    "howitzer": ["shell"],
    "bombs": ["shell"],
    "link": ["support"],
    "jammer": ["unjam", "jam"],
    "cloak": ["conceal"],
    "sensor": ["scout"],
}

# What the second referee must have seen at least once for the long comparison to mean anything.
EVENTS = [
    *(f"action {action}" for actions in (CORE_ACTIONS, *MODULE_ACTIONS.values()) for action in actions),
    *(f"condition {condition}" for condition in (*CORE_CONDITIONS, "invaded")),
    *(f"ended by {cause}" for cause in ("wrecks", "base", "centre", "cost", "draw")),
    *(f"step with {what}" for what in ("enemy ground", "floats", "squeeze", "stealth", "shortcut")),
    *(f"attack with {what}" for what in ("support fire", "exposed", "anti-air", "ambush", "spotting", "ace")),
    *(f"shell from {weapon}" for weapon in ("howitzer", "bombs")),
    *(f"shell on {what}" for what in ("an enemy", "a friend", "a concealed mech", "an empty place")),
    *(f"troop {what}" for what in ("fire", "centre", "advance", "hit", "wrecked")),
    *(f"revealed by {what}" for what in ("firing", "the centre", "a scout")),
    "hit lost to cover",
    "lost section resupplied",
    "part destroyed",
    "chest blown up",
    "waist blown up",
    "knocked down",
    "steadied by a gyro",
    "stood up",
    "crushed",
    "free move",
]


def random_rules(rng):
    modules = MODULES if rng.random() < 0.5 else [module for module in MODULES if rng.random() < 0.5]
    rules = {"modules": modules, "games": 2, "budget": 200}
    if rng.random() < 0.5:
        for (table, row, column), values in TUNINGS.items():
            if table in ("weapons", *modules) and rng.random() < 0.3:
                rules.setdefault(table, {}).setdefault(row, {})[column] = rng.choice(values)
    return read_rules(rules)


def random_doctrine(rng, parts, modules):
    """Mostly lines that use the mech's parts and then move it, with a few of any kind among them."""
    actions = CORE_ACTIONS + [action for module in modules for action in MODULE_ACTIONS.get(module, ())]
    conditions = CORE_CONDITIONS + ["invaded"] * ("bases" in modules)

    def line(action, chance_of_always):
        condition = "always" if rng.random() < chance_of_always else rng.choice(conditions)
        if condition in ("near", "far"):
            condition += f" {rng.randint(0, 4)}"
        return f"{condition} -> {action}"

    useful = dict.fromkeys(action for part in parts for action in ACTIONS_OF_PART.get(part, ()))
    lines = [line(action, 0.8) for action in useful]
    move = rng.choice(["advance", "centre"])
    if "bases" in modules:
        role = rng.random()
        if role < 0.25:
            lines.insert(0, "always -> storm")
            move = "raid"
        elif role < 0.45:
            lines = ["always -> resupply", rng.choice(["hurt -> home", "invaded -> home"]), *lines]
    lines = [*lines[:5], line(move, 0.85), line(rng.choice(["climb", "hide", "dodge", "retreat"]), 0.8)]
    for _ in range(rng.randint(0, 2)):
        lines.insert(rng.randint(0, len(lines)), line(rng.choice(actions), 0.2))
    return lines[:6]


def random_mech(rng, frame, rules):
    modules = rules["modules"]
    legs = rng.choice(["biped", "multi", "tracks"] + ["flight"] * 2 * (frame == "light"))
    weapons, gear = list(rules["weapons"]), ["link", "jammer"]
    if "artillery" in modules:
        weapons += ["howitzer"] + ["bombs"] * 2 * (legs == "flight")
    if "hazards" in modules:
        gear += ["floats", "gyro"]
    if "scouting" in modules:
        gear += ["cloak"] * 2 + ["sensor"] * 2 * (frame == "light")
    choices = {"gear": gear, "right": weapons, "left": weapons, "fcs": ["close", "far", "fine"]}

    while True:
        mech = {
            "frame": frame,
            "legs": legs,
            "faction": rng.choice(FACTIONS),
            "plates": sorted(rng.sample(range(1, 7), rng.choice([0, 0, 1, 2, 4]))),
            "target": rng.choice(["nearest", "weakest", "lightest", "heaviest"]),
            "aim": rng.randint(1, 6),
        }
        parts = {slot: rng.choice(names) for slot, names in choices.items() if rng.random() < 0.85}
        for slot, name in parts.items():
            words = ["marked"] if rng.random() < 0.2 else []
            if slot in ("right", "left") and rng.random() < 0.25:
                words.append(rng.choice(FACTIONS))
            mech[slot] = " ".join([*words, name])
        if "crew" in modules and rng.random() < 0.5:
            mech["crew"] = rng.choice(list(rules["crew"]))
        if by_the_book.Mech(mech | {"doctrine": []}, rules).weight <= rules["frames"][frame]["load"]:
            return mech | {"doctrine": random_doctrine(rng, parts.values(), modules)}


def random_squad(rng, rules):
    """A squad that is legal by the book, so that the real referee's refusing it is a difference too."""
    as_json = write_rules(rules)
    while True:
        frames = rng.choices(["light", "medium", "heavy"], k=rng.randint(1, 3))
        if rng.random() < 0.12:
            frames = ["super"]
        sheet = {"name": "Random", "mechs": [random_mech(rng, frame, as_json) for frame in frames]}
        if "troops" in as_json["modules"] and rng.random() < 0.6:
            kinds = rng.choices(list(as_json["troops"]), k=rng.randint(1, 2))
            sheet["troops"] = [f"{kind} -> {rng.choice(['centre', 'advance', 'guard'])}" for kind in kinds]
        if by_the_book.Side("a", sheet, as_json).surviving_cost() <= as_json["budget"]:
            break
    broken = [
        {"mech": number, "slot": slot}
        for number, mech in enumerate(sheet["mechs"], 1)
        for slot in SLOTS
        if slot in mech and rng.random() < 0.05
    ]
    return get_game("mech").load_sheet(write_sheet(read_sheet(sheet, rules)) | {"broken": broken})


def random_pairing(number):
    rng = random.Random(number)
    rules = random_rules(rng)
    a = random_squad(rng, rules)
    b = a if rng.random() < 0.05 else random_squad(rng, rules)  # only equal costs can draw
    return a, b, rules, hashlib.sha256(str(number).encode()).hexdigest()


def compare(numbers):
    """Return the games on which the referees differ, and a count of what happened in all of them."""
    differences, tally = [], Counter()
    for number in numbers:
        a, b, rules, seed = random_pairing(number)
        games = play(a, b, seed=seed, rules=rules, log=False).games
        expected = by_the_book.play_pairing(write_sheet(a), write_sheet(b), write_rules(rules), seed, tally)
        for g, (game, book) in enumerate(zip(games, expected, strict=True)):
            real = (game.winner, game.rounds, game.chest, game.cause)
            if real != book:
                differences.append(f"pairing {number}, game {g}: {real}, but by the book {book}")
    return differences, tally


def test_the_second_referee_rolls_the_dice_that_the_rule_book_prints():
    stream = by_the_book.Stream("0" * 64, "game:0")
    assert [stream.die() for _ in range(6)] == [3, 3, 6, 2, 4, 1]


def test_a_hundred_random_games_go_by_the_book():
    differences, _ = compare(range(1000, 1050))
    assert differences == []


@pytest.mark.slow
def test_two_thousand_random_games_go_by_the_book_and_exercise_the_rules():
    differences, tally = compare(range(1000))
    assert differences == []
    assert [event for event in EVENTS if tally[event] == 0] == []
