"""Looking through a league file that has been refused, so that its author hears of every fault at once."""

from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from rest_framework.exceptions import ValidationError

from api.serializers.base import Settings
from api.serializers.leagues import LeagueIn
from api.serializers.stages import StageIn
from engine.games import DEFAULT_GAME, get_game
from engine.house_rules import tidy_house_rules
from engine.remarks import Remark, located
from engine.spelling import keyword, spelling, under
from engine.values import Json
from leagues.seasons.models import League, Stage
from leagues.seasons.services.limits import MOST_ENTRIES, MOST_STAGES
from leagues.seasons.services.stages import configure_stage
from leagues.seasons.times import read_time_zone


def further_faults(document: Json) -> list[Remark]:
    """Each part is judged alone, and not at all if it depends on a setting that is itself at fault."""
    problems: list[Remark] = []
    settings, unsound = _sound_settings(LeagueIn(), document)
    league = League(game=settings.get("game", DEFAULT_GAME))
    game = get_game(league.game)
    with located("time_zone", gather=problems):
        league.time_zone = read_time_zone(settings.get("time_zone", "UTC"))
    house_rules = None
    with located("rules", gather=problems):
        house_rules = tidy_house_rules(game, settings.get("rules", {}))

    for index, typed in enumerate(_items(document, "stages")[:MOST_STAGES]):
        plan, faulty = _sound_settings(StageIn(), typed)
        plan.pop("seeds", None)
        if "format" in faulty:
            plan = {key: plan[key] for key in plan.keys() & {"deadline", "opens_at", "budget"}}
        with located("stages", index, gather=problems):
            configure_stage(Stage(league=league, number=index + 1), plan)
        if index == 0:
            unsound |= faulty & {"budget"}
            if house_rules is not None and plan.get("budget") is not None:
                house_rules["budget"] = plan["budget"]

    if house_rules is not None and not unsound & {"game", "rules", "budget"}:
        with located(gather=[]):  # A bad budget has been told of with its stage.
            rules = game.read_rules(house_rules)
            for index, entry in enumerate(_items(document, "entries")[:MOST_ENTRIES]):
                if isinstance(sheet := under(entry, "sheet"), str | Mapping):
                    with located("entries", index, "sheet", gather=problems):
                        game.read_sheet(sheet, rules)
    return problems


def _sound_settings(shape: Settings, typed: object) -> tuple[Json, set[str]]:
    """The settings that can be read, and the names of those that were attempted and cannot."""
    sound, attempted = {}, set()
    for key, value in typed.items() if isinstance(typed, Mapping) else ():
        if name := keyword(key, shape.fields):
            attempted.add(name)
            with suppress(ValidationError):
                sound[name] = shape.fields[name].run_validation(shape.tidy(name, value))
        else:
            attempted.update(get_close_matches(spelling(key), list(shape.fields), n=1))
    return sound, attempted - sound.keys()


def _items(document: Json, name: str) -> list[Any]:
    items = under(document, name)
    return items if isinstance(items, list) else []
