"""A locked stage as the engine sees it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache

import numpy as np
from django.conf import settings

from engine.game import Integers
from engine.playing import Lineup
from leagues.seasons.models import Place, Stage
from leagues.seasons.selectors.history import lineup_of

logger = logging.getLogger(__name__)

ROLLED_IN_A_LEASE = 1000


def line_up(stage: Stage, places: Sequence[Place]) -> Lineup[Place]:
    return Lineup(stage.game, stage.rules or {}, stage.plan, stage.dice, places)


def ids_of(lineup: Lineup[Place]) -> Integers:
    return np.array([place.pk for place in lineup.places])


def load_lineup(stage: Stage) -> Lineup[Place]:
    """Shared between batches, since reading a thousand sheets takes longer than playing a batch."""
    return _load(stage, stage.generation, stage.locked_at)


@lru_cache(maxsize=2)
def _load(stage: Stage, _generation: int, _locked_at: datetime) -> Lineup[Place]:
    """The time is part of the key because a restored database can give another stage the same id."""
    return line_up(stage, list(lineup_of(stage)))


def seconds_to_tally(stage: Stage) -> float:
    """What a re-verification's lease needs besides: the referee plays again to count wear."""
    return settings.LEASE_SECONDS * (stage.total // ROLLED_IN_A_LEASE) if stage.game.has_wear else 0


def warm_up(stage: Stage) -> None:
    stage.game.warm_up(stage.total, _compiling)


@contextmanager
def _compiling() -> Iterator[None]:
    logger.warning("Compiling the match kernel. This happens once, and takes up to a minute.")
    yield
    logger.warning("The match kernel is ready.")
