"""What a rules version must go on doing, free of wording.

`python -m tests.engine.mech.golden_logs` writes the file for a new version. It never rewrites an old one.
"""

import json
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from random import Random

from engine.digests import digest
from engine.games import get_game
from engine.mech import read_sheet, write_sheet
from engine.mech.samples import MODULE_SAMPLES
from engine.mech.sheet import SLOTS
from tests.engine.duel.golden_logs import facts
from tests.engine.mech.test_pairings import CASES
from tests.engine.mech.test_tuned import any_squad

FOLDER = Path(__file__).parent / "golden"


def rules_of(game):
    return game.read_rules({"games": 2} | ({"preset": "advanced"} if game.version > 1 else {}))


def pairings(game):
    """The cases, and every pair among the modules' samples and a few random squads."""
    for number, case in enumerate(CASES):
        a, b = read_sheet(case["a"]), read_sheet(case["b"])
        if number % 4 == 3 and getattr(a.mechs[0], slot := SLOTS[number // 4 % len(SLOTS)]):
            a = replace(a, broken=((0, slot),))
        yield a, b, case["seed"]
    random = Random(game.version)
    squads = [*MODULE_SAMPLES.values(), *(any_squad(random) for _squad in range(4))]
    for number, (a, b) in enumerate(combinations(squads, 2)):
        yield a, b, f"{number:064x}"


def path_of(version):
    return FOLDER / f"version-{version}.jsonl"


def record(game):
    """Each pairing with a digest of its log; and in full, short logs that have every event and rule."""
    lines, replays, rules = [], [], rules_of(game)
    for a, b, seed in pairings(game):
        replays.append(played := game.replay(a, b, rules, seed))
        result = {"result": [*played.scores, played.length], "log": digest(facts(played.events))[:12]}
        lines.append({"seed": seed, "a": write_sheet(a), "b": write_sheet(b)} | result)
    shows = [{(event["type"], event["rule"]["id"]) for event in each.events} for each in replays]
    missing = set().union(*shows)
    while missing:
        best = max(range(len(shows)), key=lambda n: len(shows[n] & missing) / len(replays[n].events))
        missing -= shows[best]
        lines[best]["events"] = facts(replays[best].events)
    return lines


if __name__ == "__main__":
    newest = get_game("mech")
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in record(newest))
    with path_of(newest.version).open("x", encoding="utf-8") as file:
        file.write(text)
