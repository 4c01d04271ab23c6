import csv
import io
import re
from itertools import count, islice

import pytest

from leagues.exports.spreadsheets import csv_chunks


def read_back(*row):
    written = b"".join(csv_chunks([row]))
    assert written.startswith(b"\xef\xbb\xbf")
    return next(csv.reader(io.StringIO(written.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    "text",
    [
        *(f"{sign}SUM(A1)" for sign in "=+-@＝＋－＠\t\r\n'"),
        *(" =1", "007", "００７", "1:30", "1-2", "1e5", "50%", "Mar 1", "1-Mar", "3月4日", "TRUE", "#N/A"),
    ],
)
def test_what_a_spreadsheet_would_run_or_convert_is_marked_as_text(text):
    assert read_back(text) == [f"'{text}"]


def test_other_text_and_negative_numbers_are_left_alone():
    names = ["No", "ローラ", "R2D2", "May", 'a,"b"\nc', "Agent 007"]
    assert read_back(*names, -3, -0.5, None) == [*names, "-3", "-0.5", ""]


def test_rows_are_written_before_the_last_is_read():
    assert list(islice(csv_chunks([n] for n in count()), 2))[1].startswith(b"0\r\n1\r\n")


def test_wide_rows_come_in_small_pieces_with_none_lost():
    pieces = list(csv_chunks([[1] * 1000] * 200))
    assert max(map(len, pieces)) < 100_000
    assert b"".join(pieces).decode("utf-8-sig") == f"{','.join('1' * 1000)}\r\n" * 200


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("text", ["x;=1+1;", "x\t@A1\t", 'x;"=1+1";', "x\r\n+1+1;", "x; ＝1;-1", "007;1-2;"])
def test_text_stays_text_whatever_a_spreadsheet_splits_on(text, separator):
    written = b"".join(csv_chunks([[text, text, 1], [1, 2, text]])).decode("utf-8-sig")
    cells = [
        cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator) for cell in row
    ]
    assert [cell for cell in cells if cell.strip().startswith((*"=＝+-@",)) or cell in ("007", "1-2")] == []


@pytest.mark.parametrize("text", ["x;=1+1;", "';'x\n'", "a; b", "\t=1", "1;2"])
def test_taking_the_apostrophes_off_gives_the_text_back(text):
    [cell] = read_back(text)
    assert re.sub(r"(^|[;\t\r\n])'", r"\1", cell) == text
