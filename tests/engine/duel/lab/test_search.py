from random import Random

import numpy as np
import pytest

from engine.duel import Rules, play_many, read_sheet, write_sheet
from engine.duel.kernel import cache
from engine.duel.lab import loading
from engine.duel.lab.annealing import Arena
from engine.duel.lab.genes import SearchSpace, labelled
from engine.duel.lab.search import best_responses
from engine.duel.random_sheets import random_field, random_sheet
from tests.engine.duel.fuzzing import random_rules

RULES = Rules()
MIX = random_field(3, 12, RULES)


def respond(weights, **options):
    return best_responses(MIX, weights, RULES, **{"seed": 0, "max_level": 1, "count": 3} | options)


def wander(space, opponent, seed, generations):
    """The children of chains that accept every change, with their margins."""
    arena = Arena(space, [opponent], 8, np.random.default_rng(seed))
    arena.chains["changes"] = 2
    genes = np.repeat(space.blank()[None], 8, axis=0)
    for _generation in range(generations):
        genes, margins = arena.play(genes)
        yield from zip(map(space.decode, genes), margins[:, 0], strict=True)


@pytest.mark.parametrize("seed", range(15))
def test_genes_play_as_the_legal_sheets_that_they_decode_to(seed):
    random = Random(seed)
    rules = random_rules(random)
    opponent = random_sheet(random, rules)
    builds, margins = zip(*wander(SearchSpace(rules, 3), opponent, seed, 25), strict=True)
    hp, _turns = play_many([opponent, *builds], [(n, 0) for n in range(1, len(builds) + 1)], rules)
    assert (hp[:, 0] - hp[:, 1]).tolist() == list(margins)
    for build in (labelled(each, "Test") for each in builds[-8:]):
        assert read_sheet(write_sheet(build), rules) == build


def test_the_moves_reach_every_part_of_a_sheet():
    builds = [build for build, _margin in wander(SearchSpace(RULES, 3), MIX[0], 0, 300)]
    skills = [skill for build in builds for skill in build.skills]
    lines = [line for build in builds for line in build.lines]
    assert len({(skill.kind, skill.level) for skill in skills}) == 33
    assert {build.speed for build in builds} >= {1, 2, 3, 4}
    assert any(skill.target for skill in skills)
    assert {(bool(s.label), bool(s.cells)) for line in lines for s in line} == {
        (0, 0),
        (0, 1),
        (1, 0),
        (1, 1),
    }
    assert any(len(set(named := [s.label for s in line if s.label])) < len(named) for line in lines)


def test_a_value_is_the_weighted_wins_minus_losses():
    weights = np.arange(12.0)
    found, played = respond(weights, matches=3000)
    assert 2000 < played <= 3000
    for build, value in found:
        hp, _turns = play_many([build, *MIX], [(0, n) for n in range(1, 13)], RULES)
        assert value == pytest.approx(np.average(np.sign(hp[:, 0] - hp[:, 1]), weights=weights))
    assert [value for _build, value in found] == sorted((value for _build, value in found), reverse=True)


def test_a_short_search_keeps_what_its_start_had_found():
    (best, value), *_rest = respond([1] * 12, matches=100_000)[0]
    alone, started = (respond([1] * 12, matches=120, starts=starts)[0][0][1] for starts in ((), [best]))
    assert alone < value <= started


def test_starts_above_the_highest_level_are_passed_over():
    found, _played = respond([1] * 12, matches=1200, starts=MIX)
    assert {skill.level for build, _value in found for skill in build.skills} == {1}


@pytest.mark.parametrize("weights", [[0] * 12, [1] * 11])
def test_a_mix_needs_its_weights(weights):
    with pytest.raises(ValueError, match="weight"):
        respond(weights, matches=100)


def test_the_search_is_cached_apart_from_a_leagues_kernel():
    loading.load_breed()
    assert list(loading._find_folder().rglob("breeding*.nbi"))
    assert not list(cache.find_folder().rglob("breeding*"))
