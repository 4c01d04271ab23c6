"""The Counter: the builds that take the most points from some opponents, by the widest worst margin."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.duel.kernel.layout import Array
from engine.duel.lab.genes import SearchSpace, labelled
from engine.duel.lab.search import Search
from engine.duel.legality import check_build
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.skills import LEVELS
from engine.lab_tools import MAX_BUILDS, MAX_MATCHES, MAX_OPPONENTS, Build, Holding, Progress, usual_matches
from engine.standings.exact import shown
from engine.standings.points import DEFAULT_POINTS, Points, read_points
from engine.text.fields import Problems
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError

# The first temperatures: in wins against one opponent, and in points of HP.
_POINTS_HEAT = 0.3
_MARGIN_HEAT = 0.4
_TOO_ALIKE = 0.75  # Builds that share this much of their skills are one idea.


class _MostPoints:
    """Points count first, then the worst margin, then the mean margin."""

    def __init__(self, points: Points, opponents: int, unit: int) -> None:
        self._unit, self._points_heat = unit, _POINTS_HEAT * opponents**0.5
        # Awards may be any numbers, so each record of wins and draws goes by its place among all the totals.
        totals = {
            (wins, draws): points.earned(wins, draws, opponents - wins - draws)
            for wins in range(opponents + 1)
            for draws in range(opponents + 1 - wins)
        }
        places = {total: place for place, total in enumerate(sorted(set(totals.values()), reverse=True))}
        self._places = np.zeros((opponents + 1, opponents + 1))
        for record, total in totals.items():
            self._places[record] = places[total]
        awards = points.loss, points.draw, points.win
        self._awards = np.array(
            [(award - min(awards)) / (max(awards) - min(awards) or 1) for award in awards]
        )

    def worth(self, margins: Array) -> Array:
        place = self._places[(margins > 0).sum(axis=1), (margins == 0).sum(axis=1)]
        margin = margins.min(axis=1) + 0.49 * _squashed(margins.mean(axis=1), 10 * self._unit)
        worth: Array = 0.49 * _squashed(margin, 100 * self._unit) - place
        return worth

    def guide(self, margins: Array) -> Array:
        """A narrow loss is nearer to points than a wide one. Margins take over once every match is won."""
        earned = self._awards[np.sign(margins).astype(np.intp) + 1].sum(axis=1)
        nearness = 2 * _squashed(margins, 2 * self._unit).sum(axis=1) * (self._awards[2] - self._awards[0])
        worst = margins.min(axis=1)
        margin = (0.7 * worst + 0.3 * margins.mean(axis=1)) * (worst > 0)
        guide: Array = (earned + nearness) / self._points_heat + margin / (_MARGIN_HEAT * self._unit)
        return guide


def _squashed(values: Array, scale: float) -> Array:
    """In the same order, between -1 and 1."""
    squashed: Array = values / (abs(values) + scale)
    return squashed


def counter(
    opponents: Sequence[Sheet],
    rules: Rules,
    *,
    points: Sequence[float] = DEFAULT_POINTS,
    seed: int = 0,
    matches: int | None = None,
    count: int = 5,
    max_level: int = 1,
    holding: Holding[Sheet] | None = None,
    progress: Progress | None = None,
) -> list[Build[Sheet]]:
    """Best first. Any two differ in both skills and scores, so there may be fewer than `count`."""
    problems, awards = Problems(), read_points(points)
    matches = usual_matches(len(opponents)) if matches is None else matches
    problems.number(len(opponents), (1, MAX_OPPONENTS), _("The number of opponents"), ("opponents",))
    problems.number(matches, (max(1, len(opponents)), MAX_MATCHES), "matches", ("matches",))
    problems.number(count, (1, MAX_BUILDS), "count", ("count",))
    problems.number(max_level, (LEVELS[0], LEVELS[-1]), "max_level", ("max_level",))
    if holding:
        held = holding.sheet
        check_build(held.hp, held.speed, [skill.kind for skill in held.skills], rules, problems)
    if problems.found:
        raise IllegalError(problems.found)

    space = SearchSpace(rules, max_level, holding)
    goal = _MostPoints(awards, len(opponents), rules.hp_per_point)
    search = Search(space, opponents, goal, matches, progress)
    found = search.run(
        seed=seed, count=count, starts=[space.present()], too_alike=1 if holding else _TOO_ALIKE
    )
    return [
        _build(sheet if holding else labelled(sheet, f"Counter {number}"), scores, awards)
        for number, (sheet, scores, _worth) in enumerate(found, 1)
    ]


def _build(sheet: Sheet, scores: Array, awards: Points) -> Build[Sheet]:
    margins = scores[:, 0] - scores[:, 1]
    losses, draws, wins = np.bincount(np.sign(margins) + 1, minlength=3).tolist()
    return Build(
        sheet,
        tuple((mine, theirs) for mine, theirs in scores.tolist()),
        margin=int(margins.min()),
        points=shown(awards.earned(wins, draws, losses), awards.scale),
        wins=wins,
        draws=draws,
        losses=losses,
    )


def renamed(sheet: Sheet, name: str) -> Sheet:
    return replace(sheet, name=name)


def keeps(build: Sheet, held: Sheet) -> bool:
    mine, theirs = ({(skill.label, skill.kind) for skill in sheet.skills} for sheet in (build, held))
    return (build.hp, build.speed, mine) == (held.hp, held.speed, theirs)
