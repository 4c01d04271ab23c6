"""Stages played in memory. A `beats(a, b)` function gives the two scores."""

import random
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.results import Results
from engine.stages import (
    Field,
    Plan,
    Rulings,
    conclude,
    join_results,
    match_key,
    no_results,
    play_out,
    read_plan,
)

SINGLE, DOUBLE = "single_elimination", "double_elimination"


def by_seed(a, b):
    return (1, 0) if a < b else (0, 1)


def drawn(a, b):
    return 0, 0


def by_luck(seed):
    """Fixed for each pair, as a game with no dice is, and sometimes a draw."""

    def beats(a, b):
        luck = random.Random(seed * 10**8 + min(a, b) * 10**4 + max(a, b))
        scores = luck.randrange(5), luck.randrange(5)
        return scores if a < b else scores[::-1]

    return beats


def with_upsets(*upsets):
    """The better seed wins, except for these (winner, loser) pairs."""
    return lambda a, b: (1, 0) if (a, b) in upsets else (0, 1) if (b, a) in upsets else by_seed(a, b)


def table_of(results):
    return np.column_stack([results.pairs.table(), results.scores, results.lengths])


@dataclass(frozen=True)
class Staged:
    plan: Plan
    field: Field
    beats: object
    played: Results
    rulings: Rulings

    def ruled(self, **rulings):
        """Played out under these rulings alone, keeping every match so far."""
        rulings = Rulings(**rulings)
        fresh = play_out(self.plan, self.field, self.played, rulings, self._play)
        return replace(self, played=join_results([self.played, fresh]), rulings=rulings)

    def _play(self, pairs):
        sides = pairs.sides
        return np.array([self.beats(a, b) for a, b in sides.tolist()]), np.ones(len(sides), dtype=int)

    def only(self, rows):
        return replace(self, played=Results.from_table(table_of(self.played)[rows]))

    def shuffled(self, seed):
        return self.only(np.random.default_rng(seed).permutation(len(self.played)))

    @cached_property
    def end(self):
        return conclude(self.plan, self.field, self.played, self.rulings)

    @property
    def rows(self):
        return self.end.rows

    def column(self, name):
        return [getattr(row, name) for row in self.rows]

    def row(self, entrant):
        return next(row for row in self.rows if row.entrant == entrant)

    def code(self, group, round, slot):
        return self.plan.match_name(self.field.size, group, round, slot).code

    @property
    def matches(self):
        """Those that stand, by code."""
        table = self.played.pairs.table()[self.end.stands].tolist()
        return {self.code(*row[:3]): tuple(row[3:]) for row in table}

    @property
    def passes(self):
        return [(self.code(one.group, one.round, one.slot), one.kind, one.entrant) for one in self.end.passes]

    def key(self, a, b):
        return next(match_key(*row) for row in self.played.pairs.table().tolist() if set(row[3:]) == {a, b})


def stage(size, beats=by_seed, *, owners=None, origins=None, **settings):
    return Staged(read_plan(settings), Field(size, owners, origins), beats, no_results(), Rulings()).ruled()
