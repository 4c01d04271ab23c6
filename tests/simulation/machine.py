"""A league's whole life, with its people's moves and its machines' faults in any order."""

import random
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import count

import hypothesis
from django.utils import timezone
from hypothesis import strategies as st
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
from leagues.accounts.deletion import delete_account
from leagues.errors import Refusal
from leagues.matches.models import first_match_id
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.play import retry_failed
from leagues.matches.services.ruling import make_ruling
from leagues.matches.services.void import void_stage
from leagues.moderation import services as moderation
from leagues.moderation.masking import texts_of
from leagues.moderation.models import Action
from leagues.players.models import Player
from leagues.seasons.models import League, Matchday, recent_stages
from leagues.seasons.selectors.leagues import league_afresh
from leagues.seasons.services.claims import claim, make_claim_links
from leagues.seasons.services.entries import approve_entry, reject_entry, withdraw
from leagues.seasons.services.guests import rename_guest
from leagues.seasons.services.leagues import cancel_league, change_league, create_league
from leagues.seasons.services.people import bar_player, lift_bar
from leagues.seasons.services.rescheduling import postpone
from leagues.seasons.services.stage_list import add_stage, remove_stage
from leagues.seasons.services.stages import change_stage
from leagues.seasons.services.submitting import Guest, enter, enter_guests, submit_sheet
from leagues.series.services import start_next_season
from tests.cast import PASSWORD, Person, workers_running
from tests.simulation import choices
from tests.simulation.site import Site
from tests.simulation.witness import API_PATHS, PAGES, Sealed, Witness

STEPS_IN_A_LEAGUE, LEAGUES_OF_A_SEED = 60, 10
GUESTS = ("Aoi", "Ren", "")


