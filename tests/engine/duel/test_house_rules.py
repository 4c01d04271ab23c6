import json

import pytest

from engine.duel import Rules, read_rules, read_sheet, write_rules
from engine.duel.rules import Numbers
from engine.duel.skills import NEWEST_VERSION, Kind
from engine.games import get_game
from engine.text.remarks import IllegalError

HOUSE = {"budget": 12, "turn_limit": 60, "skills": {"attack": {1: {"power": 2}}}, "banned": ["stun"]}


def test_house_rules_change_only_what_they_name():
    rules = read_rules(HOUSE)
    assert (rules.budget, rules.hp_per_point, rules.turn_limit, rules.banned) == (12, 5, 60, {Kind.STUN})
    assert set(rules.table()) - set(Rules().table()) == {(Kind.ATTACK, 1, Numbers(1, 1, power=2))}


def test_keys_and_numbers_may_be_typed_loosely():
    typed = {"Budget": "１２", "turn limit": 60.0, "skills": {"アタック": {"Lv1": {"Power": "2"}}}}
    assert {read_rules(typed | {"banned": ["スタン"]})} == {read_rules(HOUSE)}


def test_written_rules_hold_every_number_and_read_back():
    written = json.loads(json.dumps(write_rules(read_rules(HOUSE))))
    assert written["skills"]["additional"]["2"] == {"charge": 3, "cooldown": 1, "power": 2, "amount": 2}
    assert read_rules(written) == read_rules(HOUSE)


def test_the_newest_rules_version_is_the_one_that_leagues_play():
    assert get_game("flipflop").version == Rules().version == NEWEST_VERSION


def test_rules_older_than_a_skill_neither_list_nor_allow_it():
    before_any = read_rules({}, version=0)
    assert write_rules(before_any)["skills"] == {}
    with pytest.raises(IllegalError, match="these rules ban"):
        read_sheet({"name": "Early", "hp": 5, "skills": ["attack"]}, before_any)


def test_every_problem_is_reported_with_its_location():
    skills = {"sonik": {}, "trap": {4: {}, 1: {"power": 1, "charge": 0}}, "guard": {2: {"amount": 0}}}
    with pytest.raises(IllegalError) as refusal:
        read_rules({"budget": 201, "turn_limit": True, "bugdet": 1, "skills": skills, "banned": ["stum"]})
    assert {problem.location: problem.code for problem in refusal.value.problems} == {
        ("bugdet",): "unknown_key",
        ("budget",): "bad_number",
        ("turn_limit",): "bad_number",
        ("skills", "sonik"): "unknown_key",
        ("skills", "trap", "4"): "unknown_key",
        ("skills", "trap", "1", "power"): "unknown_key",
        ("skills", "trap", "1", "charge"): "bad_number",
        ("skills", "guard", "2", "amount"): "bad_number",
        ("banned", 0): "unknown_skill",
    }
    assert "budget must be a whole number from 1 to 200, not 201." in str(refusal.value)


@pytest.mark.parametrize("numbers", [{"budget": 0}, {"turn_limit": 1001}, {"banned": ["stum"]}])
def test_the_constructor_keeps_the_same_limits(numbers):
    with pytest.raises(IllegalError):
        Rules(**numbers)
