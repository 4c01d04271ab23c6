"""A program written against a release keeps working. Mend the code; never a fixture."""

import copy
import json
import tomllib

import pytest

from tests.processes.harness import ROOT
from tests.releases import names, openapi
from tests.releases.conftest import RELEASES


def test_this_version_has_fixtures():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert version in [folder.name for folder in RELEASES], "Run `python -m tests.releases`."


def test_the_api_has_lost_nothing(release, stranger):
    assert openapi.losses(json.loads((release / "openapi.json").read_bytes()), stranger.get("schema/")) == []


def test_the_library_command_pages_and_settings_have_lost_nothing(release):
    assert names.losses(json.loads((release / "names.json").read_bytes()), names.public_names()) == []


def document(sent=None, given=None, **operation):
    """One operation, whose bodies have a `name` that these change."""

    def body(changes):
        name = {"type": "string", "maxLength": 9, "enum": ["a", "b"]}
        schema = {"type": "object", "properties": {"name": name}, "required": ["name"]}
        for key, value in (changes or {}).items():
            (schema if key in ("properties", "required") else name)[key] = value
        return {"content": {"json": {"schema": schema}}}

    whole = {"operationId": "send", "requestBody": body(sent), "responses": {"200": body(given)}}
    return {"paths": {"/": {"post": whole | operation}}}


@pytest.mark.parametrize(
    ("later", "loss"),
    [
        ({"paths": {}}, "is gone"),
        (document(operationId="post"), "id send is gone"),
        (document(parameters=[{"in": "query", "name": "q", "required": True, "schema": {}}]), "now required"),
        (document(sent={"properties": {}}), "takes json name is gone"),
        (document(sent={"type": "integer"}), "may no longer be ['string']"),
        (document(sent={"enum": ["a"]}), "has lost ['b']"),
        (document(sent={"maxLength": 8}), "has a tighter maxLength"),
        (document(sent={"minLength": 1}), "has a tighter minLength"),
        (document(given={"properties": {}}), "200 json name is gone"),
        (document(given={"required": []}), "may now be missing"),
        (document(given={"nullable": True}), "may now be ['null']"),
    ],
)
def test_each_kind_of_loss_to_the_api_is_noticed(later, loss):
    [found] = openapi.losses(document(), later)
    assert found.endswith(loss)


def test_an_api_may_take_more_and_give_more():
    wider = {"required": [], "maxLength": 99, "enum": ["a", "b", "c"], "nullable": True}
    assert openapi.losses(document(), document(sent=wider, given={"enum": ["a", "b", "c"]})) == []


def test_each_kind_of_loss_of_a_name_is_noticed():
    old = names.public_names()
    new = copy.deepcopy(old)
    del new["flipflop duel"]
    new["flipflop run"]["has"].remove("--json")
    new["flipflop serve"]["needs"].append("--port")
    new["engine.duel.play"]["in_order"].reverse()
    assert names.losses(old, new) == [
        "engine.duel.play no longer starts with a, b, rules",
        "flipflop duel is gone",
        "flipflop run has lost --json",
        "flipflop serve now needs --port",
    ]
