from dataclasses import replace

import pytest

from engine.stages import CutTie, Finish, default_method, overall, qualify, read_plan, seed_order
from tests.engine.stages.staging import SINGLE, by_seed, drawn, stage, with_upsets

EVERYONE = range(100)


def through(league, eligible=EVERYONE, **settings):
    return qualify(read_plan(settings), named(league, EVERYONE), eligible)


def named(league, names):
    return Finish(
        league.plan, {names[row.entrant]: row for row in league.rows[::-1]}, league.rulings.tie_breaks
    )


def lines(rows):
    return " ".join(f"{row.rank}{'=' * row.tied}{row.entry}:{row.points}" for row in rows)


def test_a_tie_across_the_cut_is_reported_and_goes_to_the_better_seed_unless_ruled():
    league = stage(4, lambda a, b: drawn(a, b) if {a, b} == {1, 2} else by_seed(a, b))
    assert league.column("tied") == [False, True, True, False]
    unruled, ruled = through(league, take=2), through(league.ruled(tie_breaks=[[2, 1]]), take=2)
    assert (unruled.entrants, unruled.ties) == ([0, 1], [CutTie(None, [1, 2], [1])])
    assert (ruled.entrants, ruled.ties) == ([0, 2], [])
    assert through(league, take=3).ties == through(league, {0, 2, 3}, take=2).ties == []


def test_the_next_in_line_replaces_the_withdrawn_and_the_disqualified():
    league = stage(5).ruled(disqualified={0: "strike"})
    assert through(league, {0, 1, 3, 4}, take=2).entrants == [1, 3]
    assert (through(league).entrants, through(league).origins) == ([1, 2, 3, 4], [0] * 4)


def test_groups_of_different_sizes_merge_by_points_per_match():
    # The groups are 0, 3, 4 and 1, 2, 5, 6. Entrant 3 has 3 points from two matches, and 5 has 3 from three.
    assert through(stage(7, groups=2)).entrants == [0, 1, 2, 3, 5, 4, 6]


def test_merging_keeps_a_group_s_order_where_points_do_not_lead_it():
    league = stage(
        6, lambda a, b: (0, 50) if (a, b) == (3, 4) else by_seed(a, b), groups=2, criteria=["hp_difference"]
    )
    assert league.column("entrant")[:3] == [4, 0, 3]
    assert [entrant for entrant in through(league).entrants if entrant in (0, 3, 4)] == [4, 0, 3]


def test_a_tie_between_groups_is_reported_and_can_be_ruled():
    league = stage(6, groups=2)
    assert through(league, take=3).ties == [CutTie(None, [2, 3], [2])]
    assert through(league.ruled(tie_breaks=[[3, 2]]), take=3).entrants == [0, 1, 3]


def test_each_group_s_best_are_seeded_by_place_and_then_by_points_per_match():
    qualified = through(stage(7, with_upsets((4, 0)), groups=2), take_per_group=2)
    assert (qualified.entrants, qualified.origins) == ([1, 0, 2, 3], [2, 1, 2, 1])
    assert qualified.ties == [CutTie(1, [0, 3, 4], [0, 3])]


def scoring(**scores):
    """The better seed wins 1-0, but for such as `_1_2=(5, 0)`."""
    return lambda a, b: scores.get(f"_{min(a, b)}_{max(a, b)}", (1, 0))[:: 1 if a < b else -1]


@pytest.mark.parametrize(
    ("criteria", "best"),
    [
        (["points", "hp_difference"], 3),
        (["points", "head_to_head", "sonneborn_berger", "hp_difference"], 3),
        (["points", "total_score", "hp_difference"], 2),
        (["points", "wins"], None),
        (["head_to_head"], None),
    ],
)
def test_runners_up_are_compared_by_the_criteria_in_their_order(criteria, best):
    # The groups are 0, 3, 4 and 1, 2, 5. Entrant 3 ends 5-1, and entrant 2 ends 9-10.
    league = stage(6, scoring(_3_4=(5, 0), _1_2=(10, 8)), groups=2, criteria=criteria)
    qualified = through(league, take=3)
    assert (qualified.entrants[2], bool(qualified.ties)) == (best or 2, best is None)


