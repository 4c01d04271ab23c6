import pytest

from engine.duel import Rules, read_rules
from engine.duel.game import DuelGame
from engine.duel.house_rules import PRESETS
from engine.house_rules import tidy_house_rules
from engine.text.remarks import IllegalError
from tests.cast import Season


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_can_be_named(name):
    assert read_rules({"preset": name.title().replace("_", " ")}) == read_rules(PRESETS[name])


def test_other_house_rules_are_laid_over_the_preset():
    assert read_rules({"preset": "first_steps", "banned": [], "budget": 12}) == Rules(budget=12)
    tuned = read_rules({"preset": "balanced", "skills": {"stun": {2: {"charge": 9}}}})
    assert tuned.skills[-1][0] == read_rules(PRESETS["balanced"]).skills[-1][0] != Rules().skills[-1][0]
    assert tuned.skills[-1][1].charge == 9


@pytest.mark.parametrize(("name", "advice"), [("balnced", "Did you mean 'balanced'"), ([1], "original")])
def test_an_unknown_preset_is_refused_with_advice(name, advice):
    with pytest.raises(IllegalError, match=advice):
        read_rules({"preset": name})


def test_naming_a_preset_replaces_the_earlier_house_rules():
    assert tidy_house_rules(DuelGame(), {"preset": "sprint"}, over={"budget": 12}) == {"turn_limit": 20}


def test_a_league_stores_a_presets_numbers_and_not_its_name(organiser):
    assert Season(organiser, rules={"preset": "balanced"}).created["rules"] == PRESETS["balanced"]
