"""What a season is at one moment. Entries go by their ids, and stages by their numbers from 1."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any, NamedTuple, cast

from engine.game import AnyGame, Game
from engine.games import get_game
from engine.house_rules import laid_over
from engine.season.dice import breakdown_seed
from engine.stages import Field, Finish, Plan, StageRow, load_plan, read_plan
from engine.values import (
    REFIT_POINTS,
    Appearance,
    BetweenStages,
    Earned,
    Growth,
    Json,
    Levels,
    RulesT,
    SheetT,
    Tally,
    Use,
)

FIXED_SETTINGS = ("levels", "use", "between_stages", "refit_points", "overall")
"""A league's settings on which lineups and tables rest, so that they are fixed from the first lock on."""

TIMES = ("deadline", "duration", "recurrence", "skip_dates", "postponed")
"""A stage's settings that can change between its matchdays. They bear on no result."""

# Why an entry sits a matchday out.
WITHDRAWN = "withdrawn"
NOT_APPROVED = "not_approved"
SUSPENDED = "suspended"
DISQUALIFIED = "disqualified"
NOT_QUALIFIED = "not_qualified"
NO_SHEET = "no_sheet"
ILLEGAL_SHEET = "illegal_sheet"
INELIGIBLE = (WITHDRAWN, NOT_APPROVED, SUSPENDED, DISQUALIFIED)
"""Their places go to the next in line."""

History = list[Appearance[Any, Any]]
"""An entry's last finished matchday, which sums up those before it; empty if it has had none."""


def default_name(number: int) -> str:
    """A stage's. It is in English whoever asks, since the trail hashes it."""
    return f"Stage {number}"


def why_ineligible(*, withdrawn: bool, approved: bool, suspended: bool, disqualified: bool) -> str | None:
    """Return one of `INELIGIBLE`, or None. Disqualification is last, so undoing it undoes nothing else."""
    if withdrawn:
        return WITHDRAWN
    if not approved:
        return NOT_APPROVED
    if suspended:
        return SUSPENDED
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
    suspended: bool = False
    """Its owner is, by the site's admins."""
    brought: Json | None = None
    """If levels carry over: its last season's `entry`, its last `sheet` there, and what that `earned`."""
    former_owners: list[Hashable] = field(default_factory=list)
    """Its owner in each stage that locked before it last changed hands. A replay still sees that one."""

    @property
    def ineligible(self) -> str | None:
        approved = self.status == "approved"
        return why_ineligible(
            withdrawn=self.withdrawn,
            approved=approved,
            suspended=self.suspended,
            disqualified=self.disqualified,
        )

    def owner_in(self, stage: int) -> Hashable:
        return self.former_owners[stage - 1] if stage <= len(self.former_owners) else self.owner


@dataclass
class Place:
    """An entry's revealed sheet, as it plays in one matchday.

    `receipt` is its submission's, for the stage `sent_for`. It is `carried_over` from an earlier lock's.
    """

    name: str
    receipt: str
    sent_for: int
    sheet: Json
    carried_over: bool = False
    matchday: int = 1
    earlier: tuple[Earned, ...] = ()
    """What the sheet had earned by the lock."""
    tallies: tuple[Tally, ...] = ()


class Seat(NamedTuple):
    """Where an entrant stands in a stage. `origin` is its group in the stage before, or 0."""

    seed: int
    group: int
    origin: int
    shared_owner: int


@dataclass
class Matchday:
    """The unit that locks: a run of a stage's rounds, with its own sealed sheets, lineup and use counts."""

    dice: Json | None = None
    sent: dict[int, str] = field(default_factory=dict)
    """The receipt of each entry's latest sheet."""
    absences: dict[int, str] = field(default_factory=dict)
    """Why each entry that was expected at the lock sat out."""
    unexpected: dict[int, str] = field(default_factory=dict)
    """Why the rest did not play."""
    absent_since: list[int] = field(default_factory=list)
    """Those whom a replay would have brought through, but for an illegal sheet."""


@dataclass
class Void:
    """A lock that was taken back, with all that its matches rest on. They are among the first `stored`."""

    matchday: int
    reason: str
    generation: int
    stored: int
    rules: Json
    plan_settings: Json
    dice: Json | None
    places: dict[int, Place]

    @property
    def first_round(self) -> int:
        return plan_of(self.plan_settings, is_frozen=True).rounds_of(self.matchday).start

    def covers(self, serial: Any, round: Any) -> Any:
        """Whether it voided the stage's match with that number, from 0. It takes arrays too."""
        return (serial < self.stored) & (round >= self.first_round)


