"""What holds for all pages. They come from the URL table, so a new one is covered as it is added."""

import re
from collections import Counter
from copy import deepcopy
from fnmatch import fnmatchcase
from functools import cache

import pytest
from bs4 import BeautifulSoup
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.test import Client

from api.routes import template
from engine.games import GAMES
from leagues.web.urls import urlpatterns
from tests.api.access import roles, rows_under
from tests.api.world import ROLES, World, undone

VIEWS = {template(pattern): view for view, pattern, *_ in extract_views_from_urlpatterns(urlpatterns)}
REQUESTS = [(method, route) for route, view in VIEWS.items() for method in getattr(view, "limits", ())]
MARKUP = '<zz onload="x">'


@cache
def allowed(route):
    rows = rows_under("Path")
    return next(roles(who) for paths, who in rows if any(fnmatchcase(route, p) for p in paths.split(", ")))


def replies_to(world, role, requests, language="en"):
    browser = Client(headers={"Accept-Language": language})
    if world.people[role].player:
        browser.force_login(world.people[role].player)
    cookies = browser.cookies
    for method, route in requests:
        browser.cookies = deepcopy(cookies)  # Signing out and choosing a language are undone too.
        with undone():
            reply = getattr(browser, method.lower())(world.path(method, route))
            reply.text_sent = reply.getvalue()
        yield method, route, reply


def is_refused(reply):
    return reply.status_code in (403, 404) or reply.get("Location", "").startswith("/sign-in/?next=")


def test_every_page_declares_its_methods():
    assert [route for route, view in VIEWS.items() if not hasattr(view, "limits")] == []


def test_each_person_is_refused_what_the_table_does_not_allow(db, monkeypatch):
    world = World(monkeypatch)
    wrong = [
        (role, method, route, reply.status_code)
        for role in ROLES
        for method, route, reply in replies_to(world, role, REQUESTS)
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
    tags = page(True)
    if page.style or any(name.startswith(("on", "hx-on")) for tag in tags for name in tag.attrs):
        yield "an inline style sheet or handler"
    if page.html and len(page("h1")) != 1:
        yield "not one main heading"
    ids = Counter(tag["id"] for tag in tags if tag.has_attr("id"))
    yield from (f"a repeated id: {each}" for each, count in ids.items() if count > 1)
    labelled = {label.get("for") for label in page("label")} - {None}
    controls = (tag for tag in tags if tag.name in ("input", "select", "textarea"))
    for control in (each for each in controls if each.get("type") != "hidden"):
        named = control.get("aria-label") or control.get("aria-labelledby") or control.find_parent("label")
        if not named and control.get("id") not in labelled:
            yield f"no label: {control.get('name')}"
    yield from (f"no alt: {image.get('src')}" for image in page("img") if not image.has_attr("alt"))


def flip_flops_words_in(page):
    theirs = r"(?i)\b(hp|skills?|lv\d|level[- ]up|duels?|use counts?|no dice|a character|notation)\b"
    return {f"Flip-Flop's word: {word}" for word in re.findall(theirs, page.get_text(" "))}


@pytest.mark.parametrize("game", GAMES)
def test_every_page_is_labelled_speaks_of_its_own_game_and_keeps_users_text_as_text(db, monkeypatch, game):
    world = World(monkeypatch, suffix=MARKUP, game=game, name=MARKUP)
    of_the_league = [
        (m, route) for m, route in REQUESTS if m == "GET" and re.search("{slug}|{match_id}", route)
    ]
    own = [(method, route) for method, route in of_the_league if route.startswith("/my/")]
    walks = [("owner", REQUESTS, "ja"), ("organiser", REQUESTS, "en"), ("owner", own, "en")]
    wrong = []
    for role, requests, language in walks:
        for method, route, reply in replies_to(world, role, requests, language):
            assert "default-src 'self'" in reply["Content-Security-Policy"]
            if reply.get("Content-Type", "").startswith(("text/html", "image/svg")):
                page = BeautifulSoup(reply.text_sent, "html.parser")
                faults = list(faults_in(page))
                if game != "flipflop" and (method, route) in of_the_league:
                    faults += flip_flops_words_in(page)
                wrong += [(role, method, route, fault) for fault in faults]
    assert wrong == []
