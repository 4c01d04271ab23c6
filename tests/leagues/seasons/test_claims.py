"""Guests' entries, claimed by link."""

import csv
import json
import re

import pytest
from django.test import Client

from leagues.errors import Forbidden, NotFound, NotSignedIn
from leagues.seasons.models import ClaimLink, Entry, League
from leagues.seasons.services import claims
from leagues.seasons.services.entries import change_profile, withdraw
from leagues.seasons.services.submitting import Guest, enter_guests, submit_sheet
from tests.cast import PASSWORD, Season, ladder, sheet
from tests.proving import verified

PAGE = "/leagues/cup/console/claim-links/"


def guest(season, sheet, player):
    body = {"sheet": sheet, "guest": player, "same_player": True}
    return season.organiser.post(f"{season.path}entries/", body)


def links(season, status=None, **body):
    return season.organiser.post(f"{season.path}claim-links/", body, status)


def code_for(season, entry, **body):
    return links(season, entry=entry["id"], **body)["links"][0]["code"]


def claim(person, code, status=None):
    return person.post("me/claims/", {"code": code}, status)


def browser(person):
    client = Client()
    client.force_login(person.player)
    return client


def assert_provable(season, *numbers):
    verified(season)
    for number in numbers:
        path = f"{season.path}stages/{number}/reverifications/"
        check = season.organiser.get(f"{path}{season.organiser.post(path)['id']}/")
        assert (check["state"], check["findings"]) == ("agrees", [])


@pytest.fixture
def season(organiser):
    season = Season(organiser, stages=2, visibility="private")
    season.ash = guest(season, sheet("Ash"), "Ann")
    season.code = code_for(season, season.ash)
    return season


def test_a_claim_hands_over_the_entry_and_shuts_the_organiser_out(season, organiser, owner):
    path = f"{season.path}entries/{season.ash['id']}/sheet/"
    owner.get(season.path, 404)
    assert claim(owner, season.code) == {"league": "cup", "entries": [season.ash["id"]]}
    assert owner.get(path, 403)["code"] == "sealed"
    season.submit(organiser, season.ash, sheet("Ash", hp=5), 403)
    season.submit(owner, season.ash, sheet("Ash", hp=10))
    assert organiser.get(path, 403)["code"] == "sealed"


def test_a_new_owner_reads_what_a_lock_revealed_but_no_comment_around_it(organiser, owner):
    season = Season(organiser, stages=2)
    ash = guest(season, json.dumps(sheet("Ash")) + " # zzplan", "Ann")
    claim(owner, code_for(season, ash))
    season.play(sheet("Birch"))
    shown = owner.get(f"{season.path}entries/{ash['id']}/sheet/")
    assert (shown["sheet"], shown["salt"]) == (ash["sheet"], ash["salt"])
    export = owner.get("me/export/")
    assert [each["sheet"] for each in export["entries"][0]["submissions"]] == [ash["sheet"]]
    audited = owner.all(f"{season.path}entries/{ash['id']}/submissions/")
    assert "zzplan" not in json.dumps([shown, export, audited])
    season.submit(owner, ash, shown["text"])


def test_a_new_owners_export_holds_only_the_receipt_of_a_sheet_that_is_sealed(season, owner):
    claim(owner, season.code)
    own = season.submit(owner, season.ash, sheet("Ash", hp=10))
    [entry] = owner.get("me/export/")["entries"]
    assert [each["receipt"] for each in entry["submissions"]] == [own["receipt"]]
    assert [each["receipt"] for each in entry["sealed_submissions"]] == [season.ash["receipt"]]


def test_a_new_owner_is_told_why_the_sheet_is_sealed_and_can_build_another(season, owner):
    claim(owner, season.code)
    client = browser(owner)
    assert "sealed from you too" in client.get(f"/my/leagues/cup/entries/{season.ash['id']}/").text
    assert client.get(f"/workshop/?league=cup&entry={season.ash['id']}").status_code == 200


def test_one_link_claims_all_of_a_guests_characters_and_works_once(season, owner, rival):
    birch, _cedar = guest(season, sheet("Birch"), "ＡＮＮ"), guest(season, sheet("Cedar"), "Bo")
    assert claim(owner, season.code)["entries"] == [season.ash["id"], birch["id"]]
    assert claim(rival, season.code, 404)["code"] == "no_such_claim"


def test_guests_with_no_name_get_a_link_each_and_a_link_that_exists_is_kept(season, owner):
    nameless = [Guest(sheet("Birch")), Guest(sheet("Cedar"))]
    enter_guests(league=League.objects.get(), actor=season.organiser.actor, guests=nameless)
    assert [link["characters"] for link in links(season)["links"]] == [["Birch"], ["Cedar"]]
    assert links(season, 409)["code"] == "no_link_to_make"
    claim(owner, season.code)


def test_a_renewed_or_revoked_link_stops_working(season, organiser, owner):
    renewed = code_for(season, season.ash, renew=True)
    claim(owner, season.code, 404)
    assert organiser.all(f"{season.path}claim-links/") == [{"entry": season.ash["id"], "player": "Ann"}]
    organiser.delete(f"{season.path}claim-links/?entry={season.ash['id']}")
    claim(owner, renewed, 404)


