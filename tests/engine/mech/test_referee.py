import pytest

from engine.mech.referee import activation_order, play_game
from tests.engine.mech.staging import Stage, unit


def test_sides_alternate_in_sheet_order_and_a_super_is_both_one_and_two():
    stage = Stage(unit(frame="super"), [unit()] * 3)
    first, second, third = stage.theirs
    assert activation_order(stage.battle) == [stage.a, first, stage.a, second, third]


def test_the_first_line_that_qualifies_runs_until_two_actions_are_spent():
    stage = Stage(unit("climb", "fired -> dodge", "fire", right="mg", left="mg"))
    assert [(event.line, event.action) for event in stage.act()] == [(3, "fire"), (2, "dodge")]


@pytest.mark.parametrize(("condition", "holds"), [("near 1", 0), ("near 2", 1), ("far 2", 1), ("far 3", 0)])
def test_near_and_far_include_their_distance(condition, holds):
    assert len(Stage(unit(f"{condition} -> dodge"), unit(at=8)).act()) == holds


@pytest.mark.parametrize(("chest", "holds"), [(9, 0), (8, 1)])
def test_a_mech_is_hurt_at_half_its_chest(chest, holds):
    stage = Stage(unit("hurt -> dodge"))
    stage.a.durability[0] = chest
    assert len(stage.act()) == holds


@pytest.mark.parametrize("points", [0, 1])
def test_a_side_is_behind_with_fewer_centre_points(points):
    stage = Stage(unit("behind -> dodge"))
    stage.b.side.points = points
    assert len(stage.act()) == points


@pytest.mark.parametrize(
    ("target", "index"), [("nearest", 1), ("weakest", 0), ("lightest", 2), ("heaviest", 1)]
)
def test_target_picks_the_preferred_enemy_and_ties_go_to_the_nearest(target, index):
    enemies = [unit(at=8, frame="heavy"), unit(at=7, frame="heavy"), unit(at=5, frame="light")]
    stage = Stage(unit("fire", right="cannon", target=target), enemies)
    stage.b.durability[0] = 1
    assert stage.act()[0].target.index == index


def test_wrecking_every_enemy_wins_at_once():
    stage = Stage(unit("fire", right="cannon"), dice=[1, 6, 1])
    assert play_game(stage.battle, 20) == (stage.a.side, "wrecks", 2)


def test_a_side_alone_in_the_centre_scores_each_round_and_points_beat_cost():
    stage = Stage([unit(), unit()], [unit(at=8)] * 3)
    assert play_game(stage.battle, 3) == (stage.a.side, "centre", 3)
    assert stage.a.side.points == 3


def test_a_shared_centre_scores_nothing_and_then_surviving_cost_decides():
    stage = Stage(unit(), unit(frame="heavy"))
    assert play_game(stage.battle, 3) == (stage.b.side, "cost", 3)


def test_equal_points_and_costs_draw():
    assert play_game(Stage(unit()).battle, 3) == (None, "draw", 3)
