import json
from dataclasses import asdict
from itertools import combinations, permutations

import numpy as np
import pytest

from engine.formats import berger
from engine.standings import Row, Share, rank, shares, table
from engine.text.remarks import InputError

CHESS = (1, 0.5, 0)


def beats(*results):
    return [(winner, loser, 1, 0) for winner, loser in results]


def order(rows):
    return [(row.entrant, row.rank) for row in rows]


def column(rows, criterion):
    return [row.values[criterion] for row in rows]


@pytest.fixture
def exercise():
    """The round robin of six in 'Exercises in Tie-Breaking' (rev. 2403220900, pp. 30-31 and 44)."""
    draws = [(1, 5, 0.5, 0.5), (2, 3, 0.5, 0.5), (4, 6, 0.5, 0.5)]
    beaten = {1: (2, 3, 6), 2: (4, 5, 6), 3: (4, 5, 6), 4: (1,), 5: (4,), 6: (5,)}
    return draws + [(winner, loser, 1, 0) for winner, losers in beaten.items() for loser in losers]


def test_sonneborn_berger_gives_the_published_figures(exercise):
    rows = rank(exercise, criteria=["points", "sonneborn_berger"], points=CHESS)
    assert order(rows) == [(1, 1), (2, 2), (3, 2), (4, 4), (5, 5), (6, 6)]
    assert column(rows, "sonneborn_berger") == [9.25, 6.25, 6.25, 4.25, 3.25, 2.25]


def test_head_to_head_gives_the_published_order(exercise):
    rows = rank(exercise, criteria=["points", "head_to_head"], points=CHESS)
    assert order(rows) == [(1, 1), (2, 2), (3, 2), (6, 4), (5, 5), (4, 6)]
    assert column(rows, "head_to_head") == [2, 0.5, 0.5, 1.5, 1, 0.5]


def test_goals_among_the_tied_decide_group_c_of_euro_2004():
    # Scores from openfootball/euro; the order from Wikipedia's "UEFA Euro 2004 Group C".
    among = [("ITA", "SWE", 1, 1), ("DEN", "SWE", 2, 2), ("DEN", "ITA", 0, 0)]
    others = [("SWE", "BUL", 5, 0), ("DEN", "BUL", 2, 0), ("ITA", "BUL", 2, 1)]
    goals = "head_to_head_goals_scored"
    rows = rank(among + others, ["points", "head_to_head_points", "head_to_head_goal_difference", goals])
    assert order(rows) == [("SWE", 1), ("DEN", 2), ("ITA", 3), ("BUL", 4)]
    assert column(rows, goals) == [3, 2, 1, None]
    assert [row.decided_by for row in rows] == [goals, goals, goals, "points"]


def test_a_rest_in_a_round_robin_earns_nothing():
    rows = table(5, berger(5).sides, np.zeros((10, 2), dtype=int))
    assert [(row.played, row.draws, row.byes, row.points) for row in rows] == [(4, 4, 0, 4)] * 5


def test_a_circle_of_wins_goes_to_the_next_criterion_in_every_input_order():
    scores = {"AB": 1, "BC": 2, "CA": 6, "AD": 1, "BD": 1, "CD": 1}
    tables = [
        rank((a, b, scores.get(a + b, 0), scores.get(b + a, 0)) for a, b in combinations(names, 2))
        for names in permutations("ABCD")
    ]
    assert order(tables[0]) == [("C", 1), ("B", 2), ("A", 3), ("D", 4)]
    assert column(tables[0], "head_to_head") == [3, 3, 3, None]
    assert [row.decided_by for row in tables[0]] == ["hp_difference"] * 3 + ["points"]
    assert tables == [tables[0]] * 24


def test_an_unbroken_tie_shares_a_rank_is_flagged_and_keeps_seed_order():
    sides = [(3, 0), (3, 1), (3, 2), (2, 1), (2, 0), (1, 0)]
    rows = table(4, sides, [(1, 0), (1, 0), (1, 0), (0, 0), (1, 0), (1, 0)])
    assert order(rows) == [(3, 1), (1, 2), (2, 2), (0, 4)]
    assert [row.tied for row in rows] == [False, True, True, False]
    assert [row.decided_by for row in rows] == ["points", None, None, "points"]


def test_head_to_head_is_applied_again_before_the_next_criterion():
    matches = [*beats("BA", "AD", "BC", "DB", "CD"), ("A", "C", 9, 0)]
    rows = rank(matches, ["head_to_head", "head_to_head_difference"])
    assert order(rows) == [("B", 1), ("A", 2), ("C", 3), ("D", 4)]
    assert rows[2].steps == [
        {"criterion": "head_to_head", "value": 3, "level": 4, "first": 1, "unmet": 0},
        {"criterion": "head_to_head", "value": 3, "level": 2, "first": 3, "unmet": 0},
    ]


