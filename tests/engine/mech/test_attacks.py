import pytest

from engine.mech.citations import Rule, cite
from tests.engine.mech.staging import Stage, card, unit


def gunner(weapon="rifle", action="fire", **more):
    return unit(action, **{"right": weapon, "fcs": "close"} | more)


def test_a_die_hits_if_it_and_accuracy_exceed_evasion():
    attack = Stage(gunner(), dice=[2, 3, 4]).act()[0]
    assert (attack.accuracy, attack.evasion, attack.needs, attack.hits) == (0, 2, 3, 2)


@pytest.mark.parametrize(("boost", "jam", "dice", "hits"), [(9, 0, [1, 2, 2], 2), (0, 9, [5, 5, 6], 1)])
def test_a_six_always_hits_and_a_one_always_misses(boost, jam, dice, hits):
    stage = Stage(gunner(), dice=dice)
    stage.a.boost, stage.a.jam = boost, jam
    attack = stage.act()[0]
    assert (attack.accuracy, attack.hits, cite(attack)) == (boost - jam, hits, Rule.SURE_DICE)


@pytest.mark.parametrize(("legs", "evasion"), [("biped", 6), ("flight", 5)])
def test_moving_adds_evasion_and_so_does_forest_except_to_flyers(legs, evasion):
    stage = Stage(gunner(), unit(frame="light", legs=legs), cards={6: card("forest")})
    stage.b.moving = True
    assert stage.act()[0].evasion == evasion


@pytest.mark.parametrize(("frame", "evasion"), [("medium", 2), ("super", 1)])
def test_a_super_fills_two_and_an_overfull_area_lowers_evasion(frame, evasion):
    assert Stage(gunner(frame=frame), cards={6: card(rank=2)}).act()[0].evasion == evasion


def test_lost_legs_lower_evasion_to_no_less_than_zero():
    stage = Stage(gunner("cannon", left="cannon"), unit(frame="heavy"), dice=[6, 5, 6, 6])
    stage.act()
    assert (stage.b.lost_legs, stage.act()[0].evasion) == (2, 0)


@pytest.mark.parametrize(
    ("fcs", "frame", "accuracy"),
    [("fine", "light", 1), ("fine", "heavy", 0), ("far", "light", -1), (None, "light", -1)],
)
def test_fire_control_adds_its_rank_up_to_size_and_loses_one_outside_its_band(fcs, frame, accuracy):
    assert Stage(gunner(fcs=fcs), unit(frame=frame)).act()[0].accuracy == accuracy


@pytest.mark.parametrize(
    ("weapon", "legs", "accuracy"), [("rifle", "biped", 1), ("rifle", "flight", 0), ("pile", "biped", 0)]
)
def test_high_ground_helps_a_shot_at_a_target_without_it(weapon, legs, accuracy):
    stage = Stage(gunner(weapon, frame="light", legs="flight"), unit(frame="light", legs=legs))
    assert stage.act()[0].accuracy == accuracy


@pytest.mark.parametrize(
    ("faction", "accuracy", "damage"), [("west", 0, 4), ("east", -1, 5), ("third", -1, 3)]
)
def test_a_faction_changes_accuracy_and_damage(faction, accuracy, damage):
    attack, hit = Stage(gunner(f"{faction} rifle"), dice=[6]).act()
    assert (attack.accuracy, hit.damage) == (accuracy, damage)


def test_third_weapons_reach_further_but_never_in_melee_and_their_set_aims_better_there():
    assert Stage(gunner(faction="third", fcs="far"), unit(at=8)).act()[0].accuracy == 0
    assert Stage(gunner("third pile"), unit(at=7)).act() == []


def test_a_weapon_needs_an_enemy_within_its_range():
    assert [bool(Stage(gunner("sniper", at=4), unit(at=at)).act()) for at in (4, 5, 6, 7)] == [0, 1, 1, 0]


