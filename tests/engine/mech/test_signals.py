from tests.engine.mech.staging import Stage, unit

LINK, JAMMER, UNJAMMER = (
    unit("support", gear="link"),
    unit("jam", gear="jammer"),
    unit("unjam", gear="jammer"),
)


def test_support_boosts_the_next_squadmate_wrapping_round_by_the_dice_showing_four():
    stage = Stage([unit(at=4), unit(), LINK], dice=[3, 4, 6])
    assert stage.actions(stage.ours[2]) == ["support"]
    assert [mech.boost for mech in stage.ours] == [2, 0, 0]


def test_support_needs_a_squadmate_and_a_link():
    assert Stage(LINK).act() == Stage([unit("support", gear="jammer"), unit()]).act() == []


def test_a_boosted_supporter_rolls_more_dice_and_only_the_highest_result_counts():
    stage = Stage([LINK, unit()], dice=[6, 6])
    stage.a.boost, stage.ours[1].boost = 2, 3
    roll = stage.act()[0]
    assert (len(roll.dice), roll.result, roll.boost) == (5, 2, 3)


def test_jamming_reaches_two_steps():
    assert [Stage(JAMMER, unit(at=8), dice=[4]).act()[0].jam] == [1]
    assert Stage(unit("jam", gear="jammer", at=5), unit(at=8)).act() == []


def test_jamming_spends_no_action_and_gear_works_once():
    stage = Stage(unit("jam", "unjam", "fire", "dodge", gear="jammer", right="mg"))
    stage.a.jam = 1
    assert stage.actions() == ["jam", "fire", "dodge"]


def test_unjam_helps_the_most_jammed_friend_down_to_zero_and_needs_one():
    stage = Stage([UNJAMMER, unit(), unit()], dice=[6, 6, 6])
    assert stage.act() == []
    stage.ours[1].jam = stage.ours[2].jam = 2
    stage.act()
    assert [mech.jam for mech in stage.ours] == [0, 0, 2]


def test_a_destroyed_waist_loses_the_gear():
    stage = Stage(JAMMER)
    stage.a.durability[1] = 0
    assert stage.act() == []


def test_boost_and_jam_fall_by_one_as_an_activation_ends():
    stage = Stage(unit())
    stage.a.boost = 2
    assert [(faded.boost, faded.jam) for faded in stage.act()] == [(1, 0)]
