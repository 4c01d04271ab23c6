"""An entry that has withdrawn is marked wherever it is ranked, and a table says who goes on in its place."""

import pytest

from engine.season.lineup import Qualifiers, moved_up
from tests.cast import Season, ladder
from tests.leagues.exports.test_files import cells, fetch
from tests.leagues.web.reading import texts, words

pytestmark = pytest.mark.usefixtures("unrated")
IN_PLACE = "Goes on in place of A, which withdrew."


def entry_path(season, name):
    return f"{season.path}entries/{season.lineup()[name]['entry']}/"


def withdraw(season, name):
    season.organiser.delete(entry_path(season, name))
    return season


def stand_ins(season, number=1):
    rows = season.rows("standings", number)
    return {row["name"]: (place["name"], place["reason"]) for row in rows if (place := row["in_place_of"])}


@pytest.fixture
def season(organiser):
    return withdraw(Season(organiser, stages=[{}, {"take": 2}]).play(*ladder("ABCD")), "A")


@pytest.mark.parametrize(
    "path",
    [
        "standings/",
        "stages/1/standings/",
        "stages/1/lineup/",
        "exports/standings.json",
        *(f"stages/1/exports/{table}.json" for table in ("standings", "crosstable", "uses")),
    ],
)
def test_each_list_and_json_export_marks_it(season, path):
    reply = season.organiser.get(season.path + path)
    rows = reply.get("results") or reply["rows"]
    assert {row["name"]: row["withdrawn"] for row in rows} == {"A": True, "B": False, "C": False, "D": False}


@pytest.mark.parametrize(
    "path",
    ["exports/standings", *(f"stages/1/exports/{table}" for table in ("standings", "crosstable", "uses"))],
)
def test_each_spreadsheet_marks_it(season, path):
    headings, *rows = cells(season, f"{path}.csv")
    assert [row[headings.index("Withdrawn")] for row in rows] == ["Yes", "No", "No", "No"]


def test_forum_posts_and_the_league_file_mark_it_only_where_someone_has_withdrawn(organiser):
    season = Season(organiser, stages=[{}, {"take": 2}]).play(*ladder("ABCD"))
    paths = ("stages/1/exports/standings.md", "exports/standings.md", "exports/league.yaml")
    assert not any("Withdrawn" in fetch(season, path) or "Note" in fetch(season, path) for path in paths)
    stage, overall, file = (fetch(withdraw(season, "A"), path).splitlines() for path in paths)
    assert [line.split("|")[-2].strip() for line in stage[4:]] == ["Withdrawn", "", IN_PLACE, ""]
    assert [line.split("|")[-2].strip() for line in overall[2:6]] == ["Withdrawn", "---", "Yes", "No"]
    assert file[file.index("# Withdrawn") + 1] == "- player: A"


@pytest.mark.parametrize("path", ["", "overall/", "stages/1/"])
def test_each_table_on_a_page_marks_it(season, read, path):
    rows = texts(read(f"/leagues/cup/{path}"), ".standings tbody th")
    assert ["Withdrawn" in row for row in rows] == [True, False, False, False]


@pytest.mark.parametrize(
    ("format_", "view"),
    [("round_robin", "crosstable"), ("swiss", "rounds"), ("single_elimination", "bracket")],
)
def test_each_diagram_marks_it(organiser, read, format_, view):
    withdraw(Season(organiser, stages=[{"format": format_}, {}]).play(*ladder("ABCD")), "B")
    marks = read(f"/leagues/cup/stages/1/{view}/").select("abbr[title=Withdrawn]")
    assert {mark.find_previous_sibling("bdi").text for mark in marks} == {"B"}


def test_a_table_says_why_the_next_in_line_goes_on_before_and_after_the_lock(season, read):
    for _moment in ("open", "locked"):
        assert stand_ins(season) == {"C": ("A", "withdrawn")}
        rows = texts(read("/leagues/cup/stages/1/"), ".standings tbody th")
        assert [IN_PLACE in row for row in rows] == [False, False, True, False]
        assert IN_PLACE in words(read(f"/leagues/cup/stages/1/standings/{season.lineup()['C']['entry']}/"))
        assert cells(season, "stages/1/exports/standings.csv")[3][-1] == IN_PLACE
        season.lock(2)


def test_the_mark_and_the_note_go_when_the_entry_comes_back(season, organiser):
    organiser.put(f"{entry_path(season, 'A')}sheet/", {"sheet": ladder("ABCD")[0]})
    assert stand_ins(season) == {}
    assert not any(row["withdrawn"] for row in season.rows("standings"))


def test_a_place_is_passed_on_within_its_group_for_each_reason(organiser):
    season = Season(organiser, stages=[{}, {"groups": 3}, {"take_per_group": 1}], levels="off")
    withdraw(season.play(*ladder("ABCDEF")).play(), "A")
    organiser.post(f"{entry_path(season, 'B')}reject/", {"reason": "Moved away."})
    season.rule("disqualify", entry="C", penalty="strike")
    expected = {"F": ("A", "withdrawn"), "E": ("B", "not_approved"), "D": ("C", "disqualified")}
    assert stand_ins(season, 2) == expected
    assert stand_ins(season.play(), 2) == expected


def test_leaving_after_the_lock_gives_nobody_a_place_until_a_replay_passes_the_entry_over(organiser):
    season = Season(organiser, stages=[{}, {"take": 2}, {}]).play(*ladder("ABCDE")).play()
    assert stand_ins(withdraw(withdraw(season, "A"), "C")) == {}
    season.rule("disqualify", entry="B", penalty="strike", replay_later=True)
    assert stand_ins(season) == {"D": ("C", "withdrawn")}


def test_places_pass_to_group_mates_first_and_then_in_order():
    due = Qualifiers({1: 1, 2: 2, 3: 3, 4: 3}, [])
    assert moved_up(due, Qualifiers({4: 3, 5: 4, 6: 2}, [])) == {5: 1, 6: 2}
