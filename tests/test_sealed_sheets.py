"""Every route, as everyone but the owner, with every id: no sealed sheet may show.

Routes come from the URL table itself, so a new one is covered the day that it is added.
"""

import json
import logging
import re

import pytest

from leagues.lab.services import start_gauntlet
from leagues.matches.models import Match
from leagues.seasons.models import DiceSecret, Stage, Submission
from tests.api.world import HOOK
from tests.cast import Person, Season, mech_season, sheet, squads, sweep_seasons, workers_running
from tests.walking import everything_shown_to

SEALED = "zzsealed"
REVEALED = "zzrevealed"
LESSER = ("stranger", "rival", "organiser", "auditor")


def marked(name, label, skill="attack", **more):
    return sheet(name, skills=[{"skill": skill, "label": label}], lines=[[label]], **more)


@pytest.fixture
def world(organiser, owner, rival, auditor):
    """Sheets sealed in each way: replaced, refused, sat out, withdrawn, not yet locked, and in a library."""
    season = Season(organiser, stages=2, between_stages="rebuild", entries_per_player=5)
    season.appoint("auditor", "auditor")
    owner.post("me/characters/", {"sheet": marked("Kept", f"{SEALED}-library")})
    entry = season.enter(owner, marked("Ash", f"{SEALED}-replaced"))
    season.submit(owner, entry, marked("Ash", REVEALED))
    season.submit(owner, entry, marked("Ash", f"{SEALED}-refused", hp=500), 400)
    season.enter(owner, marked("Absent", f"{SEALED}-banned", "smash"))
    gone = season.enter(owner, marked("Gone", f"{SEALED}-withdrawn"))
    owner.delete(f"{season.path}entries/{gone['id']}/")
    season.enter(rival, sheet("Birch"))
    organiser.patch(season.path, {"rules": {"banned": ["smash"]}})
    season.lock(confirm=True)
    season.submit(owner, entry, marked("Ash", f"{SEALED}-next"))
    season.enter(owner, marked("Late", f"{SEALED}-late"))
    sweep_seasons()
    rival.post("moderation/reports/", {"league": "cup", "entry": entry["id"], "reason": "Rude."})
    organiser.post(f"{season.path}masks/", {"text": "Birch", "reason": "Rude."})
    with workers_running():
        stage = Stage.objects.get(number=1)
        start_gauntlet(actor=owner.actor, sheet=marked("Tried", f"{SEALED}-lab"), stage=stage)
    organiser.post(f"{season.path}stages/1/reverifications/")
    organiser.post(f"{season.path}webhooks/", HOOK)  # Only the webhooks' own sweep would call it.
    return season


def secrets():
    sealed = Submission.objects.filter(text__contains=SEALED)
    assert len(sealed) == 5
    return [SEALED, *(submission.salt for submission in sealed)]


@pytest.mark.parametrize(
    "role", ["superuser", *(pytest.param(role, marks=pytest.mark.slow) for role in LESSER)]
)
def test_no_route_shows_a_sealed_sheet(request, world, owner, role, caplog):
    caplog.set_level(logging.DEBUG, "leagues")
    list(everything_shown_to(owner, ["get"], only_cached=True))  # Whatever that leaves in the cache.
    shown = dict(everything_shown_to(request.getfixturevalue(role)))
    hidden = secrets()
    assert [where for where, text in shown.items() if any(secret in text for secret in hidden)] == []
    assert SEALED not in caplog.text
    assert REVEALED in shown[f"get /api/v1/matches/{Match.objects.get().pk}/log/"]


@pytest.mark.parametrize("visibility", ["public", "private"])
def test_a_cache_that_the_owner_has_warmed_holds_nothing_of_theirs(world, owner, rival, kept, visibility):
    """Nor, whoever reads next, does any route that is cached. A private league leaves nothing there."""
    world.organiser.patch(world.path, {"visibility": visibility})
    kept.clear()
    own = dict(everything_shown_to(owner, ["get"], only_cached=True))
    assert REVEALED in own[f"get /api/v1/matches/{Match.objects.get().pk}/log/"]
    assert any(REVEALED in text for text in kept) == bool(kept) == (visibility == "public")
    cookies = [cookie.value for cookie in owner.client.cookies.values()]
    hidden = [*secrets(), owner.token, str(owner.player.opaque_id), *cookies]
    assert [text for text in kept if any(each in text for each in [*hidden, "csrf", "Set-Cookie"])] == []

    drawn = len(kept)
    for reader in (Person(), rival):
        shown = dict(everything_shown_to(reader, ["get"], only_cached=True))
        assert [where for where, text in shown.items() if any(secret in text for secret in hidden)] == []
        may_see = visibility == "public" or reader is rival
        assert any(REVEALED in text for text in shown.values()) == may_see
    assert len(kept) == drawn  # So they were answered from what the owner left.


