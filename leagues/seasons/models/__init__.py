from leagues.seasons.models.entries import ClaimLink, Entry, FormerName, Submission
from leagues.seasons.models.leagues import (
    DiceSecret,
    Farewell,
    League,
    Matchday,
    Stage,
    Void,
    bulk_of,
    recent_stages,
)
from leagues.seasons.models.lineups import (
    Absence,
    Doubt,
    FormerSheet,
    OverallStanding,
    Place,
    Repeat,
    Standing,
    UseCount,
)
from leagues.seasons.models.people import Bar, Invitation, Offer, Staff

__all__ = [
    "Absence",
    "Bar",
    "ClaimLink",
    "DiceSecret",
    "Doubt",
    "Entry",
    "Farewell",
    "FormerName",
    "FormerSheet",
    "Invitation",
    "League",
    "Matchday",
    "Offer",
    "OverallStanding",
    "Place",
    "Repeat",
    "Staff",
    "Stage",
    "Standing",
    "Submission",
    "UseCount",
    "Void",
    "bulk_of",
    "recent_stages",
]
