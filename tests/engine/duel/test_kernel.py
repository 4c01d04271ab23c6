"""The kernel gives the referee's results."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from engine.duel import Rules, play_many, read_rules, read_sheet
from engine.duel.bulk import referee_many
from engine.duel.game import DuelGame
from engine.duel.kernel import field, loading
from engine.duel.kernel.packing import SKILL_CODES
from engine.duel.random_sheets import random_field
from engine.duel.rules import MAX_BUDGET, MAX_TURNS
from engine.duel.sheet import Sheet, Skill, Step
from engine.duel.skills import LEVELS, Kind
from engine.duel.tallies import tally
from engine.values import Tally
from tests.engine.duel.fuzzing import by_kernel, compare, listed, random_case
from tests.engine.duel.staging import fighter
from tests.engine.duel.test_cases import DUELS, WORKED

RULES = Rules(budget=16)
SHEETS = random_field(5, 12, RULES)
PAIRS = np.array(list(product(range(12), repeat=2)))


@pytest.fixture(autouse=True)
def _kernel_loaded():
    loading.load()


def rapid_rules(turn_limit, **numbers):
    """Every skill fires on each turn that a line names it."""
    skills = {kind: {level: {"charge": 1, "cooldown": 0} for level in LEVELS} for kind in Kind}
    for name, changes in numbers.items():
        skills[name[:-1]][int(name[-1])] |= changes
    return read_rules(
        {"budget": MAX_BUDGET, "hp_per_point": 1000, "turn_limit": turn_limit, "skills": skills}
    )


def crowd(rules, **groups):
    """From `trap2=(5, "rest*9 X")`: five Lv2 traps, each as X on a line of its own. The rest buys HP."""
    skills, lines = [], []
    for name, (copies, line) in groups.items():
        for copy in range(copies):
            skills.append({"skill": name[:-1], "level": name[-1], "label": f"{name}-{copy}"})
            lines.append(line.replace("X", f"{name}-{copy}").split())
    hp = (rules.budget - 2 * len(skills)) * rules.hp_per_point
    return read_sheet({"name": "Crowd", "hp": hp, "skills": skills, "lines": lines}, rules)


def assert_agree(sheets, rules, pairs=((0, 1), (1, 0))):
    assert by_kernel(sheets, pairs, rules) == listed(referee_many(sheets, pairs, rules))


def test_every_skill_has_a_code_of_its_own():
    """Each phase has room for four kinds."""
    assert {kind: codes[1] // 16 for kind, codes in SKILL_CODES.items()} == {
        kind: kind.phase for kind in Kind
    }


@pytest.mark.parametrize("first", range(0, 300, 50))
def test_random_sheets_under_random_rules(first):
    assert sum(compare(seed, allowance=60_000) for seed in range(first, first + 50)) > 500


@pytest.mark.parametrize("levels", [(1,), LEVELS])
def test_random_sheets_under_the_original_rules(levels):
    sheets = random_field(2, 80, Rules(), levels=levels)
    assert_agree(sheets, Rules(), np.random.default_rng(2).integers(80, size=(600, 2)))


def test_every_duel_case():
    for case in [*DUELS, WORKED]:
        rules = Rules(budget=case.get("budget", 10))
        sheets = [read_sheet(case[seat], rules) for seat in "ab"]
        assert by_kernel(sheets, [(0, 1)], rules) == [(tuple(case["hp_by_turn"][-1]), case["turns"])]


def test_the_most_attacks_that_can_be_held_and_land_together():
    rules = rapid_rules(6, delay1={"cooldown": 1})
    assert_agree([crowd(rules, attack1=(99, "X")), crowd(rules, delay1=(1, "X rest"))], rules)


def test_quick_waves_against_the_most_attacks():
    """Under NUMBA_BOUNDSCHECK, this shows that the side with no quick attack stays within its list."""
    rules = rapid_rules(6, delay1={"cooldown": 1})
    quick = crowd(rules, delay1=(1, "X rest"), attack1=(9, "X"), stun2=(9, "X"))
    aimed = [replace(s, target=f"attack1{s.label[-2:]}") if s.kind is Kind.STUN else s for s in quick.skills]
    assert_agree([crowd(rules, attack1=(99, "X")), replace(quick, skills=tuple(aimed))], rules)


def test_the_most_guards_that_can_be_up_and_felled():
    rules = rapid_rules(40, guard1={"cooldown": 2}, attack1={"power": 60})
    breaker = crowd(rules, attack1=(2, "X rest"), breakthrough2=(1, "X rest*3"))
    assert_agree([crowd(rules, guard1=(99, "X")), breaker], rules)


@pytest.mark.parametrize("targets", [2, 58, 59, 60, 90])
def test_a_voided_enchantment_stays_lost_while_other_attacks_take_theirs(targets):
    rules = rapid_rules(6)
    attacks = [Skill(Kind.ATTACK, f"a{n}", 1) for n in range(targets)]
    additionals = [Skill(Kind.ADDITIONAL, f"e{n}", 1, f"a{n}") for n in range(targets)]
    line = [None, additionals[-1].label, additionals[-2].label, attacks[-2].label, attacks[-1].label, None]
    sheet = Sheet("Many", 1000, (*attacks, *additionals), (tuple(map(Step, line)),))
    assert_agree([sheet, crowd(rules, stun1=(1, "X rest*5"), attack1=(1, "X rest*5"))], rules)


def test_a_trap_stolen_once_sprung_answers_its_old_owner_that_turn():
    rules = replace(rapid_rules(2), hp_per_point=5)
    thief = fighter("1: attack1 unlock3>smash smash1", rules)
    assert_agree([thief, fighter("1: trap3 attack1 attack1 attack1; 2: attack1", rules)], rules)


@pytest.mark.parametrize("power", [819, 820, 1000])
def test_more_damage_in_a_turn_than_a_forecast_holds(power):
    rules = rapid_rules(3, attack1={"power": power})
    assert_agree([crowd(rules, attack1=(5, "X")), crowd(rules, attack1=(1, "X"))], rules)


@pytest.mark.parametrize("turns_of_stuns", [3, 4, 52])
def test_more_marks_in_a_turn_than_a_forecast_holds(turns_of_stuns):
    rules = rapid_rules(400)
    stunner = crowd(rules, stun1=(5, f"X*{turns_of_stuns} rest*999"), attack1=(1, "rest*60 X rest*999"))
    assert_agree([stunner, crowd(rules, attack1=(1, "X"))], rules)


def frenzy_feud(turns, copies):
    """The most damage known. On the last turn, one side's traps turn a pile of Additional Lv3 into frenzy,
    and the other's traps each return all of that frenzy.
    """
    rules = rapid_rules(turns, additional1={"power": 1000})
    last = f"rest*{turns - 1} X"
    a = crowd(rules, additional3=(copies, "X"), trap2=(copies, "X"), unlock2=(1, last), attack1=(1, last))
    b = crowd(rules, trap2=(2 * copies, "X"), unlock2=(1, last), attack1=(1, last), smash1=(1, last))
    skills = tuple(replace(s, target="smash1-0") if s.kind is Kind.UNLOCK else s for s in b.skills)
    return [a, replace(b, skills=skills)], rules


def feud_hp(sheets, turns, copies):
    pile, traps = turns * copies, 2 * turns * copies
    frenzy = (traps + 1) * pile - pile
    first_wave = traps * (1 + 1000 * pile) + 1, 1 + 1000 * pile + 1
    second_wave = 4 + 1000 * frenzy, (pile - 1) * (4 + 1000 * frenzy)
    return tuple(
        sheet.hp - one - two for sheet, one, two in zip(sheets, first_wave, second_wave, strict=True)
    )


def test_the_largest_piles_wrap_no_integer():
    """The referee could never finish the full size, so it checks the formula at a small one."""
    small, rules = frenzy_feud(4, 2)
    assert listed(referee_many(small, [(0, 1)], rules)) == [(feud_hp(small, 4, 2), 4)]
    large, rules = frenzy_feud(MAX_TURNS, 48)
    assert by_kernel(large, [(0, 1)], rules) == [(feud_hp(large, MAX_TURNS, 48), MAX_TURNS)]
    assert min(feud_hp(large, MAX_TURNS, 48)) < -(10**17)


@pytest.mark.parametrize("seed", range(12))
def test_tallies_equal_the_referees(seed, monkeypatch):
    sheets, pairs, rules = random_case(seed)
    lengths = np.random.default_rng(seed).integers(1, rules.turn_limit + 1, len(pairs))
    counted = tally(sheets, pairs, lengths, rules)
    monkeypatch.setattr(loading, "_kernel", None)
    assert counted == tally(sheets, pairs, lengths, rules)


ATTACK, STEPS = Skill(Kind.ATTACK, "x"), ((Step("x"),),)
MANY = [f"x{number}" for number in range(300)]


@pytest.mark.parametrize(
    "unfit",
    [
        Sheet("Giant", 2**40, (ATTACK,), STEPS),
        Sheet("Slow", 5, (ATTACK,), ((Step("x", 2**40),),)),
        Sheet("Lost", 50, (ATTACK, Skill(Kind.ADDITIONAL, "y", 1, "z")), (*STEPS, (Step("y"),))),
        Sheet("Aimed", 50, (ATTACK, Skill(Kind.GUARD, "y", 1, "x")), (*STEPS, (Step("y"),))),
        Sheet("Horde", 5, tuple(Skill(Kind.ATTACK, x) for x in MANY), tuple((Step(x),) for x in MANY)),
    ],
    ids=lambda sheet: sheet.name,
)
def test_a_sheet_that_no_rules_allow_goes_to_the_referee(unfit):
    sheets, pairs = [SHEETS[0], unfit, SHEETS[1]], [(0, 1), (0, 2), (1, 2)]
    assert listed(play_many(sheets, pairs, RULES)) == listed(referee_many(sheets, pairs, RULES))
    assert tally(sheets, [(0, 1)], [1], RULES)[1][0] == Tally(unfit.skills[0].label, 1, 1)


def test_a_field_too_large_to_keep_is_played_in_parts(monkeypatch):
    monkeypatch.setattr(field, "MOST_TIMETABLE_BYTES", 12_000)
    assert_agree(SHEETS, RULES, PAIRS)


def test_results_keep_the_order_given_however_the_pairs_are_sorted_and_split(monkeypatch):
    monkeypatch.setattr("engine.duel.kernel.compiled.ORDERED_AT_ONCE", 50)
    assert_agree(SHEETS, RULES, np.random.default_rng(3).permutation(PAIRS))


def test_prepared_sheets_are_packed_once(monkeypatch):
    packings, pack_sheets = [], field.pack_sheets
    monkeypatch.setattr(field, "pack_sheets", lambda sheets: packings.append(1) or pack_sheets(sheets))
    game = DuelGame()
    prepared = game.prepare(SHEETS, RULES)
    assert (list(prepared), prepared[-1], len(prepared), packings) == (SHEETS, SHEETS[-1], 12, [])
    game.play_pairs(prepared, PAIRS[:5], RULES)
    game.tally(prepared, PAIRS, game.play_pairs(prepared, PAIRS, RULES)[1], RULES)
    assert packings == [1]


def test_sheets_prepared_for_other_rules_play_by_the_rules_given():
    prepared, other = DuelGame().prepare(SHEETS, RULES), Rules(budget=16, turn_limit=7)
    play_many(prepared, PAIRS, RULES)
    assert listed(play_many(prepared, PAIRS, other)) == listed(referee_many(SHEETS, PAIRS, other))


def test_pairs_may_be_strided_read_only_or_narrow():
    frozen = PAIRS.copy()
    frozen.flags.writeable = False
    expected = listed(referee_many(SHEETS, PAIRS, RULES))
    for pairs in (frozen, np.asfortranarray(PAIRS), PAIRS.astype(np.uint8)):
        assert listed(play_many(SHEETS, pairs, RULES)) == expected


def test_threads_can_share_a_field():
    prepared, pairs = DuelGame().prepare(SHEETS, RULES), np.tile(PAIRS, (50, 1))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _thread: listed(play_many(prepared, pairs, RULES)), range(4)))
    assert results == [listed(referee_many(SHEETS, PAIRS, RULES)) * 50] * 4
