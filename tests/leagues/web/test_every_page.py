"""What holds for all pages. They come from the URL table, so a new one is covered as it is added."""

import re
from fnmatch import fnmatchcase

import pytest
from bs4 import BeautifulSoup
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.test import Client

from api.guards.routes import template
from engine.games import GAMES
from leagues.web.urls import urlpatterns
from tests.api.access import roles, rows_under
from tests.api.world import ROLES, World, undone

VIEWS = {template(pattern): view for view, pattern, *_ in extract_views_from_urlpatterns(urlpatterns)}
REQUESTS = [(method, route) for route, view in VIEWS.items() for method in getattr(view, "limits", ())]
MARKUP = '<zz onload="x">'


def allowed(route):
    rows = rows_under("Path")
    return next(roles(who) for paths, who in rows if any(fnmatchcase(route, p) for p in paths.split(", ")))


def browser_of(world, role, language="en"):
    browser = Client(headers={"Accept-Language": language})
    if world.people[role].player:
        browser.force_login(world.people[role].player)
    return browser


def replies_to(world, role, requests, language="en"):
    for method, route in requests:
        with undone():
            send = getattr(browser_of(world, role, language), method.lower())
            reply = send(world.path(method, route))
            reply.text_sent = reply.getvalue()
        yield method, route, reply


def is_refused(reply):
    return reply.status_code in (403, 404) or reply.get("Location", "").startswith("/sign-in/?next=")


def test_every_page_declares_its_methods():
    assert [route for route, view in VIEWS.items() if not hasattr(view, "limits")] == []


@pytest.mark.parametrize("role", ROLES)
def test_each_person_is_refused_what_the_table_does_not_allow(db, monkeypatch, role):
    wrong = [
        (method, route, reply.status_code)
        for method, route, reply in replies_to(World(monkeypatch), role, REQUESTS)
        if (reply.status_code == 403 if role in allowed(route) else not is_refused(reply))
    ]
    assert wrong == []


def test_a_private_leagues_pages_are_to_outsiders_as_if_it_did_not_exist(db, monkeypatch):
    world = World(monkeypatch, visibility="private")
    asked = [(method, route) for method, route in REQUESTS if "{slug}" in route or "{match_id}" in route]

    def statuses():
        return {
            (role, method, route): reply.status_code if is_refused(reply) else "shown"
            for role in ("stranger", "player")
            for method, route, reply in replies_to(world, role, asked)
        }

    hidden = statuses()
    assert [where for where, status in hidden.items() if status == "shown"] == []
    world.ids |= {"slug": "gap", "match_id": 999_999}
    assert statuses() == hidden


def faults_in(page):
    if page.find("zz"):
        yield "a user's text became markup"
    if any(not script.get("src") and script.get("type") != "application/json" for script in page("script")):
        yield "an inline script"
    if page.style or any(name.startswith(("on", "hx-on")) for tag in page(True) for name in tag.attrs):
        yield "an inline style sheet or handler"
    if page.html and len(page("h1")) != 1:
        yield "not one main heading"
    ids = [tag["id"] for tag in page(id=True)]
    yield from {f"a repeated id: {each}" for each in ids if ids.count(each) > 1}
    labelled = {label.get("for") for label in page("label")} - {None}
    for control in page.select("input:not([type=hidden]), select, textarea"):
        named = control.get("aria-label") or control.get("aria-labelledby") or control.find_parent("label")
        if not named and control.get("id") not in labelled:
            yield f"no label: {control.get('name')}"
    yield from (f"no alt: {image.get('src')}" for image in page("img") if not image.has_attr("alt"))


@pytest.mark.parametrize(("role", "language"), [("owner", "ja"), ("organiser", "en")])
@pytest.mark.parametrize("game", GAMES)
def test_every_page_is_labelled_and_keeps_users_text_as_text(db, monkeypatch, role, language, game):
    world = World(monkeypatch, suffix=MARKUP, game=game, name=MARKUP)
    wrong = []
    for method, route, reply in replies_to(world, role, REQUESTS, language):
        assert "default-src 'self'" in reply["Content-Security-Policy"]
        if reply.get("Content-Type", "").startswith(("text/html", "image/svg")):
            page = BeautifulSoup(reply.text_sent, "html.parser")
            wrong += [(method, route, fault) for fault in faults_in(page)]
    assert wrong == []


@pytest.mark.parametrize("role", ["owner", "organiser"])
def test_a_mech_leagues_pages_use_none_of_flip_flops_words(db, monkeypatch, role):
    asked = [(m, route) for m, route in REQUESTS if m == "GET" and re.search("{slug}|{match_id}", route)]
    theirs = re.compile(r"(?i)\b(hp|skills?|lv\d|level[- ]up|duels?|use counts?|no dice|a character)\b")
    found = {
        (route, word)
        for _, route, reply in replies_to(World(monkeypatch, game="mech"), role, asked)
        if reply.get("Content-Type", "").startswith("text/html")
        for word in theirs.findall(BeautifulSoup(reply.text_sent, "html.parser").get_text(" "))
    }
    assert found == set()
