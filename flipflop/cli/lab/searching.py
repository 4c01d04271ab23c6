"""What the lab's commands share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.game import AnyGame
from engine.lab_tools import Lab, Progress, why_no_search
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from engine.values import Appearance, Json
from leagues.errors import invalid

if TYPE_CHECKING:  # Every command loads this module, and few need the stages.
    from engine.lab.forecast import Forecast
    from engine.stages import Plan

MaxLevel = Annotated[int, typer.Option(min=1, max=3, metavar="N", help=N_("The highest skill level."))]
StageNumber = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help=N_("Default: a bundle's last locked stage, or a league file's first.")
    ),
]
GroupNumber = Annotated[
    int | None, typer.Option(min=1, metavar="N", help=N_("One group of a bundle's stage."))
]
EntryName = Annotated[
    str | None,
    typer.Option(metavar="NAME", help=N_("Your entry in a bundle's league, to try its coming stage.")),
]


@dataclass(frozen=True)
class OwnEntry:
    forecast: "Forecast[Any, Any]"
    history: Sequence[Appearance[Any, Any]]


@dataclass(frozen=True)
class Opponents:
    """Opponents, and what their league file or bundle brings with them."""

    game: AnyGame
    rules: Any
    sheets: Sequence[Any]
    plan: "Plan"
    options: Json = field(default_factory=dict)
    """For `gauntlet`: the owners and rulings."""
    automatic: bool = False
    """Whether the league raises levels by itself."""
    entry: OwnEntry | None = None


def chosen_stage(stages: Sequence[Json], number: int | None, default: int) -> Json:
    if not stages or (number or 0) > len(stages):
        message = _("This file has no sheets for stage %(number)d.") % {"number": number or 1}
        raise invalid("no_such_stage", message)
    return stages[number - 1 if number else default]


def lab_of(game: AnyGame) -> Lab[Any, Any]:
    if game.lab is None:
        raise invalid("no_lab", why_no_search(game.title))
    return game.lab


@contextmanager
def progress_bar(title: str, matches: int) -> Iterator[Progress]:
    """On a terminal only, and gone when the search ends."""
    from rich import progress
    from rich.console import Console
    from rich.markup import escape

    console = Console(stderr=True)
    with progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(escape(title), total=matches)
        yield lambda played: bar.update(task, completed=played)
