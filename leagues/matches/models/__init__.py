from engine.stages.verdicts import SUPERSEDED
from leagues.matches.models.jobs import Advance, Batch, Rating, Sweep
from leagues.matches.models.listeners import Listener, Outage
from leagues.matches.models.matches import (
    Generation,
    Match,
    Ruling,
    Schedule,
    Verdict,
    Wear,
    current_ids,
    first_match_id,
    winner_of,
)
from leagues.matches.models.ruling_jobs import KeptMatches, RulingJob

__all__ = [
    "SUPERSEDED",
    "Advance",
    "Batch",
    "Generation",
    "KeptMatches",
    "Listener",
    "Match",
    "Outage",
    "Rating",
    "Ruling",
    "RulingJob",
    "Schedule",
    "Sweep",
    "Verdict",
    "Wear",
    "current_ids",
    "first_match_id",
    "winner_of",
]
