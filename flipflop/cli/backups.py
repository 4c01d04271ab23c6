"""`flipflop backup` and `flipflop restore`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from flipflop import boot
from flipflop.cli.database import naming_database_faults
from flipflop.cli.language import tell_django


def backup(file: Annotated[Path, typer.Argument(help=N_("A new file, which only you can read."))]) -> None:
    boot.setup()
    tell_django()
    from flipflop.backups import back_up

    with naming_database_faults(migrates=False):
        rows = back_up(file)
    message = _("Wrote %(path)s. Rows: %(rows)d. It holds sealed sheets and the keys, so guard it.")
    typer.echo(message % {"path": file, "rows": rows})


def restore(file: Annotated[Path, typer.Argument(help=N_("A file that `flipflop backup` wrote."))]) -> None:
    boot.setup()
    tell_django()
    from flipflop import backups

    with naming_database_faults():
        rows = backups.restore(file)
    typer.echo(_("Restored. Rows: %(rows)d. You can start the service.") % {"rows": rows})
