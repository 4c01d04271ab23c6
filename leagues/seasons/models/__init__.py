from leagues.seasons.models.entries import ClaimLink, Entry, FormerName, Submission
from leagues.seasons.models.leagues import Farewell, League, recent_stages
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
from leagues.seasons.models.stages import DiceSecret, Matchday, Stage, Void, bulk_of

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
