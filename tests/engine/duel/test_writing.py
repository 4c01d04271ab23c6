import json
from dataclasses import replace
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engine.duel import Form, Rules, read_sheet, write_sheet, write_text
from engine.duel.random_sheets import random_sheet
from engine.duel.sheet import MAX_LABEL_CHARS, MAX_STEPS, load_sheet
from engine.text.remarks import IllegalError
from tests.engine.duel.staging import sheet

RULES = Rules(budget=200)
AWKWARD = [
    *("No", "007", "1:30", "null", "~", "HP:", " HP:5", "名前:", "素早さ", "lines:", "Lv2", "lv", "2", "1:"),
    *("sonic", "Sonic", "sonic-", "ソニック", "stun-", "stun"),
    *("a", "A", "ß", "ı", "Ａ", "ｶﾞ", "＂", "①", "😀"),
    *("→", "->", "\u3000", "\u0301", "  ", *"〔〕[]【】\"'\\#=-_{,&!|>"),
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(), min_size=1, max_size=4).map("".join)


def assert_survives(character):
    for form in Form:
        assert read_sheet(write_text(character, form), RULES) == character
    canonical = json.loads(json.dumps(write_sheet(character)))
    assert read_sheet(canonical, RULES) == load_sheet(canonical) == character


def with_labels(name, attack, stun):
    skills = [
        {"skill": "stun", "label": stun, "level": 2, "target": attack},
        {"skill": "sonic", "label": attack},
    ]
    return sheet(skills, [stun, f"{attack}*2"], name=name)


@pytest.mark.parametrize("seed", range(10))
def test_random_sheets_survive(seed):
    random = Random(seed)
    for budget in range(1, 30, 2):
        assert_survives(random_sheet(random, Rules(budget=budget), untidy=random.random() < 0.7))


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(texts, texts, texts)
def test_any_legal_name_and_labels_survive(name, attack, stun):
    try:
        character = with_labels(name, attack, stun)
    except IllegalError:
        assume(False)
    assert_survives(character)


@pytest.mark.parametrize(
    "name", ["No", "007", "1:30", "null", "a HP:5", '"Ace"', "Ｌａｕｒａ！", "a  b", "# 1"]
)
def test_awkward_names_survive(name):
    assert_survives(replace(with_labels("x", "sonic", "stun"), name=name))


def test_the_largest_sheet_fits_the_text_limit_in_every_form():
    labels = [f"{number:03}".ljust(MAX_LABEL_CHARS, '"') for number in range(198)]
    skills = [
        {"skill": "breakthrough", "label": label, "level": 3, "target": labels[0]} for label in labels[1:]
    ]
    skills.append({"skill": "sonic", "label": labels[0]})
    assert_survives(sheet(skills, [f"{labels[1]}*1000"] * MAX_STEPS, rules=RULES))
