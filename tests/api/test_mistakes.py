"""The slips that people make with a client. Each one works, or is told its remedy."""

import json

import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.api.conformance import assert_is_a
from tests.cast import Season, faults, ladder, picture, sheet


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("Bearer {token}", None),
        ("token  {token}", None),
        ("{token}", "invalid_token"),
        ("Token: {token}", "invalid_token"),
        ("Token", "invalid_token"),
        ("Bearer {token}x", "invalid_token"),
    ],
)
def test_a_mistyped_header_never_passes_for_a_stranger(owner, header, code):
    reply = Client().get("/api/v1/leagues/", headers={"Authorization": header.format(token=owner.token)})
    assert (reply.json().get("code"), reply.wsgi_request.user == owner.player) == (code, code is None)


@pytest.mark.parametrize("header", ["Basic YTpi", "Bearer eyJhbGci.ffl_.x"])
def test_a_proxys_credentials_leave_a_session_alone(owner, header):
    browser = Client()
    browser.force_login(owner.player)
    assert browser.get("/api/v1/me/", headers={"Authorization": header}).json()["username"] == "owner"


def test_a_sheet_may_be_a_file_in_a_form(organiser):
    path, text = f"/api/v1/{Season(organiser).path}entries/", yaml.dump(sheet("灰"), allow_unicode=True)

    def send(content, **more):
        body = {"sheet": SimpleUploadedFile("ash.yaml", content), "guest": "葵", **more}
        return organiser.client.post(path, body, "multipart").json()

    assert faults(send(text.encode("shift_jis"))) == [("not_utf8", "")]
    assert faults(send(b"x", guest=["a", "b"])) == [("repeated_key", "")]
    assert send(b"x" * 300_000)["code"] == "body_too_large"
    entry = send(text.encode("utf-8-sig"))
    assert organiser.get(f"leagues/cup/entries/{entry['id']}/sheet/")["text"] == text
    assert organiser.get(f"leagues/cup/entries/{entry['id']}/")["player"] == "葵"


@pytest.mark.parametrize(
    ("content_type", "body", "advice"),
    [
        ("text/plain", "{}", "application/json"),
        ("application/x-www-form-urlencoded", yaml.dump(sheet("Ash")), "-F sheet=@FILE"),
        ("application/yaml", yaml.dump(sheet("Ash")), "under the key 'sheet'"),
        ("application/json", json.dumps({"sheet": sheet("Ash"), "dry_run": True}), "?dry_run="),
        ("multipart/form-data", "no boundary", "malformed"),
    ],
)
def test_a_misdirected_sheet_is_told_where_to_go(organiser, content_type, body, advice):
    reply = organiser.client.generic("POST", f"/api/v1/{Season(organiser).path}entries/", body, content_type)
    assert advice in reply.json()["detail"]


def test_a_picture_in_a_form_is_not_called_damaged(owner):
    path = f"/api/v1/me/characters/{owner.post('me/characters/', {'sheet': sheet('Ash')})['id']}/picture/"
    reply = owner.client.put(path, {"picture": SimpleUploadedFile("ash.png", picture())}, "multipart")
    assert "--data-binary" in reply.json()["detail"]


def test_a_route_that_takes_no_body_refuses_one_rather_than_acting(organiser):
    season = Season(organiser)
    ash, _birch = season.enter_guests(*ladder("AB"))
    organiser.post(f"{season.path}claim-links/")
    organiser.post(f"{season.path}stages/1/lock/", {"dry_run": True}, 400)
    problem = organiser.call("delete", f"{season.path}claim-links/", {"entry": ash["id"]}, 400)
    assert "?entry=" in problem["detail"]
    assert (season.stage()["state"], len(organiser.all(f"{season.path}claim-links/"))) == ("open", 2)
    organiser.post(f"{season.path}stages/1/lock/", {}, 202)


@pytest.mark.parametrize(
    ("path", "status", "advice"),
    [
        ("leagues/?limit=ten", 400, "from 1 to 1000"),
        ("leagues/?limit=0", 400, "from 1 to 1000"),
        ("leagues/?page=2", 400, "following its 'next'"),
        ("leagues/?state=open&state=playing", 400, "given twice"),
        ("leagues/?game=mechs", 400, "flipflop, mech"),
        ("leagues/cup/stage/1/standing/", 404, "/leagues/{slug}/stages/{number}/standings/?"),
        ("leagues/cup/stages/Final/", 404, "/leagues/{slug}/stages/{number}/?"),
        ("leagues/cup/exports/standings.csv/", 404, "/exports/standings.csv?"),
        ("leagues/cup/entries/Ash/", 404, "{entry_id} is a number"),
        ("leagues/cup/exports/table.xlsx", 404, "/exports/ there are: league.xlsx, league.yaml"),
        ("leagues/cup/trail/", 404, "/leagues/{slug}/ there are: audit, bars"),
        ("leagues/?format=csv", 400, "under exports/"),
        ("", 404, "/api/v1/docs/"),
        ("tokens/", 405, "It takes: POST."),
    ],
)
def test_a_mistyped_address_is_told_the_remedy(stranger, path, status, advice):
    assert advice in stranger.get(path, status)["detail"]


def test_a_misplaced_setting_or_a_misspelt_action_is_told_the_remedy(organiser):
    path = Season(organiser).path
    for route, body, advice in [
        (path, {"deadline": "7 days"}, "setting of each stage"),
        (path, {"rules": 3}, "must be a mapping"),
        (f"{path}stages/1/", {"seeds": 3}, "must be a list"),
        (f"{path}stages/1/", {"state": "playing"}, "lock/"),
        (f"{path}stages/1/", [3], "must be a mapping"),
    ]:
        assert advice in organiser.patch(route, body, 400)["detail"]
    assert "stage.locked" in organiser.get(f"{path}audit/?action=lock", 400)["detail"]


def test_a_lab_jobs_log_waits_for_the_job(owner):
    job = owner.client.post("/api/v1/me/lab/gauntlet/", {"sheet": sheet("Ash")}).json()  # No worker runs.
    assert owner.get(f"me/lab/jobs/{job['id']}/log/", 409)["code"] == "job_not_finished"


def test_a_problem_in_japanese_can_be_read_in_a_terminal(client, db):
    assert "リーグ" in client.get("/api/v1/leagues/none/", headers={"Accept-Language": "ja"}).text


def test_a_stages_seeds_can_be_sent_back_as_they_were_read(organiser):
    season = Season(organiser)
    first, _second = season.enter_guests(*ladder("AB"))
    path = f"{season.path}stages/1/"
    assert organiser.patch(path, {"seeds": ["b", "a"]})["seeds"] == ["B", "A"]
    assert "not by its id" in organiser.patch(path, {"seeds": [first["id"]]}, 400)["detail"]


def test_byes_are_paged_like_any_list(organiser):
    season = Season(organiser, stages=[{"format": "single_elimination"}]).play(*ladder("ABCDE"))
    path = f"{season.path}stages/1/byes/?limit=2"
    assert len(organiser.get(path)["results"]) == 2
    assert sorted(bye["name"] for bye in organiser.all(path)) == ["A", "B", "C"]
    assert_is_a("ByePage", organiser.get(path))
