from engine.stages.verdicts import SUPERSEDED
from leagues.matches.models.jobs import Advance, Batch, Rating, Sweep
from leagues.matches.models.listeners import Listener, Outage
from leagues.matches.models.matches import (
    Generation,
    Match,
    Verdict,
    Wear,
    current_ids,
    first_match_id,
    winner_of,
)
from leagues.matches.models.rulings import Ruling

__all__ = [
    "SUPERSEDED",
    "Advance",
    "Batch",
    "Generation",
    "Listener",
    "Match",
    "Outage",
    "Rating",
    "Ruling",
    "Sweep",
    "Verdict",
    "Wear",
    "current_ids",
    "first_match_id",
    "winner_of",
]
