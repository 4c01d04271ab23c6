"""Holding replies to the schema, strictly: a key that it does not describe is a fault too."""

from functools import cache

from django.test import Client
from jsonschema import Draft4Validator


@cache
def document():
    return Client().get("/api/v1/schema/").json()


def operations():
    paths = document()["paths"]
    return {(method.upper(), path): each for path in paths for method, each in paths[path].items()}


def departures(body, schema):
    validator = Draft4Validator(_strict(schema) | {"components": _components()})
    return [f"{error.json_path}: {error.message[:200]}" for error in validator.iter_errors(body)]


def assert_is_a(name, body):
    assert departures(body, {"$ref": f"#/components/schemas/{name}"}) == []


@cache
def _components():
    return _strict(document()["components"])


def _strict(node):
    if isinstance(node, list):
        return [_strict(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: _strict(value) for key, value in node.items()}
    if node.get("type") == "object" and "properties" in node:
        node.setdefault("additionalProperties", False)
    return {"anyOf": [node, {"type": "null"}]} if node.get("nullable") is True else node
