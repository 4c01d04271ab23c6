"""A strike. Each row is a rule, two scripts, and the HP that each side loses.

Attack has power 1, Sonic 2 and Smash 4; Attack Lv3 has 9.
"""

import pytest

from engine.duel import events
from tests.engine.duel.staging import damage, of, stage


def rules(**rows):
    return pytest.mark.parametrize(("a", "b", "lost"), rows.values(), ids=rows)


@pytest.mark.parametrize(
    ("kind", "powers"), [("attack", [1, 4, 9]), ("smash", [4, 8, 16]), ("sonic", [2, 5, 7])]
)
def test_an_attack_deals_its_levels_power(kind, powers):
    assert [damage(f"1: {kind}{level}")[1] for level in (1, 2, 3)] == powers


@rules(
    lv1_strips_enchantments=("2: additional smash", "1: filter", (0, 4)),
    lv2_reflects_additional=("2: additional smash", "1: filter2", (3, 4)),
    lv2_reflects_stun=("2: stun attack; 3: smash", "1: filter2", (0, 1)),
    lv3_voids_and_reflects=("2: additional smash", "1: filter3", (3, 0)),
    lv3_lets_a_plain_strike_by=("2: smash", "1: filter3", (0, 4)),
    a_voided_strike_springs_no_trap=("2: breakthrough smash", "1: filter3 trap", (0, 0)),
    only_the_highest_acts=("2: additional smash", "1: filter filter3 filter2", (3, 0)),
    it_strips_unlock_before_traps=("2: unlock smash", "1: filter trap", (4, 4)),
    reflection_needs_no_damage=("2: additional attack", "1: filter2 guard", (3, 0)),
    a_reflected_follow_up_springs_no_trap=("2: trap additional attack", "1: filter2", (3, 1)),
    a_counter_is_stripped_and_not_reflected=("1: filter2; 2: additional smash", "1: trap2", (4, 7)),
    reflected_frenzy_goes_to_the_filters_owner=(
        "2: additional3 attack",
        "1: filter2; 2: attack attack",
        (8, 1),
    ),
)
def test_filter(a, b, lost):
    assert damage(a, b) == lost


@rules(
    lv1_returns_the_power_once=("2: smash sonic", "1: trap", (4, 6)),
    it_lasts_until_sprung=("8: smash", "1: trap", (4, 4)),
    lv1_returns_no_enchantments=("2: additional smash", "1: trap", (4, 7)),
    lv2_returns_enchantments=("2: additional smash", "1: trap2", (7, 7)),
    lv3_lasts_to_the_end_of_the_turn=("2: smash sonic; 3: attack", "1: trap3", (6, 7)),
    a_strike_meets_only_one=("2: smash", "1: trap trap", (4, 4)),
    a_follow_up_springs_the_next=("2: additional attack", "1: trap trap", (4, 4)),
    the_highest_is_met_first=("2: breakthrough additional attack", "1: trap trap2", (1 + 3 + 3, 4)),
    a_sprung_lv3_spares_a_fresh_one=("2: attack attack; 3: smash", "1: trap3 trap3", (6, 6)),
    a_counter_springs_no_trap=("1: trap smash", "1: trap", (4, 4)),
    nor_does_a_counters_follow_up=("1: trap additional attack", "1: trap2", (4, 4)),
    a_counter_has_the_power_before_guards=("2: smash", "1: trap guard3", (4, 1)),
    a_counter_meets_guards=("1: guard3; 2: smash", "1: trap", (1, 4)),
)
def test_trap(a, b, lost):
    assert damage(a, b) == lost


@rules(
    lv1_leaves_the_trap_for_later=("2: unlock smash; 3: attack", "1: trap", (1, 5)),
    lv2_springs_every_trap=("2: unlock2 attack; 3: smash", "1: trap trap trap", (3, 5)),
    lv1_wins_beside_lv2=("2: unlock unlock2 smash", "1: trap trap", (0, 4)),
    lv3_steals_one_trap=("2: unlock3 attack", "1: trap trap; 3: sonic sonic", (4, 1 + 2)),
    lv3_beside_lv2_steals_all=("2: unlock3 unlock2 attack", "1: trap trap; 3: sonic sonic", (4, 1 + 4)),
    a_stolen_sprung_trap_still_vanishes=("2: attack unlock3>sonic sonic", "1: trap3; 3: smash", (1 + 4, 3)),
)
def test_unlock(a, b, lost):
    assert damage(a, b) == lost


