"""`flipflop lab counter`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.duel import Sheet
from engine.duel.labels import Labels
from engine.duel.skills import LEVELS
from engine.fields import Problems, show
from engine.game import AnyGame
from engine.i18n import gettext as _
from engine.i18n import gettext_noop as N_
from engine.lab import COUNTER_MATCHES, Build, Holding
from engine.remarks import IllegalError
from flipflop.cli.files import read_texts
from flipflop.cli.games import VIEWS, Form
from flipflop.cli.lab.searching import MaxLevel, lab_of, progress_bar
from flipflop.cli.output import print_json, print_sections
from flipflop.cli.sheet_files import SHEET_HELP, Budget, RulesFile, game_for, rules_from, sheets_in
from leagues.errors import invalid


def counter(
    sheets: Annotated[list[Path], typer.Argument(help=SHEET_HELP)],
    as_json: Annotated[bool, typer.Option("--json", help=N_("Print the builds as JSON."))] = False,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help=N_("The search's seed."))] = 0,
    matches: Annotated[
        int, typer.Option(metavar="N", help=N_("The most matches to play."))
    ] = COUNTER_MATCHES,
    count: Annotated[int, typer.Option(metavar="N", help=N_("The most builds to show."))] = 5,
    max_level: MaxLevel = 1,
    holding: Annotated[
        Path | None, typer.Option(metavar="SHEET", help=N_("Keep this sheet's HP, speed and skills."))
    ] = None,
    unlocked: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL=N", help=N_("One held skill's highest level. Repeat it for others.")),
    ] = None,
    budget: Budget = None,
    rules_file: RulesFile = None,
) -> None:
    if unlocked and not holding:
        raise invalid("needs_holding", _("--unlocked needs --holding too."))
    texts = read_texts([*sheets, holding] if holding else sheets)
    game = game_for(texts)
    lab, rules = lab_of(game), rules_from(rules_file, budget, game)
    read = sheets_in(texts, game, rules)
    opponents = [read[path] for path in dict.fromkeys(sheets)]
    held = _hold(read[holding], unlocked or [], max_level) if holding else None

    with progress_bar(_("Counter search"), matches) as progress:
        builds = lab.counter(
            opponents,
            rules,
            seed=seed,
            matches=matches,
            count=count,
            max_level=max_level,
            holding=held,
            progress=progress,
        )

    names = list(map(game.sheet_name, opponents))
    if as_json:
        found = [{"sheet": game.write_sheet(b.sheet), "margin": b.margin, "hp": b.scores} for b in builds]
        print_json({"builds": found, "opponents": names, "seed": seed})
        return
    print_sections(
        *(_describe(rank, build, names, game, rules) for rank, build in enumerate(builds, 1)),
        ["# " + _("This is a search, not a proof: more matches or another seed may find a better build.")],
    )


def _hold(sheet: Sheet, unlocked: Sequence[str], max_level: int) -> Holding[Sheet]:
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
    return Holding(sheet, levels)


def _describe(rank: int, build: Build[Any], opponents: Sequence[str], game: AnyGame, rules: Any) -> list[str]:
    """The results are comments, so that a build can be saved as a sheet just as it is printed."""
    rows = [_("Build %(rank)d: margin %(margin)+d") % {"rank": rank, "margin": build.margin}]
    for opponent, (mine, theirs) in zip(opponents, build.scores, strict=True):
        values = {"name": opponent, "mine": mine, "theirs": theirs}
        rows.append(_("%(mine)d HP to %(theirs)d against %(name)s") % values)
    return [*(f"# {row}" for row in rows), VIEWS[game.name].written(build.sheet, Form.YAML, rules).rstrip()]
