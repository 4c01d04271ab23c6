import csv
import io
from io import BytesIO
from urllib.parse import quote

import pytest
import yaml
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from engine.duel.game import DuelGame
from flipflop.league_files import store_league
from leagues.exports.files import LEAGUE_FILES, STAGE_FILES
from leagues.seasons.models import League
from leagues.seasons.settings import LEAGUE_SETTINGS, settings_of
from tests.api.test_replays import Reversed
from tests.cast import Season, ladder, offer, sheet


def fetch(season, path, **headers):
    reply = season.organiser.client.get(f"/api/v1/{season.path}{path}", headers=headers)
    assert reply.status_code == 200
    if path.endswith(".xlsx"):
        return str([list(sheet.values) for sheet in load_workbook(BytesIO(reply.getvalue()))])
    return reply.getvalue().decode("utf-8-sig")


def cells(season, path, **headers):
    return list(csv.reader(io.StringIO(fetch(season, path, **headers))))


def rows(season, table):
    return season.organiser.get(f"{season.path}stages/1/exports/{table}.json")["rows"]


def rendered(post):
    return BeautifulSoup(MarkdownIt("commonmark").enable("table").render(post), "html.parser")


@pytest.mark.parametrize(
    "stage", [{}, {"groups": 2}, {"format": "swiss"}, {"format": "double_elimination"}], ids=str
)
def test_exports_agree_with_the_lists_after_rulings(organiser, monkeypatch, stage):
    monkeypatch.setattr("leagues.exports.matches._ROWS_AT_ONCE", 3)
    season = Season(organiser, stages=[stage]).play(*ladder("ABCDE"))
    first = season.rows("matches")[0]
    season.rule("overrule", match=first["id"], winner=max(first["a"], first["b"]))
    season.rule("disqualify", entry="C", penalty="strike")
    listed = [
        (m["id"], m["a"], m["b"], *m["hp"], m["winner"], m["verdict"] and m["verdict"]["reason"])
        for m in season.rows("matches")
    ]
    keys = ("id", "a", "b", "score_a", "score_b", "winner", "verdict")
    assert [tuple(map(row.get, keys)) for row in rows(season, "matches")] == listed
    assert len(cells(season, "stages/1/exports/matches.csv")) == len(listed) + 1
    for path in (f"{season.path}stages/1/", season.path):
        exported = organiser.get(f"{path}exports/standings.json")
        assert [ruling["kind"] for ruling in exported["rulings"]] == ["overrule", "disqualify"]
        for row, stored in zip(exported["rows"], organiser.all(f"{path}standings/"), strict=True):
            assert len(shared := row.keys() & stored.keys()) >= 8
            assert {key: row[key] for key in shared} == {key: stored[key] for key in shared}


def test_a_crosstable_shows_each_match_from_both_sides_and_marks_rulings(organiser):
    season = Season(organiser).play(*ladder(["=A", "007", "C"]))
    season.rule("disqualify", entry="C", penalty="strike")
    heading, first, second, _third = cells(season, "stages/1/exports/crosstable.csv", accept="text/csv")
    won = rows(season, "crosstable")[0]["cells"][1]
    assert heading[3:] == ["'=A", "'007", "C", "Withdrawn"]
    assert first[:5] == ["1", "1", "'=A", "", f"W {won['for']}:{won['against']}"]
    assert second[3] == f"L {won['against']}:{won['for']}"
    assert (won["outcome"], won["for"] > won["against"]) == ("win", True)
    assert first[5].startswith("void")
    assert first[5].endswith("*")


def test_unequal_groups_share_one_crosstable_and_a_replay_doubles_nothing(organiser, monkeypatch):
    season = Season(organiser, stages=[{"groups": 2}]).play(*ladder("ABCDE"))
    offer(monkeypatch, DuelGame(), Reversed())
    season.rule("replay")
    table = cells(season, "stages/1/exports/crosstable.csv")
    assert {len(row) for row in table} == {7}
    assert sum(bool(cell) for row in table[1:] for cell in row[3:6]) == 2 * len(rows(season, "matches")) == 8


def test_use_counts_are_those_that_unlock_levels(organiser):
    season = Season(organiser).play(*ladder("AB"))
    counts = rows(season, "uses")
    assert [(row["name"], row["label"], row["matches"]) for row in counts] == [(n, "attack", 1) for n in "AB"]
    assert counts[0]["firings"] == season.usage({"id": counts[0]["entry"]})["attack"]["firings"]


def test_headings_are_in_the_readers_language_and_json_is_in_none(organiser):
    season = Season(organiser).play(*ladder("AB"))
    assert "勝ち点" in cells(season, "stages/1/exports/standings.csv", accept_language="ja")[0]
    assert "勝ち点" in fetch(season, "exports/standings.md", accept_language="ja")
    assert fetch(season, "stages/1/exports/standings.json", accept_language="ja").isascii()


