from random import Random

import pytest

from engine.duel import Rules, read_sheet
from engine.duel.display import workshop
from engine.duel.display.drafts import hidden_fields
from engine.duel.random_sheets import random_sheet
from engine.duel.skills import Kind
from engine.text.remarks import MalformedError

RULES = Rules()


def fields_of(draft):
    fields = {"name": draft.name, "hp": draft.hp, **hidden_fields(draft)}
    for index, pick in enumerate(draft.skills):
        fields |= {f"{key}-{index}": getattr(pick, key) for key in ("label", "level", "target")}
    return {name: str(value) for name, value in fields.items() if value is not None}


def edited(lines, *commands):
    draft = workshop.draft_of(read_sheet(f"name:A HP:5 {lines}"))
    for command in commands:
        workshop.edit(draft, command, RULES)
        draft = workshop.read_draft(fields_of(draft))
    return workshop.source(draft)


@pytest.mark.parametrize(
    ("commands", "lines"),
    [
        (["put 2", "rest"], [["smash", "sonic", "guard", "rest"], ["guard"]]),
        (["select 0 0", "put 2"], [["smash", "guard", "sonic"], ["guard"]]),
        (["select 0 0", "shift 1", "shift 1"], [["sonic", "smash"], ["guard"]]),
        (["select 0 1", "hop 1", "hop 1"], [["smash"], ["guard", "sonic"]]),
        (["select 0 0", "stretch -1", "repeat"], [["smash*3", "smash*3", "sonic"], ["guard"]]),
        (["select 0 0", "stretch 1", "stretch -1"], [["smash", "sonic"], ["guard"]]),
        (["select 0 1", "stretch -1"], [["smash", "sonic"], ["guard"]]),
        (["select 0 1", "drop", "drop", "drop"], [[], ["guard"]]),
        (["raise-line 1", "add-line", "rest"], [["guard"], ["smash", "sonic"], ["rest"]]),
        (["drop-line 1", "drop-line 1"], [["smash", "sonic"]]),
        (["sell 0"], [["sonic"], ["guard"]]),
    ],
)
def test_commands_arrange_the_lines(commands, lines):
    assert edited("1:[smash][sonic] 2:[guard]", *commands)["lines"] == lines


def test_a_target_follows_its_attack_and_goes_with_it():
    lines = "1:[attack][sonic][stun>sonic]"
    assert edited(lines, "sell 0")["skills"][-1]["target"] == "sonic"
    assert edited(lines, "sell 1")["skills"][-1]["target"] is None


def test_each_copy_gets_its_own_label_and_hp_moves_by_whole_points():
    made = edited("1:[trap]", "buy trap", "buy trap", "hp -1", "hp 1")
    assert ([skill["label"] for skill in made["skills"]], made["hp"]) == (["trap", "trap-b", "trap-c"], "10")


def test_a_sheet_comes_back_whole_from_the_fields_and_from_each_text():
    random = Random(1)
    for sheet in [*workshop.samples(RULES), *(random_sheet(random, RULES) for _ in range(40))]:
        draft = workshop.read_draft(fields_of(workshop.draft_of(sheet)))
        forms = [workshop.source(draft), *workshop.texts(draft, RULES).values()]
        assert [read_sheet(form) for form in forms] == [sheet] * 3


def test_any_run_of_commands_leaves_a_draft_that_can_be_drawn_and_sent():
    random, draft = Random(2), workshop.new_draft(RULES)
    verbs = (
        "hp buy sell add-line select select put put rest drop-line raise-line shift hop stretch repeat drop"
    )
    for _ in range(1500):
        words = random.choices(["-1", "0", "1", "2", "stun", "sonic"], k=random.randrange(3))
        workshop.edit(draft, " ".join([random.choice(verbs.split()), *words]), RULES)
        assert workshop.read_draft(fields_of(draft)) == draft
        assert len(workshop.editor(draft, RULES, [])["lines"]) == len(draft.lines)


@pytest.mark.parametrize(
    "fields",
    [
        {"kinds": "sword"},
        {"kinds": "attack " * 201},
        {"kinds": "attack", "level-0": "4"},
        {"kinds": "stun", "target-0": "1"},
        {"kinds": "attack", "label-0": "x" * 201},
        {"lines": "0;"},
        {"lines": "rest*0;"},
        {"lines": "rest " * 501 + ";"},
    ],
)
def test_fields_that_the_editor_never_sends_are_refused(fields):
    with pytest.raises(MalformedError, match="cannot be read"):
        workshop.read_draft(fields)


@pytest.mark.parametrize(
    "rules", [RULES, Rules(budget=1), Rules(budget=3, hp_per_point=7), Rules(banned=frozenset(Kind))]
)
def test_a_new_draft_is_legal_under_the_rules(rules):
    assert read_sheet(workshop.source(workshop.new_draft(rules)), rules).name == "New character"
