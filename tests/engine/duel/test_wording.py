import random
import re
from dataclasses import replace

import pytest
from django.utils import translation

from engine.duel import Rules, hints, read_rules, read_sheet
from engine.duel.random_sheets import random_sheet
from engine.duel.rules import number_limits
from engine.duel.skills import Kind
from engine.duel.wording import effect, label_name
from engine.games import get_game
from engine.text.remarks import InputError
from engine.values import Appearance, BetweenStages, Growth
from tests.cast import sheet

GAME = get_game("flipflop")


@pytest.fixture
def japanese():
    with translation.override("ja"):
        yield


def english_in(*texts):
    return set(re.findall(r"[A-Za-z]{2,}|, |'", " ".join(texts))) - {"HP", "Lv"}


def problems_of(source, rules=Rules()):  # noqa: B008
    with pytest.raises(InputError) as caught:
        read_sheet(source, rules)
    return caught.value.problems


@pytest.mark.parametrize("language", ["en", "ja"])
def test_an_effect_shows_every_power_and_amount_that_a_league_can_change(language):
    for kind, level, _numbers in Rules().table():
        for name in number_limits(kind, level).keys() - {"charge", "cooldown"}:
            rules = read_rules({"skills": {kind: {level: {name: 10}}}})
            with translation.override(language):
                assert "10" in effect(kind, level, rules)
                assert "10" not in effect(kind, level, Rules())


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("attack", "アタック"),
        ("trap-a", "トラップA"),
        ("Trap A", "トラップA"),
        ("sonic-2", "ソニック2"),
        ("attacker", "attacker"),
        ("Big one", "Big one"),
    ],
)
def test_only_a_label_made_from_a_skills_name_is_translated(label, name):
    assert label_name(label) == label
    with translation.override("ja"):
        assert label_name(label) == name


def test_logs_hints_and_effects_hold_no_english(japanese):
    chance, rules = random.Random(1), Rules(budget=20)
    texts = [effect(kind, level, rules) for kind, level, _numbers in rules.table()]
    for _ in range(40):
        a, b = (replace(random_sheet(chance, rules), name=name) for name in "甲乙")
        texts += [hint.message for hint in hints(a, rules)]
        for event in GAME.replay(a, b, rules).events:
            texts += [event["text"], event["rule"]["title"]]
    assert english_in(*texts) == set()
    assert all(any(kind.japanese in text for text in texts) for kind in Kind)


def test_problems_name_skills_in_japanese(japanese):
    typed = {
        "name": "甲",
        "hp": 5,
        "skills": ["sonic", "stun", {"skill": "guard", "target": "sonic"}, "ほのお"],
        "lines": [["ソニク", "こおり"]],
    }
    messages = [problem.message for problem in problems_of(typed, read_rules({"banned": ["stun"]}))]
    assert len(messages) == 5
    assert english_in(*messages) == set()
    assert (
        "ライン1の「ソニク」は、シートのスキルにありません。「ソニック」の間違いではありませんか？"
        in messages
    )


def test_changes_name_skills_in_japanese(japanese):
    before, after = (read_sheet(sheet("甲", skill)) for skill in ("attack", "smash"))
    growth = Growth(between_stages=BetweenStages.REBUILD)
    changes = GAME.admit(after, [Appearance(before, Rules(), ())], Rules(), growth).changes
    assert [change.code for change in changes] == ["skill_added", "skill_removed", "line_changed"]
    assert english_in(*(change.message for change in changes)) == set()


def test_a_problem_has_one_code_and_location_in_every_language():
    def found():
        return [(p.code, p.location) for p in problems_of({**sheet("Ash", "atack"), None: 1, "colour": 2})]

    english = found()
    with translation.override("ja"):
        assert found() == english
    assert ("unknown_key", ("colour",)) in english
