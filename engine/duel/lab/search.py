"""The search for good builds: anneal, keep the plainest form that does no worse, and confirm."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.duel.bulk import play_many
from engine.duel.kernel.layout import Array
from engine.duel.lab.annealing import Goal, anneal
from engine.duel.lab.genes import SearchSpace, labelled
from engine.duel.rules import Rules
from engine.duel.sheet import MAX_CELLS, Line, Sheet, Step
from engine.lab_tools import Progress


def plainer(sheet: Sheet, rules: Rules) -> Iterator[Sheet]:
    """Drafts, boldest first, each with fewer skills named, steps, counts, targets or levels."""
    charges = {skill.label: rules.numbers(skill.kind, skill.level).charge for skill in sheet.skills}
    for label in dict.fromkeys(step.label for line in sheet.lines for step in line if step.label):
        yield replace(sheet, lines=tuple(tuple(s for s in line if s.label != label) for line in sheet.lines))
        yield replace(sheet, lines=tuple(_rested(line, label, charges[label]) for line in sheet.lines))
    for index, line in enumerate(sheet.lines):
        for shorter in _plainer_lines(line, charges):
            yield replace(sheet, lines=(*sheet.lines[:index], shorter, *sheet.lines[index + 1 :]))
    for index, skill in enumerate(sheet.skills):
        options = [replace(skill, target=None)] if skill.target else []
        options += [replace(skill, level=level) for level in range(1, skill.level)]
        for option in options:
            yield replace(sheet, skills=(*sheet.skills[:index], option, *sheet.skills[index + 1 :]))


def _rested(line: Line, label: str, charge: int) -> Line:
    return tuple(Step(None, step.cells or charge) if step.label == label else step for step in line)


def _plainer_lines(line: Line, charges: dict[str, int]) -> Iterator[Line]:
    for length in range(
        len(line) - 1
    ):  # A tail that only repeats the start, or that the match never reaches.
        yield line[:length]
    for index, step in enumerate(line):
        before, after = line[:index], line[index + 1 :]
        yield before + after
        if step.label:  # It may only be passing the time.
            yield before + _rested((step,), step.label, charges[step.label]) + after
        if step.cells:
            yield (*before, Step(step.label), *after)
        if after and after[0].label == step.label:
            usual = charges[step.label] if step.label else 1
            if (cells := (step.cells or usual) + (after[0].cells or usual)) <= MAX_CELLS:
                yield (*before, Step(step.label, cells), *after[1:])


_MIX_HEAT = 0.03  # The first temperature, in expected wins.
_TIDYING_SHARE = 0.1
_DRAFTS_AT_ONCE = 16
_MATCHES_BETWEEN_REPORTS = 100_000


class FoundBuild(NamedTuple):
    sheet: Sheet
    scores: Array  # (mine, theirs) against each opponent.
    worth: float


def heft(rules: Rules) -> float:
    """How many matches of a search's allowance one match uses. Its work goes with points times turns."""
    return max(1.0, rules.budget * rules.turn_limit / 2000)


