"""A stage's lineup between the database and `engine.season`: sheets in, places and absences out."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from functools import lru_cache

import numpy as np
from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import translation

from engine.remarks import InputError
from engine.season import state
from engine.season.lineup import Unseal
from engine.season.play import Lineup
from leagues.database import insert_rows
from leagues.seasons.models import Absence, Entry, Place, Stage, Submission
from leagues.seasons.selectors.history import lineup_of

logger = logging.getLogger(__name__)


def add_sealed_sheets(row: Stage, stage: state.Stage, entries: QuerySet[Entry]) -> Unseal:
    """Give the open `stage` those entries' latest receipts, and return the way to their sheets."""
    sent = row.submissions.filter(entry__in=entries).order_by("pk").values_list("entry", "receipt", "sheet")
    sheets, game = {}, row.game
    for entry, receipt, sheet in sent:
        stage.matchday.sent[entry], sheets[entry] = receipt, sheet
    return lambda entry: game.load_sheet(sheets[entry])


def store_places(row: Stage, stage: state.Stage, entries: Iterable[int]) -> None:
    """Store the places of those entries, which have seats."""
    named = Submission.objects.filter(Q(stage=row) | Q(places__stage__league=row.league_id))
    submissions, rows = dict(named.values_list("receipt", "pk")), []
    for entry in entries:
        place, seat, at_lock = stage.matchday.places[entry], stage.seats[entry], None
        if entry in stage.origins_at_lock:
            came_through = entry not in stage.latecomers
            at_lock = json.dumps({"seed": seat.seed, "origin": seat.origin, "came_through": came_through})
        ids = (row.pk, entry, submissions[place.receipt])
        is_carried = place.sent_for != stage.number
        rows.append(
            (*ids, *seat, place.name, is_carried, place.disqualified, json.dumps(place.sheet), at_lock)
        )
    columns = ["stage_id", "entry_id", "submission_id", *state.Seat._fields, "name", "carried_over"]
    insert_rows(Place, [*columns, "disqualified", "sheet", "at_lock"], rows)


def illegal(row: Stage, entry: int, check: Callable[[], object], *, at_lock: bool) -> Absence:
    """`check` raises what is wrong with the sheet. It is asked in each language, for any later reader."""
    problems = {}
    for language, _name in settings.LANGUAGES:
        try:
            with translation.override(language):
                check()
        except InputError as error:
            problems[language] = [asdict(problem) for problem in error.problems]
    return Absence(stage=row, entry_id=entry, reason=state.ILLEGAL_SHEET, problems=problems, at_lock=at_lock)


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
