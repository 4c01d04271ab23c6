from leagues.matches.models.jobs import Batch, Sweep
from leagues.matches.models.matches import SUPERSEDED, Generation, Match, Verdict, current_ids, first_match_id
from leagues.matches.models.rulings import Ruling

__all__ = [
    "SUPERSEDED",
    "Batch",
    "Generation",
    "Match",
    "Ruling",
    "Sweep",
    "Verdict",
    "current_ids",
    "first_match_id",
]
