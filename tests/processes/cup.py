"""One small league, played many times over: whatever befalls it, it must end the same way."""

from tests.cast import Season, sheet
from tests.processes.checks import check_stage
from tests.processes.harness import wait_for

FIELD = [
    sheet("Ash"),
    sheet("Birch", "smash", hp=40),
    sheet("Cedar", "sonic", hp=30),
    sheet("Dogwood", "guard"),
    sheet("Elm", hp=40),
    sheet("Fir", "smash"),
]
# Its 15 matches make 5 batches, and what is dropped is soon sent again.
QUICK = {
    "FLIPFLOP_BATCH_SIZE": "3",
    "FLIPFLOP_LEASE_SECONDS": "1",
    "FLIPFLOP_RESEND_SECONDS": "1",
    "FLIPFLOP_SWEEP_SECONDS": "0.2",
}
# In SQL, the second match of the third batch: that batch is then claimed, played and partly written.
MID_BATCH = "NEW.id % 100000000 = 8"
STRUCK = 2
"""The index of that batch."""

_IDS = ("id", "entry")


class Cup(Season):
    def __init__(self, organiser, slug, field=FIELD):
        super().__init__(organiser, slug, stages=2)
        self.entries = self.enter_guests(*field)

    def batches(self):
        return sorted(self.rows("batches"), key=lambda batch: batch["id"])

    def wait_for_progress(self, **wanted):
        wait_for(lambda: self.stage()["progress"].items() >= wanted.items(), f"the progress {wanted}")

    def wait_for_claim(self, index):
        wait_for(lambda: any(batch["attempts"] for batch in self.batches()[index:]), "a batch to be claimed")

    def outcome(self):
        """Once the first stage has finished, all that it produced, less ids."""
        self.organiser.wait_for_stage(self.slug, 1)
        wait_for(lambda: self.organiser.get(f"{self.path}stages/1/statistics/")["groups"], "the ratings")
        check_stage(self, 1)
        rows = {
            what: [{key: row[key] for key in row if key not in _IDS} for row in self.rows(what)]
            for what in ("matches", "standings")
        }
        return rows | {
            "uses": [self.usage(entry) for entry in self.entries],
            "progress": self.stage()["progress"],
            "next stage": self.stage(2)["state"],
            "steps": [
                record["action"]
                for record in self.trail()
                if record["action"] in ("stage.opened", "stage.locked", "stage.finished")
            ],
        }

    def play(self):
        self.lock()
        return self.outcome()
