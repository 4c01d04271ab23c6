import pytest

from engine.stages import Reason, Verdict, next_pairs
from tests.engine.stages.staging import DOUBLE, SINGLE, by_seed, drawn, stage, with_upsets


def overturning_the_rematch():
    """The better seed wins, until the top two meet again."""
    meetings = []

    def beats(a, b):
        meetings.append({a, b})
        return by_seed(b, a) if {a, b} == {0, 1} and meetings.count({0, 1}) > 1 else by_seed(a, b)

    return beats


def test_a_knockout_ranks_by_how_far_each_got():
    cup = stage(6, format=SINGLE)
    assert cup.column("rank") == [1, 2, 3, 3, 5, 5]
    assert cup.column("reached") == ["champion", "final", *["semi_final"] * 2, *["quarter_final"] * 2]
    assert cup.column("decided_by") == ["progress"] * 2 + [None] * 4
    assert cup.passes == [("W1.1", "bye", 0), ("W1.3", "bye", 1)]


def test_criteria_split_only_those_who_got_as_far():
    cup = stage(4, lambda a, b: (50 - 20 * a, 0), format=SINGLE, criteria=["hp_difference"])
    assert [(row.entrant, row.values["hp_difference"]) for row in cup.rows[1:]] == [
        (1, -20),
        (2, -30),
        (3, -50),
    ]
    cup = stage(4, lambda a, b: (99 if b == 1 else 9 - b, 0), format=SINGLE, criteria=["hp_difference"])
    assert cup.column("entrant") == [0, 1, 3, 2]
    assert cup.column("decided_by") == ["progress", "progress", "hp_difference", "hp_difference"]


def test_the_third_place_match_ranks_below_the_final():
    cup = stage(5, with_upsets((3, 2)), format=SINGLE, third_place=True)
    assert cup.column("entrant") == [0, 1, 3, 2, 4]
    assert cup.column("reached")[2:4] == ["third_place", "fourth_place"]


def test_three_entrants_are_told_that_they_play_no_third_place_match():
    cup = stage(3, format=SINGLE, third_place=True)
    assert (len(cup.played), cup.column("rank")) == (2, [1, 2, 3])
    assert [notice.code for notice in cup.plan.notices(3)] == ["no_third_place"]


def test_a_drawn_match_goes_to_the_better_seed_and_says_so():
    assert dict(stage(2, drawn, format=SINGLE).end.verdicts) == {0: Verdict(0, True, Reason.BETTER_SEED)}


def test_a_win_over_one_s_own_entry_advances_and_scores_nothing():
    cup = stage(2, with_upsets((1, 0)), format=SINGLE, owners=[7, 7])
    assert [(row.entrant, row.points, row.wins) for row in cup.rows] == [(1, 0, 0), (0, 0, 0)]


def test_group_mates_do_not_open_against_each_other():
    assert stage(4, format=SINGLE, origins=[1, 2, 2, 1]).matches["W1.1"] == (0, 2)


def test_five_play_the_double_elimination_that_brackets_manager_draws():
    # brackets-manager 1.11.1, the better seed always winning.
    played = [f"{code} {a + 1}v{b + 1}" for code, (a, b) in sorted(stage(5, format=DOUBLE).matches.items())]
    assert (
        ", ".join(played) == "GF1.1 1v2, L2.1 3v5, L3.1 3v4, L4.1 2v3, W1.2 4v5, W2.1 1v4, W2.2 2v3, W3.1 1v2"
    )


def test_of_seven_nobody_waits_on_a_bye_in_the_losers_bracket():
    cup = stage(7, format=DOUBLE)
    assert (len(cup.played), cup.passes) == (12, [("W1.1", "bye", 0), ("L1.1", "bye", 4)])
    assert len(stage(7, overturning_the_rematch(), format=DOUBLE, final_reset=True).played) == 13


def test_the_second_losers_round_of_eight_has_no_rematch():
    matches = stage(8, format=DOUBLE).matches
    assert (matches["L2.1"], matches["L2.2"]) == ((2, 4), (3, 5))


@pytest.mark.parametrize(("reset", "upset", "matches"), [(True, True, 7), (True, False, 6), (False, True, 6)])
def test_the_final_is_reset_only_if_asked_for_and_the_losers_finalist_wins(reset, upset, matches):
    cup = stage(4, overturning_the_rematch() if upset else by_seed, format=DOUBLE, final_reset=reset)
    assert (len(cup.played), cup.rows[0].entrant) == (matches, int(upset))


@pytest.mark.parametrize("penalty", ["forfeit", "strike"])
def test_a_disqualified_seed_gives_a_walkover_in_the_losers_bracket(penalty):
    cup = stage(4, with_upsets((3, 0)), format=DOUBLE).ruled(disqualified={3: penalty})
    assert cup.matches["W2.1"] == (0, 1)
    assert cup.passes == [("L1.1", "walkover", 2)]
    assert (cup.column("entrant"), cup.column("disqualified")) == ([0, 1, 2, 3], [False] * 3 + [True])
    assert cup.end.verdicts[0].winner == 0


def test_a_disqualified_entrant_s_matches_that_are_still_called_for_stand_as_forfeits():
    cup = stage(4, format=DOUBLE).ruled(disqualified={3: "forfeit"})
    assert (len(cup.played), cup.end.stands.all()) == (6, True)
    assert [(each.winner, each.reason) for each in cup.end.verdicts.values()] == [
        (0, "forfeit"),
        (2, "forfeit"),
    ]


def test_of_two_disqualified_opponents_neither_goes_through():
    cup = stage(4, format=SINGLE).ruled(disqualified={0: "forfeit", 3: "strike"})
    assert (cup.column("entrant"), cup.column("rank")) == ([1, 2, 0, 3], [1, 2, 3, 3])
    assert cup.passes == [("W2.1", "bye", 1)]


def test_an_overruled_semi_final_replays_the_final_and_supersedes_the_old_one():
    cup = stage(4, format=SINGLE)
    cup = cup.ruled(overruled={cup.key(0, 3): 3})
    assert cup.played.pairs.sides[2:].tolist() == [[0, 1], [1, 3]]
    assert cup.end.stands.tolist() == [True, True, False, True]


def test_one_changed_result_of_sixteen_replays_only_its_three_dependants():
    cup = stage(16, with_upsets((15, 7), (15, 3), (15, 1)), format=SINGLE)
    cup = cup.ruled(overruled={cup.key(0, 15): 15})
    assert (len(cup.played), cup.end.stands[:15].sum(), cup.rows[0].entrant) == (18, 12, 15)


def test_a_ruling_lapses_with_its_match_and_revives_with_it():
    cup = stage(4, format=SINGLE)
    final, semi = {cup.key(0, 1): 1}, {cup.key(1, 2): 2}
    lapsed = cup.ruled(overruled=final | semi)
    revived = lapsed.ruled(overruled=final)
    assert (lapsed.rows[0].entrant, list(lapsed.end.verdicts)) == (0, [1])
    assert (revived.rows[0].entrant, len(revived.played)) == (1, 4)


def test_a_match_overruled_to_a_draw_goes_to_the_better_seed():
    cup = stage(2, with_upsets((1, 0)), format=SINGLE)
    assert cup.ruled(overruled={cup.key(0, 1): None}).rows[0].entrant == 0


def test_two_with_byes_can_meet_at_once_and_no_table_is_made_early():
    cup = stage(5, format=SINGLE).only([])
    assert next_pairs(cup.plan, cup.field, cup.played, cup.rulings).sides.tolist() == [[3, 4], [1, 2]]
    with pytest.raises(ValueError, match="not over"):
        _ = cup.end
