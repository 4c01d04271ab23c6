import textwrap
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.duel import read_sheet
from engine.text.documents import read_document
from engine.text.remarks import InputError
from flipflop.cli.files import read_text

LAURA = Path("examples/laura.yaml").read_text("utf-8").split("\n", 1)[1]
FRAPPLE = Path("examples/frapple.txt").read_text("utf-8")
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}

PASTED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "quoted": lambda text: textwrap.indent(text, "> "),
    "quoted_twice": lambda text: textwrap.indent(text, ">> "),
    "quoted_fence": lambda text: textwrap.indent(f"```yaml\n{text}```", "> "),
    "tildes": lambda text: f"~~~\n{text}~~~\n",
    "bbcode": lambda text: f"[code]\n{text}[/code]",
    "no_break_spaces": lambda text: text.replace(" ", "\xa0"),
    "wide_indents": lambda text: text.replace("  ", "\u3000"),
    "wide_colons": lambda text: text.replace(": ", "：").replace(":", "："),
    "tight": lambda text: text.replace(": ", ":").replace("- ", "-"),
    "japanese_commas": lambda text: text.replace(", ", "、"),
    "lenticular": lambda text: text.translate(str.maketrans("[]〔〕", "【】【】")),
    "all_wide": lambda text: text.translate(WIDE).replace("Laura".translate(WIDE), "Laura"),
    "capitals": lambda text: text.upper().replace("LAURA", "Laura"),
    "half_width_kana": lambda text: text.replace("sonic", "ｿﾆｯｸ").replace("ソニック", "ｿﾆｯｸ"),
    "curly": lambda text: text.replace("sonic", "“sonic”").replace("15", "‘15’"),
    "japanese_keys": lambda text: (
        text.replace("name", "名前").replace("lines", "ライン").replace("target", "対象")
    ),
    "steps_in_brackets": lambda text: text.replace("[additional, attack]", "〔additional〕〔attack〕"),
}


def read(text):
    return read_document(text, max_chars=10_000)


@pytest.mark.parametrize("retype", PASTED.values(), ids=PASTED)
@pytest.mark.parametrize("text", [LAURA, FRAPPLE], ids=["yaml", "notation"])
def test_a_sheet_is_the_same_however_it_is_typed(text, retype):
    assert read_sheet(retype(text)) == read_sheet(text)


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "utf-8-sig"])
def test_a_file_is_the_same_however_it_is_saved(tmp_path, encoding):
    (tmp_path / "sheet.txt").write_bytes(FRAPPLE.encode(encoding))
    assert read_sheet(read_text(tmp_path / "sheet.txt")) == read_sheet(FRAPPLE)


def test_json_from_a_word_processor_is_read():
    assert read("{“name”: “A, B”,\n “skills”: [“attack”]}") == {"name": "A, B", "skills": ["attack"]}


@pytest.mark.parametrize(
    "name", ["No", "007", "1:30", "Re:Zero", "Re：ゼロ", "【公式】", "やあ、世界", "Ａ　Ｂ", "-x", "O’Neil"]
)
def test_a_name_stays_as_typed(name):
    assert read(f"name：{name}\nb: {{name: {name}, hp: 5}}\nseeds:\n- {name}\nbetween: [{name}, x]") == {
        "name": name,
        "b": {"name": name, "hp": "5"},
        "seeds": [name],
        "between": [name, "x"],
    }


@pytest.mark.parametrize("name", ["null", "~", "#1"])
def test_a_name_that_yaml_drops_is_told_to_use_quotes(name):
    with pytest.raises(InputError, match="put it in quotes"):
        read_sheet(f"name: {name}\nhp: 5")
    assert read_sheet(f"name: '{name}'\nhp: 5").name == name


def test_prose_is_not_mended():
    prose = "注意：【a】、b\n\u3000・c:d\n```\n"
    assert read(f"description: |\n{textwrap.indent(prose, '  ')}a：1") == {"description": prose, "a": "1"}
    assert read("description:\n  注意：b\nname: “A”") == {"description": "注意：b", "name": "“A”"}


def test_a_sheet_that_is_sound_as_typed_is_not_mended():
    sheet = read_sheet("name: A\nhp: 5\nskills: [{skill: attack, label: a、b}]\nlines: [[a、b]]")
    assert [step.label for step in sheet.lines[0]] == ["a、b"]


NAMES = st.text("ab1 :：、，【】［］-・#'\",\u3000\n", min_size=1, max_size=12).filter(
    lambda s: s == s.strip()
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(NAMES, st.sampled_from([False, None]), st.sampled_from([10, 80]))
def test_yaml_from_a_program_keeps_its_names(name, flow, width):
    document = {"name": name, "stages": [{"name": name, "seeds": [name, name]}, {"name": name}]}
    assert read(yaml.dump(document, allow_unicode=True, default_flow_style=flow, width=width)) == document
