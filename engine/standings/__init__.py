"""League tables: points, tie-breaks and the arithmetic behind each place."""

from engine.standings.criteria import (
    ALIASES,
    CRITERIA,
    DEFAULT_CRITERIA,
    Criterion,
    criterion_named,
    read_criteria,
)
from engine.standings.explain import Share, shares
from engine.standings.points import DEFAULT_POINTS, read_points
from engine.standings.ranking import rank, table
from engine.standings.rows import Row, Step

__all__ = [
    "ALIASES",
    "CRITERIA",
    "DEFAULT_CRITERIA",
    "DEFAULT_POINTS",
    "Criterion",
    "Row",
    "Share",
    "Step",
    "criterion_named",
    "rank",
    "read_criteria",
    "read_points",
    "shares",
    "table",
]
