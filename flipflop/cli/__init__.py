"""The `flipflop` command. It exits with 0 on success, 1 on a failed check and 2 on bad input."""

import sys

import typer

from engine.remarks import InputError
from flipflop.cli import lab, processes, run, sheets, verify
from leagues.errors import Refusal

app = typer.Typer(
    help="Tournaments and leagues for Flip-Flop.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # Its tracebacks can show local variables, and so sealed sheets.
)
app.command()(processes.serve)
app.command()(run.run)
app.command()(sheets.check)
app.command()(sheets.duel)
app.add_typer(lab.app, name="lab")
app.command()(verify.verify)
app.command()(processes.worker)
app.command()(processes.scheduler)
app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True}, add_help_option=False
)(processes.manage)


def main() -> None:
    try:
        app()
    except (InputError, Refusal) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
