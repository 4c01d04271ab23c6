"""What a rules version must go on doing, free of wording.

`python -m tests.engine.mech.golden_logs` writes the file for a new version. It never rewrites an old one.
"""

import json
from dataclasses import replace
from pathlib import Path

from engine.digests import digest
from engine.games import get_game
from engine.mech import read_sheet, write_sheet
from engine.mech.sheet import SLOTS
from tests.engine.duel.golden_logs import facts
from tests.engine.mech.test_pairings import CASES

FOLDER = Path(__file__).parent / "golden"
HOUSE_RULES = {"games": 2}


def path_of(version):
    return FOLDER / f"version-{version}.jsonl"


def record(game):
    """Each pairing with a digest of its log; and in full, short logs that have every event and rule."""
    lines, replays, rules = [], [], game.read_rules(HOUSE_RULES)
    for number, case in enumerate(CASES):
        a, b = read_sheet(case["a"]), read_sheet(case["b"])
        if number % 4 == 3 and getattr(a.mechs[0], slot := SLOTS[number // 4 % len(SLOTS)]):
            a = replace(a, broken=((0, slot),))
        replays.append(played := game.replay(a, b, rules, case["seed"]))
        result = {"result": [*played.scores, played.length], "log": digest(facts(played.events))[:12]}
        lines.append({"seed": case["seed"], "a": write_sheet(a), "b": write_sheet(b)} | result)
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
