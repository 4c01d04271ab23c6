"""A finished stage's ratings and skill statistics. They are a job of their own, so standings never wait."""

from dataclasses import asdict
from itertools import groupby

from engine.season.rulings import rulings_for
from engine.stages import conclude, rate, records_of
from engine.standings.skills import skill_statistics
from leagues.matches.lineups import load_lineup
from leagues.matches.models import Rating
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.matches.services.finishing import StageWork
from leagues.matches.store import read_matches
from leagues.seasons.models import Stage
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.storing import store_ratings


class RatingWork(StageWork[Rating]):
    model = Rating

    def do(self, job: Rating) -> None:
        rate_stage(job.pk)


RATING = RatingWork()


def rate_stage(stage_id: int) -> None:
    """Safe to call at any time and from many workers at once."""
    unrated = Stage.objects.filter(pk=stage_id, state=Stage.State.FINISHED, statistics__isnull=True)
    stage = unrated.select_related("league").first()
    if stage is None:
        return
    lineup, recorded_rulings = load_lineup(stage), recorded_rulings_of(stage)
    # If a ruling came between those reads, they may not fit each other.
    if not unrated.filter(generation=stage.generation).exists():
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
