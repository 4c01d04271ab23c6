"""Every form is safe to send twice. They come from the URL table, so a new one is covered as it is added."""

import json
import re
from copy import deepcopy
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

import leagues
from api.guards.models import StoredReply
from api.guards.resent_forms import is_write
from tests.api.world import HOOK, World, undone
from tests.cast import PASSWORD, sheet
from tests.leagues.web.test_every_page import REQUESTS, allowed

ANYTHING = {
    "sheet": json.dumps(sheet("Date")),
    "name": "Another",
    "story": "Twice.",
    "reason": "For the test.",
    "username": "newcomer",
    "email": "owner@example.org",
    "password": PASSWORD,
    "new_password": "another long phrase",
    "understood": "on",
    "player": "player",
    "role": "auditor",
    "action": "renew",
    "language": "ja",
    "style": "standard",
    "events": "stage.locked",
    "warning_minutes": "5",
    **HOOK,
}
"""Enough for most forms to be taken. A form passes over the fields that it does not have."""
MUST_ACT = {
    "/sign-up/",
    "/sign-out/",
    "/my/account/tokens/",
    "/my/account/password/",
    "/my/library/save/",
    "/my/library/{character_id}/delete/",
    "/my/leagues/{slug}/entries/{entry_id}/withdraw/",
    "/my/lab/gauntlet/",
    "/leagues/{slug}/console/copy/",
    "/leagues/{slug}/console/webhooks/",
    "/leagues/{slug}/console/stages/{number}/lock/",
}


def send(browser, path, fields):
    """The reply, and whether anything was stored for it besides the reply itself."""
    roster = SimpleUploadedFile("roster.csv", b"player,sheet\nAoi,name:Date HP:20 1:[attack]")
    with CaptureQueriesContext(connection) as queries:
        reply = browser.post(path, fields | {"file": roster})
    writes = [each["sql"] for each in queries if is_write(each["sql"])]
    return reply, any(StoredReply._meta.db_table not in sql for sql in writes)


@pytest.mark.slow
def test_no_form_does_anything_twice(db, monkeypatch):
    world, acted, wrong = World(monkeypatch), set(), []
    browsers = {role: Client(enforce_csrf_checks=True) for role in ("owner", "organiser")}
    for role, browser in browsers.items():
        browser.force_login(world.people[role].player)
    for route in (route for method, route in REQUESTS if method == "POST"):
        browser = browsers["owner" if "owner" in allowed(route) else "organiser"]
        token = re.search(r'token" value="(\w+)"', browser.get("/sign-in/").text)[1]
        cookies, path = deepcopy(browser.cookies), world.path("POST", route)
        for confirmation in ({}, {"confirm": "2"}):
            fields = ANYTHING | confirmation | {"csrfmiddlewaretoken": token, "code": world.code}
            with undone():
                first, has_acted = send(browser, path, fields)
                browser.cookies = deepcopy(cookies)  # That reply never came.
                second, acted_again = send(browser, path, fields)
            browser.cookies = deepcopy(cookies)
            if has_acted:
                acted.add(route)
                if acted_again or (first.status_code, first.content) != (second.status_code, second.content):
                    wrong.append(route)
    assert wrong == []
    assert MUST_ACT - acted == set()


def test_every_form_has_the_token_that_is_its_key():
    """Mail readers unsubscribe with no token, as cached pages choose a language. Twice is as once."""
    without = [
        file.name
        for file in Path(leagues.__file__).parent.rglob("*.html")
        for form in re.findall(r'(?s)<form[^>]* (?:method="post"|hx-post).*?</form>', file.read_text())
        if "{% csrf_token %}" not in form
    ]
    assert sorted(without) == ["base.html", "unsubscribe.html"]
