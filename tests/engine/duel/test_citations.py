import re
from pathlib import Path

import pytest

from engine.duel import events
from engine.duel.citations import USUAL_RULES, Rule, cite
from tests.engine.duel.staging import stage

BOOK = (Path(__file__).parents[3] / "docs/rules.md").read_text(encoding="utf-8")


def cited(a, b="", **options):
    log = stage(a, b, **options).events
    return [(event.type, rule.id) for event, rule in zip(log, cite(log), strict=True)]


def test_every_type_of_event_has_a_rule():
    types = {
        each for each in vars(events).values() if isinstance(each, type) and issubclass(each, events.Event)
    }
    assert set(USUAL_RULES) == types - {events.Event, events.SkillEvent}


def test_the_rule_book_lists_every_rule_and_marks_the_same_ones_as_rulings():
    rows = re.findall(r'^\| <a id="([\w-]+)"></a>`\1` \| (.+?)( \*\*\[R\]\*\*)? \|', BOOK, re.MULTILINE)
    assert [(id_, title, bool(mark)) for id_, title, mark in rows] == [
        (rule.id, rule.title, rule.is_ruling) for rule in Rule
    ]


HUGE = {"attack1": {"power": 100}, "smash1": {"power": 101}}
# An event; then a match in which it rests on a ruling, and its nearest twin in which it does not.
RULINGS = [
    ("held", "held-first", ("2: attack", "1: delay stun attack"), "delay", ("2: attack", "1: delay")),
    ("voided", "marks-last", ("3: guard", "1: stun attack"), "stun-mark", ("2: guard", "1: stun attack")),
    (
        "voided",
        "marks-last",
        ("2: guard", "1: stun stun attack"),
        "stun-mark",
        ("2: guard", "1: stun attack"),
    ),
    ("stance_taken", "held-stance", ("2: guard", "1: delay3"), "stance", ("2: guard", "1: delay2")),
    ("attack_enchanted", "quick", ("1: stun2 attack",), "enchanting", ("1: stun attack",)),
    (
        "filtered",
        "strike-order",
        ("2: unlock attack", "1: filter"),
        "filter",
        ("2: stun attack", "1: filter"),
    ),
    ("blocked", "strike-order", ("1: guard; 2: smash", "1: trap"), "guard", ("1: guard", "2: smash")),
    (
        "trap_evaded",
        "evading-first",
        ("1: unlock unlock2 attack", "1: trap"),
        "unlock-evades",
        ("1: unlock attack", "1: trap"),
    ),
    ("struck", "full-counter", ("2: smash", "1: trap guard"), "counter", ("1: guard; 2: smash", "1: trap")),
    (
        "guard_ignored",
        "felling",
        ("2: breakthrough2 attack", "1: guard"),
        "breakthrough",
        ("2: breakthrough attack", "1: guard"),
    ),
    ("struck", "frenzy-at-once", ("1: additional3 attack",), "follow-up", ("1: additional attack",)),
    (
        "reflected",
        "free-reflection",
        ("2: stun attack", "1: filter2 guard"),
        "reflection",
        ("2: stun attack", "1: filter2"),
    ),
    (
        "reflected",
        "free-reflection",
        ("2: smash stun>attack attack", "1: filter3"),
        "reflection",
        ("2: smash stun>attack attack", "1: filter2"),
    ),
]


@pytest.mark.parametrize(("event", "ruling", "ruled", "original", "plain"), RULINGS)
def test_an_event_cites_a_ruling_only_where_it_rests_on_one(event, ruling, ruled, original, plain):
    assert (event, ruling) in cited(*ruled)
    assert (event, original) in cited(*plain)
    assert (event, ruling) not in cited(*plain)


def test_hp_below_zero_is_a_ruling_and_so_is_a_win_by_it():
    assert cited("1: attack", **HUGE)[-2:] == [("damaged", "damage"), ("match_ended", "knockout")]
    assert cited("1: smash", **HUGE)[-2:] == [("damaged", "negative-hp"), ("match_ended", "knockout")]
    assert cited("1: smash", "1: attack", **HUGE)[-1] == ("match_ended", "negative-hp")
    assert cited("1: attack", "1: attack", **HUGE)[-1] == ("match_ended", "knockout")
    assert cited("1: attack")[-1] == ("match_ended", "turn-limit")


def test_a_frenzys_later_follow_ups_are_the_originals():
    strikes = [rule for event, rule in cited("1: additional3 attack smash") if event == "struck"]
    assert strikes == ["attack", "frenzy-at-once", "attack", "follow-up"]


def test_every_ruling_is_staged_above():
    assert {case[1] for case in RULINGS} | {"negative-hp"} == {rule.id for rule in Rule if rule.is_ruling}
