"""Divisions through a season, by the API and on the pages."""

from django.test import Client

from tests.cast import Season, ladder, sheet
from tests.leagues.matches.test_matchdays import agrees
from tests.leagues.proof.test_bundles import verified
from tests.leagues.web.reading import soup

DIVISIONS = {"groups": 2, "grouping": "divisions", "promote": 2}


def divisions(season, number):
    lineup = season.lineup(number)
    return ["".join(name for name, place in lineup.items() if place["group"] == group) for group in (1, 2)]


def played(organiser, stages, **settings):
    season = Season(organiser, stages=stages, **settings)
    season.entries = {entry["name"]: entry for entry in season.enter_guests(*ladder("ABCDEFGH"))}
    return season.play()


def test_entries_go_up_and_down_and_newcomers_start_at_the_bottom(organiser, owner):
    season = played(organiser, [DIVISIONS, DIVISIONS])
    zones = {row["name"]: row["zone"] for row in season.rows("standings") if row["zone"]}
    assert zones == {"C": "relegation", "D": "relegation", "E": "promotion", "F": "promotion"}
    organiser.delete(f"{season.path}entries/{season.entries['E']['id']}/")
    season.enter(owner, sheet("Z", hp=40))
    assert divisions(season.play(), 2) == ["ABFG", "CDHZ"]
    assert "".join(row["name"] for row in organiser.all(f"{season.path}standings/")) == "ABFGZCDHE"
    assert [each["name"] for each in organiser.get(season.path)["champions"]] == ["A"]
    verified(season)


def test_a_cup_between_has_no_say_in_the_divisions(organiser):
    season = played(
        organiser, [DIVISIONS, {"format": "single_elimination"}, DIVISIONS | {"rounds_per_matchday": 2}]
    )
    assert divisions(season.play().play(), 3) == ["ABEF", "CDGH"]
    verified(season)


def test_a_ruling_moves_an_entry_only_until_the_next_stage_locks(organiser):
    season = played(organiser, [DIVISIONS, DIVISIONS | {"take": 8}])
    season.rule("overrule", between=["F", "G"], winner="G")
    assert divisions(season.play(), 2) == ["ABEG", "CDFH"]
    season.rule("undo", undoes=1)
    assert divisions(season, 2) == ["ABEG", "CDFH"]
    season.rule("disqualify", entry="E", penalty="strike", replay_later=True)
    assert divisions(season, 2) == ["ABFG", "CDH"]
    assert agrees(season)


def test_the_page_and_the_exports_mark_the_zones(organiser):
    season = played(organiser, [DIVISIONS | {"promote": 1}])
    page = soup(Client().get("/leagues/cup/stages/1/"))
    assert [row.text.strip() for row in page.select(".standings .group")] == ["Division 1", "Division 2"]
    assert [(tag.parent.a.text, tag.text) for tag in page.select(".zone")] == [
        ("D", "Relegation"),
        ("E", "Promotion"),
    ]
    exported = organiser.get(f"{season.path}stages/1/exports/standings.json")["rows"]
    assert [row["zone"] for row in exported[2:6]] == [None, "relegation", "promotion", None]