@pytest.mark.slow
def test_no_route_shows_a_guests_sealed_sheet_to_whoever_claims_the_entry(organiser, rival, caplog):
    """The claimer is another organiser, who can make a link for any guest."""
    season = Season(organiser, stages=2, between_stages="rebuild")
    season.appoint("rival", "organiser")
    sheets = [marked("Ash", REVEALED), marked("Absent", f"{SEALED}-banned", "smash"), sheet("Birch")]
    ash, absent, _birch = season.enter_guests(*sheets)
    organiser.patch(season.path, {"rules": {"banned": ["smash"]}})
    season.lock(confirm=True)
    salts = [absent["salt"], season.submit(organiser, ash, marked("Ash", f"{SEALED}-next"))["salt"]]
    organiser.patch(season.path, {"entries_per_player": 2})
    for entry in (ash, absent):
        [link] = rival.post(f"{season.path}claim-links/", {"entry": entry["id"]})["links"]
        rival.post("me/claims/", {"code": link["code"]})
    shown = dict(everything_shown_to(rival))
    shown["workshop"] = rival.client.get(f"/workshop/?league=cup&entry={ash['id']}").text
    hidden = [SEALED, "which these rules ban", *salts]
    assert [where for where, text in shown.items() if any(secret in text for secret in hidden)] == []
    assert SEALED not in caplog.text
    assert REVEALED in shown["workshop"]


@pytest.mark.slow
def test_no_route_shows_the_dices_secret_before_its_lock(organiser, owner, superuser, caplog):
    """An admin sees all that an organiser does. Stage 2 has too few entries, so its lock is refused."""
    caplog.set_level(logging.DEBUG, "leagues")
    season = mech_season(organiser, [{}, {"groups": 2}]).play(*squads(2))
    organiser.post(f"{season.path}webhooks/", HOOK)
    revealed, hidden = DiceSecret.objects.order_by("stage").values_list("value", flat=True)
    shown = dict(everything_shown_to(superuser))
    assert [where for where, text in shown.items() if hidden in text] == []
    assert hidden not in caplog.text + json.dumps(season.trail())  # Webhooks and mail read the trail.
    assert revealed in shown["get /api/v1/leagues/cup/stages/1/"]


@pytest.mark.slow
def test_the_same_search_finds_the_owners_sheets_for_the_owner(world, owner):
    found = {
        label for _where, text in everything_shown_to(owner) for label in re.findall(rf"{SEALED}-(\w+)", text)
    }
    assert found >= {"library", "banned", "withdrawn", "next", "late", "lab"}


@pytest.mark.parametrize(
    "query",
    [
        "seasons/entry/?submissions__text__contains=",
        "seasons/entry/?absences__problems__icontains=",
        "seasons/entry/?q=",
        "seasons/stage/?submissions__text__contains=",
        "seasons/place/?submission__entry__submissions__text__contains=",
        "players/player/?characters__sheet__icontains=",
        "players/player/?submissions__text__contains=",
        "players/player/?password__gt=",
        "players/player/?password__lt=",
    ],
)
def test_the_admins_filters_cannot_test_a_guess(world, superuser, query, caplog):
    superuser.client.force_login(superuser.player)
    right, wrong = (superuser.client.get(f"/admin/{query}{guess}") for guess in (SEALED, "zzwrong"))
    assert right.status_code == wrong.status_code
    assert right.status_code == 400 or right.context["cl"].result_count == 0


def test_a_guests_sheet_is_open_only_to_the_organiser_who_sent_it(organiser, rival):
    season = Season(organiser)
    season.appoint("rival", "organiser")
    [entry] = season.enter_guests(sheet("Ash"))
    path = f"{season.path}entries/{entry['id']}/sheet/"
    assert organiser.get(path)["sheet"] == entry["sheet"]
    assert rival.get(path, 403)["code"] == "sealed"
    season.submit(rival, entry, sheet("Ash", "smash"))
    assert "replaced" in organiser.get(path, 403)["detail"]


@pytest.mark.parametrize("field", [1, 3])
def test_banning_a_skill_tells_an_organiser_nothing_of_who_has_it(organiser, field):
    seen = []
    season = Season(organiser, stages=[{"groups": 2}])
    for number in range(field):
        season.enter(Person(f"player{number}"), sheet(f"C{number}", "smash"))
    for banned in ("smash", "guard"):
        organiser.patch(season.path, {"rules": {"banned": [banned]}})
        seen.append(
            [
                season.lock(1, 409, confirm=True),
                season.rows("readiness"),
                organiser.all(f"{season.path}entries/"),
            ]
        )
    assert seen[0] == seen[1]
    assert [record["action"] for record in season.trail()].count("stage.lock_refused") == 2
