"""Which of a form's columns holds the players' names."""

import pytest

from leagues.rosters.reading import read_roster
from tests.leagues.rosters.test_roster_files import refusal, text, workbook

SHEETS = ["{name: Needle, hp: 40}", "{name: Mallet, hp: 35}"]
NAMES, ADDRESSES, BLANK = ["Aoi", "Ren"], ["aoi@example.org", "ren@example.org"], ["", ""]


def form(columns, save=lambda rows: text(rows).encode()):
    columns = {"Character sheet": SHEETS} | columns
    return save([list(columns), *zip(*columns.values(), strict=True)])


def players(data):
    roster = read_roster(data)
    assert roster.problems == []
    assert [row.sheet for row in roster.rows] == SHEETS
    return [row.player for row in roster.rows]


@pytest.mark.parametrize(
    "columns",
    [
        {"Username": ADDRESSES, "Who are you?": NAMES},
        {"Username": ADDRESSES, "Discord name": NAMES},
        {"player": ADDRESSES, "表示名": NAMES},
        {"Email": ["anonymous"] * 2, "Name": BLANK, "Discord name": NAMES},
        {"Email": [ADDRESSES[0], "anonymous"], "Name": ["Aoi Sato", ""], "Discord name": NAMES},
        {"Are you a new player?": ["Yes", "No"], "Name": NAMES},
        {"Team name": ["Reds", "Blues"], "Discord name": NAMES},
        {"Sheet": BLANK, "Name": NAMES},
        {"Sheet": ["https://example.org/a", ""], "Name": NAMES},
        {"First name": ["A", "R"], "Last name": ["S", "T"], "Nickname": NAMES},
        {"Your first and last name": NAMES},
    ],
    ids=lambda columns: ", ".join(columns),
)
def test_columns_are_chosen_by_what_they_hold(columns):
    assert players(form(columns)) == players(form(columns, workbook)) == NAMES


@pytest.mark.parametrize(
    "headings",
    [
        ("First name", "Last name"),
        ("Name", "Surname"),
        ("Family name *", "Given name *"),
        ("Your name (First)", "Your name (Last)"),
        ("姓", "名"),
        ("氏名（姓）", "氏名（名）"),
        ("名字", "名前"),
    ],
)
def test_a_name_split_over_two_columns_is_joined(headings):
    columns = dict(zip(headings, [["Aoi", "Aoi"], ["Sato", ""]], strict=True))
    assert players(form(columns)) == ["Aoi Sato", "Aoi"]


@pytest.mark.parametrize(
    ("columns", "code"),
    [
        ({"Username": ADDRESSES}, "address_as_name"),
        ({"player": ["Aoi <aoi@example.org>", "ｒｅｎ＠ｅｘａｍｐｌｅ．ｏｒｇ"]}, "address_as_name"),
        ({"Email Address": ADDRESSES, "Comments": ["Hello", "Thanks"]}, "address_as_name"),
        ({"メールアドレス": ADDRESSES, "Name": BLANK}, "address_as_name"),
        ({"Name": BLANK, "Comments": ["Hello", "Thanks"]}, "no_names"),
        ({"Discord name": NAMES, "Real name": NAMES}, "ambiguous_headings"),
    ],
)
def test_a_file_with_no_one_column_of_names_is_refused(columns, code):
    problem = refusal(form(columns))
    assert problem.code == code
    assert f"'{next(iter(columns))}'" in problem.message
    assert "@" not in problem.message


@pytest.mark.parametrize(("name", "code"), [(ADDRESSES[1], "address_as_name"), ("\u3164", "invisible_name")])
def test_one_name_that_cannot_be_shown_is_its_rows_fault(name, code):
    [problem] = read_roster(form({"player": ["Aoi", name]})).problems
    assert (problem.code, problem.location) == (code, ("rows", 3))


@pytest.mark.parametrize(
    "names", [["@aoi", "葵@初参加"], ["@aoi@social.example", "Ren @ home"], ["Aoi", ""], BLANK]
)
def test_a_handle_is_no_address_and_a_player_may_be_nameless(names):
    assert players(form({"player": names})) == names


def test_an_empty_column_of_times_gives_way_to_a_full_one():
    data = form({"player": NAMES, "Timestamp": BLANK, "Sent": ["2030/1/3 9:00", "2030/1/2 9:00"]})
    assert read_roster(data).timestamps.latest([2, 3]) == {2}
