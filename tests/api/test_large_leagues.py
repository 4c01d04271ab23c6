"""What keeps a request cheap in a large league, and which requests wait their turn there."""

from functools import partial

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from leagues.errors import Busy
from leagues.long_requests import Lane, turns
from leagues.seasons.selectors import leagues
from tests.api.world import undone
from tests.cast import Season, encoding_of, ladder, sheet
from tests.leagues.web.organiser.conftest import _values
from tests.leagues.web.reading import soup

pytestmark = pytest.mark.usefixtures("no_ratings")

ROSTER = b'player,sheet\nAoi,"{name: Date, hp: 20, skills: [attack], lines: [[attack]]}"'
WHY = {"reason": "For the test."}


@pytest.fixture
def no_ratings(monkeypatch):
    monkeypatch.setattr("leagues.matches.services.finish.rate_stage", lambda _stage: None)


@pytest.fixture
def lanes():
    taken = []
    token = turns.set(taken.append)
    yield taken
    turns.reset(token)


def queries_of(act):
    with CaptureQueriesContext(connection) as queries:
        act()
    return [query["sql"] for query in queries]


def test_a_change_of_rules_and_a_void_make_no_query_for_each_entry(organiser, rival):
    counts = []
    for founder, names in ((organiser, "AB"), (rival, "ABCDE")):
        season = Season(founder, names.lower(), 2).play(*map(sheet, names))
        voiding = queries_of(season.void)
        changing = queries_of(partial(founder.patch, season.path, {"rules": {"banned": ["smash"]}}))
        counts.append(
            [sum('"seasons_entry"' in sql for sql in voiding), sum("submission" in sql for sql in changing)]
        )
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    "path", ["/api/v1/leagues/", "/api/v1/leagues/cup/", "/api/v1/me/export/", "/", "/admin/seasons/place/"]
)
def test_a_list_reads_no_stages_byes_or_statistics(superuser, path):
    Season(superuser).play(*ladder("ABC"))
    superuser.client.force_login(superuser.player)
    read = queries_of(lambda: superuser.client.get(path))
    assert any("seasons_stage" in sql for sql in read)
    assert not [
        sql for sql in read if '."passes"' in sql or '."statistics",' in sql or '."statistics" FROM' in sql
    ]


def test_only_a_large_leagues_long_requests_wait_and_only_once_they_are_allowed(
    organiser, rival, lanes, monkeypatch
):
    season = Season(organiser, stages=3).play(*ladder("ABC"))
    long = [
        ("get", "bundle/", None, Lane.READS),
        ("get", "exports/league.xlsx", None, Lane.READS),
        ("get", "stages/1/exports/matches.csv", None, Lane.READS),
        ("get", "stages/1/flags/", None, Lane.READS),
        ("post", "roster/", ROSTER, Lane.CHANGES),
        ("patch", "", {"rules": {"banned": ["smash"]}}, Lane.CHANGES),
        ("patch", "stages/2/", {"budget": 12}, Lane.CHANGES),
        ("patch", "stages/3/", {"opens_at": "2099-01-01 19:00"}, Lane.CHANGES),
        ("post", "stages/", {}, Lane.CHANGES),
        ("post", "copy/", {"slug": "next"}, Lane.CHANGES),
        ("post", "masks/", {"text": "A", **WHY}, Lane.CHANGES),
        ("delete", "stages/2/", None, Lane.CHANGES),
        ("post", "stages/1/void/", WHY, Lane.CHANGES),
    ]
    short = [
        ("get", "stages/1/standings/", None, None),
        ("post", "entries/", {"sheet": sheet("Date")}, None),
        ("patch", "stages/2/", {"deadline": "2099-01-01 19:00"}, None),
    ]

    def lanes_of(person, method, path, body, status=None):
        lanes.clear()
        with undone():
            reply = getattr(person.client, method)(f"/api/v1/{season.path}{path}", body, **encoding_of(body))
        assert reply.status_code in ([status] if status else range(200, 300)), path
        return set(lanes)

    assert not any(lanes_of(organiser, *request[:3]) for request in long)
    monkeypatch.setattr(leagues, "_FEW_ROWS", 0)
    for *request, lane in [*long, *short]:
        assert lanes_of(organiser, *request) == {lane} - {None}, request
    assert lanes_of(organiser, "post", "stages/2/lock/", None) == {Lane.WAITS, Lane.CHANGES}
    assert not any(lanes_of(rival, *request, 403) for *request, lane in long if lane is Lane.CHANGES)


