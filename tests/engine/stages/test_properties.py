import json
import random
from collections import Counter
from dataclasses import asdict
from itertools import combinations

import numpy as np
import pytest

from engine.stages import Format, StageRow, explain
from tests.engine.stages.staging import DOUBLE, SINGLE, by_luck, stage

# Every small field, and those about the sizes where a bracket doubles or a Swiss begins to use a window.
QUICK = {*range(2, 14), 16, 17, 24, 33, 64, 65}
pytestmark = pytest.mark.parametrize(
    "size", [pytest.param(size, marks=() if size in QUICK else pytest.mark.slow) for size in range(2, 66)]
)


def assert_nobody_plays_twice_in_a_round(staged):
    seats = [(round, side) for _, round, _, *sides in staged.played.pairs.table().tolist() for side in sides]
    assert len(set(seats)) == len(seats)


def test_each_pair_of_a_group_meets_once(size):
    for groups in {1, max(1, size // 7)}:
        league = stage(size, groups=groups)
        homes = league.plan.groups_of(league.field)
        expected = [[a, b] for a, b in combinations(range(size), 2) if homes[a] == homes[b]]
        assert sorted(np.sort(league.played.pairs.sides).tolist()) == expected
        assert league.plan.total(size) == len(expected)


def test_everyone_but_the_champion_goes_out_on_one_loss(size):
    cup = stage(size, by_luck(size), format=SINGLE)
    assert cup.column("losses") == [0] + [1] * (size - 1)
    assert cup.plan.total(size) == len(cup.played)
    cup = stage(size, by_luck(size), format=SINGLE, third_place=True)
    assert cup.plan.total(size) == len(cup.played)
    assert_nobody_plays_twice_in_a_round(cup)


def test_with_a_reset_everyone_but_the_champion_goes_out_on_two_losses(size):
    luck = random.Random(size)
    cup = stage(size, lambda a, b: (luck.randrange(9), luck.randrange(9)), format=DOUBLE, final_reset=True)
    champion, *others = cup.column("losses")
    assert (champion < 2, others) == (True, [2] * (size - 1))
    assert len(cup.played) == cup.plan.total(size) - 1 + champion
    assert_nobody_plays_twice_in_a_round(cup)
    latest = Counter()
    for _, round, _, a, b in cup.played.pairs.table().tolist():
        assert round > max(latest[a], latest[b])
        latest[a] = latest[b] = round


def test_a_swiss_has_no_rematch_and_no_second_bye(size):
    swiss = stage(size, by_luck(size), format="swiss")
    assert len({frozenset(pair) for pair in swiss.played.pairs.sides.tolist()}) == swiss.plan.total(size)
    assert max(swiss.column("byes")) == size % 2
    assert_nobody_plays_twice_in_a_round(swiss)


@pytest.mark.parametrize("format", Format)
def test_a_ruled_table_ignores_input_order_adds_up_and_can_be_undone(size, format):
    luck = random.Random(size)
    settings = {"groups": 1 + size // 12} if format == "round_robin" else {}
    criteria = ["points", "head_to_head", "buchholz", "sonneborn_berger", "hp_difference"]
    owners = [luck.randrange(size) for _ in range(size)]
    before = stage(size, by_luck(size), owners=owners, format=format, criteria=criteria, **settings)
    assert len(before.played) == before.plan.total(size)
    a, b = luck.choice(before.played.pairs.sides.tolist())
    ruled = before.ruled(
        disqualified={luck.randrange(size): luck.choice(["forfeit", "strike"]) for _ in range(size % 4)},
        overruled={before.key(a, b): luck.choice([a, b, None])},
        tie_breaks=[luck.sample(range(size), size)],
    )
    end = ruled.end
    assert ruled.shuffled(size).rows == end.rows

    undone = ruled.ruled()
    assert (undone.rows, len(undone.played)) == (before.rows, len(ruled.played))

    for row in luck.sample(end.rows, 2):
        assert StageRow(**json.loads(json.dumps(asdict(row)))) == row
        own = np.flatnonzero(end.stands & (ruled.played.pairs.sides == row.entrant).any(axis=1)).tolist()
        verdicts = {index: end.verdicts[match] for index, match in enumerate(own) if match in end.verdicts}
        steps = explain(ruled.plan, end.rows, row.entrant, ruled.only(own).played, verdicts)
        added = [sum(share.value for share in step.shares) for step in steps if step.figure is not None]
        assert added == [step["value"] for step in row.steps]
