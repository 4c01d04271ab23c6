"""The tables of docs/security.md are complete, and true."""

import re

import pytest
from django.test import Client

from api.routes import api_views
from flipflop.rates import DEFAULTS
from tests.api.access import WHO, roles, rows_under
from tests.api.world import LEAGUE, ROLES, World, undone
from tests.cast import Person

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def whole(route):
    return route.replace("…/", LEAGUE) if route[0] in "…/" else f"/api/v1/{route}"


TABLE = [
    (method, whole(route), who, limit)
    for routes, methods, who, limit in rows_under("Route")
    for route in routes.split(", ")
    for method in methods.split(", ")
]
SERVED = [
    (method, route, view)
    for route, view in api_views().items()
    for method in METHODS
    if hasattr(view, method.lower())
]


@pytest.fixture
def world(db, monkeypatch):
    return World(monkeypatch)


def ask(world, role, method, route, query="", body=None):
    with undone():
        if route.startswith("/api/"):
            return world.send(role, method, route, query, body)
        browser = Client()
        if player := world.people[role].player:
            browser.force_login(player)
        return browser.generic(method, route)


def test_every_route_and_method_is_in_the_table_once():
    served = [
        ("GET", "/admin/"),
        ("GET", "/healthz"),
        ("GET", "/metrics"),
        *((method, route) for method, route, _view in SERVED),
    ]
    assert sorted(served) == sorted((method, route) for method, route, *_ in TABLE)


@pytest.mark.parametrize("everyone", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_each_person_may_do_what_the_table_says_and_no_more(world, settings, caplog, everyone):
    """Short of everyone: all who must be refused, and the humblest of each kind who must not."""
    settings.HAS_MAIL = True
    Person("another-admin", superuser=True)
    wrong = []
    for method, route, who, _limit in TABLE:
        allowed, humblest = roles(who), {role for word in who.split(", ") for role in WHO[word][:1]}
        for role in (role for role in ROLES if everyone or role in humblest or role not in allowed):
            reply = ask(world, role, method, route)
            status = reply.status_code
            if role not in allowed:
                right = status in (401, 403, 404) or "login" in reply.get("Location", "")
            elif (role, route) == ("organiser", "/api/v1/me/delete/"):
                right = reply.json()["code"] == "last_organiser"
            else:
                right = status < 300 or (status, route) == (503, "/healthz")
            if not right:
                wrong.append((role, method, route, status))
    assert wrong == []


def test_a_private_league_is_to_outsiders_as_if_it_did_not_exist(db, monkeypatch):
    world = World(monkeypatch, visibility="private")
    routes = {route for _method, route, *_ in TABLE if re.search("{slug}|{match_id}", route)}
    asked = [(method, route) for method, route, *_ in TABLE if route in routes]
    # A sound request would show a leak, and a faulty stranger's any refusal that comes before the 404.
    tries = {"player": ("", None), "stranger": ("?limit=x&zz=1", {"zz": 1})}

    def replies():
        shown = {}
        for role, faults in tries.items():
            for method, route in asked:
                reply = ask(world, role, method, route, *faults)
                text = re.sub(r"cup|draft|spam|hill|gap|\d{3,}|match \d+", "", reply.getvalue().decode())
                shown[role, method, route] = (reply.status_code, text)
        return shown

    hidden = replies()
    assert [where for where, (status, _text) in hidden.items() if status != 404] == []
    assert ask(world, "owner", "GET", LEAGUE).status_code == 200
    world.ids |= {"slug": "gap", "match_id": 999_999}
    assert replies() == hidden


def test_the_stated_rate_limits_are_the_real_ones():
    assert {name: rate for name, rate, *_ in rows_under("Limit | Default")} == DEFAULTS
    real = {(method, route): getattr(view, "limits", {}).get(method, "") for method, route, view in SERVED}
    assert {(method, route): limit for method, route, _who, limit in TABLE if "/api/" in route} == real
