from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.duel import Form, Rules, read_rules, read_sheet, write_sheet, write_text
from engine.text.remarks import IllegalError, InputError, MalformedError
from tests.engine.duel.staging import codes

LAURA = (Path(__file__).parents[3] / "examples/laura.yaml").read_text(encoding="utf-8")
SMALL = {"name": "Small", "hp": 5, "skills": ["sonic"], "lines": [["sonic"]]}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def refusal(source, rules=Rules(), error=IllegalError):  # noqa: B008
    with pytest.raises(error) as caught:
        read_sheet(source, rules)
    return caught.value


def test_the_canonical_form_has_every_field():
    assert write_sheet(read_sheet(SMALL | {"lines": [["sonic*2", "rest*1", "rest*3"], []]})) == {
        "name": "Small",
        "hp": 5,
        "skills": [{"skill": "sonic", "label": "sonic", "level": 1, "target": None}],
        "lines": [["sonic*2", "rest", "rest*3"], []],
    }


def test_case_width_language_and_numbers_as_text_are_forgiven():
    typed = {
        "Name": " Small ",
        "ＨＰ": "５",
        "skills": [{"Skill": "ｿﾆｯｸ", "level": "Lv1"}],
        "lines": [["SONIC "]],
    }
    assert read_sheet(typed | {"speed": "1"}) == read_sheet(SMALL)


@pytest.mark.parametrize("name", ["No", "007", "1:30", "1e3", "2026-01-02", "x HP:30"])
def test_a_name_stays_as_typed(name):
    assert read_sheet(f"name: {name}\nhp: 5").name == name


def test_a_code_fence_is_ignored():
    assert read_sheet(f"```yaml\n{LAURA}```\n") == read_sheet(LAURA)


def test_every_problem_is_reported_at_once():
    error = refusal(
        "name: Bad\nname: Worse\nhp: 22\ncolour: red\n"
        "skills: [sonic, sonic, smsh, {skill: stun, level: 4, target: stun}, {skill: guard, target: sonic}]\n"
        "lines: [[sonic*0], [stun, sonik]]",
        error=MalformedError,
    )
    assert [(problem.code, problem.location) for problem in error.problems] == [
        ("repeated_key", ("name",)),
        ("unknown_key", ("colour",)),
        ("unknown_skill", ("skills", 2)),
        ("bad_number", ("skills", 3, "level")),
        ("repeated_label", ("skills", 1, "label")),
        ("bad_target", ("skills", 3, "target")),
        ("needless_target", ("skills", 4, "target")),
        ("bad_number", ("lines", 0, 0)),
        ("unknown_label", ("lines", 1, 1)),
        ("hp_not_whole_points", ("hp",)),
        ("over_budget", ()),
    ]
    assert "Did you mean 'sonic'?" in str(error)
    assert "Use 20 or 25." in str(error)


def test_a_sheet_over_budget_is_told_the_breakdown():
    dear = LAURA.replace("hp: 15", "hp: 20")
    assert str(refusal(dear)) == "This sheet costs 11 points (HP 4, speed 2, skills 5); the budget is 10."
    assert read_sheet(dear, Rules(budget=11)).hp == 20


def test_a_misspelt_skill_is_one_problem_however_often_lines_copy_it():
    assert codes(refusal(SMALL | {"skills": ["sonik"], "lines": [["sonik"]]}).problems) == ["unknown_skill"]


def test_a_banned_skill_is_refused():
    assert codes(refusal(SMALL, Rules(banned=["sonic"])).problems) == ["banned_skill"]


def labelled(label):
    return {"skills": [{"skill": "sonic", "label": label}], "lines": []}


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"name": None}, "missing"),
        ({"name": " \u200b"}, "not_text"),
        ({"name": False}, "not_text"),
        ({"name": "x" * 61}, "text_too_long"),
        ({"name": "a\x00b"}, "control_character"),
        ({"name": "a\ud800"}, "control_character"),
        ({"name": "a\u202eb"}, "control_character"),
        ({"hp": 0}, "hp_too_low"),
        ({"hp": 5.5}, "bad_number"),
        ({"hp": float("nan")}, "bad_number"),
        ({"HP": 5}, "repeated_key"),
        ({"speed": 2}, "speed_disagrees"),
        (labelled("Rest"), "reserved_label"),
        (labelled("a＊2"), "reserved_label"),
        (labelled("x" * 33), "text_too_long"),
        (labelled("a\nb"), "control_character"),
        ({"lines": ["sonic"]}, "not_a_list"),
        ({"lines": [[["sonic"]]]}, "bad_step"),
        ({"lines": [["sonic*1001"]]}, "bad_number"),
        ({"lines": [["rest"] * 251] * 2}, "too_many"),
    ],
)
def test_a_fault_has_its_code(change, code):
    assert codes(refusal(SMALL | change).problems) == [code]


@pytest.mark.parametrize("source", ["", "hello", "[1]", None, "name: [", "#" * 100_001], ids=range(6))
def test_what_is_not_a_sheet_is_malformed(source):
    assert len(refusal(source, error=MalformedError).problems) == 1


def read_or_refuse_storably(read, source):
    try:
        read(source)
    except InputError as error:
        said = str(error) + "".join(str(part) for problem in error.problems for part in problem.location)
        assert b"\x00" not in said.encode()


words = st.sampled_from(
    "name hp skills lines skill label level target sonic stun rest sonic*2 1 5 budget banned power".split()  # noqa: SIM905
) | st.text(st.characters(codec=None), max_size=4)
values = st.recursive(
    words | st.none() | st.booleans() | st.integers() | st.floats() | st.binary(max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words | st.integers(), inner, max_size=3),
    max_leaves=8,
)


@seeded
@given(st.sampled_from(list(SMALL)), st.sampled_from(["skill", "label", "level", "target"]), values)
def test_any_value_is_read_or_refused(field, skill_field, value):
    read_or_refuse_storably(read_sheet, SMALL | {field: value})
    read_or_refuse_storably(read_sheet, SMALL | {"skills": [{"skill": "stun", skill_field: value}]})
    for house_rules in (value, {"skills": {"guard": value}, "banned": value, "budget": value}):
        read_or_refuse_storably(read_rules, house_rules)


@seeded
@given(
    st.sampled_from(Form),
    st.integers(0, 250),
    st.integers(0, 9),
    st.text('〔〕[]{}"\\*&!:#→= \n\t1\x00\ud800'),
)
def test_any_damaged_text_is_read_or_refused(form, start, length, junk):
    text = write_text(read_sheet(LAURA), form)
    read_or_refuse_storably(read_sheet, text[:start] + junk + text[start + length :])


def test_a_number_too_long_to_print_is_refused():
    assert codes(refusal(SMALL | {"hp": 10**5000}).problems) == ["bad_number"]


@pytest.mark.parametrize(
    ("named", "expected"),
    [
        ("sonik", ["unknown_skill"]),
        ("sonic", ["unknown_skill"]),
        ("ソニック", ["unknown_skill"]),
        ("smash", ["unknown_skill", "bad_target", "unknown_label"]),
    ],
)
def test_a_misspelt_skill_is_told_once_however_lines_and_targets_spell_it(named, expected):
    skills = ["sonik", {"skill": "stun", "target": named}]
    with pytest.raises(IllegalError) as caught:
        read_sheet({"name": "Ash", "hp": 10, "skills": skills, "lines": [[named]]})
    assert [problem.code for problem in caught.value.problems] == expected
