import csv
import json
from io import StringIO
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from engine.text.remarks import InputError
from flipflop.league_files import store_league
from leagues.seasons.models import Entry, League, Submission
from tests.cast import Season, faults, sheet

pytestmark = pytest.mark.django_db

ASH, BIRCH, NEW_ASH = ("Aoi", sheet("Ash")), ("Ren", sheet("Birch")), ("Aoi", sheet("Ash", "smash"))


def roster(*rows, headings=("player", "sheet")):
    file = StringIO()
    cells = ([json.dumps(cell) if isinstance(cell, dict) else cell for cell in row] for row in rows)
    csv.writer(file).writerows([headings, *cells])
    return file.getvalue().encode()


def send(person, file, query="", status=200):
    return person.post(f"leagues/cup/roster/{query}", file, status)


def actions(reply):
    return [row["action"] for row in reply["rows"]]


def claim(season, person, entry):
    [link] = season.organiser.post(f"{season.path}claim-links/", {"entry": entry})["links"]
    person.post("me/claims/", {"code": link["code"]}, 200)


@pytest.fixture
def season(organiser):
    return Season(organiser, stages=2)


def test_a_preview_saves_nothing_and_a_second_import_adds_nothing(season, organiser):
    file, before = roster(ASH, BIRCH), season.trail()
    assert actions(send(organiser, file, "?dry_run=1")) == ["add", "add"]
    assert season.trail() == before
    reply = send(organiser, file)
    assert [(row["entry"], row["receipt"]) for row in reply["rows"]] == list(
        Submission.objects.order_by("pk").values_list("entry", "receipt")
    )
    after = season.trail()
    assert actions(send(organiser, file)) == ["keep", "keep"]
    assert season.trail() == after
    season.lock()
    assert actions(send(organiser, file)) == ["keep", "keep"]


def test_a_later_export_replaces_a_changed_sheet(season, organiser):
    send(organiser, roster(ASH, BIRCH))
    later = roster(ASH, BIRCH, ("ａｏｉ", sheet("ASH", "smash")), ("Ren", sheet("Cedar")))
    reply = send(organiser, later, "?same_player=Ren")
    assert actions(reply) == ["skip", "keep", "replace", "add"]
    assert "Row 4" in reply["rows"][0]["note"]
    assert "'Birch'" in reply["rows"][3]["note"]
    season.lock()
    assert season.lineup()["ASH"]["sheet"]["skills"][0]["skill"] == "smash"


@pytest.mark.parametrize("heading", ["Timestamp", "Horodateur"])
def test_the_later_row_counts_in_a_file_sorted_newest_first(season, organiser, heading):
    too_dear = ("Aoi", sheet("Ash", hp=100))
    rows = [("2030/1/3 9:00", *NEW_ASH), ("2030/1/2 9:00", *too_dear)]
    assert actions(send(organiser, roster(*rows, headings=[heading, "player", "sheet"]))) == ["add", "skip"]


def test_two_rows_in_no_clear_order_are_refused(season, organiser):
    file = roster(
        ("1/2/2030 9:00", *ASH), ("2/1/2030 9:00", *NEW_ASH), headings=["Timestamp", "player", "sheet"]
    )
    assert faults(send(organiser, file, status=400)) == [("unclear_order", "/rows/3")]


def test_every_bad_row_is_told_and_nothing_is_saved(season, organiser, owner):
    season.enter(owner, sheet("Owned"))
    bad = [
        ("a", sheet("Dear", hp=100)),
        ("b", ""),
        ("c", sheet("Ash")),
        ("owner", sheet("Owned")),
        ("d", "?"),
    ]
    errors = send(organiser, roster(ASH, *bad), status=400)["errors"]
    assert {error["location"] for error in errors} == {f"/rows/{number}" for number in range(3, 8)}
    assert errors[2]["message"].startswith("Row 5: Row 2 also has a character called 'Ash'")
    assert Entry.objects.count() == 1


def test_a_roster_past_the_capacity_is_refused_whole(organiser):
    Season(organiser, capacity=2)
    assert send(organiser, roster(ASH, BIRCH, ("Rin", sheet("Cedar"))), status=409)["code"] == "league_full"
    assert not Entry.objects.exists()


