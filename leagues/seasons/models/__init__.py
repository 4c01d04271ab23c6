from leagues.seasons.models.entries import ClaimLink, Entry, Submission
from leagues.seasons.models.leagues import (
    Bar,
    DiceSecret,
    Farewell,
    Invitation,
    League,
    Matchday,
    Staff,
    Stage,
    Void,
)
from leagues.seasons.models.lineups import (
    Absence,
    Doubt,
    FormerSheet,
    OverallStanding,
    Place,
    Standing,
    UseCount,
)

__all__ = [
    "Absence",
    "Bar",
    "ClaimLink",
    "DiceSecret",
    "Doubt",
    "Entry",
    "Farewell",
    "FormerSheet",
    "Invitation",
    "League",
    "Matchday",
    "OverallStanding",
    "Place",
    "Staff",
    "Stage",
    "Standing",
    "Submission",
    "UseCount",
    "Void",
]
