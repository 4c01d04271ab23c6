"""A league's whole life, with its people's moves and its machines' faults in any order."""

import random
from collections import Counter
from functools import partial
from itertools import count

import hypothesis
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from engine.games import DEFAULT_GAME, GAMES
from engine.stages import Format
from engine.text.remarks import InputError
from leagues.errors import Refusal
from leagues.matches.models import first_match_id
from leagues.matches.services.lock import lock_stage
from leagues.seasons.models import League, recent_stages
from leagues.seasons.selectors.leagues import league_afresh
from leagues.seasons.services.leagues import cancel_league, create_league
from leagues.seasons.services.submitting import Guest, enter_guests
from leagues.series.services import start_next_season
from tests.cast import Person, workers_running
from tests.simulation import choices
from tests.simulation.faults import Faults
from tests.simulation.organisers import Moderators, Organisers
from tests.simulation.players import Players
from tests.simulation.site import Site
from tests.simulation.witness import API_PATHS, CACHED, Sealed, Witness

STEPS_IN_A_LEAGUE = 60


def simulate(seed, steps):
    """Run one league for each seed until that many steps are taken. Returns how often each thing happened."""
    tally = Counter()
    options = hypothesis.settings(
        max_examples=1,
        stateful_step_count=STEPS_IN_A_LEAGUE,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
    )
    while tally["steps"] < steps:
        try:
            run_state_machine_as_test(
                hypothesis.seed(seed)(partial(LeagueLife, tally, seed)), settings=options
            )
        except Exception as error:
            error.add_note(f"Repeat it with: make simulate SEED={seed} STEPS=1 SHARES=1")
            raise
        seed += 1
    return tally