def test_a_split_by_a_later_head_to_head_criterion_starts_the_run_again():
    matches = [("A", "B", 1, 0), ("B", "C", 3, 0), ("C", "A", 5, 0)]
    rows = rank(matches, ["points", "head_to_head", "head_to_head_difference", "head_to_head_score"])
    assert [(row.entrant, row.decided_by) for row in rows] == [
        ("B", "head_to_head"),
        ("C", "head_to_head"),
        ("A", "head_to_head_difference"),
    ]


def test_a_missing_match_that_could_change_the_order_leaves_the_tie():
    rows = table(3, [(2, 1)], [(1, 0)], criteria=["head_to_head", "head_to_head_score"])
    assert order(rows) == [(0, 1), (1, 1), (2, 1)]
    assert rows[0].steps[0]["unmet"] == 2


def test_beating_all_the_tied_decides_though_they_never_met_each_other():
    assert order(rank(beats("CA", "CB"), ["head_to_head"])) == [("C", 1), ("A", 2), ("B", 2)]


def test_an_outcome_overrides_the_scores_but_leaves_their_difference():
    rows = table(2, [(0, 1)], [(7, 0)], outcomes=[-1])
    assert [(row.entrant, row.points, row.values["hp_difference"]) for row in rows] == [(1, 3, -7), (0, 0, 7)]


def test_a_bye_earns_a_win_s_points_and_shows_as_a_share():
    sides, scores = [(0, 1), (2, 0)], [(1, 0), (0, 0)]
    rows = table(3, sides, scores, criteria=["points", "buchholz", "sonneborn_berger"], byes=[0, 1, 1])
    top = rows[0]
    assert (top.entrant, top.played, top.wins, top.byes) == (2, 1, 0, 1)
    assert top.values == {"points": 4, "buchholz": 8, "sonneborn_berger": 6}
    assert shares(rows, 2, "sonneborn_berger", sides, scores) == [Share(0, 2), Share(None, 4)]


def test_three_tenths_are_level_with_three_times_a_tenth():
    matches = [("A", "Z", 1, 0), *[("B", "Z", 0, 0)] * 3]
    rows = rank(matches, ["points"], points=(0.3, 0.1, 0))
    assert [(row.rank, row.points) for row in rows] == [(1, 0.3)] * 3


def test_scores_too_large_for_floats_and_int64_sums_stay_exact():
    big = 2**62
    rows = table(3, [(0, 2), (0, 2), (1, 2), (1, 2)], [(big, 0)] * 3 + [(big + 1, 0)])
    assert column(rows, "hp_difference") == [2 * big + 1, 2 * big, -4 * big - 1]


def test_entrants_without_matches_have_rows():
    assert rank([]) == []
    assert [(row.rank, row.tied, row.decided_by) for row in table(1, [], [])] == [(1, False, None)]
    assert [(row.rank, row.tied, row.played) for row in table(2, [], [])] == [(1, True, 0)] * 2


def test_names_of_mixed_kinds_are_listed_the_same_either_way():
    assert rank([(7, "Laura", 0, 0)]) == rank([("Laura", 7, 0, 0)])


def test_rows_survive_json_with_whole_figures_as_ints(exercise):
    rows = rank(exercise, points=CHESS)
    assert [Row(**json.loads(json.dumps(asdict(row)))) for row in rows] == rows
    assert json.dumps(column(rows, "head_to_head")[:2]) == "[2, 0.5]"


def test_every_bad_criterion_is_reported_with_its_place():
    with pytest.raises(InputError, match="Did you mean 'buchholz'") as error:
        rank([], ["bucholz", "head_to_head", "head_to_head_points", ["wins"]])
    assert [(problem.code, problem.location) for problem in error.value.problems] == [
        ("unknown_criterion", ("criteria", 0)),
        ("repeated_criterion", ("criteria", 2)),
        ("unknown_criterion", ("criteria", 3)),
    ]


@pytest.mark.parametrize(
    ("argument", "bad"),
    [
        ("criteria", []),
        ("criteria", "points"),
        ("points", (3, 1)),
        ("points", ("3", 1, 0)),
        ("points", (True, 1, 0)),
        ("points", (float("inf"), 1, 0)),
        ("sides", [(0, 2)]),
        ("sides", [(-1, 0)]),
        ("sides", [(1, 1)]),
        ("scores", []),
        ("scores", [(float("nan"), 0)]),
        ("scores", [(None, 0)]),
        ("outcomes", [2]),
        ("byes", [1]),
        ("byes", [0, -1]),
    ],
)
def test_bad_input_is_refused_by_name(argument, bad):
    with pytest.raises(InputError) as error:
        table(2, **{"sides": [(0, 1)], "scores": [(1, 0)], argument: bad})
    assert [problem.code for problem in error.value.problems] == [f"invalid_{argument}"]
