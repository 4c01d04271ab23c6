"""Mech squads through the interface that leagues use."""

from dataclasses import replace

import numpy as np
import pytest

from engine.games import get_game
from engine.mech import pairings, play, read_rules, read_sheet, write_rules
from engine.mech.house_rules import LIMITS
from engine.mech.rules import ORIGINAL
from engine.mech.samples import SAMPLES
from engine.text.remarks import IllegalError
from engine.values import Appearance, BetweenStages, Growth, Levels, Tally
from tests.engine.mech.building import mech, sheet

GAME = get_game("mech")
PAIRS, SEEDS = np.array([[0, 1], [2, 0]]), ["1" * 64, "2" * 64]
PICKET = SAMPLES[0]
BATTERED = [Appearance(PICKET, ORIGINAL, tuple(Tally(n, 10, 10) for n in "123"), "0" * 64, 1)]


def refused(call, *arguments):
    with pytest.raises(IllegalError) as caught:
        call(*arguments)
    return [(problem.code, *problem.location) for problem in caught.value.problems]


def test_a_pairing_scores_its_games_won_and_lasts_all_their_rounds():
    scores, lengths, _wear = GAME.play_pairs(SAMPLES, PAIRS, ORIGINAL, SEEDS)
    games = play(SAMPLES[2], PICKET, seed=SEEDS[1]).games
    expected = (*(sum(game.winner == side for game in games) for side in "ab"), sum(g.rounds for g in games))
    assert (
        (*scores[1], lengths[1]) == GAME.second_opinion.referee(SAMPLES, ORIGINAL)(2, 0, SEEDS[1]) == expected
    )


def test_a_tally_adds_up_the_wear_of_pairings_without_playing_them_again(monkeypatch):
    _, lengths, wear = GAME.play_pairs(SAMPLES, PAIRS, ORIGINAL, SEEDS)
    refereed = GAME.second_opinion.tally(SAMPLES, PAIRS, lengths, ORIGINAL, SEEDS)
    monkeypatch.delattr(pairings, "play")
    tallies = GAME.tally(SAMPLES, PAIRS, lengths, ORIGINAL, wear)
    assert tallies == refereed
    assert [each[0].matches for each in tallies[:4]] == [20, 10, 10, 0]
    assert tuple(tally.firings for tally in tallies[2]) == play(SAMPLES[2], PICKET, seed=SEEDS[1]).wrecks[0]


def test_pairings_are_never_played_without_seeds():
    with pytest.raises(ValueError, match="seed"):
        GAME.play_pairs(SAMPLES, PAIRS, ORIGINAL)


def test_unfixed_parts_are_broken_next_stage_and_still_count_in_the_build():
    admission = GAME.admit(PICKET, BATTERED, ORIGINAL, Growth())
    playing = admission.sheet
    assert [change.code for change in admission.changes] == ["broken"] * len(playing.broken) != []
    assert playing.mechs == PICKET.mechs
    assert GAME.load_sheet(GAME.write_sheet(playing)) == playing
    assert GAME.second_opinion.levellings(PICKET, playing) == []
    assert GAME.second_opinion.levellings(SAMPLES[1], playing) is None


def test_earlier_breakdowns_clear():
    worn = replace(PICKET, broken=tuple((index, slot) for index in range(3) for slot in ("right", "fcs")))
    again = GAME.admit(worn, [replace(BATTERED[0], sheet=worn)], ORIGINAL, Growth())
    assert again.sheet == GAME.admit(PICKET, BATTERED, ORIGINAL, Growth()).sheet != worn


def test_levels_off_turns_breakdowns_off():
    assert GAME.admit(PICKET, BATTERED, ORIGINAL, Growth(levels=Levels.OFF)).sheet == PICKET


@pytest.mark.parametrize("between", BetweenStages)
def test_a_squad_is_fixed_for_the_season(between):
    changed = replace(PICKET, mechs=(replace(PICKET.mechs[0], aim=3), *PICKET.mechs[1:]))
    growth = Growth(between_stages=between)
    assert refused(GAME.admit, changed, BATTERED, ORIGINAL, growth) == [("squad_changed", "mechs", 0, "aim")]


def test_a_squad_that_new_house_rules_made_illegal_must_and_may_be_rebuilt():
    poorer, smaller = read_rules({"budget": 70}), replace(PICKET, mechs=PICKET.mechs[:2])
    assert refused(GAME.admit, PICKET, BATTERED, poorer, Growth()) == [("over_budget",)]
    assert GAME.admit(smaller, BATTERED, poorer, Growth()).changes[0].code == "rebuilt"


def test_house_rules_change_only_what_they_name_and_read_back():
    rules = read_rules({"Weapons": {"MG": {"max range": "2"}}})
    assert rules.weapons["mg"] == ORIGINAL.weapons["mg"]._replace(max_range=2)
    assert replace(rules, weapons=ORIGINAL.weapons) == read_rules({}) == ORIGINAL
    assert read_rules(write_rules(rules)) == rules


def test_bad_house_rules_are_all_told():
    typed = {
        "games": 3,
        "rounds": 51,
        "weapons": {"laser": {}, "mg": {"min_range": 3}},
        "parts": {"link": {"rank": 1}},
    }
    assert refused(read_rules, typed) == [
        ("bad_number", "rounds"),
        ("odd_games", "games"),
        ("unknown_key", "weapons", "laser"),
        ("empty_range", "weapons", "mg"),
        ("unknown_key", "parts", "link", "rank"),
    ]


def test_the_longest_pairing_fits_a_small_integer():
    assert LIMITS["games"][1] * LIMITS["rounds"][1] < 2**15


ARMED = {"right": "mg", "fcs": "close"}
USUAL = ["always -> fire", "always -> centre"]


@pytest.mark.parametrize(
    ("fields", "codes"),
    [
        ({}, []),
        ({"doctrine": [*USUAL, "always -> snipe"]}, ["impossible_action"]),
        ({"doctrine": [*USUAL, "hurt -> fire"]}, ["shadowed_line"]),
        ({"doctrine": ["near 1 -> fire", "near 2 -> fire", "always -> centre"]}, []),
        ({"right": "sniper", "doctrine": [*USUAL, "fired -> snipe"]}, ["snipe_after_firing"]),
        ({"doctrine": ["always -> dodge"]}, ["never_attacks", "never_moves"]),
        ({"fcs": None, "gear": "jammer"}, ["no_fire_control", "unused_gear"]),
        ({"right": None, "left": "mg", "doctrine": [*USUAL, "hurt -> hide"]}, ["weapon_hidden"]),
    ],
)
def test_hints_point_at_what_was_probably_not_meant(fields, codes):
    assert [hint.code for hint in GAME.hints(read_sheet(sheet(mech(**ARMED | fields))), ORIGINAL)] == codes