def test_no_code_is_stored_or_put_in_the_trail(season, owner):
    stored = json.dumps(list(ClaimLink.objects.values()))
    claim(owner, season.code)
    assert season.code not in stored + json.dumps(season.trail())
    assert [record["action"] for record in season.trail()[-2:]] == ["entry.links_made", "entry.claimed"]


def test_a_claim_past_the_limit_is_refused_and_the_link_stays_good(season, organiser, owner):
    organiser.post(f"{season.path}invitations/", {"username": "owner"})
    own = season.enter(owner, sheet("Birch"))
    assert claim(owner, season.code, 409)["code"] == "already_entered"
    owner.delete(f"{season.path}entries/{own['id']}/")
    claim(owner, season.code)


def test_staff_who_claim_are_marked(season, organiser):
    claim(organiser, season.code)
    [entry] = organiser.all(f"{season.path}entries/")
    assert (entry["guest"], entry["staff"], entry["player"]) == (False, True, "organiser")


def test_of_two_claims_at_once_the_first_to_take_the_lock_wins(season, owner, rival, monkeypatch):
    lock = claims.league_lock

    def overtaken(league_id):
        monkeypatch.setattr(claims, "league_lock", lock)
        claims.claim(code=season.code, actor=rival.actor)
        return lock(league_id)

    monkeypatch.setattr(claims, "league_lock", overtaken)
    with pytest.raises(NotFound):
        claims.claim(code=season.code, actor=owner.actor)


@pytest.mark.parametrize(
    ("service", "more"),
    [(submit_sheet, {"sheet": sheet("Ash", hp=5)}), (withdraw, {}), (change_profile, {"story": "Once"})],
)
def test_an_organisers_change_that_a_claim_overtakes_is_refused(season, organiser, owner, service, more):
    stale = Entry.objects.get()
    claim(owner, season.code)
    with pytest.raises(Forbidden):
        service(entry=stale, actor=organiser.actor, **more)


def test_an_account_deleted_meanwhile_claims_nothing(season, owner):
    owner.post("me/delete/", {"password": PASSWORD})
    with pytest.raises(NotSignedIn):
        claims.claim(code=season.code, actor=owner.actor)


def test_deleting_an_account_leaves_no_guests_name_and_the_league_provable(season, owner):
    season.play(sheet("Birch", hp=5))
    claim(owner, season.code)
    owner.post("me/delete/", {"password": PASSWORD})
    entry = Entry.objects.get(name="Ash")
    assert (entry.guest, entry.is_guest, entry.is_active) == ("", False, False)
    assert_provable(season, 1)


@pytest.mark.parametrize("claimed_after", [0, 1, 2])
def test_a_claim_joins_entries_only_in_stages_that_lock_later_even_in_a_replay(
    organiser, owner, claimed_after
):
    season = Season(organiser, stages=[{}, {"take": 5}], entries_per_player=4, rules={"budget": 12})
    ash, birch, cedar, damson, elm, fir = ladder(["Ash", "Birch", "Cedar", "Damson", "Elm", "Fir"])
    season.enter(owner, ash)
    code = code_for(season, guest(season, birch, "Ann"))
    guest(season, cedar, "Ann")
    season.enter_guests(damson, elm, fir)
    for locked in range(3):
        if locked == claimed_after:
            claim(owner, code)
        if locked < 2:
            season.play()
    assert_provable(season, 1, 2)
    season.rule("disqualify", entry="Damson", penalty="forfeit", replay_later=True)
    assert "Fir" in season.lineup(2)
    for number in (1, 2):
        void = organiser.all(f"{season.path}stages/{number}/matches/?ruling=same_owner")
        assert len(void) == (3 if number > claimed_after else 1)
    assert_provable(season, 1, 2)


def test_a_stranger_opens_a_link_signs_up_comes_back_and_confirms(season):
    client, link = Client(), f"/claim/?code={season.code}"
    assert "Sign up to claim" in client.post(link).text
    sign_up = re.search(r'href="(/sign-up/[^"]+)"', client.get(link).text)[1]
    assert client.post(sign_up, {"username": "ann", "password": PASSWORD}).url == link
    assert "Claim as ann" in client.get(link).text
    assert Entry.objects.get().is_guest
    assert "You now own Ash." in client.post(link, follow=True).text
    assert "wrong, used or revoked" in client.get(link).text


def test_the_console_gives_a_mailing_list_in_which_names_stay_text(season, organiser, owner):
    guest(season, sheet("Birch"), "=1+1")
    response = browser(organiser).post(PAGE, {"action": "make"})
    heading, [player, character, link] = csv.reader(response.content.decode("utf-8-sig").splitlines())
    assert (heading, player, character) == (["Player", "Character", "Link"], "'=1+1", "Birch")
    assert "no-store" in response["Cache-Control"]
    assert browser(owner).post(link).status_code == 302


def test_the_console_shows_one_link_once(season, organiser, owner):
    client = browser(organiser)
    [code] = re.findall(r"ffc_[\w-]+", client.post(PAGE, {"action": "renew", "entry": season.ash["id"]}).text)
    assert code not in client.get(PAGE).text
    client.post(PAGE, {"action": "revoke"})
    claim(owner, code, 404)
