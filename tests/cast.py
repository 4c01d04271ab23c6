"""The people and sheets that the service's tests share."""

import json
from io import BytesIO

from allauth.account.models import EmailAddress
from django.test import TestCase
from PIL import Image
from rest_framework.test import APIClient

from engine import games
from engine.mech.samples import SAMPLES
from engine.mech.sheet import write_sheet
from flipflop.sweep import SEASONS
from leagues.accounts.models import LinkMail
from leagues.players.actors import Actor
from leagues.players.admission import NEW_FOR
from leagues.players.selectors import get_player
from leagues.players.services import sign_up
from leagues.players.tokens import sign_in, store_token
from leagues.seasons.models import Offer
from leagues.seasons.services.people import answer_offer

PASSWORD = "a long test phrase"


def sheet(name, skill="attack", *, level=1, hp=20, **more):
    """One skill on one line."""
    return {"name": name, "hp": hp, "skills": [{"skill": skill, "level": level}], "lines": [[skill]], **more}


def ladder(names):
    """Sheets of which each beats all those after it, by outlasting them. Needs a budget of len(names) + 2."""
    return [sheet(name, hp=5 * (len(names) - index)) for index, name in enumerate(names)]


def squads(count):
    return [write_sheet(squad) for squad in SAMPLES[:count]]


def picture(size=(8, 8), format="PNG", **options):
    file = BytesIO()
    Image.new("RGB", size, "teal").save(file, format, **options)
    return file.getvalue()


def encoding_of(body):
    """The test client's options for a body: bytes are a file, and anything else is JSON."""
    return {"content_type": "application/octet-stream"} if isinstance(body, bytes) else {}


def workers_running():
    """Tests run in a transaction that never commits, so this stands in for the commit that sends tasks."""
    return TestCase.captureOnCommitCallbacks(execute=True)


def sweep_seasons():
    """Unlike the sweep itself, it lets a fault through."""
    for step in SEASONS:
        step()


class Person:
    """An API client. Paths are under /api/v1/, and each call checks its status and returns the body."""

    def __init__(self, username=None, *, superuser=False):
        self.client, self.player = APIClient(), None
        if username:
            self.player = sign_up(username=username, password=PASSWORD)
            self.player.is_staff = self.player.is_superuser = superuser
            self.player.date_joined -= NEW_FOR  # Its leagues are listed at once.
            self.player.save()
            _token, self.token = store_token(sign_in(username=username, password=PASSWORD), name="laptop")
            self.client.credentials(HTTP_AUTHORIZATION=f"Token {self.token}")
        self.actor = Actor(self.player)

    def confirm(self, email):
        """Give the account an address, as if its owner had opened the link."""
        self.put("me/email/", {"email": email, "password": PASSWORD})
        EmailAddress.objects.filter(user=self.player).update(verified=True)
        LinkMail.objects.filter(confirms__user=self.player).delete()

    def call(self, method, path, body=None, status=None):
        with workers_running():
            response = getattr(self.client, method)(f"/api/v1/{path}", body, **encoding_of(body))
        expected = [status] if status else range(200, 300)
        content = response.getvalue()  # The reply may be streamed.
        assert response.status_code in expected, (response.status_code, content.decode())
        return json.loads(content) if content else None

    def get(self, path, status=None):
        return self.call("get", path, None, status)

    def post(self, path, body=None, status=None):
        return self.call("post", path, body, status)

    def put(self, path, body, status=None):
        return self.call("put", path, body, status)

    def patch(self, path, body, status=None):
        return self.call("patch", path, body, status)

    def delete(self, path, status=None):
        return self.call("delete", path, None, status)

    def all(self, path):
        """Every row of a paged list."""
        page = self.get(path)
        rest = self.all(page["next"].split("/api/v1/")[1]) if page["next"] else []
        return page["results"] + rest


