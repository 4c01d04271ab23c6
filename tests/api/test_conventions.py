"""What holds for every route: bodies, problems, pages and the schema."""

import json
from urllib.parse import urlencode

import pytest
import yaml
from django.core.management import call_command
from django.db import OperationalError, connection

from tests.cast import Season, faults, sheet


def send(person, path, body, content_type="application/json"):
    return person.client.generic("POST", f"/api/v1/{path}", body, content_type)


def test_a_problem_has_a_code_and_a_location_for_each_fault(organiser):
    body = {"slug": "no spaces", "level": "off", "stages": [{"format": "ladder"}]}
    response = send(organiser, "leagues/", json.dumps(body))
    assert response["Content-Type"] == "application/problem+json"
    problem = response.json()
    assert (problem["status"], problem["code"]) == (400, "invalid_input")
    assert sorted(faults(problem)) == [
        ("invalid", "/slug"),
        ("invalid_choice", "/stages/0/format"),
        ("required", "/name"),
        ("unknown_key", "/level"),
    ]
    assert "Did you mean 'levels'?" in str(problem)


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[1]",
        b'"text"',
        b"\xff\xfe{}",
        b"[" * 50_000,
        b'{"sheet": 1}',
        b'{"sheet": null}',
        b'{"sheet": "a", "sheet": "b"}',
        b'{"sheet": {"name": "a\\u0000", "hp": 5}}',
        b'{"sheet": {"name": "\\ud800", "hp": 5}}',
        b'{"sheet": {"name": "a", "hp": NaN}}',
        b'{"character": 99999999999999999999999}',
        b'{"\\ud800": 1}',
        b"",
    ],
    ids=lambda body: repr(body[:40]),
)
def test_a_bad_body_is_a_problem_and_stores_nothing(organiser, owner, body):
    season = Season(organiser)
    response = send(owner, f"{season.path}entries/", body)
    assert (response.status_code, response.json()["code"]) == (400, "invalid_input")
    assert owner.all("me/entries/") == []


@pytest.mark.parametrize("content_type", ["application/json", "application/x-www-form-urlencoded"])
def test_an_oversized_body_is_refused_with_the_limit(owner, content_type):
    response = send(owner, "me/characters/", "x" * 300_000, content_type)
    assert response.status_code == 413
    assert "256 KiB" in response.json()["detail"]


def test_a_body_may_be_json_yaml_or_a_form(owner):
    ash = sheet("灰")
    replies = [
        send(owner, "me/characters/", "\ufeff" + json.dumps({"sheet": ash})),
        send(owner, "me/characters/", yaml.dump({"sheet": ash}), "application/yaml"),
        send(
            owner, "me/characters/", urlencode({"sheet": yaml.dump(ash)}), "application/x-www-form-urlencoded"
        ),
    ]
    assert [reply.json()["sheet"] for reply in replies] == 3 * [replies[0].json()["sheet"]]
    assert replies[0].json()["name"] == "灰"


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("nowhere/", 404, "no_such_route"),
        ("leagues/none/", 404, "no_such_league"),
        ("leagues/cup/stages/2/", 404, "no_such_stage"),
        (f"leagues/cup/entries/{10**30}/", 404, "no_such_entry"),
        (f"matches/{10**30}/log/", 404, "no_such_match"),
        ("leagues/cup/stages/1/matches/?round=first", 400, "invalid_input"),
        ("leagues/?cursor=cD14", 400, "invalid_input"),
        ("leagues/?cursor=zz", 400, "invalid_input"),
        ("leagues/cup/stages/1/matches/?entyr=1", 400, "invalid_input"),
        ("me/entries/", 401, "not_signed_in"),
        ("players/", 405, "method_not_allowed"),
    ],
)
def test_each_refusal_has_a_stable_code(organiser, stranger, path, status, code):
    Season(organiser)
    assert stranger.get(path, status)["code"] == code


def test_a_route_without_its_last_slash_says_so_rather_than_dropping_the_body(owner):
    assert "slash" in owner.post("me/characters", {"sheet": sheet("Ash")}, 404)["detail"]


def test_cursor_pages_hold_each_row_once(organiser):
    season = Season(organiser)
    season.enter_guests(*(sheet(f"C{n}") for n in range(5)))
    season.lock()
    first = organiser.get(f"{season.path}stages/1/matches/?limit=3")
    assert (set(first), len(first["results"])) == ({"next", "results"}, 3)
    for what in ("matches", "standings", "lineup"):
        assert organiser.all(f"{season.path}stages/1/{what}/?limit=3") == season.rows(what)


def test_replies_stay_out_of_caches(owner):
    assert owner.client.get("/api/v1/me/")["Cache-Control"] == "no-store"


def test_the_schema_is_valid_and_served(stranger, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/leagues/{slug}/entries/" in stranger.get("schema/")["paths"]


def test_a_route_with_no_dry_run_refuses_one_rather_than_acting(organiser):
    season = Season(organiser)
    season.enter_guests(sheet("Ash"), sheet("Birch"))
    organiser.post(f"{season.path}stages/1/lock/?dry_run=1", None, 400)
    assert season.stage()["state"] == "open"


@pytest.mark.parametrize(
    ("body", "code"),
    [("sheet=a&sheet=b", "repeated_key"), ("sheet=%ff%fe", "not_utf8"), ('{"sheet": "a"}', "not_a_form")],
)
def test_a_doubtful_form_is_refused(owner, body, code):
    assert faults(send(owner, "me/characters/", body, "application/x-www-form-urlencoded").json()) == [
        (code, "")
    ]


def test_an_unknown_host_is_told_the_remedy(client, caplog):
    assert "--public-url" in client.get("/", headers={"Host": "league.example.org"}).json()["detail"]


def test_a_database_outage_is_a_503(stranger, caplog):
    def fail(*_):
        raise OperationalError

    with connection.execute_wrapper(fail):
        assert stranger.get("leagues/", 503)["code"] == "database_unavailable"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('{"slug": "cup", "stages": [{}], "name": true}', "invalid"),
        ('{"slug": "cup", "stages": [{}], "name": "A", "name": "B"}', "repeated_key"),
        ('{"slug": "cup", "stages": [{"budget": NaN}], "name": "A"}', "syntax"),
        ("{slug: cup, stages: [{}], name: A}", "syntax"),
    ],
)
def test_a_json_body_is_read_as_json(organiser, body, code):
    reply = organiser.client.post("/api/v1/leagues/", body, content_type="application/json")
    assert (reply.status_code, [fault["code"] for fault in reply.json()["errors"]]) == (400, [code])
