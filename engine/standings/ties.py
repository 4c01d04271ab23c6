"""Splitting a field by one criterion after another, until each entrant is alone or the criteria run out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate

from engine.standings.criteria import Criterion, Measure
from engine.standings.crosstable import Crosstable
from engine.standings.exact import shown
from engine.standings.rows import Step


@dataclass(frozen=True, slots=True)
class Level:
    """Entrants who are level so far, in seed order. They fill the table's positions from `first`."""

    entrants: list[int]
    first: int
    next_criterion: int
    mini_league: Crosstable | None  # None where no head-to-head criterion will ask for it


def break_ties(
    field: Crosstable,
    criteria: Mapping[str, Criterion],
    overall: Mapping[str, list[int]],
    tiers: list[int] | None = None,
) -> tuple[list[Level], list[list[Step]]]:
    """The sets that nothing splits, best first, and each entrant's steps.

    `overall` has the whole field's totals for every criterion that is not head-to-head. `tiers` splits
    the field before any criterion does.
    """
    names, rules = list(criteria), list(criteria.values())
    steps: list[list[Step]] = [[] for _ in range(field.size)]
    settled = []
    # A stack and not recursion: head-to-head can peel a large tie a few entrants at a time.
    waiting = [Level(list(range(field.size)), 1, 0, _without_byes(field))]
    if tiers:
        league = waiting[0].mini_league if any(rule.among_tied for rule in rules) else None
        waiting = list(_divide(waiting[0], _split(tiers, tiers), 0, league))
    while waiting:
        level = waiting.pop()
        index = level.next_criterion
        if len(level.entrants) < 2 or index == len(names):
            settled.append(level)
            continue

        name, criterion = names[index], rules[index]
        if criterion.among_tied:
            assert level.mini_league is not None
            figures = level.mini_league.totals(criterion.measure)
            unmet = sum(level.mini_league.unmet) // 2
            parts = _split_mini_league(level.mini_league, criterion.measure, figures)
        else:
            figures, unmet = [overall[name][entrant] for entrant in level.entrants], 0
            parts = _split(figures, figures)

        scale = field.scale(criterion.measure)
        for entrant, figure in zip(level.entrants, figures, strict=True):
            value = shown(figure, scale)
            steps[entrant].append(
                Step(criterion=name, value=value, level=len(figures), first=level.first, unmet=unmet)
            )

        following = _start_of_run(rules, index) if criterion.among_tied and len(parts) > 1 else index + 1
        wanted = any(rule.among_tied for rule in rules[following:])
        waiting.extend(_divide(level, parts, following, level.mini_league if wanted else None))
    return sorted(settled, key=lambda level: level.first), steps


def _without_byes(field: Crosstable) -> Crosstable:
    return replace(field, byes=0 * field.byes) if field.byes.any() else field


def _start_of_run(rules: list[Criterion], index: int) -> int:
    """A smaller tie is a new mini-league, so it faces all the adjoining head-to-head criteria afresh."""
    while index and rules[index - 1].among_tied:
        index -= 1
    return index


def _split_mini_league(league: Crosstable, measure: Measure, figures: list[int]) -> list[list[int]]:
    """Where some never met, split only as far as no result of the missing matches could undo."""
    if not any(league.unmet):
        return _split(figures, figures)
    if measure is not Measure.POINTS:
        return [list(range(league.size))]  # A missing match could have had any score.
    awards = (league.points.win, league.points.draw, league.points.loss, 0)
    return _split(
        [figure + unmet * min(awards) for figure, unmet in zip(figures, league.unmet, strict=True)],
        [figure + unmet * max(awards) for figure, unmet in zip(figures, league.unmet, strict=True)],
    )


def _split(least: list[int], most: list[int]) -> list[list[int]]:
    """Places in parts, best first, cut wherever the least of all above beats the most of all below."""
    order = sorted(range(len(least)), key=least.__getitem__)
    ceilings = accumulate((most[place] for place in order), max)
    parts = [[order[0]]]
    for place, ceiling in zip(order[1:], ceilings, strict=False):
        if least[place] > ceiling:
            parts.append([])
        parts[-1].append(place)
    return [sorted(part) for part in reversed(parts)]


def _divide(
    level: Level, parts: list[list[int]], following: int, league: Crosstable | None
) -> Iterator[Level]:
    if len(parts) == 1:
        yield Level(level.entrants, level.first, following, league)
        return
    ties = [part for part in parts if len(part) > 1]
    leagues = iter(league.among(ties) if league and ties else ())
    first = level.first
    for part in parts:
        entrants = [level.entrants[place] for place in part]
        yield Level(entrants, first, following, next(leagues, None) if len(part) > 1 else None)
        first += len(part)