@dataclass
class Stage:
    """Its rules, seeds, fixtures, rulings and table are its own, and last through its matchdays."""

    number: int
    settings: Json
    state: str = "waiting"
    rules: Json | None = None
    """Every number, frozen at its first lock."""
    chosen_plan: Json = field(default_factory=dict)
    """Its `plan_settings` as they were before that lock."""
    matchday: int = 1
    """The one that is open, being played or awaited; or else the last."""
    matchdays: defaultdict[int, Matchday] = field(default_factory=lambda: defaultdict(Matchday))
    places: dict[int, list[Place]] = field(default_factory=dict)
    """Those of everyone who was ever in its lineup, oldest first. The service may load only the newest."""
    versions: list[int] = field(default_factory=list)
    """The rules version of each generation. The first lock begins one, as does each repair or void."""
    seats: dict[int, Seat] = field(default_factory=dict)
    """Its field, in seed order."""
    missed: list[list[int]] = field(default_factory=list)
    """Each run of rounds that an entrant sat out: the entrant, its first round and its last."""
    origins_at_lock: dict[int, int] = field(default_factory=dict)
    """The lineup as it first locked, in seed order, with each one's origin."""
    latecomers: set[int] = field(default_factory=set)
    """Those of that lineup who had not played the stage before."""
    rulings: list[tuple[str, Json]] = field(default_factory=list)
    disqualified: set[int] = field(default_factory=set)
    voids: list[Void] = field(default_factory=list)
    stored: int = 0
    """How many matches it has played. The first `before_replay` of them came before it last began again."""
    before_replay: int = 0
    superseded: set[int] = field(default_factory=set)
    """Those since then that no longer stand, counted from 0."""
    table: dict[int, StageRow] = field(default_factory=dict)
    tie_breaks: list[list[int]] = field(default_factory=list)
    fallen: set[int] = field(default_factory=set)
    """Those of a repeat's table who did not stay on the hill."""

    @property
    def today(self) -> Matchday:
        return self.matchdays[self.matchday]

    @property
    def is_locked(self) -> bool:
        """Whether its first matchday has."""
        return self.rules is not None

    @property
    def last_locked(self) -> int:
        """The number of that matchday, or 0."""
        return self.matchday - (self.state not in ("playing", "finished"))

    @property
    def last_played(self) -> int:
        return self.matchday - (self.state != "finished")

    @property
    def version_at_lock(self) -> int:
        return self.versions[max((void.generation for void in self.voids if void.matchday == 1), default=0)]

    @property
    def plan(self) -> Plan:
        return plan_of(self.settings["plan_settings"], is_frozen=self.is_locked)

    @property
    def has_a_theme(self) -> bool:
        """Whether it has rules of its own that end with it, which a hill's never do."""
        return bool(self.settings.get("house_rules")) and not self.plan.repeat

    @property
    def entrants(self) -> Field:
        """The field as its formats see it, as far as the last lock."""
        through = None if self.state == "finished" else self.plan.rounds_of(self.last_locked).stop - 1
        return field_of(list(self.seats.values()), self.missed, through)

    @property
    def standing(self) -> int:
        """How many of its matches stand."""
        return self.stored - self.before_replay - len(self.superseded)

    @property
    def finish(self) -> Finish[int]:
        return Finish(self.plan, self.table, self.tie_breaks)

    def place_by(self, entry: int, matchday: int) -> Place | None:
        """Return the entry's place in that matchday, or else its last before it."""
        return next(
            (each for each in reversed(self.places.get(entry, ())) if each.matchday <= matchday), None
        )

    def lineup(self, matchday: int) -> dict[int, Place]:
        """Return the places of those who play that matchday, in seed order."""
        places = ((entry, self.place_by(entry, matchday)) for entry in self.seats)
        return {entry: place for entry, place in places if place and place.matchday == matchday}

    def revealed(self) -> Iterator[Place]:
        """Yield every place that it has had, those of voided locks too."""
        for places in (*self.places.values(), *(void.places.values() for void in self.voids)):
            yield from places

    def which(self, matchday: int | None = None) -> Json:
        """Return how a trail record names the stage and, if it has several, a matchday."""
        has_several = self.settings["plan_settings"].get("rounds_per_matchday")
        return {"stage": self.number, **({"matchday": matchday or self.matchday} if has_several else {})}


