"""The rules of the sheet, and reading it as people type it."""

import pytest
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.mech import read_rules, read_sheet, wording, write_sheet
from engine.mech.catalogue import FACTIONS, FRAMES, LEGS
from engine.mech.modules import MODULES
from engine.mech.modules.troops import ORDERS
from engine.mech.rules import ADVANCED
from engine.mech.sheet import (
    ACTIONS,
    CONDITIONS,
    CREWS,
    DISTANCE_CONDITIONS,
    SLOT_CHOICES,
    TARGETS,
    TROOPS,
    WEAPON_SLOTS,
    Line,
    Part,
    Troop,
)
from engine.text.remarks import InputError, MalformedError
from tests.engine.mech.building import HAMMER, built, mech, refusals, sheet


def test_the_defaults_are_west_nearest_chest_and_empty_slots():
    plain = built()
    assert (plain.faction, plain.target, plain.aim, plain.plates, [*plain.parts()]) == (
        "west",
        "nearest",
        1,
        (),
        [],
    )


@pytest.mark.parametrize("blank", [None, "", "  "])
def test_a_blank_value_counts_as_left_out(blank):
    assert built(**dict.fromkeys(["faction", "right", "fcs", "plates", "target", "aim"], blank)) == built()


def test_name_frame_legs_and_doctrine_are_required():
    places = [("name",), *(("mechs", 0, key) for key in ("frame", "legs", "doctrine"))]
    assert refusals({"mechs": [{}]}) == [("missing", *place) for place in places]


def test_case_and_spaces_matter_only_in_the_name():
    loud = read_sheet(HAMMER.upper().replace(" -> ", "   ->  ").replace("MARKED ", "MARKED   "))
    assert (loud.name, loud.mechs) == ("HAMMER AND EYE", read_sheet(HAMMER).mechs)


@pytest.mark.parametrize(
    "typed",
    [
        HAMMER.replace(": ", "：").replace("->", "→").replace("[1, 3, 4]", "［４、１、３］"),
        HAMMER.replace("  ", "\u3000"),
        HAMMER.replace(" -> ", "->").replace("far 2", "far2").replace("heavy", "ｈｅａｖｙ"),
        "\ufeff```yaml\r\n" + HAMMER.replace("\n", "\r\n") + "```",
        "".join(f"> {row}\n" for row in HAMMER.splitlines()),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_typed_or_pasted(typed):
    assert read_sheet(typed) == read_sheet(HAMMER)


IN_JAPANESE = """
名前：Hammer and Eye
機体：
  - フレーム：重量級
    脚部：履帯
    陣営：西側
    右腕武器：純正キャノン
    左腕武器：東側　ライフル
    ＦＣＳ：高精度ＦＣＳ
    装甲板：［１、３、４］
    対象：最も重い敵
    狙う部位：１
    行動方針：
      - 最寄りの敵が距離２以上→狙撃
      - 常に → 射撃
      - always -> 中央へ移動
  - {フレーム: 軽量級, 脚部: 二脚, 右腕武器: マシンガン, fcs: 近距離FCS, 装備: データリンク,
     行動方針: [距離1以内→射撃, 距離 2 以内→支援, 常に→前進]}
"""


def test_a_sheet_may_be_written_in_japanese():
    assert read_sheet(IN_JAPANESE) == read_sheet(HAMMER)


def test_every_name_that_the_japanese_pages_show_can_be_typed():
    def roomy(**given):
        rules = read_rules({"preset": "advanced", "frames": {"light": {"load": 9}}})
        [read] = read_sheet(sheet(mech(**{"frame": "light", "legs": "flight"} | given)), rules).mechs
        return read

    words = {
        "frame": (FRAMES, wording.frame_name),
        "legs": (LEGS, wording.legs_name),
        "faction": (FACTIONS, wording.faction_name),
        "target": (TARGETS, wording.target_name),
    }
    lines = [Line(each, 2 if each in DISTANCE_CONDITIONS else None, "fire") for each in CONDITIONS]
    with translation.override("ja"):
        for key, (choices, name) in words.items():
            for word in choices:
                assert getattr(roomy(**{"legs": "biped", key: name(word)}), key) == word != name(word)
        for slot, choices in SLOT_CHOICES.items():
            for part in (
                Part(each, "third" if slot in WEAPON_SLOTS else None, marked=True) for each in choices
            ):
                assert getattr(roomy(**{wording.slot_name(slot): wording.part_name(part)}), slot) == part
        for line in [*lines, *(Line("always", None, action) for action in ACTIONS)]:
            assert roomy(doctrine=[wording.line_name(line)]).doctrine == (line,)
        for crew in CREWS:
            assert roomy(搭乗員=wording.item_name(crew)).crew == crew
        for troop in (Troop(kind, order) for kind in TROOPS for order in ORDERS):
            typed = sheet(mech()) | {"通常部隊": [wording.troop_name(troop)]}
            assert read_sheet(typed, ADVANCED).troops == (troop,)
        assert read_rules({"modules": list(map(wording.item_name, MODULES))}) == ADVANCED


def test_a_slip_in_japanese_is_offered_the_japanese_word():
    with pytest.raises(InputError, match="Did you mean 'キャノン'"):
        built(right="純正キヤノン")


def test_a_japanese_word_is_accepted_only_where_it_belongs():
    found = refusals(sheet(mech(right="二脚", doctrine=["遠距離FCS 2 -> 射撃", "距離9以内 -> 射撃"])))
    assert [code for code, *_place in found] == ["unknown_word", "unknown_word", "bad_number"]


def test_only_a_weapon_takes_a_faction():
    assert refusals(sheet(mech(fcs="east fine"))) == [("needless_faction", "mechs", 0, "fcs")]


def test_marked_comes_before_the_faction():
    assert refusals(sheet(mech(right="east marked mg"))) == [("bad_part", "mechs", 0, "right")]


def test_doctrine_has_at_most_six_lines():
    assert len(built(doctrine=["always -> fire"] * 6).doctrine) == 6
    assert refusals(sheet(mech(doctrine=["always -> fire"] * 7))) == [("too_many", "mechs", 0, "doctrine")]


def test_doctrine_may_name_an_action_that_the_mech_can_never_take():
    assert built(doctrine=["near 0 -> jam"]).doctrine == (Line("near", 0, "jam"),)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("fire", "bad_line"),
        ("hurt -> hide -> fire", "bad_line"),
        (3, "bad_line"),
        ("near -> fire", "bad_number"),
        ("far 5 -> fire", "bad_number"),
        ("near -1 -> fire", "bad_number"),
        ("hurt 2 -> hide", "needless_distance"),
        ("always -> dance", "unknown_word"),
        ("always ->", "missing"),
    ],
)
def test_a_bad_doctrine_line_is_refused_at_its_place(line, code):
    assert refusals(sheet(mech(doctrine=[line]))) == [(code, "mechs", 0, "doctrine", 0)]


