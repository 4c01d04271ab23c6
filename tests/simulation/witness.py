"""What the simulation was told, and the promises that the service must keep to it after every step."""

from dataclasses import dataclass
from io import BytesIO

from django.db.models import Q, Sum
from django.test import Client, override_settings

from engine.proof.reading import read_bundle
from engine.proof.verifying import verify
from leagues.matches.models import Match
from leagues.players.actors import OPERATOR
from leagues.proof.bundles import write_bundle
from leagues.proof.services import start_reverification
from leagues.seasons.models import FormerSheet, Matchday, Place, UseCount
from leagues.seasons.selectors.doubts import warnings_for
from leagues.seasons.selectors.lineups import as_in, players_of
from tests.api.world import undone
from tests.cast import workers_running
from tests.simulation import recount

API_PATHS = [
    *(
        "me/entries/",
        "me/export/",
        "me/events/",
        "me/notices/",
        "leagues/sim/calendar.ics",
        "players/{username}/",
    ),
    *(f"leagues/sim/{part}" for part in ("", "entries/", "audit/", "series/")),
    *(f"leagues/sim/entries/{{entry}}/{part}" for part in ("", "sheet/", "usage/", "submissions/")),
    *(f"leagues/sim/stages/{{stage}}/{part}" for part in ("", "lineup/", "absences/", "readiness/")),
    *(f"leagues/sim/stages/{{stage}}/{part}" for part in ("fixtures/", "lineup/?matchday=1", "matches/")),
]
PAGES = [
    *("/my/inbox/", "/leagues/sim/embed/", "/leagues/sim/audit/flags/"),
    *("/my/leagues/", "/my/leagues/sim/entries/{entry}/", "/workshop/?league=sim&entry={entry}"),
    *(f"/leagues/sim/{part}" for part in ("", "entries/{entry}/", "stages/{stage}/", "audit/", "console/")),
    *("/leagues/sim/audit/entries/{entry}/submissions/", "/leagues/sim/console/stages/{stage}/readiness/"),
    *(f"/leagues/sim/stages/{{stage}}/{part}/" for part in ("fixtures", "rounds", "crosstable", "bracket")),
    *("/players/{username}/", "/matches/{match}/", "/leagues/sim/stages/{stage}/standings/{entry}/"),
]
CACHED = [
    *(f"/leagues/sim/{part}" for part in ("", "stages/1/", "stages/2/", "stages/1/fixtures/")),
    *(f"/api/v1/leagues/sim/{part}" for part in ("stages/", "stages/1/standings/", "standings/", "matches/")),
]


@dataclass(frozen=True)
class Sealed:
    """An acknowledged sheet. Its `secrets` are in nothing else, until a lock reveals it."""

    entry: int
    lock: tuple[int, int]
    """Its stage's number, and its matchday."""
    sender: object
    receipt: str
    secrets: tuple[str, ...]


