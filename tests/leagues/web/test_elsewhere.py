"""Showing a league on another site: embeds, reads from any origin, and previews of links."""

from io import BytesIO

import pytest
from django.test import Client
from PIL import Image

from leagues.matches.models import Match
from tests.api.world import REASON, World
from tests.cast import Season, ladder, picture, sheet
from tests.leagues.web.organiser.conftest import Clerk
from tests.leagues.web.reading import soup
from tests.leagues.web.test_every_page import REQUESTS, replies_to

EMBED = "/leagues/cup/embed/"


def test_an_embed_is_the_latest_table_or_bracket_in_the_language_asked(organiser, client):
    season = Season(organiser, stages=[{}, {"format": "single_elimination", "take": 2}])
    assert "no results yet" in client.get(EMBED).text
    season.play(*ladder("ABC"))
    assert [cell.text for cell in soup(client.get(EMBED)).select("tbody th")] == ["A", "B", "C"]
    season.play()
    assert len(soup(client.get(EMBED)).select(".knockout .match-card")) == 1
    assert "順位" in client.get(f"{EMBED}?stage=1&lang=ja").text
    assert [client.get(f"{EMBED}?stage={each}").status_code for each in ("9", "x")] == [404, 400]


def test_an_embed_uses_no_session_and_shows_no_private_league(organiser):
    season, browser = Season(organiser, name='A "cup" <b>'), Clerk(organiser)
    snippet = browser.console("embed/").page.find(id="snippet")["value"]
    assert 'src="http://testserver/leagues/cup/embed/?lang=en" title="A &quot;cup&quot; &lt;b&gt;"' in snippet
    reply = browser.client.get(EMBED)
    assert (reply.content, reply.cookies, "Cookie" in reply["Vary"]) == (
        Client().get(EMBED).content,
        {},
        False,
    )
    organiser.patch(season.path, {"visibility": "private"})
    reply = browser.client.get(EMBED)
    assert (reply.status_code, "Cookie" in reply["Vary"], "organiser" in reply.text) == (404, False, False)


@pytest.mark.slow
def test_no_other_page_may_be_framed(db, monkeypatch):
    reads = [request for request in REQUESTS if request[0] == "GET"]
    framed = {
        route
        for _method, route, reply in replies_to(World(monkeypatch), "organiser", reads)
        if "frame-ancestors 'none'" not in reply["Content-Security-Policy"] or "X-Frame-Options" not in reply
    }
    assert framed == {"/leagues/{slug}/embed/"}


def test_any_origin_may_read_the_api_as_a_stranger_and_do_nothing_else(organiser, client):
    def cors(reply):
        return {name[15:]: value for name, value in reply.items() if name.startswith("Access-Control-Allow")}

    assert (
        cors(client.get("/api/v1/leagues/"))
        == cors(client.get("/api/v1/leagues/none/"))
        == {"Allow-Origin": "*"}
    )
    asked = cors(client.options("/api/v1/leagues/", headers={"Access-Control-Request-Method": "GET"}))
    assert (asked["Allow-Origin"], "Authorization" in asked["Allow-Headers"]) == ("*", False)
    closed = [
        client.options("/api/v1/leagues/", headers={"Access-Control-Request-Method": "POST"}),
        client.post("/api/v1/tokens/"),
        client.get("/"),
        organiser.client.get("/api/v1/me/"),
    ]
    assert list(map(cors, closed)) == [{}] * 4


def test_a_link_shows_the_result_in_words_and_in_a_picture(organiser, owner, client):
    def preview(path):
        tags = {
            tag["property"][3:]: tag["content"] for tag in soup(client.get(path)).select("[property^='og:']")
        }
        image = Image.open(BytesIO(client.get(tags["image"]).content))
        assert image.size == (1200, 630)
        return (
            tags["title"],
            tags["description"],
            any(max(abs(r), abs(g - 128), abs(b - 128)) < 6 for _count, (r, g, b) in image.getcolors(10**6)),
        )

    season = Season(organiser, description="Words")
    entry = season.enter(owner, sheet("Ash", hp=40))
    owner.put(f"{season.path}entries/{entry['id']}/picture/", picture())
    assert preview("/leagues/cup/") == ("Cup", "Words", False)
    match = season.play(sheet("ヤナギ")).rows("matches")[0]
    assert preview("/leagues/cup/")[:2] == ("Cup", "Champion: Ash")
    title = f"Ash {Match.objects.get().score_a}\N{EN DASH}0 ヤナギ"
    assert preview(f"/matches/{match['id']}/") == (title, "Winner: Ash · Cup", True)
    assert preview("/players/owner/") == ("owner", "Won 1, drew 0, lost 0", False)
    organiser.post(f"{season.path}masks/", {"entry": entry["id"], "part": "picture", **REASON})
    assert preview(f"/matches/{match['id']}/")[2] is False
