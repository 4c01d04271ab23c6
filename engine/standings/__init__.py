"""League tables: points, tie-breaks and the arithmetic behind each place."""

from engine.standings.criteria import DEFAULT_CRITERIA, criterion_named, read_criteria
from engine.standings.explain import Share, shares
from engine.standings.points import DEFAULT_POINTS, read_points
from engine.standings.ranking import rank, table
from engine.standings.rows import Row, Step
from engine.standings.skills import skill_statistics
from engine.standings.strength import ratings

__all__ = [
    "DEFAULT_CRITERIA",
    "DEFAULT_POINTS",
    "Row",
    "Share",
    "Step",
    "criterion_named",
    "rank",
    "ratings",
    "read_criteria",
    "read_points",
    "shares",
    "skill_statistics",
    "table",
]
