from engine.duel import Rules, hints
from engine.duel.legality import cost
from tests.engine.duel.staging import codes, sheet


def hinted(skills, *lines):
    """Under a budget that the sheet spends exactly."""
    character = sheet(skills, *lines)
    return hints(character, Rules(budget=cost(character, Rules()).total))


def test_a_tight_sheet_has_no_hints():
    assert hinted(["additional", "attack"], ["additional", "attack"]) == ()


def test_unspent_points():
    [hint] = hints(sheet(["attack"], ["attack", "rest"]))
    assert hint.message.startswith("7 points are unspent.")


def test_no_lines_and_a_skill_that_no_line_names():
    assert codes(hinted(["attack"])) == ["no_lines", "unnamed_skill"]


def test_a_line_with_no_skill():
    assert [(hint.code, hint.location) for hint in hinted([], ["rest"])] == [("empty_line", ("lines", 0))]


def test_cells_wasted_on_a_cooling_skill():
    [hint] = hinted(["sonic"], ["sonic"])
    assert "wastes 80 of its 100 cells on 'sonic' while it cools, first on turn 2" in hint.message


def test_cells_wasted_behind_an_earlier_line():
    [hint] = hinted(["attack"], ["attack", "rest"], ["attack", "rest"])
    assert (hint.code, hint.location) == ("wasted_cells", ("lines", 1))
    assert "earlier line" in hint.message


def test_a_skill_that_never_fires():
    assert codes(hinted(["smash"], ["smash*3", "rest*100"])) == ["never_fires"]


def test_an_enchantment_with_no_attack_after_it():
    assert codes(hinted(["attack", "stun"], ["attack", "stun", "rest*100"])) == ["enchantment_not_taken"]


def test_an_attack_of_the_same_turn_takes_an_enchantment():
    assert hinted(["attack", "unlock"], ["attack", "rest*100"], ["unlock", "rest*100"]) == ()


def test_an_enchantment_whose_target_never_fires():
    found = hinted(["attack", "sonic", {"skill": "stun", "target": "sonic"}], ["stun", "attack"])
    assert codes(found) == ["unnamed_skill", "enchantment_not_taken"]