@dataclass
class Season:
    """A league's settings, stages and entries. The service may load only the entries that it asks about.

    Of a hill's older repeats, it loads only those on which these entries' sheets rest.
    """

    settings: Json
    stages: list[Stage]
    entries: dict[int, Entry] = field(default_factory=dict)
    unplaced: dict[int, dict[int, str]] = field(default_factory=dict)
    """By the number of a last stage that was removed, the receipts of the sheets sent for it."""
    carried_in: Json = field(default_factory=dict)
    """From the last season of its series: returning entries in the order of `seeds`, and of `divisions`."""

    @property
    def growth(self) -> Growth:
        return growth_of(self.settings)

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
        index = bisect_left(self.stages, number, key=lambda stage: stage.number)
        if index == len(self.stages) or self.stages[index].number != number:
            raise KeyError(number)
        return self.stages[index]

    def before(self, stage: Stage) -> Stage | None:
        return self.stage(stage.number - 1) if stage.number > 1 else None

    def earlier(self, stage: Stage) -> list[Stage]:
        return [each for each in self.stages if each.number < stage.number]

    def later(self, stage: Stage) -> list[Stage]:
        return [each for each in self.stages if each.number > stage.number]

    def hill_before(self, stage: Stage) -> Stage | None:
        """Return the repeat whose holders this stage's challengers meet, if there is one."""
        return before if (before := self.before(stage)) and before.plan.repeat else None

    def divisions_before(self, stage: Stage) -> Stage | None:
        """Return the stage whose promotions and relegations fill this one's divisions, if there is one."""
        if not stage.plan.has_divisions:
            return None
        earlier = [hill] if (hill := self.hill_before(stage)) else self.earlier(stage)
        return next((each for each in reversed(earlier) if each.plan.has_divisions), None)

    def game_of(self, stage: Stage) -> AnyGame:
        return get_game(self.settings["game"], stage.versions[-1] if stage.is_locked else None)

    def rules_of(self, stage: Stage, game: AnyGame | None = None) -> Any:
        """Return a locked stage's frozen rules, or else those that it would lock with."""
        game = game or self.game_of(stage)
        if stage.rules is not None:
            return load_rules(game, stage.rules)
        lasting = takewhile(lambda each: not each.plan.repeat, self.earlier(stage))
        budgets = [each.settings["budget"] for each in (*lasting, stage)]
        return rules_at_lock(game, self.settings["rules"], budgets, stage.settings.get("house_rules"))

    def last_place(self, entry: int, before: Stage | None = None) -> tuple[Stage, Place] | None:
        """Return the last place in which the entry has played; with `before`, in the stages before that."""
        for stage in reversed(self.earlier(before) if before else self.stages):
            if place := stage.place_by(entry, stage.last_played):
                return stage, place
        return None

    def histories(self) -> dict[int, History]:
        """Return what each entry's next sheet is judged by."""
        appearance, lasts = self.appearances(), {entry: self.last_place(entry) for entry in self.entries}
        return {e: [appearance(e, *last)] if last else self.brought_by(e) for e, last in lasts.items()}

    def brought_by(self, entry: int) -> History:
        """Return its history until it has played."""
        return history_brought(get_game(self.settings["game"]), self.entries[entry].brought)

    def appearances(self) -> Callable[[int, Stage, Place], Appearance[Any, Any]]:
        """Return the way from an entry's place in a finished matchday to what its later sheets are judged by.

        Wear is that of the matchday's own rules, whatever became of the entry. A sheet that earns uses keeps
        the rules that it was sent under, and so can still spend a later rise in budget.
        """
        latest = next((stage for stage in reversed(self.stages) if stage.state == "finished"), None)
        rules_in = cache(lambda number: self.rules_of(self.stage(number)))

        def appearance(entry: int, stage: Stage, place: Place) -> Appearance[Any, Any]:
            game = self.game_of(stage)
            return Appearance(
                game.load_sheet(place.sheet),
                rules_in(stage.number if game.has_wear else place.sent_for),
                () if entry in stage.disqualified and not game.has_wear else place.tallies,
                breakdown_seed(stage.matchdays[place.matchday].dice),
                self.entries[entry].number,
                place.earlier,
                before_theme(entry, place),
                binds=not stage.plan.repeat or (stage is latest and entry not in stage.fallen),
            )

        def before_theme(entry: int, place: Place) -> Appearance[Any, Any] | None:
            last = None
            while self.stage(place.sent_for).has_a_theme:
                if (last := self.last_place(entry, before=self.stage(place.sent_for))) is None:
                    return None
                place = last[1]
            return last and appearance(entry, *last)

        return appearance

    def add_up_again(self, entries: Iterable[int], since: Stage) -> None:
        """Work out what each sheet of those entries had earned. The season must have their places `since`."""
        appearance, stages = self.appearances(), [since, *self.later(since)]
        for entry in entries:
            last = self.last_place(entry, before=since)
            history = [appearance(entry, *last)] if last else self.brought_by(entry)
            for stage in stages:
                for place in stage.places.get(entry, ()):
                    played = appearance(entry, stage, place)
                    place.earlier = self.game_of(stage).earned(played.sheet, history)
                    history = [replace(played, earlier=place.earlier)]


def history_brought(game: AnyGame, brought: Json | None) -> History:
    if not brought:
        return []
    sheet, earned = game.load_sheet(brought["sheet"]), tuple(Earned(*each) for each in brought["earned"])
    return [Appearance(sheet, load_rules(game, {}), (), earlier=earned, binds=False)]


def growth_of(settings: Json) -> Growth:
    words = Levels(settings["levels"]), Use(settings["use"]), BetweenStages(settings["between_stages"])
    return Growth(*words, settings.get("refit_points", REFIT_POINTS))


def field_of(seats: Sequence[Seat], missed: Sequence[Sequence[int]], through: int | None) -> Field:
    owners, origins = [seat.shared_owner for seat in seats], [seat.origin for seat in seats]
    return Field(len(seats), owners, origins, map(tuple, missed), through)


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


def rules_at_lock(
    game: Game[RulesT, SheetT], house_rules: Json, budgets: Iterable[int | None], own: Json | None = None
) -> RulesT:
    """Return the league's rules with the last of the `budgets` that is given, and then the stage's `own`."""
    given = [budget for budget in budgets if budget]
    return load_rules(game, laid_over(house_rules | ({"budget": given[-1]} if given else {}), own or {}))
