import pytest

from engine.duel import read_sheet, write_text
from engine.text.remarks import IllegalError, MalformedError
from tests.engine.duel.staging import codes, sheet

TEXT = "名前:フラプル  HP:30(6*5)  素早さ:1\nスキル:1:〔トラップA〕〔ソニック〕〔トラップB〕\n"
FRAPPLE = sheet(
    [{"skill": "trap", "label": "trap-a"}, "sonic", {"skill": "trap", "label": "trap-b"}],
    ["trap-a", "sonic", "trap-b"],
    hp=30,
    name="フラプル",
)
TYPINGS = {
    "original": TEXT,
    "full_width": "名前：フラプル　ＨＰ：３０（６＊５）　素早さ：１\n"
    "スキル：１：〔トラップＡ〕〔ソニック〕〔トラップＢ〕",
    "half_width": "名前:ﾌﾗﾌﾟﾙ HP:30 素早さ:1\nｽｷﾙ:1:[ﾄﾗｯﾌﾟA][ｿﾆｯｸ][ﾄﾗｯﾌﾟB]",
    "count_and_round_brackets": "名前:フラプル HP:30(6×5) 素早さ:1 スキル:3\n"
    "(1):【トラップa】［ソニック］【トラップb】",
    "count_on_the_lines_row": "名前:フラプル\nHP:30\nスキル:3 (1):〔トラップA〕〔ソニック〕〔トラップB〕",
    "english": "NAME: フラプル  hp: 30  Speed: 1\nSkills: 1: [Trap A] [SONIC] [trap-b]",
    "no_spaces": "名前:フラプルHP:30素早さ:1スキル:〔トラップA〕〔ソニック〕〔トラップB〕",
    "wrapped": TEXT.replace("〔ソニック〕", "\n\t〔ソニック〕、"),
    "windows": "\ufeff\r\n# My sheet\r\n" + TEXT.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("text", TYPINGS.values(), ids=TYPINGS)
def test_every_typing_gives_the_same_sheet(text):
    assert read_sheet(text) == FRAPPLE


def test_the_originals_sheet_is_written_as_the_original_writes_it():
    assert write_text(FRAPPLE, "notation") == TEXT


def test_levels_targets_rests_counts_labels_and_spare_skills():
    text = '名前:X HP:5\n所持:〔ガード〕\n1:〔スタン Lv2→"fang"〕〔休み*2〕〔smash="fang"*3〕〔stun〕\n2:'
    assert read_sheet(text) == sheet(
        ["guard", {"skill": "stun", "level": 2, "target": "fang"}, {"skill": "smash", "label": "fang"}],
        ["stun", "rest*2", "fang*3", "stun"],
        [],
        name="X",
    )


@pytest.mark.parametrize(
    ("old", "new", "error", "code"),
    [
        ("素早さ:1", "素早さ:2", IllegalError, "speed_disagrees"),
        ("素早さ:1", "スキル:5", IllegalError, "count_disagrees"),
        ("(6*5)", "(5*5)", IllegalError, "hp_disagrees"),
        ("スキル:1:", "スキル:2:", IllegalError, "line_out_of_order"),
        ("〔ソニック〕", "〔ソニック Lv1〕〔ソニック Lv2〕", IllegalError, "mentions_disagree"),
        ("ソニック", "ソニク", IllegalError, "unknown_skill"),
        ("素早さ:1", "HP:25", MalformedError, "repeated_key"),
        ("トラップB〕", "トラップB", MalformedError, "syntax"),
        ("ソニック", "ソニック*x", MalformedError, "syntax"),
        ("ソニック", "休み Lv2", MalformedError, "syntax"),
        ("〔ソニック〕", "〔ソニック〕" * 1000, MalformedError, "too_many"),
    ],
    ids=range(11),
)
def test_what_is_unclear_is_never_guessed(old, new, error, code):
    with pytest.raises(error) as refusal:
        read_sheet(TEXT.replace(old, new))
    assert codes(refusal.value.problems) == [code]


def test_a_japanese_slip_gets_a_japanese_suggestion():
    with pytest.raises(IllegalError, match="Did you mean 'ソニック'"):
        read_sheet(TEXT.replace("ソニック", "ソニク"))


@pytest.mark.parametrize("count", ["×3", " × ３", "✕3"])
def test_a_times_sign_gives_a_count(count):
    text = "名前:X HP:5\n1:〔スマッシュ{0}〕〔休み{0}〕"
    assert read_sheet(text.format(count)) == read_sheet(text.format("*3"))


@pytest.mark.parametrize("suffix", ["x3", "3回", "(3)", "l2", "⇒ソニック", "、ソニック", "sonic", "休み"])
def test_a_suffix_that_looks_like_something_else_is_a_label_only_in_quotes(suffix):
    with pytest.raises(MalformedError, match="one skill in each pair"):
        read_sheet(f"名前:X HP:5\n1:〔スマッシュ{suffix}〕")
    labelled = sheet([{"skill": "smash", "label": f"smash-{suffix}"}], [f"smash-{suffix}"])
    assert read_sheet(write_text(labelled, "notation")) == labelled
