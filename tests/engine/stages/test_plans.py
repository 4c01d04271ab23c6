import json

import pytest

from engine.stages import Format, check_sequence, field_sizes, read_plan, write_plan
from engine.text.remarks import InputError
from tests.engine.stages.staging import DOUBLE, SINGLE


def plans(*settings):
    return [read_plan(each) for each in settings]


def problems(call, argument):
    with pytest.raises(InputError) as refusal:
        call(argument)
    return [(problem.code, *problem.location) for problem in refusal.value.problems]


@pytest.mark.parametrize("format", Format)
def test_a_written_plan_reads_back(format):
    plan = read_plan({"format": format, "points": [1, 0.5, 0], "take": 4, "groups": None, "name": "Final"})
    assert read_plan(json.loads(json.dumps(write_plan(plan)))) == plan


def test_a_plan_is_written_with_its_format_s_keys_and_defaults():
    assert write_plan(read_plan({"format": "swiss"})) == {
        "format": "swiss",
        "rounds": None,
        "take": None,
        "take_per_group": None,
        "points": [3, 1, 0],
        "criteria": ["points", "buchholz", "sonneborn_berger", "hp_difference"],
    }


def test_every_problem_is_reported_at_its_key():
    settings = {"format": "swiss", "groups": 2, "rounds": 0, "take": True, "take_per_group": 2, "points": [1]}
    assert problems(read_plan, settings | {"criteria": ["pionts"]}) == [
        ("not_for_format", "groups"),
        ("invalid_rounds", "rounds"),
        ("invalid_take", "take"),
        ("invalid_points", "points"),
        ("unknown_criterion", "criteria", 0),
    ]


def test_a_misspelt_format_gets_a_suggestion_and_its_keys_are_not_blamed():
    with pytest.raises(InputError, match=r"^There is no format 'swis'. Did you mean 'swiss'\?$"):
        read_plan({"format": "swis", "rounds": 3})


def test_only_a_knockout_may_have_no_criteria():
    assert problems(read_plan, {"criteria": []}) == [("invalid_criteria", "criteria")]


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ([{"take": 4}], ("take_on_first_stage", "stages", 0, "take")),
        ([{}, {"take": 5, "groups": 3}], ("take_too_few", "stages", 1, "take")),
        ([{}, {"take_per_group": 1}], ("take_too_few", "stages", 1, "take_per_group")),
        ([{}, {"take": 1001, "format": "swiss"}], ("take_too_many", "stages", 1, "take")),
        ([{"format": SINGLE}, {"take_per_group": 2}], ("no_groups_before", "stages", 1, "take_per_group")),
        ([{"groups": 2}, {"take_per_group": 2}, {"take": 5}], ("take_more_than_before", "stages", 2, "take")),
    ],
)
def test_a_stage_that_cannot_follow_the_last_is_refused(settings, problem):
    assert problems(check_sequence, plans(*settings)) == [problem]


def test_a_field_too_small_is_told_what_it_needs():
    plan = read_plan({"groups": 3})
    plan.check_field(6)
    with pytest.raises(InputError, match="3 groups need at least 6 entrants, and this stage has 5"):
        plan.check_field(5)


def test_the_largest_field_depends_on_the_format():
    settings = {}, {"groups": 2}, {"groups": 9}, {"format": "swiss"}, {"format": DOUBLE}
    assert [plan.largest_field for plan in plans(*settings)] == [2000, 4000, 10_000, 1000, 10_000]


def test_fields_follow_the_cuts_and_anyone_may_join_a_stage_with_none():
    league = plans({"groups": 3}, {"take_per_group": 3}, {}, {"take": 4})
    check_sequence(league)
    assert field_sizes(league, 8, {}) == [8, 8, 8, 4]
    assert field_sizes(league, 30, {}) == [30, 9, 30, 4]
    assert field_sizes(league, 32, {1: 30, 2: 9}) == [30, 9, 32, 4]
    assert field_sizes(league, 3, {1: 30}) == [30, 3, 3, 3]


@pytest.mark.parametrize(
    ("settings", "position", "code", "title"),
    [
        ({}, (1, 3, 2), "R3.2", "Round 3, match 2"),
        ({"groups": 2}, (2, 3, 1), "G2.R3.1", "Group 2, round 3, match 1"),
        ({"format": SINGLE}, (1, 1, 5), "W1.5", "Round of 16, match 5"),
        ({"format": SINGLE}, (1, 3, 1), "W3.1", "Semi-final 1"),
        ({"format": SINGLE, "third_place": True}, (1, 4, 2), "T1.1", "Third-place match"),
        ({"format": DOUBLE}, (1, 2, 5), "L1.1", "Losers' round 1, match 1"),
        ({"format": DOUBLE}, (1, 7, 1), "L6.1", "Losers' final"),
        ({"format": DOUBLE, "final_reset": True}, (1, 9, 1), "GF2.1", "Grand final reset"),
    ],
)
def test_a_match_has_a_code_and_a_title(settings, position, code, title):
    name = read_plan(settings).match_name(16, *position)
    assert (name.code, name.title) == (code, title)
