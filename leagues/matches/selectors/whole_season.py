"""Loading all of a season's past, which only a ruling or a void needs."""

from engine.results import Results
from engine.season import state
from engine.season.repairs import MatchesOf
from leagues.matches.lineup_cache import place_ids_of
from leagues.matches.models import SUPERSEDED, Ruling, current_ids
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.matches.store import read_matches, with_wear
from leagues.seasons.models import League, Place, Stage
from leagues.seasons.selectors.season import load_season


def load_whole_season(
    league: League, *, with_tables: bool = True, going_back: Stage | None = None
) -> tuple[state.Season, MatchesOf]:
    """Return the season, and the way to a stage's matches, which are read only if they are asked for.

    With a stage that is `going_back` a matchday, it leaves out the places before that one.
    """
    rows = {row.number: row for row in league.recent_stages}
    tables = [row for row in rows.values() if with_tables and row.last_played]
    entries, ruled = league.entries.all(), []
    if league.is_a_hill:  # Of its past repeats, only a disqualification still bears on anything.
        played = Place.objects.filter(stage__in=rows.values()).values("entry")
        entries = entries.filter(pk__in=played) | entries.disqualified()
        ruled = list(league.stages.filter(is_past=True, rulings__kind=Ruling.Kind.DISQUALIFY).distinct())
    season = load_season(
        league, entries, tables=tables, whole=not going_back, also=ruled, going_back=going_back
    )
    for row in ruled:
        season.stage(row.number).rulings = recorded_rulings_of(row)
    for row in rows.values():
        if row.is_locked:
            _add_the_past(row, season.stage(row.number))

    def matches_of(stage: state.Stage) -> Results:
        row = rows[stage.number]
        return with_wear(row, read_matches(row, place_ids_of(row)))

    return season, matches_of


def _add_the_past(row: Stage, stage: state.Stage) -> None:
    """How it first locked, and what rulings and voids have done to it."""
    stage.rulings, stage.voids = recorded_rulings_of(row), [void.terms for void in row.voided]
    stage.versions = list(row.generations.values_list("rules_version", flat=True))
    fallen = row.verdicts.filter(reason=SUPERSEDED).values_list("match", flat=True)
    stage.superseded = {match - current_ids(row).start for match in fallen}
    absences = row.absences.filter(matchday=1, at_lock=True)
    stage.matchdays[1].absences = dict(absences.values_list("entry", "reason"))
    locked = [(entry, then) for entry, then in row.places.values_list("entry", "at_lock") if then]
    stage.origins_at_lock = {
        e: then["origin"] for e, then in sorted(locked, key=lambda each: each[1]["seed"])
    }
    stage.latecomers = {entry for entry, then in locked if not then["came_through"]}
