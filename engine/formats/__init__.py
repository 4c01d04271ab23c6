"""Who plays whom: the shapes of round robins, brackets and Swiss rounds. `engine.stages` runs them."""

from engine.formats.brackets import Bracket, Fixture, double_elimination, single_elimination
from engine.formats.round_robin import berger
from engine.formats.seeding import seed_lines
from engine.formats.swiss import pair_round
from engine.results import Pairs

__all__ = [
    "Bracket",
    "Fixture",
    "Pairs",
    "berger",
    "double_elimination",
    "pair_round",
    "seed_lines",
    "single_elimination",
]
