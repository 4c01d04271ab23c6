"""Turning modules on, and writing squads that use them. test_by_the_book.py checks how they play."""

from collections import Counter

import pytest

from engine.games import get_game
from engine.house_rules import tidy_house_rules
from engine.mech import hints, read_rules, read_sheet, write_sheet, write_text
from engine.mech.dice import DiceStream
from engine.mech.modules import MODULE_OF, MODULES
from engine.mech.pairings import play_games
from engine.mech.rules import ADVANCED, ORIGINAL
from engine.mech.samples import MODULE_SAMPLES, SAMPLES
from engine.mech.sheet import Troop
from engine.text.remarks import IllegalError
from engine.values import Appearance, Growth
from tests.engine.mech.building import mech, refusals, sheet

GAME, FIRST = get_game("mech"), get_game("mech", 1)
SEED = "0" * 64


def problems_of(house_rules, game=GAME):
    with pytest.raises(IllegalError) as caught:
        game.read_rules(house_rules)
    return [(problem.code, *problem.location) for problem in caught.value.problems]


@pytest.mark.parametrize("typed", [["troops", "crew"], ["Crew", "ＴＲＯＯＰＳ", "crew"], "crew, troops"])
def test_modules_may_be_listed_in_any_order_and_spelling(typed):
    assert read_rules({"modules": typed}).modules == ("troops", "crew")


def test_the_advanced_preset_turns_all_on_and_a_list_takes_its_place():
    assert read_rules({"preset": "advanced"}) == ADVANCED
    assert read_rules({"preset": "advanced", "modules": []}) == ORIGINAL


def test_a_league_stores_only_the_modules_and_figures_that_it_names():
    assert tidy_house_rules(GAME, {"preset": "advanced"}) == {"modules": list(MODULES)}
    tuned = {"troops": {"tank": {"hp": 30}}}
    assert tidy_house_rules(GAME, tuned, over={"modules": ["troops"]}) == {"modules": ["troops"], **tuned}


def test_bad_modules_and_figures_are_refused_with_their_places():
    assert problems_of({"modules": ["troops", "magic"]}) == [("unknown_word", "modules", 1)]
    assert problems_of({"modules": True}) == [("not_a_list", "modules")]
    assert problems_of({"troops": {"tank": {"near": 6}}}) == [("bad_number", "troops", "tank", "near")]
    assert problems_of({"artillery": {"bombs": {"min_range": 3}}}) == [("empty_range", "artillery", "bombs")]


def test_version_1_has_no_modules_and_writes_no_word_of_them():
    assert problems_of({"preset": "advanced"}, FIRST) == [("no_modules", "modules")]
    assert GAME.write_rules(ORIGINAL).keys() - FIRST.write_rules(ORIGINAL).keys() == {"modules", *MODULES}


def test_no_two_modules_share_a_word():
    kinds = ("weapons", "gear", "hires", "conditions", "actions")
    words = Counter(word for module in MODULES.values() for kind in kinds for word in getattr(module, kind))
    assert words == Counter(MODULE_OF.keys())


@pytest.mark.parametrize("module", MODULES)
def test_a_sample_needs_its_own_module_and_is_refused_without_it_by_name(module):
    squad, others = MODULE_SAMPLES[module], [name for name in MODULES if name != module]
    alone = read_rules({"modules": [module]})
    assert read_sheet(write_text(squad), alone) == GAME.load_sheet(write_sheet(squad)) == squad
    assert hints(squad, alone) == ()
    with pytest.raises(IllegalError) as caught:
        read_sheet(write_text(squad), read_rules({"modules": others}))
    for problem in caught.value.problems:
        assert (problem.code, f"the module '{module}'" in problem.message) == ("module_off", True)


def test_a_squad_that_uses_no_module_is_written_as_in_version_1():
    written = write_sheet(SAMPLES[0])
    assert (written.keys(), "crew" in written["mechs"][0]) == ({"name", "mechs"}, False)


def test_troops_and_crew_cost_points_and_a_second_seat_weighs_on_the_chest():
    plain = read_sheet(sheet(mech()), ADVANCED)
    full = read_sheet(sheet(mech(crew="copilot")) | {"troops": ["Tank", "infantry → guard"]}, ADVANCED)
    assert full.troops == (Troop("tank", "centre"), Troop("infantry", "guard"))
    assert (plain.cost(ADVANCED), full.cost(ADVANCED)) == (22, 22 + 2 + 15 + 8)
    assert full.mechs[0].durability(ADVANCED)[0] == plain.mechs[0].durability(ADVANCED)[0] + 2


@pytest.mark.parametrize(
    ("troops", "problem"),
    [
        (["tank"] * 3, ("too_many", "troops")),
        ("tank", ("not_a_list", "troops")),
        (["tank", "cavalry"], ("unknown_word", "troops", 1)),
        (["tank -> retreat"], ("unknown_word", "troops", 0)),
        (["tank ->"], ("missing", "troops", 0)),
        ([{"tank": "centre"}], ("unknown_word", "troops", 0)),
    ],
)
def test_bad_troops_are_refused_with_their_places(troops, problem):
    assert refusals(sheet(mech()) | {"troops": troops}, ADVANCED) == [problem]


def test_bombs_need_a_flyer_and_a_sensor_a_light_frame():
    found = refusals(sheet(mech(right="bombs", gear="sensor")), ADVANCED)
    assert found == [("does_not_fit", "mechs", 0, "right"), ("does_not_fit", "mechs", 0, "gear")]


def test_hints_know_the_modules():
    squad = read_sheet(
        sheet(mech(right="howitzer", doctrine=["always -> conceal", "always -> raid"])), ADVANCED
    )
    assert [(hint.code, hint.location[2]) for hint in hints(squad, ADVANCED)] == [
        ("impossible_action", "doctrine"),
        ("unused_gear", "right"),
    ]


def test_troops_are_fixed_for_the_season_unless_their_module_is_turned_off():
    squad = MODULE_SAMPLES["troops"]
    without = read_sheet(write_sheet(squad) | {"troops": []})
    history = [Appearance(squad, ADVANCED, (), SEED, 1)]
    with pytest.raises(IllegalError, match="troops back"):
        GAME.admit(without, history, ADVANCED, Growth())
    assert GAME.can_outlaw(ADVANCED, ORIGINAL, has_played=True)
    assert "rebuilt" in [change.code for change in GAME.admit(without, history, ORIGINAL, Growth()).changes]
    assert GAME.build_of(squad, ADVANCED) != GAME.build_of(without, ADVANCED)


def test_modules_roll_streams_of_their_own():
    names = []

    def stream(seed, name):
        names.append(name)
        return DiceStream(seed, name)

    list(
        play_games(MODULE_SAMPLES["artillery"], MODULE_SAMPLES["troops"], ADVANCED, SEED, None, stream=stream)
    )
    assert {name.split(":")[0] for name in names} == {
        "map",
        "game",
        "artillery",
        "hazards",
        "troops",
        "routes",
    }
