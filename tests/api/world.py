"""A league in which every route has something to show, and a sound request for each."""

import re
from contextlib import contextmanager

from django.db import transaction

from engine.games import DEFAULT_GAME, get_game
from leagues.lab.services import start_gauntlet
from leagues.matches.models import RulingJob
from leagues.players.models import Player
from leagues.seasons.models import League, Stage
from tests.cast import PASSWORD, Person, Season, encoding_of, picture, sheet, workers_running

ROLES = ("stranger", "player", "owner", "auditor", "organiser", "admin")
LEAGUE = "/api/v1/leagues/{slug}/"
REASON = {"reason": "For the test."}
HOOK = {"url": "https://hooks.invalid/in"}
PREVIEW = {"asked": {"kind": "replay", "dry_run": True, **REASON}, "language": "en", "state": "cancelled"}


@contextmanager
def undone():
    """Nothing commits, so no task is sent either: no match is played, and no webhook or mail goes out."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class World:
    """Stage 1 is played, and stage 2 is open. The owner has an entry, a character and a token.

    Names and labels end in `suffix`.
    """

    def __init__(self, monkeypatch, suffix="", game="flipflop", **settings):
        # Only the sweep delivers webhooks, and none runs. If one did, it would find no address to call.
        monkeypatch.setattr("leagues.webhooks.transport.resolve", lambda *_: [])
        self.people = {
            role: Person(None if role == "stranger" else role, superuser=role == "admin") for role in ROLES
        }
        for role in ROLES[1:]:
            Player.objects.filter(username=role).update(email=f"{role}@example.org", email_is_trusted=True)
        organiser, owner = self.people["organiser"], self.people["owner"]
        self.season = season = Season(organiser, stages=2, game=game, entries_per_player=2, **settings)
        season.appoint("auditor", "auditor")
        invitation = organiser.post(f"{season.path}invitations/", {"username": "owner"})
        Person("barred")
        organiser.post(f"{season.path}bars/", {"username": "barred", "reason": f"Rude{suffix}"})
        label = f"attack{suffix}"
        ash = sheet(f"Ash{suffix}", skills=[{"skill": "attack", "label": label}], lines=[[label]])
        spare, rivals = sheet(f"Kept{suffix}"), [sheet(f"Birch{suffix}", hp=10), sheet("Cedar", hp=5)]
        if game != DEFAULT_GAME:
            played = get_game(game)
            samples = map(played.write_sheet, played.display.workshop.samples(played.read_rules({})))
            named = zip(samples, (ash, spare, *rivals), strict=False)
            ash, spare, *rivals = (sample | {"name": each["name"]} for sample, each in named)
        kept = owner.post("me/characters/", {"sheet": spare, "game": game, "story": f"Once{suffix}"})
        owner.put(f"me/characters/{kept['id']}/picture/", picture())
        entry = season.enter(owner, ash)
        owner.put(f"{season.path}entries/{entry['id']}/story/", {"story": f"Once{suffix}"})
        owner.put(f"{season.path}entries/{entry['id']}/picture/", picture())
        season.play(*rivals)
        season.submit(owner, entry, ash)
        self.code = organiser.post(f"{season.path}invitations/")["code"]
        self.guest = cedar = organiser.all(f"{season.path}entries/?name=Cedar")[0]["id"]
        self.claim = organiser.post(f"{season.path}claim-links/", {"entry": cedar})["links"][0]["code"]
        stage = Stage.objects.get(league__slug=season.slug, number=1)
        with workers_running():
            job_id = start_gauntlet(actor=owner.actor, sheet=ash, stage=stage).pk
        self.draft = Season(organiser, "draft", [{"deadline": "2099-01-01 19:00"}], **settings)
        self.hill = Season(organiser, "hill", [{"repeat": True}], game=game, **settings).play(*rivals)
        self.moderate(suffix, settings)
        self.ids = {
            "action_id": organiser.post(f"{self.hill.path}masks/", {"text": "Cedar", **REASON})["id"],
            "report_id": owner.post("moderation/reports/", self.report)["id"],
            "offer_id": owner.all("me/offers/")[0]["id"],
            "job_id": job_id,
            "slug": season.slug,
            "number": 1,
            "username": "auditor",
            "key": "guess",
            "provider_id": "oidc",
            "entry_id": entry["id"],
            "invitation_id": invitation["id"],
            "match_id": season.rows("matches")[0]["id"],
            "character_id": kept["id"],
            "token_id": owner.all("me/tokens/")[0]["id"],
            "reverification_id": organiser.post(f"{season.path}stages/1/reverifications/")["id"],
            "ruling_job_id": RulingJob.objects.create(stage=stage, asked_by=organiser.player, **PREVIEW).pk,
            "webhook_id": organiser.post(f"{season.path}webhooks/", HOOK)["id"],
        }

    def moderate(self, suffix, settings):
        """Something for each of an admin's actions to undo."""
        admin, organiser = self.people["admin"], self.people["organiser"]
        Person("suspended")
        admin.post("moderation/players/suspended/suspend/", REASON)
        Season(organiser, "spam", **settings)
        admin.post("moderation/leagues/spam/take-down/", {"reason": f"Spam{suffix}"})
        League.objects.filter(slug="draft").update(awaits_listing=True)
        organiser.post(f"{self.season.path}staff/", {"username": "owner", "role": "auditor"})
        self.report = {"league": self.season.slug, "entry": self.guest, "reason": f"Rude{suffix}"}

    def ids_for(self, method, route):
        about_the_open_stage = route.endswith(("/lock/", "/readiness/")) or method == "PATCH"
        about_the_open_stage |= method == "DELETE"
        ids = self.ids | ({"number": 2} if about_the_open_stage else {})
        ids |= {"entry_id": self.guest} if route.endswith("/rename-guest/") else {}
        if (method, route) == ("DELETE", LEAGUE) or route.endswith("/postpone/"):
            ids |= {"slug": ids["slug"].replace("cup", "draft")}  # One that has never locked.
        if "/hill/" in route or route.endswith("/{number}/bundle/"):
            ids |= {"slug": ids["slug"].replace("cup", "hill")}
        if "/masks/{action_id}/" in route:
            ids |= {"slug": ids["slug"].replace("cup", "hill")}
        if route.endswith("/moderation/leagues/{slug}/approve/"):
            ids |= {"slug": ids["slug"].replace("cup", "draft")}
        ids |= {"slug": ids["slug"].replace("cup", "spam")} if route.endswith("/restore/") else {}
        ids |= {"username": "suspended"} if route.endswith("/reinstate/") else {}
        ids |= {"username": "barred"} if "/bars/" in route else {}
        return {name: value for name, value in ids.items() if f"{{{name}}}" in route}

    def path(self, method, route):
        return route.format(**self.ids_for(method, route))

    def role_for(self, route):
        """Someone who may use it."""
        is_owners = re.search(r"/me/|/entries/{entry_id}/(sheet/|story/|picture/)?$", route)
        return "owner" if is_owners else "admin" if "/moderation/" in route else "organiser"

    def send(self, role, method, route, query="", body=None):
        """A sound request, unless it is given a query or a body."""
        body, call = body or self.body(method, route), getattr(self.people[role].client, method.lower())
        return call(self.path(method, route) + query, body, **encoding_of(body))

    def body(self, method, route):
        reason, password = REASON, {"password": PASSWORD}
        for_moderators = method == "POST" and re.search("/(moderation|masks)/", route)
        return {
            "POST moderation/leagues/{slug}/hand-on/": {"username": "player", **reason},
            "POST moderation/reports/": {"player": "auditor", **reason},
            "POST masks/": {"text": "Cedar", **reason},
            "POST players/": {"username": "newcomer", **password},
            "POST tokens/": {"username": "owner", **password},
            "POST password-resets/": {"email": "owner@example.org"},
            "POST password-resets/complete/": {"key": "guess", "new_password": "another long phrase"},
            "POST email-confirmations/": {"key": "guess"},
            "POST me/password/": {"new_password": "another long phrase", **password},
            "PUT me/email/": {"email": "", **password},
            "PUT me/notifications/": {"enabled": False},
            "PUT me/page/": {"hidden": False},
            "POST me/delete/": password,
            "POST me/characters/": {"sheet": sheet("Date")},
            "PUT me/characters/{character_id}/": {"sheet": sheet("Date")},
            "PUT me/characters/{character_id}/picture/": picture(),
            "POST me/invitations/": {"code": self.code},
            "POST me/lab/gauntlet/": {"sheet": sheet("Date")},
            "POST me/lab/counter/": {"sheets": [sheet("Date")], "matches": 10_000},
            "POST me/lab/balance/": {"rule_sets": [{}], "matches": 10_000},
            "POST me/claims/": {"code": self.claim},
            "POST leagues/": {"slug": "new", "name": "New", "stages": [{}]},
            "PATCH ": {"name": "Renamed"},
            "POST roster/": b'player,sheet\nAoi,"{name: Date, hp: 20, skills: [attack], lines: [[attack]]}"',
            "POST copy/": {"slug": "copy"},
            "POST cancel/": reason,
            "POST staff/": {"username": "player", "role": "auditor"},
            "POST bars/": {"username": "player", **reason},
            "POST entries/": {"sheet": sheet("Date")},
            "PUT entries/{entry_id}/sheet/": {"sheet": sheet("Ash")},
            "PUT entries/{entry_id}/story/": {"story": "Twice."},
            "PUT entries/{entry_id}/picture/": picture(),
            "POST entries/{entry_id}/remove-profile/": reason,
            "POST entries/{entry_id}/reject/": reason,
            "POST entries/{entry_id}/rename-guest/": {"guest": "Renamed"},
            "POST stages/{number}/void/": reason,
            "POST stages/{number}/postpone/": {"until": "2099-01-02 19:00"},
            "PATCH stages/{number}/": {"name": "Renamed"},
            "POST stages/{number}/rulings/": {
                "kind": "disqualify",
                "entry": "Cedar",
                "penalty": "forfeit",
                **reason,
            },
            "POST webhooks/": HOOK,
            "PATCH webhooks/{webhook_id}/": {"active": False},
        }.get(
            f"{method} {route.removeprefix(LEAGUE).removeprefix('/api/v1/')}",
            reason if for_moderators else None,
        )
