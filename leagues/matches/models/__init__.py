from engine.stages.verdicts import SUPERSEDED
from leagues.matches.models.jobs import Batch, Sweep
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
    "Batch",
    "Generation",
    "Listener",
    "Match",
    "Outage",
    "Ruling",
    "Sweep",
    "Verdict",
    "Wear",
    "current_ids",
    "first_match_id",
    "winner_of",
]
