"""What a job works on. Other people's sheets come only from lineups, which a lock has revealed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from engine.game import AnyGame, Json
from engine.games import get_game
from engine.house_rules import tidy_house_rules
from engine.i18n import listed
from engine.remarks import IllegalError, located
from leagues.errors import Conflict, invalid
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Place, Stage
from leagues.seasons.selectors.entries import current_submission, require_keeper
from leagues.seasons.selectors.history import history_of, lineup_of
from leagues.seasons.selectors.leagues import get_league
from leagues.seasons.services.submitting import SheetSource


@dataclass(frozen=True)
class Bench:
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
) -> Bench:
    league = stage.league if stage else league
    if league is None:
        chosen = game_named(game)
        with located("rules"):
            return Bench(chosen, chosen.read_rules(rules or {}))
    league = get_league(actor, league.slug)
    if rules:
        raise invalid("league_has_rules", _("A league brings its own rules. Leave these out."), "rules")
    stages = list(league.stages.all())
    stage = stage or next((each for each in stages if not each.is_locked), stages[-1])
    return Bench(stage.game, stage.rules_in_force(), league, stage)


def field_of(stage: Stage, group: int | None) -> Json:
    if not stage.is_locked:
        message = _("The sheets of '%(stage)s' are sealed until it locks.")
        raise Conflict("stage_not_locked", message % {"stage": stage.title}, "stage")
    if group is not None and not 1 <= group <= stage.plan.groups:
        raise invalid("no_such_group", _("This stage has no group %(group)d.") % {"group": group}, "group")
    places = list(lineup_of(stage).filter(group=group) if group else lineup_of(stage))
    return {
        "sheets": [place.sheet for place in places],
        "names": [place.name for place in places],
        "places": [place.pk for place in places],
        "entries": [place.entry_id for place in places],
        "owners": [place.shared_owner for place in places],
        "plan": stage.plan_settings,
        "rulings": recorded_rulings_of(stage),
    }


def opponents(
    bench: Bench, places: Sequence[Place], samples: Sequence[str], sheets: Sequence[SheetSource]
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
    return [
        *({"name": place.name, "sheet": place.sheet, "place": place.pk} for place in places),
        *({"name": game.sheet_name(s), "sheet": game.write_sheet(s), "place": None} for s in unplaced),
    ]


def holding_of(actor: Actor, entry: Entry, game: AnyGame) -> Json:
    """The sheet that the entry played last; before that, its sealed one, if the actor may read it."""
    require_keeper(actor, entry)
    history = history_of(entry)
    sheet = history[-1].sheet if history else game.load_sheet(current_submission(actor, entry).sheet)
    unlocked = {
        skill.label: skill.unlocked_level for skill in game.usage(sheet, history, entry.league.growth)
    }
    return {"sheet": game.write_sheet(sheet), "unlocked": unlocked}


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
