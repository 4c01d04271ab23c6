from io import BytesIO

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from leagues.exports import workbooks
from tests.cast import Season, ladder

NAMES = ["=1+1", "007", "#N/A", "_x0041_"]


def workbook(season, language="en"):
    path, headers = f"/api/v1/{season.path}exports/league.xlsx", {"Accept-Language": language}
    return load_workbook(BytesIO(season.organiser.client.get(path, headers=headers).getvalue()))


def test_each_table_is_a_worksheet_and_text_stays_text(organiser):
    season = Season(
        organiser, name="=HYPERLINK(1)", stages=[{"name": "[a/b]"}, {"format": "single_elimination"}]
    )
    assert workbook(season).sheetnames == ["Contents"]
    season.play(*ladder(NAMES)).play().rule("overrule", between=NAMES[2:], winner=None, reason="@all")
    book = workbook(season)
    assert [name[0] for name in book.sheetnames] == list("CO1111222R")
    cells = [cell for sheet in book for row in sheet for cell in row if cell.value is not None]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {*NAMES, "=HYPERLINK(1)", "[a/b]", "@all"} <= {unescape(str(cell.value)) for cell in cells}
    heading, first, *_rest = book["1 Standings"].values
    assert first[heading.index("Points")] == season.points()[0][1]
    assert workbook(season, "ja").sheetnames[0] == "目次"


def test_it_names_the_matches_that_it_leaves_out(organiser, monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_MATCHES", 4)
    book = workbook(Season(organiser, stages=2).play(*ladder("ABC")).play())
    assert ("1 Matches" in book, "2 Matches" in book, "2 Standings" in book) == (True, False, True)
    assert "too many" in str(list(book["Contents"].values)[-1])
