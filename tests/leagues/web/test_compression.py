"""What is public is compressed, and nothing that may hold a secret is."""

import gzip
import re

import pytest
from django.test import Client

from tests.cast import Season, ladder, sheet
from tests.walking import paths

GZIP = {"Accept-Encoding": "gzip, deflate, br"}


@pytest.fixture
def cup(organiser, owner):
    season = Season(organiser, stages=2)
    season.ash = season.enter(owner, sheet("Ash"))
    return season.play(*ladder(["Birch", "Cedar"]))


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/rules/",
        "/leagues/cup/",
        "/api/v1/leagues/cup/",
        "/api/v1/leagues/cup/stages/1/standings/",
        "/static/web/site.css",
    ],
)
def test_what_a_stranger_reads_is_compressed_if_they_take_that(cup, client, path):
    plain = client.get(path)
    content = plain.getvalue()
    assert "Content-Encoding" not in plain
    for _again in range(2):
        packed = client.get(path, headers=GZIP)
        body = packed.getvalue()
        assert (packed["Content-Encoding"], gzip.decompress(body)) == ("gzip", content)
        assert int(packed["Content-Length"]) == len(body) < len(content) * 0.6
    assert all("Accept-Encoding" in each["Vary"] for each in (plain, packed))
    assert "Content-Encoding" not in client.get(path, headers={"Accept-Encoding": "gzip;q=0, br"})


def test_a_static_file_that_is_held_is_not_sent_again(client):
    held = {"If-None-Match": client.get("/static/web/site.css", headers=GZIP)["ETag"]}
    assert client.get("/static/web/site.css", headers=GZIP | held).status_code == 304
    part = client.get("/static/web/site.css", headers=GZIP | {"Range": "bytes=0-999"})
    assert (part.status_code, len(part.getvalue())) == (206, 1000)


def test_a_readers_own_parts_of_a_public_page_are_stored_as_they_are(cup, owner, browser):
    packed = browser.get("/leagues/cup/stages/1/", headers=GZIP).content
    page = gzip.decompress(packed)
    [form] = re.findall(rb"<form[^>]*data-sign-out.*?</form>", page)
    assert b"csrfmiddlewaretoken" in form
    assert form in packed
    assert str(owner.player.opaque_id).encode() in packed
    assert len(packed) < len(page) / 2


@pytest.mark.parametrize("visibility", ["public", "private"])
def test_nothing_else_is_compressed_for_whoever_shows_a_credential(cup, owner, browser, visibility):
    cup.organiser.patch(cup.path, {"visibility": visibility})
    ids = {"number": [1], "entry_id": [cup.ash["id"]]}
    shared = {path for path, _methods in paths(only_cached=True, **ids)} if visibility == "public" else set()
    own = f"leagues/cup/entries/{cup.ash['id']}/"
    asked = [
        (browser, path)
        for path in (
            f"/my/{own}",
            f"/api/v1/{own}sheet/",
            "/workshop/?league=cup",
            "/my/account/",
            "/leagues/cup/",
        )
    ]
    asked += [
        (owner.client, f"/api/v1/{path}")
        for path in ("me/export/", "me/entries/", "leagues/cup/stages/1/standings/")
    ]
    for reader, path in asked:
        response = reader.get(path, headers=GZIP)
        assert (response.status_code, "Content-Encoding" in response) == (200, path in shared), path


def test_a_form_a_secret_link_and_the_answer_to_a_post_are_never_compressed(cup, organiser, owner, client):
    organiser.patch(f"{cup.path}stages/2/", {"deadline": "2099-01-01 19:00"})
    calendar = owner.post("me/calendar/")["url"]
    links = organiser.client.post(f"/api/v1/{cup.path}claim-links/", headers=GZIP)
    for response in (client.get("/sign-in/", headers=GZIP), Client().get(calendar, headers=GZIP), links):
        assert response.status_code < 300
        assert "Content-Encoding" not in response


def test_only_our_own_pages_change_the_language(db):
    for origin, chosen in [("http://testserver", True), ("https://elsewhere.example", False)]:
        client = Client(enforce_csrf_checks=True)
        response = client.post("/language/", {"language": "ja", "next": "/"}, headers={"Origin": origin})
        assert ("django_language" in response.cookies) == chosen
