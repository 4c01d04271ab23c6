import pytest

from engine.mech.board import DISTANCE, NEIGHBOURS
from tests.engine.mech.staging import Stage, card, unit


def test_areas_adjoin_in_half_offset_rows():
    assert (NEIGHBOURS[5], NEIGHBOURS[4]) == ((0, 1, 4, 6, 9, 10), (0, 5, 9))
    assert (DISTANCE[4][8], DISTANCE[0][9], DISTANCE[0][12]) == (4, 2, 4)


def test_capacity_is_the_rank_or_ten_for_a_face():
    assert [card(rank=rank).capacity for rank in (2, 10, 13)] == [2, 10, 10]


@pytest.mark.parametrize(("legs", "cost"), [("biped", 3), ("multi", 3), ("tracks", 2), ("flight", 2)])
def test_a_step_costs_the_terrain_left_and_entered(legs, cost):
    cards = {5: card("rough"), 6: card("forest")}
    assert (
        Stage(unit("centre", at=5, frame="light", legs=legs), unit(at=8), cards=cards).act()[0].cost == cost
    )


@pytest.mark.parametrize(("enemy", "cost"), [(5, 6), (6, 3)])
def test_leaving_an_enemy_costs_four_and_entering_one(enemy, cost):
    assert Stage(unit("centre", at=5), unit(at=enemy)).act()[0].cost == cost


@pytest.mark.parametrize(("legs", "cost"), [("tracks", 4), ("flight", 2)])
def test_each_face_card_costs_one_except_to_flyers(legs, cost):
    cards = dict.fromkeys((5, 6), card(rank=11))
    assert (
        Stage(unit("centre", at=5, frame="light", legs=legs), unit(at=8), cards=cards).act()[0].cost == cost
    )


def test_progress_is_kept_until_it_covers_the_step_and_then_resets():
    stage = Stage(unit("centre", at=5, frame="heavy"))
    assert [(move.progress, move.arrived) for move in stage.act()] == [(2, False), (4, True)]
    assert (stage.a.area, stage.a.progress, stage.a.moving) == (6, 0, True)


@pytest.mark.parametrize(("cards", "step"), [({}, 1), ({1: card("water")}, 5)])
def test_the_cheapest_step_is_taken_and_the_lowest_on_a_tie(cards, step):
    assert Stage(unit("centre", at=0), unit(at=8), cards=cards).act()[0].to == step


def test_a_move_with_no_qualifying_step_is_illegal():
    stage = Stage(unit("centre", "advance"))
    assert (stage.act(), stage.a.progress, stage.a.moving) == ([], 0, False)


def test_a_retreat_increases_the_distance_to_the_nearest_enemy():
    assert Stage(unit("retreat"), unit(at=1)).act()[0].to == 7


def test_a_lost_leg_takes_one_off_move_down_to_one():
    stage = Stage(unit("centre", at=5, frame="heavy"))
    stage.a.lost_legs = 2
    assert stage.act()[0].progress == 1


def test_a_moving_mech_cannot_dodge_until_its_next_activation():
    stage = Stage(unit("dodge"))
    assert stage.actions() == stage.actions() == ["dodge"]


@pytest.mark.parametrize(
    ("here", "legs", "taken"),
    [
        (card(), "tracks", []),
        (card("water"), "tracks", ["climb"]),
        (card(rank=12), "tracks", ["hide"]),
        (card("rough", 12), "tracks", ["climb"]),
        (card("rough", 12), "flight", []),
    ],
)
def test_a_walker_takes_one_posture_that_its_area_offers(here, legs, taken):
    assert Stage(unit("climb", "hide", frame="light", legs=legs), cards={6: here}).actions() == taken


@pytest.mark.parametrize("posture", ["climb", "hide"])
def test_a_posture_ends_on_leaving_the_area(posture):
    stage = Stage(unit(posture, "centre", at=5), unit(at=8), cards={5: card("rough", 11)})
    assert stage.actions() == [posture, "centre"]
    assert (stage.a.area, stage.a.high, stage.a.hiding) == (6, False, False)
