"""A bundle's matches are kept as text. Whatever the file, that must read as plain JSON does."""

import json
import random
import re
import tracemalloc

import pytest

from engine.proof.reading import read_bundle
from engine.proof.verifying import stored_matches
from engine.proof.writing import FORMAT, FORMAT_VERSION, Rows
from engine.text.remarks import MalformedError
from engine.text.strict_json import read_json

ROW = [1, 1, 2, 3, 40, 50, -6, 0, 12]


def written(*tables, name="Cup", **style):
    stages = [{"matches": rows, "name": name} for rows in tables]
    content = {"format": FORMAT, "format_version": FORMAT_VERSION, "stages": stages}
    return json.dumps(content, ensure_ascii=False, **style)


def rows(count):
    return [[*ROW[:8], number] for number in range(count)]


def as_read(data):
    return json.loads(json.dumps(read_bundle(data), default=lambda each: list(stored_matches(each))))


@pytest.mark.parametrize("style", [{}, {"separators": (",", ":")}, {"indent": "\t"}])
def test_matches_are_kept_compact_in_any_layout(style):
    tables = [rows(count) for count in (1, 500, 501, 1200)]
    stages = read_bundle(written(*tables, **style).encode())["stages"]
    assert {type(stage["matches"]) for stage in stages} == {Rows}
    for _reading in range(2):
        assert [list(stored_matches(stage["matches"])) for stage in stages] == tables


@pytest.mark.parametrize(
    "odd", [[], ROW[:8], [*ROW, 0], None, *([*ROW[:8], x] for x in (True, 1.5, "9", 10**20))]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_odd_row_reaches_the_verifier_as_it_is(odd, encoding):
    text = written(rows(2), [*rows(600), odd, ROW], [], rows(3))
    assert repr(as_read(text.encode(encoding))) == repr(json.loads(text))


def test_a_name_that_looks_like_matches_stays_a_name():
    name = f'"matches":[{ROW}] '
    in_utf_16 = name.encode()[: len(name) // 2 * 2].decode("utf-16-le")
    for text, encoding in [
        (written([ROW], name=name), "utf-8"),
        (written(name, name=in_utf_16), "utf-16-le"),
    ]:
        assert as_read(text.encode(encoding)) == json.loads(text)


def test_only_a_stages_own_matches_are_kept_as_text():
    text = written([ROW], name={"matches": [ROW]})
    assert read_bundle(text.encode()) == json.loads(text)


@pytest.mark.parametrize("name", [float("nan"), float("-inf")])
@pytest.mark.parametrize("order", [1, -1])
def test_what_is_not_a_number_cannot_take_the_place_of_matches(name, order):
    with pytest.raises(MalformedError, match="is not a number"):
        read_bundle(written(*[name, [ROW]][::order]).encode())


def test_a_damaged_file_reads_or_is_refused_just_as_plain_json():
    dice, whole, refused = random.Random(1), written(rows(2), rows(1)), 0
    for _trial in range(3000):
        at = dice.randrange(whole.index('"stages"'), len(whole))
        typed = dice.choice([*'[]{},:"\\-0 .e\f', "NaN", '"matches":[],', ""])
        data = (whole[:at] + typed + whole[at + dice.randrange(3) :]).encode()
        try:
            plain = read_json(data)
        except ValueError as error:
            refused += 1
            with pytest.raises(MalformedError, match=re.escape(str(error))):
                read_bundle(data)
        else:
            assert as_read(data) == plain
    assert 1000 < refused < 2900


def test_matches_take_less_memory_than_their_text():
    data = written(rows(20_000)).encode()
    tracemalloc.start()
    try:
        bundle = read_bundle(data)
        held, _peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert sum(1 for _row in stored_matches(bundle["stages"][0]["matches"])) == 20_000
    assert held < len(data) / 2
