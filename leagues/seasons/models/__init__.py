from leagues.seasons.models.entries import ClaimLink, Entry, Submission
from leagues.seasons.models.leagues import Bar, Invitation, League, Staff
from leagues.seasons.models.lineups import Absence, Doubt, Place, UseCount
from leagues.seasons.models.stages import DiceSecret, Stage
from leagues.seasons.models.tables import OverallStanding, Standing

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
