"""`flipflop lab`, whose commands need no database."""

import typer

from engine.text.i18n import gettext_noop as N_
from flipflop.cli.lab import balance, counter, gauntlet

app = typer.Typer(help=N_("Test a sheet, find its counter, or measure the balance."), no_args_is_help=True)
app.command(help=N_("Play a sheet against a field, and show its rank and losses."))(gauntlet.gauntlet)
app.command(help=N_("Search for the builds that best beat these sheets."))(counter.counter)
app.command(help=N_("Search for the mix of builds that nothing beats."))(balance.balance)
