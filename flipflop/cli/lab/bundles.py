"""A field from a bundle: a lineup as it played, or as the league's coming stage would line it up."""

from engine.games import get_game
from engine.lab.forecast import Forecast
from engine.proof.stated import stated_season
from engine.season.lineup import left_behind, who_qualifies
from engine.season.rulings import rulings_for
from engine.season.state import History, Season
from engine.stages import read_plan
from engine.text.i18n import gettext as _
from engine.values import Json, Levels
from flipflop.cli.lab.searching import Opponents, OwnEntry, chosen_stage
from leagues.errors import invalid
from leagues.names import name_key


def as_played(bundle: Json, number: int | None, group: int | None) -> Opponents:
    stage, seated = _lineup(bundle, number, group)
    game = get_game(bundle["league"]["game"], stage["rules_version"])
    recorded_rulings = [(ruling["kind"], ruling["details"]) for ruling in stage["rulings"]]
    rulings = rulings_for(recorded_rulings, [place["entry"] for place in seated])
    owners = [place["shared_owner"] for place in seated]
    sheets = [game.load_sheet(place["sheet"]) for place in seated]
    plan = read_plan(stage["plan_settings"])
    return Opponents(
        game, game.read_rules(stage["rules"]), sheets, plan, {"owners": owners, "rulings": rulings}
    )


def coming_stage(bundle: Json) -> Json | None:
    return next((each for each in bundle["stages"] if each["state"] in ("open", "waiting")), None)


def as_expected(bundle: Json, number: int | None, group: int | None, name: str | None) -> Opponents:
    """The rivals whom the entry called `name`, or a newcomer, would meet in the coming stage."""
    if (coming := coming_stage(bundle)) is None:
        raise invalid("no_coming_stage", _("This league has no stage left to play. Leave --entry out."))
    _stage, seated = _lineup(bundle, number, group)
    season = stated_season(bundle)
    stage, earlier = season.stage(coming["number"]), season.stages[: coming["number"] - 1]
    if name is not None and any(each.state == "playing" for each in season.stages):
        raise invalid("stage_playing", _("A stage was still being played. Download the bundle again."))
    game, past = season.game_of(stage), season.histories()
    forecast = Forecast(game, season.rules_of(stage), season.growth)

    mine = None if name is None else _entry_called(name, season, past)
    if stage.is_locked:
        expected = season.active & {entry for entry, row in stage.table.items() if not row.is_out}
    elif (stage.plan.cuts or season.hill_before(stage)) and earlier[-1].state == "finished":
        expected = set(who_qualifies(stage.plan, earlier[-1].finish, season.active).entries)
    else:
        played = ((each.number, entry) for each in earlier for entry in each.seats)
        expected = season.active - left_behind([each.plan for each in earlier], played)
    rivals = [place for place in seated if place["entry"] in expected - {mine}]
    owner = next((place["shared_owner"] for place in seated if place["entry"] == mine), 0)
    return Opponents(
        game,
        forecast.rules,
        [forecast.rival(game.load_sheet(place["sheet"]), past[place["entry"]]) for place in rivals],
        stage.plan,
        {"owners": [place["shared_owner"] for place in rivals], "owner": owner},
        automatic=season.growth.levels == Levels.AUTOMATIC,
        entry=None if mine is None else OwnEntry(forecast, past[mine]),
    )


def _lineup(bundle: Json, number: int | None, group: int | None) -> tuple[Json, list[Json]]:
    """A locked stage, by default the last, and its places in seed order."""
    stage = chosen_stage([each for each in bundle["stages"] if each["lineup"]], number, default=-1)
    seated = [place for place in stage["lineup"] if place["seed"] and group in (None, place["group"])]
    if not seated:
        raise invalid("no_such_group", _("This stage has no group %(group)d.") % {"group": group})
    return stage, sorted(seated, key=lambda place: place["seed"])


def _entry_called(name: str, season: Season, past: dict[int, History]) -> int:
    for key, entry in season.entries.items():
        if past[key] and name_key(entry.name) == name_key(name):
            return key
    message = _("No entry called '%(name)s' has played in this league.")
    raise invalid("no_such_entry", message % {"name": name})
