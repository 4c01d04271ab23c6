"""`flipflop lab counter`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from engine.duel import Form, Rules, Sheet, write_sheet, write_text
from engine.duel.lab.tools import DuelLab
from engine.duel.labels import Labels
from engine.duel.skills import LEVELS
from engine.fields import Problems, show
from engine.i18n import gettext as _
from engine.lab import COUNTER_MATCHES, Build, Holding
from engine.remarks import IllegalError
from flipflop.cli.language import in_the_locales_language
from flipflop.cli.sheet_io import (
    SHEET_HELP,
    Budget,
    RulesFile,
    print_sections,
    rules_from,
    sheet_from,
    write,
)


@in_the_locales_language()
def counter(
    sheets: Annotated[list[Path], typer.Argument(metavar="SHEET...", help=SHEET_HELP)],
    as_json: Annotated[bool, typer.Option("--json", help="Print the builds as JSON.")] = False,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The search's seed.")] = 0,
    matches: Annotated[int, typer.Option(metavar="N", help="The most matches to play.")] = COUNTER_MATCHES,
    count: Annotated[int, typer.Option(metavar="N", help="The most builds to show.")] = 5,
    max_level: Annotated[int, typer.Option(min=1, max=3, metavar="N", help="The highest skill level.")] = 1,
    holding: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="Keep this sheet's HP, speed and skills.")
    ] = None,
    unlocked: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL=N", help="One held skill's highest level. Repeat it for others."),
    ] = None,
    budget: Budget = None,
    rules_file: RulesFile = None,
) -> None:
    """Search for the builds whose worst margin against these sheets is widest."""
    if unlocked and not holding:
        raise typer.BadParameter("It needs --holding.", param_hint="--unlocked")
    rules = rules_from(rules_file, budget)
    opponents = [sheet_from(path, rules) for path in dict.fromkeys(sheets)]
    held = _hold(sheet_from(holding, rules), unlocked or [], max_level) if holding else None

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=matches)
        builds = DuelLab().counter(
            opponents,
            rules,
            seed=seed,
            matches=matches,
            count=count,
            max_level=max_level,
            holding=held,
            progress=lambda played: bar.update(task, completed=played),
        )

    if as_json:
        written = [{"sheet": write_sheet(b.sheet), "margin": b.margin, "scores": b.scores} for b in builds]
        document = {"builds": written, "opponents": [sheet.name for sheet in opponents], "seed": seed}
        write(json.dumps(document, ensure_ascii=False) + "\n")
        return
    print_sections(
        *(_describe(rank, build, opponents, rules) for rank, build in enumerate(builds, 1)),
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


def _describe(rank: int, build: Build[Sheet], opponents: Sequence[Sheet], rules: Rules) -> list[str]:
    """The results are comments, so that a build can be saved as a sheet just as it is printed."""
    rows = [_("Build %(rank)d: margin %(margin)+d") % {"rank": rank, "margin": build.margin}]
    for opponent, (mine, theirs) in zip(opponents, build.scores, strict=True):
        values = {"name": opponent.name, "mine": mine, "theirs": theirs}
        rows.append(_("%(mine)d HP to %(theirs)d against %(name)s") % values)
    return [*(f"# {row}" for row in rows), write_text(build.sheet, Form.YAML, rules).rstrip()]
