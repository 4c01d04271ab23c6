"""The OpenAPI document is complete, and its page needs no other host."""

import re

from django.contrib.staticfiles import finders

from tests.api.world import World


def operations(person):
    paths = person.get("schema/")["paths"]
    return {(method.upper(), path): each for path in paths for method, each in paths[path].items()}


def test_every_operation_says_what_it_takes_and_how_it_fails(stranger):
    found = operations(stranger)
    for (method, path), operation in found.items():
        parameters = [parameter["name"] for parameter in operation.get("parameters", [])]
        assert all(operation[key] for key in ("summary", "tags", "security")), path
        assert len(set(parameters)) == len(parameters), path
        assert "application/problem+json" in operation["responses"]["400"]["content"], path
        assert ("Idempotency-Key" in parameters) == (method in ("POST", "PUT")), path
    entries = found["GET", "/api/v1/leagues/{slug}/entries/"]
    assert {"cursor", "limit", "status"} <= {parameter["name"] for parameter in entries["parameters"]}


def test_the_schema_knows_which_reads_have_etags_and_which_need_a_token(db, monkeypatch):
    world = World(monkeypatch)
    client = world.people["stranger"].client
    for (method, route), operation in operations(world.people["stranger"]).items():
        if method == "GET":
            reply = client.get(world.path(method, route))
            assert ("ETag" in reply) == ("304" in operation["responses"]), route
            assert (reply.status_code == 200) == ({} in operation["security"]), route
            if tag := reply.get("ETag"):
                again = client.get(world.path(method, route), headers={"If-None-Match": f"W/{tag}"})
                assert (again.status_code, again["ETag"], again.content) == (304, tag, b"")
                assert again["Cache-Control"] == "private, no-cache"


def test_the_browsable_docs_load_only_local_files(client):
    links = re.findall(r'(?:src|href)="([^"]+)"', client.get("/api/v1/docs/").content.decode())
    assert len(links) >= 3
    for link in links:
        assert link.startswith("/api/v1/docs/") or finders.find(link.removeprefix("/static/")), link
