"""A field from a bundle: a lineup as it played, or as the league's coming stage would line it up."""

from collections import defaultdict
from typing import Any

from engine.game import AnyGame, Appearance, BetweenStages, Growth, Json, Levels, Tally, Use
from engine.games import get_game
from engine.i18n import gettext as _
from engine.lab.forecast import Forecast
from engine.lineup import appearance, entry_numbers, left_behind, load_rules, rules_at_lock, who_qualifies
from engine.stages import Finish, StageRow, load_plan, read_plan
from engine.stages.recorded_rulings import rulings_for
from flipflop.cli.lab.searching import Gathered, OwnEntry, chosen_stage
from leagues.errors import invalid
from leagues.names import name_key


def as_played(bundle: Json, number: int | None, group: int | None) -> Gathered:
    stage, seated = _lineup(bundle, number, group)
    game = get_game(bundle["league"]["game"], stage["rules_version"])
    recorded_rulings = [(ruling["kind"], ruling["details"]) for ruling in stage["rulings"]]
    rulings = rulings_for(recorded_rulings, [place["entry"] for place in seated])
    owners = [place["shared_owner"] for place in seated]
    sheets = [game.load_sheet(place["sheet"]) for place in seated]
    plan = read_plan(stage["plan_settings"])
    return Gathered(
        game, game.read_rules(stage["rules"]), sheets, plan, {"owners": owners, "rulings": rulings}
    )


def coming_stage(bundle: Json) -> Json | None:
    return next((each for each in bundle["stages"] if each["state"] in ("open", "waiting")), None)


def as_expected(bundle: Json, number: int | None, group: int | None, name: str | None) -> Gathered:
    """The rivals whom the entry called `name`, or a newcomer, would meet in the coming stage."""
    league, coming = bundle["league"], coming_stage(bundle)
    if coming is None:
        raise invalid("no_coming_stage", _("This league has no stage left to play. Leave --entry out."))
    _stage, seated = _lineup(bundle, number, group)
    earlier = bundle["stages"][: coming["number"] - 1]
    game, plan = get_game(league["game"]), read_plan(coming["plan_settings"])
    growth = Growth(Levels(league["levels"]), Use(league["use"]), BetweenStages(league["between_stages"]))
    if name is not None and any(each["state"] == "playing" for each in earlier):
        raise invalid("stage_playing", _("A stage was still being played. Download the bundle again."))
    budgets = [each["budget"] for each in (*earlier, coming)]
    forecast = Forecast(game, rules_at_lock(game, league["rules"], budgets), growth)
    past = _histories(bundle, game)

    mine = None if name is None else _entry_called(name, bundle, past)
    expected = {each["entry"] for each in bundle["entries"] if _is_active(each)}
    if plan.cuts and earlier[-1]["state"] == "finished":
        expected = set(who_qualifies(plan, _finish(earlier[-1]), expected).entries)
    else:
        played = ((each["number"], p["entry"]) for each in earlier for p in each["lineup"] if p["seed"])
        expected -= left_behind([read_plan(each["plan_settings"]) for each in earlier], played)
    rivals = [place for place in seated if place["entry"] in expected - {mine}]
    owner = next((place["shared_owner"] for place in seated if place["entry"] == mine), 0)
    return Gathered(
        game,
        forecast.rules,
        [forecast.rival(game.load_sheet(place["sheet"]), past[place["entry"]]) for place in rivals],
        plan,
        {"owners": [place["shared_owner"] for place in rivals], "owner": owner},
        automatic=growth.levels == Levels.AUTOMATIC,
        entry=None if mine is None else OwnEntry(forecast, past[mine]),
    )


def _lineup(bundle: Json, number: int | None, group: int | None) -> tuple[Json, list[Json]]:
    """A locked stage, by default the last, and its places in seed order."""
    stage = chosen_stage([each for each in bundle["stages"] if each["lineup"]], number, default=-1)
    seated = [place for place in stage["lineup"] if place["seed"] and group in (None, place["group"])]
    if not seated:
        raise invalid("no_such_group", _("This stage has no group %(group)d.") % {"group": group})
    return stage, sorted(seated, key=lambda place: place["seed"])


def _histories(bundle: Json, game: AnyGame) -> defaultdict[int, list[Appearance[Any, Any]]]:
    found: defaultdict[int, list[Appearance[Any, Any]]] = defaultdict(list)
    numbers = entry_numbers(each["entry"] for each in bundle["entries"])
    sent_under: Json = {}  # By receipt. A sheet first plays in the stage that it was sent for.
    for stage in (each for each in bundle["stages"] if each["state"] == "finished"):
        rules, tallies = load_rules(game, stage["rules"]), defaultdict(list)
        for count in stage["use_counts"]:
            tallies[count["entry"]].append(Tally(count["label"], count["firings"], count["matches"]))
        for place in stage["lineup"]:
            found[place["entry"]].append(
                appearance(
                    game,
                    place["sheet"],
                    tallies[place["entry"]],
                    disqualified=place["disqualified"],
                    played_under=rules,
                    sent_under=sent_under.setdefault(place["receipt"], rules),
                    dice=stage.get("dice"),
                    entry_number=numbers[place["entry"]],
                )
            )
    return found


def _entry_called(name: str, bundle: Json, past: dict[int, Any]) -> int:
    for each in bundle["entries"]:
        if each["entry"] in past and name_key(each["name"]) == name_key(name):
            return int(each["entry"])
    message = _("No entry called '%(name)s' has played in this league.")
    raise invalid("no_such_entry", message % {"name": name})


def _is_active(entry: Json) -> bool:
    return entry["status"] == "approved" and not entry["withdrawn"] and not entry.get("disqualified_in")


def _finish(stage: Json) -> Finish[int]:
    table = {
        row["entry"]: StageRow(**{k: v for k, v in row.items() if k != "entry"}) for row in stage["standings"]
    }
    return Finish(load_plan(stage["plan_settings"]), table, stage["tie_breaks"])