@rules(
    lv1_takes_off_1=("2: smash", "1: guard", (0, 3)),
    lv2_halves_rounding_down=("2: attack3", "1: guard2", (0, 4)),
    lv3_takes_off_3_never_below_0=("2: sonic smash", "1: guard3", (0, 1)),
    lv2_acts_before_lv3_and_lv1=("2: smash3", "1: guard guard3 guard2", (0, 4)),
    it_meets_each_follow_up=("2: additional2 sonic", "1: guard", (0, 3)),
)
def test_guard(a, b, lost):
    assert damage(a, b) == lost


@rules(
    lv1_ignores_guards_for_one_strike=("2: breakthrough smash sonic", "1: guard3", (0, 4)),
    lv2_fells_them=("2: breakthrough2 smash; 3: sonic", "1: guard3", (0, 6)),
    lv2_spares_one_that_would_block_nothing=("2: breakthrough2 sonic smash", "1: guard guard3", (0, 2 + 3)),
    lv3_follows_up_with_twice_the_block=("2: breakthrough3 smash", "1: guard3", (0, 4 + (6 - 3))),
    lv3_has_no_follow_up_without_a_block=("2: breakthrough3 smash", "1: trap trap", (4, 4)),
)
def test_breakthrough(a, b, lost):
    assert damage(a, b) == lost


@rules(
    additional_lv1_follows_up_with_3=("1: additional attack", "", (0, 4)),
    additional_lv2_follows_up_twice_with_2=("1: additional2 attack", "", (0, 5)),
    additional_lv3_counts_as_lv1_at_once=("1: additional3 attack", "", (0, 4)),
    each_copy_acts=("1: additional additional attack", "", (0, 7)),
    nothing_acts_without_damage=("2: additional stun attack", "1: guard; 3: smash", (4, 0)),
    stun_lv3_exposes_to_its_own_follow_ups=("2: additional stun3 sonic", "1: guard", (0, 1 + 3)),
    exposure_hides_traps=("2: unlock stun3 attack smash", "1: trap", (0, 5)),
    reflected_exposure_hides_the_strikers_filter=(
        "1: filter2; 2: attack additional>smash smash",
        "1: filter; 2: stun3 attack",
        (1, 1 + 4 + 3),
    ),
    exposure_ends_with_the_turn=("2: stun3 sonic smash; 3: smash", "1: guard", (0, 1 + 4 + 3)),
)
def test_on_damage(a, b, lost):
    assert damage(a, b) == lost


def test_the_oldest_guard_of_a_level_blocks_first():
    match = stage("3: attack", "1: guard; 2: guard")
    assert [blocked.cause.label for blocked in of(match, events.Blocked)] == ["guard"]


def test_follow_ups_come_in_the_books_order():
    match = stage("2: additional2 additional breakthrough3 smash", "1: guard3")
    assert [struck.power for struck in of(match, events.Struck)] == [4, 6, 3, 2, 2]


@pytest.mark.parametrize(
    ("a", "b", "numbers", "taken"),
    [
        ("2: smash", "1: guard", {"guard1": {"amount": 2}}, 2),
        ("2: attack3", "1: guard2", {"guard2": {"amount": 3}}, 3),
        ("2: breakthrough3 smash", "1: guard", {"breakthrough3": {"amount": 5}}, 4 + 4),
        ("1: additional2 attack", "", {"additional2": {"power": 5, "amount": 3}}, 1 + 15),
        ("1: additional3 attack attack", "", {"additional1": {"power": 10}}, 22),
        ("2: smash", "1: guard", {"guard1": {"cooldown": 0}}, 4),
    ],
)
def test_house_rules_change_the_numbers(a, b, numbers, taken):
    assert damage(a, b, **numbers) == (0, taken)
