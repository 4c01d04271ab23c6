"""The original's worked match, and model-generated duels on which two independent programs agreed."""

import json
from pathlib import Path

import pytest

from engine.duel import Rules, events, play, play_many, read_sheet

CASES = Path(__file__).parent / "cases"
WORKED = json.loads((CASES / "worked-match.json").read_text(encoding="utf-8"))
DUELS = [json.loads(line) for line in (CASES / "duels.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", DUELS, ids=range(1, len(DUELS) + 1))
def test_duel(case):
    rules = Rules(budget=case["budget"])
    sheets = [read_sheet(case[seat], rules) for seat in "ab"]
    match = play(*sheets, rules)
    assert [list(hp) for hp in match.hp_by_turn] == case["hp_by_turn"]
    assert (list(match.hp), match.turns, list(match.firings)) == (case["hp"], case["turns"], case["firings"])
    assert match.events[-1].as_json()["winner"] == case["winner"]
    hp, turns = play_many(sheets, [(0, 1)], rules)
    assert (hp.tolist(), turns.tolist()) == ([case["hp"]], [case["turns"]])


def test_the_worked_match():
    match = play(read_sheet(WORKED["a"]), read_sheet(WORKED["b"]))
    fires_on, voided_on = [{}, {}], [{}, {}]
    for event in match.events:
        if isinstance(event, events.Fired):
            fires_on[event.side].setdefault(event.cause.label, []).append(event.turn)
        elif isinstance(event, events.Voided):
            voided_on[event.side].setdefault(event.skill.label, []).append(event.turn)
    assert [list(hp) for hp in match.hp_by_turn] == WORKED["hp_by_turn"]
    assert (match.winner, match.turns) == ("a", WORKED["turns"])
    assert (fires_on, voided_on) == (WORKED["fires_on"], WORKED["voided_on"])