class LeagueLife(Players, Organisers, Moderators, Faults, RuleBasedStateMachine):
    def __init__(self, tally, seed):
        super().__init__()
        self.seed = seed
        self.tally, self.site, self.queued, self.steps = tally, None, [], 0
        self.numbers, self.last_sheets = count(1), {}

    @initialize()
    def found_a_league(self):
        luck = random.Random(self.seed)
        self.luck, self.site = luck, Site(luck)
        self.witness = Witness(self.site)
        self.organiser, self.admin = Person("organiser"), Person("admin", superuser=True)
        self.players = [Person(f"player{number}") for number in range(4)]
        self.game = luck.choice([*GAMES, DEFAULT_GAME])  # The other rolls dice, which is slow.
        formats = luck.choices(list(Format), k=luck.randint(1, 4))
        settings = choices.league_settings(luck, self.game, formats)
        if self.game == "mech" and luck.random() < 0.4:
            self.site.hold_back_new_rules(self.game)
            settings = choices.without_modules(settings)
        self.followed = luck.choice(CACHED)
        if luck.random() < 0.25:
            settings = choices.as_a_hill(luck, settings)
        if luck.random() < 0.2:
            choice = {"slug": "sim", "carry_levels": luck.random() < 0.6}
            start_next_season(league=self.last_season(luck, settings), actor=self.organiser.actor, **choice)
        else:
            create_league(actor=self.organiser.actor, slug="sim", name="Simulated", **settings)
        self.reload()
        self.finished = set()
        for _entry in range(luck.randint(6, 10)):
            self.enter(luck)

    def last_season(self, luck, settings):
        """Its guests have every other name that the next will try, so some return and some are refused."""
        by = {"actor": self.organiser.actor}
        league = create_league(slug="past", name="Simulated", **by, **settings)
        names = [f"C{number}x" for number in range(1, 13, 2)]
        guests = [Guest(choices.sheet(luck, self.game, name, "old", plain=True)) for name in names]
        enter_guests(league=league, guests=guests, **by)
        while not (stage := league_afresh(league.pk).stages.all()[0]).finished_at:
            with workers_running():
                lock_stage(stage=stage, matchday=stage.matchday, **by)
            self.site.drain()
        self.tally["series"] += 1
        return (
            cancel_league(league=league, reason="Over.", **by) if stage.league.next_to_lock else stage.league
        )

    @rule()
    def make_a_move(self):
        """By the run's own luck: given a rule for each, Hypothesis repeats a few and plays no stage."""
        states = {stage.state for stage in self.stages}
        methods, weights = zip(
            *((m, weight) for m, weight, is_possible in choices.MOVES if is_possible(self, states)),
            strict=True,
        )
        self.luck.choices(methods, weights)[0](self, self.luck)

    def teardown(self):
        if self.site:
            self.site.close()

    def reload(self):
        self.league = League.objects.select_related("trail").prefetch_related(recent_stages()).get(slug="sim")

    def attempt(self, service, person=None, **arguments):
        """Return the service's answer, or True for none. A refusal returns None, and must change nothing."""
        person = person or self.organiser
        arguments.setdefault("actor", person.actor)
        self.refusal = None
        try:
            with workers_running():
                answer = service(**arguments)
        except (Refusal, InputError) as refusal:
            self.refusal, before = refusal.problems[0].code, self.league.trail.length
            self.tally[f"refused: {self.refusal}"] += 1
            self.reload()
            recorded = self.league.trail.length - before
            assert recorded == (service is lock_stage and self.refusal == "too_few_entrants"), (
                "Half is saved."
            )
            return None
        self.tally[service.__name__] += 1
        self.reload()
        return answer or True

    def stage_that_is(self, state, luck):
        return luck.choice([stage for stage in self.league.stages.all() if stage.state == state])

    def an_entry(self, luck):
        """With whoever may send its sheets, who is the organiser if nobody may."""
        entry = luck.choice(list(self.league.entries.order_by("pk")))
        return entry, next((p for p in self.players if p.player.pk == entry.owner_id), self.organiser)

    def send(self, luck, service, person, name, last=None, **arguments):
        number = next(self.numbers)
        label, comment = f"zq{number}q", f"comment-{number}-"
        sheet = choices.sheet(luck, self.game, name or f"C{number}x", label, last)
        reply = self.attempt(service, person, sheet=choices.as_text(sheet, comment), **arguments)
        if reply:
            entry, sent = reply.entry, reply.submission
            labels = [skill["label"] for skill in sheet.get("skills", [])[:1]]
            secrets = (sent.salt, comment, *labels)
            self.witness.sealed.append(
                Sealed(entry.pk, (reply.stage.number, sent.matchday), person, sent.receipt, secrets)
            )
            self.last_sheets[entry.pk] = sheet
            self.excuse(entry, "withdrawn", False)
            self.excuse(entry, "not approved", entry.status != "approved")

    def excuse(self, entry, reason, holds=True):
        reasons = self.witness.excused.pop(entry.pk, set()) - {reason} | ({reason} if holds else set())
        if reasons:
            self.witness.excused[entry.pk] = reasons

    def look(self, luck, paths):
        entry, owner = self.an_entry(luck)
        stage = luck.choice(self.league.stages.all())
        match = luck.choice(range(first_match_id(stage.pk), first_match_id(stage.pk) + stage.planned + 1))
        ids = {"entry": entry.pk, "stage": stage.number, "match": match, "username": owner.player.username}
        path = luck.choice(paths).format(**ids)
        self.witness.look(luck.choice([owner, owner, self.organiser, self.admin, *self.players[:1]]), path)

    @invariant()
    def promises_are_kept(self):
        self.steps += 1
        self.tally["steps"] += 1
        self.site.wait(seconds=1)
        if self.site.has_changed:  # Most of a step's time is spent here, and a refusal or a read needs none.
            self.reload()
            self.stages = list(self.league.stages.all())  # As the next move finds them.
            self.witness.check(self.league, self.stages)
            self.witness.check_cache(self.followed)
        self.look(self.luck, API_PATHS)
        self.site.has_changed = False
        for stage in self.stages:
            if stage.last_played and (played := (stage.pk, stage.last_played)) not in self.finished:
                self.finished.add(played)
                self.tally[
                    f"finished: {self.game}, {stage.plan.format}" if stage.finished_at else "matchdays"
                ] += 1
                self.tally["repeats"] += stage.plan.repeat
                self.tally["joined a Swiss"] += any(first == 1 for _entrant, first, _last in stage.missed)
