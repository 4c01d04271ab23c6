"""What a season is at one moment. Entries go by their ids, and stages by their numbers from 1."""

import json
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, cast

from engine.game import AnyGame, Game
from engine.games import get_game
from engine.season.dice import breakdown_seed
from engine.stages import Finish, Plan, StageRow, load_plan, read_plan
from engine.values import Appearance, BetweenStages, Growth, Json, Levels, RulesT, SheetT, Tally, Use

FIXED_SETTINGS = ("levels", "use", "between_stages", "overall")
"""A league's settings on which lineups and tables rest, so that they are fixed from the first lock on."""

# Why an entry sits a stage out.
WITHDRAWN = "withdrawn"
NOT_APPROVED = "not_approved"
DISQUALIFIED = "disqualified"
NOT_QUALIFIED = "not_qualified"
NO_SHEET = "no_sheet"
ILLEGAL_SHEET = "illegal_sheet"
INELIGIBLE = (WITHDRAWN, NOT_APPROVED, DISQUALIFIED)
"""Their places go to the next in line."""

History = list[Appearance[Any, Any]]


def why_ineligible(*, withdrawn: bool, approved: bool, disqualified: bool) -> str | None:
    """Return one of `INELIGIBLE`, or None. Disqualification is last, so undoing it undoes nothing else."""
    if withdrawn:
        return WITHDRAWN
    if not approved:
        return NOT_APPROVED
    return DISQUALIFIED if disqualified else None


@dataclass
class Entry:
    """A character in the league. `number` counts from 1 in order of entry, and picks its breakdown dice."""

    name: str
    owner: Hashable
    """Equal for one player's entries."""
    number: int
    status: str = "approved"
    withdrawn: bool = False
    disqualified: bool = False
    holds_name: bool = True
    """False once it has left without playing; it is then not even listed as absent."""
    former_owners: list[Hashable] = field(default_factory=list)
    """Its owner in each stage that locked before it last changed hands. A replay still sees that one."""

    @property
    def ineligible(self) -> str | None:
        approved = self.status == "approved"
        return why_ineligible(withdrawn=self.withdrawn, approved=approved, disqualified=self.disqualified)

    def owner_in(self, stage: int) -> Hashable:
        return self.former_owners[stage - 1] if stage <= len(self.former_owners) else self.owner


@dataclass
class Place:
    """An entry's revealed sheet, as it plays. `receipt` is its submission's, for the stage `sent_for`."""

    name: str
    receipt: str
    sent_for: int
    sheet: Json
    disqualified: bool = False


class Seat(NamedTuple):
    """Where an entrant stands in a stage. `origin` is its group in the stage before, or 0."""

    seed: int
    group: int
    origin: int
    shared_owner: int


@dataclass
class Matchday:
    """The unit that locks: a run of a stage's rounds, with its own sealed sheets, lineup and use counts."""

    rules: Json | None = None
    """Every number, frozen at the lock."""
    dice: Json | None = None
    sent: dict[int, str] = field(default_factory=dict)
    """The receipt of each entry's latest sheet."""
    places: dict[int, Place] = field(default_factory=dict)
    """Everyone who was ever in its lineup."""
    absences: dict[int, str] = field(default_factory=dict)
    """Why each entry that was expected at the lock sat out."""
    unexpected: dict[int, str] = field(default_factory=dict)
    """Why the rest did not play."""
    absent_since: list[int] = field(default_factory=list)
    """Those whom a replay would have brought through, but for an illegal sheet."""
    use_counts: dict[int, tuple[Tally, ...]] = field(default_factory=dict)


