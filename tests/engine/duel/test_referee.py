"""A turn. Attack has power 1, Sonic 2 and Smash 4."""

import pytest

from engine.duel import Rules, events, play
from engine.duel.events import Ending
from engine.logs import Seat
from tests.engine.duel.staging import damage, of, sheet, stage


@pytest.mark.parametrize(("turn", "taken"), [(1, 4), (2, 3), (3, 3), (4, 4)])
def test_a_stance_is_up_during_its_cooldown_only(turn, taken):
    assert damage(f"{turn}: smash", "1: guard") == (0, taken)


@pytest.mark.parametrize(("level", "skill"), [(1, "smash"), (2, "stun"), (3, "guard")])
def test_each_level_of_delay_holds_one_family(level, skill):
    match = stage("2: smash stun guard", f"1: delay{level}")
    assert [held.skill.label for held in of(match, events.Held)] == [skill]


def test_an_activation_is_held_only_once():
    assert [struck.turn for struck in of(stage("2: smash", "1: delay"), events.Struck)] == [3]


def test_a_held_stance_lasts_one_turn_past_its_cooldown():
    assert damage("2: guard", "1: delay3; 5: smash") == (3, 0)


def test_held_activations_come_before_this_turns():
    match = stage("3: smash; 4: sonic", "1: delay")
    assert [(s.turn, s.cause.label) for s in of(match, events.Struck)] == [(4, "smash"), (4, "sonic")]


def test_a_held_attack_leaves_its_enchantments_waiting():
    match = stage("2: additional smash", "1: delay")
    assert [event.turn for event in of(match, events.AttackEnchanted)] == [3]


def test_holding_comes_before_voiding():
    match = stage("2: smash", "1: stun attack delay")
    assert [event.turn for event in of(match, events.Held) + of(match, events.Voided)] == [2, 3]


def test_a_mark_voids_defences_before_enchantments_and_attacks():
    match = stage("2: smash additional guard", "1: stun attack")
    assert [voided.skill.label for voided in of(match, events.Voided)] == ["guard"]


def test_marks_add_up_and_last_until_used():
    assert damage("5: smash; 6: sonic; 7: attack", "1: stun stun attack") == (1, 1)


def test_a_mark_first_bites_next_turn():
    assert damage("1: attack sonic; 2: smash", "1: stun attack") == (1, 3)


def test_a_stunned_attack_loses_its_enchantments():
    match = stage("1: additional; 2: smash; 3: attack", "1: stun attack")
    [voided] = of(match, events.Voided)
    assert [each.label for each in voided.enchantments] == ["additional"]
    assert (voided.cause.label, match.hp[Seat.B]) == ("stun", 99)


def test_enchantments_pile_up_and_the_first_attack_takes_them_all():
    match = stage("1: additional; 2: additional; 3: attack sonic")
    assert [(e.cause.label, len(e.enchantments)) for e in of(match, events.AttackEnchanted)] == [
        ("attack", 2)
    ]


def test_a_targeted_enchantment_waits_for_its_attack():
    match = stage("1: additional>smash attack; 2: smash")
    assert [event.cause.label for event in of(match, events.AttackEnchanted)] == ["smash"]


def test_a_trap_is_laid_before_the_same_turns_attacks():
    assert damage("1: smash", "1: trap") == (4, 4)


def test_attacks_land_in_waves():
    match = stage("1: attack sonic", "1: smash")
    assert [struck.cause.label for struck in of(match, events.Struck)] == ["attack", "smash", "sonic"]


def test_a_quick_attack_silences_before_other_attacks_land():
    assert damage("1: sonic stun2>attack attack", "1: smash") == (0, 3)


def test_two_quick_attacks_in_one_wave_both_land():
    assert damage("1: stun2 attack smash", "1: stun2 sonic smash") == (2, 1)


def test_silence_ends_with_the_turn():
    assert damage("1: stun2 attack", "2: smash") == (4, 1)


def test_a_voided_attack_takes_no_place_in_a_wave():
    match = stage("2: attack sonic", "1: stun attack; 2: smash")
    assert [s.cause.label for s in of(match, events.Struck) if s.turn == 2] == ["sonic", "smash"]


def test_frenzy_adds_to_later_attacks_of_that_turn_only():
    assert damage("1: additional3 attack sonic; 2: smash") == (0, (1 + 3) + (2 + 3) + 4)


def test_a_trap_stolen_in_a_wave_does_not_meet_that_waves_attack():
    assert damage("1: unlock3 attack", "1: trap smash sonic") == (4 + 2, 1 + 2)


def test_exposure_in_a_wave_is_not_seen_by_the_other_attack():
    # B's guard still meets the counter to B's own attack.
    assert damage("2: trap stun3 sonic", "1: guard; 2: smash") == (4, 1 + 3)


def test_a_guard_felled_in_a_wave_still_meets_the_other_attacks_counter():
    assert damage("2: trap breakthrough2 sonic", "1: guard; 2: smash") == (4, 2 + 3)


def test_hp_is_looked_at_only_when_the_turn_ends():
    match = stage("1: smash", "1: attack sonic", smash1={"power": 103})
    assert (match.hp, match.turns, match.winner) == ((97, -3), 1, "a")


def test_when_both_fall_the_higher_hp_wins():
    match = stage("1: smash", "1: sonic", smash1={"power": 100}, sonic1={"power": 101})
    assert (match.hp, match.winner, match.events[-1].cause) == ((-1, 0), "b", Ending.KNOCKOUT)


def test_equal_hp_on_turn_100_is_a_draw():
    match = play(sheet([]), sheet([]))
    assert (match.turns, match.winner, match.events[-1].cause) == (100, None, Ending.TURN_LIMIT)


def test_higher_hp_wins_at_the_turn_limit():
    match = play(sheet([]), sheet([], hp=10), Rules(turn_limit=7))
    assert (match.turns, match.winner) == (7, "b")


def test_held_and_voided_firings_count():
    match = stage("2: smash guard", "1: stun attack delay", turns=2)
    assert (match.firings[Seat.A], match.hp[Seat.B]) == ({"smash": 1, "guard": 1}, 100)