def test_long_forms_ask_for_their_turn_before_any_transaction(superuser, owner, monkeypatch):
    """Inside one, the server does not let a request wait."""
    season = Season(superuser, stages=2)
    guest, _other = season.enter_guests(*ladder("AB"))
    season.enter(owner, sheet("C"))
    season.play()
    for limit in (
        "seasons.selectors.leagues._FEW_ROWS",
        "seasons.services.people._FEW_ENTRIES",
        "admin._FEW_SELECTED",
    ):
        monkeypatch.setattr(f"leagues.{limit}", 0)
    browser, console = Client(), "/leagues/cup/console/"
    browser.force_login(superuser.player)
    everything = {"select_across": "1", "_selected_action": "1"}
    forms = [
        (f"{console}settings/", {"rules": "banned: [smash]"}),
        (f"{console}stages/2/", {"budget": 12}),
        (f"{console}stages/2/lock/", {}),
        (f"{console}stages/2/remove/", {}),
        (f"{console}stages/new/", {}),
        (f"{console}stages/1/void/", {}),
        (f"{console}copy/", {"slug": "next"}),
        (f"{console}masks/", {"text": "A"}),
        (f"{console}bars/", {"player": "owner"}),
        (f"{console}entries/{guest['id']}/name/", {"guest": "Aoi"}),
        ("/moderation/players/owner/", {"act": "suspend", "hide": "on"}),
        ("/admin/seasons/league/", {"action": "make_private", **everything}),
        ("/admin/seasons/stage/", {"action": "retry", **everything}),
    ]

    def waits(path, typed):
        drawn = map(_values, soup(browser.get(path)).select("main form[method=post]"))
        fields, asked = max(drawn, key=len, default={}) | WHY | typed, []
        token = turns.set(lambda lane: asked.append((lane, len(connection.atomic_blocks))))
        try:
            assert browser.post(path, fields).status_code == 302, path
        finally:
            turns.reset(token)
        return (Lane.CHANGES, len(connection.atomic_blocks)) in asked

    for path, typed in forms:
        with undone():
            assert waits(path, typed), path
    assert waits("/moderation/players/owner/", {"act": "suspend", "hide": "on"})
    assert waits("/moderation/players/owner/", {"act": "reinstate"})


def test_a_turn_that_does_not_come_says_when_to_ask_again(organiser, monkeypatch, caplog):
    def refuse(_lane):
        raise Busy("server_busy", "Try again.")

    Season(organiser)
    monkeypatch.setattr(leagues, "_FEW_RECORDS", 0)
    monkeypatch.setattr(leagues, "wait_for_turn", refuse)
    reply = organiser.client.get("/api/v1/leagues/cup/bundle/")
    assert (reply.status_code, reply.json()["code"], reply["Retry-After"]) == (503, "server_busy", "30")


def test_a_crosstable_read_in_runs_keeps_scores_of_any_size(organiser, monkeypatch):
    monkeypatch.setattr("leagues.exports.matches._ROWS_AT_ONCE", 1)
    season = Season(organiser, rules={"budget": 60})
    season.play(*(sheet(name, hp=hp) for name, hp in zip("ABCD", (5, 250, 10, 15), strict=True)))
    rows = organiser.get(f"{season.path}stages/1/exports/crosstable.json")["rows"]
    cells = {
        (row["name"], other["name"]): [cell["for"], cell["against"]]
        for row in rows
        for other, cell in zip(rows, row["cells"], strict=True)
        if cell
    }
    matches = organiser.get(f"{season.path}stages/1/exports/matches.json")["rows"]
    played = {(m[x], m[y]): [m[f"score_{x}"], m[f"score_{y}"]] for m in matches for x, y in ("ab", "ba")}
    assert cells == played
    assert max(map(max, cells.values())) > 127 > max(matches[0]["score_a"], matches[0]["score_b"])


def test_a_request_that_waited_is_not_answered_under_rights_that_have_since_changed(
    organiser, stranger, monkeypatch, caplog
):
    season = Season(organiser).play(*ladder("ABC"))
    monkeypatch.setattr(leagues, "_FEW_ROWS", 0)
    monkeypatch.setattr(
        leagues, "wait_for_turn", lambda _lane: organiser.patch(season.path, {"visibility": "private"})
    )
    assert stranger.get(f"{season.path}bundle/", 503)["code"] == "server_busy"
    stranger.get(f"{season.path}bundle/", 404)


def test_a_mask_shows_in_results_that_are_kept(organiser, stranger, monkeypatch):
    monkeypatch.setattr("leagues.matches.selectors.results._WORTH_KEEPING", 1)
    season = Season(organiser).play(*map(sheet, ("Ash", "Birch", "Cedar")))
    paths = [f"/leagues/cup/stages/1/{page}/" for page in ("crosstable", "rounds")]
    assert all("Birch" in stranger.client.get(path).text for path in paths)
    organiser.post(f"{season.path}masks/", {"text": "Birch", **WHY})
    assert not any("Birch" in stranger.client.get(path).text for path in paths)


def test_a_league_is_found_without_its_stages_byes_or_statistics(organiser):
    Season(organiser).play(*ladder("ABC"))
    [stage] = leagues.get_league(organiser.actor, "cup").recent_stages
    assert (stage.is_rated, stage.get_deferred_fields()) == (False, {"passes", "statistics"})
