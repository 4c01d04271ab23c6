"""A form changes only what was edited in it, whatever another tab has changed since it was drawn."""

import pytest
from bs4 import BeautifulSoup
from django.contrib.admin.models import LogEntry

from leagues.characters.models import Character
from leagues.characters.profiles import ProfileChange
from leagues.characters.services import save_character
from leagues.notifications.models import Subscription
from leagues.players.models import Player
from leagues.seasons.models import Entry, League
from leagues.webhooks.models import Event, Webhook
from tests.cast import PASSWORD, Season, sheet
from tests.leagues.web.organiser.conftest import Clerk, _values

SAVE = "Save the settings"


def two_tabs(person, path):
    return Clerk(person).open(path), Clerk(person).open(path)


def save_in_admin(tab, **typed):
    fields = _values(BeautifulSoup(tab.reply.text, "html.parser").find(id="player_form")) | typed
    assert tab.client.post(tab.path, fields).status_code == 302


def test_a_quota_set_in_a_stale_admin_tab_lifts_no_ban_and_restores_no_rights(superuser, owner):
    Player.objects.filter(username="owner").update(is_superuser=True, is_staff=True)
    first, second = two_tabs(superuser, f"/admin/players/player/{owner.player.pk}/change/")
    save_in_admin(first, is_superuser=[])
    superuser.post("moderation/players/owner/suspend/", {"reason": "Spam."})
    save_in_admin(second, match_quota=5)
    player = Player.objects.get(username="owner")
    assert (player.is_active, player.is_superuser, player.is_staff) == (False, False, False)
    assert player.match_quota == 5
    assert LogEntry.objects.order_by("pk").last().get_change_message() == "Changed Match quota."


def test_an_admin_edits_their_own_quota_and_only_looks_at_a_deleted_account(superuser, owner):
    save_in_admin(
        Clerk(superuser).open(f"/admin/players/player/{superuser.player.pk}/change/"), match_quota=5
    )
    assert Player.objects.filter(match_quota=5, is_active=True, is_superuser=True, is_staff=True).exists()
    owner.post("me/delete/", {"password": PASSWORD})
    assert (
        'name="shown"'
        not in Clerk(superuser).open(f"/admin/players/player/{owner.player.pk}/change/").reply.text
    )


def test_the_admins_password_form_lifts_no_ban_made_while_it_hashes(superuser, monkeypatch):
    tab, set_password, new = Clerk(superuser), Player.set_password, "another long phrase"

    def banned_meanwhile(player, password):
        Player.objects.update(is_active=False, is_superuser=False)
        set_password(player, password)

    monkeypatch.setattr(Player, "set_password", banned_meanwhile)
    fields = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    tab.client.post("/admin/password_change/", fields)
    player = Player.objects.get()
    assert (player.check_password(new), player.is_active, player.is_superuser) == (True, False, False)


def test_house_rules_are_changed_number_by_number(organiser):
    Season(organiser, rules={"budget": 11, "banned": ["stun"]})
    first, second = two_tabs(organiser, "/leagues/cup/console/settings/")
    first.press(SAVE, rules="{budget: 12, banned: [stun], skills: {smash: {1: {charge: 3}}}}")
    second.press(SAVE, rules="{budget: 11, skills: {smash: {2: {charge: 4}}}}")
    smash = {"1": {"charge": 3}, "2": {"charge": 4}}
    assert League.objects.get().rules == {"budget": 12, "skills": {"smash": smash}}


def test_points_are_changed_one_by_one(organiser):
    season = Season(organiser)
    first, second = two_tabs(organiser, "/leagues/cup/console/stages/1/")
    first.press(SAVE, win=5)
    second.press(SAVE, draw=2)
    assert season.stage()["points"] == [5, 2, 0]
    second.console("stages/1/").press(SAVE, win="", draw="", loss="")
    assert "points" not in League.objects.get().stages.get().plan_settings


def test_a_webhooks_events_are_changed_one_by_one(organiser):
    hook = organiser.post(f"{Season(organiser).path}webhooks/", {"url": "https://hooks.invalid/in"})
    first, second = two_tabs(organiser, f"/leagues/cup/console/webhooks/{hook['id']}/")
    first.press("Save", events=Event.values[1:])
    second.press("Save", events=Event.values[:-1])
    assert Webhook.objects.get().events == Event.values[1:-1]


def test_taking_a_silent_webhook_over_brings_no_old_url_back(organiser, rival):
    season = Season(organiser)
    season.appoint("rival", "organiser")
    hook = organiser.post(f"{season.path}webhooks/", {"url": "https://hooks.invalid/old"})
    tab = Clerk(organiser).console(f"webhooks/{hook['id']}/")
    rival.patch(f"{season.path}webhooks/{hook['id']}/", {"url": "https://hooks.invalid/new"})
    organiser.delete(f"{season.path}staff/rival/")
    tab.press("Save", warning_minutes=5)
    stored = Webhook.objects.get()
    assert (stored.url, stored.set_by, stored.warning_minutes) == (
        "https://hooks.invalid/new",
        rival.player,
        5,
    )


def test_a_language_chosen_in_a_stale_tab_subscribes_nobody_again(owner, settings):
    settings.HAS_MAIL = True
    owner.put("me/email/", {"email": "owner@example.org", "password": PASSWORD})
    owner.put("me/notifications/", {"enabled": True})
    first, second = two_tabs(owner, "/my/account/")
    first.press("Save this choice", enabled=[])
    second.press("Save this choice", language="ja")
    assert not Subscription.objects.exists()


def test_an_address_that_was_not_edited_is_not_put_back(owner):
    owner.put("me/email/", {"email": "old@example.org", "password": PASSWORD})
    tab = Clerk(owner).open("/my/account/")
    owner.put("me/email/", {"email": "new@example.org", "password": PASSWORD})
    tab.press(tab.page.select_one("#email button").text, password=PASSWORD)
    assert Player.objects.get().email == "new@example.org"


@pytest.mark.parametrize("page", ["entry", "character", "workshop"])
def test_a_story_that_was_not_edited_is_not_put_back(organiser, owner, page):
    model, story = (Entry if page == "entry" else Character), "Once.\nTwice."
    Season(organiser).enter(owner, sheet("Ash"))
    owner.post("me/characters/", {"sheet": sheet("Ash")})
    model.objects.update(story=story)
    tab, pk = Clerk(owner), model.objects.get().pk
    if page == "workshop":
        sent = {"character": pk, "sheet": "name:Ash HP:25 1:[attack]"}
        tab._arrive(tab.client.post("/my/library/save/", sent, follow=True), "/my/library/save/")
    else:
        tab.open(f"/my/leagues/cup/entries/{pk}/profile/" if page == "entry" else f"/my/library/{pk}/")
    model.objects.update(story="Rewritten.")
    tab.press("Save", story=story.replace("\n", "\r\n"))
    assert (len(tab.reply.redirect_chain), model.objects.get().story) == (1, "Rewritten.")


def test_saving_a_sheet_keeps_house_rules_that_were_saved_meanwhile(owner, monkeypatch):
    pk, read = save_character(actor=owner.actor, sheet=sheet("Ash")).pk, ProfileChange.read

    def changed_meanwhile(*profile):
        Character.objects.update(rules={"budget": 20})
        return read(*profile)

    monkeypatch.setattr(ProfileChange, "read", changed_meanwhile)
    save_character(actor=owner.actor, character_id=pk, sheet=sheet("Birch"))
    assert Character.objects.values_list("name", "rules").get() == ("Birch", {"budget": 20})
