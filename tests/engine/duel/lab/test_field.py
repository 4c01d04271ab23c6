import numpy as np
import pytest

from engine.duel import Rules, read_rules, read_sheet, write_sheet
from engine.duel.display.lesson import originals, samples
from engine.duel.house_rules import PRESETS
from engine.duel.lab.field import field, fitted, without
from engine.duel.lab.pool import meet, outcomes_of
from engine.duel.legality import cost
from engine.duel.random_sheets import random_field
from engine.duel.skills import Kind

RULES = Rules()
LAURA = originals()[0]
ODD = [{"budget": n} for n in (1, 2, 3, 5, 200)] + [{"hp_per_point": 7}, {"banned": list(Kind)}]


@pytest.mark.parametrize("house_rules", [*PRESETS.values(), *ODD, {"banned": ["smash", "attack"]}])
def test_the_field_is_legal_distinct_and_spends_the_budget_under_any_rules(house_rules):
    rules = read_rules(house_rules)
    sheets = field(rules)
    assert (
        len({(s.hp, s.skills, s.lines) for s in sheets}) == len({s.name for s in sheets}) == len(sheets) > 0
    )
    for sheet in sheets:
        assert read_sheet(write_sheet(sheet), rules) == sheet
        assert cost(sheet, rules).total == rules.budget


def test_random_sheets_flatter_laura_and_the_field_does_not():
    def wins(opponents):
        return np.mean(outcomes_of(meet([LAURA], opponents, RULES)[0]) > 0)

    assert wins(random_field(0, 200, RULES, levels=[1])) > 0.6
    assert wins(field(RULES)) < 0.35


def test_the_workshop_spars_with_the_original_two_and_then_the_field():
    rules = Rules(budget=14)
    assert samples(rules) == (*originals(), *field(rules))


def test_a_sold_attack_takes_its_enchantments_with_it_and_an_emptied_line_becomes_hp():
    assert without(LAURA, ["sonic"], RULES) == read_sheet("name:Laura HP:35 1:[additional>attack][attack]")


def test_a_sold_skill_leaves_rests_so_that_the_others_keep_their_timing():
    assert [str(step) for step in without(LAURA, ["stun"], RULES).lines[1]] == [
        "rest*3",
        "breakthrough",
        "sonic",
    ]


def test_a_build_cut_to_a_small_budget_keeps_an_attack():
    assert [skill.kind for skill in fitted(LAURA, Rules(budget=3)).skills] == [Kind.ATTACK]
