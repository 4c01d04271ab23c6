"""A club's server in mid-season, with a little of everything that a release stores."""

import json

import httpx

from engine.mech import write_sheet
from engine.mech.samples import MODULE_SAMPLES
from tests.cast import Season, picture, sheet, squads
from tests.processes.harness import PASSWORD, ROOT, Client, free_port, wait_for

SETTINGS = {
    "SECRET_KEY": "known to all, since it is only for the releases' fixtures",
    "FLIPFLOP_SIGNING_KEY": "known to all, since it signs only the releases' fixtures",
    "FLIPFLOP_PRIVATE_WEBHOOKS": "true",
}
LEAGUES = ("winter", "scrapyard")
"""Those that every release has."""


class Club:
    """Each league's last stage is open, and holds a sealed sheet of the player's."""

    def __init__(self, address):
        self.address = address
        self.organiser, self.player = Client(address, "organiser"), Client(address, "player")
        self.auditor = Client(address, "auditor")
        self.receipts = {
            "winter": self._play_winter(),
            "scrapyard": self._play_scrapyard(),
            "summer": self._play_two_seasons(),
            "hill": self._play_a_hill(),
            "foundry": self._play_with_modules(),
        }
        self._use_the_rest()

    def paths(self):
        """What a later release must still answer alike, when the player asks."""
        yield from ("me/", "me/entries/", "me/characters/", "me/lab/jobs/", "signing-key/")
        yield from ("me/page/", "players/player/finishes/", "leagues/summer/series/", "leagues/hill/hill/")
        yield from (f"leagues/summer/stages/1/{part}/" for part in ("fixtures", "standings", "lineup"))
        for slug in self.receipts:
            league, entry = f"leagues/{slug}/", self.receipts[slug]["id"]
            yield from (league + part for part in ("", "entries/", "standings/", "audit/"))
            yield from (f"{league}entries/{entry}/{part}" for part in ("sheet/", "usage/", "submissions/"))
            for stage in self.player.get(league)["stages"][:-1]:
                parts = ("", "lineup/", "standings/", "matches/", "rulings/")
                yield from (f"{league}stages/{stage['number']}/{part}" for part in parts)
            yield f"matches/{self.player.all(f'{league}stages/1/matches/')[0]['id']}/"

    def _play_winter(self):
        stages = [
            {"name": "予選", "groups": 2},
            {"name": "Swiss", "format": "swiss", "rounds": 2},
            {"name": "Cup", "format": "double_elimination", "take": 4},
            {"name": "Final", "format": "single_elimination", "take": 4, "third_place": True},
        ]
        season = Season(self.organiser, "winter", stages, levels="automatic", time_zone="Asia/Tokyo")
        self.organiser.post(f"{season.path}staff/", {"username": "auditor", "role": "auditor"})
        [offer] = self.auditor.all("me/offers/")
        self.auditor.post(f"me/offers/{offer['id']}/accept/")
        entry = season.enter(self.player, sheet("Laura"))
        laura = (ROOT / "examples" / "laura.yaml").read_text(encoding="utf-8")
        receipt = season.submit(self.player, entry, laura)
        season.enter_guests(
            sheet("ひいらぎ", "smash", hp=15),
            sheet("Birch", "sonic", hp=15),
            sheet("Cedar", hp=10),
            sheet("Damson", hp=5),
            sheet("Elder", "sonic", hp=5),
            sheet("Fir", "trap"),
        )
        self.organiser.patch(season.path, {"rules": {"banned": ["trap"]}})
        self._finish(season, 1)
        season.rule("disqualify", entry="Elder", penalty="forfeit")
        self._finish(season, 2)
        self._finish(season, 3)
        first = season.rows("matches", 3)[-1]
        loser = first["a"] if first["winner"] == first["b"] else first["b"]
        season.rule("overrule", 3, match=first["id"], winner=loser)
        season.submit(self.player, entry, laura)
        return receipt

    def _play_scrapyard(self):
        season = Season(self.organiser, "scrapyard", 3, game="mech", rules={"games": 2})
        own, *others = squads(3)
        receipt = season.enter(self.player, own)
        season.enter_guests(*others)
        self._finish(season, 1)
        self._finish(season, 2)
        season.submit(self.player, receipt, own)
        return receipt

    def _play_two_seasons(self):
        """The second is in mid-season, with a lock that was voided and a name that is masked."""
        settings = {"between_stages": "refit", "levels": "automatic"}
        stage = {"groups": 2, "grouping": "divisions", "promote": 1, "rounds_per_matchday": 1}
        spring = Season(self.organiser, "spring", [stage], **settings)
        guests = [sheet(name, hp=5 + 5 * (index % 4)) for index, name in enumerate("ABCDEF")]
        spring.enter(self.player, sheet("Laura"))
        spring.enter_guests(*guests)
        for _matchday in range(3):
            lock_next(self.organiser, "spring")
        self.organiser.post(f"{spring.path}copy/", {"slug": "summer", "carry_levels": True})
        summer = Season.of(self.organiser, "summer")
        receipt = summer.enter(self.player, sheet("Laura"))
        summer.enter_guests(*guests)
        for _matchday in range(2):
            lock_next(self.organiser, "summer")
        summer.void()
        self.organiser.post(f"{summer.path}masks/", {"text": "F", "reason": "Rude."})
        summer.submit(self.player, receipt, sheet("Laura"))
        return receipt

    def _play_a_hill(self):
        hill = Season(self.organiser, "hill", [{"repeat": True, "take": 2}])
        receipt = hill.enter(self.player, sheet("Laura", hp=5))
        hill.enter_guests(sheet("Birch", hp=15), sheet("Cedar", hp=10))
        lock_next(self.organiser, "hill")
        hill.enter_guests(sheet("Damson"))
        lock_next(self.organiser, "hill")
        hill.submit(self.player, receipt, sheet("Laura", "smash", hp=15))
        return receipt

    def _play_with_modules(self):
        season = Season(self.organiser, "foundry", 2, game="mech", rules={"preset": "advanced", "games": 2})
        own, *others = map(write_sheet, MODULE_SAMPLES.values())
        receipt = season.enter(self.player, own)
        season.enter_guests(*others)
        lock_next(self.organiser, "foundry")
        season.submit(self.player, receipt, own)
        return receipt

    def _use_the_rest(self):
        self.player.post("tokens/", {"username": "player", "password": PASSWORD, "scopes": ["play"]})
        kept = self.player.post("me/characters/", {"sheet": sheet("Spare"), "story": "雪の夜に生まれた。"})
        entry = f"leagues/winter/entries/{self.receipts['winter']['id']}/"
        for owner in (f"me/characters/{kept['id']}/", entry):
            url, headers = f"{self.address}/api/v1/{owner}picture/", self.player.headers
            httpx.put(url, content=picture(), headers=headers, trust_env=False).raise_for_status()
        self.organiser.post("leagues/winter/invitations/")
        self.organiser.post("leagues/winter/claim-links/")
        hook = self.organiser.post("leagues/winter/webhooks/", {"url": f"http://127.0.0.1:{free_port()}/"})
        self.organiser.patch(f"leagues/winter/webhooks/{hook['id']}/", {"active": False})
        path = "leagues/winter/stages/1/reverifications/"
        path += f"{self.organiser.post(path)['id']}/"
        wait_for(lambda: self.organiser.get(path)["state"] == "agrees", "the re-verification")
        job = self.player.post("me/lab/gauntlet/", {"sheet": sheet("Trial"), "league": "winter", "stage": 2})
        wait_for(lambda: self.player.get(f"me/lab/jobs/{job['id']}/")["state"] == "done", "the gauntlet")

    def _finish(self, season, number):
        season.lock(number, confirm=True)  # The ban is fresh.
        self.organiser.wait_for_stage(season.slug, number)


def lock_next(organiser, slug):
    """Lock the open matchday and wait until it is played. Return its stage's path."""
    league = f"leagues/{slug}/"
    [stage] = (each for each in organiser.get(league)["stages"] if each["state"] == "open")
    path = f"{league}stages/{stage['number']}/"
    organiser.post(f"{path}lock/", {"matchday": stage["matchday"]["number"], "confirm": True})
    wait_for(lambda: organiser.get(path)["state"] != "playing", f"{path} to be played")
    return path


def reply_to(client, address, path):
    """Less the server's address, which differs from run to run."""
    return json.loads(json.dumps(client.get(path)).replace(address, ""))
