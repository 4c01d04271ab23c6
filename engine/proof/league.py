"""A league as the verifier rebuilds it from the trail, a record at a time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.game import AnyGame, Appearance, BetweenStages, Growth, Json, Levels, Tally, Use
from engine.games import get_game
from engine.i18n import gettext as _
from engine.lineup import Seat, appearance, entry_numbers, load_rules, why_ineligible
from engine.proof.findings import Unsupported
from engine.redrawing import AtLock
from engine.remarks import InputError
from engine.results import Results
from engine.stages import Finish, Plan, StageRow, load_plan, no_results, read_plan
from engine.stages.recorded_rulings import RulingNumber, disqualified_from_league
from engine.stages.verdicts import Flags


@dataclass
class Entry:
    name: str
    owner: str | int
    """An account's opaque id, or the id of a guest's first entry."""
    status: str
    rejected_for: str = ""
    withdrawn: bool = False
    holds_name: bool = True
    """False once it has left without playing; it is then not even listed as absent."""
    claimed_by: str | None = None
    claimed_after: int = 0
    """So many stages had locked by its claim. They see the guest for ever, in a replay too."""
    guest_at_locks: list[str | int] = field(default_factory=list)
    """Its owner in each stage that locked before its guest was last corrected."""
    disqualified_by: RulingNumber | None = None
    """The ruling that keeps it out of the league."""

    @property
    def ineligible(self) -> str | None:
        return why_ineligible(
            withdrawn=self.withdrawn,
            approved=self.status == "approved",
            disqualified=bool(self.disqualified_by),
        )

    @property
    def has_account(self) -> bool:
        return bool(self.claimed_by) or isinstance(self.owner, str)

    def owner_in(self, stage: int) -> str | int:
        if stage <= len(self.guest_at_locks):
            return self.guest_at_locks[stage - 1]
        return self.claimed_by if self.claimed_by and stage > self.claimed_after else self.owner


@dataclass
class Sent:
    """A submission, of which the trail holds only the receipt."""

    record: int
    stage: int
    entry: int
    replaced_in: int | None = None


@dataclass
class Place:
    entry_id: int
    name: str
    receipt: str
    carried_over: bool
    sheet: Json
    seed: int | None = None
    group: int = 0
    origin: int = 0
    shared_owner: int = 0
    disqualified: bool = False


@dataclass
class Stage:
    """`places` has everyone who was ever in its lineup, by entry id."""

    number: int
    settings: Json
    state: str = "waiting"
    rules: Json | None = None
    dice: Json | None = None
    versions: list[int] = field(default_factory=list)
    """The rules version of each generation."""
    sent: dict[int, str] = field(default_factory=dict)
    places: dict[int, Place] = field(default_factory=dict)
    absences: dict[int, str] = field(default_factory=dict)
    absent_since: list[int] = field(default_factory=list)
    """Those whom a replay would have brought through, but for an illegal sheet."""
    at_lock: AtLock = field(default_factory=lambda: AtLock({}, (), {}))
    unlisted: dict[int, str] = field(default_factory=dict)
    """Why the rest did not play, whom nobody expected to."""
    unproven: dict[int, list[Appearance[Any, Any]]] = field(default_factory=dict)
    """The history, at the lock, of each entry whose sealed sheet is said to be illegal."""
    rulings: list[Json] = field(default_factory=list)
    played: Results = field(default_factory=no_results)
    """Since its last replay."""
    before_replay: int = 0
    """How many matches came before those."""
    stands: Flags = field(default_factory=lambda: np.zeros(0, np.bool_))
    """For each of `played`."""
    use_counts: dict[int, Sequence[Tally]] = field(default_factory=dict)
    table: dict[int, StageRow] = field(default_factory=dict)
    tie_breaks: list[list[int]] = field(default_factory=list)

    @property
    def title(self) -> str:
        if self.settings["name"] == f"Stage {self.number}":  # The name of one that nobody named.
            return _("Stage %(number)d") % {"number": self.number}
        return _("Stage %(number)d (%(name)s)") % {"number": self.number, "name": self.settings["name"]}

    @property
    def plan(self) -> Plan:
        return (load_plan if self.versions else read_plan)(self.settings["plan_settings"])

    @property
    def finish(self) -> Finish[int]:
        return Finish(self.plan, self.table, self.tie_breaks)

    @property
    def lineup(self) -> list[Place]:
        return sorted((p for p in self.places.values() if p.seed), key=lambda place: place.seed or 0)

    @property
    def names(self) -> dict[int, str]:
        return {entry: place.name for entry, place in self.places.items()}

    @property
    def recorded_rulings(self) -> list[tuple[str, Json]]:
        return [(ruling["kind"], ruling["details"]) for ruling in self.rulings]

    def seat(self, seats: Mapping[int, Seat]) -> None:
        for entry, place in self.places.items():
            place.seed = None
            if entry in seats:
                place.seed, place.group, place.origin, place.shared_owner = seats[entry]


@dataclass
class League:
    settings: Json
    stages: list[Stage]
    entries: dict[int, Entry] = field(default_factory=dict)
    receipts: dict[str, Sent] = field(default_factory=dict)
    cancelled_for: str | None = None
    overall: list[Json] = field(default_factory=list)
    champions: list[Json] = field(default_factory=list)

    @property
    def growth(self) -> Growth:
        given = self.settings
        return Growth(Levels(given["levels"]), Use(given["use"]), BetweenStages(given["between_stages"]))

    @property
    def finished(self) -> list[Stage]:
        return [stage for stage in self.stages if stage.state == "finished"]

    @property
    def active(self) -> set[int]:
        return {key for key, entry in self.entries.items() if not entry.ineligible}

    @property
    def disqualified(self) -> set[int]:
        return {key for key, entry in self.entries.items() if entry.disqualified_by}

    def follow_disqualifications(self) -> set[int]:
        """Bring the entries in line with the rulings. Returns those that left the league, or came back."""
        was, now = self.disqualified, disqualified_from_league([s.recorded_rulings for s in self.stages])
        for key in was | now.keys():
            self.entries[key].disqualified_by = now.get(key)
        return was ^ now.keys()

    def stage(self, number: int) -> Stage:
        return {stage.number: stage for stage in self.stages}[number]

    def game(self, version: int | None) -> AnyGame:
        try:
            return get_game(self.settings["game"], version)
        except InputError as error:
            raise Unsupported(str(error)) from None

    def histories(self) -> defaultdict[int, list[Appearance[Any, Any]]]:
        """As they stand at this record of the trail."""
        found, numbers = defaultdict(list), entry_numbers(self.entries)
        rules = {s.number: load_rules(self.game(s.versions[-1]), s.rules or {}) for s in self.finished}
        for stage in self.finished:
            game = self.game(stage.versions[-1])
            for entry, place in stage.places.items():
                found[entry].append(
                    appearance(
                        game,
                        place.sheet,
                        stage.use_counts.get(entry, ()),
                        disqualified=place.disqualified,
                        played_under=rules[stage.number],
                        sent_under=rules[self.receipts[place.receipt].stage],
                        dice=stage.dice,
                        entry_number=numbers[entry],
                    )
                )
        return found
