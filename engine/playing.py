"""A locked stage, played by its game, and what it comes to. The service and the verifier both call these."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar, cast

import numpy as np

from engine.game import AnyGame, Json, Played, Tally
from engine.lineup import load_rules
from engine.results import Pairs, Results
from engine.seeds import pairing_seeds
from engine.stages import Conclusion, Field, Finish, Plan, Rulings, StageRow, conclude, play_out
from engine.stages.recorded_rulings import RecordedRulings, rulings_for
from engine.stages.verdicts import SUPERSEDED


class Seated(Protocol):
    """A lineup place."""

    @property
    def entry_id(self) -> int: ...
    @property
    def sheet(self) -> Json: ...
    @property
    def origin(self) -> int: ...
    @property
    def shared_owner(self) -> int: ...


PlaceT = TypeVar("PlaceT")
"""It is `Seated`. As a bound, mypy would check that before it knew a model's fields."""


class Lineup(Generic[PlaceT]):
    """All that a stage's matches rest on. `places`, `entries` and `sheets` are in seed order."""

    def __init__(
        self, game: AnyGame, rules: Json, plan: Plan, dice: Json | None, places: Sequence[PlaceT]
    ) -> None:
        self.game, self.plan, self.dice, self.places = game, plan, dice, places
        self.written_rules = rules
        self.rules: Any = load_rules(game, rules)
        seated = cast(Sequence[Seated], places)
        self.entries = [place.entry_id for place in seated]
        self.field = Field(
            len(places), [place.shared_owner for place in seated], [place.origin for place in seated]
        )

    @cached_property
    def sheets(self) -> Sequence[Any]:
        """Ready for the game's fast path, which a re-verification must never touch."""
        return self.game.prepare(self.load_sheets(), self.rules)

    def load_sheets(self) -> list[Any]:
        return [self.game.load_sheet(place.sheet) for place in cast(Sequence[Seated], self.places)]

    def play(self, pairs: Pairs) -> Played:
        return self.game.play_pairs(self.sheets, pairs.sides, self.rules, pairing_seeds(self.dice, pairs))

    def play_out(self, played: Results, recorded_rulings: RecordedRulings) -> Results:
        """The new matches that finish the stage."""
        return play_out(self.plan, self.field, played, rulings_for(recorded_rulings, self.entries), self.play)


@dataclass(frozen=True)
class Ending(Generic[PlaceT]):
    """`tallies` are each place's, over the matches that stand."""

    lineup: Lineup[PlaceT]
    played: Results
    recorded_rulings: RecordedRulings
    rulings: Rulings
    conclusion: Conclusion
    tallies: Sequence[tuple[Tally, ...]]

    @property
    def table(self) -> dict[int, StageRow]:
        """By entry, in order."""
        return {self.lineup.entries[row.entrant]: row for row in self.conclusion.rows}

    @property
    def tie_breaks(self) -> list[list[int]]:
        return [list(order) for order in self.rulings.tie_breaks]

    @property
    def finish(self) -> Finish[int]:
        return Finish(self.lineup.plan, self.table, self.tie_breaks)

    def verdicts(self) -> Iterator[tuple[int, PlaceT | None, bool, str]]:
        """For each match that has one: its row, its winner, whether it counts, and the reason."""
        for row, verdict in self.conclusion.verdicts.items():
            winner = None if verdict.winner is None else self.lineup.places[verdict.winner]
            yield row, winner, verdict.counts, verdict.reason.value
        for row in np.flatnonzero(~self.conclusion.stands).tolist():
            yield row, None, False, SUPERSEDED

    def use_counts(self, before: Mapping[int, Sequence[Tally]]) -> dict[int, Sequence[Tally]]:
        """By entry, given those from `before` a ruling.

        Uses only ever rise, so that a ruling never takes away another entry's unlocks.
        """
        counts = {} if self.lineup.game.has_wear else dict(before)
        for entry, tallies in zip(self.lineup.entries, self.tallies, strict=True):
            earlier = {tally.label: tally for tally in counts.get(entry, ())}
            counts[entry] = [_higher(tally, earlier.get(tally.label)) for tally in tallies]
        return counts


def work_out(lineup: Lineup[PlaceT], played: Results, recorded_rulings: RecordedRulings) -> Ending[PlaceT]:
    """It plays nothing. Raises `ValueError` while there are matches to play."""
    rulings = rulings_for(recorded_rulings, lineup.entries)
    conclusion = conclude(lineup.plan, lineup.field, played, rulings)
    stand = played if conclusion.stands.all() else played[conclusion.stands]
    tallies = lineup.game.tally(lineup.sheets, stand.pairs.sides, stand.lengths, lineup.rules, stand.wear)
    return Ending(lineup, played, recorded_rulings, rulings, conclusion, tallies)


def _higher(new: Tally, old: Tally | None) -> Tally:
    return Tally(new.label, max(old.firings, new.firings), max(old.matches, new.matches)) if old else new