class Witness:
    def __init__(self, site):
        self.site, self.sealed = site, []
        self._stranger, self.excused = Client(), {}
        """By entry, why it may sit out: it was withdrawn or not approved, or its owner is suspended."""
        self.missed = None
        """A deadline that passed while the service was down."""
        self._warned, self._locked, self._hidden = set(), set(), []
        self._seen, self._recounted, self._browsers = None, {}, {}

    def check(self, league, stages):
        """Nothing is checked again while neither the trail nor the stored matches have changed."""
        stored = Match.objects.filter(stage__league=league).count()
        if self._seen == (now := (league.trail.length, stored)):
            return
        self._seen = now
        assert stored == sum(map(_due_to_be_stored, stages)), "Matches are lost, or stored twice."
        self.check_locks(league)
        self.note_warnings(league)
        self._check_bundle(league)
        for stage in stages:
            table = stage.generation, stage.last_played
            if stage.takes_rulings and self._recounted.get(stage.number) != table:
                self._recounted[stage.number] = table
                recount.check_stage(stage)
                self.check_reverification(stage)
        if league.is_a_hill:
            recount.check_hill(league)

    def check_locks(self, league):
        for day in Matchday.objects.filter(stage__league=league).exclude(pk__in=self._locked):
            self._locked.add(day.pk)
            self._check_lock(league.stages.all()[day.stage.number - 1], day)

    def _check_lock(self, stage, day):
        assert day.deadline is None or day.deadline != self.missed, "It locked, and nobody could send."
        places = as_in(day.number, list(players_of(stage, day.number).select_related("submission")))
        playing = {place.entry_id: place.submission.receipt for place in places}
        if stage.hill_before:
            recount.check_challenge(stage, places)
        reasons = dict(stage.absences.filter(matchday=day.number).values_list("entry", "reason"))
        for entry, receipt in {
            s.entry: s.receipt for s in self.sealed if s.lock == (stage.number, day.number)
        }.items():
            if entry in playing or entry in self.excused:
                due = None if entry in self.excused else receipt
                assert playing.get(entry) == due, "The sheet that plays is not the last one acknowledged."
            elif reasons.get(entry) == "illegal_sheet":
                assert entry in self._warned, "A sheet sits out as illegal, and nobody was told."
            else:
                assert reasons.get(entry) in ("disqualified", "not_qualified"), (
                    "An acknowledged sheet is lost."
                )
        for place in places if stage.league.game == "flipflop" else ():
            for skill in place.sheet["skills"]:
                assert skill["level"] <= 1 + _uses(stage, day.number, place.entry_id, skill["label"]), (
                    "A level is unearned."
                )

    def note_warnings(self, league):
        """Those whose owner, or whose guest's sheet's sender, would now see a warning on every page."""
        doubted = league.entries.filter(doubts__stage__state="open").select_related("owner")
        senders = {each.entry: each.sender.player for each in self.sealed}
        self._warned = {
            entry.pk
            for entry in doubted
            for warning in warnings_for(entry.owner or senders[entry.pk], league)
            if not entry.owner or entry.name in warning.remark.message
        }

    def _check_bundle(self, league):
        file = BytesIO()
        write_bundle(league, file)
        verify(read_bundle(file.getvalue()))
        revealed = {
            receipt
            for lineups in (Place, FormerSheet)
            for receipt in lineups.objects.values_list("submission__receipt", flat=True)
        }
        public = {secret for each in self.sealed if each.receipt in revealed for secret in each.secrets}
        self._hidden = [(s, each.sender) for each in self.sealed for s in each.secrets if s not in public]
        self._check_secrets(file.getvalue().decode(), None, "The bundle")

    def check_reverification(self, stage):
        """It is undone, and has a broker of its own, so that it changes nothing in the run."""
        held, self.site.messages = self.site.messages, []
        self.site.wait(seconds=1)  # The next gets the same id, and caches tell them apart by their times.
        with undone():
            with workers_running():
                report = start_reverification(stage=stage, actor=OPERATOR)
            self.site.drain()
            report.refresh_from_db()
        self.site.messages = held
        assert (report.outcome, report.findings) == ("agrees", []), f"It {report.outcome}: {report.findings}"

    def check_cache(self, path):
        """Ask for one path again and again, so that what an earlier step left in the cache is found."""
        kept, warm = self.site.replies_kept, self._stranger.get(path)
        if self.site.replies_kept > kept:  # It was drawn just now.
            return
        with override_settings(CACHE_MEGABYTES=0):
            cold = self._stranger.get(path)
        assert (warm.status_code, warm.getvalue()) == (cold.status_code, cold.getvalue()), f"{path} is stale."

    def look(self, person, path):
        if path.startswith("/"):
            if person not in self._browsers:
                self._browsers[person] = Client()
                self._browsers[person].force_login(person.player)
            reply = self._browsers[person].get(path)
        else:
            reply = person.client.get(f"/api/v1/{path}")
        assert reply.status_code < 500, path
        self._check_secrets(reply.getvalue().decode(), person, path)

    def _check_secrets(self, text, reader, where):
        own = {secret for secret, sender in self._hidden if sender is reader}
        shown = [secret for secret, _sender in self._hidden if secret in text and secret not in own]
        assert not shown, f"{where} shows a sealed sheet."


def _due_to_be_stored(stage):
    if stage.state != "playing":
        return stage.planned
    return stage.planned - (stage.batches.exclude(state="done").aggregate(left=Sum("size"))["left"] or 0)


def _uses(stage, matchday, entry, label):
    """At most: a skill that was dropped and bought again has fewer."""
    league = stage.league
    earned = UseCount.objects.filter(
        place__entry=entry, place__disqualified=False, label=label, firings__gt=0
    )
    before = Q(place__stage__number__lt=stage.number) | Q(place__stage=stage, matchday__lt=matchday)
    counts = earned.filter(before).values_list("firings", "matches")
    uses = sum({"stage": 1, "match": matches, "firing": firings}[league.use] for firings, matches in counts)
    if league.carry_levels and league.follows:
        last_season = UseCount.objects.filter(place__stage__league=league.follows, label=label)
        uses += sum(last_season.values_list("firings", flat=True))
    return 0 if league.levels == "off" else uses
