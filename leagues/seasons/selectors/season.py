"""Loading a league's rows as the plain season that `engine.season` works on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import F, Max, OuterRef, QuerySet, Subquery

from engine.games import get_game
from engine.season import state
from engine.season.lineup import Unseal
from engine.values import Earned, Tally
from leagues.database import among, streamed
from leagues.seasons.models import Entry, FormerSheet, League, Matchday, Place, Stage, UseCount
from leagues.seasons.selectors.tables import table_of
from leagues.seasons.settings import settings_of

_ENTRY_COLUMNS = (
    *("league", "name", "name_key", "status", "withdrawn_at", "suspended", "disqualified_in"),
    *("owner", "same_guest_as", "guest_at_locks", "former_guest", "claimed_after", "brought"),
)
_SHEET_COLUMNS = (
    *("name", "submission__receipt", "submission__stage__number"),
    *("sheet", "carried_over", "matchday", "earlier"),
)


def load_season(
    league: League,
    entries: QuerySet[Entry],
    tables: Iterable[Stage] = (),
    *,
    whole: bool = False,
    also: Sequence[Stage] = (),
    going_back: Stage | None = None,
) -> state.Season:
    """Return the season with those `entries` and those stages' `tables`. All of it is revealed.

    An entry has its last place in each stage, which sums up those before; or every place if it is `whole`.
    In a stage that is being played, or that a void has `going_back`, it has the place before that too.
    Of a hill's past repeats it has only those asked for `also`, and those that the entries' sheets rest on.
    """
    rows = [*league.recent_stages, *also]
    # A lock may have come since the stages were read.
    places = Place.objects.filter(stage__in=[row.pk for row in rows if row.is_locked], entry__in=entries)
    if league.is_a_hill:
        places, rows = _on_a_hill(league, rows, entries, whole=whole)
    season = _season(league, rows)
    numbers = {}
    if get_game(league.game).has_dice:  # Those that left count too, so that no number ever changes.
        numbers = {
            pk: n for n, pk in enumerate(league.entries.order_by("pk").values_list("pk", flat=True), 1)
        }
    season.entries = {
        each.pk: _entry(each, numbers.get(each.pk, 0)) for each in entries.only(*_ENTRY_COLUMNS)
    }
    locked = {row.pk: season.stage(row.number) for row in rows if row.is_locked}
    if locked and season.entries:
        places = places.exclude(matchday=None)
        playing = [row.pk for row in rows if row.state == "playing" and row.matchday > 1]
        deeper = None if whole else [*playing, *([going_back.pk] if going_back else ())]
        _add_the_played(places, _add_places(locked, places), deeper)
        if get_game(league.game).has_dice:
            _add_dice(locked)
        for repeat in league.repeats.filter(stage__in=league.overall_stages) if league.is_a_hill else ():
            locked[repeat.pk].fallen = {*repeat.repelled, *(fall.entry for fall in repeat.hill.knockouts)}
        if any(row.times_voided for row in rows):
            # A void unseats whoever joined, and lifts no ruling on them.
            unseated = Place.objects.filter(stage__in=locked, matchday=None, disqualified=True)
            for stage_id, entry in unseated.values_list("stage", "entry"):
                locked[stage_id].disqualified.add(entry)
    for row in tables:
        season.stage(row.number).table = dict(table_of(row))
    return season


def _on_a_hill(
    league: League, rows: list[Stage], entries: QuerySet[Entry], *, whole: bool
) -> tuple[QuerySet[Place], list[Stage]]:
    """Return the places to load, and the `rows` with any past repeat in which one played or was sent.

    An entry needs only its last place among the finished repeats, however long ago that was.
    """
    locked = [row for row in rows if row.is_locked]
    in_full = [row.pk for row in locked if whole or not (row.plan.repeat and row.finished_at)]
    until = max((row.pk for row in locked), default=0)
    own = Place.objects.filter(entry=OuterRef("pk"), stage__lte=until, matchday__isnull=False)
    last = entries.values(
        last=Subquery(own.exclude(stage__in=in_full).order_by("-stage_id").values("pk")[:1])
    )
    ids = Place.objects.filter(stage__in=in_full, entry__in=entries).values_list("pk").union(last)
    places = Place.objects.filter(pk__in=ids)
    needed = {pk for both in places.values_list("stage", "submission__stage") for pk in both}
    by_id = league.stages.in_bulk(needed - {row.pk for row in rows}) | {row.pk: row for row in rows}
    return places, sorted(by_id.values(), key=lambda row: row.number)


def load_stage(row: Stage) -> tuple[state.Season, state.Stage]:
    """Return a locked stage with the sheets of its last lock, in a season that has nothing else."""
    season = _season(row.league, [row])
    [stage] = season.stages
    _add_places({row.pk: stage}, row.places.exclude(matchday=None))
    if row.game.has_dice and row.last_locked < row.matchday:
        _add_dice({row.pk: stage})
    return season, stage


def add_sealed_sheets(row: Stage, stage: state.Stage, entries: Iterable[int]) -> Unseal:
    """Give the open `stage` those entries' latest receipts, and return the way to their sheets."""
    sent = row.sealed.filter(among("entry", entries)).order_by("pk").values_list("entry", "receipt", "sheet")
    sheets, game = {}, row.game
    for entry, receipt, sheet in sent:
        stage.today.sent[entry], sheets[entry] = receipt, sheet
    return lambda entry: game.load_sheet(sheets[entry])


