"""A locked stage's lineup, loaded once for all the workers' jobs that need it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache

import numpy as np

from engine.season.play import Lineup
from engine.values import Integers
from leagues.seasons.models import Stage
from leagues.seasons.selectors.lineups import lineup_of
from leagues.seasons.selectors.season import load_stage

logger = logging.getLogger(__name__)


class StoredLineup(Lineup):
    """That of a stage's last lock, with its places' ids in seed order."""

    def __init__(self, row: Stage) -> None:
        super().__init__(*load_stage(row))
        self.place_ids = place_ids_of(row)


def place_ids_of(stage: Stage) -> Integers:
    """They are listed first, since NumPy would swallow the query's error."""
    return np.array(list(lineup_of(stage).values_list("pk", flat=True)))


def load_lineup(stage: Stage) -> StoredLineup:
    """Shared between batches, since reading a thousand sheets takes longer than playing a batch."""
    return _load(stage, stage.generation, stage.last_locked, stage.locked_at)


@lru_cache(maxsize=4)
def _load(stage: Stage, _generation: int, _matchday: int, _locked_at: datetime) -> StoredLineup:
    """The time is part of the key because a restored database can give another stage the same id."""
    return StoredLineup(stage)


def forget_lineups() -> None:
    """A thousand sheets take over 10 MB. Any stage that is still being played loads its own again."""
    _load.cache_clear()


def warm_up(stage: Stage) -> None:
    stage.game.warm_up(stage.total, compiling)


@contextmanager
def compiling() -> Iterator[None]:
    logger.warning("Compiling the match kernel. This happens once, and takes up to a minute.")
    yield
    logger.warning("The match kernel is ready.")
