"""What an import does with each row. Nothing here shows a sheet."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from leagues.rosters.reading import Row
from leagues.seasons.models import Entry, Stage
from leagues.seasons.services.guests import Person


class Action(StrEnum):
    ADD = "add"
    REPLACE = "replace"
    KEEP = "keep"
    SKIP = "skip"


@dataclass
class Outcome:
    row: Row
    name: str
    action: Action
    note: str = ""
    entry: Entry | None = None
    receipt: str | None = None
    person: Person | None = None
    """Whose a new entry is."""


@dataclass(frozen=True)
class Report:
    stage: Stage
    outcomes: list[Outcome]
    saved: bool

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(outcome.action for outcome in self.outcomes)
        return {action.value: counted[action] for action in Action}

    @property
    def fingerprint(self) -> str:
        """Of the rows as sent and what is done with each, so that a confirmation is of one preview."""
        rows = [(o.row.number, o.row.player, o.row.sheet, o.action.value) for o in self.outcomes]
        people = [o.person.characters[0] for o in self.outcomes if o.person]
        return hashlib.sha256(ascii((self.stage.pk, rows, people)).encode()).hexdigest()
