import pytest
import yaml

from engine.text import documents
from engine.text.remarks import MalformedError


@pytest.fixture(autouse=True, params=["libyaml", "python"])
def either_parser(request, monkeypatch):
    if request.param == "python":
        monkeypatch.setattr(documents, "_Loader", yaml.BaseLoader)


def read(text):
    return documents.read_document(text, max_chars=300_000)


def test_plain_scalars_stay_as_typed():
    typed = ["No", "007", "1:30", "off", "2026-01-02", "1e3", "0x10", "true", "1.50"]
    assert read("".join(f"- {text}\n" for text in typed)) == typed


def test_only_unquoted_nulls_are_none():
    assert read("a:\nb: ~\nnull: null\nd: 'null'\ne: ''") == {
        "a": None,
        "b": None,
        "null": None,
        "d": "null",
        "e": "",
    }
    assert read("# nothing\n") is None


def test_json_gives_the_same_as_yaml():
    text = '{\n\t"a": [1.50, true, null, "null", {}],\n\t"b": "\\ud83d\\ude00 \\"[,:\\\\"\n}'
    assert read(text) == read("a: [1.50, true, null, 'null', {}]\nb: '😀 \"[,:\\'")


@pytest.mark.parametrize("text", ["\ufeffa: b\r\nc: d\r\n", '\ufeff{"a": "b",\r\n"c": "d"}\r\n'])
def test_a_byte_order_mark_and_crlf_are_fine(text):
    assert read(text) == {"a": "b", "c": "d"}


def test_aliases_work():
    assert read("a: &x [1]\nb: *x") == {"a": ["1"], "b": ["1"]}


@pytest.mark.parametrize("text", ["x:\n- a: 1\n  a: 2", '{"x": [\n{"a": 1,\n"a": 2}]}'])
def test_a_repeated_key_is_refused_with_its_line_and_location(text):
    with pytest.raises(MalformedError, match="Line 3 repeats the key 'a'") as refusal:
        read(text)
    assert refusal.value.problems[0].location == ("x", 0, "a")


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
STAIRS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(30))
REFUSALS = {
    "unclosed": ("a: 1\nb: [2\n", "Line 2 is not valid YAML or JSON"),
    "tab": ("a:\n\tb: 1", "Line 2 is not valid YAML. Indent with spaces"),
    "nul": ("a: 1\nb: \x00", "Line 2 holds the control character"),
    "surrogate": ("a: \ud800", "Line 1 holds the control character"),
    "escape": ('a: "\\UFFFFFFFF"', "Line 1 is not valid"),
    "two_documents": ("a: 1\n---\nb: 2", "Line 2 starts a second document"),
    "tag": ("a: !!python/name:len", "Line 1 has a YAML tag"),
    "list_as_key": ("[a]: 1", "a key must be plain text"),
    "circular": ("&a [*a]", "no finished value is named 'a'"),
    "laughs": (LAUGHS, "aliases repeat too much"),
    "deep_by_alias": (STAIRS, "nested more than 20 deep"),
    "deep_yaml": ("- " * 100_000, "nested more than 20 deep"),
    "deep_json": ("[" * 21 + "]" * 21, "nested more than 20 deep"),
    "very_deep_json": ("[" * 100_000 + "]" * 100_000, "nested more than 20 deep"),
    "long": ("#" * 300_001, "the limit is 300000"),
}


@pytest.mark.parametrize(("text", "message"), REFUSALS.values(), ids=REFUSALS)
def test_refusals_name_their_cause(text, message):
    with pytest.raises(MalformedError, match=message):
        read(text)
