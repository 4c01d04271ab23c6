import pytest

from engine.duel import Rules
from engine.duel.timetable import timetable
from tests.engine.duel.staging import sheet

TEN_TURNS = Rules(turn_limit=10)


def fires(skills, *lines):
    return [list(turns) for turns in timetable(sheet(skills, *lines), TEN_TURNS).by_skill]


@pytest.mark.parametrize(("level", "turns"), [(1, [4, 9]), (2, [6]), (3, [9])])
def test_a_step_fills_as_many_cells_as_its_levels_charge(level, turns):
    assert fires([{"skill": "smash", "level": level}], ["smash", "rest"]) == [turns]


def test_a_cooling_cell_is_wasted_and_the_line_moves_on():
    assert fires(["sonic", "attack"], ["sonic", "attack"]) == [[1, 7], [2, 4, 6, 8, 10]]


def test_charge_is_kept_between_cells():
    assert fires(["smash"], ["smash*2", "rest*3"]) == [[7]]


def test_a_skill_gains_one_charge_a_turn_however_many_lines_name_it():
    assert fires(["smash"], ["smash"], ["smash"]) == [[4, 9]]


def test_two_lines_can_take_turns_charging_a_skill():
    assert fires(["smash"], ["smash*1", "rest"], ["rest", "smash*1"]) == [[4, 9]]


def test_each_copy_has_its_own_cooldown():
    assert fires(["sonic", {"skill": "sonic", "label": "echo"}], ["sonic", "echo"]) == [[1, 7], [2, 8]]


def test_an_empty_line_does_nothing():
    assert fires(["sonic"], [], ["sonic"]) == [[1, 6]]


def test_firings_of_one_turn_are_in_line_order():
    assert timetable(sheet(["attack", "sonic"], ["sonic"], ["attack"]), TEN_TURNS).by_turn[0] == (1, 0)
