import csv
from datetime import datetime, time
from io import BytesIO, StringIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from engine.text.decoding import decode
from engine.text.remarks import InputError
from leagues.rosters.cells import MOST_BYTES
from leagues.rosters.reading import read_roster
from leagues.rosters.timestamps import Timestamps

HEAD = ["player", "sheet"]
ROWS = [
    ["髙橋", "名前:剣士  HP:20\nスキル:1:〔アタック〕"],
    ["007", '{name: "A; b", hp: 5, skills: [a, b, c]}'],
]


def text(rows, separator=",", newline="\r\n"):
    file = StringIO()
    csv.writer(file, delimiter=separator, lineterminator=newline).writerows(rows)
    return file.getvalue()


def workbook(*worksheets, hidden=(), formats=None):
    book, file = Workbook(), BytesIO()
    book.remove(book.active)
    for index, rows in enumerate(worksheets):
        worksheet = book.create_sheet(f"Tab {index}")
        worksheet.sheet_state = "hidden" if index in hidden else "visible"
        for row in rows:
            worksheet.append(row)
        for cell, number_format in (formats or {}).items():
            worksheet[cell].number_format = number_format
    book.save(file)
    return file.getvalue()


def rewritten(data, change):
    file = BytesIO()
    with ZipFile(BytesIO(data)) as old, ZipFile(file, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "worksheets" in name else old.read(name))
    return file.getvalue()


def read(data):
    roster = read_roster(data)
    assert roster.problems == []
    return [[row.player, row.sheet] for row in roster.rows]


def refusal(data):
    with pytest.raises(InputError) as caught:
        read_roster(data)
    [problem] = caught.value.problems
    return problem


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t")
def test_every_encoding_and_separator_gives_the_same_rows(encoding, separator):
    assert read(text([HEAD, *ROWS], separator).encode(encoding)) == ROWS


@pytest.mark.parametrize(("name", "encoding"), [("★彡", "cp932"), ("Дима", "utf-8"), ("José", "cp1252")])
def test_one_name_among_plain_sheets_is_decoded(name, encoding):
    typed = text([HEAD, [name, "name: Ash\nhp: 20\nskills: [attack, sonic]\nlines: [[attack], [sonic]]"]])
    assert decode(typed.encode(encoding)) == typed


@pytest.mark.parametrize(
    "headings",
    [
        [" ＰＬＡＹＥＲ ", "Sheet *", "Notes"],
        ["プレイヤー名（必須）", "キャラクターシート", "キャラクター名"],
        ["What is your name?", "Paste your character sheet here", "Your character's name"],
        ["お名前を教えてください", "シートを貼り付けてください", "メールアドレス"],
        ["player_name", "character_sheet", "Name"],
    ],
)
def test_headings_may_be_japanese_or_a_forms_questions(headings):
    assert read(text([headings, *([*row, "x"] for row in ROWS)]).encode()) == ROWS


@pytest.mark.parametrize(
    "save", [workbook, lambda rows: text(rows).encode(), lambda rows: f"sep=:\n{text(rows, ':')}".encode()]
)
def test_rows_keep_the_numbers_that_a_spreadsheet_shows(save):
    rows = [
        ["Entry sheets", "Organiser's name: Sora"],
        [],
        HEAD,
        ROWS[0],
        ["", ""],
        HEAD,
        ROWS[1],
        ["Rin", ""],
    ]
    roster = read_roster(save(rows))
    assert [row.number for row in roster.rows] == [4, 7]
    assert [(each.code, each.location) for each in roster.problems] == [("no_sheet", ("rows", 8))]


def test_the_one_visible_worksheet_with_headings_is_read():
    assert read(workbook([["Notes"]], [HEAD, ["old", "x"]], [HEAD, *ROWS], hidden=[1])) == ROWS
    assert "'Tab 0', 'Tab 1'" in refusal(workbook([HEAD, *ROWS], [HEAD, *ROWS])).message


def test_a_name_that_became_a_number_reads_as_shown_and_one_that_was_lost_is_refused():
    names = [7, 42.0, 0.5, datetime(2030, 1, 2), time(1, 30), "=A1", "#NAME?"]  # noqa: DTZ001
    roster = read_roster(workbook([HEAD, *([n, "s"] for n in names)], formats={"A2": "000", "A4": "0%"}))
    assert [row.player for row in roster.rows] == ["007", "42"]
    assert [(p.code, p.location[1]) for p in roster.problems] == [("spoilt_cell", n) for n in range(4, 9)]


