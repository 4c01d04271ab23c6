"""Playing a locked stage, finishing it, and totalling the league."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.game import AnyGame
from engine.results import Pairs, Results
from engine.season.dice import pairing_seeds
from engine.season.rulings import RecordedRulings, disqualified, rulings_for
from engine.season.state import Season, Seat, Stage, load_rules
from engine.stages import (
    Conclusion,
    Field,
    OverallRow,
    Plan,
    Rulings,
    StageRow,
    conclude,
    default_method,
    overall,
    play_out,
)
from engine.stages.verdicts import SUPERSEDED
from engine.values import Announce, Json, Played, Tally


class Lineup:
    """All that a matchday's matches rest on. `entries`, `seats` and the sheets are in seed order."""

    def __init__(
        self,
        game: AnyGame,
        rules: Json,
        plan: Plan,
        dice: Json | None,
        seats: Mapping[int, Seat],
        sheets: Sequence[Json],
    ) -> None:
        self.game, self.plan, self.dice = game, plan, dice
        self.written_rules, self.written_sheets = rules, sheets
        self.rules: Any = load_rules(game, rules)
        self.entries, self.seats = list(seats), list(seats.values())
        self.field = Field(len(seats), [s.shared_owner for s in self.seats], [s.origin for s in self.seats])

    @classmethod
    def of(cls, season: Season, stage: Stage) -> "Lineup":
        day = stage.matchday
        sheets = [day.places[entry].sheet for entry in stage.seats]
        return cls(season.game_of(stage), day.rules or {}, stage.plan, day.dice, stage.seats, sheets)

    @cached_property
    def sheets(self) -> Sequence[Any]:
        """The sheets, ready for the game's fast path."""
        return self.game.prepare([self.game.load_sheet(sheet) for sheet in self.written_sheets], self.rules)

    def warm_up(self, announce: Announce) -> None:
        self.game.warm_up(self.plan.total(len(self.entries)), announce)

    def play(self, pairs: Pairs) -> Played:
        return self.game.play_pairs(self.sheets, pairs.sides, self.rules, pairing_seeds(self.dice, pairs))

    def play_out(self, played: Results, recorded_rulings: RecordedRulings) -> Results:
        """Return the new matches that finish the stage."""
        return play_out(self.plan, self.field, played, rulings_for(recorded_rulings, self.entries), self.play)


@dataclass(frozen=True)
class Ending:
    """What a stage's matches come to. `tallies` are each entrant's, over the matches that stand."""

    lineup: Lineup
    played: Results
    recorded_rulings: RecordedRulings
    rulings: Rulings
    conclusion: Conclusion
    tallies: Sequence[tuple[Tally, ...]]

    @property
    def table(self) -> dict[int, StageRow]:
        """By entry, in order."""
        return {self.lineup.entries[row.entrant]: row for row in self.conclusion.rows}

    def verdicts(self) -> Iterator[tuple[int, int | None, bool, str]]:
        """For each match that has one: its row, the entry that wins it, whether it counts, and the reason."""
        for row, verdict in self.conclusion.verdicts.items():
            winner = None if verdict.winner is None else self.lineup.entries[verdict.winner]
            yield row, winner, verdict.counts, verdict.reason.value
        for row in np.flatnonzero(~self.conclusion.stands).tolist():
            yield row, None, False, SUPERSEDED


def work_out(lineup: Lineup, played: Results, recorded_rulings: RecordedRulings) -> Ending:
    """Return the standings and use counts of matches already played. Raises `ValueError` if some are not."""
    rulings = rulings_for(recorded_rulings, lineup.entries)
    conclusion = conclude(lineup.plan, lineup.field, played, rulings)
    stand = played if conclusion.stands.all() else played[conclusion.stands]
    tallies = lineup.game.tally(lineup.sheets, stand.pairs.sides, stand.lengths, lineup.rules, stand.wear)
    return Ending(lineup, played, list(recorded_rulings), rulings, conclusion, tallies)


def finish(stage: Stage, ending: Ending) -> None:
    """Give the stage that ending, in place of any that it had."""
    day, out = stage.matchday, disqualified(ending.recorded_rulings)
    stage.state, stage.table = "finished", ending.table
    stage.tie_breaks = [list(order) for order in ending.rulings.tie_breaks]
    stage.stored = stage.before_replay + len(ending.played)
    stage.superseded = set(np.flatnonzero(~ending.conclusion.stands).tolist())
    for entry, place in day.places.items():
        place.disqualified = entry in out
    # Wear follows the matches that stand. Uses only rise, so that no ruling takes another entry's unlocks.
    if ending.lineup.game.has_wear:
        day.use_counts.clear()
    for entry, tallies in zip(ending.lineup.entries, ending.tallies, strict=True):
        earlier = {tally.label: tally for tally in day.use_counts.get(entry, ())}
        day.use_counts[entry] = tuple(_higher(tally, earlier.get(tally.label)) for tally in tallies)


def _higher(new: Tally, old: Tally | None) -> Tally:
    return Tally(new.label, max(old.firings, new.firings), max(old.matches, new.matches)) if old else new


def overall_table(season: Season) -> list[OverallRow[int]]:
    """The season must have each finished stage's table, and every entry that is disqualified."""
    method = season.settings["overall"] or default_method([stage.plan for stage in season.stages])
    return overall([stage.finish for stage in season.finished], method, disqualified=season.disqualified)


def champions(season: Season, table: Sequence[OverallRow[int]]) -> list[int]:
    """In order of entry. A tie has several, and there is none until the last stage has finished."""
    if len(season.finished) < len(season.stages):
        return []
    return sorted(row.entry for row in table if row.rank == 1 and not row.disqualified)
