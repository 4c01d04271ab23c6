from itertools import permutations

import pytest

from engine.stages import Reason, Rulings, Verdict, explain, match_key, next_pairs, rate, records_of
from tests.engine.stages.staging import SINGLE, drawn, stage, with_upsets


def test_five_play_ten_matches_in_five_rounds_and_a_rest_earns_nothing():
    league = stage(5)
    assert (len(league.played), league.played.pairs.round.max()) == (10, 5)
    assert league.column("points") == [12, 9, 6, 3, 0]


def test_each_group_has_its_own_table_and_ratings():
    league = stage(7, groups=2)
    assert league.column("entrant") == [0, 3, 4, 1, 2, 5, 6]
    assert league.column("rank") == [1, 2, 3, 1, 2, 3, 4]
    rated, alone = rate(records_of(league.plan, league.field, league.played, league.end)), stage(3)
    assert [rated[entrant] for entrant in (0, 3, 4)] == rate(
        records_of(alone.plan, alone.field, alone.played, alone.end)
    )


def test_a_circle_split_by_hp_difference_ranks_one_to_four_in_every_seed_order():
    margins = {"AB": 9, "BC": 5, "CA": 1, "AD": 1, "BD": 4, "CD": 1}
    for names in permutations("ABCD"):
        league = stage(4, lambda a, b, n=names: (margins.get(n[a] + n[b], 0), margins.get(n[b] + n[a], 0)))
        assert [(names[row.entrant], row.rank) for row in league.rows] == [
            ("A", 1),
            ("B", 2),
            ("C", 3),
            ("D", 4),
        ]
        assert league.rows[0].decided_by == "hp_difference"


def test_only_the_missing_matches_are_asked_for():
    league = stage(6, groups=2)
    part = league.only([0, 2, 3, 5, 5])
    waiting = next_pairs(part.plan, part.field, part.played, part.rulings)
    assert waiting.table().tolist() == league.played.pairs.table()[[1, 4]].tolist()


def test_a_match_stored_twice_counts_once():
    assert stage(3).only([0, 1, 2, 1]).rows == stage(3).rows


def test_a_match_between_one_owner_s_entries_scores_nothing():
    league = stage(3, owners=[5, 5, 0])
    assert [(row.points, row.played, row.values["hp_difference"]) for row in league.rows[:2]] == [
        (3, 1, 1)
    ] * 2
    assert list(league.end.verdicts.values()) == [Verdict(0, False, Reason.SAME_OWNER)]


def test_a_forfeit_gives_each_opponent_a_win_and_no_hp_difference():
    league = stage(3).ruled(disqualified={0: "forfeit"})
    lines = [(row.entrant, row.wins, row.losses, row.values["hp_difference"]) for row in league.rows]
    assert lines == [(1, 2, 0, 1), (2, 1, 1, -1), (0, 0, 2, 0)]


def test_struck_matches_count_for_nobody_and_the_entrant_is_last_even_so():
    league = stage(3).ruled(disqualified={0: "strike"})
    assert [(row.entrant, row.rank, row.played) for row in league.rows] == [(1, 1, 1), (2, 2, 1), (0, 3, 0)]
    assert set(league.end.verdicts.values()) == {Verdict(None, False, Reason.STRUCK)}


def test_nobody_gains_from_the_forfeit_of_their_own_entry():
    assert stage(2, owners=[1, 1]).ruled(disqualified={0: "forfeit"}).row(1).points == 0


def test_a_match_can_be_overruled_to_a_draw():
    league = stage(2)
    assert league.ruled(overruled={league.key(0, 1): None}).column("points") == [1, 1]


def test_a_ruling_cannot_name_a_winner_who_did_not_play():
    with pytest.raises(ValueError, match="one of its two"):
        Rulings(overruled={match_key(1, 1, 1, 0, 1): 2})


def test_a_tie_break_orders_a_tie_and_is_explained():
    league = stage(3, drawn).ruled(tie_breaks=[[2, 0, 1]])
    assert [(row.entrant, row.rank, row.tied) for row in league.rows] == [
        (2, 1, False),
        (0, 2, False),
        (1, 3, False),
    ]
    assert explain(league.plan, league.rows, 2, league.played, {})[-1].criterion == "ruling"


def test_a_tie_break_that_leaves_someone_out_leaves_the_tie():
    league = stage(3, drawn).ruled(tie_breaks=[[2, 0]])
    assert (league.column("entrant"), league.column("tied")) == ([2, 1, 0], [True] * 3)


def test_a_tie_break_does_not_move_those_whom_the_results_split():
    league = stage(3, with_upsets((1, 0)))
    assert league.ruled(tie_breaks=[[2, 0, 1]]).rows == league.rows


def test_a_knockout_place_is_explained_by_its_round():
    cup = stage(16, format=SINGLE)
    assert [step.note for step in explain(cup.plan, cup.rows, 15, cup.played, {})] == ["Round of 16"]
