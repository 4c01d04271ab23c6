"""Who goes up and down, whoever has left."""

import random

import pytest

from engine.stages import Field, Finish, StageRow, overall, read_plan
from engine.stages.divisions import ladder, zones
from engine.text.remarks import InputError


def finish(*divisions, promote=2, out="", points=None):
    """Each division is its names in finishing order."""
    plan = read_plan({"groups": len(divisions), "grouping": "divisions", "promote": promote})
    table = {}
    for group, names in enumerate(divisions, 1):
        for rank, name in enumerate(names, 1):
            row = dict.fromkeys(StageRow.__dataclass_fields__, 0) | {"entrant": len(table), "group": group}
            row |= {"rank": rank, "position": rank, "disqualified": name in out}
            table[name] = StageRow(**row | {"points": (points or {}).get(name, 9 - rank)})
    return Finish(plan, table)


def next_divisions(before, gone=""):
    order = ladder(before, before.table.keys() - set(gone))
    groups = before.plan.members_of(Field(len(order))).values()
    return ["".join(order[seed] for seed in members) for members in groups]


@pytest.mark.parametrize(
    ("gone", "after"),
    [
        ("", ["ABEF", "CDGH"]),
        ("E", ["ABFG", "CDH"]),
        ("B", ["AEFC", "DGH"]),
        ("D", ["ABEF", "CGH"]),
        ("ABCD", ["EF", "GH"]),
    ],
)
def test_gaps_are_filled_by_the_next_in_line(gone, after):
    assert next_divisions(finish("ABCD", "EFGH"), gone) == after


def test_a_middle_division_sends_both_ways_and_the_disqualified_never_go_up():
    before = finish("ABC", "DEF", "GHI", promote=1, out="GHI")
    assert zones(before) == {"C": "relegation", "D": "promotion", "F": "relegation"}
    assert next_divisions(finish("ABC", "DEF", "GHI", promote=1)) == ["ABD", "CEG", "FHI"]


def test_a_middle_division_sends_no_more_than_half_each_way():
    before = finish("AB", "CD", "EF")
    assert ("".join(zones(before)), next_divisions(before)) == ("BCDE", ["AC", "BE", "DF"])


def test_with_no_promotion_nobody_moves():
    before = finish("ABC", "DEF", promote=None)
    assert (zones(before), next_divisions(before)) == ({}, ["ABC", "DEF"])


@pytest.mark.parametrize("seed", range(20))
def test_everyone_who_plays_on_is_placed_once_and_the_zones_come_true(seed):
    luck = random.Random(seed)
    size, count = luck.randint(2, 6), luck.randint(1, 4)
    names = "ABCDEFGHIJKLMNOPQRSTUVWX"[: size * count]
    before = finish(
        *(names[n : n + size] for n in range(0, len(names), size)), promote=luck.randint(1, size // 2)
    )
    staying = set(luck.sample(names, luck.randint(0, len(names))))
    assert sorted(ladder(before, staying)) == sorted(staying)
    step = {"promotion": -1, "relegation": 1, None: 0}
    after = {name: group for group, members in enumerate(next_divisions(before), 1) for name in members}
    assert after == {name: row.group + step[zones(before).get(name)] for name, row in before.table.items()}


@pytest.mark.parametrize("method", ["sum", "last_stage"])
def test_no_points_lift_a_lower_division_above_a_higher(method):
    rows = overall([finish("AB", "CD", points={"A": 1, "B": 0, "C": 30})], method)
    assert [(row.rank, row.entry) for row in rows] == [(1, "A"), (2, "B"), (3, "C"), (4, "D")]


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"promote": 2}, "needs_divisions"),
        ({"grouping": "tiers"}, "invalid_grouping"),
        ({"grouping": "divisions", "promote": 0}, "invalid_promote"),
        ({"grouping": "divisions", "format": "swiss"}, "not_for_format"),
    ],
)
def test_a_faulty_setting_is_named(settings, code):
    with pytest.raises(InputError) as refusal:
        read_plan(settings)
    assert [problem.code for problem in refusal.value.problems] == [code]
