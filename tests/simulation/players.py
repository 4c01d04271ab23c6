"""The moves that players make."""

from dataclasses import replace

from django.utils import timezone

from leagues.accounts.deletion import delete_account
from leagues.seasons.services.claims import claim, make_claim_links
from leagues.seasons.services.entries import withdraw
from leagues.seasons.services.submitting import enter, submit_sheet
from tests.cast import PASSWORD, Person
from tests.simulation.choices import GUESTS, move


class Players:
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
