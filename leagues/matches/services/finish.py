"""Finishing a matchday: its verdicts and tables, whatever opens next, and then its ratings."""

import logging
from collections.abc import Collection
from dataclasses import asdict
from itertools import groupby

from engine.proof.fingerprints import fingerprint_of, fingerprint_record
from engine.results import Results
from engine.season import state
from engine.season.play import Ending, Lineup, end_matchday, work_out
from engine.season.rulings import rulings_for
from engine.stages import conclude, rate, records_of
from engine.standings.skills import skill_statistics
from engine.values import Json
from leagues.audit.services import record
from leagues.database import insert_rows
from leagues.matches.lineup_cache import forget_lineups, load_lineup, warm_up
from leagues.matches.models import Advance, Rating, Verdict, current_ids
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.matches.services.stage_jobs import StageWork, unmoved
from leagues.matches.store import read_matches, with_wear
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.season import load_stage
from leagues.seasons.services.opening import open_next_stage
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.tables import store_overall, store_ratings, store_table, unrated

logger = logging.getLogger(__name__)

_FEW_ENTRANTS = 200


def finish_matchday(seen: Stage, lineup: Lineup, played: Results) -> None:
    warm_up(seen)
    ending = work_out(lineup, with_wear(seen, played), recorded_rulings_of(seen))
    fingerprint = fingerprint_of(ending)
    with unmoved(seen) as row:
        if row is None:
            return
        league, (_season, stage) = row.league, load_stage(row)
        details = end_matchday(stage, ending)  # The stage now has its table, and has moved on.
        if league.cancelled_at and not ending.is_over:
            stage.state = Stage.State.CANCELLED
        store_ending(row, stage, ending, [lineup.matchday])
        Advance.objects.filter(stage=row).delete()
        row.batches.exclude(packed_results=b"").update(packed_pairs=b"", packed_results=b"")
        if ending.is_over:
            store_overall(league)
            record(league.trail_id, OPERATOR, "stage.finished", **details)
        else:
            record(league.trail_id, OPERATOR, "matchday.finished", **details)
        record_fingerprint(league, stage, OPERATOR, fingerprint)
        open_next_stage(league, OPERATOR)
    about = {"league": seen.league.slug, "stage": seen.pk, "matches": len(played)}
    logger.info("Stage finished" if ending.is_over else "Matchday finished", extra=about)


def store_ending(row: Stage, stage: state.Stage, ending: Ending, counted: Collection[int]) -> None:
    """Store what the `stage` has come to, in place of whatever it came to before."""
    store_table(row, stage, ending, counted)
    place_ids, match_ids = dict(row.places.values_list("entry", "pk")), current_ids(row)
    row.verdicts.all().delete()
    verdicts = ((match_ids[n], row.pk, won and place_ids[won], *rest) for n, won, *rest in ending.verdicts())
    insert_rows(Verdict, ["match_id", "stage_id", "winner_id", "counts", "reason"], verdicts)

    Rating.start(row)


def record_fingerprint(league: League, stage: state.Stage, actor: Actor, fingerprint: Json) -> None:
    """The fingerprint is worked out beforehand, since it reads every match."""
    record(league.trail_id, actor, "stage.fingerprinted", **fingerprint_record(stage, fingerprint))


class RatingWork(StageWork[Rating]):
    model = Rating

    def do(self, job: Rating) -> None:
        rate_stage(job.pk)


RATING = RatingWork()


def rate_stage(stage_id: int) -> None:
    """Safe to call at any time and from many workers at once."""
    stage = Stage.objects.filter(pk=stage_id, statistics__isnull=True).select_related("league").first()
    if stage is None or not stage.takes_rulings:
        return
    lineup, recorded_rulings = load_lineup(stage), recorded_rulings_of(stage)
    if stage.entrants > _FEW_ENTRANTS:  # This is the last job to need it.
        forget_lineups()
    # If a ruling or a lock came between those reads, they may not fit each other.
    if not unrated(stage).exists():
        return
    played = read_matches(stage, lineup.place_ids)
    rulings = rulings_for(recorded_rulings, lineup.entries)
    conclusion = conclude(stage.plan, lineup.field, played, rulings)
    records = records_of(stage.plan, lineup.field, played, conclusion)
    picks = [lineup.game.picks(sheet) for sheet in lineup.sheets]
    statistics = [
        {"group": group, "skills": [asdict(skill) for skill in skill_statistics(picks, list(rows))]}
        for group, rows in groupby(conclusion.rows, key=lambda row: row.group)
    ]
    del played, conclusion  # Fitting the ratings takes more memory than any other job.
    ratings = rate(records)
    with league_lock(stage.league_id):
        if store_ratings(stage, ratings, statistics):
            Rating.objects.filter(stage=stage).delete()
