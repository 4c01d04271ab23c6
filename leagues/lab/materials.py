"""What a job works on. Other people's sheets come only from lineups, which a lock has revealed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.games import get_game, read_sent
from engine.house_rules import tidy_house_rules
from engine.lab.gauntlet import check_field
from engine.lab_tools import Holding
from engine.text.i18n import listed
from engine.text.remarks import IllegalError, located
from engine.values import Json, Levels
from leagues.errors import Conflict, invalid
from leagues.lab.coming import expected_in, forecast_of, is_sealed_from, present_sheet, sheets_in
from leagues.lab.selectors import lab_of
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Place, Stage
from leagues.seasons.selectors.agenda import coming_stage, unfinished_stage
from leagues.seasons.selectors.entries import require_keeper
from leagues.seasons.selectors.leagues import get_league
from leagues.seasons.selectors.lineups import lineup_of
from leagues.seasons.selectors.season import history_of
from leagues.seasons.services.submitting import SheetSource


@dataclass(frozen=True)
class JobRules:
    """The game and rules of a job, and the league and stage that they come from, if any."""

    game: AnyGame
    rules: Any
    league: League | None = None
    stage: Stage | None = None


def game_named(name: str) -> AnyGame:
    with located("game"):
        return get_game(name)


def needs_league(key: str) -> IllegalError:
    return invalid(
        "needs_league", _("'%(key)s' belongs to a league. Name the league too.") % {"key": key}, key
    )


def bench_for(
    actor: Actor, league: League | None, stage: Stage | None, game: str, rules: Mapping[str, Any] | None
) -> JobRules:
    league = stage.league if stage else league
    if league is None:
        chosen = game_named(game)
        with located("rules"):
            return JobRules(chosen, chosen.read_rules(rules or {}))
    league = get_league(actor, league.slug)
    if rules:
        raise invalid("league_has_rules", _("A league brings its own rules. Leave these out."), "rules")
    stage = stage or league.next_to_lock or league.recent_stages[-1]
    return JobRules(stage.game, stage.rules_in_force(), league, stage)


def revealed_lineup(stage: Stage, group: int | None, key: str) -> QuerySet[Place]:
    """`key` is where the request names the stage."""
    if not stage.is_locked:
        message = _("The sheets of '%(stage)s' are sealed until it locks.")
        raise Conflict("stage_not_locked", message % {"stage": stage.title}, key)
    if group is not None and not 1 <= group <= stage.plan.groups:
        raise invalid("no_such_group", _("This stage has no group %(group)d.") % {"group": group}, "group")
    return lineup_of(stage).filter(group=group) if group else lineup_of(stage)


def field_of(stage: Stage, group: int | None) -> Json:
    """A gauntlet's field, as it played."""
    places = list(revealed_lineup(stage, group, "stage"))
    return _listed(places, stage) | {
        "sheets": [place.shown_sheet for place in places],
        "owners": [place.shared_owner for place in places],
        "rulings": recorded_rulings_of(stage),
    }


def coming_field_of(stage: Stage, group: int | None, coming: Stage, entry: Entry | None) -> Json:
    """The same field as `entry` or a newcomer would meet it in the `coming` stage, with no earlier ruling."""
    others = revealed_lineup(stage, group, "stage").exclude(entry=entry).select_related("entry")
    places = expected_in(coming, others)
    check_field(len(places), coming.game, coming.rules_in_force())
    players = [entry.owner_key if entry else 0, *(place.entry.owner_key for place in places)]
    numbers = {player: number for number, player in enumerate(players, 1) if player}
    owner, *owners = (numbers.get(player or 0, 0) for player in players)
    sheets = list(map(coming.game.write_sheet, sheets_in(coming, places)))
    return _listed(places, coming) | {"sheets": sheets, "owners": owners, "owner": owner, "rulings": []}


