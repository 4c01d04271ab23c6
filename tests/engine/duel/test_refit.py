from dataclasses import replace

import pytest

from engine.games import get_game
from engine.text.remarks import IllegalError
from engine.values import Appearance, BetweenStages, Growth, Tally

GAME = get_game("flipflop")
RULES, REFIT = GAME.read_rules({}), Growth(between_stages=BetweenStages.REFIT)


def build(hp=25, skills=("attack", "sonic", "guard"), lines=2, rules=RULES):
    return GAME.read_sheet(
        {"name": "A", "hp": hp, "skills": list(skills), "lines": [skills[:1], *[[]] * (lines - 1)]}, rules
    )


LAST = Appearance(build(), RULES, (Tally("attack", 4, 2), Tally("sonic", 1, 1)))


@pytest.mark.parametrize(
    ("changes", "left"),
    [
        ({}, 2),
        ({"hp": 30, "lines": 1}, 1),
        ({"skills": ("attack", "smash", "stun")}, 0),
        ({"hp": 15}, 0),
        ({"hp": 40, "skills": ("attack",), "lines": 1}, -1),
        ({"skills": ("smash", "stun", "trap")}, -1),
    ],
)
def test_a_refit_moves_at_most_its_points(changes, left):
    sheet = build(**changes)
    assert GAME.refit_left(sheet, [LAST], RULES, REFIT) == left
    if left >= 0:
        assert GAME.admit(sheet, [LAST], RULES, REFIT).sheet == sheet
    else:
        with pytest.raises(IllegalError, match="points moved: 3, allowed: 2"):
            GAME.admit(sheet, [LAST], RULES, REFIT)
        GAME.admit(sheet, [LAST], RULES, replace(REFIT, refit_points=3))


def test_what_new_rules_give_or_take_is_free():
    for house_rules, changes in [
        ({"budget": 13}, {"hp": 40}),
        ({"banned": ["guard"]}, {"skills": ("attack", "sonic", "stun")}),
        ({"budget": 6}, {"hp": 5}),
    ]:
        rules = GAME.read_rules(house_rules)
        assert GAME.refit_left(build(**changes, rules=rules), [LAST], rules, REFIT) == 2


def test_a_first_sheet_is_free_and_kept_skills_keep_their_uses():
    assert (
        GAME.refit_left(build(), [], RULES, REFIT)
        is GAME.refit_left(build(), [LAST], RULES, Growth())
        is None
    )
    refitted = Appearance(build(skills=("attack", "smash", "guard")), RULES, (Tally("attack", 1, 1),))
    usage = GAME.usage(build(), [LAST, refitted], REFIT)
    assert [(each.label, each.uses) for each in usage] == [("attack", 2), ("sonic", 0), ("guard", 0)]
    summed = replace(refitted, earlier=GAME.earned(refitted.sheet, [LAST]))
    assert GAME.usage(build(), [summed], REFIT) == usage
