from dataclasses import replace

import numpy as np
import pytest

from engine.stages import explain, join_results, next_pairs
from tests.engine.stages.staging import by_luck, stage, with_upsets


def rounds(swiss):
    pairs = swiss.played.pairs
    return [np.sort(pairs.sides[pairs.round == number]).tolist() for number in np.unique(pairs.round)]


def test_the_top_half_opens_against_the_bottom_half_and_then_winners_meet():
    assert rounds(stage(8, format="swiss"))[:2] == [
        [[0, 4], [1, 5], [2, 6], [3, 7]],
        [[0, 2], [1, 3], [4, 6], [5, 7]],
    ]


def test_the_third_round_of_four_is_the_only_one_left():
    assert rounds(stage(4, format="swiss", rounds=3)) == [
        [[0, 2], [1, 3]],
        [[0, 1], [2, 3]],
        [[0, 3], [1, 2]],
    ]


def test_three_rounds_of_five_give_three_different_byes_from_the_bottom():
    swiss = stage(5, format="swiss", rounds=3)
    assert swiss.passes == [("R1.3", "bye", 4), ("R2.3", "bye", 3), ("R3.3", "bye", 2)]
    assert (swiss.row(4).byes, swiss.row(4).points) == (1, 3)


@pytest.mark.parametrize("size", range(2, 12))
def test_too_many_rounds_become_a_full_round_robin_with_a_notice(size):
    for seed in range(3):
        swiss = stage(size, by_luck(seed), format="swiss", rounds=50)
        met = {frozenset(pair) for pair in swiss.played.pairs.sides.tolist()}
        assert len(met) == len(swiss.played) == swiss.plan.total(size) == size * (size - 1) // 2
    assert [notice.code for notice in swiss.plan.notices(size)] == ["fewer_rounds"]


def test_a_long_swiss_of_a_large_field_plays_every_round():
    swiss = stage(66, format="swiss", rounds=34)
    assert len({frozenset(pair) for pair in swiss.played.pairs.sides.tolist()}) == 34 * 33


@pytest.mark.parametrize(("size", "owned", "forced"), [(8, 4, 0), (100, 50, 0), (100, 53, 3)])
def test_one_owner_s_entries_meet_no_more_than_they_must(size, owned, forced):
    swiss = stage(size, format="swiss", rounds=3, owners=[1] * owned + [0] * (size - owned))
    assert [sum(b < owned for _, b in pairs) for pairs in rounds(swiss)] == [forced] * 3


def test_a_half_stored_round_is_finished_as_it_was_paired():
    swiss = stage(9, by_luck(1), format="swiss")
    half = swiss.only(range(6))
    waiting = next_pairs(half.plan, half.field, half.played, half.rulings)
    assert waiting.table().tolist() == swiss.played.pairs[6:8].table().tolist()


def test_matches_from_another_pairing_do_not_stand():
    swiss, other = stage(8, format="swiss"), stage(8, with_upsets((4, 0)), format="swiss")
    mixed = replace(swiss, played=join_results([swiss.played, other.only(range(4, 12)).played]))
    assert (mixed.matches, mixed.column("points")) == (swiss.matches, swiss.column("points"))


def test_rulings_change_the_table_and_not_the_rounds():
    swiss = stage(7, format="swiss")
    ruled = swiss.ruled(overruled={swiss.key(0, 3): 3}, disqualified={6: "forfeit"})
    assert (ruled.matches, ruled.row(0).points, ruled.row(6).points) == (swiss.matches, 6, 0)


def test_a_tie_break_with_a_bye_names_its_rule_and_each_share():
    swiss = stage(5, format="swiss", rounds=3, criteria=["buchholz"])
    (step,) = explain(swiss.plan, swiss.rows, 4, swiss.played, swiss.end.verdicts)
    met = {a + b - 4 for a, b in swiss.played.pairs.sides.tolist() if 4 in (a, b)}
    expected = {opponent: swiss.row(opponent).points for opponent in met} | {None: swiss.row(4).points}

    assert (step.title, "bye" in step.rule) == ("Buchholz", True)
    assert {share.opponent: share.value for share in step.shares} == expected
    assert step.figure == sum(expected.values())
