"""Loading a league's rows as the plain season that `engine.season` works on. All of it is revealed."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from engine.games import get_game
from engine.season import state
from engine.values import Tally
from leagues.seasons.models import Entry, League, Place, Stage, UseCount
from leagues.seasons.selectors.tables import table_of

_ENTRY_COLUMNS = (
    *("league", "name", "name_key", "status", "withdrawn_at", "disqualified_in"),
    *("owner", "same_guest_as", "guest_at_locks", "former_guest", "claimed_after"),
)


def load_season(league: League, entries: QuerySet[Entry], tables: Iterable[Stage] = ()) -> state.Season:
    """Return the season with those `entries` and all that they have played, and those stages' `tables`."""
    settings = {name: getattr(league, name) for name in ("game", "rules", *state.FIXED_SETTINGS)}
    season = state.Season(settings, [_stage(stage) for stage in league.stages.all()])
    numbers = {}
    if get_game(league.game).has_dice:  # Those that left count too, so that no number ever changes.
        numbers = {
            pk: n for n, pk in enumerate(league.entries.order_by("pk").values_list("pk", flat=True), 1)
        }
    season.entries = {
        each.pk: _entry(each, numbers.get(each.pk, 0)) for each in entries.only(*_ENTRY_COLUMNS)
    }
    if season.stages[0].is_locked and season.entries:
        _add_places(season, league, entries)
    for stage in tables:
        season.stage(stage.number).table = dict(table_of(stage))
    return season


def histories(league: League, entries: QuerySet[Entry]) -> defaultdict[int, state.History]:
    """Return each entry's finished stages, oldest first, by id."""
    has_played = any(stage.finished_at for stage in league.stages.all())
    return defaultdict(list, load_season(league, entries).histories() if has_played else {})


def history_of(entry: Entry) -> state.History:
    return histories(entry.league, Entry.objects.filter(pk=entry.pk))[entry.pk]


def _stage(row: Stage) -> state.Stage:
    plan = row.frozen_plan or row.plan_settings
    return state.Stage(
        row.number,
        {"plan_settings": plan, "budget": row.budget, "seeds": row.seeds},
        row.state,
        [state.Matchday(row.rules, row.dice)],
        # Only a ruling needs the earlier generations' own versions, and it loads them.
        versions=[row.rules_version] * row.generation if row.rules_version else [],
        stored=row.planned,
        before_replay=row.before_replay,
        tie_breaks=row.tie_breaks,
    )


def _entry(row: Entry, number: int) -> state.Entry:
    return state.Entry(
        row.name,
        row.owner_key,
        number,
        row.status,
        withdrawn=row.is_withdrawn,
        disqualified=row.is_disqualified,
        holds_name=row.name_key is not None,
        former_owners=list(row.former_owner_keys),
    )


def _add_places(season: state.Season, league: League, entries: QuerySet[Entry]) -> None:
    numbers = {stage.pk: stage.number for stage in league.stages.all()}
    # A lock may have come since the stages were read.
    places = Place.objects.filter(
        stage__in=[s for s in league.stages.all() if s.is_locked], entry__in=entries
    )
    tallies = defaultdict(list)
    counts = UseCount.objects.filter(place__in=places).order_by("pk")
    for place_id, label, firings, matches in counts.values_list("place", "label", "firings", "matches"):
        tallies[place_id].append(Tally(label, firings, matches))
    columns = ("name", "submission__receipt", "submission__stage", "sheet", "disqualified")
    rows = places.order_by("seed").values_list("pk", "stage", "entry", *columns, *state.Seat._fields)
    for pk, stage_id, entry, name, receipt, sent_for, sheet, disqualified, *seat in rows:
        stage = season.stage(numbers[stage_id])
        stage.matchday.places[entry] = state.Place(name, receipt, numbers[sent_for], sheet, disqualified)
        if pk in tallies:
            stage.matchday.use_counts[entry] = tuple(tallies[pk])
        if seat[0]:
            stage.seats[entry] = state.Seat(*seat)
