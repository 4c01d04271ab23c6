"""Each kind of job, from its row to its result. Nothing here reads the database."""

from collections.abc import Callable

from engine.game import AnyGame
from engine.games import get_game
from engine.lab.gauntlet import gauntlet
from engine.lab_tools import Holding, Progress
from engine.season.rulings import rulings_for
from engine.stages import read_plan
from engine.standings import DEFAULT_POINTS
from engine.values import Json
from leagues.lab.models import LabJob
from leagues.lab.selectors import lab_of


def work(job: LabJob, progress: Progress) -> Json:
    return _TOOLS[job.kind](job, get_game(job.game, job.rules_version), progress)


def _gauntlet(job: LabJob, game: AnyGame, progress: Progress) -> Json:
    rules, mine = game.read_rules(job.request["rules"]), game.load_sheet(job.request["sheet"])
    if stage := job.field:
        field = [game.load_sheet(sheet) for sheet in stage["sheets"]]
        plan, rulings = read_plan(stage["plan"]), rulings_for(stage["rulings"], stage["entries"])
        owners = {"owners": stage["owners"], "owner": stage.get("owner", 0)}
        result = gauntlet(game, mine, field, rules, plan=plan, rulings=rulings, progress=progress, **owners)
    else:
        field = game.field(rules)
        result = gauntlet(game, mine, field, rules, progress=progress)
    for match in result["matches"]:
        index = match["opponent"]
        match |= {"sheet": game.write_sheet(field[index]), "place": None}
        if stage:
            match |= {"name": stage["names"][index], "place": stage["places"][index]}
    return result


def _counter(job: LabJob, game: AnyGame, progress: Progress) -> Json:
    asked, held = job.request, job.request["holding"]
    # A job that version 1.0.0 stored has neither `automatic` nor `points`.
    holding = held and Holding(game.load_sheet(held["sheet"]), held["unlocked"], held.get("automatic", False))
    builds = lab_of(game).counter(
        [game.load_sheet(opponent["sheet"]) for opponent in asked["opponents"]],
        game.read_rules(asked["rules"]),
        points=asked.get("points", DEFAULT_POINTS),
        holding=holding,
        progress=progress,
        **{key: asked[key] for key in ("seed", "matches", "count", "max_level")},
    )
    return {"builds": [{"sheet": game.write_sheet(build.sheet), **build.figures()} for build in builds]}


def _balance(job: LabJob, game: AnyGame, progress: Progress) -> Json:
    asked = {key: job.request[key] for key in ("seed", "matches", "max_level")}
    reports: list[Json] = []

    def overall(played: int) -> None:
        progress(sum(report["matches"] for report in reports) + played)

    for rule_set in job.request["rule_sets"]:
        reports.append(lab_of(game).balance(game.read_rules(rule_set["rules"]), progress=overall, **asked))
    return {"reports": reports}


_TOOLS: dict[str, Callable[[LabJob, AnyGame, Progress], Json]] = {
    LabJob.Kind.GAUNTLET: _gauntlet,
    LabJob.Kind.COUNTER: _counter,
    LabJob.Kind.BALANCE: _balance,
}
