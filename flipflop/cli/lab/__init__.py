"""`flipflop lab`, whose commands need no database."""

import typer

from flipflop.cli.lab import balance, counter, gauntlet

app = typer.Typer(help="Test a sheet, find its counter, or measure the game's balance.", no_args_is_help=True)
app.command()(gauntlet.gauntlet)
app.command()(balance.balance)
app.command()(counter.counter)
