"""`flipflop manage`."""

import typer

from flipflop import boot
from flipflop.cli.database import naming_database_faults


def manage(context: typer.Context) -> None:
    with naming_database_faults(migrates="migrate" in context.args):
        boot.manage(context.args)