def test_a_formula_gives_its_saved_value():
    saved = rewritten(
        workbook([HEAD, ["=1+1", "s"]]),
        lambda xml: xml.replace(b"<v />", b"<v>2</v>").replace(b"<v></v>", b"<v>2</v>"),
    )
    assert read(saved) == [["2", "s"]]


@pytest.mark.parametrize(
    ("make", "code", "named"),
    [
        (lambda: b"a,b\n1,2", "no_headings", "'player'"),
        (lambda: b"player,sheet\n", "empty_roster", "no rows"),
        (lambda: b"player,sheet,Sheet\na,b,c", "ambiguous_headings", "'sheet', 'Sheet'"),
        (lambda: b'player,sheet\na,b\nc,"d\ne,f', "broken_cell", "Row 3"),
        (lambda: b"PK\x03\x04 cut short", "not_a_roster", "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0", "not_a_roster", "XLS"),
        (lambda: b"player,sheet\n" + b"a,b\n" * 10_001, "too_many_rows", "10000"),
        (lambda: b" " * (MOST_BYTES + 1), "roster_too_large", "12 MiB"),
        (
            lambda: rewritten(workbook([]), lambda x: x + b" " * 2**21),
            "workbook_over_compressed",
            "100 times",
        ),
        (lambda: rewritten(workbook([]), lambda x: x + b" " * 2**25), "workbook_too_large", "32 MiB"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(make, code, named):
    problem = refusal(make())
    assert (problem.code, named in problem.message) == (code, True)


def test_letters_saved_in_pieces_are_put_together():
    assert read("player,sheet\nRene\u0301,フ\u309a".encode()) == [["René", "プ"]]


def test_the_largest_roster_is_read():
    assert len(read(b"player,sheet\n" + b"a,b\n" * 10_000)) == 10_000


def test_a_sheet_cut_short_by_its_own_commas_is_refused():
    assert [p.code for p in read_roster(b"player,sheet\na,{name: A, hp: 5}").problems] == ["too_many_cells"]


@pytest.mark.parametrize(
    ("stamps", "latest"),
    [
        (["2030/01/10 9:00:00", "2030/01/09 21:00:00"], {1}),
        (["1 Feb 2030 08:15:00", "02-Jan-2030 19:02:11"], {1}),
        (["Friday, February 1, 2030 at 8:15 AM", "Jan 2, 2030 7:02 PM"], {1}),
        (["2030/01/10 1:00:00 午後 GMT+9", "2030/01/10 11:00:00 午前 GMT+9"], {1}),
        (["2030-01-10T03:00:00Z", "2030-01-10T09:00:00+09:00"], {1}),
        (["2030/06/16 7:02:11 PM MDT", "2030/06/16 9:02:11 AM MDT"], {1}),
        (["2030/06/16 1:00 p.m. AMST", "2030/06/16 11:00 a.m. AMST"], {1}),
        (["2030/06/16 19:00 (CEST)", "2030/06/16 19:01 (CEST)"], {2}),
        (["2030/11/03 9:00:00 AM MST", "2030/11/02 11:00:00 PM MDT"], {1}),
        (["2030/11/03 1:10:00 AM MST", "2030/11/03 1:50:00 AM MDT"], {1, 2}),
        (["2030/06/16 9:00 MDT", "2030/06/16 15:00 CEST"], {1, 2}),
        (["2030/06/18 9:00 MDT", "2030/06/16 15:00 CEST"], {1}),
        (["2030/01/10 3:00 UTC", "2030/01/10 9:00 JST"], {1}),
        (["2030年1月10日 9時05分", "2030年1月9日 9時05分"], {1}),
        (["47493.75", "47493.5"], {1}),
        (["1/2/2030 9:00", "2/1/2030 9:00"], {1, 2}),
        (["1/2/2030 9:00", "2/1/2030 9:00", "13/1/2030 9:00"], {1}),
        (["1/2/2030 9:00", "2/1/2030 9:00", "1/13/2030 9:00"], {2}),
        (["2030/1/2 9:00", "2030/1/2 9:00", "2030/1/3 9:00"], {2}),
        (["2030/1/2 9:00", "2030/1/2 9:00", "2030/1/1 9:00"], {1}),
        (["2030/1/2 9:00", "2030/1/2 9:00", "2030/1/3 9:00", "2030/1/1 9:00"], {1, 2}),
        (["2030/1/2 9:00", "yesterday"], {1, 2}),
        ([], {2}),
    ],
)
def test_timestamps_say_which_of_two_rows_is_later_or_leave_it_open(stamps, latest):
    assert Timestamps(dict(enumerate(stamps, 1))).latest([1, 2]) == latest
