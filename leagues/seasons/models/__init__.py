from leagues.seasons.models.entries import Entry, Submission
from leagues.seasons.models.leagues import League, Staff
from leagues.seasons.models.lineups import Absence, Place, UseCount
from leagues.seasons.models.stages import Stage

__all__ = ["Absence", "Entry", "League", "Place", "Staff", "Stage", "Submission", "UseCount"]
