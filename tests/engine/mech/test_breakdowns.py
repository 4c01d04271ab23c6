"""Breakdown and repair. The cases are model-generated."""

import json
from pathlib import Path

import pytest

from engine.mech import breakdowns, read_rules, read_sheet
from engine.mech.breakdowns import list_parts, roll_breakdowns
from engine.mech.dice import DiceStream
from tests.engine.mech.building import mech, sheet

CASES = (Path(__file__).parent / "cases/mech-breakdowns.jsonl").read_text(encoding="utf-8").splitlines()
SQUAD = read_sheet(sheet(mech(right="rifle", left="marked mg", fcs="close", gear="link")))  # Costs 44.


@pytest.mark.parametrize("case", [json.loads(row) for row in CASES])
def test_the_recorded_breakdowns_are_reproduced(case):
    counts = {"entry": case["entry"], "wrecks": case["wrecked"], "games": case["games"]}
    report = roll_breakdowns(read_sheet(case["sheet"]), seed=case["seed"], **counts)
    assert [{"mech": index + 1, "slot": slot} for index, slot in report.broken] == case["broken"]


@pytest.fixture
def roll(monkeypatch):
    def loaded(dice=(1, 1, 1), draws=(0,) * 9, *, squad=SQUAD, wrecks=0, games=1, spare=0):
        script = iter(draws)

        class Loaded(DiceStream):
            def roll(self, count):
                return dice[:count]

            def draw(self, n):
                return next(script)

        monkeypatch.setattr(breakdowns, "DiceStream", Loaded)
        rules = read_rules({"budget": 44 + spare})
        return roll_breakdowns(squad, seed="0" * 64, entry=1, wrecks=wrecks, games=games, rules=rules)

    return loaded


def test_bulk_parts_are_listed_twice_and_marked_ones_once():
    assert [slot for _, slot in list_parts(SQUAD)] == ["right", "right", "left", "fcs", "fcs", "gear", "gear"]


def test_faults_come_from_the_lists_length_and_wrecks_a_game(roll):
    assert roll(wrecks=11, games=4).faults == 7 // 6 + 11 // 4


def test_wrecks_add_nothing_when_no_games_were_played(roll):
    assert roll(wrecks=5, games=0).faults == 1


def test_each_die_of_four_or_more_cancels_a_fault(roll):
    assert len(roll((3, 4, 6), wrecks=2).draws) == 1
    assert roll((6, 6, 6)).draws == ()


def test_drawing_a_part_again_does_nothing(roll):
    report = roll(draws=(3, 4, 3), wrecks=2, spare=2)
    assert (len(report.breakdowns), report.broken) == (1, ())


def test_a_squad_with_no_parts_breaks_nothing(roll):
    report = roll(squad=read_sheet(sheet(mech())), wrecks=3)
    assert (report.faults, report.draws) == (3, ())


def test_spare_budget_fixes_in_drawn_order_and_skips_what_it_cannot_afford(roll):
    assert roll(draws=(0, 5, 3), wrecks=2, spare=4).broken == ((0, "right"), (0, "fcs"))


def test_a_marked_part_costs_one_to_fix_and_a_bulk_part_its_price(roll):
    assert [each.cost for each in roll(draws=(2, 0), wrecks=1).breakdowns] == [1, 9]
