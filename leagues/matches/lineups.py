"""A locked stage as the engine sees it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np

from engine.game import Integers
from leagues.seasons.models import Stage
from leagues.seasons.selectors.history import lineup_of

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lineup:
    """Places and sheets are in seed order."""

    place_ids: Integers
    sheets: Sequence[Any]
    rules: Any


def load_lineup(stage: Stage) -> Lineup:
    """Kept between batches, since reading a thousand sheets takes longer than playing a batch."""
    return _load(stage, stage.locked_at)


@lru_cache(maxsize=2)
def _load(stage: Stage, _locked_at: datetime) -> Lineup:
    """The time is part of the key because a restored database can give another stage the same id."""
    game, rules = stage.game, stage.rules_in_force()
    places = list(lineup_of(stage).values_list("pk", "sheet"))
    sheets = game.prepare([game.load_sheet(sheet) for _pk, sheet in places], rules)
    return Lineup(np.array([pk for pk, _sheet in places]), sheets, rules)


def warm_up(stage: Stage) -> None:
    stage.game.warm_up(stage.total, _compiling)


@contextmanager
def _compiling() -> Iterator[None]:
    logger.warning("Compiling the match kernel. This happens once, and takes up to a minute.")
    yield
    logger.warning("The match kernel is ready.")