class Season:
    """One league, driven through the API."""

    def __init__(self, organiser, slug="cup", stages=1, **settings):
        self.organiser, self.slug, self.path = organiser, slug, f"leagues/{slug}/"
        stages = [{} for _ in range(stages)] if isinstance(stages, int) else stages
        self.created = organiser.post(
            "leagues/", {"slug": slug, "name": slug.title(), "stages": stages, **settings}
        )

    @classmethod
    def of(cls, organiser, slug):
        """One that exists."""
        season = cls.__new__(cls)
        season.organiser, season.slug, season.path = organiser, slug, f"leagues/{slug}/"
        return season

    def appoint(self, username, role):
        """Offer the role, and accept it as its player."""
        if not self.organiser.post(f"{self.path}staff/", {"username": username, "role": role})["accepted"]:
            offer = Offer.objects.get(league__slug=self.slug, player=get_player(username))
            answer_offer(offer_id=offer.pk, actor=Actor(offer.player), accept=True)

    def enter(self, person, sheet, status=None):
        return person.post(f"{self.path}entries/", {"sheet": sheet}, status)

    def enter_guests(self, *sheets):
        return [self.organiser.post(f"{self.path}entries/", {"sheet": s, "guest": s["name"]}) for s in sheets]

    def submit(self, person, entry, sheet, status=None):
        return person.put(f"{self.path}entries/{entry['id']}/sheet/", {"sheet": sheet}, status)

    def lock(self, number=1, status=202, **body):
        return self.organiser.post(f"{self.path}stages/{number}/lock/", body or None, status)

    def stage(self, number=1):
        return self.organiser.get(f"{self.path}stages/{number}/")

    def rows(self, what, number=1):
        return self.organiser.all(f"{self.path}stages/{number}/{what}/")

    def lineup(self, number=1):
        return {place["name"]: place for place in self.rows("lineup", number)}

    def usage(self, entry):
        skills = self.organiser.get(f"{self.path}entries/{entry['id']}/usage/")["skills"]
        return {skill["label"]: skill for skill in skills}

    def play(self, *sheets):
        """Enter guests, if any, and lock the next matchday."""
        self.enter_guests(*sheets)
        stages = self.organiser.get(self.path)["stages"]
        stage = next(stage for stage in stages if stage["state"] == "open")
        self.lock(stage["number"], matchday=stage["matchday"]["number"], confirm=True)
        return self

    def void(self, number=1, status=200, **body):
        return self.organiser.post(
            f"{self.path}stages/{number}/void/", {"reason": "Too soon.", **body}, status
        )

    def listed(self, what, number=1):
        """Like `rows`, for a path with a query."""
        return self.organiser.all(f"{self.path}stages/{number}/{what}")

    def points(self, number=1):
        return [(row["name"], row["points"]) for row in self.rows("standings", number)]

    def rule(self, kind, number=1, status=201, query="", **keys):
        body = {"kind": kind, "reason": "For the test.", **keys}
        return self.organiser.post(f"{self.path}stages/{number}/rulings/{query}", body, status)

    def ranks(self, number=1):
        return [(row["rank"], row["name"]) for row in self.rows("standings", number)]

    def fixtures(self, number=1):
        """Each standing match's code, with its two names and then its winner's."""
        return {
            m["code"]: ("".join(sorted([m["a"], m["b"]])), m["winner"]) for m in self.rows("matches", number)
        }

    def trail(self):
        return self.organiser.all(f"{self.path}audit/")


def mech_season(organiser, stages=1, **settings):
    """With two games to a pairing, to be quick."""
    return Season(organiser, stages=stages, game="mech", rules={"games": 2}, **settings)


def faults(problem):
    return [(fault["code"], fault["location"]) for fault in problem["errors"]]


def offer(monkeypatch, *versions):
    """Make these the only rules versions of their game, which may be a new one."""
    name = versions[0].name
    keys = games._LISTINGS[name].sheet_keys if name in games.GAMES else ()
    monkeypatch.setitem(games._LISTINGS, name, games.Listing(keys, lambda: versions))