def test_a_preview_cannot_test_guesses_at_another_organisers_sheet(season, organiser, rival):
    season.appoint("rival", "organiser")
    send(organiser, roster(ASH))
    right, wrong = (send(rival, roster(guess), "?dry_run=1") for guess in (ASH, NEW_ASH))
    assert right == wrong
    assert actions(right) == ["replace"]


def test_withdrawn_rejected_and_claimed_entries_are_left_alone(season, organiser, owner):
    names = ["Ash", "Birch", "Cedar"]
    a, b, c = (row["entry"] for row in send(organiser, roster(*((n, sheet(n)) for n in names)))["rows"])
    organiser.delete(f"{season.path}entries/{a}/")
    organiser.post(f"{season.path}entries/{b}/reject/", {"reason": "Late."})
    claim(season, owner, c)
    assert actions(send(organiser, roster(*((n, sheet(n, "smash")) for n in names)))) == ["skip"] * 3
    assert Submission.objects.count() == 3


@pytest.mark.parametrize("name", ["Ash", "Alder"])
def test_importing_again_after_a_claim_adds_nothing(season, organiser, owner, name):
    file = roster(ASH, BIRCH, ("Aoi", sheet("Cedar")))
    ash = send(organiser, file, "?same_player=Aoi")["rows"][0]["entry"]
    claim(season, owner, ash)
    season.submit(owner, {"id": ash}, sheet(name, "smash"))
    before = season.trail()
    assert actions(send(organiser, file)) == ["skip", "keep", "skip"]
    assert season.trail() == before


def test_another_players_row_cannot_hide_behind_a_claimed_name(season, organiser, owner):
    claim(season, owner, send(organiser, roster(ASH))["rows"][0]["entry"])
    namesake = ("Ren", sheet("Ash", "smash"))
    assert faults(send(organiser, roster(ASH, namesake), status=400)) == [("name_taken", "/rows/3")]
    assert "rename its character" in send(organiser, roster(namesake))["rows"][0]["note"]


def test_a_renamed_entry_is_not_entered_again(season, organiser):
    [row] = send(organiser, roster(ASH))["rows"]
    season.submit(organiser, {"id": row["entry"]}, sheet("Alder"))
    assert actions(send(organiser, roster(ASH))) == ["skip"]


def test_a_roster_may_pass_the_limit_on_bodies(season, organiser):
    file = roster(*[(*ASH, "note " * 20_000)] * 3, headings=["player", "sheet", "notes"])
    assert actions(send(organiser, file)) == ["skip", "skip", "add"]


def test_the_page_imports_only_the_file_that_it_previewed(season, organiser):
    client = Client()
    client.force_login(organiser.player)

    def post(file, **more):
        upload = SimpleUploadedFile("roster.csv", file)
        return client.post("/leagues/cup/console/entries/roster/", {"file": upload, **more}).text

    preview = post(roster(NEW_ASH))
    assert "smash" not in preview.lower() + str(dict(client.session))
    confirm = BeautifulSoup(preview, "html.parser").find("button", {"name": "confirm"})["value"]
    assert "changed since the preview" in post(roster(ASH), confirm=confirm)
    assert not Entry.objects.exists()
    assert "claim" in post(roster(NEW_ASH), confirm=confirm)
    assert Entry.objects.get().guest == "Aoi"


def test_a_league_file_needs_no_entries_beside_a_roster():
    example = (Path(__file__).parents[3] / "examples" / "roster.csv").read_bytes()
    league = store_league("{name: Cup, stages: [{}]}", roster=example).league
    assert [entry.guest for entry in league.entries.order_by("pk")] == ["Sora", "Mika", "Theo"]
    with pytest.raises(InputError, match="--roster"):
        store_league("{name: Cup, stages: [{}]}")


def test_a_rosters_sheet_must_fit_every_stage_of_a_league_file():
    with pytest.raises(InputError, match=r"^Row 3: It cannot play in"):
        store_league("{name: Cup, stages: [{}, {budget: 7}]}", roster=roster(ASH, ("Ren", sheet("B", hp=35))))
    assert not League.objects.exists()
