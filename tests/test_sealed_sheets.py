"""Every route, as everyone but the owner, with every id: no sealed sheet may show.

Routes come from the URL table itself, so a new one is covered the day that it is added.
"""

import itertools
import json
import logging
import re

import pytest
from django.apps import apps
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.db import transaction
from django.urls import get_resolver

from leagues.lab.services import start_gauntlet
from leagues.matches.models import Match
from leagues.seasons.models import DiceSecret, Stage, Submission
from tests.api.world import HOOK
from tests.cast import Person, Season, mech_season, sheet, squads, sweep_seasons, workers_running

SEALED = "zzsealed"
REVEALED = "zzrevealed"
LESSER = ("stranger", "rival", "organiser", "auditor")
METHODS = ("get", "post", "put", "patch", "delete", "options")


def marked(name, label, skill="attack", **more):
    return sheet(name, skills=[{"skill": skill, "label": label}], lines=[[label]], **more)


@pytest.fixture
def world(organiser, owner, rival, auditor):
    """Sheets sealed in each way: replaced, refused, sat out, withdrawn, not yet locked, and in a library."""
    season = Season(organiser, stages=2, between_stages="rebuild", entries_per_player=5)
    organiser.post(f"{season.path}staff/", {"username": "auditor", "role": "auditor"})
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


def ids_of(label):
    return list(apps.get_model(label).objects.values_list("pk", flat=True))


def paths():
    values = {
        "slug": ["cup"],
        "number": [1, 2],
        "username": ["owner"],
        "key": ["guess"],
        "entry_id": ids_of("seasons.Entry"),
        "character_id": ids_of("characters.Character"),
        "invitation_id": [1],
        "webhook_id": ids_of("webhooks.Webhook"),
        "reverification_id": ids_of("proof.Reverification"),
        "job_id": ids_of("lab.LabJob"),
        "token_id": ids_of("players.Token"),
        "match_id": ids_of("matches.Match"),
        "app_label": ["seasons", "characters"],
        "content_type_id": [1],
        "object_id": [1],
        "url": ["seasons/submission/", "characters/character/", "players/token/", "seasons/absence/"],
    }
    for view, pattern, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns):
        template = simplify_regex(pattern)
        model = re.match(r"/admin/(\w+)/(\w+)/<", template)
        here = values | ({"object_id": ids_of(".".join(model.groups()))} if model else {})
        names = re.findall(r"<(?:\w+:)?(\w+)>", template)
        if "/api/" in template:
            methods = [m for m in METHODS if hasattr(view.cls, m)]
        else:
            methods = [m.lower() for m in getattr(view, "limits", ["GET"])]
        for chosen in itertools.product(*(here[name] for name in names)):
            yield re.sub(r"<[^>]+>", "{}", template).format(*chosen), methods


def ask(person, method, path):
    send = getattr(person.client, method)
    if method == "get":
        return send(path)
    if path.startswith("/api/"):
        return send(path, {"sheet": sheet("Probe")})
    return send(path, {"sheet": json.dumps(sheet("Probe"))}, format="multipart")


def everything_shown_to(person):
    if person.player:
        person.client.force_login(person.player)
    for path, methods in paths():
        if "sign-out" in path or "logout" in path:
            continue
        for method in methods:
            with transaction.atomic():
                with workers_running():
                    response = ask(person, method, path)
                # Locking reveals sheets, as it should; so each request is undone before the next.
                transaction.set_rollback(True)
            yield f"{method} {path}", f"{response.headers} {response.getvalue().decode(errors='replace')}"


@pytest.mark.parametrize(
    "role", ["superuser", *(pytest.param(role, marks=pytest.mark.slow) for role in LESSER)]
)
def test_no_route_shows_a_sealed_sheet(request, world, role, caplog):
    caplog.set_level(logging.DEBUG, "leagues")
    shown = dict(everything_shown_to(request.getfixturevalue(role)))
    hidden = secrets()
    assert [where for where, text in shown.items() if any(secret in text for secret in hidden)] == []
    assert SEALED not in caplog.text
    assert REVEALED in shown[f"get /api/v1/matches/{Match.objects.get().pk}/log/"]


@pytest.mark.slow
def test_no_route_shows_a_guests_sealed_sheet_to_whoever_claims_the_entry(organiser, rival, caplog):
    """The claimer is another organiser, who can make a link for any guest."""
    season = Season(organiser, stages=2, between_stages="rebuild")
    organiser.post(f"{season.path}staff/", {"username": "rival", "role": "organiser"})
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
    organiser.post(f"{season.path}staff/", {"username": "rival", "role": "organiser"})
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
