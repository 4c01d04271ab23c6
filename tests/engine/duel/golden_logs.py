"""What a rules version must go on doing, free of wording.

`python -m tests.engine.duel.golden_logs` writes the file for a new version. It never rewrites an old one.
"""

import json
from dataclasses import astuple
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np

from engine.digests import digest
from engine.duel.random_sheets import random_sheet
from engine.games import DEFAULT_GAME, get_game

FOLDER = Path(__file__).parent / "golden"
WORDING = ("text", "rule")
FIELDS = [
    ({}, 16),
    ({"budget": 40, "turn_limit": 30}, 20),
    (
        {
            "budget": 24,
            "hp_per_point": 3,
            "turn_limit": 25,
            "skills": {
                "guard": {"1": {"cooldown": 0}, "2": {"amount": 3}},
                "additional": {"1": {"power": 1}, "2": {"amount": 3}, "3": {"charge": 1}},
                "breakthrough": {"3": {"amount": 4}},
                "trap": {"2": {"charge": 1}, "3": {"charge": 1}},
            },
        },
        16,
    ),
]
"""House rules, and how many sheets play a round robin under them."""


def path_of(version):
    return FOLDER / f"version-{version}.jsonl"


def read(version, kind):
    lines = map(json.loads, path_of(version).read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line["kind"] == kind]


def facts(log):
    """One short line for each event, so that a failure shows where a match first parts from its log."""
    return [" ".join(_fact(v) for key, v in event.items() if key not in WORDING) for event in log]


def _fact(value):
    if isinstance(value, dict):
        return "/".join(map(_fact, value.values()))
    return f"[{','.join(map(_fact, value))}]" if isinstance(value, list) else str(value)


def pairs_of(sheets):
    return np.array(list(combinations(range(len(sheets)), 2)))


def counts(tallies):
    return [[list(astuple(tally)) for tally in skills] for skills in tallies]


def record(game):
    """Each field with a digest of every log; then, in full, short logs that have every event and rule."""
    replays = {}
    for number, (house_rules, size) in enumerate(FIELDS):
        rules, random = game.read_rules(house_rules), Random(number)
        sheets = [random_sheet(random, rules, name=f"S{n}", untidy=n % 2 == 1) for n in range(size)]
        pairs = pairs_of(sheets)
        played = [game.replay(sheets[a], sheets[b], rules) for a, b in pairs]
        replays |= {(number, *pair): each for pair, each in zip(pairs.tolist(), played, strict=True)}
        yield {
            "kind": "field",
            "house_rules": house_rules,
            "rules": game.write_rules(rules),
            "sheets": [game.write_sheet(sheet) for sheet in sheets],
            "results": [[*each.scores, each.length] for each in played],
            "logs": [digest(facts(each.events))[:12] for each in played],
            "tallies": counts(
                game.second_opinion.tally(sheets, pairs, [each.length for each in played], rules)
            ),
        }
    shows = {key: {(e["type"], e["rule"]["id"]) for e in each.events} for key, each in replays.items()}
    missing = set().union(*shows.values())
    while missing:
        key = max(shows, key=lambda key: len(shows[key] & missing) / len(replays[key].events))
        missing -= shows[key]
        yield {"kind": "log", "field": key[0], "pair": key[1:], "events": facts(replays[key].events)}


if __name__ == "__main__":
    newest = get_game(DEFAULT_GAME)
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in record(newest))
    with path_of(newest.version).open("x", encoding="utf-8") as file:
        file.write(text)
