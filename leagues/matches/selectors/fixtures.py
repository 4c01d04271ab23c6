"""Who meets whom in a stage, as far as that is known, whether or not they have played yet."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.formats.round_robin import berger, schedules
from engine.results import Pairs
from engine.season import state
from engine.season.lineup import take_attendance
from engine.season.rulings import rulings_for
from engine.stages import Format, MatchName, no_results
from engine.stages.running import trace
from engine.stages.traces import join_pairs
from engine.values import Integers
from leagues.matches.lineup_cache import place_ids_of
from leagues.matches.models import Match, current_ids, first_match_id
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.matches.selectors.searching import matches_in
from leagues.matches.store import read_matches
from leagues.seasons.models import Stage
from leagues.seasons.selectors.entries import may_play
from leagues.seasons.selectors.lineups import lineup_of
from leagues.seasons.selectors.season import load_season


class Side(NamedTuple):
    """`place` is None for an entry that is about to join."""

    entry: int
    name: str
    place: int | None


@dataclass(frozen=True)
class Fixture:
    matchday: int
    group: int
    round: int
    slot: int
    name: MatchName
    a: Side
    b: Side
    match: Match | None

    def opponent_of(self, entry: int) -> Side:
        return self.b if self.a.entry == entry else self.a


class Fixtures:
    """A stage's, by round, group and slot. Take slices of it: a round robin's are made as they are read."""

    def __init__(self, stage: Stage, *, matchday: int | None = None, entry: int | None = None) -> None:
        self._stage, self._plan = stage, stage.plan
        rows = list(lineup_of(stage).values_list("entry", "name", "pk", *state.Seat._fields))
        self._sides = [Side(*row[:3]) for row in rows]
        self._seats = [state.Seat(*row[3:]) for row in rows]
        self._rounds = range(1, self._plan.most_rounds(len(rows)) + 1)
        if matchday:
            wanted = self._plan.rounds_of(matchday)
            self._rounds = self._rounds[wanted.start - 1 : wanted.stop - 1]
        self._homes = np.array([seat.group for seat in self._seats])
        self._pairs: Pairs | None = None
        if not self._rounds:
            self._pairs = no_results().pairs
        elif self._plan.format is not Format.ROUND_ROBIN:
            self._pairs = self._drawn(entry)
        elif entry:
            self._pairs = self._schedule_of(entry)

    def __len__(self) -> int:
        return int(self._ends()[-1]) if self._pairs is None else len(self._pairs)

    def __getitem__(self, some: slice) -> list[Fixture]:
        rows = (self._scheduled(some) if self._pairs is None else self._pairs[some]).table().tolist()
        played = self._played(rows)
        return [
            Fixture(
                min(self._plan.matchday_of(round), self._stage.last_matchday),
                *(group, round, slot),
                self._plan.match_name(len(self._seats), group, round, slot),
                *(self._sides[a], self._sides[b]),
                played.get((group, round, slot)),
            )
            for group, round, slot, a, b in rows
        ]

    def _played(self, rows: list[list[int]]) -> dict[tuple[int, int, int], Match]:
        if not rows or self._plan.matchday_of(rows[0][1]) > self._stage.last_locked + bool(
            self._stage.finished_at
        ):
            return {}
        firsts, seconds = ({self._sides[row[seat]].place or 0 for row in rows} for seat in (3, 4))
        matches = matches_in([self._stage], between=(firsts, seconds))
        matches = matches.filter(round__range=(rows[0][1], rows[-1][1]))
        return {(match.group, match.round, match.slot): match for match in matches}

    # A round robin

    def _ends(self) -> Integers:
        """How many fixtures there are by the end of each of the rounds."""
        sizes, counts = np.unique(np.bincount(self._homes)[1:], return_counts=True)
        plays = np.array(self._rounds)[:, np.newaxis] <= sizes - 1 + sizes % 2
        return np.asarray((plays * (sizes // 2) * counts).sum(axis=1).cumsum())

    def _scheduled(self, some: slice) -> Pairs:
        ends = self._ends()
        start, stop, _step = some.indices(int(ends[-1]))
        first, last = np.searchsorted(ends, [start, stop - 1], side="right").tolist()
        rounds = slice(self._rounds.start - 1 + first, self._rounds.start + last)
        pairs = join_pairs([each for _group, each in schedules(self._homes, self._plan.groups, rounds)])
        before = int(ends[first - 1]) if first else 0
        return _in_order(pairs)[start - before : stop - before]

    def _schedule_of(self, entry: int) -> Pairs:
        if (own := self._index_of(entry)) is None:
            return no_results().pairs
        members = np.flatnonzero(self._homes == self._homes[own])
        pairs = berger(len(members), slice(self._rounds.start - 1, self._rounds.stop - 1))
        pairs = pairs[(pairs.sides == np.searchsorted(members, own)).any(axis=1)]
        return Pairs(pairs.group * self._homes[own], pairs.round, pairs.slot, members[pairs.sides])

    def _index_of(self, entry: int) -> int | None:
        return next((index for index, side in enumerate(self._sides) if side.entry == entry), None)

    # A Swiss or a bracket

    def _drawn(self, entry: int | None) -> Pairs:
        """Those that have been played, and those that follow from them."""
        stage, missed, through = self._stage, self._stage.missed, None
        if self._plan.format is Format.SWISS:
            is_cancelled = stage.state == Stage.State.CANCELLED
            through = self._plan.rounds_of(stage.matchday - is_cancelled)[-1]
            if stage.state == Stage.State.OPEN:
                missed = self._expect()
        field = tuple(self._seats), tuple(map(tuple, missed)), through
        entries = tuple(side.entry for side in self._sides)
        pairs = _traced(stage, stage.generation, stage.settled, stage.locked_at, entries, *field)
        pairs = pairs[(pairs.round >= self._rounds.start) & (pairs.round < self._rounds.stop)]
        return pairs[(pairs.sides == self._index_of(entry)).any(axis=1)] if entry else pairs

    def _expect(self) -> list[list[int]]:
        """Seat those who would join if the open matchday locked now, and return the rounds missed by then.

        It takes every sheet to be legal, since that is as secret as the sheet.
        """
        row, league = self._stage, self._stage.league
        season = load_season(league, league.entries.all())
        stage, sent = season.stage(row.number), set(row.sealed.values_list("entry", flat=True))
        has_a_sheet = sent | {entry for entry in may_play(row) if season.last_place(entry)}
        playing = (has_a_sheet & season.active) - stage.disqualified
        take_attendance(season, stage, stage.seats.keys() - playing, playing)
        joining = list(stage.seats)[len(self._sides) :]
        self._sides += [Side(entry, season.entries[entry].name, None) for entry in joining]
        self._seats = list(stage.seats.values())
        return stage.missed


def _in_order(pairs: Pairs) -> Pairs:
    return pairs[np.lexsort((pairs.slot, pairs.group, pairs.round))]


@lru_cache(maxsize=16)
def _traced(
    stage: Stage,
    _generation: int,
    settled: int,
    _locked_at: datetime,
    entries: tuple[int, ...],
    seats: tuple[state.Seat, ...],
    missed: tuple[tuple[int, ...], ...],
    through: int | None,
) -> Pairs:
    """Kept, since pairing a large Swiss round takes half a second."""
    ids = range(current_ids(stage).start, first_match_id(stage.pk) + settled)
    played, field = read_matches(stage, place_ids_of(stage), ids), state.field_of(seats, missed, through)
    traced = trace(stage.plan, field, played, rulings_for(recorded_rulings_of(stage), entries))
    return _in_order(join_pairs([played.pairs[traced.stands], traced.waiting]))
