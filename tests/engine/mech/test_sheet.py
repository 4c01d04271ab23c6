"""The rules of building a squad."""

import pytest

from engine.mech import read_rules, read_sheet, write_sheet, write_text
from engine.mech.rules import ORIGINAL
from engine.mech.samples import SAMPLES
from engine.mech.sheet import Part, load_sheet
from engine.text.documents import read_document
from tests.engine.mech.building import HAMMER, ROOT, built, mech, refusals, sheet


def test_the_rule_books_example_costs_85():
    assert read_sheet(HAMMER).cost(ORIGINAL) == 85


def test_a_squad_may_spend_its_whole_budget_and_no_more():
    assert read_sheet(HAMMER, read_rules({"budget": 85}))
    assert refusals(HAMMER, read_rules({"budget": 84})) == [("over_budget",)]


def test_other_house_rules_are_laid_over_a_preset():
    assert read_rules({"preset": "Full kit", "games": 4}) == read_rules({"budget": 140, "games": 4})
    assert read_rules({"preset": "raid", "rounds": 9}).rounds == 9


def test_a_squad_has_one_to_three_mechs():
    assert refusals(sheet()) == [("missing", "mechs")]
    assert refusals(sheet(*[mech()] * 4)) == [("too_many", "mechs")]


def test_a_super_must_be_alone():
    assert built(frame="super")
    assert refusals(sheet(mech(), mech(frame="super"))) == [("super_not_alone", "mechs", 1, "frame")]


def test_only_light_frames_fly():
    assert built(frame="light", legs="flight")
    assert refusals(sheet(mech(legs="flight"))) == [("cannot_fly", "mechs", 0, "legs")]


def test_weight_cannot_exceed_load():
    assert built(right="cannon", left="cannon").weight(ORIGINAL) == 8
    assert refusals(sheet(mech(right="cannon", left="cannon", gear="link"))) == [("over_load", "mechs", 0)]


def test_mounted_weight_adds_to_its_sections_durability():
    armed = built(right="east rifle", left="mg", gear="link", plates=[3, 6])
    assert armed.durability(ORIGINAL) == (16, 9, 12, 9, 8, 10)


def test_a_section_holds_one_plate():
    assert refusals(sheet(mech(plates=[2, 2]))) == [("repeated_plate", "mechs", 0, "plates", 1)]


@pytest.mark.parametrize(
    ("slot", "part"), [("right", "link"), ("fcs", "mg"), ("gear", "plate"), ("left", "mg mg")]
)
def test_a_slot_holds_one_part_of_its_own_kind(slot, part):
    assert [found[1:] for found in refusals(sheet(mech(**{slot: part})))] == [("mechs", 0, slot)]


def test_a_set_needs_a_weapon_and_every_weapon_of_the_frames_faction():
    assert built(left="mg").has_set
    assert not built(fcs="fine").has_set
    assert not built(right="mg", left="east mg").has_set


@pytest.mark.parametrize(("faction", "chest"), [("west", 18), ("east", 18), ("third", 16)])
def test_a_west_or_east_set_adds_two_to_the_chest(faction, chest):
    assert built(faction=faction, right="mg").durability(ORIGINAL)[0] == chest


def test_a_marked_part_costs_two_more_or_one_with_a_set():
    assert built(right="marked east mg", fcs="marked close").cost(ORIGINAL) == 22 + 9 + 4
    assert built(right="marked mg", fcs="marked close").cost(ORIGINAL) == 22 + 8 + 3


def test_a_weapon_takes_the_mechs_faction_unless_it_names_one():
    armed = built(faction="third", right="mg", left="west mg")
    assert (armed.right, armed.left) == (Part("mg", "third"), Part("mg", "west"))


@pytest.mark.parametrize("squad", [*SAMPLES, read_sheet(HAMMER)], ids=lambda squad: squad.name)
def test_every_written_form_reads_back_the_same(squad):
    canonical = write_sheet(squad)
    assert read_sheet(write_text(squad)) == read_sheet(canonical) == load_sheet(canonical) == squad


@pytest.mark.parametrize("name", ["null", "007", "No", "a: b # c", "“小隊”", "- [x]"])
def test_an_awkward_name_survives_writing(name):
    assert read_sheet(write_text(read_sheet(sheet(mech()) | {"name": name}))).name == name


def test_the_examples_in_the_docs_and_the_examples_folder_work():
    page = (ROOT / "docs/mech.md").read_text(encoding="utf-8")
    squad, house_rules, column = (block.split("```")[0] for block in page.split("```yaml\n")[1:])
    assert read_sheet(squad) == read_sheet(HAMMER)
    advanced = read_rules({"preset": "advanced"})
    assert read_sheet(column, advanced) == read_sheet(
        (ROOT / "examples/column.yaml").read_text("utf-8"), advanced
    )
    assert read_rules(read_document(house_rules, max_chars=1000)).weapons["cannon"].damage == 16
    assert read_sheet((ROOT / "examples/static.yaml").read_text(encoding="utf-8")).name == "Static"
