"""League tables: points, tie-breaks and the arithmetic behind each place."""

from engine.standings.criteria import DEFAULT_CRITERIA
from engine.standings.explain import Share, shares
from engine.standings.points import DEFAULT_POINTS
from engine.standings.ranking import rank, table
from engine.standings.rows import Row, Step
from engine.standings.strength import ratings

__all__ = [
    "DEFAULT_CRITERIA",
    "DEFAULT_POINTS",
    "Row",
    "Share",
    "Step",
    "rank",
    "ratings",
    "shares",
    "table",
]