def test_each_weapon_fires_once_right_then_left():
    assert [attack.slot for attack in Stage(gunner(left="mg")).act()] == ["right", "left"]
    assert Stage(gunner()).actions() == ["fire"]


@pytest.mark.parametrize(("weapon", "dice", "hits"), [("sniper", (1, 6), 1), ("cannon", (1,), 0)])
def test_only_a_sniper_snipes_with_the_higher_of_two_dice(weapon, dice, hits):
    attack = Stage(gunner(weapon, "snipe"), unit(at=7), dice=[1, 6]).act()[0]
    assert (attack.dice, attack.hits) == (dice, hits)


def test_a_snipe_needs_and_spends_both_actions():
    assert Stage(unit("snipe", "dodge", right="cannon")).actions() == ["snipe"]
    assert Stage(unit("dodge", "snipe", right="cannon")).actions() == ["dodge"]


def test_neither_a_burst_nor_melee_can_snipe():
    assert Stage(gunner("rifle", "snipe", left="pile")).act() == []


@pytest.mark.parametrize(
    ("weapon", "action", "aim", "dice"),
    [
        ("pile", "fire", 1, (2, 5)),
        ("cannon", "snipe", 1, (2, 5)),
        ("pile", "fire", 2, (2,)),
        ("cannon", "fire", 1, (2,)),
    ],
)
def test_an_aimed_shot_rerolls_once_unless_it_finds_its_aim(weapon, action, aim, dice):
    hit = Stage(gunner(weapon, action, aim=aim), dice=[6, 2, 5]).act()[1]
    assert (hit.dice, hit.section) == (dice, dice[-1])


@pytest.mark.parametrize(
    ("at", "section", "outcome"), [(7, 4, "shielded"), (7, 6, "shielded"), (7, 3, "hit"), (6, 4, "hit")]
)
def test_cover_hides_the_left_side_except_from_within_the_area(at, section, outcome):
    stage = Stage(gunner(at=at), dice=[6, 1, 1, section])
    stage.b.hiding = True
    assert stage.act()[1].type == outcome


def test_cover_puts_the_left_weapon_out_of_use():
    stage = Stage(gunner(left="mg"))
    stage.a.hiding = True
    assert [attack.slot for attack in stage.act()] == ["right"]


def test_excess_damage_is_lost_and_a_later_hit_passes_to_the_chest_and_its_plate():
    stage = Stage(gunner("cannon", left="rifle"), unit(plates=[1]), dice=[6, 2, 6, 1, 1, 2])
    hits = [(event.section, event.damage, event.durability) for event in stage.act() if event.type == "hit"]
    assert hits == [(2, 18, 0), (1, 3, 15)]


@pytest.mark.parametrize(("weapon", "damage"), [("rifle", 3), ("east mg", 1), ("mg", 1)])
def test_a_plate_cancels_one_or_two_from_an_mg_leaving_at_least_one(weapon, damage):
    assert Stage(gunner(weapon), unit(plates=[1]), dice=[6]).act()[1].damage == damage


def test_a_destroyed_arm_loses_its_weapon():
    stage = Stage(gunner("cannon"), gunner(left="mg"), dice=[6, 3])
    stage.act()
    assert [attack.slot for attack in stage.act(stage.b)] == ["left"]


def test_hits_stop_when_the_target_is_wrecked():
    stage = Stage(gunner(), dice=[6, 6, 6, 1, 2])
    stage.b.durability[0] = 1
    assert [event.type for event in stage.act()] == ["attacked", "hit", "wrecked"]
    assert stage.battle.dice.left == [2]


def test_broken_parts_do_not_work_but_still_add_durability():
    armed = unit("jam", "fire", right="rifle", left="rifle", fcs="fine", gear="jammer")
    stage = Stage(armed, broken=((0, "right"), (0, "fcs"), (0, "gear")))
    assert [(attack.slot, attack.accuracy) for attack in stage.act()] == [("left", -1)]
    assert stage.a.durability == [18, 9, 10, 10, 8, 8]
