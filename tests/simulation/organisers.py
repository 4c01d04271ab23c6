"""The moves of those who run a league, and of those who moderate the site."""

from datetime import timedelta
from unittest import mock

from django.utils import timezone

from engine.stages import Format
from leagues.matches.models import RulingJob
from leagues.matches.previews import Outcome
from leagues.matches.services import ruling_jobs
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.void import void_stage
from leagues.moderation import services as moderation
from leagues.moderation.masking import texts_of
from leagues.moderation.models import Action
from leagues.players.models import Player
from leagues.seasons.models import Matchday
from leagues.seasons.services.entries import approve_entry, reject_entry
from leagues.seasons.services.guests import rename_guest
from leagues.seasons.services.leagues import cancel_league, change_league
from leagues.seasons.services.people import bar_player, lift_bar
from leagues.seasons.services.rescheduling import postpone
from leagues.seasons.services.stage_list import add_stage, remove_stage
from leagues.seasons.services.stages import change_stage
from tests.simulation import choices
from tests.simulation.choices import GUESTS, move


def tables(life):
    return [stage for stage in life.stages if stage.takes_rulings]


class Organisers:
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
        """Some are taken for long, and left to a job that meets the other moves and faults."""
        keys |= {"reason": "Simulated.", "replay_later": luck.random() < 0.9}
        with mock.patch.object(ruling_jobs, "WORK_IN_A_REQUEST", luck.choice([0, 10**9, 10**9])):
            outcome = self.attempt(ruling_jobs.ask_for_ruling, stage=stage, **keys)
        self.tally["replay rulings"] += bool(outcome) and keys["kind"] == "replay"
        self.tally["ruling jobs"] += isinstance(outcome, RulingJob)
        self.tally["replayed stages"] += len(outcome.repairs) - 1 if isinstance(outcome, Outcome) else 0


class Moderators:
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
