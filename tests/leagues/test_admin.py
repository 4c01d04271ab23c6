import html
import re

import pytest
from django.contrib import admin

from leagues.matches.models import Match
from leagues.seasons.models import League, Stage
from tests.cast import Season, sheet, workers_running
from tests.leagues.web.reading import soup, texts

LISTS = {model: f"/admin/{model._meta.app_label}/{model._meta.model_name}/" for model in admin.site._registry}


@pytest.fixture
def browser(superuser, client):
    client.force_login(superuser.player)
    return client


@pytest.fixture
def season(organiser, browser):
    """Locked from the admin."""
    season = Season(organiser)
    season.enter_guests(sheet("<b>Ash</b>"), sheet("Birch", "smash"))
    with workers_running():
        browser.post("/admin/seasons/stage/", {"action": "lock", "_selected_action": Stage.objects.get().pk})
    return season


def test_locking_again_says_that_nothing_happened(season, browser):
    chosen = {"action": "lock", "_selected_action": Stage.objects.get().pk}
    assert "was locked already" in browser.post("/admin/seasons/stage/", chosen, follow=True).text


def test_an_admins_actions_go_through_the_services(season, browser, superuser):
    browser.post(
        "/admin/seasons/league/", {"action": "make_private", "_selected_action": League.objects.get().pk}
    )
    account = str(superuser.player.opaque_id)
    assert [r["action"] for r in season.trail() if r["actor"] == account] == [
        "stage.locked",
        "league.changed",
    ]
    assert season.stage()["state"] == "finished"


def test_each_admin_page_opens_and_none_adds_or_deletes(season, browser):
    season.rule("overrule", between=["<b>Ash</b>", "Birch"], winner=None)
    season.organiser.post(f"{season.path}stages/1/reverifications/", {})
    for model, path in LISTS.items():
        row = f"{path}{model.objects.first().pk}/"
        for page in (path, f"{path}?q=ash", f"{row}change/"):
            reply = browser.get(page)
            assert (reply.status_code, "<b>Ash" in reply.text) == (200, False), page
        assert browser.get(f"{path}add/").status_code == browser.post(f"{row}delete/").status_code == 403, (
            path
        )


def test_a_match_shows_its_log(season, browser):
    match = Match.objects.get()
    last_event = season.organiser.get(f"matches/{match.pk}/log/")["events"][-1]
    page = browser.get(f"/admin/matches/match/{match.pk}/change/").content.decode()
    assert f"<div>{last_event['turn']}. " in page
    assert ">None<" not in page


def test_an_admin_can_make_another_but_not_take_the_account(browser, owner):
    season = Season(owner)
    before = owner.player.password
    browser.post(
        f"/admin/players/player/{owner.player.pk}/change/",
        {"password": "x", "email": "x@example.org", "is_superuser": "on"},
    )
    owner.player.refresh_from_db()
    assert (owner.player.is_superuser, owner.player.password, owner.player.email) == (True, before, "")
    last = browser.get(f"/api/v1/{season.path}audit/").json()["results"][-1]
    assert (last["action"], last["details"]["changes"]) == (
        "account.changed",
        {"is_superuser": {"old": False, "new": True}},
    )


def test_one_tick_makes_an_admin_who_can_open_the_admin(browser, owner):
    browser.post(
        f"/admin/players/player/{owner.player.pk}/change/", {"is_active": "on", "is_superuser": "on"}
    )
    browser.force_login(owner.player)
    assert browser.get("/admin/seasons/league/").status_code == 200


def test_each_filter_that_a_list_offers_works(season, browser):
    Season(season.organiser, "other")
    for path in LISTS.values():
        links = set(re.findall(r'href="(\?\w+=[^"]*)"', browser.get(path).text))
        assert {browser.get(path + html.unescape(link)).status_code for link in links} == {200}, path


def test_in_japanese_no_heading_label_or_note_is_english(season, browser):
    season.rule("overrule", between=["<b>Ash</b>", "Birch"], winner=None)
    season.organiser.post(f"{season.path}stages/1/reverifications/", {})
    rows = (f"{path}{model.objects.first().pk}/change/" for model, path in LISTS.items())
    words = (
        "#site-name, caption, thead th, .app-list th, [class^=model-] th, label, .help, h1, summary, option"
    )
    english = set()
    for path in ("/admin/", *LISTS.values(), *rows):
        page = soup(browser.get(path, headers={"Accept-Language": "ja"}))
        for unseen in page.select(".form-row.hidden"):
            unseen.decompose()
        english |= {each for each in texts(page, words) if each.isascii() and re.search("[a-z]{2}", each)}
    assert english == set()


def test_in_japanese_a_rows_history_is_not_called_as_a_hills_is(season, browser):
    path = f"{LISTS[League]}{League.objects.get().pk}/change/"
    assert texts(soup(browser.get(path, headers={"Accept-Language": "ja"})), ".historylink") == ["履歴"]
