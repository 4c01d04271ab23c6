"""What a knockout's table calls a place agrees with its rank."""

import random
from dataclasses import replace

import pytest

from engine.stages import explain, no_results
from engine.stages.explaining import placed_by
from engine.stages.plan import FIRST_METHOD
from tests.engine.stages.staging import DOUBLE, SINGLE, by_luck, stage

RANKS = {
    "champion": 1,
    "final": 2,
    "grand_final": 2,
    "grand_final_reset": 2,
    "losers_final": 3,
    "third_place": 3,
    "fourth_place": 4,
}
BRACKETS = [
    {"format": SINGLE},
    {"format": SINGLE, "third_place": True},
    {"format": SINGLE, "third_place": True, "criteria": ["hp_difference"]},
    {"format": DOUBLE},
    {"format": DOUBLE, "final_reset": True},
]
ONE_SEMI_FINAL = {0: "forfeit", 3: "forfeit"}


def test_the_runner_up_is_not_called_third():
    cup = stage(4, format=SINGLE, third_place=True).ruled(disqualified=ONE_SEMI_FINAL)
    assert [(row.rank, row.reached, placed_by(row)) for row in cup.rows[:2]] == [
        (1, "champion", "Champion"),
        (2, "semi_final", "Semi-final"),
    ]


def test_a_stage_of_the_first_method_keeps_its_rows_and_is_labelled_rightly():
    cup = stage(4, format=SINGLE, third_place=True)
    cup = replace(cup, plan=replace(cup.plan, method=FIRST_METHOD)).ruled(disqualified=ONE_SEMI_FINAL)
    second = cup.rows[1]
    assert (second.reached, second.round_reached, placed_by(second)) == (
        "third_place",
        "semi_final",
        "Semi-final",
    )
    assert explain(cup.plan, cup.rows, second.entrant, no_results(), {})[0].note == "Semi-final"


@pytest.mark.parametrize("settings", BRACKETS, ids=str)
def test_a_label_that_names_a_place_is_at_that_rank(settings):
    for seed in range(150):
        luck = random.Random(seed)
        size = luck.randint(2, 17)
        cup = stage(size, by_luck(seed), owners=[luck.choice([0, 0, 1]) for _ in range(size)], **settings)
        out = {}
        for entrant in luck.sample(range(size), size - 1)[: luck.randint(0, size)]:
            out[entrant] = luck.choice(["forfeit", "strike"])
            if luck.random() < 0.2:  # Later pairings then meet some as played, and others as walkovers.
                cup = cup.ruled(disqualified=dict(out))
        rows = [row for row in cup.ruled(disqualified=out).rows if not row.disqualified]
        assert rows[0].reached == "champion", seed
        for row in rows:
            if row.reached in RANKS:
                assert (row.rank, row.tied) == (RANKS[row.reached], False), seed
