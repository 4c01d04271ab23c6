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
from engine.games import DEFAULT_GAME, GAMES, get_game
from leagues.web.urls import urlpatterns
from tests.api.access import roles, rows_under
from tests.api.world import ROLES, World, undone

VIEWS = {template(pattern): view for view, pattern, *_ in extract_views_from_urlpatterns(urlpatterns)}
REQUESTS = [(method, route) for route, view in VIEWS.items() for method in getattr(view, "limits", ())]
MARKUP = '<zz onload="x">'
ALIKE_IN_ANY_GAME = r"^/(sign-|forgotten|my/account/|my/new-league/|workshop/|tutorial/|rules/)|{key}"
"""Pages that ask nothing of a stored league. Those that take `?game=` are tested with it elsewhere."""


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


def flip_flops_words_in(page, game):
    theirs = r"(?i)\b(hp|skills?|lv\d|level[- ]up|duels?|use counts?|no dice|a character|notation)\b"
    if not game.has_dice:
        theirs = theirs.replace("|no dice", "")
    return {f"Flip-Flop's word: {word}" for word in re.findall(theirs, page.get_text(" "))}


def faults_of_any(reply):
    """What needs no parsing, and so is asked of every reply."""
    if "default-src 'self'" not in reply["Content-Security-Policy"]:
        yield "no content security policy"
    if is_markup(reply) and b"<zz" in reply.text_sent:
        yield "a user's text became markup"


def is_markup(reply):
    return reply.get("Content-Type", "").startswith(("text/html", "image/svg"))


def parsed(reply):
    return BeautifulSoup(reply.text_sent if is_markup(reply) else "", "html.parser")


@pytest.mark.slow
def test_each_person_is_shown_sound_pages_and_refused_what_the_table_does_not_allow(db, monkeypatch):
    world = World(monkeypatch, suffix=MARKUP, name=MARKUP)
    wrong = []
    for role in ROLES:
        for method, route, reply in replies_to(world, role, REQUESTS, "ja" if role == "owner" else "en"):
            faults = list(faults_of_any(reply))
            if reply.status_code == 403 if role in allowed(route) else not is_refused(reply):
                faults.append(reply.status_code)
            if role in ("owner", "organiser") and role in allowed(route):  # Between them, they see it all.
                faults += faults_in(parsed(reply))
            wrong += [(role, method, route, fault) for fault in faults]
    assert wrong == []


@pytest.mark.slow
@pytest.mark.parametrize("game", [name for name in GAMES if name != DEFAULT_GAME])
def test_another_games_pages_are_sound_and_speak_of_that_game(db, monkeypatch, game):
    world = World(monkeypatch, suffix=MARKUP, game=game, name=MARKUP)
    requests = [(method, route) for method, route in REQUESTS if not re.search(ALIKE_IN_ANY_GAME, route)]
    own = [(method, route) for method, route in requests if route.startswith("/my/")]
    rest = [request for request in requests if request not in own]
    shown = [(method, route) for method, route in requests if method == "GET" and "owner" in allowed(route)]
    wrong = []
    for role, asked, language in [("owner", own, "en"), ("organiser", rest, "en"), ("owner", shown, "ja")]:
        for method, route, reply in replies_to(world, role, asked, language):
            faults = list(faults_of_any(reply))
            if language == "en":
                faults += faults_in(page := parsed(reply))
                if method == "GET" and re.search("{slug}|{match_id}", route):
                    faults += flip_flops_words_in(page, get_game(game))
            wrong += [(role, method, route, fault) for fault in faults]
    assert wrong == []
