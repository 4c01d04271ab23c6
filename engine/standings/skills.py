"""How often each skill was picked, at what level, and how those who picked it scored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import fsum

from engine.standings.rows import Row

Picks = Iterable[tuple[str, int]]


@dataclass(frozen=True, slots=True)
class PickRecord:
    """`picks` counts every copy on a sheet. The rest count each of the `entrants` once.

    `share` is their part of the table. `win_rate` takes a draw as half a win, and is None with no matches.
    """

    picks: int
    entrants: int
    share: float
    wins: int
    draws: int
    losses: int
    win_rate: float | None
    mean_points: float
    best_rank: int


@dataclass(frozen=True, slots=True)
class LevelRecord(PickRecord):
    level: int


@dataclass(frozen=True, slots=True)
class SkillStatistics(PickRecord):
    skill: str
    mean_level: float
    levels: list[LevelRecord]


def skill_statistics(
    picks: Sequence[Picks] | Mapping[int, Picks], rows: Sequence[Row[int]]
) -> list[SkillStatistics]:
    """A line for each skill of the entrants in `rows`, the most widely picked first.

    `picks[entrant]` is that entrant's (skill, level) pairs.
    """
    by_entrant = {row.entrant: row for row in rows}
    copies: defaultdict[str, defaultdict[int, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    for entrant in by_entrant:
        for skill, level in picks[entrant]:
            copies[skill][level][entrant] += 1

    def showing(holders: Counter[int]) -> tuple[int, int, float, int, int, int, float | None, float, int]:
        theirs = [by_entrant[entrant] for entrant in holders]
        wins, draws, losses = map(
            sum, zip(*((row.wins, row.draws, row.losses) for row in theirs), strict=True)
        )
        played = wins + draws + losses
        return (
            holders.total(),
            len(theirs),
            round(len(theirs) / len(rows), 4),
            wins,
            draws,
            losses,
            round((wins + draws / 2) / played, 4) if played else None,
            round(fsum(row.points for row in theirs) / len(theirs), 4),
            min(row.rank for row in theirs),
        )

    lines = []
    for skill, by_level in copies.items():
        holders: Counter[int] = sum(by_level.values(), Counter())
        levels = [LevelRecord(*showing(by_level[level]), level) for level in sorted(by_level)]
        mean_level = round(sum(each.level * each.picks for each in levels) / holders.total(), 4)
        lines.append(SkillStatistics(*showing(holders), skill, mean_level, levels))
    return sorted(lines, key=lambda line: (-line.entrants, line.skill))
