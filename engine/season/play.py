"""Playing a locked matchday, finishing it, and totalling the league."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from engine.results import Pairs, Results
from engine.season.dice import pairing_seeds
from engine.season.rulings import RecordedRulings, disqualified, rulings_for
from engine.season.state import Season, Stage
from engine.stages import (
    Conclusion,
    Form,
    Method,
    OverallRow,
    Rulings,
    StageRow,
    conclude,
    default_method,
    forms_of,
    is_over,
    overall,
    play_out,
)
from engine.stages.hill import fallen_in
from engine.stages.verdicts import SUPERSEDED, Flags
from engine.values import Announce, Json, Played, Tally


class Lineup:
    """All that a matchday's matches rest on. `entries`, `seats` and the sheets are in seed order.

    An entrant that sits the matchday out keeps its seat, with its last sheet.
    """

    def __init__(self, season: Season, stage: Stage, matchday: int | None = None) -> None:
        """That of the last lock, unless another is named."""
        self.matchday = matchday = matchday or stage.last_locked
        self.game, self.plan, self.field = season.game_of(stage), stage.plan, stage.entrants
        self.written_rules, self.rules = stage.rules, season.rules_of(stage)
        self.dice = stage.matchdays[matchday].dice
        self.entries, self.seats = list(stage.seats), list(stage.seats.values())
        # One that joined later has no match here, so any sheet holds its seat.
        self.written_sheets = [
            (stage.place_by(e, matchday) or stage.places[e][0]).sheet for e in self.entries
        ]
        self._is_last = matchday == stage.last_locked

    @cached_property
    def sheets(self) -> Sequence[Any]:
        """The sheets, ready for the game's fast path."""
        return self.game.prepare([self.game.load_sheet(sheet) for sheet in self.written_sheets], self.rules)

    def warm_up(self, announce: Announce) -> None:
        self.game.warm_up(self.plan.total(len(self.entries)), announce)

    def play(self, pairs: Pairs) -> Played:
        return self.game.play_pairs(self.sheets, pairs.sides, self.rules, pairing_seeds(self.dice, pairs))

    def rows_in(self, played: Results) -> Flags:
        """Which matches earn anything in this matchday. No forfeit does. The last has any added later."""
        rounds, own = played.pairs.round, self.plan.rounds_of(self.matchday)
        rows = np.asarray((rounds >= own.start) & (self._is_last | (rounds < own.stop)))
        if away := self.field.absent_in(own.start):
            rows &= ~np.isin(played.pairs.sides, list(away)).any(axis=1)
        return rows

    def tally(self, played: Results, stands: Flags) -> Sequence[tuple[Tally, ...]]:
        """Return each entrant's tallies, over the matchday's matches that stand."""
        rows = stands & self.rows_in(played)
        own = played if rows.all() else played[rows]
        return self.game.tally(self.sheets, own.pairs.sides, own.lengths, self.rules, own.wear)


Play = Callable[[Lineup, Pairs], Played]
"""Gives what `Lineup.play` does. A caller's own may count the work, or have the results already."""


def play_on(
    season: Season, stage: Stage, played: Results, announce: Announce, play: Play = Lineup.play
) -> Results:
    """Return the new matches that bring the stage up to its last lock, each with its matchday's sheets."""
    lineup_in = cache(partial(Lineup, season, stage))

    def play_round(pairs: Pairs) -> Played:
        lineup = lineup_in(min(stage.plan.matchday_of(int(pairs.round[0])), stage.last_locked))
        lineup.warm_up(announce)
        return play(lineup, pairs)

    return play_out(
        stage.plan, stage.entrants, played, rulings_for(stage.rulings, list(stage.seats)), play_round
    )


@dataclass(frozen=True)
class Ending:
    """What a stage's matches come to at the end of a matchday. `tallies` are each entrant's in that one."""

    lineup: Lineup
    played: Results
    recorded_rulings: RecordedRulings
    rulings: Rulings
    conclusion: Conclusion
    tallies: Sequence[tuple[Tally, ...]]
    forms: Sequence[Form]
    """Each entrant's; none in a stage that is not played by matchdays."""
    is_over: bool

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
    is_last = is_over(lineup.plan, lineup.field, played, rulings)
    so_far = lineup.plan, lineup.field.up_to(None) if is_last else lineup.field, played, rulings
    conclusion = conclude(*so_far)
    tallies = lineup.tally(played, conclusion.stands)
    forms = forms_of(*so_far, conclusion, lineup.matchday) if lineup.plan.rounds_per_matchday else []
    return Ending(lineup, played, list(recorded_rulings), rulings, conclusion, tallies, forms, is_last)


def end_matchday(stage: Stage, ending: Ending) -> Json:
    """End the matchday that is being played. Return the details of its record in the trail.

    That is `stage.finished` if it was the last. Otherwise it is `matchday.finished`, and the next waits.
    """
    take_ending(stage, ending)
    details = stage.which() | {"played": stage.standing}
    if ending.is_over:
        stage.state = "finished"
    else:
        stage.matchday += 1
        stage.state = "waiting"
    return details


def take_ending(stage: Stage, ending: Ending) -> None:
    """Give the stage that table and its last matchday those tallies, in place of any that they had."""
    stage.table, stage.disqualified = ending.table, disqualified(ending.recorded_rulings)
    stage.tie_breaks = [list(order) for order in ending.rulings.tie_breaks]
    stage.fallen = fallen_in(stage.finish)
    stage.stored = stage.before_replay + len(ending.played)
    stage.superseded = set(np.flatnonzero(~ending.conclusion.stands).tolist())
    count_uses(stage, ending.lineup, ending.tallies)


def count_uses(stage: Stage, lineup: Lineup, tallies: Sequence[tuple[Tally, ...]]) -> None:
    """Wear follows the matches that stand. Uses only rise, so that no ruling takes another's unlocks."""
    counted = dict(zip(lineup.entries, tallies, strict=True))
    for entry in stage.places:
        if (place := stage.place_by(entry, lineup.matchday)) is None or place.matchday != lineup.matchday:
            continue
        if lineup.game.has_wear:
            place.tallies = counted.get(entry, ())
        elif entry in counted:
            earlier = {tally.label: tally for tally in place.tallies}
            place.tallies = tuple(_higher(tally, earlier.get(tally.label)) for tally in counted[entry])


def _higher(new: Tally, old: Tally | None) -> Tally:
    return Tally(new.label, max(old.firings, new.firings), max(old.matches, new.matches)) if old else new


def overall_table(season: Season) -> list[OverallRow[int]]:
    """The season must have every entry that is disqualified, and each finished stage's table.

    Once a hill has been played, only its latest repeat counts.
    """
    if (finished := season.finished) and (hill := finished[-1]).plan.repeat:
        return overall([hill.finish], Method.LAST_STAGE, disqualified=season.disqualified, first=hill.number)
    method = season.settings["overall"] or default_method([stage.plan for stage in season.stages])
    return overall([stage.finish for stage in finished], method, disqualified=season.disqualified)


def champions(season: Season, table: Sequence[OverallRow[int]]) -> list[int]:
    """In order of entry. A tie has several, and there is none until the last stage has finished."""
    if len(season.finished) < len(season.stages):
        return []
    return sorted(row.entry for row in table if row.rank == 1 and not row.disqualified)