def histories(league: League, entries: QuerySet[Entry]) -> defaultdict[int, state.History]:
    """Return what each entry's next sheet is judged by, by id."""
    has_played = league.carry_levels or any(stage.last_played for stage in league.recent_stages)
    return defaultdict(list, load_season(league, entries).histories() if has_played else {})


def as_shown(league: League, season: state.Season) -> state.Season:
    """Mask its sheets and tallies in place. It is then fit only to be shown."""
    masks, game = league.masks, get_game(league.game)
    for entry, each in season.entries.items() if masks else ():
        each.brought = masks.details(game, "", {"entry": entry, "brought": each.brought})["brought"]
        for place in (place for stage in season.stages for place in stage.places.get(entry, ())):
            place.sheet = masks.sheet(game, entry, place.sheet)
            place.earlier = tuple(e._replace(label=masks.label(entry, e.label)) for e in place.earlier)
            place.tallies = tuple(replace(t, label=masks.label(entry, t.label)) for t in place.tallies)
    return season


def history_of(entry: Entry) -> state.History:
    return histories(entry.league, Entry.objects.filter(pk=entry.pk))[entry.pk]


def _season(league: League, stages: Iterable[Stage]) -> state.Season:
    settings = settings_of(league, ["game", "rules", *state.FIXED_SETTINGS])
    return state.Season(settings, [*map(_stage, stages)], carried_in=league.carried_in)


def _stage(row: Stage) -> state.Stage:
    settings = settings_of(row, ["budget", "seeds", "house_rules", *state.TIMES])
    stage = state.Stage(
        row.number,
        settings | {"plan_settings": row.frozen_plan or row.plan_settings},
        row.state,
        row.rules,
        chosen_plan=row.plan_settings,
        matchday=row.matchday,
        # Only a ruling needs the earlier generations' own versions, and it loads them.
        versions=[row.rules_version or 0] * row.generation,
        missed=[list(run) for run in row.missed],
        stored=row.planned,
        before_replay=row.before_replay,
        tie_breaks=row.tie_breaks,
    )
    stage.today.dice = row.dice
    return stage


def _entry(row: Entry, number: int) -> state.Entry:
    return state.Entry(
        row.name,
        row.owner_key,
        number,
        row.status,
        withdrawn=row.is_withdrawn,
        disqualified=row.is_disqualified,
        holds_name=row.name_key is not None,
        suspended=row.suspended,
        brought=row.brought,
        former_owners=list(row.former_owner_keys),
    )


def _place(columns: list[Any]) -> state.Place:
    name, receipt, sent_for, sheet, carried_over, matchday, earlier = columns
    earned = tuple(Earned(*each) for each in earlier)
    return state.Place(name, receipt, sent_for, sheet, carried_over, matchday, earned)


def _add_places(stages: dict[int, state.Stage], places: QuerySet[Place]) -> dict[int, list[state.Place]]:
    """Give each stage its seats, and each entry's last place. Return those by their rows' ids."""
    loaded = {}
    columns = ("pk", "stage", "entry", "disqualified", *state.Seat._fields, *_SHEET_COLUMNS)
    for pk, stage_id, entry, is_out, *rest in places.order_by("seed").values_list(*columns):
        stage, seat = stages[stage_id], state.Seat(*rest[:4])
        stage.places[entry] = loaded[pk] = [_place(rest[4:])]
        if seat.seed:
            stage.seats[entry] = seat
        if is_out:
            stage.disqualified.add(entry)
    return loaded


def _add_the_played(
    places: QuerySet[Place], loaded: dict[int, list[state.Place]], deeper: Sequence[int] | None
) -> None:
    """Add the tallies, and the earlier places: one in each of the `deeper` stages, or with None all."""
    former = FormerSheet.objects.filter(place__in=places, void=None)
    counts = UseCount.objects.filter(place__in=places)
    if deeper is not None:
        own = FormerSheet.objects.filter(place=OuterRef("place"), void=None).values("place")
        newest = Subquery(own.annotate(newest=Max("matchday")).values("newest"))
        former = former.filter(place__stage__in=deeper, matchday=newest)
    for pk, *columns in streamed(former.order_by("matchday").values_list("place", *_SHEET_COLUMNS)):
        if kept := loaded.get(pk):
            former_place = _place(columns)
            # Most sheets play on unchanged, and a copy of each would fill the memory.
            for other in kept[-2:]:
                if other.sheet == former_place.sheet:
                    former_place.sheet = other.sheet
            kept.insert(-1, former_place)
    by_matchday = {(pk, place.matchday): place for pk, own in loaded.items() for place in own}
    if deeper is not None:
        counts = counts.filter(matchday__in={matchday for _pk, matchday in by_matchday})
    rows = counts.order_by("pk").values_list("place", "matchday", "label", "firings", "matches")
    for pk, matchday, label, firings, matches in streamed(rows):
        if place := by_matchday.get((pk, matchday)):
            place.tallies += (Tally(label, firings, matches),)


def _add_dice(stages: dict[int, state.Stage]) -> None:
    """A stage's row has only its present matchday's."""
    moved_on = {pk: stage for pk, stage in stages.items() if stage.matchday > 1}
    earlier = Matchday.objects.filter(stage__in=moved_on, number__lt=F("stage__matchday"))
    for stage_id, number, dice in earlier.values_list("stage", "number", "dice"):
        moved_on[stage_id].matchdays[number].dice = dice
