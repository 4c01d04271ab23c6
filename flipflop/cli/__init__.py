"""The `flipflop` command. It exits with 0 on success, 1 on a failed check and 2 on bad input."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer

from engine.text.i18n import gettext_noop as N_
from engine.text.remarks import InputError
from flipflop.cli.language import in_the_locales_language, translate_help
from flipflop.cli.output import escape_what_cannot_be_encoded
from leagues.errors import Refusal

# Each command's module, which has a function of its name, and its help.
_COMMANDS = {
    "check": ("sheets", N_("Show a sheet's cost, its timetable or mechs, and hints.")),
    "duel": ("sheets", N_("Play two sheets, and show the log and the result.")),
    "login": ("remote", N_("Sign in to a server, and keep a token for it.")),
    "submit": ("remote", N_("Enter a league or replace your sheet, and keep the receipt.")),
    "status": ("remote", N_("Show your deadlines, next opponents and unlocked levels.")),
    "fetch": ("remote", N_("Save a league's revealed sheets and its rules, for the lab.")),
    "api": ("remote", N_("Send any request to the server's API, and print the reply.")),
    "run": ("run", N_("Play a league file's season, and print the standings.")),
    "verify": ("verify", N_("Play a bundle's matches again, and name what differs.")),
    "serve": ("serve", N_("Serve the pages and the API. With no REDIS_URL, it plays the matches too.")),
    "worker": ("workers", N_("Play matches, or run the lab's jobs. Needs REDIS_URL.")),
    "scheduler": ("workers", N_("Keep deadlines, and resend dropped work. Needs REDIS_URL.")),
    "backup": ("backups", N_("Write the database and the keys to one file. The service may run.")),
    "restore": ("backups", N_("Fill an empty installation from a backup, on either database.")),
    "manage": ("manage", N_("Run one of Django's commands, such as migrate or resetlink.")),
}
_LEFT_TO_DJANGO: dict[str, Any] = {
    "context_settings": {"allow_extra_args": True, "ignore_unknown_options": True},
    "add_help_option": False,
}


def build_app(first_word: str = "") -> typer.Typer:
    """With only the command that `first_word` names, if it names one, so that no other is imported."""
    app = typer.Typer(
        help=N_("Tournaments and leagues for Flip-Flop."),
        no_args_is_help=True,
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        rich_markup_mode=None,  # Plain help fits a narrow terminal, and plain errors fit a log.
        pretty_exceptions_enable=False,  # Its tracebacks can show local variables, and so sealed sheets.
    )
    app.callback(invoke_without_command=True)(_options)
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        module, help_text = _COMMANDS[name]
        function = getattr(import_module(f"{__name__}.{module}"), name)
        app.command(help=help_text, **_LEFT_TO_DJANGO if name == "manage" else {})(function)
    if first_word not in _COMMANDS:
        from flipflop.cli import lab

        app.add_typer(lab.app, name="lab")
    return app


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
        command = typer.main.get_command(build_app(*sys.argv[1:2]))
        translate_help(command)
        try:
            command()
        except (InputError, Refusal) as error:
            print(error, file=sys.stderr)
            sys.exit(2)
