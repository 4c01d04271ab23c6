from collections import Counter
from random import Random

import pytest

from engine.duel import Rules, play, read_rules, read_sheet
from engine.duel.display import viewer
from engine.duel.display.viewer import MOST_LINES, Role
from engine.duel.random_sheets import random_sheet
from engine.games import get_game


def scene_of(a, b, rules=None):
    replay = get_game("flipflop").replay(a, b, rules or Rules())
    return replay, viewer.film(a, b, rules or Rules()).page(range(replay.length + 1)).scene["sides"]


def at(spans, turn):
    return [span.what for span in spans if span.first <= turn <= span.last]


def shown(side, turn):
    found = Counter()
    for token in at(side["tokens"], turn):
        found[token.role.value, token.skill and token.skill.label, token.last_turn] += token.copies
    return found


def told(events, seat, turn):
    """What is in play, worked out from the log alone: a second route to what the viewer copies."""
    piles, stances = Counter(), []
    for event in (each for each in events[:-1] if each["turn"] <= turn):
        kind, cause = event["type"], event["cause"]["label"]
        if kind == "trap_stolen":
            piles["trap", event["trap"]["label"], None] += 1 if event["side"] == seat else -1
        if event["side"] != seat:
            continue
        if kind == "trap_laid":
            piles["trap", cause, None] += 1
        elif kind == "trap_vanished" or (kind == "trap_sprung" and not event["stays"]):
            piles["trap", cause, None] -= 1
        elif kind == "enchantment_readied":
            piles["waiting", cause, None] += 1
        elif kind in ("attack_enchanted", "voided"):
            piles.subtract(("waiting", each["label"], None) for each in event["enchantments"])
            piles["mark", None, None] -= kind == "voided"
        elif kind == "marked":
            piles["mark", None, None] += 1
        elif kind == "held" and event["turn"] == turn:
            piles["held", event["skill"]["label"], None] += 1
        elif kind == "stance_taken":
            stances.append((cause, event["turn"], event["last_turn"]))
        elif kind == "guard_ignored" and event["felled"]:
            felled = event["guard"]["label"]
            stances = [each for each in stances if each[0] != felled or each[1] == event["turn"]]
    for label, taken, last in stances:
        if last >= turn:
            piles["coming" if taken == turn else "stance", label, last] += 1
    return {key: count for key, count in piles.items() if count}


def test_every_turn_shows_what_the_referee_has_in_play():
    random, rules, roles = Random(6), Rules(budget=18, turn_limit=30), set()
    for _match in range(120):
        a, b = (random_sheet(random, rules, untidy=True) for _side in "ab")
        replay, sides = scene_of(a, b, rules)
        hp = [(a.hp, b.hp), *play(a, b, rules).hp_by_turn]
        for turn in range(replay.length + 1):
            for index, side in enumerate(sides):
                assert at(side["hp"], turn) == [hp[turn][index]]
                assert shown(side, turn) == told(replay.events, side["seat"], turn)
                roles |= {token.role for token in at(side["tokens"], turn)}
    assert roles == set(Role)


def test_busy_turns_make_shorter_pages():
    half = viewer.MOST_EVENTS // 2
    assert viewer.pages_of([0, half * 3, half, half, 1]) == [range(2), range(2, 4), range(4, 5)]


def test_a_later_page_starts_with_what_was_in_play():
    rules = Rules(turn_limit=150)
    a, b = one_liner("trap"), one_liner("guard")
    film = viewer.film(a, b, rules)
    side, _enemy = film.page(film.pages[1]).scene["sides"]
    assert shown(side, 101) == told(get_game("flipflop").replay(a, b, rules).events, "a", 101) != {}


def test_the_lesson_is_the_worked_match():
    lesson = viewer.lesson()
    replay, (laura, frapple) = scene_of(lesson.a, lesson.b)
    assert (replay.scores, replay.length, max(lesson.notes)) == ((1, 0), 18, 18)
    assert shown(laura, 4) == {("waiting", "stun", None): 1, ("waiting", "breakthrough", None): 1}
    assert shown(frapple, 6) == {("mark", None, None): 1}
    assert [run.last for run in frapple["tracks"][0] if run.end == "voided"] == [7, 12, 17]
    assert (laura["bar"][-1], frapple["bar"][-1], at(frapple["hits"], 15)) == (7, 0, [6])


def one_liner(*steps, rules=None, speed=1):
    skills = list(dict.fromkeys(step.partition("*")[0] for step in steps))
    sheet = {"name": "Ash", "hp": 20, "skills": skills, "lines": [list(steps)] * speed}
    return read_sheet(sheet, rules or Rules())


@pytest.mark.parametrize(
    ("enemy", "runs"),
    [
        ("guard", [(1, 1, "fires"), (2, 5, "wasted"), (6, 6, "fires")]),
        (
            "delay*3",
            [(1, 1, "fires"), (2, 5, "wasted"), (6, 6, "fires"), (7, 10, "wasted"), (11, 11, "held")],
        ),
    ],
)
def test_a_timeline_tells_what_came_of_each_cell(enemy, runs):
    _replay, (side, _enemy) = scene_of(one_liner("sonic"), one_liner(enemy))
    assert [(run.first, run.last, run.end) for run in side["tracks"][0]][: len(runs)] == runs


def test_lines_that_are_not_drawn_are_counted():
    rules = read_rules({"budget": 50})
    many = one_liner("attack", rules=rules, speed=MOST_LINES + 3)
    _replay, (side, _enemy) = scene_of(many, many, rules)
    assert (len(side["tracks"]), side["more_lines"]) == (MOST_LINES, 3)