@pytest.mark.parametrize("section", [0, 7, 1.5, True, "chest"])
def test_aim_and_plates_take_section_numbers(section):
    found = refusals(sheet(mech(aim=section, plates=[section])))
    assert found == [("bad_number", "mechs", 0, "plates", 0), ("bad_number", "mechs", 0, "aim")]


def test_a_sheet_cannot_state_its_breakdowns():
    assert refusals(sheet(mech()) | {"broken": []}) == [("unknown_key", "broken")]


def test_every_problem_is_told_at_once():
    source = sheet(
        mech(frame="super", right="canon", colour="red"), mech(legs="flight", right="cannon", aim=9)
    )
    codes = ["unknown_key", "unknown_word", "bad_number", "super_not_alone", "cannot_fly"]
    assert [found[0] for found in refusals(source)] == codes


def test_a_slip_is_told_with_its_place_and_remedy():
    with pytest.raises(InputError, match=r"^Mech 1's 'right' cannot be 'canon'\. Did you mean 'cannon'\?$"):
        built(right="marked canon")


@pytest.mark.parametrize("text", ["x" * 100_001, "just words", HAMMER + "name: Twice\n"], ids=len)
def test_unreadable_text_is_malformed(text):
    with pytest.raises(MalformedError):
        read_sheet(text)


_WORDS = st.sampled_from(["marked mg", "light", "always -> fire", "1", "%s", "east"])
_JUNK = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=5) | _WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.sampled_from(list(write_sheet(read_sheet(HAMMER))["mechs"][0])), _JUNK)
def test_any_value_is_either_read_stably_or_refused_at_its_mech(key, value):
    try:
        squad = read_sheet(sheet(mech(**{key: value})))
    except InputError as error:
        squad, places = None, {problem.location[:2] for problem in error.problems}
    assert read_sheet(write_sheet(squad)) == squad if squad else places == {("mechs", 0)}
