"""`flipflop lab counter`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.duel import Sheet
from engine.duel.labels import Labels
from engine.duel.skills import LEVELS
from engine.game import AnyGame
from engine.lab_tools import Build, Holding, usual_matches
from engine.sheets import Form
from engine.standings.exact import shown
from engine.standings.points import read_points
from engine.text.fields import Problems, show
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from engine.text.remarks import IllegalError
from engine.text.spelling import as_list, in_plain_figures
from flipflop.cli.files import naming, read_texts
from flipflop.cli.games import views_of
from flipflop.cli.lab.searching import (
    EntryName,
    GroupNumber,
    MaxLevel,
    Opponents,
    StageNumber,
    lab_of,
    progress_bar,
)
from flipflop.cli.output import print_json, print_sections
from flipflop.cli.sheet_files import Budget, RulesFile, sheets_in
from leagues.errors import invalid


def counter(
    sheets: Annotated[list[Path], typer.Argument(help=N_("Sheets, or one league file or bundle."))],
    as_json: Annotated[bool, typer.Option("--json", help=N_("Print the builds as JSON."))] = False,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help=N_("The search's seed."))] = 0,
    matches: Annotated[
        int | None,
        typer.Option(metavar="N", help=N_("The most matches to play. The default grows with the opponents.")),
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", help=N_("The most builds to show."))] = 5,
    max_level: MaxLevel = 1,
    holding: Annotated[
        Path | None, typer.Option(metavar="SHEET", help=N_("Keep this sheet's HP, speed and skills."))
    ] = None,
    unlocked: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL=N", help=N_("One held skill's highest level. Repeat it for others.")),
    ] = None,
    automatic: Annotated[
        bool, typer.Option("--automatic", help=N_("Play each held skill at its highest level, and no other."))
    ] = False,
    points: Annotated[
        str | None, typer.Option(metavar="W,D,L", help=N_("The points for a win, a draw and a loss."))
    ] = None,
    stage: StageNumber = None,
    group: GroupNumber = None,
    entry: EntryName = None,
    budget: Budget = None,
    rules_file: RulesFile = None,
) -> None:
    from flipflop.cli.lab.fields import gather

    if unlocked and not holding:
        raise invalid("needs_holding", _("--unlocked needs --holding too."))
    if automatic and not holding:
        raise invalid("needs_holding", _("--automatic needs --holding too."))
    if entry is not None and (unlocked or automatic):
        raise invalid(
            "entry_has_levels", _("An entry brings its own levels. Leave --unlocked and --automatic out.")
        )
    texts = read_texts([*sheets, holding] if holding else sheets)
    mine, theirs = {holding: texts[holding]} if holding else {}, {path: texts[path] for path in sheets}
    against = gather(mine, theirs, stage, group, rules_file, budget, entry=entry, looks_ahead=True)
    game, rules, lab = against.game, against.rules, lab_of(against.game)
    opponents, sheet = _rivals(against), next(iter(sheets_in(mine, game, rules).values()), None)
    held: Holding[Any] | None
    if own := against.entry:
        with naming(holding or entry or ""):
            held = own.forecast.holding(sheet or own.history[-1].sheet, own.history)
    else:
        held = sheet and _hold(sheet, unlocked or [], max_level, automatic or against.automatic)
    awards = against.plan.points if points is None else _read_points(points)
    matches = usual_matches(len(opponents)) if matches is None else matches

    with progress_bar(_("Counter search"), matches) as progress:
        builds = lab.counter(
            opponents,
            rules,
            points=awards,
            seed=seed,
            matches=matches,
            count=count,
            max_level=max_level,
            holding=held,
            progress=progress,
        )

    names = list(map(game.sheet_name, opponents))
    if as_json:
        found = [{"sheet": game.write_sheet(build.sheet), **build.figures()} for build in builds]
        print_json({"builds": found, "opponents": names, "points": awards, "seed": seed})
        return
    print_sections(
        *(_describe(rank, build, names, game, rules) for rank, build in enumerate(builds, 1)),
        ["# " + _("This is a search, not a proof: more matches or another seed may find a better build.")],
    )


def _rivals(against: Opponents) -> Sequence[Any]:
    """Less the entries of one's own player, since those matches score nothing."""
    if not (owner := against.options.get("owner")):
        return against.sheets
    return [
        sheet for sheet, its in zip(against.sheets, against.options["owners"], strict=True) if its != owner
    ]


def _read_points(text: str) -> Sequence[float]:
    try:
        awards = [float(in_plain_figures(award)) for award in as_list(text)]
    except ValueError:
        awards = []
    *wholes, scale = read_points(awards)
    return [shown(whole, scale) for whole in wholes]


def _hold(sheet: Sheet, unlocked: Sequence[str], max_level: int, automatic: bool) -> Holding[Sheet]:
    levels = {skill.label: max(skill.level, max_level) for skill in sheet.skills}
    labels, problems = Labels(list(levels)), Problems()
    for text in unlocked:
        typed, _equals, number = text.rpartition("=")
        if not (label := labels.find(typed)):
            message = _("--unlocked takes LABEL=N, such as attack=2, but %(text)s names no held skill.")
            problems.add("unknown_label", ("unlocked",), message, text=show(text))
        elif level := problems.number(number, (LEVELS[0], LEVELS[-1]), f"--unlocked {label}", ("unlocked",)):
            levels[label] = level
    if problems.found:
        raise IllegalError(problems.found)
    return Holding(sheet, levels, automatic)


def _describe(rank: int, build: Build[Any], opponents: Sequence[str], game: AnyGame, rules: Any) -> list[str]:
    """The results are comments, so that a build can be saved as a sheet just as it is printed."""
    heading = _("Build %(rank)d: points %(points)s (%(wins)d-%(draws)d-%(losses)d), margin %(margin)+d")
    rows = [heading % (build.figures() | {"rank": rank})]
    for opponent, (mine, theirs) in zip(opponents, build.scores, strict=True):
        values = {"name": opponent, "mine": mine, "theirs": theirs}
        rows.append(_("%(mine)d HP to %(theirs)d against %(name)s") % values)
    return [*(f"# {row}" for row in rows), views_of(game).written(build.sheet, Form.YAML, rules).rstrip()]
