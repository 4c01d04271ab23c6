"""Export and deletion."""

import json
import re

import pytest
from django.db import connection

from engine import digests
from engine.proof.verifying import verify
from leagues.accounts.administering import change_account
from leagues.characters.services import save_character
from leagues.errors import Conflict, NotSignedIn
from leagues.players.models import Player
from leagues.seasons.models import Place
from leagues.webhooks.models import Webhook
from tests.cast import PASSWORD, Person, Season, sheet

NAME, EMAIL, TOKEN_NAME = "zzleaver", "zzmail@example.org", "zztoken"


def marked(name, label, skill="attack", **more):
    return sheet(name, skills=[{"skill": skill, "label": label}], lines=[[label]], **more)


def delete(person, status=204):
    return person.post("me/delete/", {"password": PASSWORD}, status)


def marks_in(thing):
    return set(re.findall(r"zz[a-z]+", str(thing)))


def whole_database():
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            yield from cursor.fetchall()


@pytest.fixture
def leaver(db):
    leaver = Person(NAME)
    leaver.put("me/email/", {"email": EMAIL, "password": PASSWORD})
    leaver.player.tokens.update(name=TOKEN_NAME)
    leaver.post("me/characters/", {"sheet": marked("Kept", "zzlibrary")})
    return leaver


@pytest.fixture
def season(organiser, leaver, rival):
    """The leaver has played, sat out, ruled, entered a guest and sealed a sheet for the second stage."""
    season = Season(organiser, stages=2, between_stages="rebuild", entries_per_player=2)
    season.appoint(NAME, "organiser")
    organiser.post(f"{season.path}invitations/", {"username": NAME})
    season.entry = season.enter(leaver, marked("Ash", "zzreplaced"))
    season.submit(leaver, season.entry, f"{marked('Ash', 'zzplayed', hp=25)} # zzcomment")
    season.enter(leaver, marked("Absent", "zzbanned", "smash"))
    rivals = season.enter(rival, sheet("Birch"))
    season.enter_guests(sheet("Cedar", hp=5))
    organiser.patch(season.path, {"rules": {"banned": ["smash"]}})
    season.lock(confirm=True)
    leaver.post(
        f"{season.path}stages/1/rulings/",
        {"kind": "disqualify", "entry": "Cedar", "penalty": "forfeit", "reason": "Late."},
    )
    season.submit(leaver, season.entry, marked("Ash", "zznext"))
    season.submit(rival, rivals, marked("Birch", "zzrivals"))
    leaver.post(f"{season.path}entries/", {"sheet": marked("Guest", "zzguests"), "guest": "A friend"})
    return season


def test_an_export_has_the_players_own_sheets_and_nobody_elses(season, leaver, stranger):
    export = leaver.get("me/export/")
    sheets = {"zzlibrary", "zzreplaced", "zzplayed", "zzcomment", "zzbanned", "zznext"}
    assert marks_in(export) == {NAME, "zzmail", TOKEN_NAME, *sheets}
    assert [[place["rank"] for place in entry["played"]] for entry in export["entries"]] == [[1], []]
    assert export["roles"] == [{"league": "cup", "role": "organiser"}]
    assert [len(export[key]) for key in ("sent_for_guests", "invitations", "rulings")] == [1, 1, 1]
    assert "ruling.made" in [action["action"] for action in export["actions"]]
    leaver.player.refresh_from_db()
    assert leaver.player.password not in str(export)
    assert leaver.player.tokens.get().digest not in str(export)
    stranger.get("me/export/", 401)


def test_nothing_of_a_deleted_player_is_left_but_what_was_revealed(season, leaver, superuser):
    superuser.client.force_login(superuser.player)
    page = f"/admin/players/player/{leaver.player.pk}/change/"
    assert superuser.client.post(page, {"match_quota": 5, "is_active": "on"}, "multipart").status_code == 302
    leaver.client.force_login(leaver.player)
    assert marks_in(list(whole_database())) >= {NAME, "zzmail", TOKEN_NAME, "zznext", "zzcomment"}
    delete(leaver)
    words = {NAME, "zzmail", TOKEN_NAME, "zzlibrary", "zzreplaced", "zzcomment", "zzbanned", "zznext"}
    left = marks_in(list(whole_database()))
    assert left >= {"zzplayed", "zzrivals", "zzguests"}
    assert not left & words
    leaver.get("me/", 401)
    leaver.client.credentials()
    leaver.get("me/", 401)
    assert superuser.client.post(page, {"is_active": "on"}, "multipart").status_code == 403
    for shown in ("players/player", "matches/ruling"):
        assert "(deleted account)" in superuser.client.get(f"/admin/{shown}/").text


