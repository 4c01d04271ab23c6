"""`flipflop lab gauntlet`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from engine.values import Json
from flipflop.cli.files import naming, read_texts
from flipflop.cli.lab.searching import EntryName, GroupNumber, StageNumber
from flipflop.cli.output import print_json, print_sections
from flipflop.cli.sheet_files import SHEET_HELP, Budget, RulesFile, sheets_in
from leagues.errors import invalid


def gauntlet(
    sheet: Annotated[Path, typer.Argument(help=SHEET_HELP)],
    field: Annotated[
        list[Path] | None,
        typer.Argument(help=N_("Sheets, or one league file or bundle. Default: the built-in field.")),
    ] = None,
    stage: StageNumber = None,
    group: GroupNumber = None,
    entry: EntryName = None,
    replay: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help=N_("Show the log against the opponent of this number.")),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help=N_("Print the result as JSON."))] = False,
    budget: Budget = None,
    rules_file: RulesFile = None,
) -> None:
    from engine.lab.gauntlet import gauntlet as run_gauntlet
    from engine.lab.odds import practice_seed
    from flipflop.cli.lab.fields import gather

    text = read_texts([sheet])
    against = gather(text, read_texts(field or []), stage, group, rules_file, budget, entry=entry)
    game, rules = against.game, against.rules
    [mine] = sheets_in(text, game, rules).values()
    if own := against.entry:
        with naming(sheet):
            mine = own.forecast.own(mine, own.history)
    run = partial(run_gauntlet, game, mine, against.sheets, rules, plan=against.plan, **against.options)
    if replay:
        if replay > len(against.sheets):
            raise invalid("no_such_match", _("The field has no opponent %(number)d.") % {"number": replay})
        seed = None
        if game.has_dice:  # The roll that is shown is known only once all are played.
            seeds = {match["opponent"]: match["seed"] for match in run()["matches"]}
            seed = seeds.get(replay - 1, practice_seed(1))  # One that is disqualified is not listed.
        log = game.replay(mine, against.sheets[replay - 1], rules, seed)
        if as_json:
            print_json({"hp": log.scores, "turns": log.length, "events": log.events})
        else:
            print_sections(f"{event['turn']:>3}  {event['text']}" for event in log.events)
        return
    result = run()
    if as_json:
        for match in result["matches"]:
            match["sheet"] = game.write_sheet(against.sheets[match["opponent"]])
        print_json(result | {"sheet": game.write_sheet(mine), "rules": game.write_rules(rules)})
    else:
        print_sections(_told(game.sheet_name(mine), result))


def _told(name: str, result: Json) -> Iterator[str]:
    yield _("%(name)s would rank %(rank)d of %(of)d.") % (result | {"name": name})
    yield _("Won %(wins)d, drawn %(draws)d, lost %(losses)d. Points: %(points)s.") % result
    if "odds" in result:
        best, worst = result["ranks"]
        line = _(
            "That is the middle one of %(rolls)s rolls of the dice. "
            "In nine of ten it ranked from %(best)s to %(worst)s."
        )
        yield line % {"rolls": result["rolls"], "best": best, "worst": worst}
        yield _share(result["odds"])
    if losses := [match for match in result["matches"] if match["outcome"] == "loss"]:
        yield ""
        yield _("Losses (add --replay N for the log):")
    for match in losses:
        mine, theirs = match["hp"]
        line = _("%(name)s (rank %(rank)d): %(mine)d to %(theirs)d, on turn %(turns)d")
        if "odds" in match:
            line = _("%(name)s (rank %(rank)d): %(mine)d games to %(theirs)d")
        yield f"{match['opponent'] + 1:>5}  " + line % (match | {"mine": mine, "theirs": theirs})
        if "odds" in match:
            yield " " * 7 + _share(match["odds"])


def _share(odds: Json) -> str:
    low, high = odds["interval"]
    line = _("It won %(rate)s%% of %(games)s games (95%% interval: %(low)s to %(high)s%%).")
    return line % (odds | {"low": low, "high": high})
