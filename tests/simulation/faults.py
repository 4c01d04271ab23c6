"""Time passing and work being done, with all that can go wrong with the machines meanwhile."""

from django.utils import timezone

from engine.games import GAMES, get_game
from leagues.matches.services.play import retry_failed
from tests.simulation.choices import move
from tests.simulation.witness import PAGES

NEWEST = {name: get_game(name).version for name in GAMES}


def messages(life):
    return life.site.messages


class Faults:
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
            if self.league.lock_on_challenge and stage.challenged_at:
                continue  # It locks for its challenger, who came before the outage, and not by its deadline.
            if stage.state == "open" and stage.deadline and stopped_at < stage.deadline < timezone.now():
                self.witness.missed = stage.deadline
                self.tally["deadlines missed"] += 1
        self.site.start()
        self.site.sweep()
        for stage in self.league.stages.filter(state="open").exclude(hold=""):
            goes_on = stage.plan.repeat and (stage.recurrence or stage.duration)
            assert not goes_on, "A hill waits for its organiser after an outage."

    @move(4, needs=lambda life: life.stages[0].is_locked and get_game(life.game).version < NEWEST[life.game])
    def upgrade_the_rules(self, luck):
        self.site.upgrade()
        self.tally["upgrades"] += 1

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
