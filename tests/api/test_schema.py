"""The OpenAPI document is complete, and its page needs no other host."""

import json
import re

import pytest
from django.contrib.staticfiles import finders

from engine.games import DEFAULT_GAME, GAMES
from tests.api.conformance import departures, document, operations
from tests.api.world import World, undone


def test_every_operation_says_what_it_takes_and_how_it_fails():
    found = operations()
    for (method, path), operation in found.items():
        parameters = [parameter["name"] for parameter in operation.get("parameters", [])]
        assert all(operation[key] for key in ("summary", "tags", "security")), path
        assert len(set(parameters)) == len(parameters), path
        assert "application/problem+json" in operation["responses"]["400"]["content"], path
        assert ("Idempotency-Key" in parameters) == (method in ("POST", "PUT")), path
    entries = found["GET", "/api/v1/leagues/{slug}/entries/"]
    assert {"cursor", "limit", "status"} <= {parameter["name"] for parameter in entries["parameters"]}


def test_the_names_that_a_generated_client_gets_are_plain():
    ids = [operation["operationId"] for operation in operations().values()]
    assert len(set(ids)) == len(ids)
    assert [name for name in ids if not re.fullmatch(r"[a-z]+(_[a-z]+)+", name)] == []
    assert [name for name in document()["components"]["schemas"] if re.search("(In|Out|Enum)$|_", name)] == []


def test_the_schema_knows_which_reads_have_etags_and_which_need_a_token(db, monkeypatch):
    world = World(monkeypatch)
    client = world.people["stranger"].client
    for (method, route), operation in operations().items():
        if method == "GET":
            reply = client.get(world.path(method, route))
            assert ("ETag" in reply) == ("304" in operation["responses"]), route
            assert (reply.status_code == 200) == ({} in operation["security"]), route
            if tag := reply.get("ETag"):
                again = client.get(world.path(method, route), headers={"If-None-Match": f"W/{tag}"})
                assert (again.status_code, again["ETag"], again.content) == (304, tag, b"")
                assert again["Cache-Control"] == "private, no-cache"


@pytest.mark.parametrize("game", GAMES)
def test_each_reply_has_the_keys_that_the_schema_describes_and_no_others(db, monkeypatch, game):
    world, wrong = World(monkeypatch, game=game), {}
    world.season.rule("overrule", match=world.ids["match_id"], winner=None)
    for (method, route), operation in operations().items():
        if method == "GET" or game == DEFAULT_GAME:
            with undone():
                reply = world.send(world.role_for(route), method, route)
            content = operation["responses"][str(reply.status_code)].get("content", {})
            if "json" in (kind := reply.get("Content-Type", "")):
                wrong[method, route] = departures(json.loads(reply.getvalue()), content[kind]["schema"])
    assert {where: found for where, found in wrong.items() if found} == {}
    assert len(wrong) > 40


def test_the_browsable_docs_load_only_local_files(client):
    links = re.findall(r'(?:src|href)="([^"]+)"', client.get("/api/v1/docs/").content.decode())
    assert len(links) >= 3
    for link in links:
        assert link.startswith("/api/v1/docs/") or finders.find(link.removeprefix("/static/")), link
