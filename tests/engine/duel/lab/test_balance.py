import json

import numpy as np
import pytest

from engine.duel import Rules, play, read_rules, read_sheet
from engine.duel.lab.balance import balance
from engine.duel.lab.pool import Pool, cycles, equilibrium
from engine.duel.lab.report import report
from engine.duel.random_sheets import random_field
from engine.duel.skills import Kind
from engine.text.remarks import InputError

RULES = Rules()
ROCK_PAPER_SCISSORS_AND_A_LOSER = np.array([[0, -1, 1, 1], [1, 0, -1, 1], [-1, 1, 0, 1], [-1, -1, -1, 0]])


@pytest.fixture(scope="module")
def found():
    return balance(RULES, seed=3, matches=100_000, max_level=2)


def about(*builds, weights=(1.0,), rules=RULES):
    return report([read_sheet(f"name:A {build}") for build in builds], np.array(weights), rules, 1)


def shares(made):
    return {each["skill"]: each["share"] for each in made["skills"] if each["share"]}


def test_rock_paper_scissors_is_played_evenly_and_is_one_cycle():
    weights = equilibrium(ROCK_PAPER_SCISSORS_AND_A_LOSER)
    assert weights == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])
    assert cycles(ROCK_PAPER_SCISSORS_AND_A_LOSER, weights, 5) == [[0, 2, 1]]


def test_nothing_in_a_pool_beats_its_mix():
    pool = Pool(RULES)
    for seed in range(3):
        pool.add(random_field(seed, 40, RULES))
        mix, weights = pool.solve()
    assert (pool.outcomes == -pool.outcomes.T).all()
    assert (pool.outcomes[:, [pool.sheets.index(sheet) for sheet in mix]] @ weights).max() < 1e-5


def test_the_report_agrees_with_the_referee(found):
    mix = [read_sheet(each["sheet"], RULES) for each in found["mix"]]
    weights = [each["weight"] for each in found["mix"]]
    margins = [[np.subtract(*play(a, b).hp) for b in mix] for a in mix]
    assert found["margins"] == margins
    assert found["matrix"] == np.sign(margins).tolist()
    assert sum(weights) == pytest.approx(1, abs=1e-4)
    assert np.abs(np.sign(margins) @ weights).max() < 1e-4
    assert found["cycles"]
    assert all(margins[a][b] > 0 and margins[b][c] > 0 and margins[c][a] > 0 for a, b, c in found["cycles"])
    counter = read_sheet(found["best_counter"]["sheet"], RULES)
    edge = np.sign([np.subtract(*play(counter, sheet).hp) for sheet in mix]) @ weights
    assert found["best_counter"]["margin"] == pytest.approx(edge, abs=1e-4)
    assert not found["converged"]
    assert max(skill.level for sheet in mix for skill in sheet.skills) == 2
    assert [each["skill"] for each in found["skills"]] == list(Kind)


def test_a_seed_gives_the_same_report_within_its_matches_and_tells_its_progress(found):
    told = []
    again = balance(RULES, seed=3, matches=100_000, max_level=2, progress=told.append)
    assert json.loads(json.dumps(again)) == found
    assert told == sorted(told)
    assert 90_000 < told[-1] < found["matches"] <= 100_000


@pytest.mark.parametrize("budget", [1, 10, 200])
def test_the_fewest_matches_still_give_a_report(budget):
    made = balance(Rules(budget=budget), matches=1000)
    assert made["mix"]
    assert made["matches"] <= 1000


@pytest.mark.parametrize("seed", range(3))
def test_a_search_too_short_to_find_a_counter_does_not_claim_to_have_converged(seed):
    assert not balance(RULES, seed=seed, matches=3000)["converged"]


def test_a_game_with_one_best_build_converges_on_it_early():
    made = balance(read_rules({"budget": 3, "skills": {"attack": {1: {"power": 50}}}}), matches=100_000)
    assert made["converged"]
    assert made["matches"] < 60_000
    assert shares(made) == {"attack": 1}


def test_a_game_with_no_skills_is_all_time_outs():
    made = balance(Rules(banned=frozenset(Kind)), matches=10_000)
    assert made["rates"] == {"draws": 1, "double_knockouts": 0, "time_outs": 1}


@pytest.mark.parametrize("passenger", ["[unlock]", "[breakthrough]", "[rest*90][sonic]"])
def test_a_skill_that_is_not_worth_its_point_has_no_share(passenger):
    assert shares(about(f"HP:10 1:[smash][rest] 2:{passenger}")) == {"smash": 1}


def test_shares_and_rates_are_weighted_by_the_mix():
    made = about("HP:20 1:[smash][rest]", "HP:50", weights=(0.75, 0.25))
    assert shares(made) == {"smash": 0.75}
    assert made["rates"] == {"draws": 0.625, "double_knockouts": 0.5625, "time_outs": 0.0625}


@pytest.mark.parametrize(("name", "value"), [("matches", 5), ("max_level", 4)])
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(InputError, match=name):
        balance(RULES, **{name: value})
