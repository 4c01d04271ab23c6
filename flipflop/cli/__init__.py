"""The `flipflop` command. It exits with 0 on success, 1 on a failed check and 2 on bad input."""

import sys
from typing import Annotated

import typer

from engine.text.i18n import gettext_noop as N_
from engine.text.remarks import InputError
from flipflop.cli import backups, lab, manage, remote, run, serve, sheets, verify, workers
from flipflop.cli.language import in_the_locales_language, translate_help
from flipflop.cli.output import escape_what_cannot_be_encoded
from leagues.errors import Refusal

app = typer.Typer(
    help=N_("Tournaments and leagues for Flip-Flop."),
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,  # Plain help fits a narrow terminal, and plain errors fit a log.
    pretty_exceptions_enable=False,  # Its tracebacks can show local variables, and so sealed sheets.
)
app.command(help=N_("Show a sheet's cost, its timetable or mechs, and hints."))(sheets.check)
app.command(help=N_("Play two sheets, and show the log and the result."))(sheets.duel)
app.command(help=N_("Sign in to a server, and keep a token for it."))(remote.login)
app.command(help=N_("Enter a league or replace your sheet, and keep the receipt."))(remote.submit)
app.command(help=N_("Show your deadlines, next opponents and unlocked levels."))(remote.status)
app.command(help=N_("Save a league's revealed sheets and its rules, for the lab."))(remote.fetch)
app.command(help=N_("Send any request to the server's API, and print the reply."))(remote.api)
app.command(help=N_("Play a league file's season, and print the standings."))(run.run)
app.command(help=N_("Play a bundle's matches again, and name what differs."))(verify.verify)
app.command(help=N_("Serve the pages and the API. With no REDIS_URL, it plays the matches too."))(serve.serve)
app.command(help=N_("Play matches, or run the lab's jobs. Needs REDIS_URL."))(workers.worker)
app.command(help=N_("Keep deadlines, and resend dropped work. Needs REDIS_URL."))(workers.scheduler)
app.command(help=N_("Write the database and the keys to one file. The service may run."))(backups.backup)
app.command(help=N_("Fill an empty installation from a backup, on either database."))(backups.restore)
app.command(
    help=N_("Run one of Django's commands, such as migrate or resetlink."),
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)(manage.manage)
app.add_typer(lab.app, name="lab")


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help=N_("Show the version."))] = False,
) -> None:
    if version:
        from importlib import metadata

        typer.echo(f"flipflop {metadata.version('flipflop-league')}")
        raise typer.Exit


def main() -> None:
    escape_what_cannot_be_encoded()
    with in_the_locales_language():
        command = typer.main.get_command(app)
        translate_help(command)
        try:
            command()
        except (InputError, Refusal) as error:
            print(error, file=sys.stderr)
            sys.exit(2)