def test_users_text_stays_text_on_a_forum(organiser):
    names = [r"a\|b *c* `d`", "[x](//e.example) <b>@all"]
    season = Season(organiser, name="<i>Cup</i> #1").play(*ladder(names))
    season.rule("disqualify", entry=names[1], penalty="forfeit", reason="One\n\n# two ![](x) &amp;")
    log = organiser.client.get(f"/api/v1/matches/{season.rows('matches')[0]['id']}/exports/log.md")
    posts = [fetch(season, f"{under}exports/standings.md") for under in ("", "stages/1/")]
    assert all("Disqualified" in post for post in posts)
    for post in [*posts, log.getvalue().decode()]:
        page = rendered(post)
        assert page(["a", "b", "i", "em", "code", "img", "h1"]) == []
        assert [found for found in ("@all", "e.example", "#1") if found in page.text] == []
        assert set(names) <= {cell.text.replace("\u200b", "") for cell in page(["td", "th"])}
        assert page.li.text.replace("\u200b", "").endswith("One # two ![](x) &amp;")


def test_what_cannot_be_exported_yet_says_why(organiser):
    season = Season(organiser, stages=[{"format": "swiss"}, {}])
    for file, code in ("standings.csv", "stage_not_finished"), ("league.yaml", "sheets_sealed"):
        assert organiser.get(f"{season.path}exports/{file}", 409)["code"] == code
    season.play(*ladder("ABCD"))
    assert organiser.get(f"{season.path}stages/1/exports/crosstable.csv", 409)["code"] == "no_crosstable"
    refusals = {organiser.get(f"{season.path}stages/2/exports/{file}", 409)["code"] for file in STAGE_FILES}
    assert refusals == {"stage_not_finished"}
    organiser.post(f"{season.path}cancel/", {"reason": "Snow."})
    assert organiser.get(f"{season.path}stages/2/exports/uses.csv", 409)["code"] == "stage_cancelled"


def test_not_even_its_sender_finds_a_sealed_sheet_in_an_export(organiser):
    season = Season(organiser, stages=2).play(*ladder("AB"))
    season.enter_guests(sheet("Late", skills=[{"skill": "attack", "label": "zz"}], lines=[["zz"]]))
    paths = [f"exports/{file}" for file in LEAGUE_FILES] + [f"stages/1/exports/{f}" for f in STAGE_FILES]
    assert [path for path in paths if "zz" in fetch(season, path)] == []


def test_a_file_is_named_for_its_league_with_nothing_that_a_path_or_header_minds(organiser):
    season = Season(organiser, name='../冬の "杯"; 2')
    reply = organiser.client.get(f"/api/v1/{season.path}exports/settings.yaml")
    assert reply.getvalue()
    assert reply["Content-Disposition"] == (
        f"attachment; filename=\"cup-settings.yaml\"; filename*=UTF-8''{quote('冬の-杯-2')}-settings.yaml"
    )


@pytest.mark.parametrize("name", ["No", "007", "1:30", "null", "冬: #1"])
def test_a_league_file_reads_back_to_the_same_league(organiser, name):
    stages = [
        {"name": name, "points": [2, 0.5, -1], "deadline": "7 days"},
        {"format": "single_elimination", "take": 2, "budget": 12, "deadline": "2099-01-31 19:00"},
    ]
    settings = {"description": "a\n\n- b: c", "time_zone": "Asia/Tokyo", "capacity": 8, "levels": "automatic"}
    season = Season(organiser, stages=stages, name=name, rules={"banned": ["smash"]}, **settings)
    season.enter_guests(*ladder(["No", "007", "1:30"]))
    organiser.patch(f"{season.path}stages/1/", {"seeds": ["1:30"]})
    season.lock()
    text, league = fetch(season, "exports/league.yaml"), League.objects.get()
    assert list(yaml.safe_load(text)["entries"][0]["sheet"]) == ["name", "hp", "skills", "lines"]
    copy = store_league(text).league
    assert settings_of(copy, LEAGUE_SETTINGS) == settings_of(league, LEAGUE_SETTINGS)
    for new, old in zip(copy.stages.all(), league.stages.all(), strict=True):
        assert (new.name, new.plan, new.budget) == (old.name, old.plan, old.budget)
    entries = list(copy.entries.order_by("pk"))
    assert [(each.name, each.guest) for each in entries] == [(n, n) for n in ("1:30", "No", "007")]
    assert copy.stages.all()[0].seeds == [entries[0].pk]

    # A run drops the dates, so the API reads those back.
    alone = yaml.safe_load(fetch(season, "exports/settings.yaml"))
    assert alone.pop("entries") == []
    again = organiser.post("leagues/", alone | {"slug": "again"})["stages"]
    assert again[0]["duration"] == season.stage(1)["duration"]
    assert again[1]["deadline"] == season.stage(2)["deadline"]


def test_pages_link_to_the_files_and_offer_the_same_post_to_copy(organiser, client):
    season = Season(organiser).play(*ladder(["<A>", "B"]))
    assert "/api/v1/leagues/cup/stages/1/exports/uses.csv" in client.get("/leagues/cup/stages/1/").text
    assert "/api/v1/leagues/cup/exports/league.yaml" in client.get("/leagues/cup/").text
    page = BeautifulSoup(client.get("/leagues/cup/stages/1/forum/").text, "html.parser")
    assert page.textarea.text == fetch(season, "stages/1/exports/standings.md")