def _listed(places: Sequence[Place], stage: Stage) -> Json:
    return {
        "names": [place.name for place in places],
        "places": [place.pk for place in places],
        "entries": [place.entry_id for place in places],
        "plan": stage.plan_settings,
    }


def opponents(
    bench: JobRules, places: Sequence[Place], samples: Sequence[str], sheets: Sequence[SheetSource]
) -> list[Json]:
    game, unplaced = bench.game, []
    known = {game.sheet_name(s): s for s in game.display.workshop.samples(bench.rules)} if samples else {}
    for index, name in enumerate(samples):
        if name not in known:
            message = _("There is no sample '%(name)s'. Choose from: %(names)s.")
            raise invalid(
                "no_such_sample", message % {"name": name, "names": listed(known)}, "samples", index
            )
        unplaced.append(known[name])
    for index, source in enumerate(sheets):
        with located("sheets", index):
            unplaced.append(game.read_sheet(source, bench.rules))
    placed = zip(places, sheets_in(bench.stage, places), strict=True) if bench.stage else ()
    return [
        *({"name": place.name, "sheet": game.write_sheet(s), "place": place.pk} for place, s in placed),
        *({"name": game.sheet_name(s), "sheet": game.write_sheet(s), "place": None} for s in unplaced),
    ]


def stage_ahead_of(actor: Actor, entry: Entry) -> Stage | None:
    """The stage that the actor's entry plays next, if any, once it is known at what levels it would play."""
    require_keeper(actor, entry)
    coming, playing = coming_stage(entry.league), unfinished_stage(entry.league)
    if (
        coming
        and playing
        and playing.state == Stage.State.PLAYING
        and entry.league.growth.levels == Levels.AUTOMATIC
    ):
        message = _(
            "'%(stage)s' is being played, and decides the next levels. Ask again once it has finished."
        )
        raise Conflict("stage_playing", message % {"stage": playing.title_today}, "entry")
    return coming


def sheet_of(actor: Actor, entry: Entry, source: SheetSource | None, bench: JobRules) -> Any:
    """What the entry would play next: its present sheet, or `source` if it sent that instead."""
    coming = stage_ahead_of(actor, entry)
    with located("entry" if source is None else "sheet"):
        if coming is None:
            return (
                present_sheet(actor, entry) if source is None else bench.game.read_sheet(source, bench.rules)
            )
        sheet = present_sheet(actor, entry) if source is None else read_sent(bench.game, source, bench.rules)
        return forecast_of(coming).own(sheet, history_of(entry))


def holding_of(actor: Actor, entry: Entry, game: AnyGame) -> Json:
    """The entry's present sheet, under its present name, and the levels at which it may play next."""
    coming, history = stage_ahead_of(actor, entry), history_of(entry)
    sheet = lab_of(game).renamed(present_sheet(actor, entry), entry.name)
    if coming:
        with located("entry"):
            held = forecast_of(coming).holding(sheet, history)
    else:  # With no stage to come, nothing is raised, and the search may try whatever was earned.
        earned = game.usage(sheet, history, entry.league.growth)
        held = Holding(sheet, {skill.label: skill.unlocked_level for skill in earned})
    return {
        "sheet": game.write_sheet(held.sheet),
        "unlocked": held.unlocked,
        "automatic": held.automatic,
        "passes_over_sealed": is_sealed_from(actor, entry, coming),
    }


def rule_set(game: AnyGame, preset: str | None, typed: Mapping[str, Any]) -> Json:
    presets = {each.key: each.house_rules for each in game.display.rule_book.presets()}
    if preset and preset not in presets:
        message = _("There is no preset '%(name)s'. Choose from: %(names)s.")
        raise invalid("no_such_preset", message % {"name": preset, "names": listed(presets)}, "preset")
    with located("rules"):
        house_rules = tidy_house_rules(
            game, typed, over=tidy_house_rules(game, presets.get(preset or "", {}))
        )
        rules = game.write_rules(game.read_rules(house_rules))
    return {"preset": preset or None, "house_rules": house_rules, "rules": rules}