class Search:
    """One run. It plays at most `matches`, or one against each opponent if that is more."""

    def __init__(
        self,
        space: SearchSpace,
        opponents: Sequence[Sheet],
        goal: Goal,
        matches: int,
        progress: Progress | None = None,
    ) -> None:
        self._space, self._opponents, self._goal, self._progress = space, opponents, goal, progress
        self._allowance = max(int(matches / heft(space.rules)), len(opponents))
        self._next_report = self.played = 0

    def run(
        self, *, seed: int, count: int, starts: Sequence[Sheet] = (), too_alike: float = 1
    ) -> list[FoundBuild]:
        """From 1 to `count` builds, best first. Any two differ in scores, and are not `too_alike`."""
        space, room = self._space, self._room()
        tidying = max(int(room * _TIDYING_SHARE), min(room // 2, 60 * count), 1)
        champions = anneal(
            space,
            self._opponents,
            self._goal,
            seed=seed,
            candidates=room - tidying,
            starts=starts,
            spend=self._spend,
        )
        found: list[FoundBuild] = []
        for sheet in map(space.decode, champions) if champions else [space.present()]:
            if len(found) >= count or not self._room():
                break
            if any(_likeness(sheet, other.sheet) >= too_alike for other in found):
                continue
            build = self._tidy(self._score([sheet])[0])
            if found and not self._room():
                break  # Its tidying was cut short.
            twins = [
                _likeness(build.sheet, other.sheet) >= too_alike or np.array_equal(build.scores, other.scores)
                for other in found
            ]
            if all(build.worth > twin.worth for twin in compress(found, twins)):
                found = [*(other for other, twin in zip(found, twins, strict=True) if not twin), build]
        if self._progress:
            self._progress(self.played)
        return sorted(found, key=lambda build: -build.worth)

    def _room(self) -> int:
        """How many more builds can be played."""
        return (self._allowance - self.played) // len(self._opponents)

    def _spend(self, matches: int) -> None:
        self.played += matches
        if self._progress and self.played >= self._next_report:
            self._next_report = self.played + int(_MATCHES_BETWEEN_REPORTS / heft(self._space.rules) ** 1.3)
            self._progress(self.played)

    def _score(self, sheets: Sequence[Sheet]) -> list[FoundBuild]:
        pairs = np.indices((len(sheets), len(self._opponents))).reshape(2, -1).T + np.array([0, len(sheets)])
        hp, _turns = play_many([*sheets, *self._opponents], pairs, self._space.rules)
        self._spend(len(pairs))
        scores = hp.reshape(len(sheets), -1, 2)
        worth = self._goal.worth((scores[..., 0] - scores[..., 1]).astype(np.float64))
        return list(map(FoundBuild, sheets, scores, worth.tolist()))

    def _tidy(self, build: FoundBuild) -> FoundBuild:
        drafts = self._plainer(build.sheet)
        while batch := list(islice(drafts, min(_DRAFTS_AT_ONCE, self._room()))):
            best = max(self._score(batch), key=lambda draft: draft.worth)
            if best.worth >= build.worth:
                build, drafts = best, self._plainer(best.sheet)
        return build

    def _plainer(self, sheet: Sheet) -> Iterator[Sheet]:
        space = self._space
        return map(space.complete, filter(space.allows_levels, plainer(sheet, space.rules)))


def _likeness(one: Sheet, other: Sheet) -> float:
    """The skills in use that both have at the same level, as a share of the longer list."""
    mine, theirs = _picks(one), _picks(other)
    return (mine & theirs).total() / max(mine.total(), theirs.total()) if mine or theirs else 1.0


def _picks(sheet: Sheet) -> Counter[object]:
    named = {step.label for line in sheet.lines for step in line}
    return Counter((skill.kind, skill.level) for skill in sheet.skills if skill.label in named)


@dataclass(frozen=True)
class _BeatTheMix:
    weights: Array
    hp_per_point: int

    def value(self, margins: Array) -> Array:
        return self._mean(np.sign(margins))

    def worth(self, margins: Array) -> Array:
        return self.value(margins) + 1e-5 * self._lead(margins)

    def guide(self, margins: Array) -> Array:
        guide: Array = (self.value(margins) + self._lead(margins)) / _MIX_HEAT
        return guide

    def _lead(self, margins: Array) -> Array:
        return self._mean(margins / (np.abs(margins) + self.hp_per_point))

    def _mean(self, results: Array) -> Array:
        """Not a matrix product, whose rounding may depend on a row's place and on the processor."""
        mean: Array = (results * self.weights).sum(axis=-1)
        return mean


def best_responses(
    opponents: Sequence[Sheet],
    weights: ArrayLike,
    rules: Rules,
    *,
    seed: int,
    matches: int,
    max_level: int,
    count: int,
    starts: Sequence[Sheet] = (),
    progress: Progress | None = None,
) -> tuple[list[tuple[Sheet, float]], int]:
    """Up to `count` builds that do best against a mix, best first, and the number of matches played.

    A build's value is its expected wins minus losses, from -1 to 1; HP margins break ties. Up to half of
    the chains set out from `starts`.
    """
    shares = np.asarray(weights, np.float64)
    if shares.shape != (len(opponents),) or not (shares > 0).any():
        raise ValueError("A mix needs one weight for each opponent, and at least one above 0.")
    playing = np.flatnonzero(shares > 0).tolist()
    goal = _BeatTheMix(shares[playing] / shares[playing].sum(), rules.hp_per_point)
    search = Search(
        SearchSpace(rules, max_level), [opponents[index] for index in playing], goal, matches, progress
    )
    responses = [
        (labelled(sheet, f"Response {number}"), float(goal.value(scores[:, 0] - scores[:, 1])))
        for number, (sheet, scores, _worth) in enumerate(search.run(seed=seed, count=count, starts=starts), 1)
    ]
    return responses, search.played
