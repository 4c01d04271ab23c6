"""What the lab's commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from engine.game import AnyGame
from engine.i18n import gettext as _
from engine.i18n import gettext_noop as N_
from engine.lab import Lab, Progress
from leagues.errors import invalid

MaxLevel = Annotated[int, typer.Option(min=1, max=3, metavar="N", help=N_("The highest skill level."))]


def lab_of(game: AnyGame) -> Lab[Any, Any]:
    if game.lab is None:
        raise invalid("no_lab", _("The game '%(game)s' has no lab.") % {"game": game.name})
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