def test_a_stage_that_locked_under_the_first_method_keeps_its_order():
    league = stage(6, scoring(_3_4=(5, 0)), groups=2)
    first = replace(league, plan=replace(league.plan, method=1))
    assert [through(each, take=3).entrants[2] for each in (league, first)] == [3, 2]


def test_a_larger_group_gains_nothing_from_its_extra_match_or_its_opponents_points():
    # The winner of 0, 3, 4 is 4 up in two matches, and that of 1, 2, 5, 6 is 5 up in three.
    league = stage(7, scoring(_0_3=(3, 0), _1_2=(3, 0)), groups=2)
    assert league.row(1).values["sonneborn_berger"] / 9 > league.row(0).values["sonneborn_berger"] / 4
    assert through(league, take=2).entrants == [0, 1]
    assert through(stage(7, scoring(_0_3=(3, 0), _1_2=(5, 0)), groups=2), take=2).entrants == [1, 0]


def test_the_first_criterion_leads_across_groups_as_it_does_within_them():
    league = stage(6, scoring(_0_3=(9, 8), _3_4=(7, 0)), groups=2, criteria=["total_score"])
    assert through(league, take=3).entrants == [3, 0, 1]


def test_so_many_go_on_from_each_group_and_then_the_best_of_the_rest():
    # The groups are 0, 5, 6 and 1, 4, 7 and 2, 3, 8.
    league = stage(9, scoring(_5_6=(3, 0), _4_7=(2, 0), _2_8=(4, 0)), groups=3)
    qualified = through(league, take_per_group=1, take=5)
    assert (qualified.entrants, qualified.origins, qualified.ties) == ([2, 0, 1, 5, 4], [3, 1, 2, 1, 2], [])
    assert through(league, set(range(9)) - {2, 3, 8}, take_per_group=1, take=4).entrants == [0, 1, 5, 4]


def test_a_tie_at_a_group_s_cut_is_reported_only_if_it_leaves_someone_out():
    league = stage(4, lambda a, b: drawn(a, b) if {a, b} == {0, 3} else by_seed(a, b), groups=2)
    assert through(league, take_per_group=1, take=2).ties == [CutTie(1, [0, 3], [0])]
    assert through(league, take_per_group=1, take=3).ties == []


def test_seeds_are_the_organiser_s_then_the_qualified_then_newcomers():
    assert seed_order("ABCDE", qualified="DXBC", listed="CY") == list("CDBAE")


def test_points_are_summed_only_over_round_robins_that_cut_nobody():
    seconds = {"groups": 2}, {"take": 4}, {"format": "swiss"}
    methods = [default_method([read_plan({}), read_plan(second)]) for second in seconds]
    assert methods == ["sum", "last_stage", "last_stage"]


def test_a_missed_stage_scores_nothing_and_the_latest_stage_splits_level_totals():
    rows = overall([named(stage(3), "ABC"), named(stage(3), "DCB")], "sum")
    assert lines(rows) == "1D:6 2A:6 3C:3 4B:3"
    assert (rows[0].stage_points, rows[0].decided_by) == ([None, 6], "last_stage")


def test_totals_are_exact_and_an_unsplit_one_shares_a_rank():
    tables = [
        named(stage(2, points=[win, 0, 0]), names) for win, names in [(0.1, "AB"), (0.2, "AB"), (0.3, "BA")]
    ]
    assert (
        lines(overall([*tables, named(stage(2, drawn, points=[1, 0, 0]), "AB")], "sum")) == "1=A:0.3 1=B:0.3"
    )


def test_the_last_stage_leads_and_those_who_went_out_follow_latest_first():
    tables = [named(stage(6), "ABCDEF"), named(stage(4, format=SINGLE), "DCBA"), named(stage(2), "CD")]
    assert lines(overall(tables, "last_stage")) == "1C:15 2D:12 3=B:12 3=A:15 5E:3 6F:0"


def test_a_disqualified_entry_is_never_champion():
    tables = [named(stage(4), "ABCD"), named(stage(2).ruled(disqualified={0: "strike"}), "AB")]
    for method in ("sum", "last_stage"):
        assert [(row.entry, row.disqualified) for row in overall(tables, method)][::3] == [
            ("B", False),
            ("A", True),
        ]


def test_no_finished_stage_makes_an_empty_table():
    assert overall([], "sum") == []
