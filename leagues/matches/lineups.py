"""A locked stage as the engine sees it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
from django.conf import settings

from engine.game import AnyGame, Integers, Json
from engine.results import Pairs
from engine.seeds import pairing_seeds
from engine.stages import Field
from leagues.seasons.models import Place, Stage
from leagues.seasons.selectors.history import lineup_of

logger = logging.getLogger(__name__)

ROLLED_IN_A_LEASE = 1000


@dataclass(frozen=True)
class Lineup:
    """`places` and `sheets` are in seed order."""

    game: AnyGame
    rules: Any
    places: Sequence[Place]
    sheets: Sequence[Any]
    field: Field
    dice: Json | None

    @classmethod
    def of(cls, stage: Stage, places: Sequence[Place]) -> "Lineup":
        game, rules = stage.game, stage.rules_in_force()
        sheets = game.prepare([game.load_sheet(place.sheet) for place in places], rules)
        field = Field(len(places), [place.stable for place in places], [place.origin for place in places])
        return cls(game, rules, places, sheets, field, stage.dice)

    @property
    def place_ids(self) -> Integers:
        return np.array([place.pk for place in self.places])

    def play(self, pairs: Pairs) -> tuple[Integers, Integers]:
        return self.game.play_pairs(self.sheets, pairs.sides, self.rules, pairing_seeds(self.dice, pairs))


def load_lineup(stage: Stage) -> Lineup:
    """Shared between batches, since reading a thousand sheets takes longer than playing a batch."""
    return _load(stage, stage.generation, stage.locked_at)


@lru_cache(maxsize=2)
def _load(stage: Stage, _generation: int, _locked_at: datetime) -> Lineup:
    """The time is part of the key because a restored database can give another stage the same id."""
    return Lineup.of(stage, list(lineup_of(stage)))


def seconds_to_tally(stage: Stage) -> float:
    """What a lease needs on top of its usual length: with dice, a tally plays every pairing again."""
    return settings.LEASE_SECONDS * (stage.total // ROLLED_IN_A_LEASE) if stage.dice else 0


def warm_up(stage: Stage) -> None:
    stage.game.warm_up(stage.total, _compiling)


@contextmanager
def _compiling() -> Iterator[None]:
    logger.warning("Compiling the match kernel. This happens once, and takes up to a minute.")
    yield
    logger.warning("The match kernel is ready.")