@dataclass
class Stage:
    """Its seeds, fixtures, rulings and table are its own, and last through its matchdays."""

    number: int
    settings: Json
    state: str = "waiting"
    matchdays: list[Matchday] = field(default_factory=lambda: [Matchday()])
    versions: list[int] = field(default_factory=list)
    """The rules version of each generation. The lock begins the first, and each repair another."""
    seats: dict[int, Seat] = field(default_factory=dict)
    """Today's lineup, in seed order."""
    origins_at_lock: dict[int, int] = field(default_factory=dict)
    """The lineup as it locked, in seed order, with each one's origin."""
    latecomers: set[int] = field(default_factory=set)
    """Those of that lineup who had not played the stage before."""
    rulings: list[tuple[str, Json]] = field(default_factory=list)
    stored: int = 0
    """How many matches it has played. The first `before_replay` of them came before its last replay."""
    before_replay: int = 0
    superseded: set[int] = field(default_factory=set)
    """Those since then that no longer stand, counted from 0."""
    table: dict[int, StageRow] = field(default_factory=dict)
    tie_breaks: list[list[int]] = field(default_factory=list)

    @property
    def matchday(self) -> Matchday:
        """The one that is open, or else the last to lock."""
        return self.matchdays[-1]

    @property
    def is_locked(self) -> bool:
        return bool(self.versions)

    @property
    def plan(self) -> Plan:
        return plan_of(self.settings["plan_settings"], is_frozen=self.is_locked)

    @property
    def standing(self) -> int:
        """How many of its matches stand."""
        return self.stored - self.before_replay - len(self.superseded)

    @property
    def finish(self) -> Finish[int]:
        return Finish(self.plan, self.table, self.tie_breaks)


@dataclass
class Season:
    """A league's settings, stages and entries. The service may load only the entries that it asks about."""

    settings: Json
    stages: list[Stage]
    entries: dict[int, Entry] = field(default_factory=dict)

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
        return {key for key, entry in self.entries.items() if entry.disqualified}

    def stage(self, number: int) -> Stage:
        if not 1 <= number <= len(self.stages):
            raise KeyError(number)
        return self.stages[number - 1]

    def before(self, stage: Stage) -> Stage | None:
        return self.stages[stage.number - 2] if stage.number > 1 else None

    def game_of(self, stage: Stage) -> AnyGame:
        return get_game(self.settings["game"], stage.versions[-1] if stage.versions else None)

    def rules_of(self, stage: Stage) -> Any:
        """Return a locked stage's frozen rules, or else those that it would lock with."""
        if stage.matchday.rules is not None:
            return load_rules(self.game_of(stage), stage.matchday.rules)
        budgets = [each.settings["budget"] for each in self.stages[: stage.number]]
        return rules_at_lock(self.game_of(stage), self.settings["rules"], budgets)

    def histories(self) -> dict[int, History]:
        """Return each entry's finished matchdays, oldest first, as its later sheets are judged by them.

        Wear is that of the matchday's own rules, whatever became of the entry. A sheet that earns uses keeps
        the rules that it was sent under, and so can still spend a later rise in budget.
        """
        found: dict[int, History] = {entry: [] for entry in self.entries}
        rules = {stage.number: self.rules_of(stage) for stage in self.finished}
        for stage in self.finished:
            game = self.game_of(stage)
            for day in stage.matchdays:
                for entry, place in day.places.items():
                    earns_nothing = place.disqualified and not game.has_wear
                    appearance = Appearance(
                        game.load_sheet(place.sheet),
                        rules[stage.number if game.has_wear else place.sent_for],
                        () if earns_nothing else day.use_counts.get(entry, ()),
                        breakdown_seed(day.dice),
                        self.entries[entry].number,
                    )
                    found[entry].append(appearance)
        return found


def plan_of(settings: Json, *, is_frozen: bool) -> Plan:
    return _read_plan(json.dumps(settings), is_frozen)


@lru_cache(maxsize=256)
def _read_plan(text: str, is_frozen: bool) -> Plan:
    """Kept, since each match in a list asks for its stage's plan."""
    return (load_plan if is_frozen else read_plan)(json.loads(text))


def load_rules(game: Game[RulesT, SheetT], stored: Json) -> RulesT:
    return cast(RulesT, _read_rules(cast(Hashable, game), json.dumps(stored)))


@lru_cache(maxsize=64)
def _read_rules(game: AnyGame, text: str) -> object:
    """Kept, since every sheet, match page and batch asks for its stage's, and reading checks each number."""
    return game.read_rules(json.loads(text))


def rules_at_lock(game: Game[RulesT, SheetT], house_rules: Json, budgets: Iterable[int | None]) -> RulesT:
    """Return the league's rules with the latest budget among the stages up to this one."""
    given = [budget for budget in budgets if budget]
    return load_rules(game, house_rules | ({"budget": given[-1]} if given else {}))
