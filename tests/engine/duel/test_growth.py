from dataclasses import replace

import pytest

from engine.duel import Rules
from engine.duel.growth import admit, usage
from engine.text.remarks import IllegalError
from engine.values import Appearance, BetweenStages, Growth, Levels, Tally, Use
from tests.engine.duel.staging import codes, sheet

RULES = Rules()
REBUILD = Growth(between_stages=BetweenStages.REBUILD)


def build(*skills, hp=30, speed=1, level=1):
    """By default 9 points: Sonic and Stun on one line."""
    skills = [{"skill": "sonic", "level": level}, *(skills or ["stun"])]
    return sheet(skills, ["sonic"], *[[]] * (speed - 1), hp=hp, rules=Rules(budget=99))


def played(character, *, firings=7, matches=3, rules=RULES):
    """A stage in which only Sonic fired."""
    idle = [Tally(skill.label, 0, 0) for skill in character.skills[1:]]
    return Appearance(character, rules, (Tally(character.skills[0].label, firings, matches), *idle))


ONE_STAGE = [played(build())]


def refused(character, history=ONE_STAGE, rules=RULES, growth=Growth()):  # noqa: B008
    with pytest.raises(IllegalError) as refusal:
        admit(character, history, rules, growth)
    return refusal.value.problems


def changes(character, history=ONE_STAGE, rules=RULES, growth=Growth()):  # noqa: B008
    return codes(admit(character, history, rules, growth).changes)


@pytest.mark.parametrize(
    ("use", "expected"), [(Use.STAGE, (1, 2, 1)), (Use.MATCH, (3, 3, None)), (Use.FIRING, (7, 3, None))]
)
def test_the_three_meanings_of_a_use(use, expected):
    sonic, stun = usage(build(), ONE_STAGE, Growth(use=use))
    assert (sonic.firings, (sonic.uses, sonic.unlocked_level, sonic.uses_needed)) == (7, expected)
    assert (stun.uses, stun.unlocked_level, stun.uses_needed) == (0, 1, 1)


def test_a_newcomer_plays_at_lv1():
    assert codes(refused(build(level=2), [])) == ["level_not_earned"]


def test_an_unearned_level_is_refused_with_the_uses_it_needs():
    [problem] = refused(build(level=3))
    assert problem.location == ("skills", 0, "level")
    assert (
        "'sonic' needs 2 uses for Lv3, and has 1. In this league a use is a finished stage" in problem.message
    )


def test_an_owner_chooses_a_level_and_may_switch_back():
    assert admit(build(), ONE_STAGE, RULES, Growth()).sheet == build()
    assert changes(build(level=2)) == ["level_changed"]
    assert changes(build(), [*ONE_STAGE, played(build(level=2))]) == ["level_changed"]


def test_with_levels_off_nothing_unlocks():
    off = Growth(levels=Levels.OFF)
    assert codes(refused(build(level=2), growth=off)) == ["levels_off"]
    assert [(has.unlocked_level, has.uses_needed) for has in usage(build(), ONE_STAGE, off)] == [
        (1, None)
    ] * 2


@pytest.mark.parametrize("stages", [1, 2, 3])
def test_automatic_levels_are_the_highest_unlocked(stages):
    admission = admit(build(), ONE_STAGE * stages, RULES, Growth(levels=Levels.AUTOMATIC))
    assert admission.sheet == build(level=min(3, stages + 1))
    assert codes(admission.changes) == codes(admission.changes) == ["level_raised"]


def test_name_targets_and_line_orders_may_change():
    new = sheet([{"skill": "stun", "target": "sonic"}, "sonic"], ["stun", "sonic"], hp=30, name="New")
    assert changes(new) == ["name_changed", "target_changed", "line_changed"]


def test_a_build_keeps_its_hp_speed_and_skills():
    assert codes(refused(build(hp=25))) == ["hp_lowered"]
    assert codes(refused(build(), [played(build(speed=2))])) == ["speed_lowered"]
    assert codes(refused(build({"skill": "guard", "label": "stun"}))) == ["skill_dropped", "build_grew"]


def test_points_left_unspent_cannot_be_spent_later():
    assert codes(refused(build(hp=35))) == ["build_grew"]


def test_only_the_rise_in_the_budget_is_spent_on_top():
    richer = Rules(budget=12)
    assert changes(build("stun", "guard", hp=35), rules=richer) == ["hp_changed", "skill_added"]
    assert codes(refused(build("stun", "guard", hp=35, speed=2), rules=richer)) == ["build_grew"]


def test_a_banned_skill_may_be_replaced_and_nothing_else():
    rules = Rules(banned=["stun"])
    assert codes(refused(build(), rules=rules)) == ["banned_skill"]
    assert changes(build("guard"), rules=rules) == ["skill_added", "skill_removed"]
    assert codes(refused(build("guard", "trap", hp=25), rules=rules)) == ["hp_lowered", "build_grew"]


def test_a_build_over_a_lower_budget_may_shed_but_not_swap():
    poorer = Rules(budget=8)
    assert codes(refused(build(), rules=poorer)) == ["over_budget"]
    assert changes(build(hp=25), rules=poorer) == ["hp_changed"]
    assert codes(refused(build("guard", hp=25), rules=poorer)) == ["build_grew"]


def test_a_lower_budget_that_the_build_fits_frees_nothing():
    assert codes(refused(build(hp=25), rules=Rules(budget=9))) == ["hp_lowered"]


@pytest.mark.parametrize("hp", [28, 35])
def test_hp_moves_to_a_neighbouring_multiple_of_a_new_hp_per_point(hp):
    assert changes(replace(build(), hp=hp), rules=Rules(hp_per_point=7)) == ["hp_changed"]


def test_a_rebuild_keeps_uses_while_label_and_kind_stay():
    assert changes(build("guard", "trap", hp=10, level=2), growth=REBUILD).count("level_changed") == 1


@pytest.mark.parametrize("skill", [{"skill": "sonic", "label": "echo"}, {"skill": "smash", "label": "sonic"}])
def test_a_new_label_or_kind_loses_the_uses(skill):
    assert "uses_lost" in changes(sheet([skill, "stun"]), growth=REBUILD)
    assert codes(refused(sheet([skill | {"level": 2}]), growth=REBUILD)) == ["level_not_earned"]


def test_lost_uses_do_not_come_back_with_the_skill():
    assert usage(build(), [*ONE_STAGE, played(sheet(["smash"]))], REBUILD)[0].uses == 0
