"""A whole installation on PostgreSQL and Redis, which the tests of one module share."""

import itertools

from tests.processes.cup import FIELD, QUICK, Cup
from tests.processes.harness import Client


class Site:
    def __init__(self, stack):
        self.stack, self._numbers = stack, itertools.count(1)
        stack.env |= QUICK
        self.postgres, self.redis = stack.postgres(), stack.redis()
        self.web = stack.serve("--no-sweep")
        self.scheduler, self.worker = stack.scheduler(), stack.worker()
        self.organiser = Client(self.web.address, "organiser")
        self.undisturbed = self.cup().play()

    def cup(self, field=FIELD):
        return Cup(self.organiser, f"cup-{next(self._numbers)}", field)

    def player(self):
        return Client(self.web.address, f"player-{next(self._numbers)}")

    def reach_deadline(self, *cups):
        """Through the API a deadline must lie ahead, and a busy machine could overshoot it."""
        with self.postgres.connect() as database:
            database.execute(
                "UPDATE seasons_stage SET deadline = now() WHERE number = 1"
                " AND league_id IN (SELECT id FROM seasons_league WHERE slug = ANY(%s))",
                [[cup.slug for cup in cups]],
            )

    def repair(self):
        """Between tests, never during one."""
        for process in (self.postgres, self.redis, self.web, self.scheduler, self.worker):
            if process.running:
                process.thaw()
            else:
                process.start()