def simulate(seed, steps):
    """Run leagues until that many steps are taken. Returns how often each thing happened."""
    tally = Counter()
    options = hypothesis.settings(
        max_examples=min(LEAGUES_OF_A_SEED, 1 + steps // STEPS_IN_A_LEAGUE),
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
            error.add_note(f"Repeat it with: make simulate SEED={seed} STEPS={min(steps, 600)} SHARES=1")
            raise
        seed += 1
    return tally


MOVES = []


def move(weight, *states, needs=None):
    """It can be made while a stage is in one of those states, and while what it `needs` is there."""

    def is_possible(life, present):
        in_state = not states or not present.isdisjoint(states)
        return in_state and (needs is None or needs(life))

    def register(method):
        MOVES.append((method, weight, is_possible))
        return method

    return register


def messages(life):
    return life.site.messages


def tables(life):
    return [stage for stage in life.stages if stage.takes_rulings]


class LeagueLife(RuleBasedStateMachine):
    def __init__(self, tally, seed):
        super().__init__()
        self.seed = seed
        self.tally, self.site, self.queued, self.steps = tally, None, [], 0
        self.numbers, self.last_sheets = count(1), {}

    @initialize(number=st.integers(0, 2**32))
    def found_a_league(self, number):
        luck = random.Random(f"{self.seed}/{number}")
        self.luck, self.site = luck, Site(luck)
        self.witness = Witness(self.site)
        self.organiser, self.admin = Person("organiser"), Person("admin", superuser=True)
        self.players = [Person(f"player{number}") for number in range(4)]
        self.game = luck.choice([*GAMES, DEFAULT_GAME])  # The other rolls dice, which is slow.
        formats = luck.choices(list(Format), k=luck.randint(1, 4))
        settings = choices.league_settings(luck, self.game, formats)
        other_luck = random.Random(f"hill/{self.seed}/{number}")
        if other_luck.random() < 0.25:
            settings = choices.as_a_hill(other_luck, settings)
        if luck.random() < 0.2:
            choice = {"slug": "sim", "carry_levels": other_luck.random() < 0.6}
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
        guests = [Guest(choices.sheet(luck, self.game, f"C{number}x", "old")) for number in range(1, 13, 2)]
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
            *((m, weight) for m, weight, is_possible in MOVES if is_possible(self, states)), strict=True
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

    # Players

    @move(3, "open")
    def enter(self, luck):
        if luck.random() < 0.55:
            self.send(luck, enter, luck.choice(self.players), None, league=self.league)
        else:
            guest = {"guest": luck.choice(GUESTS), "same_player": luck.random() < 0.4}
            self.send(luck, enter, self.organiser, None, league=self.league, **guest)

    @move(4, "open")
    def resubmit(self, luck):
        for _sheet in range(luck.randint(1, 3)):
            self.resend(luck, *self.an_entry(luck))

    def resend(self, luck, entry, person, **arguments):
        name = entry.name if luck.random() < 0.85 else None
        self.send(luck, submit_sheet, person, name, self.last_sheets.get(entry.pk), entry=entry, **arguments)

    @move(12, "open", needs=lambda life: life.league.is_a_hill)
    def challenge(self, luck):
        """And have it played, so that a hill grows long enough to have a past."""
        luck.choice([self.enter, self.resubmit])(luck)
        if self.league.lock_on_challenge and self.league.last_to_lock:
            self.site.wait(seconds=1)
            self.site.sweep()
            self.reload()
            self.witness.check_locks(self.league)
            self.site.drain()
        else:
            self.lock(luck)

    @move(1, "open")
    def queue_a_sheet(self, luck):
        """It arrives now, and waits for a web thread."""
        stage, now = self.stage_that_is("open", luck), timezone.now()
        is_challenged = (
            self.league.lock_on_challenge and stage.challenged_at
        )  # That lock waits for no later one.
        in_time = not is_challenged and (not stage.deadline or now < stage.deadline)
        self.queued.append((*self.an_entry(luck), now, in_time))
        self.site.waiting.setdefault("sim", now)

    @move(2, needs=lambda life: life.queued)
    def serve_the_queue(self, luck):
        for entry, person, arrived_at, in_time in self.queued:
            entry = self.league.entries.get(pk=entry.pk)
            self.resend(luck, entry, person, actor=replace(person.actor, arrived_at=arrived_at))
            is_late = self.refusal in ("stage_locked", "deadline_passed", "no_open_stage")
            assert not (in_time and is_late), "A sheet that arrived in time is refused as late."
        self.queued, self.site.waiting = [], {}

    @move(1, "open", "waiting")
    def withdraw(self, luck):
        entry, person = self.an_entry(luck)
        if self.attempt(withdraw, person, entry=entry):
            self.excuse(entry, "withdrawn")

    @move(1)
    def claim(self, luck):
        entry, _person = self.an_entry(luck)
        if links := self.attempt(make_claim_links, league=self.league, entry_id=entry.pk, renew=True):
            self.attempt(claim, luck.choice(self.players), code=links[0].code)

    @move(0.5)
    def delete_an_account(self, luck):
        person = luck.choice(self.players)
        if luck.random() < 0.5 and self.attempt(delete_account, person, password=PASSWORD):
            self.players[self.players.index(person)] = Person(f"player{next(self.numbers)}z")
            for entry in self.league.entries.filter(owner=person.player):
                self.excuse(entry, "withdrawn")

    # Organisers

    @move(1, "open", "waiting")
    def reject_or_approve(self, luck):
        entry, _person = self.an_entry(luck)
        if luck.random() < 0.4 and self.attempt(reject_entry, entry=entry, reason="Simulated."):
            self.excuse(entry, "not approved")
        for entry in self.league.entries.exclude(status="approved").order_by("pk"):
            if luck.random() < 0.6 and self.attempt(approve_entry, entry=entry):
                self.excuse(entry, "not approved", False)

    @move(0.5, "open", "waiting")
    def bar_or_lift(self, luck):
        player = luck.choice(self.players).player
        if self.league.bars.filter(player=player).exists():
            self.attempt(lift_bar, league=self.league, player=player)
        elif luck.random() < 0.3 and self.attempt(
            bar_player, league=self.league, player=player, reason="No."
        ):
            for entry in self.league.entries.filter(owner=player):
                self.excuse(entry, "not approved")

    @move(0.5)
    def correct_a_guest(self, luck):
        answers = {"only_this_entry": luck.random() < 0.5, "same_player": luck.random() < 0.5}
        self.attempt(rename_guest, entry=self.an_entry(luck)[0], guest=luck.choice(GUESTS), **answers)

    @move(2, "open", "waiting")
    def change_the_rules(self, luck):
        self.attempt(change_league, league=self.league, rules=choices.house_rules(luck, self.game))

    @move(1, "open", "waiting")
    def change_a_stage(self, luck):
        stages = list(self.league.stages.all())
        stage = luck.choice([stage for stage in stages if not stage.is_locked] + [luck.choice(stages)])
        budget = luck.choice([110, 140] if self.game == "mech" else [9, 12])
        changes = [{"budget": budget}, {"groups": 1}, {"take": luck.choice([None, 3, 4])}]
        changes += [{"name": f"N{next(self.numbers)}"}, {"rounds_per_matchday": luck.choice([None, 1, 2])}]
        changes += [{"rules": choices.house_rules(luck, self.game)}]
        self.attempt(
            change_stage, stage=stage, **luck.choice([*changes, {"seeds": [self.an_entry(luck)[0].name]}])
        )

    @move(2, "open")
    def move_the_deadline(self, luck):
        deadline = (timezone.now() + timedelta(hours=luck.choice([1, 13, 30]))).isoformat(timespec="seconds")
        stage, day = self.stage_that_is("open", luck), timezone.now() + timedelta(days=luck.randint(0, 3))
        if luck.random() < 0.3:
            later = {"matchday": stage.matchday + luck.randint(0, 1), "following": luck.random() < 0.5}
            self.attempt(postpone, stage=stage, until=f"{day:%Y-%m-%d} 23:00", **later)
        elif luck.random() < 0.2:
            self.attempt(change_stage, stage=stage, skip_dates=[f"{day:%Y-%m-%d}"])
        else:
            self.attempt(change_stage, stage=stage, deadline=luck.choice([None, deadline, "daily 6am"]))

    @move(0.7)
    def add_or_remove_a_stage(self, luck):
        stages = list(self.league.stages.all())
        if luck.random() < (0.1 if self.league.is_a_hill else 0.5) and (
            spare := [stage for stage in stages if not stage.generation]
        ):
            if self.attempt(remove_stage, stage=luck.choice(spare)):
                self.ask_the_queue_to_resend()
        elif len(stages) < 5:
            earlier = [stage.plan.format for stage in stages]
            settings = choices.stage(luck, self.game, luck.choice(list(Format)), earlier)
            self.attempt(add_stage, league=self.league, **settings)
        self.excuse_the_gone()

    @move(1, needs=tables)
    def void_a_lock(self, luck):
        stage = self.league.last_to_lock
        if self.attempt(
            void_stage, stage=stage, reason="Simulated.", matchday=luck.choice([None, stage.last_locked])
        ):
            self.ask_the_queue_to_resend()
        self.excuse_the_gone()

    def ask_the_queue_to_resend(self):
        """What they were sent for may be gone, and then their senders are told so."""
        self.queued = [(*waiting, False) for *waiting, _in_time in self.queued]

    def excuse_the_gone(self):
        """A season that goes on again leaves out whoever was deleted or barred after its end."""
        for entry in self.league.entries.filter(owner__bars__league=self.league, status="rejected"):
            self.excuse(entry, "not approved")

    @move(0.3, needs=lambda life: life.steps > 45)
    def archive_or_cancel(self, luck):
        if luck.random() < 0.5:
            self.attempt(change_league, league=self.league, archived=not self.league.archived)
        else:
            self.attempt(cancel_league, league=self.league, reason="Simulated.")

    @move(5, "open")
    def lock(self, luck):
        self.serve_the_queue(luck)  # A real lock sleeps until that is done.
        self.site.report()
        self.witness.note_warnings(self.league)
        self.witness.missed = None
        stage = self.stage_that_is("open", luck)
        self.attempt(lock_stage, stage=stage, matchday=stage.matchday, confirm=luck.random() < 0.8)
        self.witness.check_locks(self.league)
        if luck.random() < 0.6:
            self.site.drain()
        elif self.site.messages:
            self.site.deliver(self.site.messages.pop())  # Its batches are then there for faults to meet.

    @move(2, needs=tables)
    def make_a_ruling(self, luck):
        stage = luck.choice(tables(self))
        self.rule_on(luck, stage, **choices.ruling(luck, stage))

    @move(1, needs=tables)
    def undo_a_ruling(self, luck):
        stage = luck.choice(tables(self))
        if made := stage.rulings.count():
            self.rule_on(luck, stage, kind="undo", undoes=luck.randint(1, made))

    def rule_on(self, luck, stage, **keys):
        outcome = self.attempt(
            make_ruling, stage=stage, reason="Simulated.", replay_later=luck.random() < 0.9, **keys
        )
        self.tally["replayed stages"] += len(outcome.repairs) - 1 if outcome else 0

    # Moderators

    @move(0.6)
    def suspend_or_reinstate(self, luck):
        player, why = Player.objects.get(pk=luck.choice(self.players).player.pk), {"reason": "Simulated."}
        if away := Player.objects.filter(is_active=False, deleted_at=None).order_by("pk").first():
            player = away
            self.attempt(moderation.reinstate, self.admin, player=player, **why)
        else:
            self.attempt(moderation.suspend, self.admin, player=player, hide=luck.random() < 0.3, **why)
        for entry in self.league.entries.filter(owner=player):
            self.excuse(entry, "suspended", not away)

    @move(0.6)
    def mask_or_unmask(self, luck):
        entry, _person = self.an_entry(luck)
        on = list(Action.objects.filter(kind="mask", undone_at=None).order_by("pk"))
        if on and luck.random() < 0.4:
            self.attempt(moderation.undo, action=luck.choice(on), reason="Unmasked.")
            return
        texts = [text for _entry, text in texts_of(self.league, entry)]
        what = luck.choice([{"text": luck.choice(texts)}, {"entry": entry, "part": "labels"}])
        self.attempt(moderation.mask, league=self.league, reason="Masked.", **what)

    @move(0.3)
    def take_down_for_a_while(self, luck):
        self.serve_the_queue(luck)
        self.attempt(moderation.take_down, self.admin, league=self.league, reason="Taken down.")
        locks = Matchday.objects.count()
        self.let_time_pass(luck)
        assert Matchday.objects.count() == locks, "It locked while it was taken down."
        self.attempt(moderation.restore, self.admin, league=self.league, reason="Restored.")

    # Time and machines

    @move(2, "open", "playing")
    def let_time_pass(self, luck):
        self.site.wait(minutes=luck.choice([1, 60, 14 * 60, 80 * 60]))
        self.site.sweep()

    @move(6, needs=messages)
    def work(self, luck):
        for _message in range(luck.choice([1, 3, 100, 100])):
            if messages := self.site.messages:
                self.site.deliver(messages.pop(luck.randrange(len(messages))))

    @move(3, needs=messages)
    def lose_or_double_a_message(self, luck):
        message = self.site.messages.pop(luck.randrange(len(self.site.messages)))
        self.site.messages += [message] * luck.choice([0, 2, 3])
        self.tally["messages lost or doubled"] += 1

    @move(3, needs=messages)
    def kill_a_worker(self, luck):
        message = self.site.messages.pop(luck.randrange(len(self.site.messages)))
        self.site.deliver(message, killed_at=luck.randint(1, luck.choice([10, 10, 50])))
        self.tally["workers killed"] += 1

    @move(1)
    def stop_the_service(self, luck):
        stopped_at, self.queued = timezone.now(), []
        self.site.stop(cleanly=luck.random() < 0.5)
        self.site.wait(minutes=luck.choice([1, 120, 30 * 60]))
        for stage in self.league.stages.all():
            if stage.state == "open" and stage.deadline and stopped_at < stage.deadline < timezone.now():
                self.witness.missed = stage.deadline
                self.tally["deadlines missed"] += 1
        self.site.start()
        self.site.sweep()
        for stage in self.league.stages.filter(state="open").exclude(hold=""):
            goes_on = stage.plan.repeat and (stage.recurrence or stage.duration)
            assert not goes_on, "A hill waits for its organiser after an outage."

    @move(1, "playing")
    def recover(self, luck):
        """Once the faults stop, a matchday must finish, with no more help than a retry of failed batches."""
        stage = self.stage_that_is("playing", luck)
        number, matchday = stage.number, stage.matchday
        for _try in range(4):
            self.attempt(retry_failed, stage=self.league.stages.get(number=number))
            self.site.drain()
            if self.league.stages.get(number=number).last_played == matchday:
                return
            self.site.wait(minutes=30)
            self.site.sweep()
        raise AssertionError("A matchday never finishes.")

    @move(1)
    def read_a_page(self, luck):
        self.look(luck, PAGES)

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
        self.reload()
        self.stages = list(self.league.stages.all())  # As the next move finds them.
        self.witness.check(self.league)
        self.look(self.luck, API_PATHS)
        for stage in self.stages:
            if stage.last_played and (played := (stage.pk, stage.last_played)) not in self.finished:
                self.finished.add(played)
                self.tally[
                    f"finished: {self.game}, {stage.plan.format}" if stage.finished_at else "matchdays"
                ] += 1
                self.tally["repeats"] += stage.plan.repeat
                self.tally["joined a Swiss"] += any(first == 1 for _entrant, first, _last in stage.missed)
