"""A stage's lineup between the database and `engine.season`: sheets in, places and absences out."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache

import numpy as np
from django.db.models import QuerySet

from engine.season import state
from engine.season.lineup import Unseal
from engine.season.play import Lineup
from leagues.seasons.models import Entry, Stage
from leagues.seasons.selectors.lineups import lineup_of

logger = logging.getLogger(__name__)


def add_sealed_sheets(row: Stage, stage: state.Stage, entries: QuerySet[Entry]) -> Unseal:
    """Give the open `stage` those entries' latest receipts, and return the way to their sheets."""
    sent = row.submissions.filter(entry__in=entries).order_by("pk").values_list("entry", "receipt", "sheet")
    sheets, game = {}, row.game
    for entry, receipt, sheet in sent:
        stage.matchday.sent[entry], sheets[entry] = receipt, sheet
    return lambda entry: game.load_sheet(sheets[entry])


class StoredLineup(Lineup):
    """A locked stage's lineup, with its places' ids in seed order."""

    def __init__(self, row: Stage) -> None:
        places = list(lineup_of(row).values_list("pk", "entry", "sheet", *state.Seat._fields))
        seats = {entry: state.Seat(*seat) for _pk, entry, _sheet, *seat in places}
        super().__init__(row.game, row.rules or {}, row.plan, row.dice, seats, [place[2] for place in places])
        self.place_ids = np.array([place[0] for place in places])


def load_lineup(stage: Stage) -> StoredLineup:
    """Shared between batches, since reading a thousand sheets takes longer than playing a batch."""
    return _load(stage, stage.generation, stage.locked_at)


@lru_cache(maxsize=2)
def _load(stage: Stage, _generation: int, _locked_at: datetime) -> StoredLineup:
    """The time is part of the key because a restored database can give another stage the same id."""
    return StoredLineup(stage)


def warm_up(stage: Stage) -> None:
    stage.game.warm_up(stage.total, compiling)


@contextmanager
def compiling() -> Iterator[None]:
    logger.warning("Compiling the match kernel. This happens once, and takes up to a minute.")
    yield
    logger.warning("The match kernel is ready.")
