from random import Random

from engine.duel import Rules, events, play, read_sheet
from engine.duel.display.timeline import MOST_CELLS, timeline
from engine.duel.random_sheets import random_sheet
from engine.duel.sheet import Sheet

RULES = Rules()
POST = Sheet("Post", 10**6, (), ())


def chart(lines, turns=10):
    return timeline(read_sheet(f"name:A HP:5 {lines}"), RULES, turns)


def turns_when(row, test):
    return [turn for turn, mark in enumerate(row["marks"], 1) if test(mark)]


def test_a_stance_is_up_on_the_turns_after_it_fires_and_a_trap_is_no_stance():
    guard, trap = chart("1:[guard][rest*5] 2:[trap][rest*9]")["skills"]
    assert turns_when(guard, lambda mark: mark.up) == [2, 3, 4, 8, 9, 10]
    assert [mark.state for mark in trap["marks"][:6]] == ["charges", "fires", *["cools"] * 3, "idle"]
    assert turns_when(trap, lambda mark: mark.up) == []


def test_a_cell_is_wasted_while_its_skill_cools_or_an_earlier_line_names_it():
    drawn = chart("1:[smash] 2:[smash*1][rest*9]", 6)
    assert turns_when(drawn["skills"][0], lambda mark: mark.wasted) == [5]
    first, second = ([(run["cells"], run["wasted"]) for run in line] for line in drawn["lines"])
    assert (first, second) == ([(4, False), (1, True), (1, False)], [(1, True), (5, False)])


def test_an_enchantment_waits_past_other_attacks_for_its_target():
    unlock, attack, sonic = chart("1:[unlock>sonic][attack][sonic][rest*9]")["skills"]
    assert turns_when(unlock, lambda mark: mark.waiting) == [1, 2]
    assert (attack["marks"][1].carries, sonic["marks"][2].carries) == ([], [unlock["letter"]])


def test_attacks_carry_what_the_referee_gives_them():
    random, seen = Random(6), 0
    for _ in range(150):
        sheet = random_sheet(random, RULES)
        rows = dict(zip((s.label for s in sheet.skills), timeline(sheet, RULES, 100)["skills"], strict=True))
        drawn = {
            (turn, label): sorted(mark.carries)
            for label, row in rows.items()
            for turn, mark in enumerate(row["marks"], 1)
            if mark.carries
        }
        assert drawn == {
            (event.turn, event.cause.label): sorted(rows[each.label]["letter"] for each in event.enchantments)
            for event in play(sheet, POST).events
            if isinstance(event, events.AttackEnchanted)
        }
        seen += len(drawn)
    assert seen > 100


def test_a_huge_sheet_shows_fewer_turns():
    rules = Rules(budget=200)
    skills = [{"skill": "attack", "label": f"a{n}"} for n in range(199)]
    drawn = timeline(read_sheet({"name": "A", "hp": 5, "skills": skills}, rules), rules, 100)
    assert len(drawn["turns"]) == MOST_CELLS // 199
