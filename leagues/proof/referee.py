"""A re-verification's second opinion: stored results against the referee, under their own rules versions."""

import time
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property, lru_cache
from random import Random

from django.utils.translation import gettext_noop

from engine.game import Referee
from engine.games import get_game
from engine.proof.differences import DAMAGE
from engine.season.dice import pairing_seed
from engine.season.state import load_rules
from engine.values import Json
from leagues.database import snapshot
from leagues.matches.models import Match, first_match_id
from leagues.proof.findings import TOO_LONG, Chunk, finding
from leagues.proof.models import Reverification
from leagues.seasons.models import Stage, Void
from leagues.seasons.selectors.lineups import sheets_under

MATCHES_AT_ONCE = 1000
CHUNK_SECONDS = 0.25
"""A worker plays no batch meanwhile."""


class _Referees:
    """A stage's referees, each with the sheets of one lock and one rules version."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self._versions = dict(stage.generations.values_list("number", "rules_version"))
        self._of: dict[tuple[int, int, Void | None], tuple[Referee, dict[int, int]]] = {}

    @cached_property
    def names(self) -> dict[int, str]:
        """By place."""
        return dict(self.stage.places.values_list("pk", "name"))

    def play(
        self, serial: int, generation: int, where: Sequence[int], a: int, b: int
    ) -> Sequence[int] | None:
        terms = self.stage.terms_of(serial, where[1])
        if (key := (self._versions[generation], terms.matchday, terms.void)) not in self._of:
            game, sheets = get_game(self.stage.league.game, key[0]), sheets_under(self.stage, terms)
            loaded, rules = list(map(game.load_sheet, sheets.values())), load_rules(game, terms.rules)
            seats = {place: seat for seat, place in enumerate(sheets)}
            self._of = {key: (game.second_opinion.referee(loaded, rules), seats)}
        referee, seats = self._of[key]
        return referee(seats[a], seats[b], pairing_seed(terms.dice, *where))


def sample_of(stored: int, sample: int | None, seed: int | None) -> Sequence[int]:
    return range(stored) if sample is None else sorted(Random(seed).sample(range(stored), sample))


@snapshot()
def check_results(job: Reverification) -> Chunk:
    """A chunk sees one moment, since a lock or a void moves the sheets that earlier matches played."""
    serials, first_id = _serials_of(job, job.started_at), first_match_id(job.stage_id)
    ids = [first_id + serial for serial in serials[job.position : job.position + MATCHES_AT_ONCE]]
    matches = Match.objects.filter(stage=job.stage_id)
    if ids and job.sample is None:
        matches = matches.filter(pk__range=(ids[0], ids[-1]))
    else:
        matches = matches.filter(pk__in=ids)
    columns = ("generation", "group", "round", "slot", "a", "b", "score_a", "score_b", "length")
    rows = {pk: row for pk, *row in matches.values_list("pk", *columns)}

    found, position, until = [], job.position, time.monotonic() + CHUNK_SECONDS
    stage = Stage.objects.select_related("league").get(pk=job.stage_id)
    shared = _referees_for(stage, stage.generation, (stage.last_locked, stage.times_voided), job.started_at)
    for match_id in ids:
        if fault := _replay(shared, match_id, rows.get(match_id)):
            found.append(fault)
        position += 1
        if time.monotonic() >= until:
            break
    return Chunk(found, position, ends_step=position == job.total)


def _replay(shared: _Referees, match_id: int, row: Sequence[int] | None) -> Json | None:
    if row is None:
        return finding("match_missing", gettext_noop("Match %(match)s is missing."), match=match_id)
    generation, group, round, slot, a, b, *stored = row
    try:
        serial = match_id - first_match_id(shared.stage.pk)
        result = shared.play(serial, generation, (group, round, slot), a, b)
    except DAMAGE:
        message = gettext_noop("Match %(match)s names a sheet or a generation that cannot be read.")
        return finding("match_unreadable", message, match=match_id)
    if result is None:
        message = gettext_noop(
            "Match %(match)s sets off too many strikes for the referee, so it was not checked."
        )
        return finding(TOO_LONG, message, match=match_id)
    if list(result) != stored:
        message = gettext_noop(
            "%(a)s v %(b)s is stored as %(stored)s at turn %(stored_turn)s, "
            "but the referee gives %(due)s at turn %(due_turn)s."
        )
        names = shared.names
        words = {
            "a": names.get(a, a),
            "b": names.get(b, b),
            **_worded("stored", stored),
            **_worded("due", result),
        }
        return finding(
            "result_differs",
            message,
            words=words,
            match=match_id,
            stored=_named(stored),
            expected=_named(result),
        )
    return None


def _worded(key: str, result: Sequence[int]) -> Json:
    return {key: f"{result[0]} : {result[1]}", f"{key}_turn": result[2]}


def _named(result: Sequence[int]) -> Json:
    return {"hp": list(result[:2]), "turns": result[2]}


@lru_cache(maxsize=4)
def _serials_of(job: Reverification, _started_at: datetime) -> Sequence[int]:
    """The matches to play, from 0. The time is in the key, since a restored database can reuse an id."""
    return sample_of(job.stored, job.sample, job.seed)


@lru_cache(maxsize=4)
def _referees_for(stage: Stage, _generation: int, _locks: object, _started_at: datetime) -> _Referees:
    return _Referees(stage)