def test_results_and_proofs_stay_under_the_characters_name(season, leaver, organiser):
    ranks, lineup, trail = season.ranks(), season.lineup(), season.trail()
    delete(leaver)
    lineup["Ash"]["withdrawn"] = True
    assert (season.ranks(), season.lineup(), season.trail()[: len(trail)]) == (ranks, lineup, trail)
    assert {row["name"]: row["player"] for row in season.rows("standings")}["Ash"] == ""
    assert [ruling["made_by"] for ruling in season.rows("rulings")] == [""]
    assert [post["username"] for post in organiser.all(f"{season.path}staff/")] == ["organiser"]
    assert [record["action"] for record in season.trail()[len(trail) :]] == [
        *("entry.withdrawn", "entry.withdrawn", "staff.changed", "invitation.revoked", "account.deleted")
    ]
    played = Place.objects.get(name="Ash").submission
    proved = digests.receipt(
        league="cup", stage=1, entry=played.entry_id, salt=played.salt, sheet=played.sheet
    )
    assert proved == lineup["Ash"]["receipt"]


def test_the_league_plays_on_takes_rulings_on_an_old_stage_and_still_verifies(season, leaver):
    delete(leaver)
    season.lock(2)
    assert set(season.lineup(2)) == {"Birch", "Guest"}
    season.rule("undo", undoes=1, replay_later=True)
    assert set(season.lineup(2)) == {"Birch", "Cedar", "Guest"}
    season.rule("disqualify", entry="Ash", penalty="strike", replay_later=True)
    assert season.ranks()[0] == (1, "Birch")
    bundle = json.loads(b"".join(season.organiser.client.get(f"/api/v1/{season.path}bundle/")))
    assert verify(bundle).matches >= 6


def test_nobody_inherits_the_entries_not_even_with_the_same_username(season, leaver, organiser, superuser):
    delete(leaver)
    path = f"{season.path}entries/{season.entry['id']}/"
    for person in (organiser, superuser, heir := Person(NAME)):
        assert person.get(path)["guest"] is False
        person.get(f"{path}sheet/", 403)
        person.delete(path, 403)
        season.submit(person, season.entry, sheet("Ash"), 403)
    assert heir.get("me/export/")["entries"] == []
    delete(heir)
    assert Player.objects.exclude(deleted_at=None).count() == 2


def test_deletion_needs_the_password(leaver):
    assert leaver.post("me/delete/", {"password": "not the one"}, 403)["code"] == "wrong_password"
    assert leaver.get("me/")["username"] == NAME


def test_the_last_organiser_first_hands_over_cancels_or_finishes(leaver, rival):
    handed, cancelled, finished = (Season(leaver, slug) for slug in ("handed", "cancelled", "finished"))
    for season in (handed, finished):
        leaver.post(f"{season.path}webhooks/", {"url": f"https://hooks.test/zz{season.slug}"})
    problem = delete(leaver, 409)
    assert problem["code"] == "last_organiser"
    assert "handed, cancelled, finished" in problem["detail"]
    handed.appoint("rival", "organiser")
    leaver.post(f"{cancelled.path}cancel/", {"reason": "No time."})
    finished.play(sheet("Ash"), sheet("Birch"))
    delete(leaver)
    for season in (handed, cancelled, finished):
        assert rival.all(f"{season.path}audit/")[-1]["action"] == "account.deleted"
    assert [webhook.url for webhook in Webhook.objects.all()] == ["https://hooks.test/zzhanded"]


def test_the_last_admin_stays(superuser):
    assert delete(superuser, 409)["code"] == "last_admin"
    Person("second", superuser=True)
    delete(superuser)
    assert Player.objects.filter(is_superuser=True).count() == 1


def test_a_request_under_way_adds_nothing_to_a_deleted_account(leaver, superuser):
    delete(leaver)
    with pytest.raises(NotSignedIn):
        save_character(actor=leaver.actor, sheet=sheet("Ash"))
    with pytest.raises(Conflict):
        change_account(player=leaver.player, actor=superuser.actor, is_active=True)
