from leagues.seasons.models.entries import ClaimLink, Entry, Submission
from leagues.seasons.models.leagues import Bar, DiceSecret, Invitation, League, Staff, Stage
from leagues.seasons.models.lineups import Absence, Doubt, OverallStanding, Place, Standing, UseCount

__all__ = [
    "Absence",
    "Bar",
    "ClaimLink",
    "DiceSecret",
    "Doubt",
    "Entry",
    "Invitation",
    "League",
    "OverallStanding",
    "Place",
    "Staff",
    "Stage",
    "Standing",
    "Submission",
    "UseCount",
]
